//! A scan that is over, kept so that any of its values can still be worked out.

use std::cell::RefCell;

use crate::netlist::{DelayId, Evaluator, Id, InputId, Netlist, NodeId, State};
use crate::runtime::{Checkpoint, Runtime};
use crate::value::{Bits, Value};

pub struct Frozen {
    checkpoint: Checkpoint,
    now: i64,
    evaluator: RefCell<Evaluator>,
}

impl Frozen {
    pub fn new(runtime: &Runtime) -> Frozen {
        Frozen { checkpoint: runtime.checkpoint(), now: runtime.now(), evaluator: RefCell::default() }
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
        self.checkpoint.drive.forces.get(&(node, cell)).copied()
    }
}
