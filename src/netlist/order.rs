//! Sorts the nodes topologically, for evaluation, or finds the loops that prevent one.

use std::sync::Arc;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::chain::{Chain, Expander, OrderError};
use super::{Netlist, NodeId, NodeKind, SignalId, Table};

#[derive(Clone, Debug)]
pub enum Step {
    /// All cells of the node, in any order.
    Node(NodeId),
    Chain(Arc<Chain>),
}

impl Netlist {
    /// Fills in [`Netlist::order`].
    pub fn sort(&mut self) -> Vec<OrderError> {
        let (mut order, tangled) = self.order_without_cycles();
        let mut errors = Vec::new();
        let mut expander = Expander::new(self);
        if !tangled.is_empty() {
            for step in &order {
                if let &Step::Node(node) = step {
                    expander.classify(node);
                }
            }
        }
        for mut nodes in self.components(&tangled) {
            if nodes.len() == 1 && self.operands(nodes[0]).all(|operand| operand != nodes[0]) {
                order.push(Step::Node(nodes[0]));
                continue;
            }
            nodes.sort_unstable();
            match expander.expand(nodes) {
                Ok(chain) => order.push(Step::Chain(Arc::new(chain))),
                Err(error) => errors.push(error),
            }
        }
        self.order = order;
        errors
    }

    /// Orders the nodes that depend on no cycle, and gives the rest by id. Most diagrams have no
    /// rest, and this takes a fraction of the memory that a search for components does.
    fn order_without_cycles(&self) -> (Vec<Step>, Vec<NodeId>) {
        let mut seen: Table<NodeId, bool> = self.nodes.iter().map(|_| false).collect();
        let mut ordered = seen.clone();
        let (mut order, mut path) = (Vec::with_capacity(self.nodes.len()), Vec::new());
        for start in self.nodes.ids() {
            if !seen[start] {
                path.push(start);
            }
            while let Some(&node) = path.last() {
                seen[node] = true;
                if let Some(operand) = self.operands(node).find(|&operand| !seen[operand]) {
                    path.push(operand);
                    continue;
                }
                path.pop();
                ordered[node] = self.operands(node).all(|operand| ordered[operand]);
                if ordered[node] {
                    order.push(Step::Node(node));
                }
            }
        }
        (order, self.nodes.ids().filter(|&node| !ordered[node]).collect())
    }

    /// The strongly connected components among sorted `nodes`, each after those that it reads.
    fn components(&self, nodes: &[NodeId]) -> impl Iterator<Item = Vec<NodeId>> {
        let mut graph = DiGraph::<(), ()>::with_capacity(nodes.len(), nodes.len());
        let vertices: Vec<NodeIndex> = nodes.iter().map(|_| graph.add_node(())).collect();
        for (&node, &vertex) in nodes.iter().zip(&vertices) {
            for operand in self.operands(node).filter_map(|operand| nodes.binary_search(&operand).ok()) {
                graph.add_edge(vertex, vertices[operand], ());
            }
        }
        // Unlike petgraph's other search for components, this one does not recurse.
        kosaraju_scc(&graph).into_iter().map(|component| component.iter().map(|vertex| nodes[vertex.index()]).collect())
    }

    /// The signal whose wire a node is.
    pub fn signal_at(&self, node: NodeId) -> Option<SignalId> {
        match self.nodes[node].kind {
            NodeKind::Wire(_, signal) => signal,
            _ => None,
        }
    }
}
