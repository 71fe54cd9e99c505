//! Runs scans against the clock, a slice at a time, and does the chores that go by the clock.

use std::time::{Duration, Instant};

use super::{App, RunMode, Tone};
use crate::debugger::{Stop, summary};
use crate::diagnostic::Result;
use crate::tui::action::PaneId;
use crate::tui::pane::Pane;

const FRAME: Duration = Duration::from_millis(33);
/// Frames come this often for a moment after a key, so that its effect shows at once.
const QUICK_FRAME: Duration = Duration::from_millis(12);
const QUICK_FOR: Duration = Duration::from_millis(120);
/// While a player's screen stays the same, scans are run in batches this far apart.
const IDLE_FRAME: Duration = Duration::from_millis(200);
/// The longest that scans run before keys are looked at.
const SLICE: Duration = Duration::from_millis(25);
/// How often files are looked at, and how often retained values are saved.
const FILE_PERIOD: Duration = Duration::from_millis(200);
const SAVE_PERIOD: Duration = Duration::from_millis(500);

pub struct Clock {
    last_input: Instant,
    last_frame: Instant,
    files_due: Instant,
    /// `None` while nothing can have changed since the last save.
    save_due: Option<Instant>,
    /// The last batch of scans changed nothing on the screen.
    is_idle: bool,
    /// The user has acted since the run was last kept for resuming.
    is_run_unsaved: bool,
}

impl Clock {
    pub fn new(now: Instant) -> Clock {
        Clock {
            last_input: now,
            last_frame: now,
            files_due: now + FILE_PERIOD,
            save_due: None,
            is_idle: false,
            is_run_unsaved: false,
        }
    }

    /// Notes that the user did something.
    pub fn touch(&mut self) {
        (self.last_input, self.is_run_unsaved) = (Instant::now(), true);
        self.save_due.get_or_insert(self.last_input + SAVE_PERIOD);
    }

    fn next_frame(&self) -> Instant {
        let usual = if self.is_idle { IDLE_FRAME } else { FRAME };
        self.last_frame + if self.last_frame < self.last_input + QUICK_FOR { QUICK_FRAME } else { usual }
    }
}

impl App {
    /// When [`App::tick`] next has something to do; never, for a paused diagram that is in no file.
    pub fn deadline(&self) -> Option<Instant> {
        let files = (!self.files.is_empty()).then_some(self.clock.files_due);
        let answer = self.panes.why.as_ref().filter(|pane| pane.is_searching()).map(|_| Instant::now() + FRAME);
        [self.scans_due(), files, self.clock.save_due, answer].into_iter().flatten().min()
    }

    fn scans_due(&self) -> Option<Instant> {
        match self.run {
            RunMode::Paused => None,
            RunMode::Paced if self.pace.next_due() > self.clock.last_frame => {
                Some(self.pace.next_due().max(self.clock.next_frame()))
            }
            RunMode::Paced | RunMode::To(_) | RunMode::Again(_) => Some(self.clock.last_frame),
        }
    }

    /// Does what is due, and tells whether the screen may have changed.
    pub fn tick(&mut self, now: Instant) -> bool {
        let runs = self.scans_due().is_some_and(|due| due <= now);
        if runs {
            self.clock.last_frame = now;
            self.clock.save_due.get_or_insert(now + SAVE_PERIOD);
            let was_playing = self.is_playing_plainly() && self.message.is_none();
            self.run_slice(now);
            let (runtime, panel) = (self.debugger.runtime(), &self.panes.panel);
            self.clock.is_idle = was_playing
                && self.is_playing_plainly()
                && self.message.is_none()
                && !(panel.is_stale(runtime) || panel.is_held_up(runtime));
        }
        let is_file_time = self.clock.files_due <= now;
        let reloads = is_file_time && self.files.have_changed();
        if is_file_time {
            self.clock.files_due = now + FILE_PERIOD;
        }
        if reloads {
            self.reload();
        }
        let failed_to_save = self.clock.save_due.take_if(|due| *due <= now).is_some() && !self.save_retained();
        let is_answered = self.panes.why.as_mut().is_some_and(|pane| pane.collect(Duration::ZERO));
        (runs && !self.clock.is_idle) || reloads || failed_to_save || is_answered
    }

    /// Whether a player has the screen, and nothing but the panel is moving on it.
    pub(super) fn is_playing_plainly(&self) -> bool {
        self.is_with_player() && self.run == RunMode::Paced
    }

    fn run_slice(&mut self, now: Instant) {
        let due = match self.run {
            RunMode::To(scan) | RunMode::Again(scan) => scan.saturating_sub(self.debugger.scan()),
            _ => self.pace.due(now),
        };
        let compares = self.places.iter().any(|&(pane, _)| pane != PaneId::Panel) && self.debugger.is_small();
        let (end, mut done, mut batch) = (Instant::now() + SLICE, 0, 1);
        // The clock is read once a batch, and the last scan is kept apart so that its changes show.
        while done + 1 < due && self.run != RunMode::Paused && Instant::now() < end {
            let count = batch.min(due - 1 - done);
            done += (0..count).take_while(|_| self.run_scan()).count() as u64;
            batch += batch / 4 + 1;
        }
        if done < due && self.run != RunMode::Paused {
            if compares {
                self.debugger.keep_for_comparison();
            }
            self.run_scan();
            done += 1;
        }
        self.pace.ran(done);
        if matches!(self.run, RunMode::To(scan) | RunMode::Again(scan) if scan <= self.debugger.scan()) {
            self.pause();
        }
    }

    /// Tells whether to go on.
    pub(super) fn run_scan(&mut self) -> bool {
        let mut actions = Vec::new();
        self.panes.panel.before_scan(self.debugger.runtime(), self.debugger.timeline.is_past(), &mut actions);
        if !actions.is_empty() {
            self.update_all(actions);
        }
        self.has_just_failed = false;
        let is_new = !self.debugger.timeline.is_past();
        if is_new {
            self.take_writes();
        }
        let stop = self.debugger.advance();
        if is_new {
            self.publish();
        }
        match stop {
            None => return true,
            Some(Stop::Breakpoint(_)) if matches!(self.run, RunMode::To(_)) => return true,
            Some(Stop::Breakpoint(text)) => {
                self.say(Tone::Warning, text);
                if let Some((source, statement)) =
                    self.panes.source.as_mut().zip(self.debugger.statement_at_breakpoint())
                {
                    source.show(self.debugger.timeline.netlist(), statement);
                    self.panes.shows_source = true;
                }
            }
            Some(Stop::Failed(violation)) => {
                self.has_just_failed = true;
                let first = if self.is_with_player() { "tab, then " } else { "" };
                self.say(Tone::Error, format!("{violation}; {first}w tells why"));
            }
        }
        self.pause();
        false
    }

    pub(super) fn start(&mut self, run: RunMode) {
        self.run = run;
        self.pace.start(Instant::now());
    }

    pub(super) fn pause(&mut self) {
        if std::mem::replace(&mut self.run, RunMode::Paused) != RunMode::Paused {
            self.debugger.goto(self.debugger.scan());
        }
    }

    pub(super) fn step(&mut self) {
        self.run = RunMode::Paused;
        self.debugger.keep_for_comparison();
        self.run_scan();
    }

    /// Pauses at a scan. One that has not run yet is run up to, past any breakpoints.
    pub(super) fn goto(&mut self, scan: u64) {
        self.save_retained();
        let (shown, oldest) = (self.debugger.scan(), self.debugger.timeline.history.oldest());
        (self.run, self.has_just_failed) = (RunMode::Paused, false);
        self.debugger.goto(scan);
        if self.debugger.scan() != shown {
            self.panes.panel.jumped(self.debugger.runtime());
        }
        if scan < oldest {
            self.say(Tone::Warning, format!("the history starts at scan {oldest}"));
        } else if scan > self.debugger.scan() {
            self.run_up_to(RunMode::To(scan));
        }
    }

    pub(super) fn run_up_to(&mut self, run: RunMode) {
        self.start(run);
        // A short way is done with before the next key is read.
        self.run_slice(Instant::now());
    }

    /// Tells whether all went well.
    pub(super) fn save_retained(&mut self) -> bool {
        self.save(false).map_err(|errors| self.say(Tone::Error, summary(&errors))).is_ok()
    }

    /// Brings the retain file up to date; at the `end` of a run, its clock too.
    pub fn save(&mut self, end: bool) -> Result<()> {
        self.debugger.retain_file().into_iter().for_each(|file| self.panes.panel.remember(file));
        self.debugger.save_retained(end)?;
        if self.playing && (end || self.clock.is_run_unsaved) && !self.debugger.timeline.is_past() {
            let (runtime, panel) = (self.debugger.runtime(), &self.panes.panel);
            // The last key may not have had its effect yet.
            self.clock.is_run_unsaved =
                self.clock.last_frame < self.clock.last_input + QUICK_FOR || panel.is_held_up(runtime);
            let values = panel.values_to_resume(runtime).filter(|_| runtime.violations().is_empty());
            self.debugger.leave_run(values)?;
        }
        Ok(())
    }
}
