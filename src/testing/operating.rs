//! The parts of a step that work a panel: `keys`, `click` and `shows`.

use super::bench::Bench;
use super::failure::{Failure, Progress, Stop};
use super::step::MAX_WAIT;
use crate::diagnostic::Span;
use crate::runtime::Event;
use crate::syntax::Text;
use crate::syntax::testing::Operation;

impl Bench {
    /// Presses and clicks, and runs up to the first scan that has seen it all.
    pub(super) fn operate(&mut self, operations: &[Operation], step: &Span) -> Progress {
        if operations.is_empty() {
            return Ok(());
        }
        self.run_up_to(2)?;
        for operation in operations {
            let mut outcome = self.attempt(operation);
            if !matches!(outcome, Ok(Some(_))) {
                // It may be meant for what the keys before it bring up.
                self.settle(step)?;
                outcome = self.attempt(operation);
            }
            let events = outcome.map_err(|message| self.panel_failure(step, message))?;
            events.into_iter().flatten().for_each(|event| self.apply(event));
        }
        self.settle(step)
    }

    fn attempt(&mut self, operation: &Operation) -> std::result::Result<Option<Vec<Event>>, String> {
        let screen = self.screen.as_mut().ok_or("no panel is open")?;
        match operation {
            Operation::Key(key) => Ok(screen.press(&self.runtime, *key)),
            Operation::Click(click) => screen.click(&self.runtime, click).map(Some),
        }
    }

    fn settle(&mut self, step: &Span) -> Progress {
        for _ in 0..=MAX_WAIT {
            if !self.screen.as_ref().is_some_and(|screen| screen.is_busy(&self.runtime)) {
                return Ok(());
            }
            self.run(1)?;
        }
        Err(self.panel_failure(step, format!("the panel's queue did not empty within {MAX_WAIT} scans")))
    }

    pub(super) fn judge_shown(&mut self, wanted: &[Text]) -> Progress {
        if wanted.is_empty() {
            return Ok(());
        }
        let lines = self.panel_lines();
        let Some(missing) = wanted.iter().find(|text| !lines.iter().any(|line| line.contains(text.value.trim())))
        else {
            return Ok(());
        };
        Err(self.panel_failure(&missing.span, format!("expected the panel to show \"{}\"", missing.value.trim())))
    }

    fn panel_lines(&mut self) -> Vec<String> {
        self.screen.as_mut().map(|screen| screen.lines(&self.runtime)).unwrap_or_default()
    }

    fn panel_failure(&mut self, span: &Span, message: String) -> Stop {
        let details = self.panel_lines().iter().map(|line| format!("| {line}").trim_end().into()).collect();
        Stop::Failed(Failure { scan: Some(self.runtime.scan_number()), span: span.clone(), message, details })
    }
}
