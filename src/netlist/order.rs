//! Puts the nodes in an order of evaluation, or finds the loops that prevent one.

use std::sync::Arc;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::{Id, Netlist, NodeId, NodeKind, SignalId, chain};

#[derive(Clone, Debug)]
pub enum Step {
    /// All cells of the node, in any order.
    Node(NodeId),
    Chain(Arc<Chain>),
}

/// Nodes that read each other, though none of their cells reads itself.
#[derive(Debug)]
pub struct Chain {
    pub nodes: Vec<NodeId>,
    /// Every cell of those nodes, each after the cells that it may read.
    pub cells: Vec<(NodeId, u32)>,
}

/// A signal on a loop, and the cell of its node.
pub type Hop = (SignalId, usize);

pub enum OrderError {
    /// In the direction in which values flow.
    Loop(Vec<Hop>),
    /// Too many cells read each other; this signal is among them.
    TooLarge(Option<SignalId>),
}

impl Netlist {
    /// Fills in [`Netlist::order`].
    pub fn sort(&mut self) -> Vec<OrderError> {
        let mut graph = DiGraph::<(), ()>::with_capacity(self.nodes.len(), self.nodes.len() * 2);
        for _ in self.nodes.ids() {
            graph.add_node(());
        }
        for node in self.nodes.ids() {
            for operand in self.operands(node) {
                graph.add_edge(NodeIndex::new(node.index()), NodeIndex::new(operand.index()), ());
            }
        }
        let mut order = Vec::with_capacity(self.nodes.len());
        let mut errors = Vec::new();
        let mut expander = chain::Expander::new(self);
        // Unlike petgraph's other search for components, this one does not recurse.
        for component in kosaraju_scc(&graph) {
            let first = NodeId::new(component[0].index());
            if component.len() == 1 && self.operands(first).all(|operand| operand != first) {
                expander.classify(first);
                order.push(Step::Node(first));
                continue;
            }
            let mut nodes: Vec<NodeId> = component.iter().map(|node| NodeId::new(node.index())).collect();
            nodes.sort_unstable();
            match expander.expand(nodes) {
                Ok(chain) => order.push(Step::Chain(Arc::new(chain))),
                Err(error) => errors.push(error),
            }
        }
        self.order = order;
        errors
    }

    /// The signal whose wire a node is.
    pub fn signal_at(&self, node: NodeId) -> Option<SignalId> {
        match self.nodes[node].kind {
            NodeKind::Wire(_, signal) => signal,
            _ => None,
        }
    }
}
