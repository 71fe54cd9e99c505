//! Starts each scan on time, and keeps count of those that are not.

use std::thread;
use std::time::{Duration, Instant};

use crate::diagnostic::{Code, Diagnostic, Diagnostics, counted};
use crate::runtime::{Interrupt, Pace};

/// Scans that are later than this are not made up for.
const MAX_BACKLOG: Duration = Duration::from_secs(1);
/// The longest sleep between looks for an interrupt.
const POLL: Duration = Duration::from_millis(50);
/// The summary counts the scans that start later than this.
const PROMPT: Duration = Duration::from_millis(2);

pub struct Timekeeper {
    cycle: i64,
    /// From the end of scan 1, which also compiles the diagram.
    pace: Option<Pace>,
    late: u64,
    /// Scans that ended after the next was due.
    overruns: u64,
    worst: Duration,
    dropped: Duration,
    warn: fn(&Diagnostics),
}

impl Timekeeper {
    pub fn new(cycle: i64, warn: fn(&Diagnostics)) -> Timekeeper {
        Timekeeper { cycle, pace: None, late: 0, overruns: 0, worst: Duration::ZERO, dropped: Duration::ZERO, warn }
    }

    /// Sleeps until the next scan is due. Gives `false` if an interrupt comes first.
    pub fn wait(&mut self, interrupt: &Interrupt) -> bool {
        while !interrupt.is_raised() {
            let Some(pace) = &self.pace else { return true };
            let now = Instant::now();
            if now >= pace.next_due() {
                self.begin(now);
                return true;
            }
            thread::sleep(POLL.min(pace.next_due() - now));
        }
        false
    }

    fn begin(&mut self, now: Instant) {
        let Some(pace) = &mut self.pace else { return };
        let lateness = now - pace.next_due();
        self.worst = self.worst.max(lateness);
        self.late += u64::from(lateness > PROMPT);
        if lateness > MAX_BACKLOG {
            // Once only: a diagram that is too slow would otherwise fill the pipe, and then wait for it.
            if self.dropped.is_zero() {
                let message = format!("the scans are {lateness:.1?} behind, and that backlog is dropped");
                let warning = Diagnostic::new(Code::Backlog, message).note("`NOW` has fallen behind the wall clock");
                (self.warn)(&warning.into());
            }
            self.dropped += lateness;
            pace.start(now);
        }
    }

    pub fn scanned(&mut self) {
        let now = Instant::now();
        let pace = self.pace.get_or_insert_with(|| Pace::new(self.cycle, now));
        pace.ran(1);
        self.overruns += u64::from(now > pace.next_due());
    }

    pub fn summary(&self, scans: u64) -> String {
        let (scans, overruns) = (counted(scans as usize, "scan"), counted(self.overruns as usize, "overrun"));
        let (worst, late) = (self.worst.as_secs_f64() * 1e3, self.late);
        let dropped = if self.dropped.is_zero() { String::new() } else { format!(", {:.1?} dropped", self.dropped) };
        format!("{scans}, {overruns}, worst lateness {worst:.2} ms, {late} over {} ms{dropped}", PROMPT.as_millis())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// When the next scan is due after one that began so many milliseconds late, counted from its beginning.
    fn after_stall(milliseconds: u64) -> (bool, String) {
        let mut clock = Timekeeper::new(10_000_000, |warning| assert!(warning.to_string().contains("W222")));
        clock.scanned();
        let begun = clock.pace.as_ref().unwrap().next_due() + Duration::from_millis(milliseconds);
        clock.begin(begun);
        (clock.pace.as_ref().unwrap().next_due() < begun, clock.summary(2))
    }

    #[test]
    fn a_short_stall_is_made_up_for_and_a_long_one_is_dropped() {
        assert_eq!(after_stall(900), (true, "2 scans, 0 overruns, worst lateness 900.00 ms, 1 over 2 ms".into()));
        let (catches_up, summary) = after_stall(1500);
        assert!(!catches_up && summary.ends_with(", 1.5s dropped"), "{summary}");
    }
}
