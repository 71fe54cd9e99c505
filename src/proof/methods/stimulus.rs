//! Seeded random inputs for a player: short presses, and waits that last until something happens.

use fastrand::Rng;

use crate::proof::model::Model;
use crate::proof::player::{Player, RunEnd};
use crate::proof::trace::Row;
use crate::proof::words::{Interval, canonical, from_key, key};
use crate::value::{Bits, Op, Repr};

pub struct Stimulus {
    pub rng: Rng,
    /// For each input that the model reads: its values at and next to the constants of the model.
    landmarks: Vec<Vec<Bits>>,
    /// Those inputs that take part in this run.
    active: Vec<usize>,
    turn: Vec<Row>,
    /// How often the turn is still to be played, or leapt with.
    patience: u64,
    may_leap: bool,
}

impl Stimulus {
    pub fn new(model: &Model) -> Stimulus {
        let mut constants: Vec<(Repr, i128)> = model.constants(|repr| repr != Repr::Bool).take(300).collect();
        constants.push((Repr::I32, 0));
        let landmarks = |&(place, _): &(usize, _)| {
            let domain = &model.system.domains[place];
            let convert = |&(repr, at)| key(domain.repr, Op::Convert(domain.repr).apply(repr, from_key(repr, at), 0));
            domain.landmarks(constants.iter().map(convert))
        };
        let landmarks = model.inputs.iter().map(landmarks).collect();
        let (rng, turn) = (Rng::with_seed(1), Vec::new());
        let mut stimulus = Stimulus { rng, landmarks, active: Vec::new(), turn, patience: 0, may_leap: false };
        stimulus.begin(model, model.system.resting_inputs());
        stimulus
    }

    /// Starts a run from these inputs. Runs that leave some inputs alone get further.
    pub fn begin(&mut self, model: &Model, row: Row) {
        let odds = self.rng.u32(1..4);
        self.active = (0..model.inputs.len()).filter(|_| self.rng.u32(..odds) == 0).collect();
        (self.turn, self.patience) = (vec![row], 0);
    }

    /// Plays one turn, or leaps by at most `reach` of them. Gives the scans played.
    pub fn play(&mut self, player: &mut Player, reach: u64) -> Result<u64, RunEnd> {
        if self.patience == 0 {
            self.change(&player.model);
        }
        let (before, patience) = (player.state.clone(), std::mem::take(&mut self.patience));
        let mut turns = player.advance(&self.turn, 1)?;
        self.patience = patience - 1;
        if player.state == before {
            self.patience = 0;
        } else if self.may_leap && reach > 1 {
            let reach = if self.rng.u32(..6) == 0 { self.rng.u64(1..reach) } else { reach - 1 };
            turns += player.advance(&self.turn, reach)?;
        }
        Ok(turns * self.turn.len() as u64)
    }

    fn change(&mut self, model: &Model) {
        let mut row = self.turn.pop().expect("a turn has a scan");
        for &(place, _) in &model.inputs {
            if model.system.domains[place].pulse && self.rng.u32(..4) > 0 {
                row[place] = model.system.domains[place].rest;
            }
        }
        self.turn = vec![self.varied(model, row)];
        if self.rng.u32(..6) == 0 {
            let second = self.varied(model, self.turn[0].clone());
            self.turn.push(second);
        }
        self.may_leap = self.rng.bool();
        let longest = if self.rng.u32(..24) == 0 { 1 << self.rng.u32(4..17) } else { 3 };
        self.patience = self.rng.u64(1..=longest);
    }

    fn varied(&mut self, model: &Model, mut row: Row) -> Row {
        let changes = if self.rng.u32(..4) == 0 { 2 * self.active.len() } else { self.rng.usize(..3) };
        for _ in 0..changes {
            let Some(input) = self.rng.choice(self.active.iter().copied()) else { break };
            row[model.inputs[input].0] = self.draw(model, input);
        }
        row
    }

    fn draw(&mut self, model: &Model, input: usize) -> Bits {
        let domain = &model.system.domains[model.inputs[input].0];
        let (repr, Interval { low, high, nan }) = (domain.repr, domain.parts[self.rng.usize(..domain.parts.len())]);
        let drawn = match self.rng.u32(..6) {
            0 if low <= high => Some(from_key(repr, self.rng.i128(low..=high))),
            1 | 2 if repr.is_float() && low <= high => {
                let real = |key| f64::from_bits(Op::Convert(Repr::F64).apply(repr, from_key(repr, key), 0));
                let [low, high] = [low, high].map(|end| Some(real(end)).filter(|end| end.is_finite()));
                let (low, high) = (low.unwrap_or(-100.0), high.unwrap_or(100.0));
                let value = low + (high - low) * f64::from(self.rng.u32(..=1000)) / 1000.0;
                Some(Op::Convert(repr).apply(Repr::F64, value.to_bits(), 0)).filter(|_| value.is_finite())
            }
            4 if nan && self.rng.bool() => Some(canonical(repr, repr.mask())),
            3 if low <= high => Some(from_key(repr, if self.rng.bool() { low } else { high })),
            _ => None,
        };
        let landmarks = &self.landmarks[input];
        drawn.filter(|&bits| domain.contains(bits)).unwrap_or_else(|| landmarks[self.rng.usize(..landmarks.len())])
    }
}
