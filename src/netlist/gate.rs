//! Nodes as the function blocks that were written, for drawing and explaining.

use super::{Netlist, NodeId, NodeKind};
use crate::value::{Function, Op};

/// An operator or a call in an expression.
#[derive(Clone, Debug)]
pub struct Gate {
    pub function: Function,
    /// In the order of the function's pins.
    pub inputs: Vec<NodeId>,
}

impl Netlist {
    /// The function whose result a node is. `None` for constants, wires, reads, delays, and
    /// conversions that nobody wrote.
    pub fn gate(&self, node: NodeId) -> Option<Gate> {
        if let Some(gate) = self.gates.get(&node) {
            return Some(gate.clone());
        }
        let function = match self.nodes[node].kind {
            NodeKind::Unary(Op::Convert(_), _) => return None,
            NodeKind::Unary(op, _) | NodeKind::Binary(op, ..) => Function::Op(op),
            NodeKind::Select { .. } => Function::Sel,
            NodeKind::Reduce(reduction, _) => Function::Reduce(reduction),
            _ => return None,
        };
        Some(Gate { function, inputs: self.operands(node).collect() })
    }
}
