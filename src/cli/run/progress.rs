//! Paces a long run: how many scans to do between two looks at the clock, and the progress bar.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::netlist::Netlist;

/// A batch of scans should take about this long, so that Ctrl-C is answered at once.
const BATCH_TIME: Duration = Duration::from_millis(20);
/// Idle cells cost nothing, and may all wake in any scan. So a batch is never more cell operations than this.
const MAX_BATCH_WORK: u64 = if cfg!(debug_assertions) { 1 << 24 } else { 1 << 29 };
/// A run that is over by then shows no bar.
const QUIET_TIME: Duration = Duration::from_millis(500);

pub struct Progress {
    total: Option<u64>,
    wants_bar: bool,
    bar: Option<ProgressBar>,
    started: Instant,
    batch_started: Instant,
    batch: u64,
    max_batch: u64,
}

impl Progress {
    /// `screen_is_free` is false while the trace itself scrolls down the terminal.
    pub fn new(netlist: &Netlist, total: Option<u64>, screen_is_free: bool) -> Progress {
        let now = Instant::now();
        let wants_bar = screen_is_free && io::stderr().is_terminal();
        let work: u64 = netlist.nodes.ids().map(|node| netlist.cells(node) as u64).sum();
        let max_batch = MAX_BATCH_WORK.div_ceil(work.max(1));
        Progress { max_batch, total, wants_bar, bar: None, started: now, batch_started: now, batch: 1 }
    }

    /// How many scans the next batch should have.
    pub fn batch(&self) -> u64 {
        self.batch
    }

    /// Ends a batch. Gives whether the run has gone on for long enough that someone may be waiting.
    pub fn reached(&mut self, scan: u64) -> bool {
        let now = Instant::now();
        let quick = now - self.batch_started < BATCH_TIME;
        self.batch = if quick { self.max_batch.min(self.batch * 2) } else { self.batch.div_ceil(2) };
        self.batch_started = now;
        let long = now - self.started >= QUIET_TIME;
        if long && self.wants_bar {
            self.bar.get_or_insert_with(|| new_bar(self.total, scan)).set_position(scan);
        }
        long
    }
}

fn new_bar(total: Option<u64>, scan: u64) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total), "scan {human_pos} of {human_len} {bar:20} {percent}%, {eta} left"),
        None => (ProgressBar::no_length(), "scan {human_pos}"),
    };
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear).with_position(scan);
    bar.reset_eta();
    bar
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::load::Document;

    #[test]
    fn idle_scans_never_earn_a_batch_that_busy_ones_could_not_end_soon() {
        let yaml = "blocks: {g: {type: DELAY, grid: [1024, 1024], INIT: DINT#0, IN: 'g[index] + 1', EN: FALSE}}";
        let (netlist, _) = Document::from_text("a.yaml", yaml).unwrap().netlist(&Default::default()).unwrap();
        let mut progress = Progress::new(&netlist, None, false);
        (0..100).for_each(|scan| _ = progress.reached(scan));
        assert!(progress.batch() << 20 <= MAX_BATCH_WORK);
    }
}
