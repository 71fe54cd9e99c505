//! Places an instance or a call of a function as a block.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::executor::Executor;
use super::location::{Member, ScopeId};
use crate::iec::flow::{Block, FlowKind, NodeId, SlotId, SlotOrigin, Tracked, Unit};
use crate::iec::model::{PouKind, Role, SourcePlace};
use crate::iec::symbols::{counter_type, dialect_block};

impl Executor<'_, '_> {
    /// The slot that a port of the block stands for here.
    fn slot_of(&mut self, scope: ScopeId, port: &Tracked, place: SourcePlace) -> Option<SlotId> {
        let member = match port.slot.origin {
            SlotOrigin::Own(_, variable) => self.member(scope, variable, place),
            _ => self.global(port.slot.clone(), place),
        };
        if let Member::Slot(slot) = member { Some(slot) } else { None }
    }

    pub(super) fn place(&mut self, scope: ScopeId, unit: &Unit, place: SourcePlace) {
        self.scopes[scope].is_placed = true;
        let pou = self.pou_of(scope);
        let is_declared = !pou.is(PouKind::Function);
        let enable = if is_declared { self.path } else { self.flow.graph.boolean(true) };
        self.spend(unit.inputs.len() + unit.outputs.len());
        let mut pins = Vec::new();
        for &pin in &unit.inputs {
            let port = &unit.flow.slots[pin];
            let Some(slot) = self.slot_of(scope, port, place) else { continue };
            let is_global = matches!(port.slot.origin, SlotOrigin::Global(_));
            let value = if is_global { self.read(slot) } else { self.flow.slots[slot].value };
            let senses_edges = pou.is_standard() && matches!(&*port.slot.name, "CU" | "CD");
            let value = self.signal_under_edge(value, enable).filter(|_| senses_edges).unwrap_or(value);
            pins.push((pin, value, port.slot.init));
        }
        // A timer of a dialect differs from the library's only while its preset is zero or less.
        let is_preset = |&(pin, value, _): &(SlotId, NodeId, _)| {
            unit.flow.slots[pin].slot.name == "PT"
                && self.flow.graph.known(value).is_some_and(|time| time.as_integer() > 0)
        };
        let dialect_block =
            dialect_block(&pou.name, self.symbols.dialect).filter(|_| pou.is_standard() && !pins.iter().any(is_preset));
        let instance = &self.scopes[scope];
        let block = Block {
            name: instance.template.name.clone(),
            dialect_block: dialect_block.map(|(name, _)| name),
            type_name: pou.name.clone(),
            pou: instance.pou,
            is_path: false,
            is_declared,
            counts: counter_type(pou, dialect_block.is_some()).filter(|_| pou.is_standard()),
            pins,
            enable,
            retain: instance.template.retain,
            about: instance.template.about.clone(),
            comments: if is_declared { std::mem::take(&mut self.state.comments) } else { Vec::new() },
            placed: self.flow.graph.len(),
        };
        let digest = self.flow.digest(&block);
        let number = self.flow.blocks.len();
        self.flow.blocks.push(block);
        self.record_placing();
        let root = self.scopes[scope].root;
        self.scopes[root].blocks.push(number);
        for &pin in &unit.outputs {
            let port = &unit.flow.slots[pin];
            let Some(slot) = self.slot_of(scope, port, place) else { continue };
            let value = self.flow.graph.output(
                number,
                pin,
                port.slot.init.ty(),
                FxBuildHasher.hash_one((digest, &port.slot.full_name)),
            );
            if is_declared && matches!(port.slot.origin, SlotOrigin::Own(Role::Output, _)) {
                // A block holds its outputs while it is not enabled, so they are right in every arm.
                self.overwrite(slot, value);
            } else {
                self.set(slot, value);
            }
        }
    }

    /// Beremiz draws an edge on each counter's pin. One that runs with the counter changes nothing.
    fn signal_under_edge(&self, node: NodeId, enable: NodeId) -> Option<NodeId> {
        let FlowKind::Output(block, _) = self.flow.graph.kind(node) else { return None };
        let block = &self.flow.blocks[*block];
        (!block.is_declared
            && self.symbols.pous[block.pou].is_standard()
            && block.type_name == "R_TRIG"
            && block.enable == enable)
            .then(|| block.pins[0].1)
    }
}
