//! Bit-sliced sums: small sums of BOOL grids as bit planes.
//!
//! An integer array that is known to be a small sum of weighted BOOLs has a [`SlicedSum`]. Comparing it
//! then takes a few gates on packed bits, and the integers are never made unless something else
//! reads them.

use super::{Gate, Graph, Kind, Var};
use crate::value::{Bits, Op, Repr};

/// Fits every integer type, so no sum wraps.
const MAX_SUM: Bits = 127;
/// Each selection costs a gate for each plane, so a long chain of them is better left as integers.
const MAX_SELECTIONS: u8 = 4;

#[derive(Clone)]
pub struct SlicedSum {
    /// BOOLs, each with the power of two that it is worth.
    terms: Vec<(u32, Var)>,
    /// No cell exceeds this.
    max: Bits,
    selections: u8,
}

impl Graph {
    /// Records the sum of a new definition, if it has one.
    pub(super) fn note_sum(&mut self, var: Var) {
        let def = self[var];
        let worthwhile = def.cells > 1 && def.cells >= self.planes_from && is_integer(def.repr);
        if worthwhile
            && !self.sums.contains_key(&var)
            && let Some(sum) = self.derive_sum(def.kind)
        {
            self.sums.insert(var, sum);
        }
    }

    fn derive_sum(&mut self, kind: Kind) -> Option<SlicedSum> {
        match kind {
            Kind::Apply(Op::Convert(_), _, [source, _]) => self.sum(source),
            Kind::Apply(Op::Add, _, [a, b]) => {
                let (a, b) = (self.sum(a)?, self.sum(b)?);
                let (max, selections) = (a.max + b.max, a.selections.max(b.selections));
                (max <= MAX_SUM).then(|| SlicedSum { terms: [a.terms, b.terms].concat(), max, selections })
            }
            Kind::Rotate(source, offset, ends) => {
                let sum = self.sum(source)?;
                let planes = self.planes(&sum).into_iter().map(|plane| self.rotate(plane, offset, ends)).collect();
                Some(SlicedSum { terms: self.terms(planes), ..sum })
            }
            Kind::Select([condition, a, b]) => {
                let (a, b) = (self.sum(a)?, self.sum(b)?);
                let selections = Some(a.selections.max(b.selections) + 1).filter(|&depth| depth <= MAX_SELECTIONS)?;
                let planes = self.paired(&a, &b).into_iter().map(|(a, b)| self.select(condition, a, b)).collect();
                Some(SlicedSum { terms: self.terms(planes), max: a.max.max(b.max), selections })
            }
            _ => None,
        }
    }

    fn sum(&mut self, var: Var) -> Option<SlicedSum> {
        let Some(max) = self.as_constant(var) else { return self.sums.get(&var).cloned() };
        (max <= MAX_SUM && is_integer(self[var].repr)).then(|| {
            let one = self.boolean(true);
            let terms = (0..=MAX_SUM.ilog2()).filter(|power| max >> power & 1 == 1).map(|power| (power, one));
            SlicedSum { terms: terms.collect(), max, selections: 0 }
        })
    }

    fn terms(&self, planes: Vec<Var>) -> Vec<(u32, Var)> {
        (0..).zip(planes).filter(|&(_, plane)| self.as_constant(plane) != Some(0)).collect()
    }

    /// The bits of the sum, lowest first, from a tree of full adders.
    fn planes(&mut self, sum: &SlicedSum) -> Vec<Var> {
        let mut carries = Vec::new();
        let powers = 0..Bits::BITS - sum.max.leading_zeros();
        let plane = |power| {
            let mut column = std::mem::take(&mut carries);
            column.extend(sum.terms.iter().filter(|term| term.0 == power).map(|term| term.1));
            loop {
                let (taken, sum, carry) = match column[..] {
                    [] => return self.boolean(false),
                    [only] => return only,
                    [a, b] => (2, self.xor(a, b), self.and(a, b)),
                    [a, b, c, ..] => (3, self.logic(Gate::Parity, [a, b, c]), self.logic(Gate::Majority, [a, b, c])),
                };
                column.drain(..taken);
                column.push(sum);
                carries.push(carry);
            }
        };
        powers.map(plane).collect()
    }

    /// The planes of two sums side by side, lowest first.
    fn paired(&mut self, a: &SlicedSum, b: &SlicedSum) -> Vec<(Var, Var)> {
        let (a, b, zero) = (self.planes(a), self.planes(b), self.boolean(false));
        let plane = |planes: &[Var], power: usize| planes.get(power).copied().unwrap_or(zero);
        (0..a.len().max(b.len())).map(|power| (plane(&a, power), plane(&b, power))).collect()
    }

    /// A comparison as gates, if both sides have sums.
    pub(super) fn compare_planes(&mut self, op: Op, a: Var, b: Var) -> Option<Var> {
        if !matches!(op, Op::Eq | Op::Lt) || !(self.sums.contains_key(&a) || self.sums.contains_key(&b)) {
            return None;
        }
        let (a, b) = (self.sum(a)?, self.sum(b)?);
        let (mut equal, mut less) = (self.boolean(true), self.boolean(false));
        // From the top, so that comparisons with nearby numbers share max of their gates.
        for (a, b) in self.paired(&a, &b).into_iter().rev() {
            let (below, differs) = (self.and_not(b, a), self.xor(a, b));
            let decided = self.and(equal, below);
            less = self.or(less, decided);
            equal = self.and_not(equal, differs);
        }
        Some(if op == Op::Eq { equal } else { less })
    }
}

fn is_integer(repr: Repr) -> bool {
    repr != Repr::Bool && !repr.is_float()
}
