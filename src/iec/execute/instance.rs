//! Runs an instance or a function: as a block where that gives the same results, and else by
//! writing out its body at the call.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Machine;
use super::scope::{Member, ScopeId};
use crate::diagnostic::Code;
use crate::iec::code::TermId;
use crate::iec::flow::Unit;
use crate::iec::flow::{Block, Kind, NodeId, Origin, Slot, SlotId};
use crate::iec::model::Place;
use crate::iec::model::PouKind;
use crate::iec::model::Role;
use crate::iec::symbols::counter_type;
use crate::value::{Type, Value};

impl Machine<'_, '_> {
    pub(super) fn learn_to_inline(&mut self, scope: ScopeId) {
        self.must_rerun |= scope != 0 && self.lessons.inlined.insert(self.scopes[scope].path.clone());
    }

    pub(super) fn run_scope(&mut self, scope: ScopeId, place: Place) {
        let (id, pou) = (self.scopes[scope].pou, self.pou_of(scope));
        let Some(unit) = &self.session.unit(id, false) else {
            return self.report.add(
                Code::RecursiveMacro,
                place,
                format!("`{}` is called from within itself", pou.name),
            );
        };
        self.must_rerun |= pou.is(PouKind::Program) && self.lessons.called_programs.insert(id);
        let is_repeated = std::mem::replace(&mut self.scopes[scope].is_called, true);
        if !pou.is(PouKind::Function) && (is_repeated || self.starts_unlike_a_block(scope, unit)) {
            self.learn_to_inline(scope);
        }
        if unit.flow.must_inline || self.lessons.inlined.contains(&self.scopes[scope].path) {
            self.inline(scope, place);
        } else {
            self.place(scope, unit, place);
        }
    }

    /// A block's outputs are zero until it is first enabled, and only its inputs can be given other values.
    fn starts_unlike_a_block(&self, scope: ScopeId, unit: &Unit) -> bool {
        let pou = self.pou_of(scope);
        let mut given = self.member_inits(scope).into_iter();
        let is_preset =
            given.any(|(name, _)| pou.member(&name).is_some_and(|at| pou.variables[at].role != Role::Input));
        let is_conditional = self.flow.graph.truth(self.path) != Some(true);
        let mut held = unit
            .outputs
            .iter()
            .map(|&port| &unit.flow.slots[port])
            .filter(|port| matches!(port.slot.origin, Origin::Own(Role::Output, _)));
        is_preset || (is_conditional && held.any(|port| port.slot.init.bits() != 0))
    }

    fn inline(&mut self, scope: ScopeId, place: Place) {
        let pou = self.pou_of(scope);
        for (variable, _) in pou.with_roles(&[Role::Temporary]) {
            if let Some(&Member::Slot(slot)) = self.scopes[scope].members.get(&variable) {
                self.set(slot, self.flow.slots[slot].start);
            }
        }
        let body = self.session.body(self.scopes[scope].pou);
        self.within(scope, &body, |machine| machine.statements(&body.statements));
        for (variable, _) in pou.with_roles(&[Role::Output]).filter(|_| !pou.is(PouKind::Function)) {
            if let Member::Slot(slot) = self.member(scope, variable, place) {
                self.flow.slots[slot].is_shown = true;
                if self.flow.slots[slot].written.is_some() {
                    self.flow.slots[slot].comments.append(&mut self.comments);
                }
            }
        }
    }

    /// The slot that a port of the block stands for here.
    fn slot_of(&mut self, scope: ScopeId, port: &crate::iec::flow::Tracked, place: Place) -> Option<SlotId> {
        let member = match port.slot.origin {
            Origin::Own(_, variable) => self.member(scope, variable, place),
            _ => self.global(port.slot.clone(), place),
        };
        if let Member::Slot(slot) = member { Some(slot) } else { None }
    }

    fn place(&mut self, scope: ScopeId, unit: &Unit, place: Place) {
        let pou = self.pou_of(scope);
        let is_declared = !pou.is(PouKind::Function);
        let enable = if is_declared { self.path } else { self.flow.graph.boolean(true) };
        self.spend(unit.inputs.len() + unit.outputs.len());
        let mut pins = Vec::new();
        for &pin in &unit.inputs {
            let port = &unit.flow.slots[pin];
            let Some(slot) = self.slot_of(scope, port, place) else { continue };
            let is_global = matches!(port.slot.origin, Origin::Global(_));
            let value = if is_global { self.read(slot) } else { self.flow.slots[slot].value };
            let senses_edges = pou.is_standard() && matches!(&*port.slot.name, "CU" | "CD");
            let value = self.signal_under_edge(value, enable).filter(|_| senses_edges).unwrap_or(value);
            pins.push((pin, value, port.slot.init));
        }
        let instance = &self.scopes[scope];
        let block = Block {
            name: instance.path.clone(),
            type_name: pou.name.clone(),
            pou: instance.pou,
            is_declared,
            counts: counter_type(pou).filter(|_| pou.is_standard()),
            pins,
            enable,
            retain: instance.retain,
            about: instance.declaration.as_ref().and_then(|variable| variable.about.clone()),
            comments: if is_declared { std::mem::take(&mut self.comments) } else { Vec::new() },
            placed: self.flow.graph.len(),
        };
        let digest = self.flow.digest(&block);
        let number = self.flow.blocks.len();
        self.flow.blocks.push(block);
        for &pin in &unit.outputs {
            let port = &unit.flow.slots[pin];
            let Some(slot) = self.slot_of(scope, port, place) else { continue };
            let value = self.flow.graph.output(
                number,
                pin,
                port.slot.init.ty(),
                FxBuildHasher.hash_one((digest, &port.slot.full_name)),
            );
            if is_declared && matches!(port.slot.origin, Origin::Own(Role::Output, _)) {
                // A block holds its outputs while it is not enabled, so they are right in every arm.
                self.flow.slots[slot].written = Some(self.flow.graph.len());
                self.replace(slot, value);
            } else {
                self.set(slot, value);
            }
        }
    }

    /// Beremiz draws an edge on each counter's pin. One that runs with the counter changes nothing.
    fn signal_under_edge(&self, node: NodeId, enable: NodeId) -> Option<NodeId> {
        let Kind::Output(block, _) = self.flow.graph.kind(node) else { return None };
        let block = &self.flow.blocks[*block];
        (!block.is_declared
            && self.symbols.pous[block.pou].is_standard()
            && block.type_name == "R_TRIG"
            && block.enable == enable)
            .then(|| block.pins[0].1)
    }

    pub(super) fn edge(&mut self, rises: bool, signal: NodeId, term: TermId) -> NodeId {
        if !self.frame.is_outermost {
            return self.remembered_edge(rises, signal, term);
        }
        let key = (rises, signal, self.path);
        if let Some(&known) = self.edges.get(&key) {
            return known;
        }
        let subject = match self.flow.graph.kind(signal) {
            Kind::Start(slot) | Kind::Named(slot, _) => self.flow.slots[*slot].slot.name.clone(),
            Kind::Output(block, pin) => {
                let block = &self.flow.blocks[*block];
                let unit = self.session.unit(block.pou, false);
                format!("{}.{}", block.name, unit.as_ref().map_or("", |unit| &unit.flow.slots[*pin].slot.name))
            }
            _ => "signal".into(),
        };
        let type_name = if rises { "R_TRIG" } else { "F_TRIG" };
        let pou = self.symbols.standard(type_name);
        let Some(unit) = self.session.unit(pou, false) else { return signal };
        let block = Block {
            name: format!("{subject}_{}", if rises { "rises" } else { "falls" }),
            type_name: type_name.into(),
            pou,
            is_declared: false,
            counts: None,
            pins: vec![(unit.inputs[0], signal, Value::boolean(false))],
            enable: self.path,
            retain: false,
            about: None,
            comments: Vec::new(),
            placed: self.flow.graph.len(),
        };
        let digest = self.flow.digest(&block);
        let node = self.flow.graph.output(self.flow.blocks.len(), unit.outputs[0], Type::Bool, digest);
        self.flow.blocks.push(block);
        self.edges.insert(key, node);
        node
    }

    /// An edge in a body that may run more than once a scan.
    fn remembered_edge(&mut self, rises: bool, signal: NodeId, term: TermId) -> NodeId {
        let name = self.scopes[self.frame.scope].name_of("edge");
        let slot = self.keyed_slot(&self.hidden_key("edge", term), Slot::inner(name, Value::boolean(false)));
        self.flow.slots[slot].is_read = true;
        let graph = &mut self.flow.graph;
        let level = if rises { signal } else { graph.not(signal) };
        let is_new = graph.not(self.flow.slots[slot].value);
        let fires = graph.and(level, is_new);
        self.set(slot, level);
        fires
    }
}
