//! Latch correspondence on words, by partition refinement: latches of one type and initial value are
//! taken to be constant, or else equal, until their next values tell them apart.

use rustc_hash::FxHashMap;

use super::system::{Role, System};
use super::term::{Form, Term, Terms};

/// A long shift register loses one latch to each round. Past this many terms made, nothing is merged.
const MAX_WORK: usize = 10_000_000;

impl System {
    pub fn merge_latches(&self) -> System {
        // For each latch, the first of its class; `None` while it is taken to be constant.
        let mut leaders: Vec<Option<usize>> = vec![None; self.latches.len()];
        for _ in 0..=MAX_WORK / self.terms.count() {
            let (terms, images) = self.images(|terms, term| self.stand_in(&leaders, terms, term));
            let mut classes = FxHashMap::default();
            let refine = |(place, &leader): (usize, &Option<usize>)| {
                let latch = &self.latches[place];
                let next = images[latch.next];
                let is_constant = leader.is_none() && terms.value(next) == Some(latch.init);
                let class = (leader, latch.init, next, latch.role == Role::Now);
                (!is_constant).then(|| *classes.entry(class).or_insert(place))
            };
            let refined: Vec<Option<usize>> = leaders.iter().enumerate().map(refine).collect();
            if refined == leaders {
                return self.substitute(|terms, term| self.stand_in(&leaders, terms, term));
            }
            leaders = refined;
        }
        self.cone(&self.outputs)
    }

    fn stand_in(&self, leaders: &[Option<usize>], terms: &mut Terms, term: Term) -> Option<Term> {
        let Form::Latch(place) = self.terms.form(term) else { return None };
        terms.making = self.terms.origin(term);
        let form = leaders[place].map_or(Form::Constant(self.latches[place].init), Form::Latch);
        Some(terms.intern(form, self.terms.repr(term)))
    }
}
