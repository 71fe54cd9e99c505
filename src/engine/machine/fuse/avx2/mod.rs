//! Fused loops in AVX2, which has half the registers of AVX-512, no mask registers, and no gates of
//! three inputs. So an operation is first spelled out as [`lines`], which then get [`registers`].
//!
//! Beside wider cells, a BOOL is the top bit of a lane. In lanes of 16 bits it is all of them.

mod encode;
mod lines;
mod opcodes;
mod patterns;
mod registers;
mod shortcut;

use super::frame::{self, Frame};
use super::{Loop, Run};
use crate::engine::graph::Graph;
use crate::engine::kernel::Operand;
use crate::engine::machine::link::Linker;
use crate::value::{Op, Repr};
use lines::Line;
use registers::Allocation;
use shortcut::Shortcut;

const VECTOR_BITS: u32 = 256;

pub struct Plan {
    /// How many cells each turn of the loop does.
    turn: u32,
    lines: Vec<Line>,
    allocation: Allocation,
    /// If there is a shortcut, the mask of the cells that cannot take it.
    unusual: Option<Operand>,
}

impl Loop for Plan {
    fn applies(op: Op, repr: Repr) -> bool {
        opcodes::binary(op, repr).is_some()
    }

    fn plan(linker: &mut Linker, run: &Run) -> Option<Plan> {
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

    fn encode(&self, _: &Graph, run: &Run, frame: &mut Frame) -> frame::Result {
        encode::function(self, run.width, frame)
    }
}
