//! Works out one scan of a system for many states and inputs at once, one to a lane.

use super::system::System;
use super::term::{Term, TermForm, canonical};
use crate::netlist::Id;
use crate::value::{Bits, Lane, OpVisitor, Repr};

pub struct Lanes {
    /// The lanes of each term in turn.
    values: Vec<Bits>,
    width: usize,
    /// The terms to work out, each with the representation of its first operand.
    steps: Vec<(usize, TermForm, Repr, Repr)>,
}

impl Lanes {
    /// For the first `terms` terms of the system.
    pub fn new(system: &System, terms: usize, width: usize) -> Lanes {
        let mut lanes = Lanes { values: vec![0; terms * width], width, steps: Vec::new() };
        for term in system.terms.ids().take(terms) {
            let form = system.terms.form(term);
            if let Some(operand) = form.operands().next() {
                lanes.steps.push((term.index(), form, system.terms.repr(operand), system.terms.repr(term)));
            } else if let TermForm::Constant(bits) = form {
                lanes.of_mut(term).fill(bits);
            }
        }
        lanes
    }

    pub fn get(&self, term: Term, lane: usize) -> Bits {
        self.values[term.index() * self.width + lane]
    }

    /// Where to put the values of an input or a latch.
    pub fn of_mut(&mut self, term: Term) -> &mut [Bits] {
        &mut self.values[term.index() * self.width..][..self.width]
    }

    /// Works out the first `lanes` lanes, and gives the work that it took.
    pub fn evaluate(&mut self, lanes: usize) -> u64 {
        let width = self.width;
        for &(place, form, repr, result) in &self.steps {
            let (earlier, rest) = self.values.split_at_mut(place * width);
            let (out, of) = (&mut rest[..lanes], |term: Term| &earlier[term.index() * width..][..lanes]);
            match form {
                TermForm::Select(condition, a, b) => {
                    for (((out, &condition), &a), &b) in out.iter_mut().zip(of(condition)).zip(of(a)).zip(of(b)) {
                        *out = b ^ (a ^ b) & condition.wrapping_neg();
                    }
                    continue;
                }
                TermForm::Same(a, b) => LaneMap { out, a: of(a), b: of(b) }.binary(|a: u64, b: u64| a == b),
                TermForm::Unary(_, a) if repr == Repr::Bool => LaneMap { out, a: of(a), b: &[] }.unary(|a: u64| a ^ 1),
                TermForm::Binary(_, a, b) if repr == Repr::Bool => {
                    LaneMap { out, a: of(a), b: of(b) }.binary(|a: u64, b: u64| a & b);
                }
                TermForm::Unary(op, a) => op.visit(repr, LaneMap { out, a: of(a), b: &[] }),
                TermForm::Binary(op, a, b) => op.visit(repr, LaneMap { out, a: of(a), b: of(b) }),
                TermForm::Constant(_) | TermForm::Input(_) | TermForm::Latch(_) => {}
            }
            if result.is_float() {
                rest[..lanes].iter_mut().for_each(|bits| *bits = canonical(result, *bits));
            }
        }
        (self.steps.len() * (10 + lanes) / 2 + 20) as u64
    }
}

struct LaneMap<'a> {
    out: &'a mut [Bits],
    a: &'a [Bits],
    b: &'a [Bits],
}

impl OpVisitor for LaneMap<'_> {
    type Output = ();

    fn unary<A: Lane, R: Lane>(self, f: impl Fn(A) -> R) {
        for (out, &a) in self.out.iter_mut().zip(self.a) {
            *out = f(A::unpack(a)).pack();
        }
    }

    fn binary<A: Lane, B: Lane, R: Lane>(self, f: impl Fn(A, B) -> R) {
        for ((out, &a), &b) in self.out.iter_mut().zip(self.a).zip(self.b) {
            *out = f(A::unpack(a), B::unpack(b)).pack();
        }
    }
}
