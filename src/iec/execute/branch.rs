//! If-conversion. Each arm is run and then undone, and what it wrote becomes a choice between the new value and
//! the old.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::executor::Executor;
use super::operand::Operand;
use crate::iec::code::{Statement, TermId};
use crate::iec::flow::{FlowKind, NodeId, SlotId};
use crate::value::{Function, Op, Type, Value};

/// An arm that is being run.
struct OpenArm {
    undo_from: usize,
    outer_path: NodeId,
}

/// Arms that are open, each within the one before, with their conditions.
#[derive(Default)]
pub struct Arms(Vec<(OpenArm, NodeId)>);

struct Arm {
    condition: NodeId,
    /// Holds if the condition does and no earlier one did.
    taken: NodeId,
}

impl Executor<'_, '_> {
    fn open(&mut self, condition: NodeId) -> OpenArm {
        let opened = OpenArm { undo_from: self.state.undo.len(), outer_path: self.path };
        self.path = self.flow.graph.and(self.path, condition);
        opened
    }

    /// Undoes an arm, and gives the last value that it wrote to each slot.
    fn close(&mut self, opened: OpenArm) -> BTreeMap<SlotId, NodeId> {
        self.path = opened.outer_path;
        self.spend(self.state.undo.len() - opened.undo_from);
        let mut written = BTreeMap::new();
        for (slot, before) in self.state.undo.split_off(opened.undo_from).into_iter().rev() {
            let value = self.replace(slot, before);
            if !self.state.dead.contains(&slot) {
                written.entry(slot).or_insert(value);
            }
        }
        written
    }

    pub(super) fn open_under(&mut self, condition: NodeId, arms: &mut Arms) {
        if self.flow.graph.truth(condition) != Some(true) {
            arms.0.push((self.open(condition), condition));
        }
    }

    /// Gives false if no arm is open.
    pub(super) fn close_last(&mut self, arms: &mut Arms) -> bool {
        let Some((opened, condition)) = arms.0.pop() else { return false };
        for (slot, value) in self.close(opened) {
            let merged = self.flow.graph.choose(condition, value, self.flow.slots[slot].value);
            self.set_merged(slot, merged, None);
        }
        true
    }

    pub(super) fn close_all(&mut self, mut arms: Arms) {
        while self.close_last(&mut arms) {}
    }

    /// `latched` is the value that a lone arm gave, if that sets or resets a BOOL.
    fn set_merged(&mut self, slot: SlotId, value: NodeId, latched: Option<bool>) {
        let (name, how) =
            (&self.flow.slots[slot].slot.name, latched.map_or("", |sets| if sets { "_set" } else { "_reset" }));
        self.flow.hints.entry(value).or_insert_with(|| format!("{name}{how}"));
        self.set(slot, value);
    }

    /// Does some work whose writes count only if the condition holds.
    pub(super) fn under<T>(&mut self, condition: NodeId, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut arms = Arms::default();
        self.open_under(condition, &mut arms);
        let result = work(self);
        self.close_all(arms);
        result
    }

    pub(super) fn conditional(&mut self, bodies: &[(TermId, Vec<Statement>)]) {
        let (mut arms, mut writes) = (Vec::new(), BTreeMap::<SlotId, Vec<(usize, NodeId)>>::new());
        let mut none_yet = self.flow.graph.boolean(true);
        let mut cases = Cases::default();
        for (condition, body) in bodies {
            if self.state.loops.is_repeat && self.flow.graph.truth(none_yet) == Some(false) {
                break;
            }
            let (term, head) = (*condition, self.flow.record.statements.len());
            let condition =
                match self.under(none_yet, |executor| executor.test_of(term, executor.frame.body.place(term))) {
                    Operand::Node(node) => node,
                    _ => self.flow.graph.boolean(false),
                };
            let stands_alone = self.is_new_case(condition, &mut cases);
            let taken = if stands_alone { condition } else { self.flow.graph.and(none_yet, condition) };
            let opened = self.open(taken);
            self.record_arm(head, term);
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
            let latched = self.flow.graph.truth(values[0].1).filter(|_| values.len() == 1);
            for (earlier_writers, (arm, value)) in values.into_iter().enumerate().rev() {
                let condition = if earlier_writers == arm { arms[arm].condition } else { arms[arm].taken };
                merged = self.flow.graph.choose(condition, value, merged);
            }
            self.set_merged(slot, merged, latched);
        }
    }

    /// Whether the condition and all before it compare one thing with different constants, as in a `CASE`.
    fn is_new_case(&self, condition: NodeId, cases: &mut Cases) -> bool {
        let graph = &self.flow.graph;
        let mut waiting = vec![condition];
        while let Some(node) = waiting.pop().filter(|_| !cases.overlap) {
            match graph.kind(node) {
                FlowKind::Apply(Function::Op(Op::Or), parts) => waiting.extend(parts),
                FlowKind::Apply(Function::Op(Op::Eq), sides)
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
