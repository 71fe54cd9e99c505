//! Checkpoints and the log of events, from which any scan can be run again, within a memory budget.

use std::collections::VecDeque;
use std::sync::Arc;

use super::log::Log;
use super::packed::Packed;
use crate::runtime::Runtime;

pub const DEFAULT_BUDGET: usize = 256 << 20;
const FIRST_INTERVAL: u64 = 128;

#[derive(Clone)]
pub struct History {
    pub log: Log,
    /// Events up to this scan are not in the log.
    pub logged_after: u64,
    /// Whether scans have gone to keep within the budget.
    pub trimmed: bool,
    /// Never empty. All but the first lie at multiples of `interval`.
    checkpoints: VecDeque<Arc<Packed>>,
    interval: u64,
    /// Checkpoints are never further apart than this, so that going back stays quick.
    widest: u64,
    checkpoint_bytes: usize,
    budget: usize,
}

impl History {
    /// Starts at the scan in which the runtime rests.
    pub fn new(runtime: &Runtime, budget: usize, widest: u64) -> History {
        let first = Arc::new(Packed::new(runtime));
        History {
            log: Log::default(),
            logged_after: 0,
            trimmed: false,
            checkpoint_bytes: first.bytes,
            checkpoints: VecDeque::from([first]),
            interval: FIRST_INTERVAL,
            widest,
            budget,
        }
    }

    pub fn oldest(&self) -> u64 {
        self.checkpoints[0].scan()
    }

    pub fn bytes(&self) -> usize {
        self.checkpoint_bytes + self.log.bytes()
    }

    /// The last checkpoint up to a scan, or else the oldest.
    pub fn nearest(&self, scan: u64) -> &Packed {
        &self.checkpoints[self.checkpoints.partition_point(|kept| kept.scan() <= scan).saturating_sub(1)]
    }

    /// Call after each scan that has not run before.
    pub fn note(&mut self, runtime: &Runtime) {
        if runtime.scan_number() & (self.interval - 1) == 0 {
            let packed = Packed::new(runtime);
            self.checkpoint_bytes += packed.bytes;
            self.checkpoints.push_back(Arc::new(packed));
        }
        while self.bytes() > self.budget && self.checkpoints.len() > 1 {
            self.make_room();
        }
    }

    pub fn forget_after(&mut self, scan: u64) {
        self.log.forget_after(scan);
        self.keep(|kept| kept <= scan);
    }

    /// The log is small beside the checkpoints as a rule, and goes last: all of it is needed to save a run.
    fn make_room(&mut self) {
        let log_is_large = self.log.bytes() > self.budget / 2;
        if self.interval * 2 <= self.widest && !log_is_large {
            self.interval *= 2;
            let (oldest, interval) = (self.oldest(), self.interval);
            return self.keep(|kept| kept == oldest || kept % interval == 0);
        }
        self.checkpoint_bytes -= self.checkpoints.pop_front().map_or(0, |gone| gone.bytes);
        self.trimmed = true;
        if log_is_large {
            self.logged_after = self.oldest();
            self.log.forget_up_to(self.logged_after);
        }
    }

    fn keep(&mut self, wanted: impl Fn(u64) -> bool) {
        self.checkpoints.retain(|kept| wanted(kept.scan()));
        self.checkpoint_bytes = self.checkpoints.iter().map(|kept| kept.bytes).sum();
    }
}
