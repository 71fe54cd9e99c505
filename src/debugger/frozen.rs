//! A scan that is over, kept so that any of its values can still be worked out.

use std::cell::RefCell;

use crate::netlist::{DelayId, Evaluator, Id, InputId, Netlist, NodeId, State};
use crate::runtime::{Checkpoint, Runtime};
use crate::value::{Bits, Value};

pub struct Frozen {
    checkpoint: Checkpoint,
    now: i64,
    /// Single values that would be slow to work out.
    known: Vec<(NodeId, Bits)>,
    evaluator: RefCell<Evaluator>,
}

impl Frozen {
    pub fn new(runtime: &Runtime, slow: &[NodeId]) -> Frozen {
        let known = slow.iter().map(|&node| (node, runtime.read(node, 0).bits())).collect();
        Frozen { checkpoint: runtime.checkpoint(), now: runtime.now(), known, evaluator: RefCell::default() }
    }

    pub fn scan(&self) -> u64 {
        self.checkpoint.drive.scan
    }

    pub fn read(&self, netlist: &Netlist, node: NodeId, cell: usize) -> Value {
        Value::new(netlist.nodes[node].ty, self.evaluator.borrow_mut().value(netlist, self, node, cell))
    }
}

impl State for Frozen {
    fn input(&self, input: InputId, cell: usize) -> Bits {
        self.checkpoint.drive.inputs[input].get(cell)
    }

    fn stored(&self, delay: DelayId, cell: usize) -> Option<Bits> {
        self.checkpoint.delays[delay.index()].output(cell)
    }

    fn now(&self) -> i64 {
        self.now
    }

    fn seed(&self) -> u64 {
        self.checkpoint.drive.seed
    }

    fn given(&self, node: NodeId, cell: usize) -> Option<Bits> {
        let known = || self.known.iter().find(|&&(slow, _)| slow == node).map(|&(_, bits)| bits);
        self.checkpoint.drive.forces.get(&(node, cell)).copied().or_else(known)
    }
}
