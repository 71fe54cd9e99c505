//! One rule's system, prepared for the methods: its ranges, its circuits, and what a leap must watch.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::bits::{Arithmetic, Circuit, Lit, is_hard};
use super::meter::Meter;
use super::trace::Row;
use super::words::{LatchRole, Ranges, System, Term, TermForm, canonical, key};
use crate::netlist::Table;
use crate::value::{Op, Repr};

/// How many different steps of one number a leap may take.
const MAX_STEPS: usize = 3;

pub struct Model {
    pub system: System,
    /// What the methods look for: a bad scan, or one in which the system may part from the diagram.
    pub trouble: Term,
    pub bad: Term,
    /// How many terms a scan needs. Those after them are for `guards`.
    pub scan_terms: usize,
    /// If these agree in the first and the last turn of a leap, the turns between go the same way.
    pub guards: Vec<Term>,
    /// For each latch, the amounts that a scan may add to it or take from it, least first.
    pub steps: Vec<Vec<i128>>,
    pub inputs: Vec<(usize, Term)>,
    pub ranges: Ranges,
    pub meter: Meter,
    circuits: [OnceCell<Option<Rc<Circuit>>>; 2],
}

impl Model {
    /// The system's outputs are `trouble` and `bad`.
    pub fn new(mut system: System, meter: &Meter) -> Model {
        let scan_terms = system.terms.count();
        meter.spend(scan_terms as u64 * 3_000);
        let guards = guards(&mut system);
        let ranges = Ranges::new(&system);
        Model {
            trouble: system.outputs[0],
            bad: system.outputs[1],
            scan_terms,
            guards,
            steps: (0..system.latches.len()).map(|latch| steps(&system, &ranges, latch)).collect(),
            inputs: system.inputs(),
            ranges,
            meter: meter.clone(),
            circuits: Default::default(),
            system,
        }
    }

    /// The terms that [`Arithmetic::Abstract`] leaves free.
    pub fn hard_terms(&self) -> impl Iterator<Item = Term> {
        self.system.terms.ids().take(self.scan_terms).filter(|&term| is_hard(&self.system, &self.ranges, term))
    }

    /// Whether a number that counts far is compared with anything, by way of easy arithmetic alone.
    pub fn has_long_counts(&self) -> bool {
        let (terms, mut is_count) = (&self.system.terms, Table::<Term, bool>::default());
        for term in terms.ids().take(self.scan_terms) {
            let reads_a_count = terms.form(term).operands().any(|operand| is_count[operand]);
            if reads_a_count && terms.repr(term) == Repr::Bool {
                return true;
            }
            is_count.push(match terms.form(term) {
                TermForm::Latch(place) => !self.steps[place].is_empty() && self.ranges[term].width() > 4,
                _ => reads_a_count && !is_hard(&self.system, &self.ranges, term),
            });
        }
        false
    }

    /// `None` if it is too large.
    pub fn circuit(&self, arithmetic: Arithmetic) -> Option<Rc<Circuit>> {
        let arithmetic = if self.hard_terms().next().is_some() { arithmetic } else { Arithmetic::Exact };
        let build = || {
            let circuit = Circuit::new(&self.system, &self.ranges, arithmetic)?;
            self.meter.spend(circuit.aig.count() as u64 * 100);
            Some(Rc::new(circuit))
        };
        self.circuits[arithmetic as usize].get_or_init(build).clone()
    }

    /// The bits of all its inputs, one after another.
    pub fn input_bits(&self, circuit: &Circuit) -> Vec<Lit> {
        self.inputs.iter().flat_map(|&(_, term)| circuit.words[term].iter().copied()).collect()
    }

    /// The inputs of a scan, from a copy of [`Model::input_bits`] and the value of every node.
    pub fn row(&self, mut bits: &[Lit], nodes: &[bool]) -> Row {
        let mut row = self.system.resting_inputs();
        for &(place, term) in &self.inputs {
            let repr = self.system.terms.repr(term);
            let (word, rest) = bits.split_at(repr.width() as usize);
            bits = rest;
            row[place] = canonical(repr, Circuit::read(word, |bit| bit.value(nodes)));
        }
        row
    }

    /// The keys of the constants of this representation.
    pub fn constants(&self, is_wanted: impl Fn(Repr) -> bool) -> impl Iterator<Item = (Repr, i128)> {
        let terms = &self.system.terms;
        let constant = move |term| terms.value(term).map(|bits| (terms.repr(term), key(terms.repr(term), bits)));
        terms.ids().filter_map(constant).filter(move |&(repr, _)| is_wanted(repr))
    }
}

fn guards(system: &mut System) -> Vec<Term> {
    let (terms, mut guards) = (&mut system.terms, Vec::new());
    let mut moves = Table::<Term, bool>::default();
    for term in terms.ids() {
        let form = terms.form(term);
        let reads_a_number = form.operands().any(|operand| moves[operand]);
        let is_number = matches!(form, TermForm::Latch(place) if system.latches[place].role != LatchRole::Mode);
        moves.push(is_number || (reads_a_number && terms.repr(term) != Repr::Bool));
        match form {
            _ if !reads_a_number => {}
            TermForm::Binary(Op::Lt | Op::Le, ..) | TermForm::Same(..) => guards.push(term),
            TermForm::Binary(Op::Eq, a, b) => guards.extend([term, terms.binary(Op::Lt, a, b)]),
            TermForm::Binary(Op::Mod, a, b) => guards.push(terms.binary(Op::Div, a, b)),
            TermForm::Binary(Op::And | Op::Or | Op::Xor | Op::Rol | Op::Ror, a, b) => guards.extend([a, b]),
            _ => {}
        }
    }
    guards
}

fn steps(system: &System, ranges: &Ranges, latch: usize) -> Vec<i128> {
    let (terms, latch) = (&system.terms, &system.latches[latch]);
    let (mut steps, mut seen) = (Vec::new(), FxHashSet::default());
    let counts = latch.role != LatchRole::Mode && !terms.repr(latch.term).is_float();
    // Each with whether it is added to something on its way into the latch.
    let mut pending = if counts { vec![(latch.next, false)] } else { Vec::new() };
    while let Some((term, is_added)) = pending.pop().filter(|_| seen.len() < 200) {
        match terms.form(term) {
            _ if !seen.insert((term, is_added)) || terms.repr(term).is_float() => {}
            TermForm::Constant(_) | TermForm::Input(_) if is_added => {
                steps.extend([ranges[term].low, ranges[term].high])
            }
            TermForm::Binary(Op::Add | Op::Sub, a, b) => {
                // The operand that holds the count is not the step, nor is a value that it is reset to.
                let is_step = |term| ranges[term].magnitude() < ranges[latch.term].magnitude();
                pending.extend([a, b].map(|operand| (operand, is_step(operand))));
            }
            TermForm::Select(_, a, b) => pending.extend([(a, is_added), (b, is_added)]),
            TermForm::Unary(_, a) | TermForm::Binary(Op::Mod, a, _) => pending.push((a, is_added)),
            TermForm::Latch(other) if !is_added => pending.push((system.latches[other].next, false)),
            _ => {}
        }
    }
    steps =
        steps.into_iter().map(i128::abs).filter(|&step| step != 0 && step < ranges[latch.term].magnitude()).collect();
    steps.sort_unstable();
    steps.dedup();
    steps.truncate(MAX_STEPS);
    steps
}
