//! Guessed bounds, for the proofs that relate timers or counters. PDR starts from them.
//!
//! The cost of a guess grows fast with the latches that it is about. So it first relates the numbers
//! two at a time, and then takes in ever more latches, nearest to the rule first.

use std::collections::VecDeque;
use std::rc::Rc;

use super::guess::Guess;
use super::modes::is_control;
use super::{Advance, Method, Pdr};
use crate::proof::bits::{Aig, Circuit, Lit};
use crate::proof::model::Model;

/// How many of the nearest numbers are paired, and how many BOOLs and enums each brings along.
const MAX_PAIRED: usize = 6;
const CONTROLS_PER_NUMBER: usize = 3;
const FIRST_LATCHES: usize = 12;
/// PDR gets this much work before the next guess, and as much as the last ones took.
const MIN_PDR_WORK: u64 = 40_000_000;

pub struct Bounds {
    model: Rc<Model>,
    circuit: Rc<Circuit>,
    /// What is still to do: the latches to guess about, or with `None` to try PDR.
    plan: VecDeque<Option<Vec<usize>>>,
    task: Option<Task>,
    /// The circuit's, with the gates of the invariants so far.
    aig: Aig,
    invariants: Vec<Lit>,
    /// The work that PDR may still take.
    credit: u64,
}

enum Task {
    Guess(Box<Guess>),
    Pdr(Box<Pdr>),
}

impl Bounds {
    pub fn new(model: &Rc<Model>, circuit: Rc<Circuit>) -> Bounds {
        let (model, aig) = (Rc::clone(model), circuit.aig.clone());
        Bounds { plan: plan(&model), model, circuit, task: None, aig, invariants: Vec::new(), credit: MIN_PDR_WORK }
    }
}

impl Method for Bounds {
    fn step(&mut self, ceiling: u64) -> Advance {
        let (model, circuit, before) = (&self.model, &self.circuit, self.model.meter.work());
        match &mut self.task {
            None => {
                self.task = Some(match self.plan.pop_front().flatten() {
                    Some(latches) => Task::Guess(Box::new(Guess::new(model, circuit, &latches))),
                    None => Task::Pdr(Box::new(Pdr::knowing(
                        model,
                        Rc::clone(circuit),
                        self.aig.clone(),
                        self.invariants.clone(),
                    ))),
                });
            }
            Some(Task::Guess(guess)) => {
                if let Some(parts) = guess.step(&mut self.aig) {
                    self.invariants.extend(parts.into_iter().filter(|&part| part != Lit::TRUE));
                    self.task = None;
                }
                self.credit += model.meter.work() - before;
            }
            Some(Task::Pdr(pdr)) => {
                let step = pdr.step(ceiling);
                self.credit = self.credit.saturating_sub(model.meter.work() - before);
                if self.credit == 0 && !pdr.is_certifying() && !self.plan.is_empty() {
                    (self.task, self.credit) = (None, MIN_PDR_WORK);
                }
                return step;
            }
        }
        Advance::Working
    }

    fn bytes(&self) -> usize {
        let task = self.task.as_ref().map_or(0, |task| match task {
            Task::Guess(guess) => guess.bytes(),
            Task::Pdr(pdr) => pdr.bytes(),
        });
        self.aig.bytes() + task
    }
}

fn plan(model: &Model) -> VecDeque<Option<Vec<usize>>> {
    let system = &model.system;
    let mut latches = system.latches_by_distance(&[model.bad, system.assumed, model.trouble]);
    latches.retain(|&latch| !system.terms.repr(system.latches[latch].term).is_float());
    let with_controls = |number: usize| -> Vec<usize> {
        let near = system.latches_by_distance(&[system.latches[number].next]).into_iter();
        near.filter(|&latch| is_control(model, latch)).take(CONTROLS_PER_NUMBER).chain([number]).collect()
    };
    let numbers = latches.iter().copied().filter(|&latch| !is_control(model, latch));
    let groups: Vec<Vec<usize>> = numbers.take(MAX_PAIRED).map(with_controls).collect();
    let mut plan = VecDeque::new();
    if groups.len() > 2 && latches.len() > CONTROLS_PER_NUMBER * 2 + 2 {
        for (place, later) in groups.iter().enumerate() {
            for earlier in &groups[..place] {
                let mut pair = [&earlier[..], later].concat();
                pair.sort_unstable();
                pair.dedup();
                plan.push_back(Some(pair));
            }
        }
        plan.push_back(None);
    }
    let mut count = FIRST_LATCHES;
    while count + count / 3 < latches.len() {
        plan.extend([Some(latches[..count].to_vec()), None]);
        count += count / 2;
    }
    plan.extend([Some(latches), None]);
    plan
}
