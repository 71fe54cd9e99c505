//! A transition system: latches, inputs, and terms that say what one scan does.

use std::sync::Arc;

use super::domain::Domain;
use super::term::{Term, TermForm, Terms};
use crate::netlist::Table;
use crate::value::Bits;

#[derive(Clone, Default)]
pub struct System {
    pub terms: Terms,
    /// What each input may be. All the systems of one question share the list.
    pub domains: Arc<[Domain]>,
    pub latches: Vec<Latch>,
    /// A scan counts only if this BOOL holds in it, and held in all before it.
    pub assumed: Term,
    pub outputs: Vec<Term>,
}

/// One word of state.
#[derive(Clone, Copy, Debug)]
pub struct Latch {
    pub term: Term,
    /// Its value in the first scan of the search.
    pub init: Bits,
    pub next: Term,
    pub role: LatchRole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LatchRole {
    /// `NOW`.
    Now,
    /// A BOOL or an enum.
    Mode,
    Number,
}

impl Default for Term {
    fn default() -> Term {
        Term::TRUE
    }
}

impl System {
    /// The inputs that some term reads, each with its place in `domains`.
    pub fn inputs(&self) -> Vec<(usize, Term)> {
        let input = |term| if let TermForm::Input(place) = self.terms.form(term) { Some((place, term)) } else { None };
        self.terms.ids().filter_map(input).collect()
    }

    pub fn initial_state(&self) -> Vec<Bits> {
        self.latches.iter().map(|latch| latch.init).collect()
    }

    /// A value for each input, at which it rests.
    pub fn resting_inputs(&self) -> Vec<Bits> {
        self.domains.iter().map(|domain| domain.rest).collect()
    }

    /// Every term made again in a new set, but for those that `replace` gives another for.
    pub fn images(&self, mut replace: impl FnMut(&mut Terms, Term) -> Option<Term>) -> (Terms, Table<Term, Term>) {
        let (mut terms, mut images) = (Terms::default(), Table::default());
        for term in self.terms.ids() {
            let image = replace(&mut terms, term);
            images.push(image.unwrap_or_else(|| terms.copy(&self.terms, term, |operand| images[operand])));
        }
        (terms, images)
    }

    /// The system with some terms replaced, and without what is then no longer read.
    pub fn substitute(&self, replace: impl FnMut(&mut Terms, Term) -> Option<Term>) -> System {
        let (terms, images) = self.images(replace);
        let latch = |latch: &Latch| Latch { term: images[latch.term], next: images[latch.next], ..*latch };
        let outputs: Vec<Term> = self.outputs.iter().map(|&output| images[output]).collect();
        let (latches, domains) = (self.latches.iter().map(latch).collect(), Arc::clone(&self.domains));
        System { terms, domains, latches, assumed: images[self.assumed], outputs: Vec::new() }.cone(&outputs)
    }

    /// The cone of influence: a system with these outputs, and only what they and `assumed` depend on.
    pub fn cone(&self, outputs: &[Term]) -> System {
        let mut live: Table<Term, bool> = self.terms.ids().map(|_| false).collect();
        let mut pending = [outputs, &[self.assumed]].concat();
        while let Some(term) = pending.pop() {
            if !std::mem::replace(&mut live[term], true) {
                match self.terms.form(term) {
                    TermForm::Latch(place) => pending.push(self.latches[place].next),
                    form => pending.extend(form.operands()),
                }
            }
        }
        let (mut terms, mut images, mut kept) = (Terms::default(), Table::<Term, Term>::default(), Vec::new());
        for term in self.terms.ids() {
            terms.making = self.terms.origin(term);
            let form = match self.terms.form(term) {
                _ if !live[term] => {
                    images.push(Term::FALSE);
                    continue;
                }
                TermForm::Latch(place) => {
                    kept.push(Latch { term, ..self.latches[place] });
                    TermForm::Latch(kept.len() - 1)
                }
                TermForm::Unary(op, a) => TermForm::Unary(op, images[a]),
                TermForm::Binary(op, a, b) => TermForm::Binary(op, images[a], images[b]),
                TermForm::Same(a, b) => TermForm::Same(images[a], images[b]),
                TermForm::Select(condition, a, b) => TermForm::Select(images[condition], images[a], images[b]),
                leaf => leaf,
            };
            images.push(terms.intern(form, self.terms.repr(term)));
        }
        let latch = |latch: Latch| Latch { term: images[latch.term], next: images[latch.next], ..latch };
        System {
            terms,
            domains: Arc::clone(&self.domains),
            latches: kept.into_iter().map(latch).collect(),
            assumed: images[self.assumed],
            outputs: outputs.iter().map(|&output| images[output]).collect(),
        }
    }

    /// With equal latches merged, and all folded that is constant from the start.
    pub fn simplified(&self) -> System {
        self.merge_latches().retime_reals().fold_by_ranges().merge_latches()
    }
}
