//! A panel under test. Drawing it is the terminal program's job, so the caller supplies the [`Screen`].

use super::bench::{Action, Bench, Progress, Stop};
use super::failure::Failure;
use super::plan::MAX_WAIT;
use crate::diagnostic::{Result, Span};
use crate::elaborate::Project;
use crate::runtime::Runtime;
use crate::syntax::Text;
use crate::syntax::panel::Key;
use crate::syntax::testing::{Click, Operation};

pub type OpenScreen = fn(&Project, &mut Runtime) -> Result<Box<dyn Screen>>;

/// A panel with no terminal. What it does to the diagram, it gives back as actions.
pub trait Screen {
    /// `None` if the panel has no use for the key at present.
    fn press(&mut self, runtime: &Runtime, key: Key) -> Option<Vec<Action>>;

    /// The error says why there is nothing to click.
    fn click(&mut self, runtime: &Runtime, click: &Click) -> std::result::Result<Vec<Action>, String>;

    fn before_scan(&mut self, runtime: &Runtime) -> Vec<Action>;

    fn after_scan(&mut self, runtime: &Runtime);

    /// Whether a key or click has yet to be seen by a scan.
    fn is_busy(&self, runtime: &Runtime) -> bool;

    fn lines(&mut self, runtime: &Runtime) -> Vec<String>;
}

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
            let actions = outcome.map_err(|message| self.panel_failure(step, message))?;
            actions.into_iter().flatten().for_each(|action| self.apply(action));
        }
        self.settle(step)
    }

    fn attempt(&mut self, operation: &Operation) -> std::result::Result<Option<Vec<Action>>, String> {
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
