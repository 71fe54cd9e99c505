//! Makes the inputs that broke a rule few, early and plain.

use rustc_hash::FxHashSet;

use super::random::Random;
use super::{Finding, InputChange, Player};
use crate::value::Value;

/// Shrinking stops after this many trials, or scans and events. Counting them, and not time, keeps it repeatable.
const MAX_TRIALS: u32 = 4_000;
const MAX_WORK: u64 = 20_000_000;
/// This many of the last events are worth guessing at, with this many values each.
const FEW: usize = 4;
const GUESSES: usize = 100;

struct Shrinker<'a, 'b> {
    player: &'a mut Player<'b>,
    best: Finding,
    trials: u32,
    work: u64,
}

pub(super) fn shrink(player: &mut Player, finding: Finding) -> Finding {
    let mut shrinker = Shrinker { player, best: finding, trials: 0, work: 0 };
    loop {
        let before = shrinker.best.events.len();
        shrinker.drop_events();
        shrinker.close_gaps();
        if shrinker.best.events.len() == before && !shrinker.drop_and_guess() {
            break;
        }
    }
    shrinker.simplify_values();
    shrinker.drop_events();
    shrinker.best
}

impl Shrinker<'_, '_> {
    fn is_spent(&self) -> bool {
        self.trials >= MAX_TRIALS || self.work >= MAX_WORK
    }

    /// Keeps these events if they break the same rule.
    fn attempt(&mut self, mut events: Vec<InputChange>) -> bool {
        if self.is_spent() {
            return false;
        }
        // Fewer events may take longer to do the harm, but a much longer run is no simpler.
        let scans = self.best.scan.saturating_mul(2).min(self.player.search.scans);
        let broken = self.player.play(events.iter().copied(), scans);
        self.trials += 1;
        self.work += broken.unwrap_or(scans) + events.len() as u64;
        let Some(scan) = broken.filter(|_| self.player.breaks(self.best.rule)) else { return false };
        events.retain(|event| event.scan <= scan);
        self.best = Finding { events, scan, rule: self.best.rule };
        true
    }

    fn attempt_change(&mut self, change: impl FnOnce(&mut Vec<InputChange>)) -> bool {
        let mut events = self.best.events.clone();
        change(&mut events);
        self.attempt(events)
    }

    /// First all that one input does, then ever shorter stretches.
    fn drop_events(&mut self) {
        for input in 0..self.player.search.inputs.len() {
            if self.best.events.iter().any(|event| event.input == input) {
                self.attempt_change(|events| events.retain(|event| event.input != input));
            }
        }
        let mut length = self.best.events.len();
        while length > 0 {
            let mut start = 0;
            while start < self.best.events.len() && !self.is_spent() {
                if !self.attempt_change(|events| drop(events.drain(start..events.len().min(start + length)))) {
                    start += length;
                }
            }
            length = if length == 1 { 0 } else { length.div_ceil(2) };
        }
    }

    /// Moves each event, with all that follow it, as early as it still works.
    fn close_gaps(&mut self) {
        let mut at = 0;
        while at < self.best.events.len() && !self.is_spent() {
            let slack = |events: &[InputChange]| {
                let earliest =
                    at.checked_sub(1).and_then(|before| events.get(before)).map_or(0, |event| event.scan) + 1;
                events.get(at).map_or(0, |event| event.scan.saturating_sub(earliest))
            };
            let mut shift = slack(&self.best.events);
            while shift > 0 {
                let moved = self.attempt_change(|events| events[at..].iter_mut().for_each(|event| event.scan -= shift));
                shift = if moved { shift.min(slack(&self.best.events)) } else { shift / 2 };
            }
            at += 1;
        }
    }

    /// Earlier events may only set the stage for a later one's value, as a new deal does for a move. So
    /// drop them, all or one, and try other values for the later one.
    fn drop_and_guess(&mut self) -> bool {
        let count = self.best.events.len();
        let mut random = Random::new(0, count as u64);
        let last = (count.saturating_sub(FEW).max(1)..count).rev();
        let all_before = last.clone().map(|changed| (0..changed, changed));
        let one_before = last.flat_map(|changed| (0..changed).map(move |dropped| (dropped..dropped + 1, changed)));
        all_before.chain(one_before.take(if count <= FEW { usize::MAX } else { 0 })).any(|(dropped, changed)| {
            let domain = &self.player.search.inputs[self.best.events[changed].input].domain;
            let mut tried = FxHashSet::default();
            let guesses = std::iter::repeat_with(|| domain.draw(&mut random)).take(4 * GUESSES);
            guesses.filter(|&value| tried.insert(value)).take(GUESSES).any(|value| {
                self.attempt_change(|events| {
                    events[changed].value = value;
                    events.drain(dropped.clone());
                })
            })
        })
    }

    /// Halves each value's distance from zero for as long as that works, in whole numbers.
    fn simplify_values(&mut self) {
        let mut at = 0;
        while let Some(&InputChange { input, value, .. }) = self.best.events.get(at) {
            let simplest = self.player.search.inputs[input].domain.simplest();
            if value != simplest && !self.attempt_value(at, Some(simplest)) && value.as_real().is_finite() {
                let (mut passes, mut breaks) = (simplest.as_integer(), value.as_integer().clamp(-1 << 64, 1 << 64));
                while passes.abs_diff(breaks) > 1 {
                    let middle = passes.midpoint(breaks);
                    let broke = self.attempt_value(at, Value::from_integer(value.ty(), middle));
                    *(if broke { &mut breaks } else { &mut passes }) = middle;
                }
            }
            at += 1;
        }
    }

    fn attempt_value(&mut self, at: usize, value: Option<Value>) -> bool {
        value.is_some_and(|value| at < self.best.events.len() && self.attempt_change(|events| events[at].value = value))
    }
}
