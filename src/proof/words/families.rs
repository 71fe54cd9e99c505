//! Groups the 64-bit numbers that meet in sums, choices and comparisons, and finds for each group
//! the unit that it counts in and the bound beyond which its clocks no longer matter.

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::interval::key;
use super::ranges::Ranges;
use super::stamp::SLACK;
use super::system::System;
use super::term::{Term, TermForm, Terms};
use crate::netlist::{Id, Table};
use crate::value::{Op, Repr};

/// Both are in nanoseconds. No term of the family exceeds [`SLACK`] while its latches are within the bound.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    /// It divides every value.
    pub unit: i128,
    pub bound: i128,
}

#[derive(Default)]
struct Survey {
    unit: i128,
    largest: i128,
    /// The sum of the constants that are added or subtracted.
    shifts: i128,
    has_latch: bool,
}

/// The operands of a term that are of its family, or that it makes one family of.
pub fn members(terms: &Terms, term: Term) -> Option<[Term; 2]> {
    match terms.form(term) {
        TermForm::Binary(Op::Add | Op::Sub | Op::Lt | Op::Eq, a, b) | TermForm::Select(_, a, b) => {
            (terms.repr(a) == Repr::I64).then_some([a, b])
        }
        _ => None,
    }
}

/// For a product with a constant, its two factors.
pub fn multiple(terms: &Terms, term: Term) -> Option<(Term, i128)> {
    let TermForm::Binary(Op::Mul, a, b) = terms.form(term) else { return None };
    terms.value(b).map(|bits| (a, key(Repr::I64, bits)))
}

/// The scale of each term's family, if it has one. A comparison is of the family that it compares.
/// Constants and `apart` are of none, since many may share them.
pub fn scales(system: &System, apart: Option<Term>) -> Table<Term, Option<Scale>> {
    let (terms, ranges) = (&system.terms, Ranges::new(system));
    let is_shared = |term| terms.value(term).is_some() || Some(term) == apart;
    let parts = |term| match terms.form(term) {
        TermForm::Latch(place) if terms.repr(term) == Repr::I64 && !is_shared(term) => {
            Some([system.latches[place].next; 2])
        }
        _ => members(terms, term),
    };
    let mut sets = UnionFind::<usize>::new(terms.count());
    for term in terms.ids() {
        for part in parts(term).into_iter().flatten().filter(|&part| !is_shared(part)) {
            sets.union(term.index(), part.index());
        }
    }
    let family = |term: Term| sets.find(term.index());

    let mut surveys = FxHashMap::<usize, Survey>::default();
    for term in terms.ids().filter(|&term| !is_shared(term)) {
        let mut note = |size: i128, divisor: i128, is_shift: bool, is_latch: bool| {
            let survey = surveys.entry(family(term)).or_default();
            survey.unit = gcd(survey.unit, divisor.abs());
            survey.largest = survey.largest.max(size.abs());
            survey.shifts += if is_shift { size.abs() } else { 0 };
            survey.has_latch |= is_latch;
        };
        match (terms.form(term), parts(term)) {
            (form, Some(parts)) => {
                for value in parts.iter().filter_map(|&part| terms.value(part)).map(|bits| key(Repr::I64, bits)) {
                    // A comparison with `SLACK` only guards against overflow, and no clock needs to get there.
                    let size = if value == SLACK && terms.repr(term) == Repr::Bool { 0 } else { value };
                    note(size, value, matches!(form, TermForm::Binary(Op::Add | Op::Sub, ..)), false);
                }
                if let TermForm::Latch(place) = form {
                    let init = key(Repr::I64, system.latches[place].init);
                    note(init, init, false, true);
                }
            }
            _ if terms.repr(term) == Repr::I64 => {
                note(ranges[term].magnitude(), multiple(terms, term).map_or(1, |(_, factor)| factor), false, false);
            }
            _ => {}
        }
    }
    let scale = |(family, survey): (usize, Survey)| {
        let unit = survey.unit.max(1);
        let bound = (survey.largest + survey.shifts) / unit * unit + unit;
        survey.has_latch.then_some((family, Scale { unit, bound }))
    };
    let mut scales: FxHashMap<usize, Scale> = surveys.into_iter().filter_map(scale).collect();

    let mut sizes = Table::<Term, i128>::default();
    for term in terms.ids() {
        let size = match terms.form(term) {
            _ if terms.repr(term) != Repr::I64 || Some(term) == apart => 0,
            TermForm::Latch(_) => scales.get(&family(term)).map_or(0, |scale| scale.bound),
            TermForm::Binary(Op::Add | Op::Sub, a, b) => sizes[a].saturating_add(sizes[b]),
            TermForm::Select(_, a, b) => sizes[a].max(sizes[b]),
            _ => ranges[term].magnitude(),
        };
        sizes.push(size);
        if size > SLACK {
            scales.remove(&family(term));
        }
    }
    terms.ids().map(|term| scales.get(&family(term)).copied()).collect()
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a } else { gcd(b, a % b) }
}
