//! What the slots and blocks of a flow are called in its diagram.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use crate::iec::flow::{Dimension, FlowKind, FlowPlan, Slot, SlotId, SlotOrigin, SlotSource};
use crate::iec::model::Role;
use crate::iec::names::{UniqueNames, valid};
use crate::syntax::RESERVED_PINS;

#[derive(Clone, Default)]
pub struct SlotName {
    /// As an expression reads it whole.
    pub text: String,
    /// Whether its cells go by the program's own subscripts, and not from 0.
    pub is_ranged: bool,
}

pub struct Naming {
    pub names: UniqueNames,
    /// What each slot is called at the start of the scan, and at its end.
    pub starts: Vec<SlotName>,
    pub ends: Vec<SlotName>,
    pub blocks: Vec<String>,
    /// The paths of the outputs that go by names such as `timer_Q`.
    pub aliases: FxHashMap<SlotId, String>,
    /// The first name of each path, by the full name of its variable.
    roots: FxHashMap<String, String>,
}

/// A path with something in brackets for each of its dimensions.
pub fn subscripted(path: &str, dimensions: &[Dimension], mut subscript: impl FnMut(usize) -> String) -> String {
    let mut text = String::new();
    for (place, name) in path.split('.').enumerate() {
        text += if place > 0 { "." } else { "" };
        text += name;
        let own: Vec<String> =
            (0..dimensions.len()).filter(|&at| dimensions[at].after == place + 1).map(&mut subscript).collect();
        if !own.is_empty() {
            let _ = write!(text, "[{}]", own.join(", "));
        }
    }
    text
}

impl Naming {
    /// The program's names come first, so that those made up here never displace one.
    pub fn new(plan: &FlowPlan, is_top: bool) -> Naming {
        let (flow, unnamed) = (plan.flow, vec![SlotName::default(); plan.flow.slots.len()]);
        let (blocks, roots) = (vec![String::new(); flow.blocks.len()], FxHashMap::default());
        let mut naming = Naming {
            names: UniqueNames::of_values(),
            starts: unnamed.clone(),
            ends: unnamed,
            blocks,
            aliases: FxHashMap::default(),
            roots,
        };
        if (0..flow.graph.len()).any(|node| plan.uses[node] > 0 && *flow.graph.kind(node) == FlowKind::Now) {
            naming.names.reserve(&["NOW"]);
        }
        let (inner, outer): (Vec<_>, Vec<_>) =
            flow.in_order().into_iter().partition(|&id| flow.slots[id].slot.origin == SlotOrigin::Inner);
        outer.iter().for_each(|&slot| naming.name_slot(plan, slot, is_top));
        for is_declared in [true, false] {
            for (place, block) in flow.blocks.iter().enumerate() {
                if plan.is_placed[place] && block.is_declared == is_declared {
                    naming.blocks[place] = if block.is_path {
                        naming.path(&block.name, &block.name)
                    } else {
                        naming.names.claim(&block.name)
                    };
                }
            }
        }
        inner.iter().for_each(|&slot| naming.name_slot(plan, slot, is_top));
        for &id in inner.iter().filter(|&&id| is_top && plan.has_line[id] && flow.slots[id].is_shown) {
            let slot = &flow.slots[id].slot;
            if !slot.is_path && !slot.is_grid() {
                let path = naming.path(&slot.name, &slot.full_name);
                naming.aliases.insert(id, path);
            }
        }
        for id in outer.into_iter().chain(inner) {
            let name = &flow.slots[id].slot.name;
            if plan.has_line[id] && naming.ends[id].text.is_empty() {
                naming.ends[id].text = naming.names.claim(&format!("{name}_after"));
            } else if plan.has_start(id) && naming.starts[id].text.is_empty() {
                naming.starts[id].text = naming.names.claim(&format!("{name}_before"));
            }
        }
        naming
    }

    /// A variable's name goes to its last value, but a declared input keeps its own.
    fn name_slot(&mut self, plan: &FlowPlan, id: SlotId, is_top: bool) {
        let slot = &plan.flow.slots[id].slot;
        let names_end = plan.has_line[id]
            && !(matches!(slot.origin, SlotOrigin::Own(Role::Input, _)) && plan.sources[id] == SlotSource::Input);
        if !names_end && (!plan.has_start(id) || plan.sources[id] == SlotSource::Delay) {
            return;
        }
        let is_key = |key: &&str| key.eq_ignore_ascii_case(&slot.name) && (!names_end || *key == "eno");
        let text = match RESERVED_PINS.iter().any(is_key) && !is_top {
            true => self.names.claim(&format!("{}_", slot.name)),
            false if slot.is_path => self.path(&slot.name, &slot.full_name),
            false => self.names.claim(if self.names.is_free(&slot.name) { &slot.name } else { &slot.full_name }),
        };
        (if names_end { &mut self.ends } else { &mut self.starts })[id] = SlotName { text, is_ranged: is_ranged(slot) };
    }

    fn path(&mut self, name: &str, full_name: &str) -> String {
        let mut parts = name.split('.');
        let root = parts.next().unwrap_or_default();
        let variable = full_name.strip_suffix(&name[root.len()..]).unwrap_or(root);
        let root = self
            .roots
            .entry(variable.into())
            .or_insert_with(|| self.names.claim(if self.names.is_free(root) { root } else { variable }));
        parts.fold(root.clone(), |path, part| format!("{path}.{}", valid(part)))
    }
}

fn is_ranged(slot: &Slot) -> bool {
    slot.is_path
        && slot.is_grid()
        && (slot.name.contains('.') || !matches!(slot.dimensions[..], [Dimension { low: 0, .. }]))
}
