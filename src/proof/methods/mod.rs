//! The ways to settle a model. Each works a little at a time, so that they can take turns.

mod bounded;
mod bounds;
mod certificate;
mod choices;
mod frames;
mod guess;
mod leaps;
mod local;
mod modes;
mod pdr;
mod region;
mod stimulus;
mod visit;
mod walk;

pub use bounded::Bounded;
pub use bounds::Bounds;
pub use leaps::Leaps;
pub use local::Local;
pub use pdr::Pdr;
pub use visit::Visit;
pub use walk::Walk;

use super::trace::Trace;

/// No longer run is looked for, since it could not be replayed.
pub const MAX_SCANS: u64 = 1 << 33;

pub enum Advance {
    Working,
    /// There is no trouble, by an invariant that has been checked or by a visit of every state.
    Proved,
    /// These inputs may lead to trouble.
    Found(Trace),
    GaveUp,
}

pub trait Method {
    /// Only a run of fewer than `ceiling` scans is still of use.
    fn step(&mut self, ceiling: u64) -> Advance;

    /// For how many scans it has shown that there is no trouble.
    fn safe_scans(&self) -> u64 {
        0
    }

    /// The memory that it holds, about.
    fn bytes(&self) -> usize;
}
