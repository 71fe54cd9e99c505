//! Rules as they were written, for drawing and finding them.

use std::sync::Arc;

use super::{Netlist, NodeId, NodeKind};
use crate::value::Op;

impl Netlist {
    /// Whether it stands under `always`, and is not one that a block brings with it.
    pub fn is_written_rule(&self, rule: usize) -> bool {
        let rule = &self.rules[rule];
        self.scopes[rule.scope].definition.decl.always.iter().any(|decl| Arc::ptr_eq(&decl.condition, &rule.expr))
    }

    /// The node that was made of a written rule's expression. Its `broken` is `NOT` that, while any `EN` holds.
    pub fn rule_condition(&self, rule: usize) -> NodeId {
        let mut node = self.rules[rule].broken;
        loop {
            match self.nodes[node].kind {
                NodeKind::Wire(inner, _) | NodeKind::Binary(Op::And, _, inner) => node = inner,
                NodeKind::Unary(Op::Not, condition) => return condition,
                _ => return node,
            }
        }
    }
}
