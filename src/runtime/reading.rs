//! Looks at the scan in which a runtime rests.

use std::fmt;

use super::Runtime;
use crate::diagnostic::Result;
use crate::elaborate::{self, ProbeOptions};
use crate::engine::{DelayState, Moment};
use crate::netlist::{AxisId, DelayId, NodeId, Probe, Way};
use crate::syntax::{Expr, Name};
use crate::value::{Column, Shape, Value};

/// An `always` that does not hold.
#[derive(Clone, Debug)]
pub struct Violation {
    pub scan: u64,
    pub label: Name,
    /// Its place in `Netlist::rules`.
    pub rule: usize,
    /// The first cell of that rule's `broken` that is TRUE.
    pub cell: usize,
    /// The macros and cells that lead there; `None` for one value at the top level.
    pub place: Option<String>,
}

impl Runtime {
    /// Compiles an expression against the diagram's top level. Its paths may go into macros.
    pub fn probe(&mut self, expr: &Expr, options: &ProbeOptions) -> Result<Probe> {
        elaborate::probe(&mut self.netlist, expr, options)
    }

    /// An axis for [`ProbeOptions::grid`].
    pub fn new_axis(&mut self, shape: Shape) -> AxisId {
        self.netlist.spaces.new_axis(shape)
    }

    /// Any cell of any node. What is not observed is worked out on demand, once per scan.
    pub fn read(&self, node: NodeId, cell: usize) -> Value {
        let work_out = || self.evaluator.borrow_mut().value(&self.netlist, &self.moment(), node, cell);
        Value::new(self.netlist.nodes[node].ty, self.engine.peek(node, cell).unwrap_or_else(work_out))
    }

    /// Every cell of a node at once, which is much the faster way to read an observed grid. Unlike
    /// a [`Value`], it may hold any NaN.
    pub fn column(&self, node: NodeId) -> Column {
        let (repr, cells) = (self.netlist.nodes[node].ty.repr(), self.netlist.cells(node));
        let cell_by_cell = || Column::collect(repr, (0..cells).map(|cell| self.read(node, cell).bits()));
        self.engine.peek_all(node, repr, cells).unwrap_or_else(cell_by_cell)
    }

    /// Every cell of a probe, by `index`.
    pub fn values<'a>(&'a self, probe: &'a Probe) -> impl Iterator<Item = Value> + 'a {
        (0..probe.cells()).map(|cell| self.read(probe.node, cell))
    }

    /// Whether a delay's cell gives what it stored, and no longer its `INIT`.
    pub fn has_filled(&self, delay: DelayId, cell: usize) -> bool {
        self.engine.stored(delay, cell).is_some()
    }

    /// Whether a cell of a signal's node is forced in this scan.
    pub fn is_forced(&self, node: NodeId, cell: usize) -> bool {
        self.drive.forces.contains_key(&(node, cell))
    }

    /// What a delay will hold when the next scan starts.
    pub fn after_store(&self, delay: DelayId) -> DelayState {
        match self.drive.scan {
            0 => self.engine.save(delay),
            _ => self.moment().after_store(&mut self.evaluator.borrow_mut(), delay),
        }
    }

    /// Every `always` that this scan breaks.
    pub fn violations(&self) -> Vec<Violation> {
        let netlist = &self.netlist;
        if self.drive.scan == 0 || !netlist.broken.is_some_and(|broken| self.read(broken, 0).is_true()) {
            return Vec::new();
        }
        let broken = netlist.rules.iter().enumerate().filter_map(|(number, rule)| {
            let cell = (0..netlist.cells(rule.broken)).find(|&cell| self.read(rule.broken, cell).is_true())?;
            let (spaces, space) = (&netlist.spaces, netlist.nodes[rule.broken].space);
            let enclosing = spaces.axes(netlist.scopes[rule.scope].space).len();
            let own_cell = spaces
                .axes(space)
                .get(enclosing)
                .map(|&axis| format!("cell {}", spaces.shape(axis).subscript(spaces.coordinate(space, cell, axis))));
            let steps = [netlist.scope_path(rule.scope, Some((space, cell))), own_cell, self.clash(number, cell)];
            let place = steps.into_iter().flatten().reduce(|path, cell| format!("{path}, {cell}"));
            Some(Violation { scan: self.drive.scan, label: rule.label.clone(), rule: number, cell, place })
        });
        broken.collect()
    }

    /// If a broken rule is a machine's "one way out": the state, and the ways that hold together.
    fn clash(&self, rule: usize, cell: usize) -> Option<String> {
        let netlist = &self.netlist;
        let machine = netlist.machines.iter().find(|machine| machine.rule == Some(rule))?;
        let read = |node| self.read(node, netlist.operand_cell(netlist.rules[rule].broken, cell, node));
        let holds = |way: &&Way| read(way.open).is_true() && read(netlist.signals[way.condition].node).is_true();
        let targets: Vec<&str> =
            machine.ways.iter().filter(holds).map(|way| &*machine.states.values()[way.target]).collect();
        Some(format!("state {}, on the ways to {}", read(netlist.signals[machine.state].node), targets.join(" and ")))
    }

    pub(super) fn moment(&self) -> Moment<'_> {
        Moment { context: self.drive.context(&self.netlist), engine: &*self.engine }
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "scan {}: always \"{}\" failed", self.scan, self.label)?;
        self.place.iter().try_for_each(|place| write!(f, " in {place}"))
    }
}
