//! `explore`: seeded random inputs, in search of a scan that breaks an `always`.

mod domain;
mod random;
mod shrink;
mod stimulus;
mod thresholds;

use rayon::prelude::*;

use super::bench::{Action, Bench, Progress};
use crate::engine::EngineKind;
use crate::netlist::{InputId, Netlist};
use crate::runtime::{Checkpoint, Runtime};
use crate::syntax::tests::ExploreDecl;
use crate::value::Value;
use domain::Domain;
use stimulus::Stimulus;
use thresholds::Thresholds;

pub struct Search {
    pub runs: u64,
    pub scans: u64,
    inputs: Vec<Driven>,
}

/// An input that the search changes.
struct Driven {
    id: InputId,
    pulse: bool,
    cells: Vec<usize>,
    domain: Domain,
}

/// A value for a cell of one of [`Search::inputs`]. Scans count from the start of the search.
#[derive(Clone, Copy)]
struct Event {
    scan: u64,
    input: usize,
    cell: usize,
    value: Value,
}

/// Events that break a rule, and the scan in which they do.
struct Finding {
    events: Vec<Event>,
    scan: u64,
    rule: usize,
}

impl Search {
    pub fn new(netlist: &Netlist, inputs: Vec<(InputId, Vec<usize>)>, decl: &ExploreDecl, scans: u64) -> Search {
        let mut thresholds = Thresholds::new(netlist);
        let driven = |(id, cells)| Driven {
            id,
            pulse: netlist.inputs[id].pulse,
            cells,
            domain: Domain::new(netlist, &netlist.inputs[id], &mut thresholds, decl.out_of_range),
        };
        let mut inputs: Vec<Driven> = inputs.into_iter().map(driven).collect();
        inputs.sort_by_cached_key(|input| netlist.signals[netlist.inputs[input.id].signal].name.to_lowercase());
        // With nothing to vary, every run would be the same.
        Search { runs: if inputs.is_empty() { 1 } else { decl.runs }, scans, inputs }
    }

    /// Searches from where the bench stands. If a run breaks a rule, the bench then goes through
    /// what is left of that run after shrinking.
    pub fn run(&self, bench: &mut Bench, engine: EngineKind) -> Progress {
        let (netlist, start) = (bench.runtime.netlist(), bench.runtime.checkpoint());
        let (seed, before) = (start.drive.seed, start.drive.scan);
        let new_player =
            || Player { search: self, start: &start, runtime: Runtime::new(netlist.clone(), seed, engine) };
        let first = (0..self.runs)
            .into_par_iter()
            .map_init(new_player, |player, run| player.find(run))
            .find_map_first(|found| found);
        let Some(finding) = first else { return Ok(()) };
        let Finding { events, scan, .. } = shrink::shrink(&mut new_player(), finding);
        for event in events {
            bench.run_up_to(before + event.scan)?;
            bench.apply(self.action(event));
        }
        bench.run_up_to(before + scan + 1)
    }

    fn action(&self, Event { input, cell, value, .. }: Event) -> Action {
        Action::Set { input: self.inputs[input].id, cell, value }
    }
}

/// A runtime that starts afresh for each list of events.
struct Player<'a> {
    search: &'a Search,
    start: &'a Checkpoint,
    runtime: Runtime,
}

impl Player<'_> {
    fn find(&mut self, run: u64) -> Option<Finding> {
        let (search, seed) = (self.search, self.start.drive.seed);
        let scan = self.play(Stimulus::new(search, seed, run), search.scans)?;
        let events = Stimulus::new(search, seed, run).take_while(|event| event.scan <= scan).collect();
        Some(Finding { events, scan, rule: self.runtime.violations().first()?.rule })
    }

    /// The first of `scans` scans that breaks a rule, if any does.
    fn play(&mut self, mut events: impl Iterator<Item = Event>, scans: u64) -> Option<u64> {
        let Player { search, start, runtime } = self;
        runtime.restore(start);
        let done = |runtime: &Runtime| runtime.scan_number() - start.drive.scan;
        let broken = events.any(|event| {
            let broken = runtime.run(event.scan - 1 - done(runtime), None);
            search.action(event).apply(runtime);
            broken
        });
        (broken || runtime.run(scans - done(runtime), None)).then(|| done(runtime))
    }

    fn breaks(&self, rule: usize) -> bool {
        self.runtime.violations().iter().any(|violation| violation.rule == rule)
    }
}
