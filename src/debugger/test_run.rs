//! The test that a run repeats, and the questions that `why` can be asked.

use super::command::{expression, usage};
use super::execute::whole_grid;
use super::{Debugger, Inquiry};
use crate::diagnostic::Result;
use crate::elaborate;
use crate::netlist::Target;
use crate::syntax::Expr;

/// How a test went. Its sets and forces are the run's script.
#[derive(Clone)]
pub struct TestRun {
    /// The last scan that it ran.
    pub scans: u64,
    /// The scan at which it failed, and why.
    pub failure: Option<(u64, String)>,
    /// The expression that was not as expected, and its first such cell.
    pub missed: Option<(String, usize)>,
}

impl Debugger {
    /// Whether a rule, or what the test expects, fails in the scan shown.
    pub fn has_failure(&self) -> bool {
        self.missed().is_some() || !self.runtime().violations().is_empty()
    }

    /// Explains the rule that the scan shown breaks, or else what the test expected of it.
    pub(super) fn why_failed(&mut self) -> Result<Inquiry> {
        if let Some(violation) = self.runtime().violations().first() {
            return Ok(Inquiry::of_rule(&self.timeline, violation.rule, violation.cell));
        }
        let nothing = || usage("no `always` or `expect` fails in this scan").help("write :why PATH");
        let ((text, cell), message) = self.missed().ok_or_else(nothing)?;
        self.why_cell(&expression(&text)?, Some(cell), &message)
    }

    /// `cell` picks one, if the expression is a grid.
    pub(super) fn why_cell(&mut self, expr: &Expr, cell: Option<usize>, remark: &str) -> Result<Inquiry> {
        let netlist = self.timeline.netlist();
        if let Ok(Target { signal, cells }) = elaborate::target(netlist, expr)
            && let Some(&cell) = cell.or((cells.len() == 1).then_some(0)).and_then(|cell| cells.get(cell))
        {
            return Ok(Inquiry::of_value(&self.timeline, (netlist.signals[signal].node, cell), "", remark));
        }
        let probe = self.probe(expr)?;
        let cell = cell.or(probe.shape.is_none().then_some(0)).ok_or_else(|| whole_grid(&probe))?;
        let label = match probe.shape {
            Some(shape) => format!("({}){}", probe.label, shape.subscript(cell)),
            None if expr.terms.len() > 1 => format!("({})", probe.label),
            None => probe.label,
        };
        Ok(Inquiry::of_value(&self.timeline, (probe.node, cell), &label, remark))
    }

    /// With the test's message.
    fn missed(&self) -> Option<((String, usize), String)> {
        let test = self.test.as_ref()?;
        let (_, message) = test.failure.as_ref().filter(|(scan, _)| *scan == self.scan())?;
        Some((test.missed.clone()?, message.clone()))
    }
}
