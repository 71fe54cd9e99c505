//! A diagram with every name resolved: typed nodes over grids, and the tree of names.
//!
//! A grid is one node per operation, never one per cell. The netlist is not optimised: each named
//! signal keeps a [`NodeKind::Wire`] of its own, and engines compile a copy.

mod build;
mod chain;
mod choice;
mod evaluate;
mod gate;
mod machine;
mod names;
mod node;
mod order;
mod param_table;
mod parts;
mod path;
mod rule;
mod space;
mod table;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use chain::{Chain, Hop, OrderError};
pub use choice::{Arm, Choice};
pub use evaluate::{Evaluator, State};
pub use gate::Gate;
pub use machine::{Machine, Way};
pub use names::*;
pub use node::*;
pub use order::Step;
pub use param_table::{ParamColumn, ParamTable};
pub use space::Spaces;
pub use table::*;

use crate::iec::source_map::SourceMap;
use crate::value::{Shape, Subscripts, Value};

#[derive(Clone, Default)]
pub struct Netlist {
    /// The scan period, in nanoseconds.
    pub cycle: i64,
    pub nodes: Table<NodeId, Node>,
    pub spaces: Spaces,
    pub delays: Table<DelayId, Delay>,
    /// The diagram's own inputs, as declared.
    pub inputs: Table<InputId, Input>,
    pub signals: Table<SignalId, Signal>,
    pub blocks: Table<BlockId, Block>,
    pub scopes: Table<ScopeId, Scope>,
    pub machines: Table<MachineId, Machine>,
    pub choices: Vec<Choice>,
    pub rules: Vec<Rule>,
    /// One BOOL that is TRUE while any rule is broken in any cell.
    pub broken: Option<NodeId>,
    /// Every node, each after those that it reads within a scan.
    pub order: Vec<Step>,
    /// The calls whose nodes alone do not tell what was written; see [`Netlist::gate`].
    pub gates: FxHashMap<NodeId, Gate>,
    /// For each scope that was imported, the map of its project and its key among that map's units.
    pub imported: FxHashMap<ScopeId, (Arc<SourceMap>, String)>,
    /// For the result of each `IN`, `CASE` and list, the nodes of its operands.
    pub forms: FxHashMap<NodeId, Vec<NodeId>>,
    /// The constants that were written as a name, such as a param's or `CYCLE`, each with the scope it stands in.
    pub named_constants: FxHashMap<NodeId, (ScopeId, Arc<str>)>,
}

/// A signal or expression to look at: one value, or one grid of them.
#[derive(Clone, Debug)]
pub struct Probe {
    /// The expression, with names as they were declared if it is a plain path.
    pub label: String,
    /// Its cells are those of `shape`, by `index`.
    pub node: NodeId,
    pub ty: crate::value::Type,
    pub shape: Option<Shape>,
    /// What its cells are called, if it is a whole grid whose name has ranges.
    pub subscripts: Option<Arc<Subscripts>>,
}

impl Probe {
    pub fn cells(&self) -> usize {
        self.shape.map_or(1, Shape::cells)
    }

    /// One of its cells, as a path names it.
    pub fn cell_path(&self, cell: usize) -> String {
        match (&self.subscripts, self.shape) {
            (Some(subscripts), _) => subscripts.label(&self.label, cell, ", "),
            (None, shape) => format!("{}{}", self.label, shape.map(|shape| shape.subscript(cell)).unwrap_or_default()),
        }
    }
}

/// A signal to set or force, narrowed by the indices in its path.
#[derive(Clone, Debug)]
pub struct Target {
    pub signal: SignalId,
    /// Cells of the signal's node, in order.
    pub cells: Vec<usize>,
}

impl Netlist {
    pub fn root(&self) -> &Scope {
        &self.scopes[ScopeId::ROOT]
    }

    pub fn name(&self) -> &str {
        &self.root().definition.decl.name.text
    }

    /// Whether it has anything for a retain file.
    pub fn retains(&self) -> bool {
        self.delays.iter().any(|delay| delay.retain) || self.inputs.iter().any(|input| input.retain)
    }

    /// The axes that a node ranges over, outermost first.
    pub fn axes(&self, node: NodeId) -> &[AxisId] {
        self.spaces.axes(self.nodes[node].space)
    }

    pub fn cells(&self, node: NodeId) -> usize {
        self.spaces.cells(self.nodes[node].space)
    }

    /// The value of a node that is a plain constant.
    pub fn constant(&self, node: NodeId) -> Option<Value> {
        match self.nodes[node].kind {
            NodeKind::Constant(bits) => Some(Value::new(self.nodes[node].ty, bits)),
            _ => None,
        }
    }

    /// The nodes that one reads within a scan. For a delay that is only its `INIT`.
    pub fn operands(&self, node: NodeId) -> impl Iterator<Item = NodeId> + use<> {
        let operands = match self.nodes[node].kind {
            NodeKind::Wire(source, _) | NodeKind::Unary(_, source) | NodeKind::Reduce(_, source) => {
                [Some(source), None, None]
            }
            NodeKind::Binary(_, a, b) => [Some(a), Some(b), None],
            NodeKind::Select { condition, if_false, if_true } => [Some(condition), Some(if_false), Some(if_true)],
            NodeKind::Read(ref read) => [Some(read.indices[0]), read.indices.get(1).copied(), Some(read.source)],
            NodeKind::Delay(delay) => [self.delays[delay].init, None, None],
            _ => [None; 3],
        };
        operands.into_iter().flatten()
    }

    /// A signal of the diagram's top level, as a probe.
    pub fn top_level_probe(&self, signal: SignalId) -> Probe {
        let Signal { name, node, axis, .. } = &self.signals[signal];
        let shape = axis.map(|axis| self.spaces.shape(axis));
        Probe {
            label: name.to_string(),
            node: *node,
            ty: self.nodes[*node].ty,
            shape,
            subscripts: self.signals[signal].subscripts().cloned(),
        }
    }

    /// The diagram's outputs, as declared.
    pub fn outputs(&self) -> Vec<Probe> {
        self.root().outputs().map(|signal| self.top_level_probe(signal)).collect()
    }

    /// The diagram's input that a signal is, if it is one.
    pub fn input_of(&self, signal: SignalId) -> Option<InputId> {
        match self.nodes[self.source(signal)].kind {
            NodeKind::Input(input) => Some(input),
            _ => None,
        }
    }

    /// The node that drives a signal.
    pub fn source(&self, signal: SignalId) -> NodeId {
        let node = self.signals[signal].node;
        self.operands(node).next().unwrap_or(node)
    }
}
