//! Bounded search in which each step may be a leap: one turn of inputs, repeated as often as the
//! solver likes. It finds trouble that lies behind long timers and counts in a few steps.
//!
//! A leap is allowed if each number moves by one of its steps or not at all, all other state
//! returns, and the first and the last turn agree in that and in every guard.

use std::rc::Rc;

use super::{Advance, MAX_SCANS, Method};
use crate::proof::bits::{Aig, Answer, Circuit, Copier, Lit, Sat, constant, resize};
use crate::proof::model::Model;
use crate::proof::trace::Trace;

/// Holds the scans of any run that it can unroll.
const TOTAL_BITS: usize = 44;
const MAX_LEAPS: usize = 200;

pub struct Leaps {
    model: Rc<Model>,
    circuit: Rc<Circuit>,
    /// Whether a turn may be of two scans, as counting edges needs.
    alternates: bool,
    aig: Aig,
    sat: Sat,
    leaps: Vec<Leap>,
    /// The scan after the last leap.
    last: UnrolledScan,
    /// The number of that scan.
    total: Vec<Lit>,
    /// With this many leaps there is no trouble before this scan; `None` until some has been found.
    floor: Option<u64>,
}

struct Leap {
    inputs: Vec<Vec<Lit>>,
    has_second_scan: Lit,
    /// The turns after the first.
    repeats: Vec<Lit>,
}

#[derive(Clone, Default)]
struct UnrolledScan {
    state: Vec<Lit>,
    /// The leaves that are not state, and the inputs that they make.
    leaves: Vec<Lit>,
    inputs: Vec<Lit>,
    guards: Vec<Lit>,
    next: Vec<Lit>,
    /// Whether the assumptions hold, and whether there is trouble.
    checks: Vec<Lit>,
}

impl Leaps {
    pub fn new(model: &Rc<Model>, circuit: Rc<Circuit>, alternates: bool) -> Leaps {
        let (sat, state) = (Sat::new(&model.meter), circuit.initial_state());
        let mut leaps = Leaps {
            model: Rc::clone(model),
            circuit,
            alternates,
            aig: Aig::default(),
            sat,
            leaps: Vec::new(),
            last: UnrolledScan::default(),
            total: constant(1, TOTAL_BITS),
            floor: None,
        };
        leaps.last = leaps.scan(state, None);
        leaps
    }

    /// A scan from some state, with new inputs or with those of another.
    fn scan(&mut self, state: Vec<Lit>, like: Option<&UnrolledScan>) -> UnrolledScan {
        let (model, circuit, aig) = (&*self.model, &*self.circuit, &mut self.aig);
        let leaves = like.map_or_else(|| aig.leaves(circuit.free_leaves.len()), |scan| scan.leaves.clone());
        let mut copier =
            Copier::new(&circuit.aig, &[&*circuit.state, &circuit.free_leaves].concat(), &[&*state, &leaves].concat());
        let mut copy = |lits: &[Lit]| copier.copy_all(&circuit.aig, aig, lits);
        let guards: Vec<Lit> = model.guards.iter().flat_map(|&guard| circuit.words[guard].iter().copied()).collect();
        let (inputs, guards, next) = (copy(&model.input_bits(circuit)), copy(&guards), copy(&circuit.next));
        let checks = copy(&[circuit.assumed, circuit.lit(model.trouble), circuit.in_range]);
        model.meter.spend(circuit.aig.count() as u64 * 60);
        self.sat.add_clause(aig, &checks[2..]);
        UnrolledScan { state, leaves, inputs, guards, next, checks }
    }

    /// The scans of a turn that starts with `first`, and the state after it.
    fn turn(
        &mut self,
        first: UnrolledScan,
        has_second_scan: Lit,
        like: Option<&UnrolledScan>,
    ) -> (Vec<UnrolledScan>, Vec<Lit>) {
        let mut scans = vec![first];
        if self.alternates {
            scans.push(self.scan(scans[0].next.clone(), like));
        }
        for (scan, is_run) in scans.iter().zip([Lit::TRUE, has_second_scan]) {
            self.sat.add_clause(&self.aig, &[!is_run, scan.checks[0]]);
            self.sat.add_clause(&self.aig, &[!is_run, !scan.checks[1]]);
        }
        let after = self.aig.choose(has_second_scan, &scans[scans.len() - 1].next, &scans[0].next);
        (scans, after)
    }

    fn add_leap(&mut self) {
        let (model, circuit) = (Rc::clone(&self.model), Rc::clone(&self.circuit));
        let counters = || circuit.latches.iter().zip(&model.steps).filter(|(_, steps)| !steps.is_empty());
        let count_bits =
            counters().map(|(number, _)| number.bits.len()).max().unwrap_or(0).min(MAX_SCANS.ilog2() as usize);
        let (repeats, has_second_scan) =
            (self.aig.leaves(count_bits), if self.alternates { self.aig.leaf() } else { Lit::FALSE });
        let (is_leap, start) = (self.aig.any(repeats.iter().copied()), self.last.state.clone());
        let (first, after_first) = self.turn(self.last.clone(), has_second_scan, None);

        let (mut before_last, mut changes, mut conditions) = (start.clone(), Vec::new(), Vec::new());
        for (number, steps) in counters() {
            let (aig, bits) = (&mut self.aig, number.bits.len());
            let change = aig.subtract(&number.word(&after_first, bits + 2), &number.word(&start, bits + 2));
            let doubled = steps.iter().map(|step| 2 * step).filter(|step| self.alternates && !steps.contains(step));
            let steps: Vec<i128> = steps.iter().copied().chain(doubled).filter(|&step| step >> bits == 0).collect();
            let width = bits.max(count_bits + steps.iter().max().map_or(0, |step| step.ilog2() as usize + 1)) + 2;
            let (mut distance, mut moves) = (constant(0, width), vec![!aig.any(change.iter().copied())]);
            for step in steps {
                let product = aig.multiply(&resize(&repeats, width, false), &constant(step, width));
                let [up, down] = [step, -step].map(|step| aig.equal(&change, &constant(step, bits + 2)));
                let takes_it = aig.or(up, down);
                distance = aig.choose(takes_it, &product, &distance);
                moves.push(takes_it);
            }
            let distance = aig.negate_if(change[bits + 1], &distance);
            let moved = aig.add(&number.word(&start, width), &distance);
            before_last[number.bits.clone()].copy_from_slice(&moved[..bits]);
            conditions.extend([aig.any(moves), aig.equal(&moved, &number.word(&before_last, width))]);
            changes.push(change);
        }
        let last = self.scan(before_last.clone(), Some(&first[0]));
        let (last, after_last) = self.turn(last, has_second_scan, first.get(1));

        let (aig, mut changes) = (&mut self.aig, changes.into_iter());
        for (number, steps) in circuit.latches.iter().zip(&model.steps) {
            let word = |state| number.word(state, number.bits.len() + 2);
            if let Some(change) = (!steps.is_empty()).then(|| changes.next()).flatten() {
                let last_change = aig.subtract(&word(&after_last), &word(&before_last));
                conditions.push(aig.equal(&change, &last_change));
            } else {
                conditions.extend([&after_first, &after_last].map(|after| aig.equal(&word(after), &word(&start))));
            }
        }
        for ((first, last), is_run) in first.iter().zip(&last).zip([Lit::TRUE, has_second_scan]) {
            let agree = aig.equal(&first.guards, &last.guards);
            conditions.push(aig.or(!is_run, agree));
        }
        conditions.into_iter().for_each(|condition| self.sat.add_clause(aig, &[!is_leap, condition]));

        let turns =
            aig.add_with_carry(&resize(&repeats, count_bits + 1, false), &constant(0, count_bits + 1), Lit::TRUE).0;
        let [once, twice] =
            [turns.clone(), [vec![Lit::FALSE], turns].concat()].map(|scans| resize(&scans, TOTAL_BITS, false));
        let scans = aig.choose(has_second_scan, &twice, &once);
        self.total = aig.add(&self.total, &scans);
        self.leaps.push(Leap { inputs: first.into_iter().map(|scan| scan.inputs).collect(), has_second_scan, repeats });
        self.last = self.scan(after_last, None);
    }

    fn trace(&self) -> Trace {
        let (nodes, mut trace) = (self.sat.model(&self.aig), Trace::default());
        for leap in &self.leaps {
            let scans = &leap.inputs[..=usize::from(leap.has_second_scan.value(&nodes))];
            let turn: Vec<_> = scans.iter().map(|bits| self.model.row(bits, &nodes)).collect();
            trace.push(&turn, Circuit::read(&leap.repeats, |bit| bit.value(&nodes)) + 1);
        }
        trace.push(&[self.model.row(&self.last.inputs, &nodes)], 1);
        trace
    }
}

impl Method for Leaps {
    fn step(&mut self, ceiling: u64) -> Advance {
        // Fewest leaps is not fewest scans. Once there is a run to beat, bisect for the shortest.
        let latest = self.floor.map_or(ceiling - 1, |floor| floor.midpoint(ceiling - 1).min(ceiling - 1));
        let is_sooner = self.aig.less(&self.total, &constant(i128::from(latest) + 1, TOTAL_BITS), false);
        match self.sat.solve(&self.aig, &[self.last.checks[0], self.last.checks[1], is_sooner]) {
            Answer::Yes => {
                self.floor.get_or_insert(0);
                return Advance::Found(self.trace());
            }
            Answer::No if latest + 1 < ceiling => self.floor = Some(latest + 1),
            Answer::No if self.leaps.len() == MAX_LEAPS => return Advance::GaveUp,
            Answer::No => {
                self.floor = None;
                self.add_leap();
            }
            Answer::Undecided => {}
        }
        Advance::Working
    }

    fn bytes(&self) -> usize {
        self.aig.bytes() + self.sat.bytes()
    }
}
