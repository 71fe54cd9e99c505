//! One scan of a POU as dataflow: what each variable ends as, in terms of what each began as.

mod graph;
mod grid;
mod plan;
mod record;
mod scan;
mod simplify;
mod slot;
mod unit;

pub use graph::{FlowKind, control_pin};
pub use plan::FlowPlan;
pub use record::{Access, Call, Executed, Pass, Record};
pub use scan::{Block, Flow, Rule};
pub use slot::{Dimension, NodeId, Slot, SlotId, SlotOrigin, SlotSource, Tracked, Version};
pub use unit::{Program, Unit};
