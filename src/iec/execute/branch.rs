//! Writes, and the branches that make them conditional. Each arm is run and then undone, and what
//! it wrote becomes a choice between the new value and the old.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::Machine;
use super::operand::Operand;
use crate::iec::code::{Statement, TermId};
use crate::iec::flow::{Kind, NodeId, Slot, SlotId};
use crate::value::{Function, Op, Type, Value};

/// An arm that is being run.
struct Opened {
    undo_from: usize,
    outer_path: NodeId,
}

struct Arm {
    condition: NodeId,
    /// Holds if the condition does and no earlier one did.
    taken: NodeId,
}

impl Machine<'_, '_> {
    pub(super) fn set(&mut self, slot: SlotId, value: NodeId) {
        self.undo.push((slot, self.flow.slots[slot].value));
        self.flow.slots[slot].written = Some(self.flow.graph.len());
        self.replace(slot, value);
    }

    /// Changes a slot for good, whichever arm is being run.
    pub(super) fn replace(&mut self, slot: SlotId, value: NodeId) -> NodeId {
        if self.read_in_epoch.contains(&slot) {
            self.epoch += 1;
            self.read_in_epoch = FxHashSet::default();
        }
        std::mem::replace(&mut self.flow.slots[slot].value, value)
    }

    fn open(&mut self, condition: NodeId) -> Opened {
        let opened = Opened { undo_from: self.undo.len(), outer_path: self.path };
        self.path = self.flow.graph.and(self.path, condition);
        opened
    }

    /// Undoes an arm, and gives the last value that it wrote to each slot.
    fn close(&mut self, opened: Opened) -> BTreeMap<SlotId, NodeId> {
        self.path = opened.outer_path;
        self.spend(self.undo.len() - opened.undo_from);
        let mut written = BTreeMap::new();
        for (slot, before) in self.undo.split_off(opened.undo_from).into_iter().rev() {
            let value = self.replace(slot, before);
            written.entry(slot).or_insert(value);
        }
        written
    }

    fn close_under(&mut self, opened: Opened, condition: NodeId) {
        for (slot, value) in self.close(opened) {
            let value = self.flow.graph.choose(condition, value, self.flow.slots[slot].value);
            self.set_merged(slot, value);
        }
    }

    fn set_merged(&mut self, slot: SlotId, value: NodeId) {
        self.flow.hints.entry(value).or_insert_with(|| self.flow.slots[slot].slot.name.clone());
        self.set(slot, value);
    }

    /// Does some work whose writes count only if the condition holds.
    pub(super) fn under<T>(&mut self, condition: NodeId, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.flow.graph.truth(condition) == Some(true) {
            return work(self);
        }
        let opened = self.open(condition);
        let result = work(self);
        self.close_under(opened, condition);
        result
    }

    /// What follows a `RETURN` runs as an arm, taken if that was not met.
    pub(super) fn statements(&mut self, statements: &[Statement]) {
        let mut rests = Vec::new();
        for statement in statements {
            if let Some(slot) =
                self.frame.returned.filter(|&slot| self.flow.graph.truth(self.flow.slots[slot].value) != Some(false))
            {
                let (goes_on, no) = (self.flow.graph.not(self.flow.slots[slot].value), self.flow.graph.boolean(false));
                rests.push((self.open(goes_on), goes_on));
                self.set(slot, no);
            }
            self.statement(statement);
        }
        while let Some((opened, goes_on)) = rests.pop() {
            self.close_under(opened, goes_on);
        }
    }

    pub(super) fn leave(&mut self) {
        let flag = Slot { forgets: true, ..Slot::inner("returned".into(), Value::boolean(false)) };
        let slot = self.frame.returned.unwrap_or_else(|| self.add_slot(flag));
        self.frame.returned = Some(slot);
        let yes = self.flow.graph.boolean(true);
        self.set(slot, yes);
    }

    pub(super) fn conditional(&mut self, bodies: &[(TermId, Vec<Statement>)]) {
        let (mut arms, mut writes) = (Vec::new(), BTreeMap::<SlotId, Vec<(usize, NodeId)>>::new());
        let mut none_yet = self.flow.graph.boolean(true);
        let mut cases = Cases::default();
        for (condition, body) in bodies {
            let condition = match self.under(none_yet, |machine| machine.evaluate(*condition)) {
                Operand::Node(node) => node,
                _ => self.flow.graph.boolean(false),
            };
            let stands_alone = self.is_new_case(condition, &mut cases);
            let taken = if stands_alone { condition } else { self.flow.graph.and(none_yet, condition) };
            let opened = self.open(taken);
            self.statements(body);
            for (slot, value) in self.close(opened) {
                writes.entry(slot).or_default().push((arms.len(), value));
            }
            arms.push(Arm { condition, taken });
            let fails = self.flow.graph.not(condition);
            none_yet = self.flow.graph.and(none_yet, fails);
        }
        for (slot, values) in writes {
            let mut merged = self.flow.slots[slot].value;
            for (earlier_writers, (arm, value)) in values.into_iter().enumerate().rev() {
                let condition = if earlier_writers == arm { arms[arm].condition } else { arms[arm].taken };
                merged = self.flow.graph.choose(condition, value, merged);
            }
            self.set_merged(slot, merged);
        }
    }

    /// Whether the condition and all before it compare one thing with different constants, as in a `CASE`.
    fn is_new_case(&self, condition: NodeId, cases: &mut Cases) -> bool {
        let graph = &self.flow.graph;
        let mut waiting = vec![condition];
        while let Some(node) = waiting.pop().filter(|_| !cases.overlap) {
            match graph.kind(node) {
                Kind::Apply(Function::Op(Op::Or), parts) => waiting.extend(parts),
                Kind::Apply(Function::Op(Op::Eq), sides)
                    if !graph.ty(sides[0]).is_real() && graph.ty(sides[0]) != Type::Bool =>
                {
                    let is_same_subject = *cases.subject.get_or_insert(sides[0]) == sides[0];
                    cases.overlap =
                        !(is_same_subject && graph.known(sides[1]).is_some_and(|label| cases.labels.insert(label)));
                }
                _ => cases.overlap = true,
            }
        }
        !cases.overlap
    }
}

#[derive(Default)]
struct Cases {
    subject: Option<NodeId>,
    labels: FxHashSet<Value>,
    overlap: bool,
}
