//! The methods of one search, each with its share of the work.

use std::rc::Rc;

use super::bits::Arithmetic;
use super::methods::{Bounded, Bounds, Leaps, Local, Method, Pdr, Visit, Walk};
use super::model::Model;
use super::trace::Trace;
use super::words::{Latch, LatchRole, System, TermForm};
use crate::value::{Op, Repr};

/// The work for each scan up to which a visit is narrow.
const MAX_NARROW_WORK: u64 = 60_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MethodKind {
    Local,
    Pdr,
    Visit,
    Bounded,
    /// With turns of one scan, or of up to two.
    Leaps(usize),
    Bounds,
    Walk,
    /// Guessed bounds, to show that nothing is sooner than the best run so far.
    Earliest,
}

impl MethodKind {
    pub const ALL: [MethodKind; 9] = [
        MethodKind::Local,
        MethodKind::Pdr,
        MethodKind::Visit,
        MethodKind::Bounded,
        MethodKind::Leaps(1),
        MethodKind::Leaps(2),
        MethodKind::Bounds,
        MethodKind::Walk,
        MethodKind::Earliest,
    ];

    /// What a unit of its work costs it, when it has done so much. Most methods succeed early or
    /// never, and those pay more and more.
    fn price(self, done: u64) -> u64 {
        let (first, doubled_after) = match self {
            MethodKind::Visit => (4, u64::MAX),
            MethodKind::Pdr => (6, u64::MAX),
            MethodKind::Bounds | MethodKind::Earliest => (4, 300_000_000),
            MethodKind::Local => (8, 50_000_000),
            MethodKind::Leaps(1) => (10, 200_000_000),
            MethodKind::Leaps(_) | MethodKind::Bounded => (16, 200_000_000),
            MethodKind::Walk => (20, 200_000_000),
        };
        first + (first * done / doubled_after).min(4 * first)
    }
}

pub struct Worker {
    pub kind: MethodKind,
    pub arithmetic: Arithmetic,
    /// Made when its first turn comes.
    pub method: Option<Box<dyn Method>>,
    /// The worker that has paid least goes next.
    pub paid: u64,
    done: u64,
    /// It pays this many times its price if it is unlikely to be of use.
    surcharge: u64,
}

impl Worker {
    /// It has paid so much already.
    pub fn new(kind: MethodKind, model: &Model, paid: u64) -> Worker {
        // With constants from the first scan on, much arithmetic folds away in a bounded search.
        let arithmetic = if kind == MethodKind::Bounded { Arithmetic::Exact } else { Arithmetic::Abstract };
        let needs_counts = matches!(kind, MethodKind::Leaps(_) | MethodKind::Bounds | MethodKind::Earliest);
        let surcharge = if needs_counts && !model.has_long_counts() { 10 } else { 1 };
        let mut worker = Worker { kind, arithmetic, method: None, paid, done: 0, surcharge };
        // The cheap proofs, which are most, should not wait for the others to be set up.
        match kind {
            MethodKind::Local => {}
            MethodKind::Pdr => worker.pay(300_000 * model.hard_terms().count() as u64),
            MethodKind::Bounded => worker.pay(200_000 + 300_000 * model.hard_terms().count() as u64),
            MethodKind::Earliest => worker.pay(10_000_000),
            MethodKind::Walk | MethodKind::Visit => worker.pay(500_000),
            _ => worker.pay(500_000 + 300_000 * model.hard_terms().count() as u64),
        }
        worker
    }

    pub fn pay(&mut self, work: u64) {
        self.paid += work * self.kind.price(self.done) * self.surcharge;
        self.done += work;
    }

    /// Whether it is a visit that finds few states for each scan, and so is likely to end.
    pub fn is_narrow_visit(&self) -> bool {
        let depth = self.method.as_ref().map_or(0, |method| method.safe_scans());
        self.kind == MethodKind::Visit && self.done < depth * MAX_NARROW_WORK
    }

    pub fn bytes(&self) -> usize {
        self.method.as_ref().map_or(0, |method| method.bytes())
    }

    /// `None` if its kind is of no use for the model. `ceiling` is the length of the best run so far.
    pub fn make(
        &self,
        exact: impl FnOnce() -> System,
        model: &Rc<Model>,
        lead: &Trace,
        ceiling: u64,
    ) -> Option<Box<dyn Method>> {
        let counts = model.steps.iter().any(|steps| !steps.is_empty());
        let has_numbers = model.system.latches.iter().any(|latch| latch.role != LatchRole::Mode);
        Some(match self.kind {
            MethodKind::Local => Box::new(Local::new(exact(), &model.meter)),
            MethodKind::Pdr => Box::new(Pdr::new(model, model.circuit(self.arithmetic)?)),
            MethodKind::Visit => Box::new(Visit::new(model)?),
            MethodKind::Bounded => Box::new(Bounded::new(model, model.circuit(self.arithmetic)?)),
            MethodKind::Leaps(scans) if counts => {
                Box::new(Leaps::new(model, model.circuit(self.arithmetic)?, scans > 1))
            }
            MethodKind::Bounds if has_numbers => Box::new(Bounds::new(model, model.circuit(self.arithmetic)?)),
            MethodKind::Earliest if counts => {
                let model = Rc::new(Model::new(before_scan(model, ceiling), &model.meter));
                Box::new(Bounds::new(&model, model.circuit(self.arithmetic)?))
            }
            MethodKind::Walk => Box::new(Walk::new(model, lead.clone())),
            MethodKind::Leaps(_) | MethodKind::Bounds | MethodKind::Earliest => return None,
        })
    }
}

/// The model's system with a count of scans, in which every run ends before this one.
fn before_scan(model: &Model, scan: u64) -> System {
    let mut system = model.system.clone();
    let terms = &mut system.terms;
    let term = terms.intern(TermForm::Latch(system.latches.len()), Repr::U64);
    let [one, last] = [1, scan - 1].map(|number| terms.constant(Repr::U64, number));
    let (is_sooner, more) = (terms.binary(Op::Lt, term, last), terms.binary(Op::Add, term, one));
    system.latches.push(Latch { term, init: 0, next: terms.select(is_sooner, more, term), role: LatchRole::Number });
    let outputs = [model.trouble, model.bad].map(|output| terms.and(is_sooner, output));
    system.assumed = terms.and(is_sooner, system.assumed);
    system.cone(&outputs)
}
