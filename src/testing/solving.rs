//! `solve`: that a goal can be reached from where a test's steps end, in so many moves, or not at all.

use super::bench::Bench;
use super::failure::{Failure, Progress, Stop};
use super::proving::{at, opening};
use crate::diagnostic::{Result, counted};
use crate::netlist::Netlist;
use crate::proof::solve::{Outcome, Puzzle, choose_moves};
use crate::proof::{DEFAULT_TIMEOUT, Meter, Question, Side, Wish};
use crate::runtime::Interrupt;
use crate::syntax::GoalDecl;
use crate::syntax::testing::{SolveDecl, bad_test};

const MAX_SHOWN_ROWS: usize = 50;

/// `own` is the goal of the diagram that is tested.
pub fn puzzle(decl: &SolveDecl, own: Option<&GoalDecl>, netlist: &Netlist) -> Result<Puzzle> {
    let no_goal = || bad_test(&decl.span, "there is no goal to solve for", "give `until`, or the diagram a `goal`");
    let until = decl.until.clone().or_else(|| Some(own?.until.clone())).ok_or_else(no_goal)?;
    // A guided search may stop at a solution that is not the shortest.
    let closer = decl.closer.clone().or_else(|| own?.closer.clone()).filter(|_| decl.moves.is_none());
    let mut question = Question::new(vec![Side::new(netlist.clone())]);
    decl.using.iter().try_for_each(|path| question.let_change(path))?;
    decl.assume.iter().try_for_each(|condition| question.assume(condition))?;
    if decl.using.is_empty() {
        choose_moves(&mut question)?;
    }
    Puzzle::new(question, &GoalDecl { until, closer })
}

pub fn judge(puzzle: &mut Puzzle, decl: &SolveDecl, bench: &Bench) -> Progress {
    puzzle.question.open_with(opening(bench, &decl.span)?, bench.runtime.scan_number());
    puzzle.question.seed = Some(bench.runtime.seed());
    let wish = if decl.moves.is_none() && puzzle.is_guided() { Wish::AnyTable } else { Wish::ShortestTable };
    let meter = Meter::new(decl.timeout.unwrap_or(DEFAULT_TIMEOUT), Interrupt::default());
    let report = puzzle.solve(wish, &meter, &mut |_| {}).map_err(at(&decl.span))?;
    let mut details = Vec::new();
    let message = match &report.outcome {
        Outcome::Impossible if decl.impossible => return Ok(()),
        Outcome::Impossible => {
            format!("no moves lead to the goal ({})", counted(report.known.positions.max(1), "position"))
        }
        Outcome::Unknown(reason) => {
            format!("unknown: {reason}; it takes at least {}", counted(report.known.at_least, "move"))
        }
        Outcome::Solved(solution) => {
            let (found, moves) = (solution.moves.len() as u64, counted(solution.moves.len(), "move"));
            details.push("with these inputs:".into());
            details.extend(puzzle.table(solution).lines().take(MAX_SHOWN_ROWS).map(|row| format!("  {row}")));
            match decl.moves {
                _ if decl.impossible => format!("it was meant to be impossible, but is solved in {moves}"),
                Some(_) if !report.is_fewest() => {
                    format!("unknown: it is solved in {moves}, which may not be the fewest")
                }
                Some(wanted) if wanted != found => format!("the fewest is {moves}, not {wanted}"),
                _ => return Ok(()),
            }
        }
    };
    Err(Stop::Failed(Failure { scan: None, span: decl.span.clone(), message, details }))
}
