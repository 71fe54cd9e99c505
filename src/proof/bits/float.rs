//! IEEE 754 arithmetic, bit for bit, rounding to nearest and ties to even. Any NaN stands for all.

use super::aig::{Aig, Lit};
use super::arithmetic::{constant, resize};
use crate::value::Repr;

/// Enough for the exponent of any product or quotient, with a sign.
const EXPONENT_BITS: usize = 14;

/// A real that is finite is `digits * 2 ** exponent`.
struct Parts {
    is_negative: Lit,
    digits: Vec<Lit>,
    exponent: Vec<Lit>,
    is_infinite: Lit,
    is_nan: Lit,
}

/// The bits of the fraction in a word of this width, and the exponent of its lowest digit at the least.
fn format(width: usize) -> (usize, i128) {
    if width == 32 { (23, -149) } else { (52, -1074) }
}

fn split(word: &[Lit]) -> (&[Lit], Lit) {
    (&word[..word.len() - 1], word[word.len() - 1])
}

fn exponent(value: i128) -> Vec<Lit> {
    constant(value, EXPONENT_BITS)
}

impl Aig {
    pub fn is_nan(&mut self, word: &[Lit]) -> Lit {
        let (fraction, field) = split(word).0.split_at(format(word.len()).0);
        let (is_special, has_fraction) = (self.all(field.iter().copied()), self.any(fraction.iter().copied()));
        self.and(is_special, has_fraction)
    }

    /// `a < b`; or, with `or_equal`, `a <= b`.
    pub fn real_less(&mut self, a: &[Lit], b: &[Lit], or_equal: bool) -> Lit {
        let nans = [self.is_nan(a), self.is_nan(b)];
        // `a <= b` is `NOT (b < a)`, but for a NaN.
        let ((a, a_sign), (b, b_sign)) = if or_equal { (split(b), split(a)) } else { (split(a), split(b)) };
        let (smaller, larger) = (self.less(a, b, false), self.less(b, a, false));
        let not_both_zero = self.any(a.iter().chain(b).copied());
        let (if_negative, if_positive) = (self.mux(b_sign, larger, not_both_zero), self.and(!b_sign, smaller));
        let less = self.mux(a_sign, if_negative, if_positive);
        self.all([less.is(!or_equal), !nans[0], !nans[1]])
    }

    fn unpack(&mut self, word: &[Lit]) -> Parts {
        let ((magnitude, is_negative), (fraction_bits, least)) = (split(word), format(word.len()));
        let (fraction, field) = magnitude.split_at(fraction_bits);
        let (is_normal, is_special) = (self.any(field.iter().copied()), self.all(field.iter().copied()));
        let mut biased = resize(field, EXPONENT_BITS, false);
        biased[0] = self.or(biased[0], !is_normal);
        let is_nan = self.is_nan(word);
        Parts {
            is_negative,
            digits: [fraction, &[is_normal]].concat(),
            exponent: self.add(&biased, &exponent(least - 1)),
            is_infinite: self.and(is_special, !is_nan),
            is_nan,
        }
    }

    /// Moves the highest 1 to the top.
    fn normalise(&mut self, parts: &mut Parts) {
        let (len, mut shift) = (parts.digits.len(), exponent(0));
        for stage in (0..len.next_power_of_two().ilog2() as usize).rev() {
            let (kept, top) = parts.digits.split_at(len - (1 << stage));
            shift[stage] = !self.any(top.iter().copied());
            parts.digits = self.choose(shift[stage], &[&constant(0, 1 << stage), kept].concat(), &parts.digits);
        }
        parts.exponent = self.subtract(&parts.exponent, &shift);
    }

    /// Drops the two lowest digits, and rounds by them and by `sticky`. The result may have carried.
    fn round(&mut self, digits: &[Lit], sticky: Lit) -> Vec<Lit> {
        let breaks_tie = self.any([sticky, digits[0], digits[2]]);
        let (rounds_up, kept) = (self.and(digits[1], breaks_tie), resize(&digits[2..], digits.len() - 1, false));
        self.add_with_carry(&kept, &constant(0, kept.len()), rounds_up).0
    }

    fn pack(&mut self, mut parts: Parts, width: usize) -> Vec<Lit> {
        let (fraction_bits, least) = format(width);
        parts.digits = resize(&parts.digits, parts.digits.len().max(fraction_bits + 3), false);
        let is_zero = !self.any(parts.digits.iter().copied());
        self.normalise(&mut parts);
        let (dropped, kept) = parts.digits.split_at(parts.digits.len() - fraction_bits - 3);
        // How far the lowest digit of the result lies above that of a subnormal.
        let height = self.add(&parts.exponent, &exponent(dropped.len() as i128 + 2 - least));
        let (is_subnormal, depth) = (height[EXPONENT_BITS - 1], self.subtract(&exponent(0), &height));
        let shift = self.mask(is_subnormal, &depth);
        let (shifted, lost) = self.shift_right(kept, &shift);
        let sticky = self.any(dropped.iter().copied().chain([lost]));
        let rounded = self.round(&shifted, sticky);
        // The leading 1, and any carry, count toward the exponent's field.
        let height = self.mask(!is_subnormal, &height);
        let field = self.add(&height, &resize(&rounded[fraction_bits..], EXPONENT_BITS, false));
        let field_bits = width - 1 - fraction_bits;
        let fits = self.less(&field, &exponent((1 << field_bits) - 1), false);
        let overflows = self.and(!fits, !is_zero);
        let is_special = self.any([overflows, parts.is_infinite, parts.is_nan]);
        let finite = self.mask(!is_zero, &[&rounded[..fraction_bits], &field[..field_bits]].concat());
        let special = [constant(0, fraction_bits - 1), vec![parts.is_nan], constant(-1, field_bits)].concat();
        [self.choose(is_special, &special, &finite), vec![parts.is_negative]].concat()
    }

    pub fn real_add(&mut self, a: &[Lit], b: &[Lit]) -> Vec<Lit> {
        let swaps = self.less(split(a).0, split(b).0, false);
        let (large, small) = (self.choose(swaps, b, a), self.choose(swaps, a, b));
        let (large, small) = (self.unpack(&large), self.unpack(&small));
        // Three digits more below, of which the last is sticky, and one above.
        let widen = |digits: &[Lit]| [&[Lit::FALSE; 3], digits, &[Lit::FALSE]].concat();
        let distance = self.subtract(&large.exponent, &small.exponent);
        let (mut aligned, lost) = self.shift_right(&widen(&small.digits), &distance);
        aligned[0] = self.or(aligned[0], lost);
        let differ = self.xor(large.is_negative, small.is_negative);
        let addend = self.negate_if(differ, &aligned);
        let digits = self.add(&widen(&large.digits), &addend);
        let is_zero = !self.any(digits.iter().copied());
        let (cancels, is_undefined) = (self.and(is_zero, differ), self.and(small.is_infinite, differ));
        let sum = Parts {
            is_negative: self.and(large.is_negative, !cancels),
            digits,
            exponent: self.add(&large.exponent, &exponent(-3)),
            is_infinite: large.is_infinite,
            is_nan: self.or(large.is_nan, is_undefined),
        };
        self.pack(sum, a.len())
    }

    pub fn real_multiply(&mut self, a: &[Lit], b: &[Lit]) -> Vec<Lit> {
        let (width, a, b) = (a.len(), self.unpack(a), self.unpack(b));
        let [a_digits, b_digits] = [&a, &b].map(|parts| resize(&parts.digits, 2 * parts.digits.len(), false));
        let undefined = [(&a, &b), (&b, &a)].map(|(this, other)| {
            let is_zero = !self.any(other.digits.iter().copied());
            self.and(this.is_infinite, is_zero)
        });
        let product = Parts {
            is_negative: self.xor(a.is_negative, b.is_negative),
            digits: self.multiply(&a_digits, &b_digits),
            exponent: self.add(&a.exponent, &b.exponent),
            is_infinite: self.or(a.is_infinite, b.is_infinite),
            is_nan: self.any([a.is_nan, b.is_nan, undefined[0], undefined[1]]),
        };
        self.pack(product, width)
    }

    pub fn real_divide(&mut self, a: &[Lit], b: &[Lit]) -> Vec<Lit> {
        let (width, mut a, mut b) = (a.len(), self.unpack(a), self.unpack(b));
        let [a_is_zero, b_is_zero] = [&a, &b].map(|parts| !self.any(parts.digits.iter().copied()));
        self.normalise(&mut a);
        self.normalise(&mut b);
        let extra = a.digits.len() + 2;
        let dividend = [constant(0, extra), a.digits.clone()].concat();
        let [quotient, remainder] = self.divide(&dividend, &resize(&b.digits, dividend.len(), false));
        let digits = [&[self.any(remainder)], &quotient[..=extra]].concat();
        let difference = self.subtract(&a.exponent, &b.exponent);
        let undefined = [self.and(a_is_zero, b_is_zero), self.and(a.is_infinite, b.is_infinite)];
        let quotient = Parts {
            is_negative: self.xor(a.is_negative, b.is_negative),
            digits: self.mask(!b.is_infinite, &digits),
            exponent: self.add(&difference, &exponent(-1 - extra as i128)),
            is_infinite: self.or(a.is_infinite, b_is_zero),
            is_nan: self.any([a.is_nan, b.is_nan, undefined[0], undefined[1]]),
        };
        self.pack(quotient, width)
    }

    /// A whole number or another real, as a real of this width.
    pub fn real_from(&mut self, word: &[Lit], from: Repr, width: usize) -> Vec<Lit> {
        let parts = if from.is_float() {
            self.unpack(word)
        } else {
            let is_negative = if from.is_signed() { split(word).1 } else { Lit::FALSE };
            let digits = self.negate_if(is_negative, word);
            Parts { is_negative, digits, exponent: exponent(0), is_infinite: Lit::FALSE, is_nan: Lit::FALSE }
        };
        self.pack(parts, width)
    }

    /// A real as a whole number, which saturates. A NaN gives 0.
    pub fn integer_from_real(&mut self, word: &[Lit], to: Repr, truncates: bool) -> Vec<Lit> {
        let (parts, width) = (self.unpack(word), to.width() as usize);
        // The digits start above the result, and move down. If they would have to move up, it is too large.
        let distance = self.subtract(&exponent(width as i128), &parts.exponent);
        let (shifted, lost) = self.shift_right(&[constant(0, width + 2), parts.digits].concat(), &distance);
        let magnitude = if truncates { shifted[2..].to_vec() } else { self.round(&shifted, lost) };
        let (value_bits, is_negative) = (width - usize::from(to.is_signed()), parts.is_negative);
        let is_large = self.any(magnitude[value_bits..].iter().copied().chain([distance[EXPONENT_BITS - 1]]));
        let limit: Vec<Lit> = (0..width).map(|bit| is_negative.is(bit >= value_bits)).collect();
        let signed = self.negate_if(is_negative, &magnitude[..width]);
        let saturates = self.or(is_large, if to.is_signed() { Lit::FALSE } else { is_negative });
        let result = self.choose(saturates, &limit, &signed);
        self.mask(!parts.is_nan, &result)
    }
}
