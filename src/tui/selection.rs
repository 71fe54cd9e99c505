//! The signal and cell that the user has picked.

use crate::netlist::SignalId;

/// What force, why, watch, break and set work on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Selection {
    pub signal: SignalId,
    /// A cell of the signal's node; 0 if it has just one.
    pub cell: usize,
}
