//! Decides whether a call can be a block, and writes out the body at each that cannot.

use std::rc::Rc;

use super::executor::{BodyFrame, Executor};
use super::location::{Instance, Member, PresetValue, Scope, ScopeId};
use super::resolve::BoundPart;
use crate::diagnostic::Code;
use crate::iec::code::Term;
use crate::iec::flow::{SlotOrigin, Unit};
use crate::iec::model::{PouKind, Role, SourcePlace};
use crate::iec::symbols::Holds;

impl Executor<'_, '_> {
    pub(super) fn write_out(&mut self, scope: ScopeId) {
        let Scope { template, is_placed, .. } = &self.scopes[scope];
        self.must_rerun |= scope != 0 && self.findings.inlined.insert(template.full_name.clone()) && *is_placed;
    }

    /// As `write_out`, for the sake of something that the first release refused, so that no older name is at stake.
    pub(super) fn write_out_by_paths(&mut self, scope: ScopeId) {
        let root = self.scopes[scope].root;
        self.scopes[root].has_paths = true;
        self.write_out(scope);
    }

    /// The type of block to place for a call. None if the call is to be written out.
    pub(super) fn unit_to_place(&mut self, scope: ScopeId, place: SourcePlace) -> Option<Rc<Unit>> {
        let (id, pou) = (self.scopes[scope].pou, self.pou_of(scope));
        let is_repeated = std::mem::replace(&mut self.scopes[scope].is_called, true);
        self.must_rerun |= pou.is(PouKind::Program)
            && self.scopes[scope].template.origin == SlotOrigin::Inner
            && self.findings.called_programs.insert(id);
        if self.state.loops.within.is_some() || (self.state.is_initialising && pou.is_stateless()) {
            self.write_out_by_paths(scope);
            return None;
        }
        let Some(unit) = self.session.unit(id) else {
            self.report.add(Code::RecursiveMacro, place, format!("`{}` is called from within itself", pou.name));
            self.scopes[scope].is_recursive = true;
            return None;
        };
        if unit.flow.is_abandoned {
            self.write_out_by_paths(scope);
        } else if !pou.is_stateless() && (is_repeated || self.starts_unlike_a_block(scope, &unit)) {
            self.write_out(scope);
        }
        let is_inlined =
            unit.flow.must_inline || self.findings.inlined.contains(&self.scopes[scope].template.full_name);
        (!is_inlined).then_some(unit)
    }

    /// A block's outputs are zero until it is first enabled, and only its inputs can be given other values.
    fn starts_unlike_a_block(&self, scope: ScopeId, unit: &Unit) -> bool {
        let pou = self.pou_of(scope);
        let is_input = |name: &String| {
            pou.member(name).is_none_or(|at| {
                pou.variables[at].role == Role::Input && matches!(pou.variables[at].typed.holds, Holds::Value(_))
            })
        };
        let is_preset = self.scopes[scope].presets.iter().any(|preset| match &preset.value {
            PresetValue::Term(code, term, _) if let Term::Record(members) = &code.terms[*term].0 => {
                !members.iter().all(|(name, _)| is_input(name))
            }
            _ => true,
        });
        let is_conditional = self.flow.graph.truth(self.path) != Some(true);
        let mut held = unit
            .outputs
            .iter()
            .map(|&port| &unit.flow.slots[port].slot)
            .filter(|port| matches!(port.origin, SlotOrigin::Own(Role::Output, _)));
        is_preset || (is_conditional && held.any(|port| port.init.bits() != 0))
    }

    pub(super) fn inline(&mut self, own: Instance, place: SourcePlace) {
        let (id, pou) = (self.scopes[own.scope].pou, self.pou_of(own.scope));
        if self.scopes[own.scope].is_recursive {
            return;
        }
        for (variable, _) in pou.with_roles(&[Role::Temporary]) {
            if let Some(&member) = self.scopes[own.scope].members.get(&variable) {
                self.restart(member);
            }
        }
        self.run_part(BoundPart { host: own, definer: id, pou: id }, own);
        for (variable, declared) in pou.with_roles(&[Role::Output]).filter(|_| !pou.is_stateless()) {
            if let Holds::Value(_) = declared.typed.holds
                && let Member::Slot(slot) = self.member(own.scope, variable, place)
            {
                self.flow.slots[slot].is_shown = true;
                if self.flow.slots[slot].written.is_some() {
                    self.state.versions.entry(slot).or_default().append(&mut self.state.comments);
                }
            }
        }
    }

    /// Gives a temporary its initial value again.
    fn restart(&mut self, member: Member) {
        match member {
            Member::Slot(slot) if self.flow.slots[slot].slot.is_grid() => {
                self.store_whole(slot, self.flow.slots[slot].start)
            }
            Member::Slot(slot) => self.set(slot, self.flow.slots[slot].start),
            Member::Array(array) => self.restart(self.state.arrays[array].element),
            Member::Scope(scope) => {
                self.scopes[scope].members.clone().into_values().for_each(|member| self.restart(member))
            }
            Member::Reference(_) | Member::Invalid => {}
        }
    }

    /// Writes out a body. `own` holds its variables.
    pub(super) fn run_part(&mut self, part: BoundPart, own: Instance) {
        if own != part.host {
            self.write_out_by_paths(part.host.scope);
        } else if part.pou != self.scopes[own.scope].pou {
            self.write_out(part.host.scope);
        }
        let body = self.session.body(part.pou);
        let frame = BodyFrame { this: part.host, ..BodyFrame::new(own, part.definer, Rc::clone(&body)) };
        let cursor = self.record_call(part.pou, part.host);
        self.within(frame, |executor| executor.statements(&body.statements));
        self.state.cursor = cursor;
    }
}
