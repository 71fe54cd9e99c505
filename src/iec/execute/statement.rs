//! Runs lists of statements, and keeps their comments with what they write.

use super::branch::Arms;
use super::executor::Executor;
use crate::iec::code::{Jump, Statement};
use crate::iec::flow::{Slot, Version};
use crate::value::Value;

/// A comment of more lines than this is about the whole body.
const MAX_REMARK_LINES: usize = 5;

impl Executor<'_, '_> {
    /// What follows a jump runs as an arm, taken if that was not met.
    pub(super) fn statements(&mut self, statements: &[Statement]) {
        let (mut rests, is_outermost) =
            (Arms::default(), self.frame.is_outermost && std::ptr::eq(statements, &*self.frame.body.statements));
        for statement in statements {
            self.unless_jumped(&mut rests);
            if self.is_skipped() {
                break;
            }
            let calls = self.state.calls.len();
            self.statement(statement);
            for call in self.state.calls.split_off(calls) {
                self.state.dead.extend(&self.scopes[call].slots);
            }
            if is_outermost {
                self.keep_versions();
            }
        }
        self.close_all(rests);
    }

    /// What can never run is still looked at once, for its errors and for what it would write.
    pub(super) fn is_skipped(&self) -> bool {
        self.state.loops.is_repeat && self.flow.graph.truth(self.path) == Some(false)
    }

    fn statement(&mut self, statement: &Statement) {
        self.count_unrolled(usize::from(self.state.loops.within.is_some()));
        self.record_statement(statement);
        match statement {
            Statement::Comment(text) if !self.state.commented.insert(text) => {}
            Statement::Comment(text) if text.trim().lines().count() > MAX_REMARK_LINES => {
                self.flow.preface.push(text.clone())
            }
            Statement::Comment(text) => self.state.comments.push(text.clone()),
            Statement::Assign { target, value, from } => {
                let operand = self.evaluate(*value);
                if let Some(ty) = self.assign(*target, operand, from.as_deref()) {
                    self.learn_from_target(*value, ty);
                }
            }
            Statement::If(arms) => self.deeper(|executor| executor.conditional(arms)),
            Statement::Loop(repeated) => self.deeper(|executor| executor.unroll(repeated)),
            Statement::Evaluate(term) => drop(self.evaluate(*term)),
            Statement::Jump(jump, _) => self.jump(*jump),
        }
    }

    fn jump(&mut self, jump: Jump) {
        let name = ["returned", "exited", "continued"][jump as usize];
        let flag = Slot { forgets: true, ..Slot::inner(name.into(), Value::boolean(false)) };
        let slot = self.frame.jumps[jump as usize].unwrap_or_else(|| self.add_slot(flag, 0));
        self.frame.jumps[jump as usize] = Some(slot);
        let yes = self.flow.graph.boolean(true);
        self.set(slot, yes);
    }

    /// Opens an arm for each kind of jump that may have been met.
    pub(super) fn unless_jumped(&mut self, arms: &mut Arms) {
        for slot in self.frame.jumps.into_iter().flatten() {
            let (has_jumped, no) = (self.flow.slots[slot].value, self.flow.graph.boolean(false));
            if has_jumped != no {
                let goes_on = self.flow.graph.not(has_jumped);
                self.open_under(goes_on, arms);
                self.set(slot, no);
            }
        }
    }

    fn keep_versions(&mut self) {
        for (slot, comments) in std::mem::take(&mut self.state.versions) {
            let tracked = &mut self.flow.slots[slot];
            tracked.versions.push(Version { value: tracked.value, comments });
        }
    }
}
