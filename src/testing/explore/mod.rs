//! `explore`: seeded random inputs, in search of a scan that breaks an `always`.

mod domain;
mod player;
mod random;
mod reach;
mod shrink;
mod stimulus;
mod thresholds;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::bench::Bench;
use super::failure::Progress;
use crate::diagnostic::counted;
use crate::engine::EngineKind;
use crate::netlist::{InputId, Netlist, Probe};
use crate::runtime::{Event, Latches, Runtime};
use crate::syntax::Expr;
use crate::syntax::testing::ExploreDecl;
use crate::value::Value;
use domain::Domain;
use player::Player;
use thresholds::Thresholds;

pub struct Search {
    runs: u64,
    scans: u64,
    /// Of the inputs, if it is not `SEED`.
    seed: Option<u64>,
    pub reach: Vec<(Arc<Expr>, Probe)>,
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
struct InputChange {
    scan: u64,
    input: usize,
    cell: usize,
    value: Value,
}

/// Events that break a rule, and the scan in which they do.
struct Finding {
    events: Vec<InputChange>,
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
        Search { runs: if inputs.is_empty() { 1 } else { decl.runs }, scans, seed: None, reach: Vec::new(), inputs }
    }

    pub fn overrule(&mut self, runs: Option<u64>, seed: Option<u64>) {
        self.runs = runs.filter(|_| !self.inputs.is_empty()).unwrap_or(self.runs);
        self.seed = seed;
    }

    /// `100 runs of 50 scans`.
    pub fn extent(&self) -> String {
        format!("{} of {}", counted(self.runs, "run"), counted(self.scans, "scan"))
    }

    /// Searches from where the bench stands. If a run breaks a rule, the bench then goes through
    /// what is left of that run after shrinking.
    pub fn run(&self, bench: &mut Bench, engine: EngineKind, notes: &mut Vec<String>) -> Progress {
        bench.meter.iter_mut().for_each(|meter| meter.detach(&mut bench.runtime));
        let mut conditions = reach::conditions(self, &mut bench.runtime);
        let (own, mut held) = (conditions.len(), vec![false; conditions.len()]);
        if let Some(meter) = &bench.meter {
            conditions.extend(&meter.conditions);
            held.extend(&meter.held);
        }
        let (netlist, start) = (bench.runtime.netlist(), bench.runtime.checkpoint());
        let new_player = |held: Vec<bool>| {
            let mut runtime = Runtime::new(netlist.clone(), start.drive.seed, engine);
            let latches = Latches::new(&mut runtime, conditions.clone(), held);
            Player { search: self, start: &start, runtime, latches }
        };
        let held: Vec<AtomicBool> = held.into_iter().map(AtomicBool::new).collect();
        let so_far = || held.iter().map(|held| held.load(Relaxed)).collect::<Vec<_>>();
        let play = |player: &mut Player, run| {
            let finding = player.find(run);
            player.latches.prune(&mut player.runtime);
            let news = held.iter().zip(&player.latches.held).filter(|(known, found)| **found && !known.load(Relaxed));
            news.for_each(|(known, _)| known.store(true, Relaxed));
            finding
        };
        let runs = (0..self.runs).into_par_iter().map_init(|| new_player(so_far()), play);
        // Which runs were played beside the one that found something is a matter of timing, so none of them counts.
        if let Some(finding) = runs.find_map_first(|found| found) {
            let finding = shrink::shrink(&mut new_player(vec![true; conditions.len()]), finding);
            return self.go_through(bench, finding);
        }
        let held = so_far();
        bench.meter.iter_mut().for_each(|meter| meter.held = held[own..].to_vec());
        notes.extend(reach::states_not_entered(self, bench.runtime.netlist(), &held));
        reach::judge(self, &held)
    }

    fn go_through(&self, bench: &mut Bench, Finding { events, scan, .. }: Finding) -> Progress {
        let before = bench.runtime.scan_number();
        for event in events {
            bench.run_up_to(before + event.scan)?;
            bench.apply(self.event(event));
        }
        bench.run_up_to(before + scan + 1)
    }

    fn event(&self, InputChange { input, cell, value, .. }: InputChange) -> Event {
        Event::set(self.inputs[input].id, cell, value)
    }
}
