//! Comparisons, gates and selections. None of them branches.

use iced_x86::Code::{self, *};

use super::Selector;
use crate::engine::graph::Gate;
use crate::engine::jit::x86::block::Arg::{Any, Imm, In, Out, Tied};
use crate::engine::jit::x86::block::Size::{self, Byte, Dword, Qword, Xmm};
use crate::engine::jit::x86::block::{Operation, Value};
use crate::engine::kernel::{Meaning, Step};
use crate::value::{Op, Repr};

/// A condition on the flags. Each is beside its opposite.
#[derive(Clone, Copy)]
pub struct Flags(usize);

const SET: [Code; 10] =
    [Sete_rm8, Setne_rm8, Setb_rm8, Setae_rm8, Seta_rm8, Setbe_rm8, Setl_rm8, Setge_rm8, Setg_rm8, Setle_rm8];
#[rustfmt::skip]
const MOVE_IF: [[Code; 10]; 2] = [
    [Cmove_r32_rm32, Cmovne_r32_rm32, Cmovb_r32_rm32, Cmovae_r32_rm32, Cmova_r32_rm32, Cmovbe_r32_rm32,
     Cmovl_r32_rm32, Cmovge_r32_rm32, Cmovg_r32_rm32, Cmovle_r32_rm32],
    [Cmove_r64_rm64, Cmovne_r64_rm64, Cmovb_r64_rm64, Cmovae_r64_rm64, Cmova_r64_rm64, Cmovbe_r64_rm64,
     Cmovl_r64_rm64, Cmovge_r64_rm64, Cmovg_r64_rm64, Cmovle_r64_rm64],
];

impl Flags {
    pub const EQUAL: Flags = Flags(0);
    pub const BELOW: Flags = Flags(2);
    const ABOVE: Flags = Flags(4);
    pub const LESS: Flags = Flags(6);
    const GREATER: Flags = Flags(8);

    pub fn opposite(self) -> Flags {
        Flags(self.0 ^ 1)
    }
}

impl Selector<'_> {
    /// Whether the flags can tell its result. Equal reals take two flags.
    pub(super) fn is_comparison(&self, step: &Step) -> bool {
        match step.meaning {
            Meaning::Apply(op, repr) => matches!(op, Op::Lt | Op::Le) || (op == Op::Eq && !repr.is_float()),
            Meaning::Logic(Gate::Not) => self.deferred.contains_key(&step.inputs[0]),
            _ => false,
        }
    }

    /// A comparison's result, as a value.
    pub(super) fn truth(&mut self, step: &Step) -> Value {
        let flags = self.comparison(step);
        self.flags = Some((step.out, flags));
        self.set(flags)
    }

    pub(super) fn set(&mut self, flags: Flags) -> Value {
        self.quiet(SET[flags.0], &[Out(Byte)])
    }

    fn comparison(&mut self, step: &Step) -> Flags {
        let [a, b, _] = step.inputs;
        match step.meaning {
            Meaning::Apply(op, repr) if repr.is_float() => {
                // The other way round, since a NaN counts as below.
                let (a, b) = (self.read(a), self.read(b));
                let code = if repr == Repr::F32 { VEX_Vucomiss_xmm_xmmm32 } else { VEX_Vucomisd_xmm_xmmm64 };
                self.effect(code, &[In(b, Xmm), Any(a, Xmm)]);
                if op == Op::Lt { Flags::ABOVE } else { Flags::BELOW.opposite() }
            }
            Meaning::Apply(Op::Eq, repr) => {
                self.compare(repr, a, b);
                Flags::EQUAL
            }
            Meaning::Apply(_, repr) => self.less(repr, a, b),
            _ => self.condition(a).opposite(),
        }
    }

    pub(super) fn less(&mut self, repr: Repr, a: u32, b: u32) -> Flags {
        let swaps = self.constant(a).is_some();
        if swaps {
            self.compare(repr, b, a)
        } else {
            self.compare(repr, a, b)
        }
        [[Flags::BELOW, Flags::ABOVE], [Flags::LESS, Flags::GREATER]][usize::from(repr.is_signed())][usize::from(swaps)]
    }

    pub(super) fn compare(&mut self, repr: Repr, a: u32, b: u32) {
        let (size, a) = (Size::of_bytes(repr.bytes()), self.read(a));
        let Some(number) = self.immediate(repr, b) else {
            let b = self.read(b);
            let code = [Cmp_r8_rm8, Cmp_r16_rm16, Cmp_r32_rm32, Cmp_r64_rm64][size as usize];
            return self.effect(code, &[In(a, size), Any(b, size)]);
        };
        let codes = match i8::try_from(number) {
            Ok(_) => [Cmp_rm8_imm8, Cmp_rm16_imm8, Cmp_rm32_imm8, Cmp_rm64_imm8],
            Err(_) => [Cmp_rm8_imm8, Cmp_rm16_imm16, Cmp_rm32_imm32, Cmp_rm64_imm32],
        };
        self.effect(codes[size as usize], &[Any(a, size), Imm(number)]);
    }

    /// Makes the flags tell a BOOL.
    fn condition(&mut self, slot: u32) -> Flags {
        let flags = match (self.flags, self.deferred.remove(&slot)) {
            (_, Some(step)) => self.comparison(&step),
            (Some((told, flags)), _) if told == slot => flags,
            _ => {
                let value = self.read(slot);
                self.effect(Test_rm8_imm8, &[Any(value, Byte), Imm(1)]);
                Flags::EQUAL.opposite()
            }
        };
        self.flags = Some((slot, flags));
        flags
    }

    pub(super) fn gate(&mut self, gate: Gate, step: &Step) -> Value {
        let (a, second) = (self.read(step.inputs[0]), step.inputs[1]);
        let (gate, b) = if gate == Gate::AndNot && self.deferred.contains_key(&second) {
            let flags = self.condition(second);
            (Gate::And, self.set(flags.opposite()))
        } else {
            (gate, self.read(second))
        };
        let code = match gate {
            Gate::And => And_r8_rm8,
            Gate::Or => Or_r8_rm8,
            Gate::Xor => Xor_r8_rm8,
            Gate::Not => Xor_rm8_imm8,
            Gate::AndNot => return self.compute(VEX_Andn_r32_r32_rm32, &[Out(Dword), In(b, Dword), Any(a, Dword)]),
            Gate::Choose | Gate::Parity | Gate::Majority => unreachable!("scalars get simpler gates"),
        };
        let second = if gate == Gate::Not { Imm(1) } else { Any(b, Byte) };
        self.flags = Some((step.out, Flags::EQUAL.opposite()));
        self.block.compute(Operation { swapped: Some(code), ..Operation::new(code, &[Tied(a, Byte), second]) })
    }

    pub(super) fn select(&mut self, condition: u32, if_false: u32, if_true: u32) -> Value {
        let repr = self.slots[if_false as usize].repr;
        if repr.is_float() {
            let mask = self.mask(condition, repr);
            return self.blend(repr, mask, if_false, if_true);
        }
        if [if_false, if_true].map(|slot| self.constant(slot)) == [Some(0), Some(1)] {
            let truth = self.read(condition);
            return self.quiet(Movzx_r32_rm8, &[Out(Dword), Any(truth, Byte)]);
        }
        let (a, b) = (self.read(if_false), self.read(if_true));
        let flags = self.condition(condition);
        self.move_if(flags, Size::of_bytes(repr.bytes()), a, b)
    }

    pub(super) fn move_if(&mut self, flags: Flags, size: Size, if_false: Value, if_true: Value) -> Value {
        let (size, codes) = (size.max(Dword), MOVE_IF[usize::from(size == Qword)]);
        let operation = Operation::new(codes[flags.0], &[Tied(if_false, size), Any(if_true, size)]);
        self.block.compute(Operation { swapped: Some(codes[flags.opposite().0]), ..operation })
    }

    /// A BOOL in all the bits of a real.
    fn mask(&mut self, condition: u32, repr: Repr) -> Value {
        if let Some(&Step { meaning: Meaning::Apply(op, compared), inputs: [a, b, _], .. }) =
            self.deferred.get(&condition)
            && compared == repr
        {
            return self.compare_reals(op, repr, a, b);
        }
        let truth = self.read(condition);
        let one = self.quiet(Movzx_r32_rm8, &[Out(Dword), Any(truth, Byte)]);
        let all = self.compute(Neg_rm64, &[Tied(one, Qword)]);
        self.quiet(VEX_Vmovq_xmm_rm64, &[Out(Xmm), Any(all, Qword)])
    }
}
