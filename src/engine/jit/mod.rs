//! Makes machine code. On x86-64 that is quick enough to do for every scalar and loop before the first scan.
//! Other processors get scalar code from Cranelift, once a run has lasted.

#[cfg(not(target_arch = "x86_64"))]
pub mod cranelift;
mod order;
#[cfg(target_arch = "x86_64")]
pub mod x86;

use rustc_hash::FxHashMap;

use super::kernel::{Meaning, Step};
use crate::value::{Bits, Op, Repr};

/// What a compiler needs to know of a slot.
#[derive(Clone, Copy)]
pub struct SlotFacts {
    pub repr: Repr,
    pub constant: Option<Bits>,
    /// How many steps read it; `u32::MAX` if anything else does.
    pub readers: u32,
}

/// The steps of one function, in the order in which they are best done.
pub struct Piece {
    steps: Vec<Step>,
    /// How many of them read each slot.
    readers: FxHashMap<u32, u32>,
}

impl Piece {
    /// Splits steps into pieces of at most `len`.
    pub fn split(steps: &[Step], len: usize) -> Vec<Piece> {
        let makers: FxHashMap<u32, usize> = steps.iter().enumerate().map(|(number, step)| (step.out, number)).collect();
        let operands = |step: &Step| step.operands().filter_map(|slot| makers.get(&slot).copied()).collect();
        let operands: Vec<Vec<usize>> = steps.iter().map(operands).collect();
        let order = order::hiding_latency(order::saving_registers(&operands), &operands, |step| latency(&steps[step]));
        order.chunks(len).map(|numbers| Piece::new(numbers.iter().map(|&number| steps[number]).collect())).collect()
    }

    fn new(steps: Vec<Step>) -> Piece {
        let mut readers = FxHashMap::default();
        steps.iter().flat_map(Step::operands).for_each(|slot| *readers.entry(slot).or_default() += 1);
        Piece { steps, readers }
    }

    /// Whether anything outside the piece reads a slot, so that its value must be stored.
    fn escapes(&self, slot: u32, slots: &[SlotFacts]) -> bool {
        self.readers.get(&slot).copied().unwrap_or(0) < slots[slot as usize].readers
    }
}

/// Roughly, in cycles.
fn latency(step: &Step) -> u32 {
    match step.meaning {
        Meaning::Apply(Op::Div | Op::Mod | Op::Trunc, _) => 8,
        Meaning::Apply(Op::Convert(to), _) if to.is_float() => 8,
        Meaning::Apply(op, repr) if repr.is_float() || op == Op::Mul => 3,
        _ => 1,
    }
}
