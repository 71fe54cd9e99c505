//! The values that are worth giving to an input.

use std::ops::Range;
use std::sync::Arc;

use super::random::Random;
use super::thresholds::{Thresholds, order, with_neighbours};
use crate::netlist::{Input, Netlist};
use crate::value::{Type, Value};

/// Without a `range`, most numbers are drawn this close to zero, and times this many scans long.
const NEAR: i128 = 100;
/// A real's range is cut into this many steps, which keeps the values short to write.
const REAL_STEPS: i128 = 100_000;

pub struct Domain {
    ty: Type,
    /// Where most values are drawn from.
    usual: [Value; 2],
    /// Round zero and the ends of the range, where faults gather.
    ends: Vec<Value>,
    /// Shared by the inputs of one type, each of which takes a part.
    thresholds: Arc<[Value]>,
    allowed: Range<usize>,
    /// Any value of the type may be drawn.
    unbounded: bool,
}

impl Domain {
    pub fn new(netlist: &Netlist, input: &Input, thresholds: &mut Thresholds, out_of_range: Option<bool>) -> Domain {
        let ty = netlist.nodes[netlist.signals[input.signal].node].ty;
        let limits = [*ty.range().start(), *ty.range().end()];
        let whole = |value: i128| Value::from_integer(ty, value.clamp(limits[0], limits[1])).unwrap_or(Value::zero(ty));
        let mut usual = input.range.unwrap_or_else(|| match ty {
            Type::Bool | Type::Enum(_) => limits.map(whole),
            Type::Time => [0, NEAR * i128::from(netlist.cycle)].map(whole),
            _ => [-NEAR, NEAR].map(whole),
        });
        usual.sort_by(|a, b| order(*a, *b));
        let thresholds = thresholds.near(ty);
        let mut allowed = 0..thresholds.len();
        let mut ends: Vec<Value> = usual.into_iter().chain([whole(0)]).flat_map(with_neighbours).collect();
        if input.range.is_none() || out_of_range.unwrap_or(input.pulse) {
            ends.extend(limits.map(whole));
        } else {
            let (is_low, is_high) = (|value| order(value, usual[0]).is_lt(), |value| order(value, usual[1]).is_gt());
            ends.retain(|&end| !is_low(end) && !is_high(end));
            allowed = thresholds.partition_point(|&value| is_low(value))
                ..thresholds.partition_point(|&value| !is_high(value));
        }
        if out_of_range == Some(true) {
            let not_finite = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY];
            ends.extend(not_finite.into_iter().filter_map(|real| Value::from_real(ty, real)));
        }
        Domain { ty, usual, ends, thresholds, allowed, unbounded: input.range.is_none() }
    }

    pub fn draw(&self, random: &mut Random) -> Value {
        let ([low, high], thresholds) = (self.usual, &self.thresholds[self.allowed.clone()]);
        let drawn = match random.below(8) {
            _ if self.ty == Type::Bool => Some(random.pick(&self.usual)),
            0 => Some(random.pick(&self.ends)),
            1 if !thresholds.is_empty() => Some(random.pick(thresholds)),
            2 | 3 if self.unbounded && !thresholds.is_empty() => Some(random.pick(thresholds)),
            4 if self.unbounded && self.ty != Type::Time => {
                Value::from_integer(self.ty, random.between(*self.ty.range().start(), *self.ty.range().end()))
            }
            _ if self.ty.is_real() => {
                let step = random.between(0, REAL_STEPS) as f64;
                let sum = low.as_real() * (REAL_STEPS as f64 - step) + high.as_real() * step;
                Value::from_real(self.ty, (sum / REAL_STEPS as f64).max(low.as_real()).min(high.as_real()))
            }
            _ => Value::from_integer(self.ty, random.between(low.as_integer(), high.as_integer())),
        };
        drawn.unwrap_or(low)
    }

    /// Different values for `cells` cells, counted up from the low end and shuffled, if there are that many.
    pub fn permutation(&self, cells: usize, random: &mut Random) -> Option<Vec<Value>> {
        let low = if self.unbounded { 0 } else { self.usual[0].as_integer() };
        let fits = self.ty.is_integer() && (self.unbounded || low + cells as i128 - 1 <= self.usual[1].as_integer());
        let values = (low..).take(cells).map(|value| Value::from_integer(self.ty, value));
        let mut values: Vec<Value> = fits.then(|| values.collect::<Option<_>>())??;
        random.shuffle(&mut values);
        Some(values)
    }

    /// The allowed value that is nearest to zero.
    pub fn simplest(&self) -> Value {
        match self.usual {
            [low, _] if low.as_real() > 0.0 => low,
            [_, high] if high.as_real() < 0.0 => high,
            _ => Value::zero(self.ty),
        }
    }
}
