//! Selects instructions for steps on scalars. A step that has none here calls its function, so a new operation
//! works without a word in this folder.
//!
//! Only the bytes of its type count in a value; the rest of its register may hold anything.

mod conditions;
mod integers;
mod memory;
mod reals;

use iced_x86::Code::{self, *};
use iced_x86::Register::{RAX, RCX, RDI, RDX, RSI, RSP};
use rustc_hash::FxHashMap;

use super::block::Arg::{self, Any, Fixed, Imm, In, Mem, Out};
use super::block::Size::{self, Dword, Qword, Xmm};
use super::block::{Address, Block, Line, Load, Operation, Value};
use super::function::{FRAME_START, Function, SAVED_SLOTS};
use super::registers::allocate;
use crate::engine::graph::Gate;
use crate::engine::jit::{Piece, SlotFacts};
use crate::engine::kernel::{Meaning, Step};
use crate::value::{Bits, Op, Repr};
use conditions::Flags;

struct Selector<'a> {
    function: &'a mut Function,
    block: Block,
    slots: &'a [SlotFacts],
    values: FxHashMap<u32, Value>,
    /// Comparisons that wait for their one reader, which can then use the flags.
    deferred: FxHashMap<u32, Step>,
    /// The BOOL that the flags tell, and how.
    flags: Option<(u32, Flags)>,
}

pub fn select(function: &mut Function, piece: &Piece, slots: &[SlotFacts]) {
    let (block, values, deferred) =
        (Block { frame: FRAME_START, ..Block::default() }, Default::default(), Default::default());
    let mut selector = Selector { function, block, slots, values, deferred, flags: None };
    for step in &piece.steps {
        let escapes = piece.escapes(step.out, slots);
        if let Meaning::Put(repr) = step.meaning {
            selector.put(repr, step.inputs);
        } else if !escapes && piece.readers.get(&step.out) == Some(&1) && selector.is_comparison(step) {
            selector.deferred.insert(step.out, *step);
        } else {
            let value = selector.step(step);
            selector.values.insert(step.out, value);
            if escapes {
                selector.store(Mem(Address::of_slot(step.out)), slots[step.out as usize].repr, value);
            }
        }
    }
    let allocation = allocate(&selector.block);
    function.append(allocation);
}

impl Selector<'_> {
    fn step(&mut self, step: &Step) -> Value {
        let [a, b, c] = step.inputs;
        let inline = match step.meaning {
            _ if self.is_comparison(step) => Some(self.truth(step)),
            Meaning::Copy => Some(self.read(a)),
            Meaning::Select | Meaning::Logic(Gate::Choose) => Some(self.select(a, b, c)),
            Meaning::Logic(gate) => Some(self.gate(gate, step)),
            Meaning::Apply(op, repr) if repr.is_float() => self.on_reals(op, repr, a, b),
            Meaning::Apply(Op::Convert(to), from) if to.is_float() => self.integer_to_real(from, to, a),
            Meaning::Apply(op, repr) => self.on_integers(op, repr, a, b),
            Meaning::Pick(repr) => Some(self.pick(repr, step.inputs)),
            Meaning::Put(_) => unreachable!("it has no result"),
        };
        inline.unwrap_or_else(|| self.call(step))
    }

    fn read(&mut self, slot: u32) -> Value {
        if let Some(&value) = self.values.get(&slot) {
            return value;
        }
        let SlotFacts { repr, constant, .. } = self.slots[slot as usize];
        let value = match (self.deferred.remove(&slot), constant) {
            (Some(step), _) => self.truth(&step),
            (_, Some(bits)) => self.number(repr, bits),
            _ => self.block.load(load(Address::of_slot(slot), repr)),
        };
        self.values.insert(slot, value);
        value
    }

    fn constant(&self, slot: u32) -> Option<Bits> {
        self.slots[slot as usize].constant
    }

    fn number(&mut self, repr: Repr, bits: Bits) -> Value {
        let pooled = load(self.function.constant(&bits.to_le_bytes()), if repr.is_float() { repr } else { Repr::U64 });
        let load = match u32::try_from(bits) {
            Ok(small) if !repr.is_float() => {
                Load { code: Mov_r32_imm32, size: Dword, source: Imm(small.into()), ..pooled }
            }
            _ => pooled,
        };
        self.block.load(Load { invariant: true, ..load })
    }

    fn store(&mut self, to: Arg, repr: Repr, value: Value) {
        let (code, size) = match repr {
            Repr::F32 => (VEX_Vmovss_m32_xmm, Xmm),
            Repr::F64 => (VEX_Vmovsd_m64_xmm, Xmm),
            _ => (Size::of_bytes(repr.bytes()).store(), Size::of_bytes(repr.bytes())),
        };
        self.block.effect(code, &[to, In(value, size)]);
    }

    /// An instruction that leaves the flags as they are.
    fn quiet(&mut self, code: Code, args: &[Arg]) -> Value {
        self.block.compute(Operation::new(code, args))
    }

    /// An instruction that may change them.
    fn compute(&mut self, code: Code, args: &[Arg]) -> Value {
        self.flags = None;
        self.quiet(code, args)
    }

    /// One that changes nothing but them, memory or fixed registers.
    fn effect(&mut self, code: Code, args: &[Arg]) {
        self.flags = None;
        self.block.effect(code, args);
    }

    /// Only for an operation, whose function ignores a third operand and the unused bytes of the others.
    fn call(&mut self, step: &Step) -> Value {
        let operands = [step.inputs[0], step.inputs[1]].map(|slot| (self.read(slot), self.slots[slot as usize].repr));
        for ((value, repr), register) in operands.into_iter().zip([RAX, RDX]) {
            match repr.is_float() {
                true => self.effect(VEX_Vmovq_rm64_xmm, &[Fixed(register), In(value, Xmm)]),
                false => self.effect(Mov_r64_rm64, &[Fixed(register), Any(value, Qword)]),
            }
        }
        self.block.lines.push(Line::SpillAll);
        self.block.frame = FRAME_START + 8;
        let saved = Mem(Address::new(RSP, SAVED_SLOTS));
        let [first, second] = if cfg!(windows) { [RCX, RDX] } else { [RDI, RSI] };
        self.effect(Mov_rm64_r64, &[saved, Fixed(RDI)]);
        self.effect(Mov_r64_rm64, &[Fixed(first), Fixed(RAX)]);
        self.effect(Mov_r64_rm64, &[Fixed(second), Fixed(RDX)]);
        self.effect(Mov_r64_imm64, &[Fixed(RAX), Imm(step.function as usize as i64)]);
        self.effect(Call_rm64, &[Fixed(RAX)]);
        self.effect(Mov_r64_rm64, &[Fixed(RDI), saved]);
        match self.slots[step.out as usize].repr.is_float() {
            true => self.quiet(VEX_Vmovq_xmm_rm64, &[Out(Xmm), Fixed(RAX)]),
            false => self.quiet(Mov_r64_rm64, &[Out(Qword), Fixed(RAX)]),
        }
    }
}

/// A real may be read from there only by an instruction on one real.
fn load(address: Address, repr: Repr) -> Load {
    match repr {
        Repr::F32 => Load { code: VEX_Vmovss_xmm_m32, ..Load::of(address, Xmm) },
        Repr::F64 => Load { code: VEX_Vmovsd_xmm_m64, ..Load::of(address, Xmm) },
        _ => Load::of(address, Size::of_bytes(repr.bytes())),
    }
}
