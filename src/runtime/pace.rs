//! How fast scans run against the clock on the wall.

use std::time::{Duration, Instant};

/// Scans a second, for the speeds below real time.
const SLOW: [u32; 9] = [1, 2, 5, 10, 20, 50, 200, 1000, 5000];
/// Multiples of real time.
const FAST: [u32; 7] = [1, 2, 5, 10, 30, 100, 1000];
/// A run that is later than this stops trying to catch up.
const PATIENCE: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Speed {
    PerSecond(u32),
    Times(u32),
    FlatOut,
}

pub struct Pace {
    /// From the slowest.
    speeds: Vec<Speed>,
    chosen: usize,
    cycle: Duration,
    /// When the next scan is due.
    next: Instant,
}

impl Pace {
    /// At real time, for a cycle in nanoseconds.
    pub fn new(cycle: i64, now: Instant) -> Pace {
        let cycle = Duration::from_nanos(cycle.max(1) as u64);
        let slow = SLOW.into_iter().filter(|&rate| cycle.saturating_mul(rate) < Duration::from_secs(1));
        let mut speeds: Vec<Speed> = slow.map(Speed::PerSecond).collect();
        let chosen = speeds.len();
        speeds.extend(FAST.map(Speed::Times).into_iter().chain([Speed::FlatOut]));
        Pace { speeds, chosen, cycle, next: now }
    }

    pub fn change(&mut self, steps: isize, now: Instant) {
        self.chosen = self.chosen.saturating_add_signed(steps).min(self.speeds.len() - 1);
        self.next = self.next.min(now + self.period());
    }

    /// Makes the next scan due at once.
    pub fn start(&mut self, now: Instant) {
        self.next = now;
    }

    pub fn next_due(&self) -> Instant {
        self.next
    }

    /// How many scans should have run by now.
    pub fn due(&mut self, now: Instant) -> u64 {
        let Some(late) = now.checked_duration_since(self.next) else { return 0 };
        if late > PATIENCE {
            self.next = now - PATIENCE;
        }
        let overdue = late.min(PATIENCE).as_nanos().checked_div(self.period().as_nanos());
        overdue.map_or(u64::MAX, |overdue| overdue as u64 + 1)
    }

    pub fn ran(&mut self, scans: u64) {
        self.next += self.period().saturating_mul(scans.min(u32::MAX.into()) as u32);
    }

    pub fn is_real_time(&self) -> bool {
        self.speeds[self.chosen] == Speed::Times(1)
    }

    pub fn label(&self) -> String {
        match self.speeds[self.chosen] {
            Speed::PerSecond(1) => "1 scan/s".into(),
            Speed::PerSecond(rate) => format!("{rate} scans/s"),
            Speed::Times(1) => "real time".into(),
            Speed::Times(factor) => format!("{factor}x"),
            Speed::FlatOut => "flat out".into(),
        }
    }

    fn period(&self) -> Duration {
        match self.speeds[self.chosen] {
            Speed::PerSecond(rate) => Duration::from_secs(1) / rate,
            Speed::Times(factor) => self.cycle / factor,
            Speed::FlatOut => Duration::ZERO,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEN_MS: i64 = 10_000_000;

    fn scans_in_ten_seconds(steps: isize) -> u64 {
        let start = Instant::now();
        let mut pace = Pace::new(TEN_MS, start);
        pace.change(steps, start);
        let frames = (0..=303).map(|frame| {
            let due = pace.due(start + Duration::from_millis(33) * frame);
            pace.ran(due);
            due
        });
        frames.sum()
    }

    #[test]
    fn uneven_frames_keep_the_rate() {
        assert_eq!([0, 1, -1, -99].map(scans_in_ten_seconds), [1000, 2000, 500, 10]);
    }

    #[test]
    fn a_long_stall_is_not_made_up_for() {
        let start = Instant::now();
        assert_eq!(Pace::new(TEN_MS, start).due(start + Duration::from_secs(60)), 51);
    }

    #[test]
    fn the_fastest_has_no_limit() {
        let mut pace = Pace::new(TEN_MS, Instant::now());
        pace.change(99, Instant::now());
        assert_eq!((pace.due(Instant::now()), &*pace.label()), (u64::MAX, "flat out"));
    }
}
