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
        let delays = with_empty_latches(&runtime.netlist, checkpoint.delays.clone());
        runtime.restore(&Checkpoint { drive: checkpoint.drive.clone(), delays });
    }

    fn pending(&self) -> Vec<usize> {
        (0..self.held.len()).filter(|&condition| !self.held[condition]).collect()
    }

    fn arm(&mut self, runtime: &mut Runtime, wanted: Vec<usize>) {
        if wanted == self.armed {
            return;
        }
        let own = (0..self.first.index()).map(|delay| runtime.engine.save(DelayId::new(delay))).collect();
        let mut inputs = Vec::new();
        for old in runtime.netlist.delays.iter().skip(self.first.index()) {
            runtime.netlist.nodes[old.node].kind = NodeKind::Constant(0);
            inputs.push(old.input);
        }
        runtime.observed.retain(|node| inputs.binary_search(node).is_err());
        runtime.netlist.delays.truncate(self.first);
        for &condition in &wanted {
            let input = runtime.extend(|netlist| add_latch(netlist, self.conditions[condition]));
            runtime.observe(input);
        }
        self.armed = wanted;
        let delays = with_empty_latches(&runtime.netlist, own);
        if runtime.scan_number() == 0 {
            // As in a new runtime, the real engine waits for the first scan.
            runtime.engine = engine::build(EngineKind::Reference, runtime.drive.context(&runtime.netlist), &[], delays);
            runtime.stale = true;
        } else {
            runtime.rebuild(delays);
        }
        runtime.evaluate();
    }
}

/// Gives the node that tells whether the condition has held, in this scan or before.
fn add_latch(netlist: &mut Netlist, condition: NodeId) -> NodeId {
    let node = netlist.add_along(NodeKind::Delay(netlist.delays.next_id()), Type::Bool, None);
    let input = netlist.add_along(NodeKind::Binary(Op::Or, node, condition), Type::Bool, None);
    let signal = SignalId::new(0);
    netlist.delays.push(Delay { node, input, enable: None, init: None, scans: 1, retain: false, signal, hidden: true });
    input
}

fn with_empty_latches(netlist: &Netlist, mut delays: Vec<DelayState>) -> Vec<DelayState> {
    delays.extend(netlist.delays.ids().skip(delays.len()).map(|latch| DelayState::empty(netlist, latch)));
    delays
}
