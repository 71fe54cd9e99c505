//! How each TIME relates to `NOW`: a duration stays as it is, and a time stamp moves with the clock.
//!
//! Every TIME can be written as `k * NOW + v` with `k` 0 or 1. A diagram that only subtracts and
//! compares its stamps behaves alike whenever it is started, and its stamps can be held as ages.

use crate::netlist::{Netlist, NodeId, NodeKind, Table};
use crate::value::Op;

/// The values that `k` may take in a node. A timer's memory may hold now one kind, now the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Drift {
    /// `k` may be 0. So it is for all that is not a TIME, and for what is worked out from a stamp
    /// by anything but adding, subtracting and choosing.
    pub duration: bool,
    /// `k` may be 1.
    pub stamp: bool,
}

impl Drift {
    const DURATION: Drift = Drift { duration: true, stamp: false };
    const STAMP: Drift = Drift { duration: false, stamp: true };

    fn or(self, other: Drift) -> Drift {
        Drift { duration: self.duration || other.duration, stamp: self.stamp || other.stamp }
    }
}

/// The drift of every node: a least fixpoint, found with a worklist.
///
/// An `INIT`, or a value off a grid, is taken to be of the kind of those that it stands in for:
/// to a delay that stores `NOW`, `T#0s` is when the run began. So this tells how a time is best
/// held, and is no promise that a duration never moves with the clock.
pub fn drifts(netlist: &Netlist) -> Table<NodeId, Drift> {
    let mut readers: Table<NodeId, Vec<NodeId>> = netlist.nodes.iter().map(|_| Vec::new()).collect();
    for node in netlist.nodes.ids() {
        netlist.operands(node).for_each(|operand| readers[operand].push(node));
    }
    netlist.delays.iter().for_each(|delay| readers[delay.input].push(delay.node));
    let mut drifts: Table<NodeId, Drift> = netlist.nodes.iter().map(|_| Drift::default()).collect();
    let spread = |drifts: &mut Table<NodeId, Drift>, mut pending: Vec<NodeId>| {
        while let Some(node) = pending.pop() {
            let found = drifts[node].or(drift(netlist, node, drifts));
            if found != std::mem::replace(&mut drifts[node], found) {
                pending.extend(&readers[node]);
            }
        }
    };
    spread(&mut drifts, netlist.nodes.ids().rev().collect());
    // A delay that only adds to what it holds has no kind yet.
    let idle: Vec<NodeId> = netlist.delays.iter().map(|delay| delay.node).filter(|&node| !drifts[node].stamp).collect();
    idle.iter().for_each(|&node| drifts[node] = Drift::DURATION);
    spread(&mut drifts, idle.iter().flat_map(|&node| &readers[node]).copied().collect());
    drifts
}

fn drift(netlist: &Netlist, node: NodeId, drifts: &Table<NodeId, Drift>) -> Drift {
    match netlist.nodes[node].kind {
        NodeKind::Now => Drift::STAMP,
        NodeKind::Wire(source, _) => drifts[source],
        NodeKind::Read(ref read) => drifts[read.source],
        NodeKind::Select { if_false: a, if_true: b, .. } | NodeKind::Binary(Op::Min | Op::Max, a, b) => {
            drifts[a].or(drifts[b])
        }
        NodeKind::Binary(Op::Add, a, b) => {
            Drift { duration: drifts[a].duration && drifts[b].duration, stamp: drifts[a].stamp || drifts[b].stamp }
        }
        NodeKind::Binary(Op::Sub, a, b) => {
            Drift { duration: drifts[a].duration || drifts[b].stamp, stamp: drifts[a].stamp && drifts[b].duration }
        }
        NodeKind::Delay(delay) => drifts[netlist.delays[delay].input],
        _ => Drift::DURATION,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::load::Document;

    #[test]
    fn stamps_are_told_from_durations() {
        let diagram = "
inputs: {go: BOOL}
blocks:
  began: {type: DELAY, INIT: T#0s, IN: NOW, EN: go}
  mark: {type: DELAY, IN: IF go THEN NOW ELSE T#1s}
outputs: {due: began + T#5s, age: NOW - began, either: mark, halved: NOW / 2}";
        let (netlist, _) = Document::from_text("a.yaml", diagram).unwrap().netlist(&Default::default()).unwrap();
        let drifts = drifts(&netlist);
        let found: Vec<Drift> = netlist.outputs().iter().map(|output| drifts[output.node]).collect();
        assert_eq!(found, [Drift::STAMP, Drift::DURATION, Drift::STAMP.or(Drift::DURATION), Drift::DURATION]);
    }
}
