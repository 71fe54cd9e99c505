//! Variables: values that probes can read, but that their reader supplies. They are no part of the run.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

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
    reads: RefCell<Option<Reads>>,
}

/// All that some probes took from a run. While none of it changes, nor do they.
#[derive(Default)]
pub struct Reads {
    cells: FxHashMap<(NodeId, usize), Bits>,
    now: Option<i64>,
}

impl Reads {
    pub fn have_changed(&self, runtime: &Runtime) -> bool {
        self.now.is_some_and(|now| now != runtime.now())
            || self.cells.iter().any(|(&(node, cell), &bits)| runtime.read(node, cell).bits() != bits)
    }
}

impl Runtime {
    /// One value, to bind to a name in probes. It is zero unless they are read through [`Runtime::supposing`].
    pub fn variable(&mut self, label: &str, ty: Type) -> Probe {
        let mut add = |kind| self.netlist.nodes.push(Node { kind, ty, space: SpaceId::SINGLE });
        let zero = add(NodeKind::Constant(0));
        let node = add(NodeKind::Wire(zero, None));
        self.netlist.order.extend([zero, node].map(Step::Node));
        Probe { label: label.into(), node, ty, shape: None, subscripts: None }
    }

    /// The variables are in the order in which they were made. Nothing that depends on them may be observed.
    pub fn supposing(&self, variables: Vec<(NodeId, Value)>) -> Supposing<'_> {
        Supposing {
            moment: self.moment(),
            runtime: self,
            variables,
            evaluator: RefCell::default(),
            reads: RefCell::default(),
        }
    }
}

impl Supposing<'_> {
    /// Gives what has been read since the last call, and goes on noting it.
    pub fn take_reads(&self) -> Reads {
        self.reads.replace(Some(Reads::default())).unwrap_or_default()
    }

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
        if let Some(reads) = &mut *self.reads.borrow_mut() {
            reads.now = Some(self.moment.now());
        }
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
            let bits = self.runtime.read(node, cell).bits();
            if let Some(reads) = &mut *self.reads.borrow_mut() {
                reads.cells.insert((node, cell), bits);
            }
            return Some(bits);
        }
        self.variables.iter().find(|(variable, _)| *variable == node).map(|(_, value)| value.bits())
    }
}
