//! Notes which conditions have ever held, at the engine's own speed: each sets a hidden delay.

use super::{Checkpoint, Runtime};
use crate::engine::{self, DelayState, EngineKind};
use crate::netlist::{Delay, DelayId, Id, Netlist, NodeId, NodeKind, SignalId, Step};
use crate::value::{Op, Type};

/// A runtime has one set at a time. While it does, its checkpoints fit no other runtime.
pub struct Latches {
    /// Each a single BOOL.
    conditions: Vec<NodeId>,
    /// Whether each condition has held, as of the last [`Latches::read`].
    pub held: Vec<bool>,
    /// The condition of each delay from `first` on.
    armed: Vec<usize>,
    first: DelayId,
}

impl Runtime {
    /// Adds nodes, each after those that it reads.
    pub fn extend<T>(&mut self, add: impl FnOnce(&mut Netlist) -> T) -> T {
        let netlist = &mut self.netlist;
        let first = netlist.nodes.len();
        let added = add(netlist);
        netlist.order.extend((first..netlist.nodes.len()).map(|node| Step::Node(NodeId::new(node))));
        added
    }

    /// [`Runtime::extend`] that may add delays too. They start empty, in the scan where it rests.
    pub fn add_delays(&mut self, add: impl FnOnce(&mut Netlist)) {
        self.replace_delays(self.netlist.delays.next_id(), add);
    }

    /// The same, in place of the delays from `first` on, which nothing may read any longer.
    fn replace_delays(&mut self, first: DelayId, add: impl FnOnce(&mut Netlist)) {
        let kept = (0..first.index()).map(|delay| self.engine.save(DelayId::new(delay))).collect();
        for old in self.netlist.delays.iter().skip(first.index()) {
            self.netlist.nodes[old.node].kind = NodeKind::Constant(0);
        }
        self.netlist.delays.truncate(first);
        self.extend(add);
        let delays = padded(&self.netlist, kept);
        if self.drive.scan == 0 {
            // As in a new runtime, the real engine waits for the first scan.
            self.engine = engine::build(EngineKind::Reference, self.drive.context(&self.netlist), &[], delays);
            self.stale = true;
        } else {
            self.rebuild(delays);
        }
        self.evaluate();
    }
}

impl Latches {
    /// Watches the conditions that have not `held` yet, from the scan in which the runtime rests.
    pub fn new(runtime: &mut Runtime, conditions: Vec<NodeId>, held: Vec<bool>) -> Latches {
        let mut latches = Latches { conditions, held, armed: Vec::new(), first: runtime.netlist.delays.next_id() };
        latches.arm(runtime, latches.pending());
        latches
    }

    pub fn read(&mut self, runtime: &Runtime) {
        let delays = runtime.netlist.delays.iter().skip(self.first.index());
        for (&condition, delay) in self.armed.iter().zip(delays) {
            self.held[condition] |= runtime.scan_number() > 0 && runtime.read(delay.input, 0).is_true();
        }
    }

    /// Stops watching what has held, if that saves enough to pay for compiling again.
    pub fn prune(&mut self, runtime: &mut Runtime) {
        self.read(runtime);
        let pending = self.pending();
        if pending.len() * 4 < self.armed.len() * 3 {
            self.arm(runtime, pending);
        }
    }

    /// Gives which conditions have held.
    pub fn remove(mut self, runtime: &mut Runtime) -> Vec<bool> {
        self.read(runtime);
        self.arm(runtime, Vec::new());
        self.held
    }

    /// [`Runtime::restore`], for a checkpoint that was taken with no latches.
    pub fn restore(&self, runtime: &mut Runtime, checkpoint: &Checkpoint) {
        if self.armed.is_empty() {
            return runtime.restore(checkpoint);
        }
        let delays = padded(&runtime.netlist, checkpoint.delays.clone());
        runtime.restore(&Checkpoint { drive: checkpoint.drive.clone(), delays });
    }

    fn pending(&self) -> Vec<usize> {
        (0..self.held.len()).filter(|&condition| !self.held[condition]).collect()
    }

    fn arm(&mut self, runtime: &mut Runtime, wanted: Vec<usize>) {
        if wanted == self.armed {
            return;
        }
        let old: Vec<NodeId> =
            runtime.netlist.delays.iter().skip(self.first.index()).map(|delay| delay.input).collect();
        runtime.observed.retain(|node| old.binary_search(node).is_err());
        // The nodes come first, so that the engine is built with them observed.
        let mut latches = Vec::new();
        for (number, &condition) in wanted.iter().enumerate() {
            let id = DelayId::new(self.first.index() + number);
            latches.push(runtime.extend(|netlist| latch(netlist, id, self.conditions[condition])));
            runtime.observe(latches[number].input);
        }
        runtime
            .replace_delays(self.first, |netlist| latches.into_iter().for_each(|latch| _ = netlist.delays.push(latch)));
        self.armed = wanted;
    }
}

/// Its input tells whether the condition has held, in this scan or before.
fn latch(netlist: &mut Netlist, id: DelayId, condition: NodeId) -> Delay {
    let node = netlist.add_along(NodeKind::Delay(id), Type::Bool, None);
    let input = netlist.add_along(NodeKind::Binary(Op::Or, node, condition), Type::Bool, None);
    Delay { node, input, enable: None, init: None, scans: 1, retain: false, signal: SignalId::new(0), hidden: true }
}

/// With an empty state for each delay that it lacks.
fn padded(netlist: &Netlist, mut delays: Vec<DelayState>) -> Vec<DelayState> {
    delays.extend(netlist.delays.ids().skip(delays.len()).map(|latch| DelayState::empty(netlist, latch)));
    delays
}
