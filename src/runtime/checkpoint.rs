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
    /// A way to make another runtime of the same diagram, before its first scan, on any thread.
    pub fn twin(&self) -> impl FnOnce() -> Runtime + Send + use<> {
        let (netlist, seed, kind) = (self.netlist.clone(), self.drive.seed, self.kind);
        move || Runtime::new(netlist, seed, kind)
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { drive: self.drive.clone(), delays: self.save_delays() }
    }

    /// Compiles the diagram again only if the forces, the seed or the observed nodes have changed.
    pub fn restore(&mut self, checkpoint: &Checkpoint) {
        self.stale |= (self.drive.seed, &self.drive.forces) != (checkpoint.drive.seed, &checkpoint.drive.forces);
        self.drive = checkpoint.drive.clone();
        match self.stale {
            true => self.rebuild(checkpoint.delays.clone()),
            false => self.engine.restore(self.drive.context(&self.netlist), &checkpoint.delays),
        }
        self.evaluate();
    }
}
