//! Plays the runs of a search.

use super::stimulus::Stimulus;
use super::{Finding, InputChange, Search};
use crate::runtime::{Checkpoint, Latches, Runtime};

/// A runtime that starts afresh for each list of events.
pub(super) struct Player<'a> {
    pub search: &'a Search,
    pub start: &'a Checkpoint,
    pub runtime: Runtime,
    /// What the runs are watched for.
    pub latches: Latches,
}

impl Player<'_> {
    pub fn find(&mut self, run: u64) -> Option<Finding> {
        let (search, seed) = (self.search, self.search.seed.unwrap_or(self.start.drive.seed));
        let scan = self.play(Stimulus::new(search, seed, run), search.scans)?;
        let events = Stimulus::new(search, seed, run).take_while(|event| event.scan <= scan).collect();
        Some(Finding { events, scan, rule: self.runtime.violations().first()?.rule })
    }

    /// The first of `scans` scans that breaks a rule, if any does.
    pub fn play(&mut self, mut events: impl Iterator<Item = InputChange>, scans: u64) -> Option<u64> {
        let Player { search, start, runtime, latches } = self;
        latches.restore(runtime, start);
        let done = |runtime: &Runtime| runtime.scan_number() - start.drive.scan;
        let broken = events.any(|event| {
            let broken = runtime.run(event.scan - 1 - done(runtime), None);
            search.event(event).apply(runtime);
            broken
        });
        (broken || runtime.run(scans - done(runtime), None)).then(|| done(runtime))
    }

    pub fn breaks(&self, rule: usize) -> bool {
        self.runtime.violations().iter().any(|violation| violation.rule == rule)
    }
}
