//! `hint: true`: looks for a solution on another thread, and plays its first move.

use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;
use std::time::{Duration, Instant};

use crate::diagnostic::{Result, counted};
use crate::netlist::InputId;
use crate::proof::solve::{Outcome, Puzzle, Solution, choose_moves};
use crate::proof::{Meter, Question, Side, Wish};
use crate::runtime::{Interrupt, Runtime};
use crate::syntax::GoalDecl;
use crate::value::Value;

const TIMEOUT: Duration = Duration::from_secs(if cfg!(debug_assertions) { 120 } else { 20 });
/// A search that takes longer says that it is under way.
const QUIET_TIME: Duration = Duration::from_millis(300);

type Cells = Vec<(InputId, usize, Value)>;

#[derive(Default)]
pub struct Hints {
    /// How many have been asked for and not yet played.
    pub wanted: u32,
    /// In a test, no scan runs until the search has ended, so that every run is alike.
    pub is_patient: bool,
    job: Option<HintSearch>,
    /// The rest of the last solution. Following it, hints cannot go round in a circle.
    plan: Option<Solution>,
    /// The scan from which the plan's first move may be played.
    due: Option<u64>,
    /// What inputs that are no pulses go back to after a move.
    pub released: Cells,
}

struct HintSearch {
    answer: Receiver<Result<Outcome>>,
    interrupt: Interrupt,
    scan: u64,
    /// `None` once it has been told of.
    started: Option<Instant>,
}

impl Drop for HintSearch {
    fn drop(&mut self) {
        self.interrupt.raise();
    }
}

/// A move to play, if any, and what to tell the player.
pub struct Advice {
    pub cells: Option<Cells>,
    pub message: String,
}

impl Hints {
    /// Forgets what was asked for. The plan stays, as it is replayed before it is trusted.
    pub fn cancel(&mut self) {
        (self.wanted, self.job, self.due) = (0, None, None);
    }

    /// Moves on, before a scan in which the diagram can take a move.
    pub fn poll(&mut self, runtime: &Runtime, goal: Option<&GoalDecl>) -> Option<Advice> {
        let Some(goal) = goal else {
            self.cancel();
            return Some(Advice { cells: None, message: "no hint: this diagram has no `goal`".into() });
        };
        if self.due.is_none() {
            let job = self.job.get_or_insert_with(|| HintSearch::start(runtime, goal.clone(), self.plan.take()));
            let answer = if self.is_patient { job.answer.recv().map_err(Into::into) } else { job.answer.try_recv() };
            let refusal = match answer {
                Err(TryRecvError::Empty) => {
                    let is_slow = job.started.take_if(|started| started.elapsed() > QUIET_TIME).is_some();
                    return is_slow.then(|| Advice { cells: None, message: "looking for a way...".into() });
                }
                Ok(Ok(Outcome::Solved(solution))) if !solution.moves.is_empty() => {
                    (self.due, self.plan) = (Some(job.scan + solution.moves[0].wait), Some(solution));
                    None
                }
                Ok(Ok(Outcome::Solved(_))) => Some("no move is needed".into()),
                Ok(Ok(Outcome::Impossible)) => Some("there is no way to win from here".into()),
                Ok(Ok(Outcome::Unknown(_))) | Err(_) => Some("no way to win was found".into()),
                Ok(Err(errors)) => Some(format!("no hint: {}", errors.0[0].message)),
            };
            self.job = None;
            if let Some(message) = refusal {
                self.cancel();
                return Some(Advice { cells: None, message });
            }
        }
        self.due.take_if(|due| *due <= runtime.scan_number())?;
        let moves = &mut self.plan.as_mut()?.moves;
        let played = moves.remove(0);
        (self.wanted, self.released) = (self.wanted - 1, played.released);
        let message = match moves.len() {
            0 => "hint: the last move".into(),
            left => format!("hint: {} to go, this way", counted(left, "move")),
        };
        Some(Advice { cells: Some(played.cells), message })
    }
}

impl HintSearch {
    fn start(runtime: &Runtime, goal: GoalDecl, plan: Option<Solution>) -> HintSearch {
        let (netlist, checkpoint, interrupt) = (runtime.netlist().clone(), runtime.checkpoint(), Interrupt::default());
        let ((sender, answer), raised) = (mpsc::channel(), interrupt.clone());
        let search = move || {
            let (mut question, meter) = (Question::new(vec![Side::new(netlist)]), Meter::new(TIMEOUT, raised));
            choose_moves(&mut question)?;
            let mut puzzle = Puzzle::new(question, &goal)?;
            puzzle.resumed = Some(checkpoint);
            match plan.filter(|plan| !plan.moves.is_empty() && puzzle.is_solved_by(plan, &meter)) {
                Some(plan) => Ok(Outcome::Solved(plan)),
                None => Ok(puzzle.solve(Wish::AnyTable, &meter, &mut |_| {})?.outcome),
            }
        };
        // Nobody may be waiting by then.
        thread::spawn(move || _ = sender.send(search()));
        HintSearch { answer, interrupt, scan: runtime.scan_number(), started: Some(Instant::now()) }
    }
}
