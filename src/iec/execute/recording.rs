//! Keeps the record of what is executed. Nothing here changes the flow.

use super::executor::{Executor, RecordPosition};
use super::location::{Instance, Location, Member};
use super::operand::Operand;
use crate::iec::code::{Statement, Term, TermId};
use crate::iec::flow::{Access, Call, Executed, NodeId, Pass};
use crate::iec::model::SourcePlace;
use crate::iec::symbols::PouId;

impl Executor<'_, '_> {
    /// Gives the cursor to go back to after the call.
    pub(super) fn record_call(&mut self, pou: PouId, host: Instance) -> RecordPosition {
        let (calls, instance) = (&mut self.flow.record.calls, self.scopes[host.scope].template.name.clone());
        calls.push(Call { pou, instance, caller: self.state.cursor.statement, ran: self.path });
        std::mem::replace(&mut self.state.cursor, RecordPosition { call: calls.len() - 1, pass: None, statement: None })
    }

    /// Arms and loops record their own heads.
    pub(super) fn record_statement(&mut self, statement: &Statement) {
        let place = |term| self.frame.body.place(term);
        let place = match *statement {
            Statement::Assign { target, value, .. } => match (place(target), place(value)) {
                (target, value) if target.file == value.file && target.start < value.end => target.through(value),
                (target, _) => target,
            },
            Statement::Evaluate(term) => place(term),
            Statement::Jump(_, place) => place,
            _ => return,
        };
        self.record(place, false);
    }

    /// Works out the condition of an arm or a loop.
    pub(super) fn test_of(&mut self, condition: TermId, head: SourcePlace) -> Operand {
        self.record(head, true);
        self.evaluate(condition)
    }

    pub(super) fn record(&mut self, place: SourcePlace, is_head: bool) {
        let (record, RecordPosition { call, pass, .. }) = (&mut self.flow.record, self.state.cursor);
        self.state.cursor.statement = Some(record.statements.len());
        record.statements.push(Executed {
            place,
            call,
            pass,
            ran: self.path,
            is_head,
            first_access: record.accesses.len(),
        });
    }

    /// Call within the arm. A condition runs when it is tested, but a label or an `ELSE` only when it is taken.
    pub(super) fn record_arm(&mut self, head: usize, condition: TermId) {
        if !matches!(self.frame.body.terms[condition].0, Term::Boolean(..)) {
            self.flow.record.statements[head].ran = self.path;
        }
    }

    pub(super) fn record_pass(&mut self, place: SourcePlace, outer: Option<usize>, number: usize) {
        let passes = &mut self.flow.record.passes;
        self.state.cursor.pass = Some(passes.len());
        passes.push(Pass { place, call: self.state.cursor.call, outer, number, ran: self.path });
    }

    /// Call once the pass at hand has been tested for.
    pub(super) fn record_body(&mut self) {
        if let Some(pass) = self.state.cursor.pass {
            self.flow.record.passes[pass].ran = self.path;
        }
    }

    /// Call as a block is added to the flow.
    pub(super) fn record_placing(&mut self) {
        self.flow.record.placings.push(self.state.cursor.statement);
    }

    pub(super) fn record_access(
        &mut self,
        location: Location,
        value: Option<NodeId>,
        place: SourcePlace,
        is_write: bool,
    ) {
        if let (Member::Slot(slot), Some(value), Some(statement)) =
            (location.member, value, self.state.cursor.statement)
            && !self.state.is_initialising
        {
            let cell = location.cell.map(|cell| cell.offset);
            self.flow.record.accesses.push(Access { statement, place, slot, cell, value, is_write });
        }
    }
}
