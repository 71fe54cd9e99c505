//! One scan of a POU as dataflow: what each variable ends as, in terms of what each began as.

mod graph;
mod plan;
mod scan;
mod simplify;
mod slot;
mod unit;

pub use graph::{Kind, control_pin};
pub use plan::Plan;
pub use scan::{Block, Flow};
pub use slot::{NodeId, Origin, Slot, SlotId, Source, Tracked};
pub use unit::{Program, Unit};
