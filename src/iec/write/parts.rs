//! The declared order of a structure's members, where a diagram's sections would lose it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::iec::flow::{FlowPlan, SlotSource};

/// The members of each structure that does not already have its inputs first and its outputs last.
pub fn out_of_order(plan: &FlowPlan) -> Vec<String> {
    let (mut members, mut sections, mut mixed) = (Vec::new(), FxHashMap::default(), FxHashSet::default());
    for (id, tracked) in plan.flow.slots.iter().enumerate().filter(|(_, tracked)| tracked.slot.is_path) {
        let Some((root, _)) = tracked.slot.name.split_once('.') else { continue };
        let section: u8 = match plan.sources[id] {
            _ if plan.is_output[id] => 2,
            SlotSource::Input if plan.has_start(id) => 0,
            _ if plan.has_line[id] => 1,
            _ => continue,
        };
        if sections.insert(root, section).is_some_and(|earlier| earlier > section) {
            mixed.insert(root);
        }
        members.push((root, &tracked.slot.name));
    }
    members.into_iter().filter(|(root, _)| mixed.contains(root)).map(|(_, name)| name.clone()).collect()
}
