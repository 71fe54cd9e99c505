//! The language's operations, as the fewer ones that terms have.

use super::term::{Term, TermForm, Terms};
use crate::value::{Bits, Op, Repr};

/// A whole number's power is multiplied out up to this exponent.
const MAX_EXPANDED_POWER: u64 = 8;

impl Terms {
    pub fn unary(&mut self, op: Op, a: Term) -> Term {
        let repr = self.repr(a);
        let result = match op {
            Op::Convert(to) => to,
            Op::Trunc => Repr::I32,
            _ => repr,
        };
        if let Some(bits) = self.value(a) {
            return self.constant(result, op.apply(repr, bits, 0));
        }
        let zero = self.constant(repr, 0);
        match op {
            Op::Convert(to) if to == repr => a,
            Op::Convert(Repr::Bool) => self.binary(Op::Ne, a, zero),
            Op::Convert(_) if repr == Repr::Bool => {
                let [one, zero] = [Term::TRUE, Term::FALSE].map(|truth| self.unary(op, truth));
                self.select(a, one, zero)
            }
            Op::Not if repr == Repr::Bool => self.not(a),
            Op::Not => {
                let ones = self.constant(repr, repr.mask());
                self.binary(Op::Xor, a, ones)
            }
            Op::Neg if !repr.is_float() => self.binary(Op::Sub, zero, a),
            Op::Abs if !repr.is_float() => {
                let (negative, negated) = (self.binary(Op::Lt, a, zero), self.binary(Op::Sub, zero, a));
                self.select(negative, negated, a)
            }
            _ => self.intern(TermForm::Unary(op, a), result),
        }
    }

    pub fn binary(&mut self, op: Op, a: Term, b: Term) -> Term {
        let repr = self.repr(a);
        let compares = matches!(op, Op::Eq | Op::Ne | Op::Lt | Op::Le | Op::Gt | Op::Ge);
        let result = if compares { Repr::Bool } else { repr };
        if let (Some(a), Some(b)) = (self.value(a), self.value(b)) {
            return self.constant(result, op.apply(repr, a, b));
        }
        let negated = |terms: &mut Terms, op, a, b| {
            let opposite = terms.binary(op, a, b);
            terms.not(opposite)
        };
        match op {
            Op::Gt => self.binary(Op::Lt, b, a),
            Op::Ge => self.binary(Op::Le, b, a),
            Op::Ne => negated(self, Op::Eq, a, b),
            Op::Le if !repr.is_float() => negated(self, Op::Lt, b, a),
            Op::Min | Op::Max => {
                let takes_second = self.binary(if op == Op::Min { Op::Lt } else { Op::Gt }, b, a);
                self.select(takes_second, b, a)
            }
            _ if repr == Repr::Bool => self.on_bools(op, a, b),
            _ => {
                // A constant goes last.
                let commutes = matches!(op, Op::Add | Op::Mul | Op::And | Op::Or | Op::Xor | Op::Eq);
                let swaps = commutes && (self.value(a).is_some(), a) > (self.value(b).is_some(), b);
                let (a, b) = if swaps { (b, a) } else { (a, b) };
                let simpler = if repr.is_float() { None } else { self.identity(op, a, b) };
                simpler.unwrap_or_else(|| self.intern(TermForm::Binary(op, a, b), result))
            }
        }
    }

    pub fn equals(&mut self, term: Term, bits: Bits) -> Term {
        let constant = self.constant(self.repr(term), bits);
        self.binary(Op::Eq, term, constant)
    }

    /// The entry of a list of constants that `index`, which is within it, picks.
    pub fn look_up(&mut self, index: Term, entries: &[Bits], repr: Repr) -> Term {
        let first = self.constant(repr, entries[0]);
        entries.iter().enumerate().skip(1).fold(first, |otherwise, (place, &entry)| {
            let (hit, entry) = (self.equals(index, place as Bits), self.constant(repr, entry));
            self.select(hit, entry, otherwise)
        })
    }

    /// A DINT as an index of a grid that wraps.
    pub fn wrap(&mut self, index: Term, len: usize) -> Term {
        let [zero, len] = [0, len].map(|number| self.constant(Repr::I32, number as Bits));
        let remainder = self.binary(Op::Mod, index, len);
        let (is_negative, raised) = (self.binary(Op::Lt, remainder, zero), self.binary(Op::Add, remainder, len));
        self.select(is_negative, raised, remainder)
    }

    fn on_bools(&mut self, op: Op, a: Term, b: Term) -> Term {
        match op {
            Op::And => self.and(a, b),
            Op::Or => self.or(a, b),
            Op::Lt => self.and_not(b, a),
            Op::Xor | Op::Eq => {
                let (a, b) = (a.min(b), a.max(b));
                let opposite = self.not(b);
                if op == Op::Xor { self.select(a, opposite, b) } else { self.select(a, b, opposite) }
            }
            Op::Shl | Op::Shr => {
                let moves = self.unary(Op::Convert(Repr::Bool), b);
                self.and_not(a, moves)
            }
            Op::Rol | Op::Ror => a,
            _ => unreachable!("{op:?} has no meaning for a BOOL"),
        }
    }

    /// What an operation on whole numbers comes to, if that is simpler.
    fn identity(&mut self, op: Op, a: Term, b: Term) -> Option<Term> {
        let repr = self.repr(a);
        Some(match (op, self.value(b)) {
            (Op::Eq, _) if a == b => Term::TRUE,
            (Op::Lt, _) if a == b => Term::FALSE,
            (Op::Sub | Op::Xor, _) if a == b => self.constant(repr, 0),
            (Op::Add | Op::Sub | Op::Or | Op::Xor | Op::Shl | Op::Shr, Some(0)) | (Op::Mul | Op::Div, Some(1)) => a,
            (Op::Mul | Op::And | Op::Div | Op::Mod, Some(0)) => b,
            (Op::Pow, Some(exponent)) if exponent <= MAX_EXPANDED_POWER => {
                let one = self.constant(repr, 1);
                (0..exponent).fold(one, |power, _| self.binary(Op::Mul, power, a))
            }
            _ => return None,
        })
    }
}
