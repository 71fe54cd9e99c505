//! Tries the cheapest reading of a puzzle first, has it searched, and has the result replayed.

use std::time::Duration;

use super::game::{BackLink, Game, Halt};
use super::moves::{Moves, Solution};
use super::position::{reduced, run_in};
use super::puzzle::Puzzle;
use super::start::Replay;
use super::turns::{SearchEnd, take_turns};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::engine::EngineKind;
use crate::proof::meter::Meter;
use crate::proof::settle::Wish;
use crate::proof::words::{Clocks, System, Term};
use crate::runtime::Runtime;

/// A solution that was found in time may be replayed for this long, even past the timeout or Ctrl-C.
const REPLAY_GRACE: Duration = Duration::from_secs(3);

pub enum Outcome {
    Solved(Solution),
    Impossible,
    /// With what stood in the way.
    Unknown(&'static str),
}

#[derive(Clone, Copy, Default)]
pub struct Knowledge {
    /// No solution has fewer moves than this.
    pub at_least: u64,
    /// How many the largest search has held.
    pub positions: usize,
    /// Some position never stops changing, so each scan is a move.
    pub counts_scans: bool,
}

pub struct SolveReport {
    pub outcome: Outcome,
    pub known: Knowledge,
}

impl SolveReport {
    pub fn is_fewest(&self) -> bool {
        matches!(&self.outcome, Outcome::Solved(solution) if solution.moves.len() as u64 == self.known.at_least)
    }
}

struct Solver<'a> {
    puzzle: &'a Puzzle,
    wish: Wish,
    meter: &'a Meter,
    report: &'a mut dyn FnMut(Knowledge),
    known: Knowledge,
    clocks: Clocks,
    /// Rules make positions larger and seldom matter, so they wait until a solution breaks one.
    heeds_rules: bool,
}

impl Puzzle {
    pub fn solve(&self, wish: Wish, meter: &Meter, report: &mut dyn FnMut(Knowledge)) -> Result<SolveReport> {
        let engine = if self.question.opening_scans == 0 { EngineKind::Reference } else { EngineKind::Auto };
        let [opened, later] = [0, 1].map(|epoch| self.opened(engine, epoch, meter));
        if let Some(violation) = opened.violations().first() {
            let message = format!("a rule is broken before the first move, in {violation}");
            return Err(Diagnostic::new(Code::Usage, message).into());
        }
        let known = Knowledge::default();
        let mut solver = Solver { puzzle: self, wish, meter, report, known, clocks: Clocks::Ages, heeds_rules: false };
        loop {
            solver.known = Knowledge { counts_scans: solver.known.counts_scans, ..known };
            let attempt =
                if meter.must_stop() { Some(solver.unknown("")) } else { solver.attempt([&opened, &later])? };
            if let Some(outcome) = attempt {
                return Ok(SolveReport { outcome, known: solver.known });
            }
        }
    }
}

impl Solver<'_> {
    /// `None` asks for another, with a finer reading of the puzzle.
    fn attempt(&mut self, start: [&Runtime; 2]) -> Result<Option<Outcome>> {
        let (puzzle, settles) = (self.puzzle, !self.known.counts_scans);
        let Ok((system, movers)) = puzzle.lower(start, self.heeds_rules) else {
            return Ok(Some(self.unknown("it reads too large a part of the diagram")));
        };
        let moves = Moves::new(&puzzle.side().netlist, movers)?;
        let (system, mut wait) = if settles { run_in(system, self.meter) } else { (system.simplified(), 0) };
        let system = reduced(&system).with_clocks(self.clocks, puzzle.question.cycle());
        let new_game = |system: &System| Game::new(system, &moves, settles, self.meter);
        // A `closer` that cannot be worked out must not cost the verdict.
        let unguided = || system.cone(&[system.outputs[0], system.outputs[1], Term::FALSE]);
        let mut game =
            match new_game(&system).or_else(|reason| puzzle.closer.map_or(Err(reason), |_| new_game(&unguided()))) {
                Ok(game) => game,
                Err(reason) => return Ok(Some(self.unknown(reason))),
            };
        let mut first = None;
        let end = match game.begin(&mut |row, link, _| first = Some((row.to_vec(), link))).map(|()| first) {
            Ok(Some((row, link))) => {
                wait += u64::from(link.wait);
                take_turns(&mut game, &row, self.wish, self.meter, |at_least, positions| {
                    self.known = Knowledge { at_least, positions: self.known.positions.max(positions), ..self.known };
                    (self.report)(self.known);
                })
            }
            Ok(None) => SearchEnd::Exhausted,
            Err(Halt::Won(link)) => {
                wait += u64::from(link.wait);
                SearchEnd::Won(Vec::new())
            }
            Err(halt) => SearchEnd::Halted(halt),
        };
        match end {
            SearchEnd::Won(path) => {
                let waits =
                    |link: &BackLink| moves.describe(link.played, std::mem::replace(&mut wait, link.wait.into()));
                let moves = path.iter().map(waits).collect();
                return Ok(self.replayed(Solution { moves, last_wait: wait }));
            }
            SearchEnd::Exhausted if !game.has_moved && !self.heeds_rules => {
                let message = format!("no first move meets what is assumed: {}", puzzle.question.assumed().join("; "));
                return Err(Diagnostic::new(Code::Usage, message).into());
            }
            SearchEnd::Exhausted => return Ok(Some(Outcome::Impossible)),
            SearchEnd::Halted(Halt::Restless) => self.known.counts_scans = true,
            SearchEnd::Halted(Halt::Escaped) if self.clocks == Clocks::Ages => self.clocks = Clocks::Stopped,
            SearchEnd::Halted(Halt::Escaped) => self.clocks = Clocks::Exact,
            SearchEnd::Halted(_) | SearchEnd::OutOfMemory => {
                return Ok(Some(self.unknown("too large for the memory budget")));
            }
        }
        Ok(None)
    }

    fn replayed(&mut self, solution: Solution) -> Option<Outcome> {
        match self.puzzle.replay(&solution, &self.meter.extended(REPLAY_GRACE)) {
            Replay::Met => Some(Outcome::Solved(solution)),
            Replay::BreaksRule if !std::mem::replace(&mut self.heeds_rules, true) => None,
            _ => {
                self.known.at_least = 0;
                Some(self.unknown("the moves that were found could not be replayed"))
            }
        }
    }

    fn unknown(&self, reason: &'static str) -> Outcome {
        Outcome::Unknown(match (self.meter.is_interrupted(), self.meter.must_stop()) {
            (true, _) => "interrupted",
            (_, true) => "out of time",
            _ => reason,
        })
    }
}
