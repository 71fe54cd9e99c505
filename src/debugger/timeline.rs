//! A runtime that can be taken to any scan that it has run.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::history::History;
use super::log::Log;
use super::packed::Packed;
use super::past::Past;
use crate::engine::Forces;
use crate::netlist::{Netlist, NodeId};
use crate::runtime::listing::Listing;
use crate::runtime::{Change, Event, Runtime};

/// How far short of its goal a long replay leaves a checkpoint, for the steps back that tend to follow.
const NEARBY: u64 = 32;

pub struct Timeline {
    pub runtime: Runtime,
    pub history: History,
    pub past: Past,
    /// The lines of the projects that the diagram was imported from.
    pub listing: Arc<Listing>,
    /// Events from options, a table or a test. Unlike the log, they hold in every future.
    pub script: Log,
    /// Whether retained values were there before scan 1.
    pub began_with_state: bool,
    /// The last scan of a run that an earlier version of the diagram made, and that the log repeats.
    pub replay_end: u64,
    nearby: Option<Packed>,
    /// Nobody waits for this fork any longer, so it runs no more scans.
    cancelled: Arc<AtomicBool>,
    /// Cell operations in a scan, as written: a measure of its cost that is the same on every machine.
    work: u64,
}

impl Timeline {
    pub fn new(mut runtime: Runtime, listing: Arc<Listing>, script: Log, budget: usize) -> Timeline {
        super::remember_ways(&mut runtime);
        let netlist = runtime.netlist();
        let work = netlist.nodes.ids().map(|node| netlist.cells(node) as u64).fold(1, u64::saturating_add);
        let history = History::new(&runtime, budget, ((1 << 25) / work).clamp(512, 1 << 16));
        let began_with_state = runtime.scan_number() == 0 && runtime.now() != 0;
        let past = Past::new(&mut runtime);
        let cancelled = Arc::default();
        Timeline {
            runtime,
            history,
            past,
            listing,
            script,
            began_with_state,
            replay_end: 0,
            nearby: None,
            cancelled,
            work,
        }
    }

    /// A way to make a copy on another thread, in the scan that is shown here.
    pub fn fork(&self, cancelled: Arc<AtomicBool>) -> impl FnOnce() -> Timeline + Send + use<> {
        let (twin, history, script) = (self.runtime.twin(), self.history.clone(), self.script.clone());
        let (scan, latest, listing) = (self.scan(), self.past.latest, Arc::clone(&self.listing));
        move || {
            let mut fork = Timeline { history, cancelled, ..Timeline::new(twin(), listing, script, 0) };
            fork.past.latest = latest;
            fork.history.nearest(scan.saturating_sub(1)).restore(&mut fork.runtime);
            fork.compare_at(scan);
            fork
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    pub fn netlist(&self) -> &Netlist {
        self.runtime.netlist()
    }

    /// The scan that is shown.
    pub fn scan(&self) -> u64 {
        self.runtime.scan_number()
    }

    /// The last scan of the run.
    pub fn end(&self) -> u64 {
        self.past.latest.max(self.replay_end)
    }

    pub fn is_past(&self) -> bool {
        self.scan() < self.end()
    }

    /// The last scan of the run in which an input was set, apart from what the script sets at the start.
    pub fn last_input(&self) -> Option<u64> {
        let last = |log: &Log| log.up_to(self.end()).rev().find(|(_, event)| matches!(event.change, Change::Set(_)));
        let scripted = last(&self.script).filter(|&(scan, _)| scan > 1);
        scripted.into_iter().chain(last(&self.history.log)).map(|(scan, _)| scan).max()
    }

    /// How many scans can be run again without a wait that a user would mind.
    pub fn reach(&self) -> u64 {
        ((1 << 34) / self.work).clamp(256, 100_000)
    }

    pub fn events_at(&self, scan: u64) -> impl Iterator<Item = Event> + '_ {
        self.script.at(scan).chain(self.history.log.at(scan))
    }

    /// Logs events for the next scan. In the past that starts a new future, and gives `true`,
    /// unless they are what happened then anyway.
    pub fn drive(&mut self, events: &[Event]) -> bool {
        let scan = self.scan();
        let branches = self.is_past();
        if events.is_empty() || (branches && self.history.log.at(scan + 1).eq(events.iter().copied())) {
            return false;
        }
        if branches {
            self.history.forget_after(scan);
            self.past.forget_after(scan);
            (self.nearby, self.replay_end) = (None, 0);
        }
        events.iter().for_each(|&event| self.history.log.add(scan + 1, event));
        branches
    }

    /// The forces that the next scan will have.
    pub fn next_forces(&self) -> Forces {
        let (netlist, mut forces) = (self.netlist(), self.runtime.forces().clone());
        for event in self.events_at(self.scan() + 1) {
            let key = (netlist.signals[event.signal(netlist)].node, event.cell());
            match event.change {
                Change::Set(_) => None,
                Change::Force(_) => forces.insert(key, event.value(netlist).bits()),
                Change::Unforce(_) => forces.remove(&key),
            };
        }
        forces
    }

    /// Runs the next scan, with the events that it has.
    pub fn step(&mut self) {
        let next = self.scan() + 1;
        for event in self.script.at(next).chain(self.history.log.at(next)) {
            event.apply(&mut self.runtime);
        }
        self.runtime.scan();
        if next > self.past.latest {
            self.history.note(&self.runtime);
        }
        self.past.record(&self.runtime);
    }

    /// Shows the kept scan that is nearest to `scan`, with all that the screen needs of those before.
    pub fn goto(&mut self, scan: u64) {
        let scan = scan.clamp(self.history.oldest(), self.past.latest);
        self.sample_around(scan);
        self.compare_at(scan);
    }

    /// Goes to a kept scan by way of the one before, so that the two can be compared.
    pub fn compare_at(&mut self, scan: u64) {
        if scan <= self.history.oldest().max(1) || self.past.has_frozen(scan - 1) {
            return self.travel(scan);
        }
        self.travel(scan - 1);
        if !self.is_cancelled() {
            self.past.freeze(&self.runtime);
            self.step();
        }
    }

    /// Goes to a kept scan by the shortest way.
    pub fn travel(&mut self, scan: u64) {
        let kept = self.history.nearest(scan);
        let nearby = self.nearby.as_ref().filter(|nearby| (kept.scan()..=scan).contains(&nearby.scan()));
        let start = nearby.unwrap_or(kept);
        if !(start.scan().saturating_sub(NEARBY)..=scan).contains(&self.scan()) {
            start.restore(&mut self.runtime);
        }
        let is_far = self.scan() + 2 * NEARBY < scan;
        while self.scan() < scan && !self.is_cancelled() {
            self.step();
            if is_far && self.scan() + NEARBY == scan {
                self.nearby = Some(Packed::new(&self.runtime));
            }
        }
    }

    /// Records cells from now on, and finds out what they were lately.
    pub fn track(&mut self, cells: impl IntoIterator<Item = (NodeId, usize)>) {
        for (node, cell) in cells {
            self.past.track(&mut self.runtime, node, cell);
        }
        self.goto(self.scan());
    }

    /// Runs scans again for the samples that lack a scan or those just before it.
    fn sample_around(&mut self, scan: u64) {
        let (oldest, span) = (self.history.oldest(), self.reach() / 4);
        let start = scan.saturating_sub(span).max(oldest);
        if self.past.restart_lacking(scan.saturating_sub(span / 4).max(oldest) + 1..=scan, start) {
            self.travel(start);
            for _ in start..(scan + span / 4).min(self.past.latest) {
                self.step();
            }
        }
    }
}
