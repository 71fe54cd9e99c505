//! Passes a call's inputs, in-outs and outputs. An in-out is a reference; for a block that is placed it is
//! copied in and out, where that comes to the same.

use std::rc::Rc;

use super::executor::Executor;
use super::location::{Instance, Location, Member};
use super::operand::{CallSite, Operand};
use super::resolve::BoundPart;
use crate::diagnostic::Code;
use crate::iec::code::{Argument, Term, TermId};
use crate::iec::flow::{NodeId, SlotId, SlotOrigin, Unit};
use crate::iec::model::{PouKind, Role, SourcePlace};
use crate::iec::symbols::Holds;

pub type Passed<'c> = Vec<(&'c Argument, Operand)>;

struct Pinned<'c> {
    variable: usize,
    argument: &'c Argument,
    operand: Operand,
    /// The variable that an in-out is given, if that is of its own type.
    target: Option<Location>,
}

/// An in-out that was copied in: its slot, its argument, and the value that went in.
struct Copied {
    slot: SlotId,
    term: TermId,
    target: Option<Location>,
    before: NodeId,
}

impl Executor<'_, '_> {
    /// `method` is given if `own` is the scope of a call of one.
    pub(super) fn call_scope(
        &mut self,
        own: Instance,
        method: Option<BoundPart>,
        passed: Passed,
        outputs: &[&(String, TermId)],
        site: CallSite,
    ) -> Operand {
        let (pou, pinned) = (self.pou_of(own.scope), self.pinned(own, passed, site));
        let unit = if method.is_some() { None } else { self.unit_to_place(own.scope, site.place) };
        let unit = unit.filter(|unit| self.can_copy(own, unit, &pinned));
        for (at, unwired) in
            pou.with_roles(&[Role::InOut]).filter(|(at, _)| !pinned.iter().any(|pin| pin.variable == *at))
        {
            if unwired.typed.need().is_none() && (unit.is_none() || matches!(unwired.typed.holds, Holds::Value(_))) {
                let message = format!("the in-out pin {} of {} is not wired", pou.variables[at].name, site.label);
                self.report.add(Code::MissingPin, site.place, message);
            }
        }
        let copied: Vec<Copied> =
            pinned.into_iter().filter_map(|pin| self.pass(own, pin, unit.is_some(), site)).collect();
        let was_running = std::mem::replace(&mut self.scopes[own.scope].is_running, true);
        match (method, unit) {
            (Some(part), _) => self.run_part(part, own),
            (_, Some(unit)) => self.place(own.scope, &unit, site.place),
            _ => self.inline(own, site.place),
        }
        self.scopes[own.scope].is_running = was_running;
        for Copied { slot, term, target, before } in copied {
            if own.cell.is_some() || self.flow.slots[slot].value != before {
                let value = Operand::Node(self.load(slot, own.cell));
                match target {
                    Some(target) => self.put(target, value, site.place, || site.label.into()),
                    None => self.assign(term, value, None),
                };
            }
        }
        for (pin, target) in outputs {
            let value = self.pin(own, pin, site.place).map(|variable| self.child(own, variable, site.place));
            let value = self.value_at(value.unwrap_or_default());
            self.assign(*target, value, Some(&format!("pin {pin} of {}", site.label)));
        }
        let Some((result, _)) = pou.with_roles(&[Role::Result]).next() else { return Operand::Zero };
        let result = self.child(own, result, site.place);
        self.value_at(result)
    }

    /// `SUPER^(a := 1)` writes the instance's own inputs.
    pub(super) fn pass_to_base(&mut self, own: Instance, passed: Passed, site: CallSite) {
        for pin in self.pinned(own, passed, site) {
            if self.pou_of(own.scope).variables[pin.variable].role == Role::Input {
                self.pass(own, pin, false, site);
            }
        }
    }

    fn pinned<'c>(&mut self, own: Instance, passed: Passed<'c>, site: CallSite) -> Vec<Pinned<'c>> {
        let (pou, body, mut pinned) = (self.pou_of(own.scope), Rc::clone(&self.frame.body), Vec::new());
        let mut in_order = pou.with_roles(&[Role::Input, Role::InOut]).map(|(variable, _)| variable);
        for (argument, operand) in passed {
            let variable = match &argument.pin {
                Some(pin) => self.pin(own, pin, argument.place),
                None => in_order.next().or_else(|| {
                    self.fail(Code::MissingPin, argument.place, format!("{} has too many inputs", site.label))
                }),
            };
            let Some(variable) = variable else { continue };
            let declared = &pou.variables[variable];
            if !matches!(declared.role, Role::Input | Role::InOut) {
                let message = format!("pin {} of {} is not an input", declared.name, site.label);
                self.report.add(Code::UnknownPin, argument.place, message);
            }
            let target = match (&operand, &body.terms[argument.value].0, &declared.typed.holds) {
                _ if declared.role != Role::InOut => None,
                (Operand::Object(location), ..) => Some(self.dereferenced(*location, argument.place)),
                (Operand::Node(_) | Operand::LongTime(_), Term::Path(path), Holds::Value(ty)) => {
                    let found = self.resolve(&path.0, argument.place, false).map(|found| found.location);
                    found.filter(|&location| self.type_at(location) == Some(*ty))
                }
                _ => None,
            };
            if let (Some(_), Term::Path(path), Holds::Value(_)) =
                (target, &body.terms[argument.value].0, &declared.typed.holds)
            {
                self.expose_owner(&path.0, argument.place);
            }
            pinned.push(Pinned { variable, argument, operand, target });
        }
        pinned
    }

    /// Whether a block can take these arguments: no array or structure, and each in-out a variable that it
    /// reaches in no other way.
    fn can_copy(&mut self, own: Instance, unit: &Unit, pinned: &[Pinned]) -> bool {
        let members: Vec<Member> = pinned.iter().filter_map(|pin| Some(pin.target?.member)).collect();
        let is_global_port = |member: &Member| {
            let Member::Slot(slot) = *member else { return false };
            let target = &self.flow.slots[slot].slot;
            unit.inputs.iter().chain(&unit.outputs).map(|&port| &unit.flow.slots[port].slot).any(|port| {
                let SlotOrigin::Global(key) = &port.origin else { return false };
                port.origin == target.origin || target.address.as_ref() == Some(key)
            })
        };
        let is_aliased =
            members.iter().enumerate().any(|(at, member)| members[..at].contains(member) || is_global_port(member));
        let is_data = |pin: &Pinned| match pin.operand {
            Operand::Object(it) => it.instance().is_none_or(|it| self.pou_of(it.scope).is_structure()),
            _ => false,
        };
        let is_cell = |pin: &Pinned| pin.target.is_some_and(|target| target.cell.is_some());
        if is_aliased || pinned.iter().any(|pin| is_data(pin) || is_cell(pin)) {
            self.write_out_by_paths(own.scope);
            return false;
        }
        true
    }

    fn pass(&mut self, own: Instance, pin: Pinned, is_placed: bool, site: CallSite) -> Option<Copied> {
        let Pinned { variable, argument, operand, target } = pin;
        let declared = &self.pou_of(own.scope).variables[variable];
        let what = || format!("pin {} of {}", declared.name, site.label);
        self.scopes[own.scope].bound.remove(&variable);
        if is_placed && matches!((&operand, &declared.typed.holds), (Operand::Object(_), Holds::Instance(_))) {
            // The block never mentions this instance, or it could not have been placed.
            return None;
        } else if let Some(target) = target.filter(|_| !is_placed) {
            if !self.is_of_type(target.member, &declared.typed.holds) {
                return self.fail(
                    Code::WrongWire,
                    argument.place,
                    format!("{} is given a variable of another type", what()),
                );
            }
            let target = self.seen_as(own, target, &declared.typed.holds, argument.place);
            self.scopes[own.scope].bound.insert(variable, target);
            return None;
        }
        let location = self.child(own, variable, argument.place);
        self.pass_value(location, operand, argument.place, what);
        let Member::Slot(slot) = location.member else { return None };
        let before = self.flow.slots[slot].value;
        (declared.role == Role::InOut).then_some(Copied { slot, term: argument.value, target, before })
    }

    fn is_of_type(&self, member: Member, holds: &Holds) -> bool {
        match (member, holds) {
            (Member::Slot(slot), Holds::Value(ty)) => self.flow.slots[slot].slot.init.ty() == *ty,
            (Member::Scope(scope), Holds::Instance(pou)) => {
                self.symbols.pous[*pou].is(PouKind::Interface)
                    || self.symbols.lineage(self.scopes[scope].pou).any(|own| own == *pou)
            }
            (Member::Array(array), Holds::Array(bounds, cell)) => {
                let array = &self.state.arrays[array];
                array.dimensions.len() == bounds.len() && self.is_of_type(array.element, &cell.holds)
            }
            _ => member == Member::Invalid,
        }
    }

    /// An array is indexed by the bounds of the in-out that it is given to. `ARRAY[*]` keeps its own.
    fn seen_as(&mut self, own: Instance, target: Location, holds: &Holds, place: SourcePlace) -> Location {
        let (Member::Array(array), Holds::Array(bounds, _)) = (target.member, holds) else { return target };
        let mut array = self.state.arrays[array].clone();
        for (dimension, bounds) in
            array.dimensions.iter_mut().zip(&**bounds).filter(|(_, bounds)| bounds[0].text.trim() != "*")
        {
            match self.bounds(own.scope, bounds, true) {
                Some((low, high))
                    if high - low + 1 == dimension.length as i128
                        && i32::try_from(low).and(i32::try_from(high)).is_ok() =>
                {
                    dimension.low = low as i64
                }
                _ => return self.fail(Code::WrongWire, place, "an in-out is given an array of another size"),
            }
        }
        self.state.arrays.push(array);
        Location { member: Member::Array(self.state.arrays.len() - 1), ..target }
    }
}
