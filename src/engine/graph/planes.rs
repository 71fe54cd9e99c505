//! Small sums of BOOL grids as bit planes.
//!
//! An integer array that is known to be a small sum of weighted BOOLs has a [`Tally`]. Comparing it
//! then takes a few gates on packed bits, and the integers are never made unless something else
//! reads them.

use super::{Gate, Graph, Kind, Var};
use crate::value::{Bits, Op, Repr};

/// Fits every integer type, so no sum wraps.
const LARGEST: Bits = 127;
/// Each selection costs a gate for each plane, so a long chain of them is better left as integers.
const MOST_SELECTIONS: u8 = 4;

#[derive(Clone)]
pub struct Tally {
    /// BOOLs, each with the power of two that it is worth.
    terms: Vec<(u32, Var)>,
    /// No cell exceeds this.
    most: Bits,
    selections: u8,
}

impl Graph {
    /// Records the tally of a new definition, if it has one.
    pub(super) fn note_tally(&mut self, var: Var) {
        let def = self[var];
        let worthwhile = def.cells > 1 && def.cells >= self.planes_from && is_integer(def.repr);
        if worthwhile
            && !self.tallies.contains_key(&var)
            && let Some(tally) = self.derive_tally(def.kind)
        {
            self.tallies.insert(var, tally);
        }
    }

    fn derive_tally(&mut self, kind: Kind) -> Option<Tally> {
        match kind {
            Kind::Apply(Op::Convert(_), _, [source, _]) => self.tally(source),
            Kind::Apply(Op::Add, _, [a, b]) => {
                let (a, b) = (self.tally(a)?, self.tally(b)?);
                let (most, selections) = (a.most + b.most, a.selections.max(b.selections));
                (most <= LARGEST).then(|| Tally { terms: [a.terms, b.terms].concat(), most, selections })
            }
            Kind::Rotate(source, offset) => {
                let tally = self.tally(source)?;
                let planes = self.planes(&tally).into_iter().map(|plane| self.rotate(plane, offset)).collect();
                Some(Tally { terms: self.terms(planes), ..tally })
            }
            Kind::Select([condition, a, b]) => {
                let (a, b) = (self.tally(a)?, self.tally(b)?);
                let selections = Some(a.selections.max(b.selections) + 1).filter(|&depth| depth <= MOST_SELECTIONS)?;
                let planes = self.paired(&a, &b).into_iter().map(|(a, b)| self.select(condition, a, b)).collect();
                Some(Tally { terms: self.terms(planes), most: a.most.max(b.most), selections })
            }
            _ => None,
        }
    }

    fn tally(&mut self, var: Var) -> Option<Tally> {
        let Some(most) = self.as_constant(var) else { return self.tallies.get(&var).cloned() };
        (most <= LARGEST && is_integer(self[var].repr)).then(|| {
            let one = self.boolean(true);
            let terms = (0..=LARGEST.ilog2()).filter(|power| most >> power & 1 == 1).map(|power| (power, one));
            Tally { terms: terms.collect(), most, selections: 0 }
        })
    }

    fn terms(&self, planes: Vec<Var>) -> Vec<(u32, Var)> {
        (0..).zip(planes).filter(|&(_, plane)| self.as_constant(plane) != Some(0)).collect()
    }

    /// The bits of the sum, lowest first, from a tree of full adders.
    fn planes(&mut self, tally: &Tally) -> Vec<Var> {
        let mut carries = Vec::new();
        let powers = 0..Bits::BITS - tally.most.leading_zeros();
        let plane = |power| {
            let mut column = std::mem::take(&mut carries);
            column.extend(tally.terms.iter().filter(|term| term.0 == power).map(|term| term.1));
            loop {
                let (taken, sum, carry) = match column[..] {
                    [] => return self.boolean(false),
                    [only] => return only,
                    [a, b] => (2, self.xor(a, b), self.and(a, b)),
                    [a, b, c, ..] => (3, self.gate(Gate::Parity, [a, b, c]), self.gate(Gate::Majority, [a, b, c])),
                };
                column.drain(..taken);
                column.push(sum);
                carries.push(carry);
            }
        };
        powers.map(plane).collect()
    }

    /// The planes of two sums side by side, lowest first.
    fn paired(&mut self, a: &Tally, b: &Tally) -> Vec<(Var, Var)> {
        let (a, b, zero) = (self.planes(a), self.planes(b), self.boolean(false));
        let plane = |planes: &[Var], power: usize| planes.get(power).copied().unwrap_or(zero);
        (0..a.len().max(b.len())).map(|power| (plane(&a, power), plane(&b, power))).collect()
    }

    /// A comparison as gates, if both sides have tallies.
    pub(super) fn compare_planes(&mut self, op: Op, a: Var, b: Var) -> Option<Var> {
        let (a, b, negated) = match op {
            Op::Eq | Op::Lt => (a, b, false),
            Op::Ne | Op::Ge => (a, b, true),
            Op::Gt => (b, a, false),
            Op::Le => (b, a, true),
            _ => return None,
        };
        if !self.tallies.contains_key(&a) && !self.tallies.contains_key(&b) {
            return None;
        }
        let (a, b) = (self.tally(a)?, self.tally(b)?);
        let (mut equal, mut less) = (self.boolean(true), self.boolean(false));
        // From the top, so that comparisons with nearby numbers share most of their gates.
        for (a, b) in self.paired(&a, &b).into_iter().rev() {
            let (below, differs) = (self.and_not(b, a), self.xor(a, b));
            let decided = self.and(equal, below);
            less = self.or(less, decided);
            equal = self.and_not(equal, differs);
        }
        let holds = if matches!(op, Op::Eq | Op::Ne) { equal } else { less };
        Some(if negated { self.not(holds) } else { holds })
    }
}

fn is_integer(repr: Repr) -> bool {
    repr != Repr::Bool && !repr.is_float()
}
