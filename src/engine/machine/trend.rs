//! How a value goes on from this scan: along a straight line, for so many scans. An operation on such lines gives
//! another, which ends where the operation would bend it.

use crate::engine::graph::Gate;
use crate::value::{Bits, Op, Repr};

/// In scan `t` from now, up to `lasts`, it is `bits + t * slope`, wrapped to its width. Only integers slope.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Trend {
    pub bits: Bits,
    pub slope: Bits,
    pub lasts: u64,
}

/// A trend as plain numbers, for as long as it does not wrap.
struct Line {
    value: i128,
    slope: i128,
    lasts: u64,
}

impl Trend {
    pub fn steady(bits: Bits) -> Trend {
        Trend { bits, slope: 0, lasts: u64::MAX }
    }

    pub fn at_most(self, lasts: u64) -> Trend {
        Trend { lasts: self.lasts.min(lasts), ..self }
    }

    /// For how many scans it stays what it is.
    pub fn stays(self) -> u64 {
        if self.slope == 0 { self.lasts } else { 0 }
    }

    pub fn select(self, if_false: Trend, if_true: Trend) -> Trend {
        if self.bits == 0 { if_false } else { if_true }.at_most(self.lasts)
    }

    pub fn gate(gate: Gate, [a, b, c]: [Trend; 3]) -> Trend {
        let decides = |trend: Trend, bits| if trend.bits == bits { trend.lasts } else { 0 };
        let decided = match gate {
            Gate::Choose => return a.select(b, c),
            Gate::And => decides(a, 0).max(decides(b, 0)),
            Gate::Or => decides(a, 1).max(decides(b, 1)),
            Gate::AndNot => decides(a, 0).max(decides(b, 1)),
            _ => 0,
        };
        let lasts = a.lasts.min(b.lasts).min(c.lasts).max(decided);
        Trend { bits: gate.apply(a.bits, b.bits, c.bits) & 1, slope: 0, lasts }
    }

    pub fn apply(op: Op, repr: Repr, a: Trend, b: Trend) -> Trend {
        let (bits, both) = (op.apply(repr, a.bits, b.bits), a.lasts.min(b.lasts));
        let (slope, lasts) = match op {
            _ if a.slope == 0 && b.slope == 0 => (0, both),
            Op::Add | Op::Sub | Op::Neg => (op.apply(repr, a.slope, b.slope), both),
            Op::Not => (Op::Neg.apply(repr, a.slope, 0), both),
            Op::Mul | Op::Shl if b.slope == 0 => (op.apply(repr, a.slope, b.bits), both),
            Op::Mul if a.slope == 0 => (op.apply(repr, a.bits, b.slope), both),
            Op::Convert(to) if !to.is_float() => {
                let line = a.line(repr);
                (line.slope as Bits & to.mask(), if to.width() <= repr.width() { both } else { line.lasts })
            }
            Op::Eq | Op::Lt => (0, a.line(repr).compared(op, &b.line(repr))),
            Op::Min => return Trend::apply(Op::Lt, repr, b, a).select(a, b),
            Op::Max => return Trend::apply(Op::Lt, repr, a, b).select(a, b),
            Op::Div | Op::Mod if b.slope == 0 => a.line(repr).divided(op, b.line(repr).value),
            Op::Shr if b.slope == 0 && b.bits < 64 => a.line(repr.as_integer()).divided(Op::Div, 1 << b.bits),
            // Low bits are a remainder. Others change only when the lowest of them does.
            Op::And if b.slope == 0 && b.bits != 0 => match b.bits.wrapping_add(1).is_power_of_two() {
                true => a.line(repr.as_integer()).divided(Op::Mod, i128::from(b.bits) + 1),
                false => (0, a.line(repr.as_integer()).within_step(1 << b.bits.trailing_zeros())),
            },
            _ => (0, 0),
        };
        Trend { bits, slope, lasts: lasts.min(both) }
    }

    fn line(self, repr: Repr) -> Line {
        let signed = |bits: Bits| i128::from(repr.sign_extend(bits));
        let (value, slope) = (if repr.is_signed() { signed(self.bits) } else { self.bits.into() }, signed(self.slope));
        let [min, max] = repr.limits();
        Line { value, slope, lasts: self.lasts.min(steps(if slope > 0 { max - value } else { value - min }, slope)) }
    }
}

impl Line {
    /// For how long `Eq` or `Lt` gives what it gives now.
    fn compared(&self, op: Op, other: &Line) -> u64 {
        let (gap, growth) = (other.value - self.value, other.slope - self.slope);
        let lasts = match op {
            Op::Lt if gap > 0 && growth < 0 => steps(gap - 1, growth),
            Op::Lt if gap <= 0 && growth > 0 => steps(-gap, growth),
            Op::Eq if gap == 0 => steps(0, growth),
            Op::Eq if gap.signum() == -growth.signum() && gap % growth == 0 => steps(gap.abs() - 1, growth),
            _ => u64::MAX,
        };
        lasts.min(self.lasts).min(other.lasts)
    }

    /// The slope of its quotient or remainder, and how long that lasts.
    fn divided(&self, op: Op, divisor: i128) -> (Bits, u64) {
        if self.value < 0 || self.slope <= 0 || divisor <= 0 {
            return (0, 0);
        }
        match (op, self.slope % divisor) {
            (Op::Div, 0) => ((self.slope / divisor) as Bits, self.lasts),
            (_, 0) => (0, self.lasts),
            (Op::Div, _) => (0, self.within_step(divisor)),
            _ => (self.slope as Bits, self.within_step(divisor)),
        }
    }

    /// For how long it stays between the same two multiples of `step`.
    fn within_step(&self, step: i128) -> u64 {
        let past = self.value.rem_euclid(step);
        self.lasts.min(steps(if self.slope > 0 { step - 1 - past } else { past }, self.slope))
    }
}

/// How many whole steps of `slope`, in either direction, fit in `room`.
fn steps(room: i128, slope: i128) -> u64 {
    let narrow = |number: i128| u64::try_from(number.unsigned_abs()).unwrap_or(u64::MAX);
    narrow(room).checked_div(narrow(slope)).unwrap_or(u64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trend_holds_for_as_long_as_it_says() {
        use Op::*;
        let ops = [Add, Sub, Neg, Not, Mul, Shl, Shr, Eq, Lt, Min, Max, Div, Mod, And, Or, Abs];
        let conversions = [Repr::U8, Repr::I16, Repr::I64, Repr::F32].map(Convert);
        let (mut rng, mut scans_checked) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..20_000 {
            let op = *rng.choice(ops.iter().chain(&conversions).collect::<Vec<_>>()).unwrap();
            let repr = rng.choice([Repr::I8, Repr::U8, Repr::I16, Repr::U32, Repr::I64, Repr::U64]).unwrap();
            let signature = op.signature(repr);
            let [a, b] = signature.operands.map(|repr| {
                let bits = [rng.i64(-9..70), rng.i64(..), i64::MAX - rng.i64(0..50)][rng.usize(..3)];
                let slope = [0, 0, rng.i64(-4..9), rng.i64(..)][rng.usize(..4)];
                Trend { bits: bits as Bits & repr.mask(), slope: slope as Bits & repr.mask(), lasts: u64::MAX }
            });
            let b = if matches!(op, Neg | Not | Abs | Convert(_)) { a } else { b };
            let at =
                |trend: Trend, repr: Repr, t: u64| trend.bits.wrapping_add(trend.slope.wrapping_mul(t)) & repr.mask();
            let found = Trend::apply(op, repr, a, b);
            for t in (0..found.lasts.min(20)).chain([found.lasts]) {
                let expected = op.apply(repr, at(a, repr, t), at(b, signature.operands[1], t));
                assert_eq!(at(found, signature.result, t), expected, "{op:?} on {repr:?} {a:?} {b:?} in scan {t}");
                scans_checked += u64::from(t > 0 && (a.slope != 0 || b.slope != 0));
            }
        }
        assert!(scans_checked > 50_000, "{scans_checked}");
    }
}
