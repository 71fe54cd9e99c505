//! Interval arithmetic, for whole numbers that wrap and reals that round.
//!
//! An interval is of keys: whole numbers that are ordered as the values are. So one piece of code
//! compares and narrows both kinds.

use crate::value::{Bits, Lane, Op, Repr};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
    pub nan: bool,
}

/// A whole number is its own key. Neighbouring reals have neighbouring keys, and both zeros have 0.
pub fn key(repr: Repr, bits: Bits) -> i128 {
    let sign = 1 << (repr.width() - 1);
    match bits & sign {
        0 => bits.into(),
        _ if repr.is_float() => -i128::from(bits ^ sign),
        _ if repr.is_signed() => i128::from(bits) - 2 * i128::from(sign),
        _ => bits.into(),
    }
}

pub fn from_key(repr: Repr, key: i128) -> Bits {
    if repr.is_float() && key < 0 { (-key) as Bits | 1 << (repr.width() - 1) } else { key as Bits & repr.mask() }
}

impl Interval {
    pub const EMPTY: Interval = Interval { low: 1 << 100, high: -(1 << 100), nan: false };
    const NAN: Interval = Interval { nan: true, ..Interval::EMPTY };

    pub fn new(low: i128, high: i128) -> Interval {
        if low <= high { Interval { low, high, nan: false } } else { Interval::EMPTY }
    }

    pub fn full(repr: Repr) -> Interval {
        let real = |infinity: Bits| Interval { low: -i128::from(infinity), high: infinity.into(), nan: true };
        match repr {
            Repr::F32 => real(f32::INFINITY.pack()),
            Repr::F64 => real(f64::INFINITY.pack()),
            _ if repr.is_signed() => Interval::new(-(1 << (repr.width() - 1)), (1 << (repr.width() - 1)) - 1),
            _ => Interval::new(0, repr.mask().into()),
        }
    }

    pub fn of(repr: Repr, bits: Bits) -> Interval {
        let key = key(repr, bits);
        if repr.is_float() && key.abs() > Interval::full(repr).high { Interval::NAN } else { Interval::new(key, key) }
    }

    pub fn join(self, other: Interval) -> Interval {
        Interval { low: self.low.min(other.low), high: self.high.max(other.high), nan: self.nan || other.nan }
    }

    pub fn meet(self, other: Interval) -> Interval {
        Interval { nan: self.nan && other.nan, ..Interval::new(self.low.max(other.low), self.high.min(other.high)) }
    }

    pub fn includes(self, other: Interval) -> bool {
        self.join(other) == self
    }

    pub fn has_numbers(self) -> bool {
        self.low <= self.high
    }

    pub fn has(self, key: i128) -> bool {
        (self.low..=self.high).contains(&key)
    }

    pub fn magnitude(self) -> i128 {
        if self.has_numbers() { self.low.abs().max(self.high.abs()) } else { 0 }
    }

    /// The one value in it. A real's zero is two.
    pub fn only(self, repr: Repr) -> Option<Bits> {
        (self.low == self.high && !self.nan && !(repr.is_float() && self.low == 0)).then(|| from_key(repr, self.low))
    }

    /// The bits that hold any of its whole numbers, with a sign bit if some are negative.
    pub fn width(self) -> usize {
        let bits = |value: i128| (128 - value.max(0).leading_zeros()) as usize;
        if self.low < 0 { 1 + bits(self.high).max(bits(!self.low)) } else { bits(self.high) }
    }

    /// `repr` is the operand's, and `to` the result's.
    pub fn unary(self, op: Op, repr: Repr, to: Repr) -> Interval {
        let full = Interval::full(to);
        let at = |key| Interval::of(to, op.apply(repr, from_key(repr, key), 0));
        let is_finite = self.magnitude() < Interval::full(repr).high;
        let of_numbers = match op {
            _ if !self.has_numbers() => Interval::EMPTY,
            Op::Convert(_) if !repr.is_float() && !to.is_float() => self.unless_wrapping(to),
            Op::Not | Op::Neg | Op::Convert(_) | Op::Trunc => at(self.low).join(at(self.high)),
            Op::Abs | Op::Sqrt => at(self.low).join(at(self.high)).join(at(0.clamp(self.low, self.high))),
            Op::Exp => Interval::new(0, full.high),
            Op::Sin | Op::Cos => {
                let one = key(to, Op::Convert(to).apply(Repr::Bool, 1, 0));
                Interval { low: -one, high: one, nan: !is_finite }
            }
            _ => full,
        };
        if self.nan { of_numbers.join(Interval::of(to, op.apply(repr, repr.mask(), 0))) } else { of_numbers }
    }

    /// `repr` is the first operand's.
    pub fn binary(self, op: Op, other: Interval, repr: Repr) -> Interval {
        let (a, b, nan) = (self, other, self.nan || other.nan);
        let truth = |surely: bool, maybe: bool| Interval::new((surely && maybe && !nan).into(), maybe.into());
        match op {
            Op::Lt => truth(a.high < b.low, a.low < b.high),
            Op::Le => truth(a.high <= b.low, a.low <= b.high),
            Op::Eq => truth(a.low == b.high && a.high == b.low, a.meet(b).has_numbers()),
            Op::Pow => Interval::full(repr),
            _ if !a.has_numbers() || !b.has_numbers() => Interval { nan, ..Interval::EMPTY },
            _ if repr.is_float() => a.on_reals(op, b, repr).join(Interval { nan, ..Interval::EMPTY }),
            _ => a.on_integers(op, b, repr).map_or(Interval::full(repr), |exact| exact.unless_wrapping(repr)),
        }
    }

    fn unless_wrapping(self, repr: Repr) -> Interval {
        if Interval::full(repr).includes(self) { self } else { Interval::full(repr) }
    }

    fn corners(self, other: Interval) -> [(i128, i128); 4] {
        [(self.low, other.low), (self.low, other.high), (self.high, other.low), (self.high, other.high)]
    }

    /// Rounding keeps order, so the extremes are at the corners.
    fn on_reals(self, op: Op, other: Interval, repr: Repr) -> Interval {
        let full = Interval::full(repr);
        let zero_times_infinity = |a: Interval, b: Interval| a.has(0) && b.magnitude() == full.high;
        let is_irregular = match op {
            Op::Mul => zero_times_infinity(self, other) || zero_times_infinity(other, self),
            Op::Div => other.has(0),
            _ => false,
        };
        let at = |(a, b)| Interval::of(repr, op.apply(repr, from_key(repr, a), from_key(repr, b)));
        let hull = self.corners(other).into_iter().map(at).fold(Interval::EMPTY, Interval::join);
        if is_irregular || hull.nan { full } else { hull }
    }

    /// The result before it wraps.
    fn on_integers(self, op: Op, other: Interval, repr: Repr) -> Option<Interval> {
        let (a, b) = (self, other);
        let at_corners = |f: fn(i128, i128) -> Option<i128>| {
            let include = |hull: Interval, (a, b)| f(a, b).map(|value| hull.join(Interval::new(value, value)));
            a.corners(b).into_iter().try_fold(Interval::EMPTY, include)
        };
        let is_shift = b.low >= 0 && b.high < repr.width().into();
        Some(match op {
            Op::Add => at_corners(i128::checked_add)?,
            Op::Sub => at_corners(i128::checked_sub)?,
            Op::Mul => at_corners(|a, b| a.checked_mul(b).filter(|product| product.abs() < 1 << 65))?,
            Op::Div if !b.has(0) => at_corners(i128::checked_div)?,
            Op::Div if b.low == 0 => a.join(Interval::new(0, 0)),
            Op::Div => Interval::new(-a.magnitude(), a.magnitude()),
            Op::Mod => {
                let largest = (b.magnitude() - 1).max(0);
                Interval::new(a.low.clamp(-largest, 0), a.high.clamp(0, largest))
            }
            Op::And if repr == Repr::Bool => Interval::new(a.low & b.low, a.high & b.high),
            Op::And => Interval::new(0, [a, b].iter().filter(|side| side.low >= 0).map(|side| side.high).min()?),
            Op::Or | Op::Xor if a.low >= 0 && b.low >= 0 => Interval::new(0, (1 << a.join(b).width()) - 1),
            Op::Shr if a.low >= 0 && is_shift => at_corners(|a, count| Some(a >> count))?,
            Op::Shr if a.low >= 0 => Interval::new(0, a.high),
            Op::Shl if is_shift && a.magnitude() < 1 << 32 => at_corners(|a, count| Some(a << count))?,
            _ => return None,
        })
    }
}
