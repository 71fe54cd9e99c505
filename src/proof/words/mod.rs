//! A question as a transition system over words, and the passes that make it smaller.

mod clocks;
mod domain;
mod drift;
mod families;
mod interval;
mod localize;
mod lower;
mod merge;
mod operation;
mod ranges;
mod retime;
mod simulate;
mod stamp;
mod system;
mod term;

pub use clocks::Clocks;
pub use domain::Domain;
pub use interval::{Interval, from_key, key};
pub use lower::{InputSource, Lowering, Start, TooLarge};
pub use ranges::Ranges;
pub use simulate::Lanes;
pub use system::{Latch, LatchRole, System};
pub use term::{Origin, Term, TermForm, Terms, canonical};
