//! A guess at the states that can be reached. A mode is a value for each BOOL and enum, and has bounds
//! on each number and on each sum and difference of two: octagons, partitioned by control state.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::proof::bits::{Aig, Circuit, Lit, constant};
use crate::proof::model::Model;
use crate::proof::words::{Form, Role, key};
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
    /// Weighted sums of the numbers, each a list of places in `numbers`. The first are the numbers alone.
    sums: Vec<Vec<(usize, i128)>>,
    numbers: Vec<usize>,
    thresholds: Vec<i128>,
    pub list: Vec<Mode>,
    places: FxHashMap<Vec<Bits>, usize>,
    /// The modes whose bounds have given way since the last widening.
    loosened: Vec<usize>,
}

pub struct Mode {
    pub values: Vec<Bits>,
    /// For each sum, upper bounds on its negative and on itself.
    bounds: Vec<[Bound; 2]>,
}

#[derive(Clone, Copy)]
struct Bound {
    limit: i128,
    loosenings: u8,
    is_fresh: bool,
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
        Modes {
            control,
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
        let values: Vec<Bits> = self.control.iter().map(|&latch| state[latch]).collect();
        let place = *self.places.entry(values.clone()).or_insert(self.list.len());
        if place == self.list.len() {
            let none = Bound { limit: -UNBOUNDED, loosenings: 0, is_fresh: false };
            self.list.push(Mode { values, bounds: vec![[none; 2]; self.sums.len()] });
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

    /// Whether a state of the circuit is in the mode, and whether it is within the mode's bounds.
    pub fn test(&self, place: usize, model: &Model, circuit: &Circuit, aig: &mut Aig, state: &[Lit]) -> [Lit; 2] {
        let mode = &self.list[place];
        let mut matches = Vec::new();
        for (&latch, &value) in self.control.iter().zip(&mode.values) {
            let bits = &state[circuit.latches[latch].bits.clone()];
            matches.push(aig.equal(bits, &constant(value.into(), bits.len())));
        }
        let range = |number: usize| model.ranges[model.system.latches[self.numbers[number]].term];
        let mut holds = Vec::new();
        for (sum, bounds) in self.sums.iter().zip(&mode.bounds) {
            // The most that the sum, or its negative, can be by the bounds on its numbers alone.
            let implied = |sign: i128| -> i128 {
                let most = |&(number, weight): &(usize, i128)| {
                    let side = usize::from(sign * weight > 0);
                    let end = [-range(number).low, range(number).high][side];
                    weight.abs() * if sum.len() == 1 { end } else { end.min(mode.bounds[number][side].limit) }
                };
                sum.iter().map(most).sum()
            };
            let [low, high] = [-bounds[0].limit, bounds[1].limit];
            let is_needed = [-low < implied(-1), high < implied(1)];
            if is_needed == [false; 2] || (sum.len() == 3 && low != high) {
                continue;
            }
            let largest: i128 = sum.iter().map(|&(number, weight)| weight.abs() << (range(number).width() + 1)).sum();
            let width = largest.ilog2() as usize + 2;
            let mut words = sum
                .iter()
                .map(|&(number, weight)| {
                    let word = circuit.latches[self.numbers[number]].word(state, width);
                    (aig.multiply(&word, &constant(weight.abs(), width)), weight > 0)
                })
                .collect::<Vec<_>>();
            // The first number against the rest: the solver sees through that sooner than through a sum.
            let (first, _) = words.remove(0);
            let rest = |aig: &mut Aig, bound: i128| {
                let fold = |total: Vec<Lit>, (word, adds): &(Vec<Lit>, bool)| {
                    if *adds { aig.subtract(&total, word) } else { aig.add(&total, word) }
                };
                words.iter().fold(constant(bound, width), fold)
            };
            if low == high {
                let rest = rest(aig, low);
                holds.push(aig.equal(&first, &rest));
                continue;
            }
            if is_needed[0] {
                let rest = rest(aig, low);
                holds.push(!aig.less(&first, &rest, true));
            }
            if is_needed[1] {
                let rest = rest(aig, high);
                holds.push(!aig.less(&rest, &first, true));
            }
        }
        [aig.all(matches), aig.all(holds)]
    }
}

/// A BOOL, an enum, or a number that is used as one: it has few values, or is only ever given constants.
pub fn is_control(model: &Model, latch: usize) -> bool {
    let (terms, latch) = (&model.system.terms, model.system.latches[latch]);
    let (range, mut pending, mut seen) = (model.ranges[latch.term], vec![latch.next], FxHashSet::default());
    while let Some(term) = pending.pop() {
        match terms.form(term) {
            _ if term == latch.term || !seen.insert(term) => {}
            Form::Constant(_) => {}
            Form::Select(_, a, b) => pending.extend([a, b]),
            _ => return latch.role == Role::Mode || (range.high - range.low < 8 && terms.repr(term) != Repr::I64),
        }
    }
    true
}
