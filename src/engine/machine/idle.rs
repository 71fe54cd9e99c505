//! When to look for idle time. A forecast costs many scans, so each that fails puts the next off for longer.

use super::forecast::Forecast;
use super::ring::Ring;
use super::storage::Storage;
use crate::engine::graph::Var;

/// The scans that it takes for what happened at the end of a leap to come to rest, as a rule.
const SETTLING: u64 = 8;
/// The first and the longest wait, in times the cost of a forecast.
const FIRST_WAIT: u64 = 8;
const MAX_WAIT: u64 = 256;

pub struct Idle {
    forecast: Option<Forecast>,
    /// The shortest leap that is worth a forecast.
    min_leap: u64,
    /// Scans until the next may be made.
    countdown: u64,
    wait: u64,
    /// How long the last forecast holds, if it was made in this scan.
    horizon: Option<u64>,
}

impl Idle {
    /// An `eager` one leaps whenever it can, whatever that costs.
    pub fn new(forecast: Option<Forecast>, eager: bool) -> Idle {
        let min_leap = forecast.as_ref().map_or(u64::MAX, |forecast| if eager { 0 } else { forecast.cost });
        let wait = min_leap.saturating_mul(FIRST_WAIT);
        Idle { forecast, min_leap, countdown: wait, wait, horizon: None }
    }

    /// Call whenever the state has moved on, by so many scans.
    #[inline]
    pub fn note_scans(&mut self, scans: u64) {
        (self.countdown, self.horizon) = (self.countdown.saturating_sub(scans), None);
    }

    #[inline]
    pub fn is_due(&self, limit: u64) -> bool {
        self.countdown == 0 && limit >= self.min_leap
    }

    /// How many of the next `limit` scans to run before asking again.
    #[inline]
    pub fn stretch(&self, limit: u64) -> u64 {
        if limit < self.min_leap { limit } else { self.countdown.clamp(1, limit) }
    }

    /// How many of the next `limit` scans can be leapt over with `steady` staying as they are.
    pub fn scans(&mut self, storage: &Storage, rings: &[Ring], cycle: i64, limit: u64, steady: &[Var]) -> u64 {
        let is_due = self.is_due(limit);
        let Some(forecast) = self.forecast.as_mut().filter(|_| is_due) else { return 0 };
        let horizon = *self.horizon.get_or_insert_with(|| forecast.make(storage, rings, cycle));
        let scans = steady
            .iter()
            .fold(horizon, |scans, &var| if scans == 0 { 0 } else { scans.min(forecast.stays(storage, var)) });
        if scans >= self.min_leap {
            return scans.min(limit);
        }
        self.wait = (2 * self.wait).min(self.min_leap * MAX_WAIT);
        self.countdown = self.wait;
        0
    }

    /// No further than [`Idle::scans`] has just given.
    pub fn leap(&mut self, storage: &mut Storage, scans: u64) {
        self.forecast.iter().for_each(|forecast| forecast.advance(storage, scans));
        self.wait = SETTLING.min(self.min_leap);
        self.countdown = if self.horizon.take() == Some(scans) { self.wait } else { 0 };
    }
}
