//! The searches of one game take turns: breadth first, and after its head start ever wider beams.

use super::game::{BackLink, Game, Halt};
use super::search::{BreadthFirst, Expansion};
use crate::proof::meter::{MAX_MEMORY, Meter};
use crate::proof::settle::Wish;

/// The work that the breadth-first search has to itself: with no `closer`, with one, and if any table will do.
const HEAD_START: u64 = 30_000_000_000;
const GUIDED_HEAD_START: u64 = 400_000_000;
const HASTY_HEAD_START: u64 = 30_000_000;
/// The work that beams may have done and still look for a shorter solution.
const SHORTENING: u64 = 300_000_000;
const FIRST_WIDTH: usize = 256;
/// Two searches run, and each may double what it holds before it is looked at again.
const MAX_SEARCH_BYTES: usize = MAX_MEMORY / 3;

pub enum SearchEnd {
    Won(Vec<BackLink>),
    Exhausted,
    Halted(Halt),
    OutOfMemory,
}

/// `report` is told, after each step, how many moves are needed at least and how many positions a search holds.
pub fn take_turns(
    game: &mut Game,
    start: &[u64],
    wish: Wish,
    meter: &Meter,
    mut report: impl FnMut(u64, usize),
) -> SearchEnd {
    let (head_start, shortening) = match wish {
        Wish::AnyTable => (HASTY_HEAD_START, 0),
        _ => (if game.is_guided { GUIDED_HEAD_START } else { HEAD_START }, SHORTENING),
    };
    let (mut width, mut at_least, mut best) = (FIRST_WIDTH, 0, None::<Vec<BackLink>>);
    // Each with the work that it has had.
    let mut searches = vec![(0, BreadthFirst::new(start, usize::MAX)), (head_start, BreadthFirst::new(start, width))];
    let end = loop {
        let Some(place) = (0..searches.len()).min_by_key(|&place| searches[place].0) else {
            break SearchEnd::OutOfMemory;
        };
        let ((paid, search), before) = (&mut searches[place], meter.work());
        let step = search.step(game, meter);
        *paid += meter.work() - before;
        at_least = at_least.max(search.at_least());
        report(at_least, search.positions());
        let is_spent = match step {
            Err(Halt::Won(last)) => {
                best = best.into_iter().chain([search.path(last)]).min_by_key(Vec::len);
                true
            }
            Err(halt) => break SearchEnd::Halted(halt),
            Ok(Expansion::Exhausted) => break SearchEnd::Exhausted,
            Ok(Expansion::Lost) => true,
            Ok(Expansion::Working) => best.as_ref().is_some_and(|best| search.depth() + 1 >= best.len() as u64),
        };
        let is_good_enough = |best: &Vec<BackLink>| best.len() as u64 <= at_least || *paid >= head_start + shortening;
        if meter.must_stop() || best.as_ref().is_some_and(is_good_enough) {
            break SearchEnd::Halted(Halt::Stopped);
        }
        if search.bytes() > MAX_SEARCH_BYTES {
            searches.remove(place);
        } else if is_spent {
            width *= 3;
            *search = BreadthFirst::new(start, width);
        }
    };
    best.map_or(end, SearchEnd::Won)
}
