//! What symbolic execution met, statement by statement, for the way back from a diagram to its source.

use super::slot::{NodeId, SlotId};
use crate::iec::model::SourcePlace;
use crate::iec::symbols::PouId;

#[derive(Clone, Default)]
pub struct Record {
    /// The first is that of the POU itself.
    pub calls: Vec<Call>,
    /// Each time that one was met, in order.
    pub statements: Vec<Executed>,
    pub passes: Vec<Pass>,
    pub accesses: Vec<Access>,
    /// For each block of the flow, the statement that placed it.
    pub placings: Vec<Option<usize>>,
}

/// A body that is written out in the flow.
#[derive(Clone)]
pub struct Call {
    pub pou: PouId,
    /// The instance that it runs on, as a path from the flow's own.
    pub instance: String,
    pub caller: Option<usize>,
    pub ran: NodeId,
}

/// A statement, or the head of an arm or of a loop.
#[derive(Clone, Copy)]
pub struct Executed {
    pub place: SourcePlace,
    pub call: usize,
    pub pass: Option<usize>,
    /// Its path condition.
    pub ran: NodeId,
    pub is_head: bool,
    /// The first access after its start. Its own lie from there on, among those of the bodies that it calls.
    pub first_access: usize,
}

/// One pass of a loop, with the test before it.
#[derive(Clone, Copy)]
pub struct Pass {
    /// The loop's head.
    pub place: SourcePlace,
    pub call: usize,
    /// The pass of the loop round it, in the same call.
    pub outer: Option<usize>,
    /// From 0.
    pub number: usize,
    /// Whether its body ran.
    pub ran: NodeId,
}

/// A single value that a statement reads or writes.
#[derive(Clone, Copy)]
pub struct Access {
    pub statement: usize,
    pub place: SourcePlace,
    pub slot: SlotId,
    /// Of an array, from 0.
    pub cell: Option<NodeId>,
    pub value: NodeId,
    pub is_write: bool,
}
