//! Fused loops in AVX-512, where each operation is one instruction and BOOLs have mask registers.

mod encode;
mod opcodes;
mod registers;

use iced_x86::Register;

use super::frame::{self, Frame};
use super::{Loop, Run};
use crate::engine::graph::Graph;
use crate::engine::machine::link::Linker;
use crate::value::{Op, Repr};

pub struct Plan {
    before: Vec<Action>,
    body: Vec<Action>,
}

#[derive(Clone, Copy)]
enum Action {
    Load {
        to: Register,
        step: usize,
        input: usize,
    },
    /// A last input of `Register::None` is taken straight from memory.
    Work {
        to: Register,
        step: usize,
        inputs: [Register; 3],
    },
    Store {
        from: Register,
        step: usize,
    },
}

impl Loop for Plan {
    fn applies(op: Op, repr: Repr) -> bool {
        opcodes::binary(op, repr).is_some()
    }

    fn plan(linker: &mut Linker, run: &Run) -> Option<Plan> {
        Plan::new(linker.graph, run)
    }

    fn encode(&self, graph: &Graph, run: &Run, frame: &mut Frame) -> frame::Result {
        encode::function(graph, run, self, frame)
    }
}
