//! Takes the screen to where the action is: at the start, at a test's verdict, and at the last move.

use super::{App, RunMode, Tone};
use crate::debugger::{Level, Opened, Stop};
use crate::tui::action::PaneId;
use crate::tui::pane::Pane;

/// The most scans that are run for a `view`'s `after`, or for what waits in the panel's queue.
const MAX_WAIT: u64 = 10_000;

impl App {
    /// Runs the test if there is one, and otherwise the scans that the diagram's `view` passes over.
    pub fn begin_watching(&mut self) {
        if self.debugger.test.is_some() {
            return self.run_test();
        }
        let Some(after) = self.opening.after.clone() else { return };
        let holds = |app: &App| app.debugger.runtime().read(after.node, 0).is_true();
        if self.run_while(|app| !holds(app)) && !holds(self) {
            self.say(Tone::Warning, format!("the view waits for {}, which has not come true yet", after.label));
        }
    }

    /// Runs all of a test's scans, and pauses at a breakpoint, at its failure or at its end.
    pub(super) fn run_test(&mut self) {
        let Some(test) = self.debugger.test.clone() else { return };
        let (last, mut hit) = (test.failure.as_ref().map_or(test.scans, |&(scan, _)| scan), None);
        for scan in 1..=test.scans {
            if let Some(Stop::Breakpoint(text)) = self.debugger.advance().filter(|_| scan < last) {
                hit.get_or_insert((scan, text));
            }
        }
        self.goto(hit.as_ref().map_or(last, |&(scan, _)| scan));
        self.has_just_failed = self.debugger.has_failure();
        let advice = if self.has_just_failed { "; w tells why" } else { "" };
        match (test.failure, hit) {
            (Some((scan, _)), Some((_, hit))) => {
                self.say(Tone::Warning, format!("{hit}; the test fails in scan {scan}"))
            }
            (None, Some((_, hit))) => self.say(Tone::Success, format!("{hit}; the test passes")),
            (Some((_, cause)), None) => self.say(Tone::Error, format!("the test fails here: {cause}{advice}")),
            (None, None) => self.say(Tone::Success, "the test passes, and this is its last scan"),
        }
    }

    /// Pauses on the cells, in the last scan that was given an input.
    pub(super) fn show_last_move(&mut self) {
        if !self.debugger.timeline.is_past() {
            // A jump would drop the keys and clicks that wait their turn.
            self.run_while(|app| app.panes.panel.is_held_up(app.debugger.runtime()));
        }
        self.show_cells();
        match self.debugger.timeline.last_input() {
            _ if self.has_just_failed => {}
            Some(scan) => {
                let way_back = if self.playing { ", and 4 returns to the game" } else { "" };
                self.say(Tone::Plain, format!("the last move: . steps on, the comma steps back{way_back}"));
                self.goto(scan);
            }
            None => {
                self.pause();
                self.say(Tone::Plain, "no input has been set yet");
            }
        }
    }

    /// For a player, who leaves the panel to see inside. Logic with no cells runs on, to be seen live.
    pub(super) fn leave_game(&mut self) {
        match self.run {
            _ if self.main_level().axis(self.debugger.timeline.netlist()).is_none() => self.focus = PaneId::Diagram,
            // A breakpoint or a rule has chosen the scan.
            RunMode::Paused => self.show_cells(),
            _ => self.show_last_move(),
        }
    }

    /// Takes the game up where it was left.
    pub(super) fn return_to_game(&mut self) {
        self.focus = PaneId::Panel;
        if self.debugger.timeline.is_past() {
            self.debugger.goto(self.debugger.timeline.past.latest);
            // After a restart, some of the game has yet to run on the new logic.
            while self.debugger.timeline.is_past() {
                self.debugger.advance();
            }
            self.has_just_failed = false;
            self.panes.panel.jumped(self.debugger.runtime());
        }
        self.start(RunMode::Paced);
    }

    fn main_level(&self) -> Level {
        let netlist = self.debugger.timeline.netlist();
        if self.opening.level.axis(netlist).is_some() { self.opening.level.clone() } else { Level::main(netlist) }
    }

    fn show_cells(&mut self) {
        let level = self.main_level();
        self.focus = PaneId::Diagram;
        if level.subject != Opened::Top {
            self.panes.diagram.open(self.debugger.timeline.netlist(), &level);
        }
    }

    /// Leaves the run paused, and tells whether nothing else stopped it.
    fn run_while(&mut self, condition: impl Fn(&App) -> bool) -> bool {
        self.start(RunMode::Paced);
        for _ in 0..MAX_WAIT.min(self.debugger.timeline.reach()) {
            if !condition(self) {
                break;
            }
            if !self.run_scan() {
                return false;
            }
        }
        self.pause();
        true
    }
}
