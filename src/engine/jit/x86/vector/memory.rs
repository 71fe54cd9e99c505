//! The way round a loop, and what each turn reads and writes.

use iced_x86::Code::*;
use iced_x86::Register::{self, R8, R9, R10, RCX, RDX, RSI, RSP};
use rustc_hash::FxHashMap;

use super::{OR, Selector, VECTOR_BITS, Vectors, lane_size};
use crate::engine::graph::Var;
use crate::engine::jit::x86::block::Arg::{Fixed, Imm, In, Mem};
use crate::engine::jit::x86::block::Size::{self, Xmm, Ymm};
use crate::engine::jit::x86::block::{Address, Line, Load, Value};
use crate::engine::kernel::{CHUNK, Operand, Source};
use crate::value::Repr;

/// The function's arguments after the slots.
const START: Register = RSI;
const LEN: Register = RDX;
/// How far the turn is into tile buffers, and into stored arrays: in cells, and in bytes of packed BOOLs.
const PLACES: [[Register; 2]; 2] = [[RCX, R8], [R9, R10]];

impl Selector<'_> {
    /// Writes the loop round a `body`, which is given the conditions that it may take as decided.
    pub(super) fn repeat(&mut self, body: impl Fn(&mut Self, &FxHashMap<Var, bool>)) {
        self.broadcast_scalars();
        if self.is_one_turn() {
            return body(self, &FxHashMap::default());
        }
        let places = &PLACES[..if self.fused.is_tiled { 2 } else { 1 }];
        PLACES[0].iter().for_each(|&place| self.block.effect(Xor_r64_rm64, &[Fixed(place), Fixed(place)]));
        if self.fused.is_tiled {
            PLACES[1].iter().for_each(|&place| self.block.effect(Mov_r64_rm64, &[Fixed(place), Fixed(START)]));
            self.block.effect(Shr_rm64_imm8, &[Fixed(PLACES[1][1]), Imm(3)]);
        }
        let [top, usual, end] = [(); 3].map(|()| self.function.label());
        self.block.lines.extend([Line::Hoist, Line::Label(top)]);
        if let Some(shortcut) = &self.fused.shortcut {
            let unusual = self.address(shortcut.unusual, 1, 0);
            let compare = [Cmp_rm8_imm8, Cmp_rm16_imm8, Cmp_rm32_imm8, Cmp_rm64_imm8][lane_size(self.turn)];
            self.block.effect(compare, &[Mem(unusual), Imm(0)]);
            self.block.lines.push(Line::Jump(Je_rel32_64, usual));
            body(self, &FxHashMap::default());
            self.block.lines.extend([Line::Jump(Jmp_rel32_64, end), Line::Label(usual)]);
            (self.values, self.known) = Default::default();
            self.loads.retain(|load, _| load.invariant);
            body(self, &shortcut.usual);
            self.block.lines.push(Line::Label(end));
        } else {
            body(self, &FxHashMap::default());
        }
        for &[cells, bytes] in places {
            self.block.effect(Add_rm64_imm32, &[Fixed(cells), Imm(self.turn.into())]);
            self.block.effect(Add_rm64_imm8, &[Fixed(bytes), Imm((self.turn / 8).into())]);
        }
        self.block.effect(Cmp_r64_rm64, &[Fixed(PLACES[0][0]), Fixed(LEN)]);
        self.block.lines.push(Line::Jump(Jb_rel32_64, top));
    }

    pub(super) fn is_one_turn(&self) -> bool {
        self.fused.cells <= self.turn as usize
    }

    /// Before a loop, they are put in the frame as whole vectors.
    fn broadcast_scalars(&mut self) {
        let mut scalars: Vec<(Var, u32)> = (self.fused.inputs.iter())
            .filter_map(|(&var, source)| if let Source::Slot(slot) = source { Some((var, *slot)) } else { None })
            .filter(|&(var, _)| self.graph.as_constant(var).is_none())
            .collect();
        scalars.sort_unstable();
        for (var, slot) in scalars {
            let (repr, slot) = (self.graph[var].repr, Address::of_slot(slot));
            let mut splat = self.broadcast(slot, repr.width().max(8));
            if repr == Repr::Bool {
                let zero = self.number(8, 0);
                splat = self.two(VEX_Vpcmpgtb_ymm_ymm_ymmm256, splat, zero);
            }
            if !self.is_one_turn() {
                let copy = Address::new(RSP, self.block.frame);
                self.block.frame += VECTOR_BITS as i32 / 8;
                self.block.effect(Ymm.store(), &[Mem(copy), In(splat, Ymm)]);
                splat = self.load(Load { invariant: true, ..Load::of(copy, Ymm) });
            }
            self.splats.insert(var, splat);
        }
        self.known.clear();
    }

    pub(super) fn broadcast(&mut self, address: Address, width: u32) -> Value {
        let codes = [
            VEX_Vpbroadcastb_ymm_xmmm8,
            VEX_Vpbroadcastw_ymm_xmmm16,
            VEX_Vpbroadcastd_ymm_xmmm32,
            VEX_Vpbroadcastq_ymm_xmmm64,
        ];
        self.load(Load { code: codes[lane_size(width)], memory: None, ..Load::of(address, Ymm) })
    }

    /// What the loop does not work out itself.
    pub(super) fn read(&mut self, var: Var, width: u32) -> Vectors {
        let (repr, vectors) = (self.graph[var].repr, self.vectors(width) as usize);
        match (self.graph.as_constant(var), self.fused.inputs[&var]) {
            (Some(bits), _) if repr == Repr::Bool => vec![self.number(8, bits.wrapping_neg()); vectors],
            (Some(bits), _) => vec![self.number(width, bits); vectors],
            (_, Source::Slot(_)) => vec![self.splats[&var]; vectors],
            (_, Source::Array(operands)) if repr.width() != width => self.unpack(operands[self.parity], width, true),
            (_, Source::Array(operands)) => self.read_cells(operands[self.parity], width, 0),
        }
    }

    /// A rotation. Its input is its source from the nearest whole word of BOOLs on.
    pub(super) fn moved(&mut self, var: Var, offset: i64) -> Vectors {
        let (Source::Array(operands), width) = (self.fused.inputs[&var], self.graph[var].repr.width()) else {
            unreachable!("only arrays rotate")
        };
        let shift = if width == 1 { offset.rem_euclid(CHUNK as i64) as u32 } else { 0 };
        // Memory gives whole bytes of the shift for nothing.
        let here = self.read_cells(operands[self.parity], width, shift / 8);
        if shift.is_multiple_of(8) {
            return here;
        }
        let next = self.read_cells(operands[self.parity], width, shift / 8 + 1);
        self.zip(&here, &next, |this, here, next| {
            let low = this.with_immediate(VEX_Vpsrlq_ymm_ymm_imm8, here, shift % 8);
            let high = this.with_immediate(VEX_Vpsllq_ymm_ymm_imm8, next, 8 - shift % 8);
            this.commuting(OR, low, high)
        })
    }

    fn read_cells(&mut self, operand: Operand, width: u32, further: u32) -> Vectors {
        let vectors = self.vectors(width);
        let read = |vector| {
            let address = self.address(operand, width, further + vector * VECTOR_BITS / 8);
            match self.turn * width {
                64 => self.load(Load { code: VEX_Vmovq_xmm_xmmm64, memory: None, ..Load::of(address, Xmm) }),
                bits => self.load(Load::of(address, Size::of_bytes(bits.min(VECTOR_BITS) as usize / 8))),
            }
        };
        (0..vectors).map(read).collect()
    }

    /// If anything outside the loop reads the variable.
    pub(super) fn store(&mut self, var: Var, width: u32, vectors: &[Value]) {
        let Some(operand) = self.fused.outputs.get(&var).map(|operands| operands[self.parity]) else { return };
        if self.graph[var].repr.width() != width {
            return self.pack(operand, vectors, width);
        }
        let size = Size::of_bytes((self.turn * width).min(VECTOR_BITS) as usize / 8);
        let code = if size < Xmm { VEX_Vmovq_xmmm64_xmm } else { size.store() };
        for (vector, &value) in (0..).zip(vectors) {
            let address = self.address(operand, width, vector * VECTOR_BITS / 8);
            self.block.effect(code, &[Mem(address), In(value, size.max(Xmm))]);
        }
    }

    /// So many bytes `further` than where this turn is in an array of cells of `width`.
    pub(super) fn address(&mut self, operand: Operand, width: u32, further: u32) -> Address {
        let first = self.function.address(operand.at);
        let [cells, bytes] = PLACES[usize::from(self.fused.is_tiled && operand.lead != 0)];
        let (index, scale) = match width {
            _ if self.is_one_turn() => (Register::None, 1),
            1 => (bytes, 1),
            _ => (cells, width as u8 / 8),
        };
        Address { index, scale, offset: first.offset + further as i32, ..first }
    }
}
