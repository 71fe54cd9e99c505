//! Latch correspondence on words, by partition refinement: latches of one type and initial value are
//! taken to be constant, or else equal, until their next values tell them apart.

use rustc_hash::FxHashMap;

use super::system::{LatchRole, System};
use super::term::{Term, TermForm, Terms};

/// How many terms one attempt may make, unless that leaves it too few rounds.
const MAX_WORK: usize = 1_000_000;
const MIN_ROUNDS: usize = 24;

impl System {
    pub fn merge_latches(&self) -> System {
        // A long shift register loses but one latch to each round. Its latches differ in their distance from the outputs.
        let by_distance = || {
            let (mut leaders, mut classes): (Vec<_>, _) =
                ((0..self.latches.len()).map(Some).collect(), FxHashMap::default());
            for (place, distance) in self.distances(&[&self.outputs[..], &[self.assumed]].concat()) {
                let latch = &self.latches[place];
                let class = (self.terms.repr(latch.term), latch.init, distance, latch.role == LatchRole::Now);
                leaders[place] = Some(*classes.entry(class).or_insert(place));
            }
            self.refine(leaders)
        };
        self.refine(vec![None; self.latches.len()]).or_else(by_distance).unwrap_or_else(|| self.cone(&self.outputs))
    }

    /// `leaders` has for each latch one of its class, or `None` while it is taken to be constant.
    fn refine(&self, mut leaders: Vec<Option<usize>>) -> Option<System> {
        for _ in 0..MIN_ROUNDS.max(MAX_WORK / self.terms.count()) {
            let (terms, images) = self.images(|terms, term| self.stand_in(&leaders, terms, term));
            let mut classes = FxHashMap::default();
            let refine = |(place, &leader): (usize, &Option<usize>)| {
                let latch = &self.latches[place];
                let next = images[latch.next];
                let is_constant = leader.is_none() && terms.value(next) == Some(latch.init);
                let class = (leader, latch.init, next, latch.role == LatchRole::Now);
                (!is_constant).then(|| *classes.entry(class).or_insert(place))
            };
            let refined: Vec<Option<usize>> = leaders.iter().enumerate().map(refine).collect();
            if refined == leaders {
                return Some(self.substitute(|terms, term| self.stand_in(&leaders, terms, term)));
            }
            leaders = refined;
        }
        None
    }

    fn stand_in(&self, leaders: &[Option<usize>], terms: &mut Terms, term: Term) -> Option<Term> {
        let TermForm::Latch(place) = self.terms.form(term) else { return None };
        terms.making = self.terms.origin(term);
        let form = leaders[place].map_or(TermForm::Constant(self.latches[place].init), TermForm::Latch);
        Some(terms.intern(form, self.terms.repr(term)))
    }
}
