//! History, breakpoints and `why`. There is no terminal in it.
//!
//! A [`timeline`] takes a runtime to any scan, by checkpoints and a log. A [`Debugger`] adds what
//! stops a run, the waves and the retain file, and carries out each [`Command`].

mod command;
mod complete;
mod execute;
mod frozen;
mod history;
mod level;
mod log;
mod opening;
mod packed;
mod past;
mod reload;
mod samples;
mod save;
mod stops;
mod test_run;
#[cfg(test)]
pub mod tests;
mod timeline;
mod ways;
mod why;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

pub use command::{COMMANDS, Command};
pub use complete::{completions, usage_of};
pub use execute::Reply;
pub use level::{Level, Opened};
pub use log::Log;
pub use opening::Opening;
pub use past::Past;
pub use stops::Stop;
pub use test_run::TestRun;
pub use timeline::Timeline;
pub use ways::{last_way, quote_way, remember_ways};
pub use why::{Inquiry, Reason, ReasonKind, copied_from, operand_of};

use crate::diagnostic::{Diagnostics, Result};
use crate::elaborate::Options;
use crate::load::Document;
use crate::netlist::NodeId;
use crate::retain::RetainFile;
use crate::runtime::listing::{Frame, Listing};
use crate::runtime::{Event, Runtime, Violation};
use crate::syntax::Expr;
use stops::Stops;

/// How many of the diagram's inputs and outputs are in the waves to begin with.
const FIRST_WAVES: usize = 8;
/// Up to this many cells of delays, a running diagram is compared with its scan before in every frame.
const SMALL_STATE: usize = 1 << 16;

/// A diagram before its first scan, and what is to be done to it.
pub struct Setup {
    pub subject: Subject,
    pub runtime: Runtime,
    pub script: Log,
    /// For the waves; with none, the inputs and outputs.
    pub watched: Vec<Arc<Expr>>,
    pub warnings: Diagnostics,
    pub test: Option<TestRun>,
}

/// What is being debugged.
pub struct Subject {
    /// The path or bundled name that it was opened by.
    pub name: PathBuf,
    pub document: Document,
    pub options: Options,
    /// The file that its script came from.
    pub table: Option<PathBuf>,
}

/// One cell of a watched expression.
#[derive(Clone, PartialEq)]
pub struct Wave {
    pub label: String,
    pub node: NodeId,
    pub cell: usize,
    /// The whole expression, to compile again after a reload.
    source: String,
}

pub struct Debugger {
    pub timeline: Timeline,
    pub subject: Subject,
    pub waves: Vec<Wave>,
    pub test: Option<TestRun>,
    stops: Stops,
    pub retain: Option<RetainFile>,
    /// The first `always` to fail in this future.
    first_failure: Option<Violation>,
    /// The last scan in which a changed diagram took over the run, or 0.
    reloaded_at: u64,
    budget: usize,
}

impl Debugger {
    /// The runtime has been restored from `retain` already.
    pub fn new(setup: Setup, retain: Option<RetainFile>) -> Debugger {
        Debugger::with_budget(setup, retain, history::DEFAULT_BUDGET)
    }

    /// With so many bytes for its history.
    pub fn with_budget(setup: Setup, retain: Option<RetainFile>, budget: usize) -> Debugger {
        let Setup { subject, runtime, script, watched, test, .. } = setup;
        let listing = Listing::new(runtime.netlist());
        let timeline = Timeline::new(runtime, listing.into(), script, budget);
        let (waves, stops) = (Vec::new(), Stops::default());
        let mut debugger =
            Debugger { timeline, subject, waves, test, stops, retain, first_failure: None, reloaded_at: 0, budget };
        // A grid that is too large for the waves is left out.
        watched.iter().for_each(|expr| _ = debugger.watch(expr));
        if debugger.waves.is_empty() {
            debugger.watch_inputs_and_outputs();
        }
        debugger
    }

    pub fn runtime(&self) -> &Runtime {
        &self.timeline.runtime
    }

    pub fn scan(&self) -> u64 {
        self.timeline.scan()
    }

    pub fn breakpoints(&self) -> usize {
        self.stops.breakpoints.len() + self.stops.lines.len()
    }

    /// The labels of the lines that pause the run.
    pub fn line_breakpoints(&self) -> Vec<String> {
        self.stops.lines.iter().map(|line| line.label.clone()).collect()
    }

    /// The first statement to run in the scan shown on one of those lines.
    pub fn statement_at_breakpoint(&self) -> Option<(Frame, usize)> {
        self.stops.line_run(&self.timeline).map(|(_, statement)| statement)
    }

    /// Logs events for the next scan, and tells whether that started a new future.
    pub fn drive(&mut self, events: &[Event]) -> bool {
        let (scan, branched) = (self.scan(), self.timeline.drive(events));
        self.first_failure.take_if(|failure| branched && failure.scan > scan);
        branched
    }

    /// Runs one scan, and tells if there is a reason to pause after it.
    pub fn advance(&mut self) -> Option<Stop> {
        self.timeline.step();
        let at_line = |(line, _): (&str, _)| Stop::Breakpoint(format!("break: {line} ran"));
        let stop =
            self.stops.check(&self.timeline.runtime).or_else(|| self.stops.line_run(&self.timeline).map(at_line));
        if let Some(Stop::Failed(violation)) = &stop {
            self.first_failure.get_or_insert_with(|| violation.clone());
        }
        stop
    }

    /// Keeps the scan shown, so that what the next one changes can stand out.
    pub fn keep_for_comparison(&mut self) {
        self.timeline.past.freeze(&self.timeline.runtime);
    }

    /// Whether [`Debugger::keep_for_comparison`] is cheap enough for every frame.
    pub fn is_small(&self) -> bool {
        let netlist = self.timeline.netlist();
        let cells = netlist.delays.iter().map(|delay| 64 + netlist.cells(delay.node) * delay.scans as usize);
        cells.take(SMALL_STATE / 64 + 1).sum::<usize>() <= SMALL_STATE
    }

    /// Shows the kept scan that is nearest to `scan`.
    pub fn goto(&mut self, scan: u64) {
        self.timeline.goto(scan);
        self.stops.rest_at(&self.timeline.runtime);
    }

    pub fn retain_file(&mut self) -> Option<&mut RetainFile> {
        self.retain.as_mut()
    }

    /// Saves the retained values if they have changed, or with `clock` in any case; never from the past.
    pub fn save_retained(&mut self, clock: bool) -> Result<()> {
        let Timeline { runtime, .. } = &self.timeline;
        match self.retain.as_mut().filter(|file| !self.timeline.is_past() && file.require_ownership().is_ok()) {
            Some(file) if clock && runtime.netlist().retains() => file.save(runtime),
            Some(file) => file.save_if_changed(runtime),
            None => Ok(()),
        }
    }

    /// Keeps the run for the next to go on with, along with the panel's values; with none, forgets it.
    pub fn leave_run(&mut self, values: Option<BTreeMap<String, String>>) -> Result<()> {
        self.retain.as_mut().map_or(Ok(()), |file| file.leave_run(&self.timeline.runtime, values))
    }

    fn watch_inputs_and_outputs(&mut self) {
        let netlist = self.timeline.netlist();
        let single = |signal: &_| netlist.signals[*signal].axis.is_none();
        let inputs: Vec<_> = netlist.root().inputs().filter(single).collect();
        let outputs = netlist.root().outputs().filter(single).take(FIRST_WAVES - inputs.len().min(FIRST_WAVES / 2));
        let mut signals: Vec<_> = outputs.collect();
        signals.extend(inputs.iter().take(FIRST_WAVES - signals.len()));
        let wave = |signal| {
            let label = netlist.signal_path(signal);
            Wave { source: label.clone(), label, node: netlist.signals[signal].node, cell: 0 }
        };
        self.waves = signals.into_iter().map(wave).collect();
        self.timeline.track(self.waves.iter().map(|wave| (wave.node, wave.cell)));
    }
}

/// The first message with its likely fix, for a place that has one line.
pub fn summary(diagnostics: &Diagnostics) -> String {
    let errors_first = diagnostics.0.iter().min_by_key(|diagnostic| diagnostic.code.is_warning());
    errors_first.map_or_else(String::new, |first| match &first.help {
        Some(help) => format!("{}; {help}", first.message),
        None => first.message.clone(),
    })
}
