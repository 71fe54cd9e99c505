//! Makes clocks narrow: counts them in their largest common unit, and stops each at a bound.
//!
//! A stopped clock stands for any later time. So each term also says whether its true value may lie
//! above or below, and a comparison whether it is still sure. Where something unsure would reach the
//! state or the rule, the system *escapes*. Until it does, it behaves exactly as the original; and
//! an escape counts as trouble, so a proof also shows that there is none.
//!
//! The true value never differs by more than `NOW`, since a store that would add more than a cycle
//! to the difference escapes. That, and the families' limit on sizes, rule out overflow.

use std::sync::Arc;

use super::families::{Scale, members, multiple, scales};
use super::interval::key;
use super::system::{Latch, LatchRole, System};
use super::term::{Term, TermForm, Terms};
use crate::netlist::Table;
use crate::value::{Bits, Op, Repr};

/// How much of the clocks a system keeps, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clocks {
    /// `NOW` is only known not to be negative.
    Ages,
    /// `NOW` is a clock like the others.
    Stopped,
    Exact,
}

/// With both flags, nothing is known. A BOOL or a real has both or neither.
#[derive(Clone, Copy)]
struct Estimate {
    value: Term,
    above: Term,
    below: Term,
}

impl Estimate {
    fn unless(value: Term, unsure: Term) -> Estimate {
        Estimate { value, above: unsure, below: unsure }
    }
}

struct Narrower<'a> {
    from: &'a System,
    terms: Terms,
    scales: Table<Term, Option<Scale>>,
    /// Each in the unit of its family.
    estimates: Table<Term, Estimate>,
}

impl System {
    /// From a system whose one output is the bad scan, one with two: trouble, which is a bad scan or
    /// an escape, and a scan that is surely bad. Any further outputs follow those, as estimates.
    pub fn with_clocks(&self, clocks: Clocks, cycle: i64) -> System {
        let now = self.latches.iter().find(|latch| latch.role == LatchRole::Now).map(|latch| latch.term);
        if clocks == Clocks::Exact {
            let mut system = System { outputs: [&self.outputs[..1], &self.outputs].concat(), ..self.clone() };
            if let Some(now) = now {
                let zero = system.terms.constant(Repr::I64, 0);
                let has_overflowed = system.terms.binary(Op::Lt, now, zero);
                system.assumed = system.terms.and_not(system.assumed, has_overflowed);
            }
            return system;
        }
        let apart = now.filter(|_| clocks == Clocks::Ages);
        let (terms, estimates) = (Terms::default(), Table::default());
        let mut narrower = Narrower { from: self, terms, scales: scales(self, apart), estimates };
        for term in self.terms.ids() {
            narrower.terms.making = self.terms.origin(term);
            let estimate = if Some(term) == apart {
                Estimate { value: narrower.terms.constant(Repr::I64, 0), above: Term::TRUE, below: Term::FALSE }
            } else {
                narrower.estimate(term)
            };
            narrower.estimates.push(estimate);
        }
        let (latches, mut escapes): (Vec<Latch>, Vec<Term>) = (self.latches.iter())
            .map(|latch| if Some(latch.term) == apart { (*latch, Term::FALSE) } else { narrower.store(latch, cycle) })
            .unzip();
        let Narrower { mut terms, estimates, .. } = narrower;
        let (bad, assumed) = (estimates[self.outputs[0]], estimates[self.assumed]);
        escapes.extend([bad.value, bad.above, assumed.above]);
        let unsure = terms.or(bad.above, assumed.above);
        let mut outputs = vec![terms.any(escapes), terms.and_not(bad.value, unsure)];
        outputs.extend(self.outputs[1..].iter().map(|&output| estimates[output].value));
        let assumed = terms.or(assumed.value, assumed.above);
        System { terms, domains: Arc::clone(&self.domains), latches, assumed, outputs: Vec::new() }.cone(&outputs)
    }
}

impl Narrower<'_> {
    fn unit(&self, term: Term) -> i128 {
        self.scales[term].map_or(1, |scale| scale.unit)
    }

    /// An operand in the unit of the family that reads it.
    fn member(&mut self, term: Term, unit: i128) -> Estimate {
        match self.from.terms.value(term).filter(|_| unit > 1) {
            Some(bits) => Estimate::unless(self.terms.integer(Repr::I64, key(Repr::I64, bits) / unit), Term::FALSE),
            None => self.estimates[term],
        }
    }

    /// An operand's value in nanoseconds.
    fn unscaled(&mut self, term: Term) -> Term {
        let (value, unit) = (self.estimates[term].value, self.unit(term));
        if unit == 1 || self.from.terms.repr(term) != Repr::I64 {
            return value;
        }
        let unit = self.terms.integer(Repr::I64, unit);
        self.terms.binary(Op::Mul, value, unit)
    }

    fn unsure(&mut self, estimate: Estimate) -> Term {
        self.terms.or(estimate.above, estimate.below)
    }

    fn estimate(&mut self, term: Term) -> Estimate {
        let (from, unit) = (&self.from.terms, self.unit(term));
        let pair = members(from, term).map(|pair| pair.map(|member| self.member(member, unit)));
        match (from.form(term), pair, self.scales[term]) {
            (TermForm::Latch(place), _, Some(Scale { bound, .. })) => {
                let value = self.terms.intern(TermForm::Latch(place), Repr::I64);
                let [above, below] = [bound, -bound].map(|end| self.terms.equals(value, (end / unit) as Bits));
                Estimate { value, above, below }
            }
            (TermForm::Select(condition, a, b), ..) => {
                let ([a, b], condition) =
                    (pair.unwrap_or([a, b].map(|branch| self.estimates[branch])), self.estimates[condition]);
                let [value, above, below] = [(a.value, b.value), (a.above, b.above), (a.below, b.below)]
                    .map(|(a, b)| self.terms.select(condition.value, a, b));
                let [above, below] = [above, below].map(|flag| self.terms.or(flag, condition.above));
                Estimate { value, above, below }
            }
            (TermForm::Binary(op @ (Op::Add | Op::Sub), ..), Some([a, b]), Some(_)) => {
                let (raises, lowers) = if op == Op::Add { (b.above, b.below) } else { (b.below, b.above) };
                let unsure = [a, b].map(|side| self.unsure(side));
                let both = self.terms.and(unsure[0], unsure[1]);
                let (above, below) = (self.terms.any([a.above, raises, both]), self.terms.any([a.below, lowers, both]));
                Estimate { value: self.terms.binary(op, a.value, b.value), above, below }
            }
            (TermForm::Binary(op @ (Op::Lt | Op::Eq), ..), Some([a, b]), _) => {
                let (rises, falls) = (self.terms.or(a.above, b.below), self.terms.or(a.below, b.above));
                let (less, mut unsure_otherwise) = (self.terms.binary(Op::Lt, a.value, b.value), falls);
                let value = self.terms.binary(op, a.value, b.value);
                if op == Op::Eq {
                    let leaves = self.terms.and(value, rises);
                    unsure_otherwise = self.terms.or(falls, leaves);
                }
                Estimate::unless(value, self.terms.select(less, rises, unsure_otherwise))
            }
            (TermForm::Binary(Op::And, a, b), ..) if from.repr(term) == Repr::Bool => {
                let (a, b) = (self.estimates[a], self.estimates[b]);
                let [a_may, b_may] = [a, b].map(|side| self.terms.or(side.value, side.above));
                let doubts = [(a.above, b_may), (b.above, a_may)].map(|(unsure, other)| self.terms.and(unsure, other));
                Estimate::unless(self.terms.and(a.value, b.value), self.terms.any(doubts))
            }
            (form, ..) => {
                let operands: Vec<(Term, Term)> = form.operands().map(|at| (at, self.unscaled(at))).collect();
                let image = |operand| operands[usize::from(operands[0].0 != operand)].1;
                let value = match multiple(from, term).filter(|_| unit > 1) {
                    Some((other, factor)) => {
                        let factor = self.terms.integer(Repr::I64, factor / unit);
                        self.terms.binary(Op::Mul, image(other), factor)
                    }
                    None => self.terms.copy(from, term, image),
                };
                let doubts: Vec<Term> = form.operands().map(|operand| self.unsure(self.estimates[operand])).collect();
                Estimate::unless(value, self.terms.any(doubts))
            }
        }
    }

    /// The narrowed latch, and the condition under which its store escapes.
    fn store(&mut self, latch: &Latch, cycle: i64) -> (Latch, Term) {
        let (term, next) = (self.estimates[latch.term].value, self.member(latch.next, self.unit(latch.term)));
        let Some(Scale { unit, bound }) = self.scales[latch.term] else {
            return (Latch { term, next: next.value, ..*latch }, self.unsure(next));
        };
        let (terms, mut stopped, mut escapes) = (&mut self.terms, next.value, Vec::new());
        for (sign, beyond, short_of, is_open) in [(1, Op::Gt, Op::Lt, next.above), (-1, Op::Lt, Op::Gt, next.below)] {
            let [end, reach] = [bound, bound + i128::from(cycle)].map(|at| terms.integer(Repr::I64, sign * at / unit));
            let (is_past, is_within) = (terms.binary(beyond, stopped, end), terms.binary(short_of, next.value, end));
            escapes.extend([terms.binary(beyond, next.value, reach), terms.and(is_open, is_within)]);
            stopped = terms.select(is_past, end, stopped);
        }
        let init = (key(Repr::I64, latch.init) / unit) as Bits;
        (Latch { term, init, next: stopped, role: LatchRole::Number }, terms.any(escapes))
    }
}
