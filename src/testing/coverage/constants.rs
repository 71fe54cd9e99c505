//! Constant propagation, to tell what no test could change.

use crate::netlist::{Netlist, NodeId, NodeKind, Step, Table};
use crate::value::{Bits, Op, Type};

#[derive(Clone, Copy, PartialEq)]
pub enum Fact {
    /// The same in every cell and scan.
    Uniform(Bits),
    /// The same in every scan.
    Fixed,
    Varies,
}

pub fn propagate(netlist: &Netlist) -> Table<NodeId, Fact> {
    let mut facts: Table<NodeId, Fact> = netlist.nodes.iter().map(|_| Fact::Varies).collect();
    for step in &netlist.order {
        if let &Step::Node(node) = step {
            facts[node] = fact_of(netlist, &facts, node);
        }
    }
    facts
}

fn fact_of(netlist: &Netlist, facts: &Table<NodeId, Fact>, node: NodeId) -> Fact {
    let is_bool = netlist.nodes[node].ty == Type::Bool;
    let either = |a: NodeId, b: NodeId, bits| facts[a] == Fact::Uniform(bits) || facts[b] == Fact::Uniform(bits);
    let by_operands = || {
        if netlist.operands(node).any(|operand| facts[operand] == Fact::Varies) { Fact::Varies } else { Fact::Fixed }
    };
    let applied = |op: Op, a: NodeId, b: NodeId| match (facts[a], facts[b]) {
        (Fact::Uniform(x), Fact::Uniform(y)) => Fact::Uniform(op.apply(netlist.nodes[a].ty.repr(), x, y)),
        _ => by_operands(),
    };
    match netlist.nodes[node].kind {
        NodeKind::Constant(bits) => Fact::Uniform(bits),
        NodeKind::Input(_) | NodeKind::Now | NodeKind::Seed | NodeKind::Delay(_) => Fact::Varies,
        NodeKind::Wire(source, _) => facts[source],
        NodeKind::Binary(Op::And, a, b) if either(a, b, 0) => Fact::Uniform(0),
        NodeKind::Binary(Op::Or, a, b) if is_bool && either(a, b, 1) => Fact::Uniform(1),
        NodeKind::Unary(op, a) => applied(op, a, a),
        NodeKind::Binary(op, a, b) => applied(op, a, b),
        NodeKind::Select { condition, if_false, if_true } => match facts[condition] {
            Fact::Uniform(0) => facts[if_false],
            Fact::Uniform(_) => facts[if_true],
            _ => by_operands(),
        },
        _ => by_operands(),
    }
}
