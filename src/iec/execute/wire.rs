//! The wires of a drawing. One that is on a loop gives its value from the scan before.

use std::rc::Rc;

use super::executor::Executor;
use super::operand::Operand;
use crate::iec::code::{Term, TermId, WireId};
use crate::iec::flow::SlotId;
use crate::iec::model::SourcePlace;
use crate::value::{Type, Value};

impl Executor<'_, '_> {
    /// Tells a memory that the body at hand keeps unseen from all others.
    pub(super) fn hidden_key(&self, kind: &str, id: usize) -> String {
        format!(
            "{kind} {id} of {:p} in {}",
            Rc::as_ptr(&self.frame.body),
            self.scopes[self.frame.own.scope].template.full_name
        )
    }

    fn feedback_slot(&mut self, wire: WireId, key: &str, ty: Type) -> SlotId {
        let slot = self.scopes[self.frame.own.scope].hidden_slot(&self.frame.body.wires[wire], Value::zero(ty));
        self.keyed_slot(key, slot)
    }

    /// A wire that has not been written yet is on a loop, and gives its value from the scan before.
    pub(super) fn read_wire(&mut self, wire: WireId) -> Operand {
        if let Some(known) = self.frame.wires.get(&wire) {
            return known.clone();
        }
        let key = self.hidden_key("wire", wire);
        self.must_rerun |= !self.findings.feedback.contains_key(&key);
        match *self.findings.feedback.entry(key.clone()).or_default() {
            Some(ty) => {
                let slot = self.feedback_slot(wire, &key, ty);
                Operand::Node(self.load(slot, self.frame.own.cell))
            }
            None => Operand::Zero,
        }
    }

    pub(super) fn write_wire(&mut self, wire: WireId, mut value: Operand, place: SourcePlace) {
        if let Operand::Promoted { cut, .. } = value
            && !self.is_lax()
        {
            value = Operand::Node(cut);
        }
        if self.frame.wires.contains_key(&wire) {
            self.state.epoch += 1;
        }
        let key = if self.findings.feedback.is_empty() { String::new() } else { self.hidden_key("wire", wire) };
        match self.findings.feedback.get(&key).copied() {
            Some(Some(ty)) => {
                let node = self.fit_or_report(&value, ty, place, || "the loop of wires through this block".into());
                let slot = self.feedback_slot(wire, &key, ty);
                node.into_iter().for_each(|node| self.store(slot, self.frame.own.cell, node));
                value = node.into();
            }
            Some(None) => {
                let ty = self.settle(&value, place).map(|node| self.flow.graph.ty(node));
                self.findings.feedback.insert(key.clone(), ty);
                if value.node().is_none() {
                    self.state.guessed.insert(key);
                }
                self.state.epoch += 1;
            }
            None => {}
        }
        if let Some(node) = value.node() {
            self.flow.hints.entry(node).or_insert_with(|| format!("_{}", self.frame.body.wires[wire]));
        }
        self.frame.wires.insert(wire, value);
    }

    /// A loop that only untyped numbers enter has the type of the variable that it feeds.
    pub(super) fn learn_from_target(&mut self, value: TermId, ty: Type) {
        if let (Term::Wire(wire), false) = (&self.frame.body.terms[value].0, self.state.guessed.is_empty())
            && let Some(key) = self.state.guessed.take(&self.hidden_key("wire", *wire))
        {
            self.findings.feedback.insert(key, Some(ty));
        }
    }
}
