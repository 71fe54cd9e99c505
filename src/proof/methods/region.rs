//! A mode and its bounds, as gates.

use super::modes::Modes;
use crate::proof::bits::{Aig, Circuit, Lit, constant};
use crate::proof::model::Model;

impl Modes {
    /// Whether a state of the circuit is in the mode, and whether it is within the mode's bounds.
    pub fn test(&self, place: usize, model: &Model, circuit: &Circuit, aig: &mut Aig, state: &[Lit]) -> [Lit; 2] {
        let mode = &self.list[place];
        let mut matches = Vec::new();
        for (&latch, &value) in self.control.iter().zip(&mode.values) {
            let bits = &state[circuit.latches[latch].bits.clone()];
            matches.push(aig.equal(bits, &constant(value.into(), bits.len())));
        }
        for (&(latch, end), &has_stopped) in self.stops.iter().zip(&mode.values[self.control.len()..]) {
            let is_there = aig.equal(&circuit.latches[latch].word(state, 64), &constant(end, 64));
            matches.push(is_there.is(has_stopped != 0));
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
