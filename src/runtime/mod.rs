//! A running diagram: inputs, forces, probes and checkpoints. Everything above drives this.
//!
//! A runtime rests in the scan that ran last, before its delays store, so every signal of that scan
//! can be read. Before scan 1 it shows what scan 1 would give with the initial inputs.

mod checkpoint;
mod clock;
mod event;
mod interrupt;
mod latches;
pub mod listing;
mod pace;
mod reading;
mod supposing;
#[cfg(test)]
mod tests;

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

pub use checkpoint::Checkpoint;
pub use event::{Change, Event};
pub use interrupt::Interrupt;
pub use latches::Latches;
pub use pace::Pace;
pub use reading::Violation;
pub use supposing::{Reads, Supposing};

use crate::engine::{self, Context, DelayState, Engine, EngineKind, Forces, Inputs};
use crate::netlist::{Evaluator, InputId, Netlist, NodeId, SignalId};
use crate::value::{Bits, Value};

pub struct Runtime {
    netlist: Netlist,
    kind: EngineKind,
    engine: Box<dyn Engine>,
    /// The engine must be built again before the next scan.
    stale: bool,
    observed: Vec<NodeId>,
    drive: Drive,
    evaluator: RefCell<Evaluator>,
    reads_now: OnceCell<bool>,
}

/// All that is not a delay: the clock, and what has been done to the diagram from outside.
#[derive(Clone, Debug, PartialEq)]
pub struct Drive {
    /// The scan that ran last; 0 before the first.
    pub scan: u64,
    /// `NOW` in scan 1.
    pub epoch: i64,
    pub seed: u64,
    pub inputs: Inputs,
    pub forces: Forces,
    /// Cells of inputs to write before the next scan, in order. The ends of pulses are among them.
    pending_inputs: Vec<(InputId, usize, Bits)>,
    /// The forces from the next scan on, if they have been changed.
    pending_forces: Option<Forces>,
}

impl Drive {
    fn context<'a>(&'a self, netlist: &'a Netlist) -> Context<'a> {
        Context { netlist, inputs: &self.inputs, forces: &self.forces, seed: self.seed, now: self.now(netlist.cycle) }
    }
}

impl Runtime {
    pub fn new(netlist: Netlist, seed: u64, kind: EngineKind) -> Runtime {
        let drive = Drive {
            scan: 0,
            epoch: 0,
            seed,
            inputs: netlist.inputs.iter().map(|input| Arc::clone(&input.init)).collect(),
            forces: Forces::new(),
            pending_inputs: Vec::new(),
            pending_forces: None,
        };
        // The real engine waits for the first scan, by when the probes are known.
        let delays = netlist.delays.ids().map(|delay| DelayState::empty(&netlist, delay)).collect();
        let engine = engine::build(EngineKind::Reference, drive.context(&netlist), &[], delays);
        let observed = netlist.broken.into_iter().collect();
        Runtime {
            netlist,
            kind,
            engine,
            stale: true,
            observed,
            drive,
            evaluator: RefCell::default(),
            reads_now: OnceCell::new(),
        }
    }

    pub fn netlist(&self) -> &Netlist {
        &self.netlist
    }

    /// The scan that ran last; 0 before the first.
    pub fn scan_number(&self) -> u64 {
        self.drive.scan
    }

    pub fn now(&self) -> i64 {
        self.drive.now(self.netlist.cycle)
    }

    pub fn seed(&self) -> u64 {
        self.drive.seed
    }

    /// Makes a node cheap to read in every scan from the next on, at the price of building the
    /// engine again. Any node can be read without this.
    pub fn observe(&mut self, node: NodeId) {
        if let Err(place) = self.observed.binary_search(&node) {
            self.observed.insert(place, node);
            self.reads_now.take();
            self.stale = true;
        }
    }

    /// From the next scan on; for that scan alone if the input is a pulse.
    #[inline]
    pub fn set_input(&mut self, input: InputId, cell: usize, value: Value) {
        self.drive.pending_inputs.push((input, cell, value.bits()));
    }

    /// What the inputs were in the scan that ran last, whatever is forced.
    pub fn inputs(&self) -> &Inputs {
        &self.drive.inputs
    }

    /// Pins a cell of a signal from the next scan on, or with `None` lets it go.
    pub fn force(&mut self, signal: SignalId, cell: usize, value: Option<Value>) {
        let forces = self.drive.pending_forces.get_or_insert_with(|| self.drive.forces.clone());
        let key = (self.netlist.signals[signal].node, cell);
        match value {
            Some(value) => forces.insert(key, value.bits()),
            None => forces.remove(&key),
        };
    }

    /// The forces that the next scan will have.
    pub fn forces(&self) -> &Forces {
        self.drive.pending_forces.as_ref().unwrap_or(&self.drive.forces)
    }

    pub fn scan(&mut self) {
        if self.drive.scan > 0 {
            self.engine.store(self.drive.context(&self.netlist));
        }
        self.drive.scan += 1;
        if let Some(forces) = self.drive.pending_forces.take() {
            self.stale |= forces != self.drive.forces;
            self.drive.forces = forces;
        }
        if !self.drive.pending_inputs.is_empty() {
            self.take_inputs();
        }
        if self.stale {
            self.rebuild(self.save_delays());
        }
        self.evaluate();
    }

    /// Runs up to `scans` scans. It stops early, and gives `true`, after one that breaks an
    /// `always` or in which `until`, a single BOOL, holds.
    pub fn run(&mut self, scans: u64, until: Option<NodeId>) -> bool {
        if let Some(until) = until {
            self.observe(until);
        }
        let stops: &[NodeId] = match (self.netlist.broken, &until) {
            (Some(broken), &Some(until)) => &[broken, until],
            (Some(broken), None) => &[broken],
            (None, until) => until.as_slice(),
        };
        let mut left = scans;
        while left > 0 {
            let (drive, in_time) = (&self.drive, if self.has_news() { 0 } else { self.scans_in_time(left) });
            if in_time == 0 {
                self.scan();
                left -= 1;
            } else {
                let done = self.engine.run(drive.context(&self.netlist), in_time, stops);
                self.evaluator.get_mut().clear();
                self.drive.scan += done;
                left -= done;
            }
            if stops.iter().any(|&stop| self.read(stop, 0).is_true()) {
                return true;
            }
        }
        false
    }

    /// How many of the next `limit` scans are known to leave these nodes as they are, and so need not be looked
    /// at. It is none unless they are observed, and nothing moves but clocks.
    pub fn steady_scans(&mut self, limit: u64, nodes: &[NodeId]) -> u64 {
        if self.has_news() {
            return 0;
        }
        let scans = self.engine.steady_scans(self.drive.context(&self.netlist), limit, nodes);
        if scans == 0 { 0 } else { self.scans_in_time(scans) }
    }

    /// Whether the next scan differs from the last by more than the time and what the delays store.
    fn has_news(&self) -> bool {
        let drive = &self.drive;
        self.stale || drive.scan == 0 || !drive.pending_inputs.is_empty() || drive.pending_forces.is_some()
    }

    fn take_inputs(&mut self) {
        // The end of each pulse takes its place.
        self.drive.pending_inputs.retain_mut(|(input, cell, bits)| {
            Arc::make_mut(&mut self.drive.inputs[*input]).set(*cell, *bits);
            self.engine.set_input(*input, *cell, *bits);
            let declared = &self.netlist.inputs[*input];
            declared.pulse && std::mem::replace(bits, declared.init.get(*cell)) != *bits
        });
    }

    fn save_delays(&self) -> Vec<DelayState> {
        self.netlist.delays.ids().map(|delay| self.engine.save(delay)).collect()
    }

    fn rebuild(&mut self, delays: Vec<DelayState>) {
        self.engine = engine::build(self.kind, self.drive.context(&self.netlist), &self.observed, delays);
        self.stale = false;
    }

    fn evaluate(&mut self) {
        self.engine.evaluate(self.drive.context(&self.netlist));
        self.evaluator.get_mut().clear();
    }
}
