//! Localisation: the latches that are far from a rule may hold anything.

use std::collections::VecDeque;

use super::domain::Domain;
use super::ranges::Ranges;
use super::system::System;
use super::term::{Term, TermForm};
use crate::netlist::Table;

impl System {
    /// The latches, by how many others lie between them and the first root that depends on them.
    pub fn latches_by_distance(&self, roots: &[Term]) -> Vec<usize> {
        self.distances(roots).into_iter().map(|(latch, _)| latch).collect()
    }

    /// The same, each with that number.
    pub(super) fn distances(&self, roots: &[Term]) -> Vec<(usize, usize)> {
        let mut seen: Table<Term, bool> = self.terms.ids().map(|_| false).collect();
        let mut found = Vec::new();
        for &root in roots {
            let (mut near, mut far, mut distance) = (VecDeque::from([root]), VecDeque::new(), 0);
            while let Some(term) = near.pop_front() {
                match self.terms.form(term) {
                    _ if std::mem::replace(&mut seen[term], true) => {}
                    TermForm::Latch(latch) => {
                        found.push((latch, distance));
                        far.push_back(self.latches[latch].next);
                    }
                    form => near.extend(form.operands()),
                }
                if near.is_empty() {
                    (near, distance) = (std::mem::take(&mut far), distance + 1);
                }
            }
        }
        found
    }

    /// With a new input in place of each of these latches, which takes any value in the latch's range.
    pub fn without_latches(&self, cut: &[usize], ranges: &Ranges) -> System {
        let mut domains = self.domains.to_vec();
        let mut inputs = vec![None; self.latches.len()];
        for &place in cut {
            let (latch, repr) = (self.latches[place], self.terms.repr(self.latches[place].term));
            inputs[place] = Some((TermForm::Input(domains.len()), repr));
            domains.push(Domain { repr, parts: vec![ranges[latch.term]], rest: latch.init, pulse: false });
        }
        let system = self.substitute(|terms, term| match self.terms.form(term) {
            TermForm::Latch(place) => inputs[place].map(|(input, repr)| terms.intern(input, repr)),
            _ => None,
        });
        System { domains: domains.into(), ..system }
    }
}
