//! Runs a model on given inputs, and leaps over the stretches in which its numbers only count.
//!
//! A leap is a guess: a table is no verdict until the diagram itself has replayed it.

use std::rc::Rc;

use super::model::Model;
use super::trace::{Row, Trace};
use super::words::{Lanes, Latch, LatchRole, from_key, key};
use crate::value::Bits;

/// A stretch shorter than this is not worth a leap.
const MIN_LEAP: u64 = 12;

/// Why a run cannot go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunEnd {
    Bad,
    /// The model may part from the diagram here.
    Escape,
    /// An assumption does not hold.
    Excluded,
}

pub struct Player {
    pub model: Rc<Model>,
    lanes: Lanes,
    /// Whether to go on through trouble.
    pub is_heedless: bool,
    pub state: Vec<Bits>,
    /// The inputs so far.
    pub trace: Trace,
}

/// What a turn does from some state.
#[derive(PartialEq)]
struct Effect {
    changes: Vec<i128>,
    guards: Vec<Bits>,
}

impl Player {
    pub fn new(model: &Rc<Model>) -> Player {
        let (lanes, state) = (Lanes::new(&model.system, model.system.terms.count(), 1), model.system.initial_state());
        Player { model: Rc::clone(model), lanes, is_heedless: false, state, trace: Trace::default() }
    }

    pub fn rewind(&mut self) {
        (self.state, self.trace) = (self.model.system.initial_state(), Trace::default());
    }

    /// Plays a trace from the start, up to the scan that ends it, if any does within this much work.
    pub fn play(&mut self, trace: &Trace, work: u64) -> Option<RunEnd> {
        self.rewind();
        let limit = self.model.meter.work().saturating_add(work);
        for stretch in &trace.stretches {
            let mut left = stretch.times;
            while left > 0 {
                match self.advance(&stretch.turn, left) {
                    Ok(turns) if self.model.meter.work() < limit => left -= turns,
                    ended => return ended.err(),
                }
            }
        }
        None
    }

    /// Plays the turn at least once and at most `times` times, and gives how often. A leap stops
    /// before the turn in which anything else happens. A turn that is excluded is not played.
    pub fn advance(&mut self, turn: &[Row], times: u64) -> Result<u64, RunEnd> {
        let start = self.state.clone();
        let (effect, next) = match self.turn(&start, turn) {
            Ok(played) => played,
            Err((RunEnd::Excluded, _)) => return Err(RunEnd::Excluded),
            Err((end, scans)) => {
                turn[..scans].chunks(1).for_each(|row| self.trace.push(row, 1));
                return Err(end);
            }
        };
        self.state = next;
        let latches = self.model.system.latches.iter().zip(&effect.changes);
        let only_counts = latches.into_iter().all(|(latch, &change)| {
            change == 0 || (latch.role != LatchRole::Mode && !self.model.system.terms.repr(latch.term).is_float())
        });
        let (mut done, mut too_many) = (1, times + 1);
        if only_counts && times >= MIN_LEAP {
            // Galloping, and then bisection.
            let mut tried = 2;
            while done + 1 < too_many {
                let played = self.moved(&start, &effect, tried - 1).and_then(|last| self.turn(&last, turn).ok());
                match played.filter(|(last, _)| *last == effect) {
                    Some((_, next)) => (done, self.state) = (tried, next),
                    None => too_many = tried,
                }
                tried = if too_many > times { done.saturating_mul(8).min(times) } else { done.midpoint(too_many) };
            }
        }
        self.trace.push(turn, done);
        Ok(done)
    }

    /// The state after so many turns of one effect, unless a number would leave its range.
    fn moved(&self, start: &[Bits], effect: &Effect, turns: u64) -> Option<Vec<Bits>> {
        let Model { system, ranges, .. } = &*self.model;
        let moved = |((latch, &bits), &change): ((&Latch, &Bits), &i128)| {
            let repr = system.terms.repr(latch.term);
            let key = key(repr, bits).checked_add(change.checked_mul(turns.into())?)?;
            if change == 0 { Some(bits) } else { ranges[latch.term].has(key).then(|| from_key(repr, key)) }
        };
        system.latches.iter().zip(start).zip(&effect.changes).map(moved).collect()
    }

    /// The turn's effect and the state after it; or what ends it, and in how many scans.
    fn turn(&mut self, start: &[Bits], turn: &[Row]) -> Result<(Effect, Vec<Bits>), (RunEnd, usize)> {
        let (model, lanes) = (&*self.model, &mut self.lanes);
        let (latches, mut state, mut guards) = (&model.system.latches, start.to_vec(), Vec::new());
        for (done, row) in turn.iter().enumerate() {
            latches.iter().zip(&state).for_each(|(latch, &bits)| lanes.of_mut(latch.term)[0] = bits);
            model.inputs.iter().for_each(|&(place, term)| lanes.of_mut(term)[0] = row[place]);
            model.meter.spend(lanes.evaluate(1) + 250);
            if lanes.get(model.system.assumed, 0) == 0 {
                return Err((RunEnd::Excluded, done + 1));
            }
            if lanes.get(model.trouble, 0) != 0 && !self.is_heedless {
                return Err((if lanes.get(model.bad, 0) != 0 { RunEnd::Bad } else { RunEnd::Escape }, done + 1));
            }
            guards.extend(model.guards.iter().map(|&guard| lanes.get(guard, 0)));
            latches.iter().zip(&mut state).for_each(|(latch, bits)| *bits = lanes.get(latch.next, 0));
        }
        let change =
            |(place, (&before, &after)): (usize, (&Bits, &Bits))| match model.system.terms.repr(latches[place].term) {
                repr if repr.is_float() => (before != after).into(),
                repr => key(repr, after) - key(repr, before),
            };
        let changes = start.iter().zip(&state).enumerate().map(change).collect();
        Ok((Effect { changes, guards }, state))
    }
}
