//! Random runs with leaps. They work out real arithmetic as it is, however long the run, and they
//! also go on from where the false alarms of other methods end.

use std::rc::Rc;

use super::stimulus::Stimulus;
use super::{Advance, Method};
use crate::proof::model::Model;
use crate::proof::player::{Player, RunEnd};
use crate::proof::trace::Trace;

/// It can prove nothing, so it does not go on for ever.
const MAX_WORK: u64 = 4_000_000_000;
const MAX_STRETCHES: usize = 2_000;

pub struct Walk {
    player: Player,
    stimulus: Stimulus,
    lead: Trace,
    /// What is left of this run, in moves.
    moves: u64,
    scans: u64,
    /// The longest leap of this run.
    reach: u64,
    runs: u64,
    work: u64,
}

impl Walk {
    /// Half of the runs begin with the `lead`.
    pub fn new(model: &Rc<Model>, lead: Trace) -> Walk {
        let (player, stimulus) = (Player::new(model), Stimulus::new(model));
        Walk { player, stimulus, lead, moves: 0, scans: 0, reach: 0, runs: 0, work: 0 }
    }

    fn begin(&mut self) {
        let (model, rng) = (Rc::clone(&self.player.model), &mut self.stimulus.rng);
        self.runs += 1;
        // Short runs come first, and stay the most common.
        self.moves = 1 << rng.u32(..=(2 * self.runs.trailing_zeros() + 3).min(20));
        self.reach = 1 << [8, 14, 18, 22, 26, 32][rng.usize(..6)];
        let follows_lead = rng.bool() && self.player.play(&self.lead, 1_000_000).is_none();
        if !follows_lead {
            self.player.rewind();
        }
        self.scans = self.player.trace.scans();
        let last = self.player.trace.stretches.last().map(|stretch| stretch.turn[0].clone());
        self.stimulus.begin(&model, last.unwrap_or_else(|| model.system.resting_inputs()));
    }
}

impl Method for Walk {
    fn step(&mut self, ceiling: u64) -> Advance {
        let before = self.player.model.meter.work();
        if self.moves == 0 || self.scans + 1 >= ceiling || self.player.trace.stretches.len() > MAX_STRETCHES {
            self.begin();
        }
        self.moves -= 1;
        match self.stimulus.play(&mut self.player, self.reach.min(ceiling.saturating_sub(self.scans))) {
            Ok(scans) => self.scans += scans,
            Err(RunEnd::Excluded) => self.moves = self.moves.min(self.stimulus.rng.u64(..64)),
            Err(RunEnd::Bad | RunEnd::Escape) => {
                self.moves = 0;
                if self.player.trace.scans() < ceiling {
                    return Advance::Found(self.player.trace.clone());
                }
            }
        }
        self.work += self.player.model.meter.work() - before;
        if self.work < MAX_WORK { Advance::Working } else { Advance::GaveUp }
    }

    fn bytes(&self) -> usize {
        self.player.trace.stretches.len() * self.player.model.system.domains.len() * 16
    }
}
