//! What can be told of every node without running it.

use crate::netlist::{Netlist, NodeId, NodeKind, Step, Table};

/// A value that takes more steps than this to work out would hold up a frame.
const COSTLY: u32 = 20_000;

pub struct Survey {
    /// Whether a node's cells are the same in every scan.
    fixed: Table<NodeId, bool>,
    /// Roughly the steps that it takes to work out one cell.
    work: Table<NodeId, u32>,
}

impl Survey {
    pub fn new(netlist: &Netlist) -> Survey {
        let nodes = || netlist.nodes.ids();
        let mut survey = Survey { fixed: nodes().map(|_| false).collect(), work: nodes().map(|_| 0).collect() };
        for step in &netlist.order {
            match step {
                Step::Node(node) => survey.add(netlist, *node),
                Step::Chain(chain) => chain.nodes.iter().for_each(|&node| survey.work[node] = chain.cells.len() as u32),
            }
        }
        survey
    }

    pub fn is_fixed(&self, node: NodeId) -> bool {
        self.fixed[node]
    }

    pub fn is_costly(&self, node: NodeId) -> bool {
        self.work[node] > COSTLY
    }

    fn add(&mut self, netlist: &Netlist, node: NodeId) {
        let below = netlist.operands(node).map(|operand| self.work[operand]).max().unwrap_or(0);
        let kind = &netlist.nodes[node].kind;
        self.work[node] = match *kind {
            NodeKind::Reduce(_, source) => {
                // What every cell shares is worked out once.
                let each = if self.is_costly(source) { 1 } else { below.clamp(1, 16) };
                let cells = u32::try_from(netlist.cells(source) / netlist.cells(node)).unwrap_or(u32::MAX);
                below.saturating_add(cells.saturating_mul(each))
            }
            NodeKind::Delay(_) => 1,
            _ => below.saturating_add(1),
        };
        let varies = matches!(kind, NodeKind::Input(_) | NodeKind::Now | NodeKind::Seed | NodeKind::Delay(_));
        self.fixed[node] =
            !varies && !self.is_costly(node) && netlist.operands(node).all(|operand| self.fixed[operand]);
    }
}
