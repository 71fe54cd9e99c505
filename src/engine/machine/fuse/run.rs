//! The operations that one fused loop does.

use super::opcodes;
use crate::engine::graph::{Access, Graph, Kind, Var};
use crate::engine::schedule::is_alias;

/// The work of one loop. A `step` is a place in its lists.
pub struct Run {
    pub vars: Vec<Var>,
    /// Whether anything outside the loop reads the variable. The others never reach memory.
    pub escapes: Vec<bool>,
    pub width: u32,
}

/// The width of the cells in a loop that could work this out.
pub fn width(graph: &Graph, var: Var) -> Option<u32> {
    let def = &graph[var];
    match def.kind {
        Kind::Apply(op, repr, _) => opcodes::binary(op, repr).map(|_| repr.width()),
        Kind::Logic(..) | Kind::Select(_) | Kind::Copy(_) => Some(def.repr.width()),
        Kind::Rotate(..) if !is_alias(def) => Some(1),
        _ => None,
    }
}

/// The operands that are read cell by cell, in the order of the kernel's inputs.
pub fn inputs(graph: &Graph, var: Var) -> Vec<Var> {
    let mut inputs = Vec::new();
    graph.operands(graph[var].kind, |operand, access| {
        if access == Access::InOrder {
            inputs.push(operand);
        }
    });
    inputs
}
