//! The random inputs of one run.
//!
//! Each run has its own temper: how often anything happens, and which inputs take part. Runs that
//! never press reset, or that leave a timer alone, get to states that evenly mixed inputs never reach.

use super::random::Random;
use super::{Driven, InputChange, Search};
use crate::value::Value;

/// One run in this many is a storm, in which every input changes all the time.
const STORM_PERIOD: u64 = 8;
/// A larger grid is changed a cell at a time.
const MAX_FILLED_CELLS: usize = 4_096;

pub(super) struct Stimulus<'a> {
    search: &'a Search,
    random: Random,
    /// The inputs that take part, each with the odds against its joining a moment's change.
    odds: Vec<(usize, u64)>,
    /// Moments of change are up to this many scans apart.
    longest_gap: u64,
    scan: u64,
    /// What is left of the present moment, last first.
    waiting: Vec<InputChange>,
}

impl<'a> Stimulus<'a> {
    pub fn new(search: &'a Search, seed: u64, run: u64) -> Stimulus<'a> {
        let mut random = Random::new(seed, run);
        let inputs = search.inputs.iter().enumerate();
        let (odds, longest_gap) = if run % STORM_PERIOD == 1 {
            (inputs.map(|(place, input)| (place, if input.pulse { 4 } else { 1 })).collect(), 1)
        } else {
            let odds = inputs.map(|(place, _)| (place, random.pick(&[0, 0, 1, 2, 2, 4, 16, 64])));
            let odds: Vec<(usize, u64)> = odds.filter(|&(_, odds)| odds > 0).collect();
            (odds, random.pick(&[1, 3, 3, 8, 8, 24, 24, search.scans / 16, search.scans / 2]).max(1))
        };
        let mut stimulus = Stimulus { search, random, odds, longest_gap, scan: 0, waiting: Vec::new() };
        if stimulus.odds.is_empty() && !search.inputs.is_empty() {
            stimulus.odds.push((stimulus.random.below(search.inputs.len() as u64) as usize, 1));
        }
        // Half the runs open with other settings than the initial ones.
        if stimulus.random.one_in(2) {
            let held = (0..search.inputs.len()).filter(|&input| !search.inputs[input].pulse);
            let opening = held.filter(|_| stimulus.random.one_in(2)).collect();
            stimulus.scan = 1;
            stimulus.change(opening);
        }
        stimulus
    }

    /// Fills `waiting` with the changes of the next moment; `None` once the run is over.
    fn next_moment(&mut self) -> Option<()> {
        // Now and then a pause, or a change on the heels of the last.
        let longest = match self.random.below(32) {
            0 => self.longest_gap.max(self.search.scans / 8),
            1..4 => 1,
            _ => self.longest_gap,
        };
        self.scan += 1 + self.random.below(longest);
        if self.scan > self.search.scans || self.odds.is_empty() {
            return None;
        }
        let joining = self.odds.iter().filter(|&&(_, odds)| self.random.one_in(odds));
        let mut joining: Vec<usize> = joining.map(|&(input, _)| input).collect();
        if joining.is_empty() {
            joining.extend(self.odds.iter().min_by_key(|(_, odds)| odds).map(|&(input, _)| input));
        }
        self.change(joining);
        Some(())
    }

    fn change(&mut self, inputs: Vec<usize>) {
        for input in inputs {
            let changes = changes(&self.search.inputs[input], &mut self.random);
            self.waiting.extend(changes.into_iter().map(|(cell, value)| InputChange {
                scan: self.scan,
                input,
                cell,
                value,
            }));
        }
        self.waiting.reverse();
    }
}

impl Iterator for Stimulus<'_> {
    type Item = InputChange;

    fn next(&mut self) -> Option<InputChange> {
        if self.waiting.is_empty() {
            self.next_moment()?;
        }
        self.waiting.pop()
    }
}

/// New values for one cell of an input, or for all of them.
fn changes(input: &Driven, random: &mut Random) -> Vec<(usize, Value)> {
    let (cells, domain) = (&input.cells, &input.domain);
    if cells.len() == 1 || cells.len() > MAX_FILLED_CELLS || random.one_in(2) {
        return vec![(random.pick(cells), domain.draw(random))];
    }
    let values = match random.below(4) {
        0 => Some(vec![domain.draw(random); cells.len()]),
        1 => None,
        _ => domain.permutation(cells.len(), random),
    };
    let values = values.unwrap_or_else(|| cells.iter().map(|_| domain.draw(random)).collect());
    cells.iter().copied().zip(values).collect()
}
