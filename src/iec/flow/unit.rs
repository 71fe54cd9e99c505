//! The flows of a whole import: the chosen POU's, and one for each POU that may be placed as a block.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::plan::FlowPlan;
use super::scan::Flow;
use super::slot::{SlotId, SlotOrigin, SlotSource};
use crate::iec::model::Role;
use crate::iec::symbols::PouId;

pub struct Program {
    pub top: PouId,
    pub units: BTreeMap<PouId, Rc<Unit>>,
    /// Whether another order would run the elements of some drawing in another sequence.
    pub depends_on_order: bool,
}

/// A POU as a type of block.
pub struct Unit {
    pub flow: Flow,
    /// The slots that a caller may wire.
    pub inputs: Vec<SlotId>,
    pub outputs: Vec<SlotId>,
}

impl Unit {
    pub fn new(flow: Flow, is_top: bool) -> Unit {
        let plan = FlowPlan::new(&flow, is_top);
        let is_input = |&slot: &SlotId| {
            let is_setting =
                matches!(flow.slots[slot].slot.origin, SlotOrigin::Own(Role::Local, _) | SlotOrigin::Inner);
            plan.sources[slot] == SlotSource::Input && plan.has_start(slot) && !is_setting
        };
        let inputs = flow.in_order().into_iter().filter(is_input).collect();
        let outputs = flow.in_order().into_iter().filter(|&slot| plan.is_output[slot]).collect();
        Unit { flow, inputs, outputs }
    }
}
