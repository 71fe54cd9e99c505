//! Assignments: to variables, cells, bits, whole arrays and structures, properties and interface variables.

use std::rc::Rc;

use super::executor::Executor;
use super::location::{Location, Member};
use super::operand::Operand;
use crate::diagnostic::Code;
use crate::iec::code::{PathStep, Term, TermId};
use crate::iec::flow::{FlowKind, NodeId, SlotId, SlotOrigin};
use crate::iec::model::SourcePlace;
use crate::value::{Op, Type, Value};

impl Executor<'_, '_> {
    /// Gives the type of the variable that was written. `from` describes where the value came from.
    pub(super) fn assign(&mut self, target: TermId, value: Operand, from: Option<&str>) -> Option<Type> {
        let body = Rc::clone(&self.frame.body);
        let (term, place) = (&body.terms[target].0, body.place(target));
        match term {
            Term::Invalid => {}
            Term::Wire(wire) => self.write_wire(*wire, value, place),
            Term::Bit(whole, bit) => {
                let before = self.evaluate(*whole);
                let before = self.with_bit(&before, *bit, place)?;
                let state = self.fit_or_report(&value, Type::Bool, place, || "a bit".into())?;
                let after = self.with_bit_set(before, *bit, state);
                self.assign(*whole, Operand::Node(after), None);
            }
            Term::Path(path) => {
                let Some(resolved) = self.resolve(&path.0, place, true) else { return self.undeclared(path, place) };
                let wired = from.map(|from| format!(", which is wired to {from},")).unwrap_or_default();
                let ty = self.put(resolved.location, value, place, || format!("`{path}`{wired}"));
                if let Some((setter, call)) = resolved.setter {
                    self.run_part(setter, call);
                }
                return ty;
            }
            _ => self.fail(Code::BadProgram, place, "only a variable can be written"),
        }
        None
    }

    /// `what` describes the location.
    pub(super) fn put(
        &mut self,
        location: Location,
        value: Operand,
        place: SourcePlace,
        what: impl FnOnce() -> String,
    ) -> Option<Type> {
        let Member::Slot(slot) = location.member else {
            self.pass_value(location, value, place, what);
            return None;
        };
        if self.flow.slots[slot].slot.constant {
            return self.fail(Code::BadProgram, place, format!("{} cannot be written", what()));
        }
        let ty = self.flow.slots[slot].slot.init.ty();
        let node = self.converted_for(&value, ty, place, what)?;
        self.record_access(location, Some(node), place, true);
        if location.cell.is_some() {
            self.store(slot, location.cell, node);
        } else {
            self.note_overwrite(slot);
            self.write(slot, node);
        }
        self.note_write(slot);
        Some(ty)
    }

    /// Gives a location a value, as a call does its input.
    pub(super) fn pass_value(
        &mut self,
        to: Location,
        value: Operand,
        place: SourcePlace,
        what: impl FnOnce() -> String,
    ) {
        match (to.member, value) {
            (Member::Invalid, _) | (_, Operand::Invalid) => {}
            (Member::Slot(slot), value) => {
                if let Some(node) = self.converted_for(&value, self.flow.slots[slot].slot.init.ty(), place, what) {
                    self.store(slot, to.cell, node);
                }
            }
            (Member::Reference(reference), value) => {
                let given = if let Operand::Object(from) = value { Some(self.dereferenced(from, place)) } else { None };
                let is_fixed =
                    given.is_some_and(|it| it.cell.is_none_or(|cell| self.flow.graph.known(cell.offset).is_some()));
                if !is_fixed
                    || *self.state.references[reference].get_or_insert(given.unwrap_or_default())
                        != given.unwrap_or_default()
                {
                    self.report.needs(place, "an interface variable that changes");
                }
            }
            (_, Operand::Object(from)) => self.copy(to, from, to.cell.is_none() && from.cell.is_none(), place),
            (_, value) => self.fail(
                Code::WrongWire,
                place,
                format!("{} is no single value, but gets {}", what(), self.describe(&value)),
            ),
        }
    }

    /// A variable that is given to an in-out may be written, so a block that holds it cannot be placed.
    pub(super) fn expose_owner(&mut self, path: &[PathStep], place: SourcePlace) {
        if let [owner @ .., _] = path
            && !owner.is_empty()
            && owner.iter().all(|step| step.name().is_some())
            && let Some(owner) = self.resolve(owner, place, false).and_then(|owner| owner.location.instance())
        {
            self.write_out(owner.scope);
        }
    }

    fn converted_for(
        &mut self,
        value: &Operand,
        ty: Type,
        place: SourcePlace,
        what: impl FnOnce() -> String,
    ) -> Option<NodeId> {
        match (ty, self.type_of(value)) {
            (Type::Enum(to), Some(from))
                if self.is_lax() && !to.is_text() && (from.is_integer() || from.is_bit_string()) =>
            {
                let number = self.settle(value, place)?;
                Some(self.value_numbered(number, to, place))
            }
            _ => self.fit_or_report(value, ty, place, what),
        }
    }

    pub(super) fn write(&mut self, slot: SlotId, value: NodeId) {
        let value = match *self.flow.graph.kind(value) {
            FlowKind::Named(from, inner) if from == slot => inner,
            _ => value,
        };
        self.flow.hints.insert(value, self.flow.slots[slot].slot.name.clone());
        self.set(slot, value);
    }

    /// The comments that have been passed are about this write.
    pub(super) fn note_write(&mut self, slot: SlotId) {
        if self.flow.slots[slot].slot.origin != SlotOrigin::Inner {
            self.state.versions.entry(slot).or_default().append(&mut self.state.comments);
        }
    }

    /// A write that is lost to a later one would otherwise leave no trace.
    fn note_overwrite(&mut self, slot: SlotId) {
        let is_certain = self.frame.is_outermost
            && self.flow.graph.truth(self.path) == Some(true)
            && self.state.loops.within.is_none();
        if !self.state.unread.insert(slot) && is_certain && self.flow.slots[slot].slot.origin != SlotOrigin::Inner {
            let name = &self.flow.slots[slot].slot.name;
            self.state.comments.push(format!("This overwrites an earlier write to {name}, which has no effect."));
        }
    }

    fn with_bit_set(&mut self, whole: NodeId, bit: u32, state: NodeId) -> NodeId {
        let graph = &mut self.flow.graph;
        let ty = graph.ty(whole);
        let [mask, others] = [1 << bit, !(1 << bit) & ty.repr().mask()].map(|bits| graph.literal(Value::new(ty, bits)));
        let (set, cleared) = (graph.binary(Op::Or, whole, mask), graph.binary(Op::And, whole, others));
        graph.choose(state, set, cleared)
    }
}
