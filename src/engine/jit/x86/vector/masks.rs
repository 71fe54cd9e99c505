//! BOOLs as masks: gates, selections, and the way to and from packed bits.

use iced_x86::Code::{self, *};
use iced_x86::Register::{EAX, R11, R11D, RAX};

use super::{AND, NOT_AND, OR, Selector, VECTOR_BITS, Vectors, XOR, lane_size};
use crate::engine::graph::{Gate, Var};
use crate::engine::jit::x86::block::Arg::{Any, Fixed, Imm, In, Mem, Out};
use crate::engine::jit::x86::block::Size::{self, Ymm};
use crate::engine::jit::x86::block::Value;
use crate::engine::kernel::{Operand, Source};
use crate::value::Bits;

pub const EQUAL: [Code; 4] = [
    VEX_Vpcmpeqb_ymm_ymm_ymmm256,
    VEX_Vpcmpeqw_ymm_ymm_ymmm256,
    VEX_Vpcmpeqd_ymm_ymm_ymmm256,
    VEX_Vpcmpeqq_ymm_ymm_ymmm256,
];

impl Selector<'_> {
    /// That in which a gate is best worked out: the narrowest that an operand has, or else what fills one vector.
    pub(super) fn mask_width(&self, operands: &[Var]) -> u32 {
        let held = operands.iter().filter_map(|operand| self.values.get(operand)).map(|(width, _)| *width).min();
        if self.fused.width == 1 { 1 } else { held.unwrap_or((VECTOR_BITS / self.turn).max(8)) }
    }

    /// As [`Gate::apply`].
    pub(super) fn gate(&mut self, gate: Gate, operands: [Var; 3], width: u32) -> Vectors {
        let [a, b, c] = operands.map(|operand| self.operand(operand, width));
        let each = |((&a, &b), &c)| match gate {
            Gate::Not => self.with_number(XOR, a, 8, Bits::MAX),
            Gate::And => self.commuting(AND, a, b),
            Gate::Or => self.commuting(OR, a, b),
            Gate::Xor => self.commuting(XOR, a, b),
            Gate::AndNot => self.two(NOT_AND, b, a),
            Gate::Choose => {
                let (kept, taken) = (self.two(NOT_AND, a, b), self.commuting(AND, a, c));
                self.commuting(OR, kept, taken)
            }
            Gate::Parity => {
                let odd = self.commuting(XOR, a, b);
                self.commuting(XOR, odd, c)
            }
            Gate::Majority => {
                let (odd, both) = (self.commuting(XOR, a, b), self.commuting(AND, a, b));
                let with_third = self.commuting(AND, odd, c);
                self.commuting(OR, both, with_third)
            }
        };
        a.iter().zip(&b).zip(&c).map(each).collect()
    }

    pub(super) fn select(&mut self, condition: Var, if_false: Var, if_true: Var) -> Vectors {
        let width = self.graph[if_false].repr.width();
        let [a, b] = [if_false, if_true].map(|var| self.operand(var, width));
        let masks = match self.fused.inputs.get(&condition) {
            Some(&Source::Array(operands)) if width >= 32 && !self.values.contains_key(&condition) => {
                let tops = self.unpack(operands[self.parity], width, false);
                return (0..a.len()).map(|nth| self.blend(width, tops[nth], a[nth], b[nth])).collect();
            }
            _ => self.operand(condition, width),
        };
        match [if_false, if_true].map(|var| self.graph.as_constant(var)) {
            [Some(0), _] => self.zip(&masks, &b, |this, mask, b| this.commuting(AND, mask, b)),
            [_, Some(0)] => self.zip(&masks, &a, |this, mask, a| this.two(NOT_AND, mask, a)),
            _ => (0..a.len()).map(|nth| self.blend(width, masks[nth], a[nth], b[nth])).collect(),
        }
    }

    /// In lanes of 32 bits or more, only the mask's top bit counts.
    pub(super) fn blend(&mut self, width: u32, mask: Value, if_false: Value, if_true: Value) -> Value {
        let code = match width {
            32 => VEX_Vblendvps_ymm_ymm_ymmm256_ymm,
            64 => VEX_Vblendvpd_ymm_ymm_ymmm256_ymm,
            _ => VEX_Vpblendvb_ymm_ymm_ymmm256_ymm,
        };
        self.line(code, &[Out(Ymm), In(if_false, Ymm), Any(if_true, Ymm), In(mask, Ymm)])
    }

    /// Gives each lane its BOOL from packed ones: in all its bits, or unless it need be `whole`, in its top one.
    pub(super) fn unpack(&mut self, operand: Operand, width: u32, whole: bool) -> Vectors {
        let (lanes, vectors) = (VECTOR_BITS / width, self.vectors(width));
        let unpack = |vector: u32| {
            // Narrow lanes cannot hold all the BOOLs of a turn.
            let (byte, first) = if width < 32 { (vector * lanes / 8, 0) } else { (0, vector * lanes) };
            let address = self.address(operand, 1, byte);
            let mut bits = self.broadcast(address, if width == 16 { 16 } else { 32 });
            if !whole {
                let shifts = self.pattern(width, |lane| (width - 1 - first - lane).into());
                let shift = if width == 32 { VEX_Vpsllvd_ymm_ymm_ymmm256 } else { VEX_Vpsllvq_ymm_ymm_ymmm256 };
                return self.two(shift, bits, shifts);
            }
            if width == 8 {
                let own_byte = self.pattern(8, |lane| (lane / 8).into());
                bits = self.two(VEX_Vpshufb_ymm_ymm_ymmm256, bits, own_byte);
            }
            let own_bit = self.pattern(width, |lane| 1 << ((first + lane) % width));
            let own = self.two(AND, bits, own_bit);
            self.two(EQUAL[lane_size(width)], own, own_bit)
        };
        (0..vectors).map(unpack).collect()
    }

    pub(super) fn pack(&mut self, operand: Operand, masks: &[Value], width: u32) {
        let (masks, width) = match width {
            16 | 64 => (self.resized_masks(masks.to_vec(), width, width / 2), width / 2),
            _ => (masks.to_vec(), width),
        };
        let code = if width == 8 { VEX_Vpmovmskb_r32_ymm } else { VEX_Vmovmskps_r32_ymm };
        let lanes = VECTOR_BITS / width;
        if !self.is_one_turn() {
            let size = Size::of_bytes(lanes.min(self.turn) as usize / 8);
            for (vector, &mask) in (0..).zip(&masks) {
                let address = self.address(operand, 1, vector * lanes / 8);
                self.block.effect(code, &[Fixed(EAX), In(mask, Ymm)]);
                self.block.effect(size.store(), &[Mem(address), Fixed(size.register(0))]);
            }
            return;
        }
        // It will be read at once, and a load waits long for several stores.
        self.block.effect(code, &[Fixed(EAX), In(masks[0], Ymm)]);
        for (vector, &mask) in (0..).zip(&masks).skip(1) {
            self.block.effect(code, &[Fixed(R11D), In(mask, Ymm)]);
            self.block.effect(Shl_rm64_imm8, &[Fixed(R11), Imm(vector * i64::from(lanes))]);
            self.block.effect(Or_r64_rm64, &[Fixed(RAX), Fixed(R11)]);
        }
        let address = self.address(operand, 1, 0);
        self.block.effect(Mov_rm64_r64, &[Mem(address), Fixed(RAX)]);
    }
}
