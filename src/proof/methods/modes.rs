//! A guess at the states that can be reached. A mode is a value for each BOOL and enum, and has bounds
//! on each number and on each sum and difference of two: octagons, partitioned by control state.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::proof::model::Model;
use crate::proof::words::{LatchRole, TermForm, key};
use crate::value::{Bits, Repr};

const MAX_NUMBERS: usize = 10;
/// With no more numbers than this, a sum of three that never changes is noted too.
const MAX_NUMBERS_FOR_TRIPLES: usize = 6;
/// How often a bound may give way just as far as it must, and how often to the next threshold.
const EXACT_LOOSENINGS: u8 = 4;
const MAX_LOOSENINGS: u8 = 10;
const UNBOUNDED: i128 = 1 << 110;

pub struct Modes {
    /// The latches that make a mode.
    pub control: Vec<usize>,
    /// Clocks, each with a value at which it may stop. Whether it has is a part of the mode too.
    pub stops: Vec<(usize, i128)>,
    /// Weighted sums of the numbers, each a list of places in `numbers`. The first are the numbers alone.
    pub sums: Vec<Vec<(usize, i128)>>,
    pub numbers: Vec<usize>,
    /// For each sum, whether two of its numbers were seen to move and leave it level.
    is_steady: Vec<bool>,
    thresholds: Vec<i128>,
    /// Those of a new mode.
    first_bounds: Vec<[Bound; 2]>,
    pub list: Vec<Mode>,
    places: FxHashMap<Vec<Bits>, usize>,
    /// The modes whose bounds have given way since the last widening.
    loosened: Vec<usize>,
}

pub struct Mode {
    /// Of the `control` latches, and then of the `stops`.
    pub values: Vec<Bits>,
    /// For each sum, upper bounds on its negative and on itself.
    pub bounds: Vec<[Bound; 2]>,
}

#[derive(Clone, Copy)]
pub struct Bound {
    pub limit: i128,
    loosenings: u8,
    is_fresh: bool,
}

impl Bound {
    fn at(limit: i128) -> Bound {
        Bound { limit, loosenings: 0, is_fresh: false }
    }
}

impl Modes {
    /// For these latches alone. The others may hold anything.
    pub fn new(model: &Model, latches: &[usize]) -> Modes {
        let is_whole = |latch: &usize| !model.system.terms.repr(model.system.latches[*latch].term).is_float();
        let (control, mut numbers): (Vec<usize>, Vec<usize>) =
            latches.iter().copied().filter(is_whole).partition(|&latch| is_control(model, latch));
        numbers.truncate(MAX_NUMBERS);
        let count = numbers.len();
        let step =
            |number: usize| model.steps[numbers[number]].first().copied().filter(|&step| step < 1 << 40).unwrap_or(1);
        let mut sums: Vec<Vec<(usize, i128)>> = (0..count).map(|a| vec![(a, 1)]).collect();
        for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
            // Weighted so that two which count in step stay level.
            let (of_a, of_b) = if step(a) == step(b) { (1, 1) } else { (step(b), step(a)) };
            sums.extend([1, -1].map(|sign| vec![(a, of_a), (b, sign * of_b)]));
            for c in (0..b).filter(|_| count <= MAX_NUMBERS_FOR_TRIPLES) {
                sums.extend(
                    [(1, 1), (1, -1), (-1, 1), (-1, -1)].map(|(of_b, of_c)| vec![(a, 1), (b, of_b), (c, of_c)]),
                );
            }
        }
        let constants: Vec<i128> = model.constants(|repr| !repr.is_float()).map(|(_, value)| value).take(40).collect();
        let differences = constants.iter().flat_map(|a| constants.iter().flat_map(move |b| [a - b, a + b, -a - b]));
        let mut thresholds: Vec<i128> = differences.collect();
        thresholds.sort_unstable();
        thresholds.dedup();
        let clocks = numbers.iter().map(|&latch| (latch, model.system.latches[latch].term));
        let clocks = clocks.filter(|&(_, term)| model.system.terms.repr(term) == Repr::I64);
        let stops = clocks
            .flat_map(|(latch, term)| [(latch, model.ranges[term].low), (latch, model.ranges[term].high)])
            .collect();
        Modes {
            control,
            stops,
            first_bounds: vec![[Bound::at(-UNBOUNDED); 2]; sums.len()],
            is_steady: vec![false; sums.len()],
            sums,
            numbers,
            thresholds,
            list: Vec::new(),
            places: FxHashMap::default(),
            loosened: Vec::new(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.list.len() * (self.sums.len() * 64 + self.control.len() * 16)
    }

    /// Takes a state in, and gives its mode.
    pub fn include(&mut self, model: &Model, state: &[Bits]) -> usize {
        let stopped = self.stops.iter().map(|&(latch, end)| Bits::from(state[latch] == end as Bits));
        let values: Vec<Bits> = self.control.iter().map(|&latch| state[latch]).chain(stopped).collect();
        let place = *self.places.entry(values.clone()).or_insert(self.list.len());
        if place == self.list.len() {
            self.list.push(Mode { values, bounds: self.first_bounds.clone() });
            self.loosened.push(place);
        }
        let number = |&latch: &usize| key(model.system.terms.repr(model.system.latches[latch].term), state[latch]);
        let numbers: Vec<i128> = self.numbers.iter().map(number).collect();
        for (sum, bounds) in self.sums.iter().zip(&mut self.list[place].bounds) {
            let value: i128 = sum.iter().map(|&(number, weight)| numbers[number] * weight).sum();
            for (bound, value) in bounds.iter_mut().zip([-value, value]).filter(|(bound, value)| *value > bound.limit) {
                let is_dropped = sum.len() == 3 && bound.limit != -UNBOUNDED;
                (bound.limit, bound.is_fresh) = (if is_dropped { UNBOUNDED } else { value }, true);
                if self.loosened.last() != Some(&place) {
                    self.loosened.push(place);
                }
            }
        }
        model.meter.spend(150 + 12 * self.sums.len() as u64);
        place
    }

    /// Notes which sums and differences stay level from one state to a later one.
    pub fn compare(&mut self, model: &Model, before: &[Bits], after: &[Bits]) {
        let change = |number: usize| {
            let (latch, repr) =
                (self.numbers[number], model.system.terms.repr(model.system.latches[self.numbers[number]].term));
            key(repr, after[latch]) - key(repr, before[latch])
        };
        if self.control.iter().all(|&latch| before[latch] == after[latch]) {
            for (sum, is_steady) in self.sums.iter().zip(&mut self.is_steady) {
                if let [(a, _), (b, weight)] = sum[..] {
                    *is_steady |= change(a).signum() * change(b).signum() * weight.signum() < 0;
                }
            }
        }
    }

    /// Of the sum and the difference of two numbers, drops the one that only drifts, if the other does
    /// not. Bounds on it prove little, and are the hardest for the solver.
    pub fn drop_drifting(&mut self) {
        let is_twin = |a: &[(usize, i128)], b: &[(usize, i128)]| {
            a.len() == 2 && a.iter().map(|term| term.0).eq(b.iter().map(|term| term.0))
        };
        for (place, sum) in self.sums.iter().enumerate().filter(|&(place, _)| !self.is_steady[place]) {
            if self.sums.iter().zip(&self.is_steady).any(|(other, &is_steady)| is_steady && is_twin(sum, other)) {
                self.first_bounds[place] = [Bound::at(UNBOUNDED); 2];
                self.list.iter_mut().for_each(|mode| mode.bounds[place] = self.first_bounds[place]);
            }
        }
    }

    pub fn has_grown(&self) -> bool {
        !self.loosened.is_empty()
    }

    /// Loosens further the bounds that keep giving way, so that guessing ends. Gives the modes that have grown.
    pub fn widen(&mut self) -> Vec<usize> {
        for &place in &self.loosened {
            for bound in self.list[place].bounds.iter_mut().flatten().filter(|bound| bound.is_fresh) {
                (bound.is_fresh, bound.loosenings) = (false, bound.loosenings + 1);
                if bound.loosenings > EXACT_LOOSENINGS {
                    let next =
                        self.thresholds.get(self.thresholds.partition_point(|&threshold| threshold < bound.limit));
                    bound.limit = next.copied().filter(|_| bound.loosenings <= MAX_LOOSENINGS).unwrap_or(UNBOUNDED);
                }
            }
        }
        std::mem::take(&mut self.loosened)
    }

    /// The latches that have but one value in a mode, each with that value.
    pub fn fixed(&self, place: usize) -> impl Iterator<Item = (usize, i128)> {
        let mode = &self.list[place];
        let numbers = self.numbers.iter().zip(&mode.bounds).filter(|(_, [low, high])| -low.limit == high.limit);
        let control = self.control.iter().zip(&mode.values).map(|(&latch, &bits)| (latch, bits.into()));
        control.chain(numbers.map(|(&latch, [_, high])| (latch, high.limit)))
    }
}

/// A BOOL, an enum, or a number that is used as one: it has few values, or is only ever given constants.
pub fn is_control(model: &Model, latch: usize) -> bool {
    let (terms, latch) = (&model.system.terms, model.system.latches[latch]);
    let (range, mut pending, mut seen) = (model.ranges[latch.term], vec![latch.next], FxHashSet::default());
    while let Some(term) = pending.pop() {
        match terms.form(term) {
            _ if term == latch.term || !seen.insert(term) => {}
            TermForm::Constant(_) => {}
            TermForm::Select(_, a, b) => pending.extend([a, b]),
            _ => return latch.role == LatchRole::Mode || (range.high - range.low < 8 && terms.repr(term) != Repr::I64),
        }
    }
    true
}
