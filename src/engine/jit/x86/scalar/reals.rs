//! Arithmetic on reals, and conversions to and from them.

use iced_x86::Code::{self, *};

use super::Selector;
use crate::engine::jit::x86::block::Arg::{Any, Imm, In, Mem, Out, Tied};
use crate::engine::jit::x86::block::Size::{Byte, Dword, Qword, Xmm};
use crate::engine::jit::x86::block::{ORDERED, real_predicate};
use crate::engine::jit::x86::block::{Operation, Value};
use crate::value::{Lane, Op, Repr};

impl Selector<'_> {
    pub(super) fn on_reals(&mut self, op: Op, repr: Repr, first: u32, second: u32) -> Option<Value> {
        let by_precision = |single, double| if repr == Repr::F32 { single } else { double };
        let (a, b) = (self.read(first), self.read(second));
        Some(match op {
            Op::Add => self.commuting(by_precision(VEX_Vaddss_xmm_xmm_xmmm32, VEX_Vaddsd_xmm_xmm_xmmm64), a, b),
            Op::Mul => self.commuting(by_precision(VEX_Vmulss_xmm_xmm_xmmm32, VEX_Vmulsd_xmm_xmm_xmmm64), a, b),
            Op::Sub => self.real(by_precision(VEX_Vsubss_xmm_xmm_xmmm32, VEX_Vsubsd_xmm_xmm_xmmm64), a, b),
            Op::Div => self.real(by_precision(VEX_Vdivss_xmm_xmm_xmmm32, VEX_Vdivsd_xmm_xmm_xmmm64), a, b),
            // On a tie or a NaN, these keep their second operand.
            Op::Min => self.real(by_precision(VEX_Vminss_xmm_xmm_xmmm32, VEX_Vminsd_xmm_xmm_xmmm64), b, a),
            Op::Max => self.real(by_precision(VEX_Vmaxss_xmm_xmm_xmmm32, VEX_Vmaxsd_xmm_xmm_xmmm64), b, a),
            Op::Sqrt => self.real(by_precision(VEX_Vsqrtss_xmm_xmm_xmmm32, VEX_Vsqrtsd_xmm_xmm_xmmm64), a, a),
            Op::Neg => self.with_bits(VEX_Vxorps_xmm_xmm_xmmm128, a, 1 << (repr.width() - 1)),
            Op::Abs => self.with_bits(VEX_Vandps_xmm_xmm_xmmm128, a, (repr.mask() >> 1).into()),
            Op::Eq => {
                let mask = self.compare_reals(op, repr, first, second);
                let ones = self.quiet(VEX_Vmovd_rm32_xmm, &[Out(Dword), In(mask, Xmm)]);
                self.compute(And_rm8_imm8, &[Tied(ones, Byte), Imm(1)])
            }
            Op::Convert(Repr::F32) => self.real(VEX_Vcvtsd2ss_xmm_xmm_xmmm64, a, a),
            Op::Convert(Repr::F64) => self.real(VEX_Vcvtss2sd_xmm_xmm_xmmm32, a, a),
            Op::Convert(to) if to.bytes() < 8 => self.saturated(VEX_Vcvtsd2si_r64_xmmm64, repr, to, a),
            Op::Trunc => self.saturated(VEX_Vcvttsd2si_r64_xmmm64, repr, Repr::I32, a),
            _ => return None,
        })
    }

    pub(super) fn integer_to_real(&mut self, from: Repr, to: Repr, slot: u32) -> Option<Value> {
        if from == Repr::U64 {
            return None;
        }
        let value = self.read(slot);
        let (value, size) = if from == Repr::I32 { (value, Dword) } else { (self.extended(value, from), Qword) };
        let code = match (to, size) {
            (Repr::F32, Dword) => VEX_Vcvtsi2ss_xmm_xmm_rm32,
            (Repr::F32, _) => VEX_Vcvtsi2ss_xmm_xmm_rm64,
            (_, Dword) => VEX_Vcvtsi2sd_xmm_xmm_rm32,
            _ => VEX_Vcvtsi2sd_xmm_xmm_rm64,
        };
        // It keeps the rest of a register, and so would wait for any other.
        let zero = self.number(to, 0);
        Some(self.quiet(code, &[Out(Xmm), In(zero, Xmm), Any(value, size)]))
    }

    /// All ones or all zeros.
    pub(super) fn compare_reals(&mut self, op: Op, repr: Repr, a: u32, b: u32) -> Value {
        let (a, b) = (self.read(a), self.read(b));
        let code = if repr == Repr::F32 { VEX_Vcmpss_xmm_xmm_xmmm32_imm8 } else { VEX_Vcmpsd_xmm_xmm_xmmm64_imm8 };
        self.quiet(code, &[Out(Xmm), In(a, Xmm), Any(b, Xmm), Imm(real_predicate(op))])
    }

    pub(super) fn blend(&mut self, repr: Repr, mask: Value, if_false: u32, if_true: u32) -> Value {
        let (a, b) = (self.read(if_false), self.read(if_true));
        let code =
            if repr == Repr::F32 { VEX_Vblendvps_xmm_xmm_xmmm128_xmm } else { VEX_Vblendvpd_xmm_xmm_xmmm128_xmm };
        match [if_false, if_true].map(|slot| self.constant(slot)) {
            [Some(0), _] => self.quiet(VEX_Vandps_xmm_xmm_xmmm128, &[Out(Xmm), In(mask, Xmm), In(b, Xmm)]),
            [_, Some(0)] => self.quiet(VEX_Vandnps_xmm_xmm_xmmm128, &[Out(Xmm), In(mask, Xmm), In(a, Xmm)]),
            _ => self.quiet(code, &[Out(Xmm), In(a, Xmm), In(b, Xmm), In(mask, Xmm)]),
        }
    }

    /// By way of an LREAL, which holds the limits of `to` exactly. A NaN gives zero.
    fn saturated(&mut self, code: Code, from: Repr, to: Repr, a: Value) -> Value {
        let wide = if from == Repr::F32 { self.real(VEX_Vcvtss2sd_xmm_xmm_xmmm32, a, a) } else { a };
        let args = [Out(Xmm), In(wide, Xmm), In(wide, Xmm), Imm(ORDERED)];
        let is_number = self.quiet(VEX_Vcmpsd_xmm_xmm_xmmm64_imm8, &args);
        let [low, high] = to.limits().map(|limit| self.number(Repr::F64, (limit as f64).pack()));
        let raised = self.real(VEX_Vmaxsd_xmm_xmm_xmmm64, wide, low);
        let within = self.real(VEX_Vminsd_xmm_xmm_xmmm64, raised, high);
        let number = self.quiet(VEX_Vandps_xmm_xmm_xmmm128, &[Out(Xmm), In(within, Xmm), In(is_number, Xmm)]);
        self.quiet(code, &[Out(Qword), Any(number, Xmm)])
    }

    fn real(&mut self, code: Code, a: Value, b: Value) -> Value {
        self.quiet(code, &[Out(Xmm), In(a, Xmm), Any(b, Xmm)])
    }

    fn commuting(&mut self, code: Code, a: Value, b: Value) -> Value {
        let operation = Operation::new(code, &[Out(Xmm), In(a, Xmm), Any(b, Xmm)]);
        self.block.compute(Operation { swapped: Some(code), ..operation })
    }

    fn with_bits(&mut self, code: Code, a: Value, bits: u128) -> Value {
        let bits = self.function.constant(&bits.to_le_bytes());
        self.quiet(code, &[Out(Xmm), In(a, Xmm), Mem(bits)])
    }
}
