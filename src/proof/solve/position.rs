//! Makes a system hold the position and no more: the state that can affect the goal.
//!
//! Each step is exact. The outputs are the goal and `closer`, which only guides.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::netlist::Table;
use crate::proof::meter::Meter;
use crate::proof::words::{Lanes, Latch, LatchRole, System, Term, TermForm, Terms};
use crate::value::{Bits, Op, Repr};

/// How many scans are run on words before each try at folding.
const ROUNDS: [u64; 2] = [128, 1024];

/// The system once it has been left alone for a while, and how many scans that took. What only
/// served the start, such as a shuffle, is then constant, and folds away. No scan that meets the goal
/// or fails an assumption is among them.
pub fn run_in(mut system: System, meter: &Meter) -> (System, u64) {
    let mut scans = 0;
    for round in ROUNDS {
        let mut lanes = Lanes::new(&system, system.terms.count(), 1);
        system.inputs().into_iter().for_each(|(place, term)| lanes.of_mut(term)[0] = system.domains[place].rest);
        let end = scans + round;
        while scans < end && !meter.must_stop() {
            system.latches.iter().for_each(|latch| lanes.of_mut(latch.term)[0] = latch.init);
            meter.spend(lanes.evaluate(1));
            let changes = |latch: &Latch| latch.role != LatchRole::Now && lanes.get(latch.next, 0) != latch.init;
            if lanes.get(system.outputs[0], 0) != 0
                || lanes.get(system.assumed, 0) == 0
                || !system.latches.iter().any(changes)
            {
                break;
            }
            system.latches.iter_mut().for_each(|latch| latch.init = lanes.get(latch.next, 0));
            scans += 1;
        }
        system = system.simplified();
        if scans < end {
            break;
        }
    }
    (system, scans)
}

/// Without the state that only `closer` reads, and with a BOOL for each number that is only compared.
pub fn reduced(system: &System) -> System {
    let mut counts: Table<Term, bool> = system.terms.ids().map(|_| false).collect();
    let mut pending = vec![system.outputs[0], system.assumed];
    while let Some(term) = pending.pop() {
        if !std::mem::replace(&mut counts[term], true) {
            match system.terms.form(term) {
                TermForm::Latch(place) => pending.push(system.latches[place].next),
                form => pending.extend(form.operands()),
            }
        }
    }
    let system = system.substitute(|terms, term| match system.terms.form(term) {
        TermForm::Latch(place) if !counts[term] => {
            Some(terms.constant(system.terms.repr(term), system.latches[place].init))
        }
        _ => None,
    });
    match Comparisons::of(&system) {
        comparisons if comparisons.constants.is_empty() => system,
        comparisons => comparisons.abstracted(&system).simplified(),
    }
}

/// Predicate abstraction, where it loses nothing: of a latch whose value is only passed on to itself and
/// compared with one constant, that comparison is all that matters.
struct Comparisons {
    /// For a latch, and each choice that may give its value, its place.
    carries: Table<Term, Option<usize>>,
    /// By the places of such latches.
    constants: FxHashMap<usize, Bits>,
}

impl Comparisons {
    fn of(system: &System) -> Comparisons {
        let terms = &system.terms;
        let (mut carries, mut constants) = (Table::<Term, Option<usize>>::default(), FxHashMap::default());
        let mut needed = Vec::new();
        for term in terms.ids() {
            let form = terms.form(term);
            let carried = match form {
                TermForm::Latch(place) => {
                    Some(place).filter(|_| terms.repr(term) != Repr::Bool && !terms.repr(term).is_float())
                }
                TermForm::Select(_, a, b) if carries[a].zip(carries[b]).is_none_or(|(a, b)| a == b) => {
                    carries[a].or(carries[b])
                }
                TermForm::Binary(Op::Eq, a, b) if let (Some(place), Some(bits)) = (carries[a], terms.value(b)) => {
                    if *constants.entry(place).or_insert(bits) != bits {
                        needed.push(place);
                    }
                    None
                }
                _ => {
                    needed.extend(form.operands().filter_map(|operand| carries[operand]));
                    None
                }
            };
            carries.push(carried);
        }
        needed.extend(system.outputs.iter().filter_map(|&output| carries[output]));
        let others = system.latches.iter().enumerate();
        needed.extend(others.filter_map(|(place, latch)| carries[latch.next].filter(|&carried| carried != place)));
        needed.iter().for_each(|place| _ = constants.remove(place));
        Comparisons { carries, constants }
    }

    /// The constant that a term is compared with, if it gives way to that comparison.
    fn constant(&self, term: Term) -> Option<Bits> {
        self.constants.get(&self.carries[term]?).copied()
    }

    fn abstracted(&self, system: &System) -> System {
        let (from, mut terms, mut images) = (&system.terms, Terms::default(), Table::<Term, Term>::default());
        let compared = |terms: &mut Terms, images: &Table<Term, Term>, term: Term, bits: Bits| match self.constant(term)
        {
            Some(_) => images[term],
            None => equals_in_each_branch(terms, images[term], bits, MAX_DEPTH),
        };
        for term in from.ids() {
            let image = match (from.form(term), self.constant(term)) {
                (form @ TermForm::Latch(_), Some(_)) => terms.intern(form, Repr::Bool),
                (TermForm::Select(condition, a, b), Some(bits)) => {
                    let [a, b] = [a, b].map(|branch| compared(&mut terms, &images, branch, bits));
                    terms.select(images[condition], a, b)
                }
                (TermForm::Binary(Op::Eq, a, _), _) if self.constant(a).is_some() => images[a],
                _ => terms.copy(from, term, |operand| images[operand]),
            };
            images.push(image);
        }
        let latch = |latch: &Latch| match self.constant(latch.term) {
            Some(bits) => {
                let next = compared(&mut terms, &images, latch.next, bits);
                Latch { term: images[latch.term], init: (latch.init == bits).into(), next, role: LatchRole::Mode }
            }
            None => Latch { term: images[latch.term], next: images[latch.next], ..*latch },
        };
        let latches = system.latches.iter().map(latch).collect();
        let outputs: Vec<Term> = system.outputs.iter().map(|&output| images[output]).collect();
        let domains = Arc::clone(&system.domains);
        System { terms, domains, latches, assumed: images[system.assumed], outputs: Vec::new() }.cone(&outputs)
    }
}

/// How many choices deep a comparison is pushed.
const MAX_DEPTH: u32 = 3;

/// The comparison of each value that may be chosen, so that ranges can settle it for some.
fn equals_in_each_branch(terms: &mut Terms, term: Term, bits: Bits, depth: u32) -> Term {
    match terms.form(term) {
        TermForm::Select(condition, a, b) if depth > 0 => {
            let [a, b] = [a, b].map(|branch| equals_in_each_branch(terms, branch, bits, depth - 1));
            terms.select(condition, a, b)
        }
        _ => terms.equals(term, bits),
    }
}
