//! Saves a run, and takes it up again.

use super::{Drive, Runtime};
use crate::engine::DelayState;

/// All that a run holds, in the scan where it rests. It fits any engine on the same diagram,
/// whatever probes have been added.
#[derive(Clone, Debug, PartialEq)]
pub struct Checkpoint {
    pub drive: Drive,
    /// By id, as that scan sees them: before it stores.
    pub delays: Vec<DelayState>,
}

impl Runtime {
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { drive: self.drive.clone(), delays: self.save_delays() }
    }

    pub fn restore(&mut self, checkpoint: &Checkpoint) {
        self.drive = checkpoint.drive.clone();
        self.rebuild(checkpoint.delays.clone());
        self.evaluate();
    }
}
