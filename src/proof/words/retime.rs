//! Retiming: a latch that stores a function of what others store is that function of those latches.
//!
//! Real arithmetic is left free, so no search could find that relation. Two versions of one block differ
//! in just this way if one works its outputs out before its state is stored, and the other after.

use rustc_hash::FxHashMap;

use super::system::System;
use super::term::{Term, TermForm, Terms};

/// How many operations may lie between the latches.
const MAX_DEPTH: usize = 4;

/// The latch that stores each term.
type Stores = FxHashMap<Term, usize>;

impl System {
    pub fn retime_reals(&self) -> System {
        let stores: Stores = self.latches.iter().enumerate().map(|(place, latch)| (latch.next, place)).collect();
        self.substitute(|terms, term| {
            let TermForm::Latch(place) = self.terms.form(term) else { return None };
            let latch = Some(&self.latches[place]).filter(|_| self.terms.repr(term).is_float())?;
            let initial = |place: usize| TermForm::Constant(self.latches[place].init);
            let at_start = self.over_latches(terms, latch.next, &stores, &initial, MAX_DEPTH)?;
            if terms.value(at_start) != Some(latch.init) {
                return None;
            }
            self.over_latches(terms, latch.next, &stores, &TermForm::Latch, MAX_DEPTH)
        })
    }

    /// An operation made again with `leaf` for each operand that a latch stores. `None` if it reads anything else.
    fn over_latches(
        &self,
        terms: &mut Terms,
        term: Term,
        stores: &Stores,
        leaf: &dyn Fn(usize) -> TermForm,
        depth: usize,
    ) -> Option<Term> {
        let mut images = FxHashMap::default();
        for operand in self.terms.form(term).operands() {
            let image = match (self.terms.form(operand), stores.get(&operand)) {
                (constant @ TermForm::Constant(_), _) => terms.intern(constant, self.terms.repr(operand)),
                (_, Some(&place)) => terms.intern(leaf(place), self.terms.repr(operand)),
                (_, None) => self.over_latches(terms, operand, stores, leaf, depth.checked_sub(1)?)?,
            };
            images.insert(operand, image);
        }
        (!images.is_empty()).then(|| terms.copy(&self.terms, term, |operand| images[&operand]))
    }
}
