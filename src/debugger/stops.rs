//! What pauses a run: breakpoints, and an `always` that fails.

use super::timeline::Timeline;
use crate::netlist::Probe;
use crate::runtime::listing::{Frame, SourceLine};
use crate::runtime::{Runtime, Violation};
use crate::value::{Type, Value};

/// While one rule stays broken the others are still judged in each scan, up to this many cells.
const MAX_RULE_CELLS: usize = 256;

pub enum Stop {
    Breakpoint(String),
    Failed(Violation),
}

/// One value: a BOOL stops the run as it becomes TRUE, anything else as it changes.
pub struct Breakpoint {
    pub probe: Probe,
    was: Value,
}

#[derive(Default)]
pub struct Stops {
    pub breakpoints: Vec<Breakpoint>,
    /// Each pauses the run in every scan in which it runs.
    pub lines: Vec<SourceLine>,
    /// The rules that the scan before broke.
    broken: Vec<usize>,
}

impl Stops {
    pub fn add(&mut self, runtime: &mut Runtime, probe: Probe) {
        runtime.observe(probe.node);
        self.breakpoints.push(Breakpoint { was: resting_value(runtime, &probe), probe });
    }

    /// Call after a jump, so that only what happens from there on stops the run.
    pub fn rest_at(&mut self, runtime: &Runtime) {
        for breakpoint in &mut self.breakpoints {
            breakpoint.was = resting_value(runtime, &breakpoint.probe);
        }
        self.broken = runtime.violations().iter().map(|violation| violation.rule).collect();
    }

    /// Call after each scan.
    pub fn check(&mut self, runtime: &Runtime) -> Option<Stop> {
        let mut hit = None;
        for Breakpoint { probe, was } in &mut self.breakpoints {
            let value = runtime.read(probe.node, 0);
            if std::mem::replace(was, value) != value && (value.is_true() || probe.ty != Type::Bool) {
                hit.get_or_insert_with(|| Stop::Breakpoint(format!("break: {} is {value}", probe.label)));
            }
        }
        self.newly_failed(runtime).map(Stop::Failed).or(hit)
    }

    /// The first of the lines that ran in the scan shown, with its statement.
    pub fn line_run(&self, timeline: &Timeline) -> Option<(&str, (Frame, usize))> {
        self.lines.iter().find_map(|line| Some((&*line.label, line.first_run(&timeline.listing, &timeline.runtime)?)))
    }

    fn newly_failed(&mut self, runtime: &Runtime) -> Option<Violation> {
        let netlist = runtime.netlist();
        if !runtime.read(netlist.broken?, 0).is_true() {
            self.broken.clear();
            return None;
        }
        let cells = || netlist.rules.iter().map(|rule| netlist.cells(rule.broken)).sum::<usize>();
        if !self.broken.is_empty() && cells() > MAX_RULE_CELLS {
            return None;
        }
        let violations = runtime.violations();
        let before = std::mem::replace(&mut self.broken, violations.iter().map(|found| found.rule).collect());
        violations.into_iter().find(|violation| !before.contains(&violation.rule))
    }
}

/// Before scan 1 nothing is TRUE yet, whatever scan 1 is going to give.
fn resting_value(runtime: &Runtime, probe: &Probe) -> Value {
    match (runtime.scan_number(), probe.ty) {
        (0, Type::Bool) => Value::boolean(false),
        _ => runtime.read(probe.node, 0),
    }
}
