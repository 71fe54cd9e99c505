//! Shrinks a counterexample: drops the stretches and the changes of input that it can do without.

use super::player::{Player, RunEnd};
use super::trace::{Stretch, Trace};

const MAX_WORK: u64 = 150_000_000;

/// The trace ends in a bad scan. So does the result, and no later.
pub fn tidy(player: &mut Player, trace: Trace) -> Trace {
    let limit = player.model.meter.work() + MAX_WORK;
    let mut shrinker = Shrinker { player, best: trace, limit };
    loop {
        let before = shrinker.best.clone();
        shrinker.rest_whole_inputs();
        shrinker.drop_stretches();
        shrinker.put_off_changes();
        if shrinker.best == before || shrinker.is_spent() {
            return shrinker.best;
        }
    }
}

struct Shrinker<'a> {
    player: &'a mut Player,
    best: Trace,
    limit: u64,
}

impl Shrinker<'_> {
    fn is_spent(&self) -> bool {
        self.player.model.meter.work() >= self.limit
    }

    /// Keeps the edit if the trace is still bad. Scans that it takes out may be made up for at the end.
    fn attempt(&mut self, edit: impl FnOnce(&mut Vec<Stretch>)) {
        if self.is_spent() {
            return;
        }
        let mut edited = self.best.clone();
        edit(&mut edited.stretches);
        self.player.model.meter.spend(100 * edited.stretches.len() as u64);
        if edited == self.best {
            return;
        }
        let spare = self.best.scans() - edited.scans();
        if let Some(last) = edited.stretches.last_mut() {
            last.times += spare / last.turn.len() as u64;
        }
        let work = self.limit.saturating_sub(self.player.model.meter.work());
        if self.player.play(&edited, work) == Some(RunEnd::Bad) {
            self.best = self.player.trace.clone();
        }
    }

    fn inputs(&self) -> Vec<(usize, u64, bool)> {
        let model = &self.player.model;
        let described =
            |&(place, _): &(usize, _)| (place, model.system.domains[place].rest, model.system.domains[place].pulse);
        model.inputs.iter().map(described).collect()
    }

    fn rest_whole_inputs(&mut self) {
        for (input, rest, _) in self.inputs() {
            self.attempt(|stretches| {
                stretches.iter_mut().flat_map(|stretch| &mut stretch.turn).for_each(|row| row[input] = rest);
            });
        }
    }

    fn drop_stretches(&mut self) {
        let mut count = self.best.stretches.len() / 2;
        while count > 0 && !self.is_spent() {
            for first in (0..self.best.stretches.len()).step_by(count).rev() {
                if first + count < self.best.stretches.len() {
                    self.attempt(|stretches| drop(stretches.drain(first..first + count)));
                }
            }
            count /= 2;
        }
        for place in (0..self.best.stretches.len()).rev() {
            if place + 1 < self.best.stretches.len() {
                self.attempt(|stretches| stretches[place].times = 1);
            }
        }
    }

    /// Tries each input at the value that it would have if the table said nothing.
    fn put_off_changes(&mut self) {
        for (input, rest, is_pulse) in self.inputs() {
            let mut place = 0;
            while place < self.best.stretches.len() && !self.is_spent() {
                let (count, before) = (self.best.stretches.len(), self.best.stretches[..place].last());
                let kept =
                    before.and_then(|stretch| stretch.turn.last()).filter(|_| !is_pulse).map_or(rest, |row| row[input]);
                if self.best.stretches[place].turn.iter().any(|row| row[input] != kept) {
                    self.attempt(|stretches| stretches[place].turn.iter_mut().for_each(|row| row[input] = kept));
                }
                // Stretches that have become alike are joined.
                place += usize::from(self.best.stretches.len() >= count);
            }
        }
    }
}
