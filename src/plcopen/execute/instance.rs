//! Runs an instance or a function: as a block where that gives the same results, and else by
//! writing out its body at the call.

use super::Machine;
use super::scope::{Member, ScopeId};
use crate::diagnostic::Code;
use crate::plcopen::code::TermId;
use crate::plcopen::declare::Role;
use crate::plcopen::flow::{Block, Kind, NodeId, Origin, Slot, SlotId};
use crate::plcopen::project::PouKind;
use crate::plcopen::standard::counter_type;
use crate::plcopen::write::{Port, Unit};
use crate::plcopen::xml::Place;
use crate::value::{Type, Value};

impl Machine<'_, '_, '_> {
    pub(super) fn learn_to_inline(&mut self, scope: ScopeId) {
        self.must_rerun |= scope != 0 && self.lessons.inlined.insert(self.scopes[scope].path.clone());
    }

    pub(super) fn run_scope(&mut self, scope: ScopeId, place: Place) {
        let (id, pou) = (self.scopes[scope].pou, self.pou_of(scope));
        let Some(unit) = &self.translator.unit(id) else {
            return self.report.add(
                Code::RecursiveMacro,
                place,
                format!("`{}` is called from within itself", pou.name),
            );
        };
        self.must_rerun |= pou.kind == PouKind::Program && self.lessons.called_programs.insert(id);
        let is_repeated = std::mem::replace(&mut self.scopes[scope].is_called, true);
        if pou.kind != PouKind::Function && (is_repeated || self.starts_unlike_a_block(scope, unit)) {
            self.learn_to_inline(scope);
        }
        if unit.must_inline || self.lessons.inlined.contains(&self.scopes[scope].path) {
            self.inline(scope, place);
        } else {
            self.place(scope, unit, place);
        }
    }

    /// A block's outputs are zero until it is first enabled, and only its inputs can be given other values.
    fn starts_unlike_a_block(&self, scope: ScopeId, unit: &Unit) -> bool {
        let pou = self.pou_of(scope);
        let mut given = self.scopes[scope].declaration.iter().flat_map(|instance| &instance.member_inits);
        let is_preset = given.any(|(name, _)| pou.member(name).is_some_and(|at| pou.variables[at].role != Role::Input));
        let is_conditional = self.flow.graph.truth(self.path) != Some(true);
        let mut held = unit.outputs.iter().filter(|port| matches!(port.slot.origin, Origin::Own(Role::Output, _)));
        is_preset || (is_conditional && held.any(|port| port.slot.init.bits() != 0))
    }

    fn inline(&mut self, scope: ScopeId, place: Place) {
        let pou = self.pou_of(scope);
        for (variable, _) in pou.with_roles(&[Role::Temporary]) {
            if let Some(&Member::Slot(slot)) = self.scopes[scope].members.get(&variable) {
                self.set(slot, self.flow.slots[slot].start);
            }
        }
        let body = self.translator.body(self.scopes[scope].pou, None, self.translator.order);
        self.within(scope, &body, |machine| machine.statements(&body.code.statements));
        for (variable, _) in pou.with_roles(&[Role::Output]).filter(|_| pou.kind != PouKind::Function) {
            if let Member::Slot(slot) = self.member(scope, variable, place) {
                self.flow.slots[slot].is_shown = true;
                if self.flow.slots[slot].written.is_some() {
                    self.flow.slots[slot].comments.append(&mut self.comments);
                }
            }
        }
    }

    /// The slot that a port of the block stands for here.
    fn slot_of(&mut self, scope: ScopeId, port: &Port, place: Place) -> Option<SlotId> {
        let member = match port.slot.origin {
            Origin::Own(_, variable) => self.member(scope, variable, place),
            _ => self.global(port.slot.clone(), place),
        };
        if let Member::Slot(slot) = member { Some(slot) } else { None }
    }

    fn place(&mut self, scope: ScopeId, unit: &Unit, place: Place) {
        let pou = self.pou_of(scope);
        let is_declared = pou.kind != PouKind::Function;
        let enable = if is_declared { self.path } else { self.flow.graph.boolean(true) };
        self.spend(unit.inputs.len() + unit.outputs.len());
        let mut pins = Vec::new();
        for port in &unit.inputs {
            let Some(slot) = self.slot_of(scope, port, place) else { continue };
            let is_global = matches!(port.slot.origin, Origin::Global(_));
            let value = if is_global { self.read(slot) } else { self.flow.slots[slot].value };
            let senses_edges = pou.element().is_none() && matches!(&*port.name, "CU" | "CD");
            let value = self.signal_under_edge(value, enable).filter(|_| senses_edges).unwrap_or(value);
            pins.push((port.name.clone(), value, port.slot.init));
        }
        let instance = &self.scopes[scope];
        let block = Block {
            name: instance.path.clone(),
            type_name: unit.name.clone(),
            pou: pou.element().map(|_| instance.pou),
            is_declared,
            counts: counter_type(pou).filter(|_| pou.element().is_none()),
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
        for port in &unit.outputs {
            let Some(slot) = self.slot_of(scope, port, place) else { continue };
            let value = self.flow.graph.output(number, &port.name, port.slot.init.ty(), digest);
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
        (!block.is_declared && block.pou.is_none() && block.type_name == "R_TRIG" && block.enable == enable)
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
            Kind::Output(block, pin) => format!("{}.{pin}", self.flow.blocks[*block].name),
            _ => "signal".into(),
        };
        let block = Block {
            name: format!("{subject}_{}", if rises { "rises" } else { "falls" }),
            type_name: if rises { "R_TRIG" } else { "F_TRIG" }.into(),
            pou: None,
            is_declared: false,
            counts: None,
            pins: vec![("CLK".into(), signal, Value::boolean(false))],
            enable: self.path,
            retain: false,
            about: None,
            comments: Vec::new(),
            placed: self.flow.graph.len(),
        };
        let digest = self.flow.digest(&block);
        let node = self.flow.graph.output(self.flow.blocks.len(), "Q", Type::Bool, digest);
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
