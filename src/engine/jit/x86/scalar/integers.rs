//! Arithmetic on integers, in 32 bits unless they have 64.

use iced_x86::Code::{self, *};
use iced_x86::Register::{EDX, RAX, RDX};

use super::Selector;
use super::conditions::Flags;
use crate::engine::jit::x86::block::Arg::{Any, At, Fixed, Imm, In, Out, Tied};
use crate::engine::jit::x86::block::Size::{self, Dword, Qword};
use crate::engine::jit::x86::block::{Operation, Value};
use crate::value::{Bits, Op, Repr};

fn size(repr: Repr) -> Size {
    Size::of_bytes(repr.bytes()).max(Dword)
}

fn by_size(repr: Repr, narrow: Code, wide: Code) -> Code {
    if size(repr) == Qword { wide } else { narrow }
}

/// With a register, with a byte, and with a longer number.
fn codes(op: Op, repr: Repr) -> Option<[Code; 3]> {
    let [narrow, wide] = match op {
        Op::Add => [[Add_r32_rm32, Add_rm32_imm8, Add_rm32_imm32], [Add_r64_rm64, Add_rm64_imm8, Add_rm64_imm32]],
        Op::Sub => [[Sub_r32_rm32, Sub_rm32_imm8, Sub_rm32_imm32], [Sub_r64_rm64, Sub_rm64_imm8, Sub_rm64_imm32]],
        Op::And => [[And_r32_rm32, And_rm32_imm8, And_rm32_imm32], [And_r64_rm64, And_rm64_imm8, And_rm64_imm32]],
        Op::Or => [[Or_r32_rm32, Or_rm32_imm8, Or_rm32_imm32], [Or_r64_rm64, Or_rm64_imm8, Or_rm64_imm32]],
        Op::Xor => [[Xor_r32_rm32, Xor_rm32_imm8, Xor_rm32_imm32], [Xor_r64_rm64, Xor_rm64_imm8, Xor_rm64_imm32]],
        Op::Mul => [
            [Imul_r32_rm32, Imul_r32_rm32_imm8, Imul_r32_rm32_imm32],
            [Imul_r64_rm64, Imul_r64_rm64_imm8, Imul_r64_rm64_imm32],
        ],
        _ => return None,
    };
    Some(if size(repr) == Qword { wide } else { narrow })
}

impl Selector<'_> {
    pub(super) fn on_integers(&mut self, op: Op, repr: Repr, first: u32, second: u32) -> Option<Value> {
        let (size, a) = (size(repr), self.read(first));
        Some(match op {
            Op::Convert(to) if to.bytes() <= repr.bytes() => a,
            Op::Convert(_) => self.extended(a, repr),
            Op::Not => self.quiet(by_size(repr, Not_rm32, Not_rm64), &[Tied(a, size)]),
            Op::Neg => self.compute(by_size(repr, Neg_rm32, Neg_rm64), &[Tied(a, size)]),
            Op::Abs if repr.is_signed() => {
                let wide = self.extended(a, repr);
                let negated = self.compute(Neg_rm64, &[Tied(wide, Qword)]);
                self.move_if(Flags::LESS, Qword, negated, wide)
            }
            Op::Abs => a,
            Op::Min | Op::Max => {
                let (b, less) = (self.read(second), self.less(repr, first, second));
                self.move_if(if op == Op::Min { less.opposite() } else { less }, size, a, b)
            }
            Op::Shl | Op::Shr | Op::Rol | Op::Ror => self.shift(op, repr, a, second)?,
            Op::Div | Op::Mod => self.divide(op, repr, a, second)?,
            _ => match (codes(op, repr)?, self.immediate(repr, second)) {
                (_, Some(number)) => self.with_number(op, repr, a, number),
                ([code, ..], None) => {
                    let b = self.read(second);
                    self.combine(code, op != Op::Sub, size, a, b)
                }
            },
        })
    }

    /// A constant that an instruction can hold.
    pub(super) fn immediate(&self, repr: Repr, slot: u32) -> Option<i64> {
        Some(repr.sign_extend(self.constant(slot)?)).filter(|&number| i32::try_from(number).is_ok())
    }

    /// To 64 bits.
    pub(super) fn extended(&mut self, value: Value, repr: Repr) -> Value {
        let (code, to) = match repr {
            Repr::I8 => (Movsx_r64_rm8, Qword),
            Repr::I16 => (Movsx_r64_rm16, Qword),
            Repr::I32 => (Movsxd_r64_rm32, Qword),
            Repr::Bool | Repr::U8 => (Movzx_r32_rm8, Dword),
            Repr::U16 => (Movzx_r32_rm16, Dword),
            Repr::U32 => (Mov_r32_rm32, Dword),
            _ => return value,
        };
        self.quiet(code, &[Out(to), Any(value, Size::of_bytes(repr.bytes()))])
    }

    fn combine(&mut self, code: Code, commutes: bool, size: Size, a: Value, b: Value) -> Value {
        self.flags = None;
        let operation = Operation::new(code, &[Tied(a, size), Any(b, size)]);
        self.block.compute(Operation { swapped: commutes.then_some(code), ..operation })
    }

    fn with_number(&mut self, op: Op, repr: Repr, a: Value, number: i64) -> Value {
        let (size, [_, short, long]) = (size(repr), codes(op, repr).expect("only for those"));
        let code = if i8::try_from(number).is_ok() { short } else { long };
        match op {
            Op::Add => self.quiet(by_size(repr, Lea_r32_m, Lea_r64_m), &[Out(size), At(a, None, number as i32)]),
            Op::Mul if number.count_ones() == 1 => {
                self.compute(Shl_rm64_imm8, &[Tied(a, Qword), Imm(number.ilog2().into())])
            }
            Op::Mul => self.compute(code, &[Out(size), Any(a, size), Imm(number)]),
            _ => self.compute(code, &[Tied(a, size), Imm(number)]),
        }
    }

    fn shift(&mut self, op: Op, repr: Repr, a: Value, count: u32) -> Option<Value> {
        let (size, width) = (size(repr), Bits::from(repr.width()));
        let clean = match (op, repr.bytes()) {
            (Op::Shr, 1) => self.extended(a, Repr::U8),
            (Op::Shr, 2) => self.extended(a, Repr::U16),
            _ => a,
        };
        Some(match (op, self.constant(count)) {
            (Op::Shl | Op::Shr, Some(bits)) if bits < width => {
                let codes = if op == Op::Shl { [Shl_rm32_imm8, Shl_rm64_imm8] } else { [Shr_rm32_imm8, Shr_rm64_imm8] };
                self.compute(by_size(repr, codes[0], codes[1]), &[Tied(clean, size), Imm(bits as i64)])
            }
            (Op::Shl | Op::Shr, _) => {
                let code = match op {
                    Op::Shl => by_size(repr, VEX_Shlx_r32_rm32_r32, VEX_Shlx_r64_rm64_r64),
                    _ => by_size(repr, VEX_Shrx_r32_rm32_r32, VEX_Shrx_r64_rm64_r64),
                };
                let (count, zero) = (self.read(count), self.number(repr, 0));
                let shifted = self.quiet(code, &[Out(size), Any(clean, size), In(count, size)]);
                self.effect(Cmp_rm32_imm8, &[Any(count, Dword), Imm(width as i64)]);
                self.move_if(Flags::BELOW.opposite(), size, shifted, zero)
            }
            (_, Some(bits)) => {
                let (exact, right) =
                    (Size::of_bytes(repr.bytes()), if op == Op::Ror { bits } else { bits.wrapping_neg() });
                let code = [Ror_rm8_imm8, Ror_rm16_imm8, Ror_rm32_imm8, Ror_rm64_imm8][exact as usize];
                self.compute(code, &[Tied(a, exact), Imm((right % width) as i64)])
            }
            _ => return None,
        })
    }

    fn divide(&mut self, op: Op, repr: Repr, a: Value, divisor: u32) -> Option<Value> {
        let known = self.constant(divisor).filter(|known| (2..=repr.mask() >> 1).contains(known));
        // Only there can the quotient overflow.
        if known.is_none() && repr == Repr::I64 {
            return None;
        }
        let (wide, b) = (self.extended(a, repr), self.read(divisor));
        let Some(known) = known.filter(|_| repr.bytes() < 8) else {
            return Some(self.long_division(op, repr, wide, b));
        };
        // A product with just over 2^shift / divisor has the quotient in its high bits (Granlund and Montgomery).
        let quotient = if repr == Repr::U32 {
            let reciprocal = self.number(Repr::U64, ((1_u128 << 64) / u128::from(known) + 1) as Bits);
            self.effect(Mov_r64_rm64, &[Fixed(RAX), In(wide, Qword)]);
            self.effect(Mul_rm64, &[Any(reciprocal, Qword)]);
            self.quiet(Mov_r64_rm64, &[Out(Qword), Fixed(RDX)])
        } else {
            let shift = 31 + known.next_power_of_two().ilog2();
            let reciprocal = self.number(Repr::U64, (1 << shift) / known + 1);
            let product = self.combine(Imul_r64_rm64, true, Qword, wide, reciprocal);
            let floor = self.compute(Sar_rm64_imm8, &[Tied(product, Qword), Imm(shift.into())]);
            let sign = repr.is_signed().then(|| self.compute(Sar_rm64_imm8, &[Tied(wide, Qword), Imm(63)]));
            sign.map_or(floor, |sign| self.combine(Sub_r32_rm32, false, Dword, floor, sign))
        };
        if op == Op::Div {
            return Some(quotient);
        }
        let whole = self.with_number(Op::Mul, repr, quotient, known as i64);
        Some(self.combine(Sub_r32_rm32, false, Dword, a, whole))
    }

    /// With a divisor of zero, it divides zero by one.
    fn long_division(&mut self, op: Op, repr: Repr, wide: Value, divisor: Value) -> Value {
        let (divisor, one) = (self.extended(divisor, repr), self.number(Repr::U64, 1));
        self.effect(Test_rm64_r64, &[In(divisor, Qword), In(divisor, Qword)]);
        let [a, b] = [(wide, divisor), (divisor, one)].map(|(a, b)| self.move_if(Flags::EQUAL, Qword, a, b));
        self.effect(Mov_r64_rm64, &[Fixed(RAX), Any(a, Qword)]);
        if repr.is_signed() {
            self.effect(Cqo, &[])
        } else {
            self.effect(Xor_r32_rm32, &[Fixed(EDX), Fixed(EDX)])
        }
        self.effect(if repr.is_signed() { Idiv_rm64 } else { Div_rm64 }, &[Any(b, Qword)]);
        self.quiet(Mov_r64_rm64, &[Out(Qword), Fixed(if op == Op::Div { RAX } else { RDX })])
    }
}
