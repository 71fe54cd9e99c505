//! Folds a short array into a slot, all in one turn.

use iced_x86::Code::*;
use iced_x86::Register::{R11, R11D, RAX};

use super::{Selector, VECTOR_BITS};
use crate::engine::graph::Var;
use crate::engine::jit::x86::block::Arg::{Fixed, Imm, In, Mem, Out};
use crate::engine::jit::x86::block::Size::{self, Xmm, Ymm};
use crate::engine::jit::x86::block::{Address, Value};
use crate::engine::kernel::{CHUNK, Source};
use crate::value::{Bits, Op, Reduction, Repr};

impl Selector<'_> {
    pub(super) fn fold(&mut self, reduction: Reduction, repr: Repr, source: Var, slot: u32) {
        match reduction {
            Reduction::Sum => self.combine_lanes(Op::Add, repr, source, 0),
            Reduction::Least => self.combine_lanes(Op::Min, repr, source, repr.limits()[1] as Bits),
            Reduction::Greatest => self.combine_lanes(Op::Max, repr, source, repr.limits()[0] as Bits),
            _ => self.scan_words(reduction, source),
        }
        let size = Size::of_bytes(reduction.result(repr).bytes());
        self.block.effect(size.store(), &[Mem(Address::of_slot(slot)), Fixed(size.register(0))]);
    }

    /// Counts BOOLs, or finds the first, into `RAX`.
    fn scan_words(&mut self, reduction: Reduction, source: Var) {
        let Source::Array(operands) = self.fused.inputs[&source] else { unreachable!("a fold's source is an array") };
        self.block.effect(Mov_rm64_imm32, &[Fixed(RAX), Imm(if reduction == Reduction::Count { 0 } else { -1 })]);
        for first in (0..self.fused.cells).step_by(CHUNK).rev() {
            let valid = Bits::MAX >> (first + CHUNK).saturating_sub(self.fused.cells);
            let word = self.address(operands[self.parity], 1, first as u32 / 8);
            self.block.effect(Mov_r64_rm64, &[Fixed(R11), Mem(word)]);
            if valid != Bits::MAX {
                self.block.effect(And_r64_rm64, &[Fixed(R11), Mem(self.function.constant(&valid.to_le_bytes()))]);
            }
            if reduction == Reduction::Count {
                self.block.effect(Popcnt_r64_rm64, &[Fixed(R11), Fixed(R11)]);
                self.block.effect(Add_r64_rm64, &[Fixed(RAX), Fixed(R11)]);
            } else {
                // It sets the carry if there is none.
                self.block.effect(Tzcnt_r64_rm64, &[Fixed(R11), Fixed(R11)]);
                self.block.effect(Lea_r32_m, &[Fixed(R11D), Mem(Address::new(R11, first as i32))]);
                self.block.effect(Cmovae_r64_rm64, &[Fixed(RAX), Fixed(R11)]);
            }
        }
    }

    /// Into `RAX`. The operation changes nothing by its `identity`.
    fn combine_lanes(&mut self, op: Op, repr: Repr, source: Var, identity: Bits) {
        let (width, mut vectors) = (repr.width(), self.read(source, repr.width()));
        let (lanes, last) = (self.turn.min(VECTOR_BITS / width), vectors.len() - 1);
        let valid = self.fused.cells as u32 - last as u32 * lanes;
        if valid < lanes {
            let (inside, identity) =
                (self.pattern(width, |lane| Bits::from(lane < valid).wrapping_neg()), self.number(width, identity));
            vectors[last] = self.blend(width, inside, identity, vectors[last]);
        }
        let mut totals: Vec<Value> = vectors.drain(..vectors.len().min(2)).collect();
        for (nth, vector) in vectors.into_iter().enumerate() {
            totals[nth % 2] = self.arithmetic(op, repr, totals[nth % 2], vector);
        }
        let mut total = totals[1..].iter().fold(totals[0], |a, &b| self.arithmetic(op, repr, a, b));
        for half in (0..lanes.ilog2()).rev().map(|power| (width / 8) << power) {
            let upper = match half {
                16 => self.line(VEX_Vextracti128_xmmm128_ymm_imm8, &[Out(Xmm), In(total, Ymm), Imm(1)]),
                _ => self.line(VEX_Vpsrldq_xmm_xmm_imm8, &[Out(Xmm), In(total, Xmm), Imm(half.into())]),
            };
            total = self.arithmetic(op, repr, total, upper);
        }
        self.block.effect(VEX_Vmovq_rm64_xmm, &[Fixed(RAX), In(total, Xmm)]);
    }
}
