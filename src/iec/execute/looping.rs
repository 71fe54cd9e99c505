//! Unrolls loops. Each pass is an arm within the one before, so a counter stays a constant for as long as it can.

use super::branch::Arms;
use super::executor::Executor;
use super::operand::Operand;
use crate::iec::code::{Jump, Loop, LoopKind};
use crate::iec::model::SourcePlace;

const MAX_UNROLLED_STATEMENTS: usize = 2_000_000;
/// The same in steps of work, which long statements reach first.
const MAX_UNROLLED_STEPS: usize = 40_000_000;
/// A loop that is certain to go on is followed this far beyond the passes that it was allowed.
const MAX_CERTAIN_PASSES: usize = 1 << 16;

impl Executor<'_, '_> {
    pub(super) fn unroll(&mut self, repeated: &Loop) {
        if !self.leave_macros() {
            return;
        }
        let loops = &mut self.state.loops;
        let (outer, was_repeat) = (loops.within, loops.is_repeat);
        loops.within = Some((repeated.place, outer.map_or(self.flow.graph.len(), |(_, since)| since)));
        let outer_jumps = [Jump::Exit, Jump::Continue].map(|jump| (jump, self.frame.jumps[jump as usize].take()));
        let mut arms = Arms::default();
        let outer_pass = self.state.cursor.pass;
        self.passes(repeated, &mut arms);
        self.state.cursor.pass = outer_pass;
        for (jump, slot) in outer_jumps {
            self.state.dead.extend(std::mem::replace(&mut self.frame.jumps[jump as usize], slot));
        }
        let budget = self.session.budget;
        while self.close_last(&mut arms) {
            self.refund(budget);
        }
        (self.state.loops.within, self.state.loops.is_repeat) = (outer, was_repeat);
        if outer.is_none() {
            self.state.loops.reads.clear();
            self.state.loops.indexed.clear();
        }
    }

    fn passes(&mut self, repeated: &Loop, arms: &mut Arms) {
        let (entry, budget, plan) = (self.path, self.session.budget, self.plan_passes(repeated));
        let before = (self.state.loops.statements, self.state.loops.steps);
        let mut allowed = usize::MAX;
        let outer = self.state.cursor.pass;
        for pass in 0.. {
            // No term keeps its value from the pass before.
            self.state.epoch += 1;
            self.state.loops.is_repeat |= pass > 0;
            // The test of a REPEAT belongs to the pass before it, and that of any other loop to the pass after.
            let is_repeat = matches!(repeated.kind, LoopKind::Repeat);
            if is_repeat && pass > 0 {
                self.test(repeated, self.frame.body.place(repeated.condition), arms);
            }
            self.record_pass(repeated.place, outer, pass);
            if is_repeat {
                self.record(repeated.place, true);
            } else {
                self.test(repeated, repeated.place, arms);
            }
            self.record_body();
            if self.is_skipped() || !self.spend(1) {
                return;
            }
            if pass == 1 {
                allowed = self.allowed_passes(&plan);
                let loops = &self.state.loops;
                // The loops round this one will multiply it, so there is no need to wait for their first passes.
                let times = loops.expected.iter().fold(allowed, |times, &outer| times.saturating_mul(outer.max(1)));
                let total = |now: usize, before: usize| (now - before).saturating_mul(times).saturating_add(before);
                if total(loops.statements, before.0) > MAX_UNROLLED_STATEMENTS
                    || total(loops.steps, before.1) > MAX_UNROLLED_STEPS
                {
                    return self.too_long(
                        Some(repeated.place),
                        &format!("the {allowed} passes of this loop, with any loops round it, come"),
                    );
                }
            }
            if pass >= allowed.max(self.session.job.options.loop_limit.unwrap_or(0)) && self.path != entry {
                let (label, yes) = (
                    format!("the loop ends within {pass} passes (--loop-limit allows more)"),
                    self.flow.graph.boolean(true),
                );
                return self.forbid(yes, repeated.place, label);
            } else if pass >= allowed.saturating_add(MAX_CERTAIN_PASSES) {
                return self.give_up(
                    Some(repeated.place),
                    &format!("this loop has not ended after {pass} passes, which is beyond the limit"),
                );
            }
            let marks = (self.state.loops.reads.len(), self.state.loops.indexed.len());
            self.state.loops.expected.push(if pass == 0 { Self::expected_passes(&plan) } else { 1 });
            self.run_pass(repeated, arms);
            self.state.loops.expected.pop();
            if pass > 0 {
                self.state.loops.reads.truncate(marks.0);
                self.state.loops.indexed.truncate(marks.1);
            }
            self.refund(budget);
        }
    }

    fn test(&mut self, repeated: &Loop, head: SourcePlace, arms: &mut Arms) {
        let goes_on = match self.test_of(repeated.condition, head) {
            Operand::Node(node) => self.decided(node),
            _ => self.flow.graph.boolean(false),
        };
        self.open_under(goes_on, arms);
    }

    fn run_pass(&mut self, repeated: &Loop, arms: &mut Arms) {
        self.count_unrolled(usize::from(repeated.body.is_empty()));
        self.statements(&repeated.body);
        if let Some(slot) = self.frame.jumps[Jump::Continue as usize] {
            let no = self.flow.graph.boolean(false);
            self.set(slot, no);
        }
        self.unless_jumped(arms);
        if let LoopKind::For { counter, next, .. } = repeated.kind {
            self.record(repeated.place, false);
            let value = self.evaluate(next);
            self.assign(counter, value, None);
        }
    }

    /// Loops have limits of their own, so their work does not count against that for calls.
    pub(super) fn refund(&mut self, budget: usize) {
        if self.session.budget > 0 {
            self.session.budget = budget;
        }
    }

    /// Counts statements that a loop or a copy has multiplied, and says whether they are within the limit.
    pub(super) fn count_unrolled(&mut self, statements: usize) -> bool {
        let loops = &mut self.state.loops;
        loops.statements += statements;
        if loops.statements > MAX_UNROLLED_STATEMENTS || loops.steps > MAX_UNROLLED_STEPS {
            let place = loops.within.map(|(place, _)| place);
            self.too_long(place, "the loops and arrays come");
        }
        self.session.budget > 0
    }

    fn too_long(&mut self, place: Option<SourcePlace>, what: &str) {
        let limit = format!("{MAX_UNROLLED_STATEMENTS} unrolled statements, or {MAX_UNROLLED_STEPS} operations");
        self.give_up(place, &format!("{what} to more than the limit of {limit}"));
    }
}
