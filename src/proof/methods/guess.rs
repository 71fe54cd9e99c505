//! Finds an invariant about some latches, while the others may hold anything.
//!
//! Random runs give a first guess. Then the solver looks for a scan that leaves it, and the guess
//! takes in where that scan and more runs lead, until none does.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::modes::Modes;
use super::stimulus::Stimulus;
use crate::proof::bits::{Aig, Answer, Circuit, Copier, Lit, Sat, constant};
use crate::proof::model::Model;
use crate::proof::player::Player;
use crate::proof::words::canonical;

const MAX_MODES: usize = 3_000;
/// The first guess is done once this many runs in a row have found no new mode.
const FIRST_RUNS: usize = 8;
const MOVES_PER_RUN: usize = 30;

pub struct Guess {
    model: Rc<Model>,
    circuit: Rc<Circuit>,
    player: Player,
    stimulus: Stimulus,
    modes: Modes,
    runs_left: usize,
    /// The modes from which a scan may still leave the guess.
    unchecked: BTreeSet<usize>,
    /// Pairs of modes, of which the first can lead to the second.
    edges: BTreeSet<(usize, usize)>,
    query: Option<Query>,
    is_stuck: bool,
}

/// Can a scan from this mode leave the guess?
struct Query {
    mode: usize,
    aig: Aig,
    sat: Sat,
    next: Vec<Lit>,
}

impl Guess {
    pub fn new(model: &Rc<Model>, circuit: &Rc<Circuit>, latches: &[usize]) -> Guess {
        let mut player = Player::new(model);
        player.is_heedless = true;
        Guess {
            model: Rc::clone(model),
            circuit: Rc::clone(circuit),
            player,
            stimulus: Stimulus::new(model),
            modes: Modes::new(model, latches),
            runs_left: FIRST_RUNS,
            unchecked: BTreeSet::new(),
            edges: BTreeSet::new(),
            query: None,
            is_stuck: false,
        }
    }

    pub fn bytes(&self) -> usize {
        self.modes.bytes() + self.query.as_ref().map_or(0, |query| query.aig.bytes() + query.sat.bytes())
    }

    /// Works a little. At the end it gives the parts of the invariant, none if it found none, as
    /// gates that it adds to a copy of the circuit's.
    pub fn step(&mut self, aig: &mut Aig) -> Option<Vec<Lit>> {
        if self.is_stuck || self.modes.list.len() > MAX_MODES {
            return Some(Vec::new());
        }
        if self.runs_left > 0 {
            let modes = self.modes.list.len();
            if self.stimulus.rng.u32(..4) == 0 {
                self.player.rewind();
            }
            self.run();
            self.runs_left = if self.modes.list.len() > modes { FIRST_RUNS } else { self.runs_left - 1 };
            if self.runs_left == 0 {
                self.modes.drop_drifting();
                self.unchecked.extend(self.modes.widen());
            }
        } else if let Some(query) = self.query.take().or_else(|| Some(self.ask(*self.unchecked.first()?))) {
            self.check(query);
        } else {
            let test = |mode| self.modes.test(mode, &self.model, &self.circuit, aig, &self.circuit.state);
            let tests: Vec<[Lit; 2]> = (0..self.modes.list.len()).map(test).collect();
            let mut parts = vec![aig.any(tests.iter().map(|&[is_in_mode, _]| is_in_mode))];
            parts.extend(tests.iter().map(|&[is_in_mode, is_within]| aig.or(!is_in_mode, is_within)));
            return Some(parts);
        }
        None
    }

    /// A random run from the player's state, all of which the guess takes in.
    fn run(&mut self) {
        self.player.trace.stretches.clear();
        self.stimulus.begin(&self.model, self.model.system.resting_inputs());
        self.modes.include(&self.model, &self.player.state);
        for _ in 0..MOVES_PER_RUN {
            let before = self.player.state.clone();
            if self.stimulus.play(&mut self.player, 1 << 62).is_ok() {
                self.modes.compare(&self.model, &before, &self.player.state);
                self.modes.include(&self.model, &self.player.state);
            }
        }
    }

    fn ask(&self, mode: usize) -> Query {
        let (model, circuit, mut aig) = (&*self.model, &*self.circuit, Aig::default());
        let mut state = aig.leaves(circuit.state.len());
        for (latch, value) in self.modes.fixed(mode) {
            let bits = &mut state[circuit.latches[latch].bits.clone()];
            bits.copy_from_slice(&constant(value, bits.len()));
        }
        let mut scan = Copier::new(&circuit.aig, &circuit.state, &state);
        let next = scan.copy_all(&circuit.aig, &mut aig, &circuit.next);
        let mut facts = scan.copy_all(&circuit.aig, &mut aig, &[circuit.assumed, circuit.in_range]);
        facts.push(self.modes.test(mode, model, circuit, &mut aig, &state)[1]);
        for &(_, target) in self.edges.range((mode, 0)..(mode + 1, 0)) {
            let [is_in_mode, is_within] = self.modes.test(target, model, circuit, &mut aig, &next);
            facts.push(!aig.and(is_in_mode, is_within));
        }
        let mut sat = Sat::new(&model.meter);
        facts.into_iter().for_each(|fact| sat.add_clause(&aig, &[fact]));
        model.meter.spend((circuit.aig.count() * 20 + aig.count() * 150 + 20_000) as u64);
        Query { mode, aig, sat, next }
    }

    fn check(&mut self, mut query: Query) {
        match query.sat.solve(&query.aig, &[]) {
            Answer::No => drop(self.unchecked.remove(&query.mode)),
            Answer::Undecided => self.query = Some(query),
            Answer::Yes => {
                let nodes = query.sat.model(&query.aig);
                for (bits, number) in self.player.state.iter_mut().zip(&self.circuit.latches) {
                    let word = number.word(&query.next, number.repr.width() as usize);
                    *bits = canonical(number.repr, Circuit::read(&word, |bit| bit.value(&nodes)));
                }
                let target = self.modes.include(&self.model, &self.player.state);
                let is_new_edge = self.edges.insert((query.mode, target));
                if self.modes.has_grown() {
                    self.run();
                } else if !is_new_edge {
                    // The state is beyond the ranges, as free terms allow. No guess can hold it.
                    self.is_stuck = true;
                }
                self.unchecked.extend(self.modes.widen());
            }
        }
    }
}
