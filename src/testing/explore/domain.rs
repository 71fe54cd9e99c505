//! The values that are worth giving to an input.

use super::random::Random;
use crate::netlist::{Input, Member, Netlist, Owner, ScopeId};
use crate::syntax::{Expr, TermKind};
use crate::value::{Constant, Scalar, Type, Value};

/// Without a `range`, most numbers are drawn this close to zero, and times this many scans long.
const NEAR: i128 = 100;
/// A real's range is cut into this many steps, which keeps the values short to write.
const REAL_STEPS: i128 = 1_000;

pub struct Domain {
    ty: Type,
    /// Where most values are drawn from.
    usual: [Value; 2],
    /// Where faults gather: round zero and the ends of the range, and round the diagram's thresholds.
    ends: Vec<Value>,
    written: Vec<Value>,
    /// Any value of the type may be drawn.
    unbounded: bool,
}

/// The numbers and times written in the user's own files. A diagram's thresholds are among them.
pub fn written_constants(netlist: &Netlist) -> Vec<Scalar> {
    let is_own = |scope: ScopeId| scope == ScopeId::ROOT || !netlist.scopes[scope].definition.in_library;
    let signals = netlist.signals.iter().filter(|signal| match signal.owner {
        Owner::Scope(scope) => is_own(scope),
        Owner::Block(block) => is_own(netlist.blocks[block].scope),
    });
    let rules = netlist.rules.iter().filter(|rule| is_own(rule.scope)).map(|rule| &rule.expr);
    let literals = signals.filter_map(|signal| signal.expr.as_ref()).chain(rules).flat_map(|expr| literals(expr));
    let members = netlist.scopes.entries().filter(|&(id, _)| is_own(id)).flat_map(|(_, scope)| &scope.members);
    let params = members.filter_map(|member| match member {
        Member::Param(Constant::One(value)) => Some(*value),
        _ => None,
    });
    // Sorted, so that the order of keys in the file changes nothing.
    let mut constants: Vec<(String, Scalar)> = literals.chain(params).map(|value| (value.to_string(), value)).collect();
    constants.sort_by(|(a, _), (b, _)| (a.len(), a).cmp(&(b.len(), b)));
    constants.dedup_by(|(a, _), (b, _)| a == b);
    constants.into_iter().map(|(_, value)| value).take(1_000).collect()
}

/// A minus sign before a literal gives its negative as well.
fn literals(expr: &Expr) -> impl Iterator<Item = Scalar> {
    expr.terms.iter().flat_map(|term| {
        let both = match term.kind {
            TermKind::Integer(value) => Some([value, -value].map(Scalar::Integer)),
            TermKind::Real(value) => Some([value, -value].map(Scalar::Real)),
            TermKind::Time(value) => Some([value, value.wrapping_neg()].map(|time| Scalar::Typed(Value::time(time)))),
            _ => None,
        };
        let is_negated = expr.source(&(0..term.range.start)).trim_end().ends_with('-');
        both.into_iter().flatten().take(if is_negated { 2 } else { 1 })
    })
}

impl Domain {
    pub fn new(netlist: &Netlist, input: &Input, constants: &[Scalar], out_of_range: Option<bool>) -> Domain {
        let ty = netlist.nodes[netlist.signals[input.signal].node].ty;
        let limits = [*ty.range().start(), *ty.range().end()];
        let whole = |value: i128| Value::from_integer(ty, value.clamp(limits[0], limits[1])).unwrap_or(Value::zero(ty));
        let mut usual = input.range.unwrap_or_else(|| match ty {
            Type::Bool | Type::Enum(_) => limits.map(whole),
            Type::Time => [0, NEAR * i128::from(netlist.cycle)].map(whole),
            _ => [-NEAR, NEAR].map(whole),
        });
        usual.sort_by(|a, b| a.as_real().total_cmp(&b.as_real()));
        let fitting = constants.iter().filter_map(|constant| constant.fit(ty));
        let mut written: Vec<Value> = fitting.flat_map(with_neighbours).collect();
        let mut ends: Vec<Value> = usual.into_iter().chain([whole(0)]).flat_map(with_neighbours).collect();
        if input.range.is_none() || out_of_range.unwrap_or(input.pulse) {
            ends.extend(limits.map(whole));
        } else {
            let is_inside = |value: &Value| (usual[0].as_real()..=usual[1].as_real()).contains(&value.as_real());
            ends.retain(is_inside);
            written.retain(is_inside);
        }
        if out_of_range == Some(true) {
            let not_finite = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY];
            ends.extend(not_finite.into_iter().filter_map(|real| Value::from_real(ty, real)));
        }
        Domain { ty, usual, ends, written, unbounded: input.range.is_none() }
    }

    pub fn draw(&self, random: &mut Random) -> Value {
        let [low, high] = self.usual;
        let drawn = match random.below(8) {
            _ if self.ty == Type::Bool => Some(random.pick(&self.usual)),
            0 if !self.ends.is_empty() => Some(random.pick(&self.ends)),
            1 if !self.written.is_empty() => Some(random.pick(&self.written)),
            2 | 3 if self.unbounded && !self.written.is_empty() => Some(random.pick(&self.written)),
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

/// A value, twice for the sake of its odds, and one a little to each side of it.
fn with_neighbours(value: Value) -> impl Iterator<Item = Value> {
    let ty = value.ty();
    [0, 0, -1, 1].into_iter().filter_map(move |offset: i8| {
        if ty.is_real() {
            Value::from_real(ty, value.as_real() + f64::from(offset) * 0.125)
        } else {
            Value::from_integer(ty, value.as_integer() + i128::from(offset))
        }
    })
}
