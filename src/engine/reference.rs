//! The reference engine. It keeps the delays and nothing else: every value is worked out from
//! them, cell by cell, when something asks.

use super::{Context, DelayState, Engine, Moment};
use crate::netlist::{DelayId, Evaluator, Id, InputId, NodeId};
use crate::value::{Bits, Column, Repr};

pub struct Reference {
    delays: Vec<DelayState>,
}

impl Reference {
    pub fn new(delays: Vec<DelayState>) -> Reference {
        Reference { delays }
    }
}

impl Engine for Reference {
    fn restore(&mut self, _: Context, delays: &[DelayState]) {
        self.delays = delays.to_vec();
    }

    fn set_input(&mut self, _: InputId, _: usize, _: Bits) {}

    fn evaluate(&mut self, _: Context) {}

    fn store(&mut self, context: Context) {
        let (moment, mut evaluator) = (Moment { context, engine: self }, Evaluator::default());
        self.delays = context.netlist.delays.ids().map(|delay| moment.after_store(&mut evaluator, delay)).collect();
    }

    fn run(&mut self, mut context: Context, scans: u64, stops: &[NodeId]) -> u64 {
        let stopped = (0..scans).find(|_| {
            self.store(context);
            context.now = context.now.wrapping_add(context.netlist.cycle);
            let (moment, mut evaluator) = (Moment { context, engine: self }, Evaluator::default());
            stops.iter().any(|&stop| evaluator.value(context.netlist, &moment, stop, 0) != 0)
        });
        stopped.map_or(scans, |before| before + 1)
    }

    fn steady_scans(&mut self, _: Context, _: u64, _: &[NodeId]) -> u64 {
        0
    }

    fn peek(&self, _: NodeId, _: usize) -> Option<Bits> {
        None
    }

    fn peek_all(&self, _: NodeId, _: Repr, _: usize) -> Option<Column> {
        None
    }

    fn stored(&self, delay: DelayId, cell: usize) -> Option<Bits> {
        self.delays[delay.index()].output(cell)
    }

    fn save(&self, delay: DelayId) -> DelayState {
        self.delays[delay.index()].clone()
    }
}
