//! Plans a fused loop, before its operands have addresses: each operation is spelled out as
//! [`lines`], which then get [`registers`].
//!
//! Beside wider cells, a BOOL is the top bit of a lane. In lanes of 16 bits it is all of them.

use super::lines::{self, Line};
use super::opcodes::VECTOR_BITS;
use super::registers::{self, Allocation};
use super::run::Run;
use super::shortcut::Shortcut;
use crate::engine::kernel::Operand;
use crate::engine::machine::link::Linker;

pub struct Plan {
    /// How many cells each turn of the loop does.
    pub turn: u32,
    pub lines: Vec<Line>,
    pub allocation: Allocation,
    /// If there is a shortcut, the mask of the cells that cannot take it.
    pub unusual: Option<Operand>,
}

impl Plan {
    /// `None` if the registers run out.
    pub fn new(linker: &mut Linker, run: &Run) -> Option<Plan> {
        // Two at once keep the processor busy through slow operations, which gates are not. The BOOLs
        // of one vector of 64-bit cells would be only half a byte.
        let choices: &[u32] = match run.width {
            1 => &[1],
            64 => &[2],
            _ => &[2, 1],
        };
        choices.iter().find_map(|&vectors| {
            let turn = vectors * VECTOR_BITS / run.width;
            let shortcut = Shortcut::find(linker, run, turn as usize);
            let lines = lines::spell_out(linker.graph, run, vectors, shortcut.as_ref());
            let allocation = registers::allocate(&lines)?;
            Some(Plan { turn, lines, allocation, unusual: shortcut.map(|shortcut| shortcut.store(linker)) })
        })
    }
}
