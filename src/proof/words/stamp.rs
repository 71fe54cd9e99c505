//! Values as `k * NOW + v`, so that a time stamp is held as its age. This is exact: where the parts
//! do not suffice, `NOW` itself is put back in.

use super::term::{Term, Terms};
use crate::value::{Op, Repr};

/// `NOW` overflows this long after 292 years. So until then, `NOW + v` does not if `v` is no larger.
pub const SLACK: i128 = 100 * 24 * 3_600 * 1_000_000_000;

#[derive(Clone, Copy, Debug)]
pub struct Stamped {
    /// `k`, a BOOL. It is FALSE for all but a TIME.
    pub is_stamp: Term,
    /// `v`.
    pub offset: Term,
}

impl From<Term> for Stamped {
    fn from(offset: Term) -> Stamped {
        Stamped { is_stamp: Term::FALSE, offset }
    }
}

impl Stamped {
    /// The value itself.
    pub fn whole(self, terms: &mut Terms, now: Term) -> Term {
        shift(terms, self.offset, Op::Add, self.is_stamp, now)
    }

    /// The same time, as it is written one scan later.
    pub fn aged(self, terms: &mut Terms, cycle: Term) -> Stamped {
        Stamped { offset: shift(terms, self.offset, Op::Sub, self.is_stamp, cycle), ..self }
    }

    pub fn select(terms: &mut Terms, condition: Term, a: Stamped, b: Stamped) -> Stamped {
        Stamped {
            is_stamp: terms.select(condition, a.is_stamp, b.is_stamp),
            offset: terms.select(condition, a.offset, b.offset),
        }
    }

    pub fn binary(terms: &mut Terms, op: Op, a: Stamped, b: Stamped, now: Term) -> Stamped {
        if (a.is_stamp, b.is_stamp) == (Term::FALSE, Term::FALSE) {
            return terms.binary(op, a.offset, b.offset).into();
        }
        match op {
            Op::Add | Op::Sub => {
                // `k` would be 2, or -1.
                let (is_stamp, is_beyond) = match op {
                    Op::Add => (terms.or(a.is_stamp, b.is_stamp), terms.and(a.is_stamp, b.is_stamp)),
                    _ => (terms.and_not(a.is_stamp, b.is_stamp), terms.and_not(b.is_stamp, a.is_stamp)),
                };
                let offset = terms.binary(op, a.offset, b.offset);
                Stamped { is_stamp, offset: shift(terms, offset, op, is_beyond, now) }
            }
            Op::Min | Op::Max => {
                let takes_second = Stamped::binary(terms, if op == Op::Min { Op::Lt } else { Op::Gt }, b, a, now);
                Stamped::select(terms, takes_second.offset, b, a)
            }
            Op::Eq | Op::Ne | Op::Lt | Op::Le | Op::Gt | Op::Ge => {
                let slack = terms.integer(Repr::I64, SLACK);
                let may_overflow = [a, b].map(|side| terms.binary(Op::Gt, side.offset, slack));
                let (both, may_overflow) = (terms.and(a.is_stamp, b.is_stamp), terms.any(may_overflow));
                let cancels = terms.and_not(both, may_overflow);
                let [a, b] = [a, b]
                    .map(|side| Stamped { is_stamp: terms.and_not(side.is_stamp, cancels), ..side }.whole(terms, now));
                terms.binary(op, a, b).into()
            }
            _ => {
                let [a, b] = [a, b].map(|side| side.whole(terms, now));
                terms.binary(op, a, b).into()
            }
        }
    }
}

/// Adds or subtracts an amount, if the condition holds.
fn shift(terms: &mut Terms, value: Term, op: Op, condition: Term, amount: Term) -> Term {
    if condition == Term::FALSE {
        return value;
    }
    let shifted = terms.binary(op, value, amount);
    terms.select(condition, shifted, value)
}
