//! Netlist to scans.

mod reference;
mod state;

pub use state::{DelayState, Forces, Inputs, Moment};

use crate::netlist::{DelayId, InputId, Netlist, NodeId};
use crate::value::Bits;

/// Which engine to use. They all give the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EngineKind {
    /// The fastest for the diagram.
    #[default]
    Auto,
    /// The specification: slow and obvious.
    Reference,
}

/// All that an engine may read. Only the values of `inputs`, and `now`, change in its lifetime.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub netlist: &'a Netlist,
    pub inputs: &'a Inputs,
    pub forces: &'a Forces,
    pub seed: u64,
    pub now: i64,
}

/// An engine pauses between evaluating a scan and storing its delays, and keeps every delay.
/// What it does not have at hand is worked out from there by [`Moment`].
pub trait Engine: Send {
    /// Tells of a cell of `Context::inputs` that changed, between a store and an evaluation.
    fn set_input(&mut self, input: InputId, cell: usize, bits: Bits);
    fn evaluate(&mut self, context: Context);
    /// Ends the scan that was last evaluated, in the context that it had.
    fn store(&mut self, context: Context);
    /// A node's value in the scan that was last evaluated, if it is at hand. A fast engine has
    /// every observed node at hand.
    fn peek(&self, node: NodeId, cell: usize) -> Option<Bits>;
    /// The oldest value of a delay's cell, once it has filled.
    fn stored(&self, delay: DelayId, cell: usize) -> Option<Bits>;
    fn save(&self, delay: DelayId) -> DelayState;
}

/// An engine whose delays hold `delays`, by id, and which has yet to evaluate.
pub fn build(kind: EngineKind, _context: Context, _observed: &[NodeId], delays: Vec<DelayState>) -> Box<dyn Engine> {
    match kind {
        EngineKind::Auto | EngineKind::Reference => Box::new(reference::Reference::new(delays)),
    }
}
