//! Abstract interpretation over intervals: bounds on every term, in every state that can be reached.

use std::ops::Index;

use super::interval::{Interval, from_key, key};
use super::system::System;
use super::term::{Term, TermForm, Terms};
use crate::netlist::Table;
use crate::value::{Op, Repr};

/// How often a latch may grow before it is widened.
const EXACT_ROUNDS: u32 = 2;
/// How often before it is widened to powers of two alone.
const THRESHOLD_ROUNDS: u32 = 36;
/// After this many, a latch that still grows may be anything; after twice as many, every latch may.
const MAX_ROUNDS: u32 = 60;
/// A large system gets fewer rounds: those that go through this many terms.
const MAX_WORK: usize = 3_000_000;
/// How far below a choice its condition is made use of.
const CONTEXT_DEPTH: u32 = 3;

pub struct Ranges(Table<Term, Interval>);

impl Index<Term> for Ranges {
    type Output = Interval;

    fn index(&self, term: Term) -> &Interval {
        &self.0[term]
    }
}

/// What a condition tells of some terms.
type Facts = Vec<(Term, Interval)>;

impl Ranges {
    pub fn new(system: &System) -> Ranges {
        let repr = |place: usize| system.terms.repr(system.latches[place].term);
        let first = |place| match repr(place) {
            Repr::Bool => Interval::full(Repr::Bool),
            repr => Interval::of(repr, system.latches[place].init),
        };
        let places = || 0..system.latches.len();
        let mut latches: Vec<Interval> = places().map(first).collect();
        let (mut growths, thresholds) =
            (vec![0; latches.len()], [Repr::I64, Repr::F32, Repr::F64].map(|repr| thresholds(system, repr)));
        let thresholds =
            |place| &thresholds[usize::from(repr(place) == Repr::F32) + 2 * usize::from(repr(place) == Repr::F64)];
        let (mut round, max_rounds) = (0, MAX_ROUNDS.min((MAX_WORK / system.terms.count()) as u32));
        let ranges = loop {
            let (ranges, mut is_stable) = (Ranges::given(system, &latches), true);
            for place in places() {
                let (old, next) = (latches[place], ranges[system.latches[place].next]);
                if !old.includes(next) {
                    is_stable = false;
                    growths[place] += 1;
                    latches[place] = match growths[place] {
                        _ if round > max_rounds => Interval::full(repr(place)),
                        count if count <= EXACT_ROUNDS => old.join(next),
                        count if count <= THRESHOLD_ROUNDS => {
                            widen(old, old.join(next), repr(place), thresholds(place))
                        }
                        _ => widen(old, old.join(next), repr(place), &[]),
                    };
                }
            }
            if is_stable {
                break ranges;
            }
            round += 1;
            if round > 2 * max_rounds {
                latches = places().map(|place| Interval::full(repr(place))).collect();
            }
        };
        // Narrowing: every state is the first one, or follows one within these bounds.
        let narrowed = |place: usize| first(place).join(ranges[system.latches[place].next]);
        Ranges::given(system, &places().map(narrowed).collect::<Vec<_>>())
    }

    fn given(system: &System, latches: &[Interval]) -> Ranges {
        let (terms, mut ranges) = (&system.terms, Ranges(Table::default()));
        for term in terms.ids() {
            let interval = match terms.form(term) {
                TermForm::Input(place) => system.domains[place].hull(),
                TermForm::Latch(place) => latches[place],
                TermForm::Select(condition, a, b) if terms.repr(term) != Repr::Bool => {
                    ranges.branch(terms, condition, true, a).join(ranges.branch(terms, condition, false, b))
                }
                _ => apply(terms, term, |operand| ranges[operand]),
            };
            ranges.0.push(interval);
        }
        ranges
    }

    /// The values of a term in the scans where the condition is as `holds` says.
    fn branch(&self, terms: &Terms, condition: Term, holds: bool, term: Term) -> Interval {
        if !self[condition].has(holds.into()) {
            return Interval::EMPTY;
        }
        let mut facts = Facts::new();
        self.learn(terms, condition, holds, CONTEXT_DEPTH + 1, &mut facts);
        facts.retain(|&(term, fact)| !fact.includes(self[term]));
        self.under(terms, term, &facts, CONTEXT_DEPTH)
    }

    fn learn(&self, terms: &Terms, condition: Term, holds: bool, depth: u32, facts: &mut Facts) {
        match terms.form(condition) {
            TermForm::Unary(Op::Not, inner) => self.learn(terms, inner, !holds, depth, facts),
            TermForm::Binary(Op::And, a, b) if holds && depth > 0 => {
                self.learn(terms, a, true, depth - 1, facts);
                self.learn(terms, b, true, depth - 1, facts);
            }
            TermForm::Binary(Op::Eq, a, b) if holds => facts.extend([(a, self[b]), (b, self[a])]),
            TermForm::Binary(Op::Eq, a, b) if self[b].low == self[b].high && !self[b].nan => {
                let (Interval { low, high, nan }, not) = (self[a], self[b].low);
                let rest = Interval::new(low + i128::from(low == not), high - i128::from(high == not));
                facts.push((a, Interval { nan, ..rest }));
            }
            TermForm::Binary(op @ (Op::Lt | Op::Le), a, b) => {
                let (less, more, gap) = if holds { (a, b, op == Op::Lt) } else { (b, a, op == Op::Le) };
                // A comparison also fails because of a NaN on either side.
                let mut narrow = |term: Term, other: Term, low, high| {
                    if holds || !self[other].nan {
                        facts.push((term, Interval { nan: !holds, ..Interval::new(low, high) }));
                    }
                };
                narrow(less, more, self[less].low, self[more].high - i128::from(gap));
                narrow(more, less, self[less].low + i128::from(gap), self[more].high);
            }
            _ => {}
        }
    }

    fn under(&self, terms: &Terms, term: Term, facts: &Facts, depth: u32) -> Interval {
        let may_read_one = facts.iter().any(|&(known, _)| known < term);
        let mut interval = self[term];
        if depth > 0 && may_read_one && terms.form(term).operands().next().is_some() {
            interval = interval.meet(apply(terms, term, |operand| self.under(terms, operand, facts, depth - 1)));
        }
        facts.iter().filter(|&&(known, _)| known == term).fold(interval, |interval, &(_, fact)| interval.meet(fact))
    }
}

/// A term's interval from those of its operands.
fn apply(terms: &Terms, term: Term, of: impl Fn(Term) -> Interval) -> Interval {
    let repr = terms.repr(term);
    match terms.form(term) {
        TermForm::Constant(bits) => Interval::of(repr, bits),
        TermForm::Unary(op, a) => of(a).unary(op, terms.repr(a), repr),
        TermForm::Binary(op, a, b) => of(a).binary(op, of(b), terms.repr(a)),
        TermForm::Select(condition, a, b) => {
            let condition = of(condition);
            let taken = [(1, a), (0, b)].into_iter().filter(|&(truth, _)| condition.has(truth));
            taken.fold(Interval::EMPTY, |hull, (_, branch)| hull.join(of(branch)))
        }
        _ => Interval::full(repr),
    }
}

/// Bounds worth a try, as keys: where a counter may turn round, and the constants and ranges that a real may be held to.
fn thresholds(system: &System, repr: Repr) -> Vec<i128> {
    let (terms, mut found) = (&system.terms, Vec::new());
    let as_real = |from, bits| key(repr, Op::Convert(repr).apply(from, bits, 0));
    for term in terms.ids() {
        match (terms.form(term), terms.repr(term)) {
            (TermForm::Binary(Op::Eq, _, b), _) if !repr.is_float() && !terms.repr(b).is_float() => {
                let compared = terms.value(b).map(|bits| key(terms.repr(b), bits));
                found.extend(compared.into_iter().flat_map(|key| [key - 1, key, key + 1]));
            }
            (TermForm::Constant(bits), from) if repr.is_float() && from.is_float() => found.push(as_real(from, bits)),
            (TermForm::Input(place), from) if repr.is_float() && from.is_float() => {
                let hull = system.domains[place].hull();
                found.extend([hull.low, hull.high].map(|end| as_real(from, from_key(from, end))));
            }
            _ => {}
        }
    }
    found
}

/// To the next of the `thresholds`, or of some powers of two.
fn widen(old: Interval, new: Interval, repr: Repr, thresholds: &[i128]) -> Interval {
    let full = Interval::full(repr);
    let real = |power: i32| key(repr, Op::Convert(repr).apply(Repr::F64, libm::scalbn(1.0, power).to_bits(), 0));
    let mut steps: Vec<i128> = if repr.is_float() {
        [0, 4, 8, 12, 16, 24, 40, 80].map(real).into_iter().flat_map(|key| [-key, 0, key]).collect()
    } else {
        (0..=24).step_by(2).chain([31, 40, 52, 62]).flat_map(|power| [-(1 << power), (1 << power) - 1]).collect()
    };
    steps.extend(thresholds);
    let low = steps.iter().copied().filter(|&step| step <= new.low).max().unwrap_or(full.low);
    let high = steps.iter().copied().filter(|&step| step >= new.high).min().unwrap_or(full.high);
    Interval {
        low: if new.low < old.low { low.max(full.low) } else { old.low },
        high: if new.high > old.high { high.min(full.high) } else { old.high },
        nan: new.nan,
    }
}

impl System {
    /// With a constant for each term that has but one value.
    pub fn fold_by_ranges(&self) -> System {
        let ranges = Ranges::new(self);
        self.substitute(|terms, term| {
            let repr = self.terms.repr(term);
            ranges[term].only(repr).map(|bits| terms.constant(repr, bits))
        })
    }
}
