//! The back end for x86-64 with AVX2.
//!
//! [`scalar`] and [`vector`] select instructions, as a [`block`] over values that have no registers yet.
//! [`registers`] allocates those, and a [`function`] encodes the result.
//!
//! Processors with AVX-512 run the same code, so that there is none that a test cannot run.

mod block;
mod function;
mod registers;
mod scalar;
mod vector;

pub use vector::width;

use memmap2::{Mmap, MmapMut};

use super::{Piece, SlotFacts};
use crate::engine::graph::Graph;
use crate::engine::kernel::{Compiled, Loop, Step};
use function::Function;

/// The steps in one function. It bounds the stack that spills can take.
const MAX_PIECE: usize = 8192;

#[derive(Default)]
pub struct Program {
    bytes: Vec<u8>,
}

/// Where a function starts in its program.
#[derive(Clone, Copy)]
pub struct Entry(usize);

/// A program in memory that can be run.
pub struct Executable(Mmap);

impl Program {
    pub fn scalars(&mut self, steps: &[Step], slots: &[SlotFacts]) -> Option<Vec<Entry>> {
        let compile = |piece: &Piece| {
            let mut function = Function::default();
            scalar::select(&mut function, piece, slots);
            function.encode(&mut self.bytes).map(Entry)
        };
        Piece::split(steps, MAX_PIECE).iter().map(compile).collect()
    }

    /// One function that runs the loops in turn over a tile, in scans of this parity.
    pub fn loops(&mut self, graph: &Graph, loops: &[Loop], parity: usize) -> Option<Entry> {
        let mut function = Function::default();
        loops.iter().for_each(|fused| vector::select(&mut function, graph, fused, parity));
        function.encode(&mut self.bytes).map(Entry)
    }

    /// `None` if the system forbids running made code.
    pub fn map(self) -> Option<Executable> {
        let mut memory = MmapMut::map_anon(self.bytes.len().max(1)).ok()?;
        memory[..self.bytes.len()].copy_from_slice(&self.bytes);
        memory.make_exec().ok().map(Executable)
    }
}

impl Executable {
    /// It may be called for as long as this lives.
    pub fn function(&self, Entry(offset): Entry) -> Compiled {
        // SAFETY: a function with that signature was encoded there.
        unsafe { std::mem::transmute::<*const u8, Compiled>(self.0[offset..].as_ptr()) }
    }
}
