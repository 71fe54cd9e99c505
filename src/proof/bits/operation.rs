//! The gates for each operation. `value/op.rs` says what they must come to.

use super::aig::{Aig, Lit};
use super::arithmetic::{constant, resize};
use crate::proof::words::{Interval, from_key};
use crate::value::{Op, Repr};

impl Aig {
    /// `None` for the functions that have no gates, such as `SIN`.
    pub fn unary(&mut self, op: Op, repr: Repr, a: &[Lit]) -> Option<Vec<Lit>> {
        let with_sign = |sign| [&a[..a.len() - 1], &[sign]].concat();
        Some(match op {
            Op::Not => vec![!a[0]],
            Op::Neg => with_sign(!a[a.len() - 1]),
            Op::Abs => with_sign(Lit::FALSE),
            Op::Trunc => self.integer_from_real(a, Repr::I32, true),
            Op::Convert(to) if to.is_float() => self.real_from(a, repr, to.width() as usize),
            Op::Convert(to) if repr.is_float() => self.integer_from_real(a, to, false),
            Op::Convert(to) => resize(a, to.width() as usize, repr.is_signed()),
            _ => return None,
        })
    }

    /// Of a whole number, only the lowest `needed` bits may be given.
    pub fn binary(&mut self, op: Op, repr: Repr, a: &[Lit], b: &[Lit], needed: usize) -> Option<Vec<Lit>> {
        if repr.is_float() {
            return self.on_reals(op, a, b);
        }
        let mut bitwise =
            |gate: fn(&mut Aig, Lit, Lit) -> Lit| a.iter().zip(b).map(|(&a, &b)| gate(self, a, b)).collect();
        Some(match op {
            Op::And => bitwise(Aig::and),
            Op::Or => bitwise(Aig::or),
            Op::Xor => bitwise(Aig::xor),
            Op::Add => self.add(&a[..needed], &b[..needed]),
            Op::Sub => self.subtract(&a[..needed], &b[..needed]),
            Op::Mul => self.multiply(&a[..needed], &b[..needed]),
            Op::Div | Op::Mod => {
                let signs = [a, b].map(|word| if repr.is_signed() { word[word.len() - 1] } else { Lit::FALSE });
                let (dividend, divisor) = (self.magnitude(a, signs[0]), self.magnitude(b, signs[1]));
                let [quotient, remainder] = self.divide(&dividend, &divisor);
                let (result, is_negative) =
                    if op == Op::Div { (quotient, self.xor(signs[0], signs[1])) } else { (remainder, signs[0]) };
                let (result, is_defined) = (self.negate_if(is_negative, &result), self.any(b.iter().copied()));
                self.mask(is_defined, &result)
            }
            Op::Eq => vec![self.equal(a, b)],
            Op::Lt => vec![self.less(a, b, repr.is_signed())],
            Op::Shl => self.shift_left(a, b),
            Op::Shr => self.shift_right(a, b).0,
            Op::Rol | Op::Ror => self.rotate(a, b, op == Op::Rol),
            _ => return None,
        })
    }

    /// Plain zeros take the place of a repeated sign, which keeps a divider small.
    fn magnitude(&mut self, word: &[Lit], sign: Lit) -> Vec<Lit> {
        let width = word.iter().rposition(|&bit| bit != sign).map_or(1, |top| top + 2).min(word.len());
        resize(&self.negate_if(sign, &word[..width]), word.len(), false)
    }

    fn on_reals(&mut self, op: Op, a: &[Lit], b: &[Lit]) -> Option<Vec<Lit>> {
        Some(match op {
            Op::Lt | Op::Le => vec![self.real_less(a, b, op == Op::Le)],
            Op::Eq => {
                let (at_most, at_least) = (self.real_less(a, b, true), self.real_less(b, a, true));
                vec![self.and(at_most, at_least)]
            }
            Op::Add => self.real_add(a, b),
            Op::Sub => self.real_add(a, &[&b[..b.len() - 1], &[!b[b.len() - 1]]].concat()),
            Op::Mul => self.real_multiply(a, b),
            Op::Div => self.real_divide(a, b),
            _ => return None,
        })
    }

    /// Whether two values have the same bits, or are both NaN.
    pub fn same(&mut self, repr: Repr, a: &[Lit], b: &[Lit]) -> Lit {
        let nans = [a, b].map(|word| if repr.is_float() { self.is_nan(word) } else { Lit::FALSE });
        let (equal, both_nan) = (self.equal(a, b), self.and(nans[0], nans[1]));
        self.or(equal, both_nan)
    }

    /// Whether a value lies in an interval.
    pub fn lies_in(&mut self, repr: Repr, word: &[Lit], interval: Interval) -> Lit {
        if interval.includes(Interval::full(repr)) {
            return Lit::TRUE;
        }
        if !repr.is_float() {
            let word = resize(word, word.len() + 1, repr.is_signed());
            return if interval.has_numbers() { self.within(&word, interval.low, interval.high) } else { Lit::FALSE };
        }
        let [low, high] = [interval.low, interval.high].map(|key| constant(from_key(repr, key).into(), word.len()));
        let (above, below) = (self.real_less(&low, word, true), self.real_less(word, &high, true));
        let is_number = self.all([Lit::TRUE.is(interval.has_numbers()), above, below]);
        let is_nan = if interval.nan { self.is_nan(word) } else { Lit::FALSE };
        self.or(is_number, is_nan)
    }
}
