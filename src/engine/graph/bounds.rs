//! Range analysis: the most that an integer can be, read as unsigned. A restored delay may hold anything.

use super::{Graph, Kind, Var};
use crate::value::{Bits, Op, Reduction, Repr};

impl Graph {
    /// For a definition that is about to be made.
    pub(super) fn bound(&self, kind: Kind, result: Repr, cells: usize) -> Bits {
        let max = |var: Var| self[var].max;
        let bound = match kind {
            _ if result.is_float() => None,
            Kind::Constant(bits) => Some(bits),
            Kind::Position(..) => Some(cells as Bits - 1),
            Kind::Copy(source) | Kind::Spread(source, _) | Kind::Gather(source, _) => Some(max(source)),
            Kind::Select([_, a, b]) => Some(max(a).max(max(b))),
            Kind::Reduce(Reduction::Count, _, source) => Some(self[source].cells as Bits),
            Kind::Apply(op, repr, [a, b]) if !repr.is_float() => {
                let (is_plain, divisor) =
                    (self.is_plain(a, repr), self.as_constant(b).filter(|_| self.is_plain(b, repr)));
                match op {
                    Op::Add => max(a).checked_add(max(b)),
                    Op::Mul => max(a).checked_mul(max(b)),
                    Op::And => Some(max(a).min(max(b))),
                    Op::Min if is_plain && self.is_plain(b, repr) => Some(max(a).min(max(b))),
                    Op::Min | Op::Max => Some(max(a).max(max(b))),
                    Op::Shr => self.as_constant(b).map(|count| max(a).unbounded_shr(count as u32)),
                    Op::Convert(_) if is_plain => Some(max(a)),
                    Op::Div if is_plain => divisor.and_then(|divisor| max(a).checked_div(divisor)),
                    Op::Mod if is_plain => divisor.and_then(|divisor| divisor.checked_sub(1)),
                    _ => None,
                }
            }
            _ => None,
        };
        bound.unwrap_or(Bits::MAX).min(result.mask())
    }

    /// Whether it is never negative when read as `repr`.
    pub(super) fn is_plain(&self, var: Var, repr: Repr) -> bool {
        !repr.is_signed() || self[var].max <= repr.mask() >> 1
    }
}
