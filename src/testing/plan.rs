//! Binds a test to its diagram: every name is resolved and every value typed before a scan runs.

use std::sync::Arc;

use super::condition::{Comparison, Condition};
use super::explore::Search;
use super::given::{Given, Turns};
use super::step::{MAX_WAIT, Scans, Step};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result, did_you_mean};
use crate::elaborate::{self, ProbeOptions};
use crate::netlist::{InputId, Netlist, Probe, SignalId, Target};
use crate::runtime::Runtime;
use crate::syntax::testing::{
    Assignment, Expectation, ExploreDecl, SnapshotDecl, StepDecl, StepScans, TestDecl, bad_test,
};
use crate::syntax::{Expr, Name, Setting};
use crate::value::Type;

const EXPLORED_SCANS: u64 = 1_000;

pub struct Plan {
    pub steps: Vec<Step>,
    pub snapshot: Option<Vec<Probe>>,
    pub search: Option<Search>,
    pub warnings: Diagnostics,
}

impl Plan {
    pub fn new(test: &TestDecl, runtime: &mut Runtime) -> Result<Plan> {
        let mut planner = Planner { runtime, tolerance: test.tolerance, found: Diagnostics::default(), scanned: false };
        // A proof may have rules of its own, and checks the label itself.
        let has_own_rules = test.prove.as_ref().is_some_and(|prove| !prove.always.is_empty());
        planner.each(test.fails.iter().filter(|_| !has_own_rules), |planner, label| planner.check_label(label));
        let steps = planner.each(&test.steps, Planner::step);
        if let Some(step) = test.steps.last()
            && !(planner.scanned || planner.found.has_errors() || test.vectors.is_some() || test.searches())
        {
            planner.found.push(bad_test(&step.span, "this test runs no scan", "add a step such as `run: 1`"));
        }
        let snapshot = planner.each(&test.snapshot, Planner::snapshot).pop();
        let search = planner.each(&test.explore, Planner::search).pop();
        if planner.found.has_errors() {
            Err(planner.found)
        } else {
            Ok(Plan { steps, snapshot, search, warnings: planner.found })
        }
    }
}

/// The input of the diagram that a path names, and which of its cells.
pub fn input(netlist: &Netlist, path: &Expr) -> Result<(InputId, Target)> {
    let target = elaborate::target(netlist, path)?;
    let Some(input) = netlist.input_of(target.signal) else {
        let message = format!("`{}` is not an input of the diagram", path.text.value);
        return Err(bad_test(&path.text.span, message, "a test can pin any other signal with `force`").into());
    };
    Ok((input, target))
}

struct Planner<'a> {
    runtime: &'a mut Runtime,
    tolerance: f64,
    found: Diagnostics,
    /// Whether the steps so far run a scan.
    scanned: bool,
}

impl Planner<'_> {
    /// Binds what it can, and keeps the errors of the rest.
    fn each<I, T>(&mut self, items: impl IntoIterator<Item = I>, bind: impl Fn(&mut Self, I) -> Result<T>) -> Vec<T> {
        items.into_iter().filter_map(|item| bind(self, item).map_err(|errors| self.found.append(errors)).ok()).collect()
    }

    fn check_label(&self, label: &Name) -> Result<()> {
        let rules = &self.runtime.netlist().rules;
        if rules.iter().any(|rule| rule.label.key == label.key) {
            return Ok(());
        }
        let help = did_you_mean(&label.text, rules.iter().map(|rule| &rule.label.text));
        let help = help.unwrap_or_else(|| "`fails` takes the label of an entry under `always`".into());
        Err(bad_test(&label.span, format!("no `always` is labelled \"{label}\""), help).into())
    }

    fn step(&mut self, step: &StepDecl) -> Result<Step> {
        let set = self.each(&step.set, |planner, set| {
            let (id, target) = input(planner.runtime.netlist(), &set.path)?;
            let values = planner.given(set, &target)?;
            Ok((id, target.cells, values))
        });
        let unforce = self.each(&step.unforce, |planner, path| planner.target(path));
        let force = self.each(&step.force, |planner, force| {
            let target = planner.target(&force.path)?;
            let values = planner.given(force, &target)?;
            Ok((target, values))
        });
        let scans = self.each(&step.scans, Planner::scans).pop();
        let runs = !step.operations.is_empty() || (step.scans.is_some() && !matches!(scans, Some(Scans::Run(0))));
        self.scanned |= runs;
        if step.turns > 1 && !runs {
            return Err(bad_test(&step.span, "this step is repeated, but runs no scan", "give it `run: 1`").into());
        }
        let expect = self.each(&step.expect, Planner::condition);
        if !(self.scanned || expect.is_empty() && step.shows.is_empty()) {
            self.scanned = true;
            let key = if expect.is_empty() { "shows" } else { "expect" };
            let message = format!("`{key}` judges the last scan, and none has run yet");
            return Err(bad_test(&step.span, message, "put `run: 1` before it").into());
        }
        Ok(Step {
            set,
            unforce,
            force,
            operations: step.operations.clone(),
            scans: scans.unwrap_or(Scans::Run(0)),
            expect,
            shows: step.shows.clone(),
            turns: step.turns,
            span: step.span.clone(),
        })
    }

    fn scans(&mut self, scans: &StepScans) -> Result<Scans> {
        Ok(match scans {
            StepScans::One => Scans::Run(1),
            StepScans::Run(length) => Scans::Run(self.length(length)?),
            StepScans::Wait { until, within } => {
                let until = self.observed(until);
                Scans::Wait(until, within.as_ref().map_or(Ok(MAX_WAIT), |within| self.length(within))?.max(1))
            }
            StepScans::Hold { expect, length } => Scans::Hold(self.observed(expect), self.some_length(length)?),
        })
    }

    /// A number of scans, or a time rounded up to whole scans.
    fn length(&self, length: &Arc<Expr>) -> Result<u64> {
        let netlist = self.runtime.netlist();
        let read = |ty| elaborate::constant(netlist, &Setting::Expr(Arc::clone(length)), ty, 1);
        let scans = match read(Type::Time) {
            Ok(time) => u64::try_from(time[0].as_integer()).ok().map(|time| time.div_ceil(netlist.cycle as u64)),
            Err(errors) if errors.0.iter().any(|error| error.code == Code::UnknownName) => return Err(errors),
            Err(_) => read(Type::Lint).ok().and_then(|scans| u64::try_from(scans[0].as_integer()).ok()),
        };
        let help = "give a number of scans, such as 20, or a time, such as 1.5s";
        scans.ok_or_else(|| bad_test(&length.text.span, "this is not a length of time", help).into())
    }

    fn some_length(&self, length: &Arc<Expr>) -> Result<u64> {
        match self.length(length)? {
            0 => Err(bad_test(&length.text.span, "this would judge no scan", "make it one scan or longer").into()),
            scans => Ok(scans),
        }
    }

    /// Conditions that are judged in every scan.
    fn observed(&mut self, expectations: &[Expectation]) -> Vec<Condition> {
        let conditions = self.each(expectations, Planner::condition);
        conditions.iter().for_each(|condition| self.runtime.observe(condition.probe.node));
        conditions
    }

    fn condition(&mut self, expectation: &Expectation) -> Result<Condition> {
        let (expr, ty) = match expectation {
            Expectation::Holds(expr) => (expr, Some(Type::Bool)),
            Expectation::Equals(assignment) => (&assignment.path, None),
        };
        let probe = self.runtime.probe(expr, &ProbeOptions { ty, ..ProbeOptions::default() })?;
        let comparison = match expectation {
            Expectation::Holds(_) => None,
            Expectation::Equals(assignment) => {
                Some(Comparison { values: self.turns(assignment, probe.ty, probe.cells())?, tolerance: self.tolerance })
            }
        };
        Ok(Condition { expr: Arc::clone(expr), probe, comparison })
    }

    fn turns(&self, assignment: &Assignment, ty: Type, cells: usize) -> Result<Turns> {
        let typed = assignment.values.iter().map(|value| elaborate::constant(self.runtime.netlist(), value, ty, cells));
        Ok(Turns(typed.collect::<Result<_>>()?))
    }

    fn given(&mut self, assignment: &Assignment, target: &Target) -> Result<Turns<Given>> {
        let (ty, cells) = (self.type_of(target.signal), target.cells.len());
        let given = assignment.values.iter().map(|value| Given::new(self.runtime, value, ty, cells, self.scanned));
        Ok(Turns(given.collect::<Result<_>>()?))
    }

    fn target(&self, path: &Expr) -> Result<Target> {
        elaborate::target(self.runtime.netlist(), path)
    }

    fn type_of(&self, signal: SignalId) -> Type {
        let netlist = self.runtime.netlist();
        netlist.nodes[netlist.signals[signal].node].ty
    }

    fn snapshot(&mut self, snapshot: &SnapshotDecl) -> Result<Vec<Probe>> {
        if !snapshot.watched.is_empty() {
            return Ok(
                self.each(&snapshot.watched, |planner, expr| planner.runtime.probe(expr, &ProbeOptions::default()))
            );
        }
        let outputs = self.runtime.netlist().outputs();
        if outputs.is_empty() {
            return Err(
                bad_test(&snapshot.span, "the diagram has no outputs to record", "list the signals instead").into()
            );
        }
        Ok(outputs)
    }

    fn search(&mut self, explore: &ExploreDecl) -> Result<Search> {
        let netlist = self.runtime.netlist();
        if netlist.rules.is_empty() && explore.reach.is_empty() {
            let warning = Diagnostic::new(Code::NothingToJudge, "`explore` has no `always` rule to judge by");
            self.found.push(warning.at(&explore.span).help("state what must hold in every scan under `always`"));
        }
        let inputs = match &explore.inputs[..] {
            [] => netlist.inputs.entries().map(|(id, input)| (id, (0..input.init.cells()).collect())).collect(),
            paths => self.each(paths, |planner, path| {
                input(planner.runtime.netlist(), path).map(|(id, target)| (id, target.cells))
            }),
        };
        let scans = explore.scans.as_ref().map_or(Ok(EXPLORED_SCANS), |scans| self.some_length(scans))?;
        let mut search = Search::new(self.runtime.netlist(), inputs, explore, scans);
        // Only now, so that the numbers in them do not change the runs.
        let options = ProbeOptions { ty: Some(Type::Bool), ..ProbeOptions::default() };
        search.reach =
            self.each(&explore.reach, |planner, item| Ok((Arc::clone(item), planner.runtime.probe(item, &options)?)));
        Ok(search)
    }
}
