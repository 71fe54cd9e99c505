//! What a `STATES` block was before it became delays and selections.

use super::{BlockId, NodeId, SignalId};
use crate::diagnostic::Span;
use crate::value::EnumType;

/// A state is its place in the enum.
#[derive(Clone)]
pub struct Machine {
    pub block: BlockId,
    pub states: EnumType,
    /// `OUT`, `T`, `ENTERED` and `NEXT`. Each of the first three has a delay.
    pub state: SignalId,
    pub time: SignalId,
    pub entered: SignalId,
    pub next: SignalId,
    pub run: Option<SignalId>,
    /// The first state: a constant, which may differ from cell to cell.
    pub init: NodeId,
    /// Whether it and every block round it are enabled; `None` is always.
    pub enable: Option<NodeId>,
    /// For each state, its key under `states`, or else the block's name.
    pub places: Vec<Span>,
    /// Those of `any`, and then each state's. Of two that leave one state, the earlier wins.
    pub ways: Vec<Way>,
    /// Its "has one way out" among the netlist's rules, if some map has several ways.
    pub rule: Option<usize>,
}

#[derive(Clone)]
pub struct Way {
    /// `None` for a way under `any`.
    pub source: Option<usize>,
    pub target: usize,
    /// A pin of the block, such as `idle_to_filling`.
    pub condition: SignalId,
    /// Whether its map is looked at: the machine is enabled, and in its source with `RUN`, and no
    /// earlier map has a way that holds.
    pub open: NodeId,
    /// A BOOL for each cell of the block. In one cell, at most one way is taken.
    pub taken: NodeId,
    /// Its target, as written.
    pub span: Span,
}

impl Machine {
    /// `idle → filling`, or `any → aborted`.
    pub fn way_name(&self, way: &Way) -> String {
        let states = self.states.values();
        format!("{} → {}", way.source.map_or("any", |source| &states[source]), states[way.target])
    }
}
