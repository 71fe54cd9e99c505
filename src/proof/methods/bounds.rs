//! Guessed bounds, for the proofs that relate timers or counters.
//!
//! Random runs give a first guess. Then the solver looks for a scan that leaves it, and the guess
//! takes in where that scan and more runs lead, until none does. What is left is an invariant, which
//! PDR starts from. It begins with the latches nearest to the rule, and takes in more each time.

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use super::modes::Modes;
use super::stimulus::Stimulus;
use super::{Method, Pdr, Step};
use crate::netlist::Table;
use crate::proof::bits::{Aig, Answer, Circuit, Copier, Lit, Sat, constant};
use crate::proof::model::Model;
use crate::proof::player::Player;
use crate::proof::words::{Form, Term, canonical};

const FIRST_LATCHES: usize = 10;
const MAX_MODES: usize = 3_000;
const FIRST_RUNS: usize = 60;
const MOVES_PER_RUN: usize = 40;
/// PDR gets this much work with a guess before more latches are taken in, and as much as the guess took.
const MIN_PDR_WORK: u64 = 60_000_000;

pub struct Bounds {
    model: Rc<Model>,
    circuit: Rc<Circuit>,
    player: Player,
    stimulus: Stimulus,
    /// Nearest first; and how many of them the guess is about.
    latches: (Vec<usize>, usize),
    modes: Modes,
    runs_left: usize,
    /// The modes from which a scan may still leave the guess.
    unchecked: BTreeSet<usize>,
    /// Pairs of modes, of which the first can lead to the second.
    edges: BTreeSet<(usize, usize)>,
    question: Option<Question>,
    pdr: Option<Pdr>,
    /// What this guess has taken, less what PDR has since.
    credit: i64,
}

/// Can a scan from this mode leave the guess?
struct Question {
    mode: usize,
    aig: Aig,
    sat: Sat,
    next: Vec<Lit>,
}

impl Bounds {
    pub fn new(model: &Rc<Model>, circuit: Rc<Circuit>) -> Bounds {
        Bounds::about(model, circuit, by_distance(model), FIRST_LATCHES)
    }

    fn about(model: &Rc<Model>, circuit: Rc<Circuit>, latches: Vec<usize>, count: usize) -> Bounds {
        let count = if latches.len() <= count + count / 2 { latches.len() } else { count };
        let mut player = Player::new(model);
        player.is_heedless = true;
        Bounds {
            model: Rc::clone(model),
            circuit,
            player,
            stimulus: Stimulus::new(model),
            modes: Modes::new(model, &latches[..count]),
            latches: (latches, count),
            runs_left: FIRST_RUNS,
            unchecked: BTreeSet::new(),
            edges: BTreeSet::new(),
            question: None,
            pdr: None,
            credit: MIN_PDR_WORK as i64,
        }
    }

    /// A random run from the player's state, all of which the guess takes in.
    fn run(&mut self) {
        self.player.trace.stretches.clear();
        self.stimulus.begin(&self.model, self.model.system.resting_inputs());
        self.modes.include(&self.model, &self.player.state);
        for _ in 0..MOVES_PER_RUN {
            if self.stimulus.play(&mut self.player, 1 << 62).is_ok() {
                self.modes.include(&self.model, &self.player.state);
            }
        }
    }

    fn ask(&self, mode: usize) -> Question {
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
        Question { mode, aig, sat, next }
    }

    fn check(&mut self, mut question: Question) {
        match question.sat.solve(&question.aig, &[]) {
            Answer::No => drop(self.unchecked.remove(&question.mode)),
            Answer::Undecided => self.question = Some(question),
            Answer::Yes => {
                let nodes = question.sat.model(&question.aig);
                for (bits, number) in self.player.state.iter_mut().zip(&self.circuit.latches) {
                    let word = number.word(&question.next, number.repr.width() as usize);
                    *bits = canonical(number.repr, Circuit::read(&word, |bit| bit.value(&nodes)));
                }
                let target = self.modes.include(&self.model, &self.player.state);
                let is_new_edge = self.edges.insert((question.mode, target));
                if self.modes.has_grown() {
                    self.run();
                } else if !is_new_edge {
                    // The state is beyond the ranges, as free terms allow. No guess can hold it.
                    self.credit = i64::MIN / 2;
                }
                self.unchecked.extend(self.modes.widen());
            }
        }
    }

    fn hand_over(&self) -> Pdr {
        let (circuit, mut aig) = (&self.circuit, self.circuit.aig.clone());
        let test = |mode| self.modes.test(mode, &self.model, circuit, &mut aig, &circuit.state);
        let tests: Vec<[Lit; 2]> = (0..self.modes.list.len()).map(test).collect();
        let mut given = vec![aig.any(tests.iter().map(|&[is_in_mode, _]| is_in_mode))];
        given.extend(tests.iter().map(|&[is_in_mode, is_within]| aig.or(!is_in_mode, is_within)));
        Pdr::knowing(&self.model, Rc::clone(circuit), aig, given)
    }
}

impl Method for Bounds {
    fn step(&mut self, ceiling: u64) -> Step {
        let (before, is_last) = (self.model.meter.work(), self.latches.1 == self.latches.0.len());
        if self.modes.list.len() > MAX_MODES || (self.credit < 0 && is_last && self.pdr.is_none()) {
            return Step::GaveUp;
        }
        if self.credit < 0 && !is_last {
            let (latches, count) = std::mem::take(&mut self.latches);
            *self = Bounds::about(&self.model, Rc::clone(&self.circuit), latches, count + count / 2);
        } else if let Some(pdr) = &mut self.pdr {
            let step = pdr.step(ceiling);
            self.credit -= if pdr.is_certifying() { 0 } else { (self.model.meter.work() - before) as i64 };
            return step;
        } else if self.runs_left > 0 {
            self.runs_left -= 1;
            if self.runs_left.is_multiple_of(4) || self.modes.list.is_empty() {
                self.player.rewind();
            }
            self.run();
            if self.runs_left == 0 {
                self.unchecked.extend(self.modes.widen());
            }
        } else if let Some(question) = self.question.take().or_else(|| Some(self.ask(*self.unchecked.first()?))) {
            self.check(question);
        } else {
            self.pdr = Some(self.hand_over());
        }
        self.credit += (self.model.meter.work() - before) as i64;
        Step::Working
    }

    fn bytes(&self) -> usize {
        self.modes.bytes() + self.pdr.as_ref().map_or(0, Pdr::bytes)
    }
}

/// The latches, by how many others lie between them and the rule.
fn by_distance(model: &Model) -> Vec<usize> {
    let (system, mut found) = (&model.system, Vec::new());
    let mut seen: Table<Term, bool> = system.terms.ids().map(|_| false).collect();
    for root in [model.bad, system.assumed, model.trouble] {
        let (mut near, mut far) = (VecDeque::from([root]), VecDeque::new());
        while let Some(term) = near.pop_front().or_else(|| far.pop_front()) {
            match system.terms.form(term) {
                _ if std::mem::replace(&mut seen[term], true) => {}
                Form::Latch(latch) => {
                    found.push(latch);
                    far.push_back(system.latches[latch].next);
                }
                form => near.extend(form.operands()),
            }
        }
    }
    found
}
