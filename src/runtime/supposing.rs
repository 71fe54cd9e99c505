//! Variables: values that probes can read, but that their reader supplies. They are no part of the run.

use std::cell::RefCell;

use super::Runtime;
use crate::engine::Moment;
use crate::netlist::{DelayId, Evaluator, InputId, Node, NodeId, NodeKind, Probe, SpaceId, State, Step};
use crate::value::{Bits, Type, Value};

/// The scan in which a runtime rests, with values for some variables.
pub struct Supposing<'a> {
    moment: Moment<'a>,
    runtime: &'a Runtime,
    variables: Vec<(NodeId, Value)>,
    evaluator: RefCell<Evaluator>,
}

impl Runtime {
    /// One value, to bind to a name in probes. It is zero unless they are read through [`Runtime::supposing`].
    pub fn variable(&mut self, label: &str, ty: Type) -> Probe {
        let mut add = |kind| self.netlist.nodes.push(Node { kind, ty, space: SpaceId::SINGLE });
        let zero = add(NodeKind::Constant(0));
        let node = add(NodeKind::Wire(zero, None));
        self.netlist.order.extend([zero, node].map(Step::Node));
        Probe { label: label.into(), node, ty, shape: None }
    }

    /// The variables are in the order in which they were made. Nothing that depends on them may be observed.
    pub fn supposing(&self, variables: Vec<(NodeId, Value)>) -> Supposing<'_> {
        Supposing { moment: self.moment(), runtime: self, variables, evaluator: RefCell::default() }
    }
}

impl Supposing<'_> {
    pub fn read(&self, node: NodeId, cell: usize) -> Value {
        let netlist = self.moment.context.netlist;
        Value::new(netlist.nodes[node].ty, self.evaluator.borrow_mut().value(netlist, self, node, cell))
    }
}

impl State for Supposing<'_> {
    fn input(&self, input: InputId, cell: usize) -> Bits {
        self.moment.input(input, cell)
    }

    fn stored(&self, delay: DelayId, cell: usize) -> Option<Bits> {
        self.moment.stored(delay, cell)
    }

    fn now(&self) -> i64 {
        self.moment.now()
    }

    fn seed(&self) -> u64 {
        self.moment.seed()
    }

    fn given(&self, node: NodeId, cell: usize) -> Option<Bits> {
        // Whatever an engine knows of a later node, unasked, it worked out with the variables at zero.
        let is_earlier = self.variables.first().is_none_or(|&(first, _)| node < first);
        if is_earlier || self.runtime.observed.binary_search(&node).is_ok() {
            // The runtime works it out once in a scan, for all its readers.
            return Some(self.runtime.read(node, cell).bits());
        }
        self.variables.iter().find(|(variable, _)| *variable == node).map(|(_, value)| value.bits())
    }
}
