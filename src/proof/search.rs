//! The search for one claim. The methods take turns by counted work, so it goes the same way on every machine.

use std::rc::Rc;

use super::bits::Arithmetic;
use super::meter::Meter;
use super::methods::{Advance, MAX_SCANS};
use super::model::Model;
use super::player::{Player, RunEnd};
use super::tidy::tidy;
use super::trace::Trace;
use super::words::{Clocks, Latch, LatchRole, Origin, System, TermForm};
use super::workers::{MethodKind, Worker};
use crate::netlist::Id;
use crate::value::{Op, Repr};

/// How long it looks for a shorter run after it has found a first one, and at least after each better one.
const FIRST_SHORTENING: u64 = 1_500_000_000;
const FURTHER_SHORTENING: u64 = 600_000_000;
/// The limit on playing one trace that a method has found.
const MAX_PLAYING: u64 = 2_000_000_000;

pub struct ClaimSearch {
    /// Exact. Its one output is the bad scan.
    base: System,
    cycle: i64,
    clocks: Clocks,
    player: Player,
    kinds: Vec<MethodKind>,
    workers: Vec<Worker>,
    /// The latest false alarm.
    lead: Trace,
    /// How much more work may go into shortening the best run.
    patience: u64,
    /// The shortest run so far that ends in a bad scan.
    pub best: Option<Trace>,
    /// No run of this many scans has a bad one.
    pub safe_scans: u64,
    pub is_proved: bool,
    /// Arithmetic that gave a false alarm: where it is, and whether it is of reals.
    pub obstacle: Option<(Origin, bool)>,
}

impl ClaimSearch {
    pub fn new(base: System, cycle: i64, kinds: &[MethodKind], meter: &Meter) -> ClaimSearch {
        let base = base.simplified();
        let model = Rc::new(Model::new(base.with_clocks(Clocks::Ages, cycle).simplified(), meter));
        let mut search = ClaimSearch {
            base,
            cycle,
            clocks: Clocks::Ages,
            player: Player::new(&model),
            kinds: kinds.to_vec(),
            workers: Vec::new(),
            lead: Trace::default(),
            patience: FIRST_SHORTENING,
            best: None,
            safe_scans: 0,
            is_proved: false,
            obstacle: None,
        };
        search.hire();
        search
    }

    fn hire(&mut self) {
        let idle = if self.best.is_some() { MethodKind::Bounds } else { MethodKind::Earliest };
        let kinds = self.kinds.iter().filter(|&&kind| kind != idle);
        self.workers = kinds.map(|&kind| Worker::new(kind, &self.player.model, 0)).collect();
    }

    fn ceiling(&self) -> u64 {
        self.best.as_ref().map_or(MAX_SCANS, Trace::scans)
    }

    pub fn has_earliest(&self) -> bool {
        self.best.is_some() && self.safe_scans + 1 >= self.ceiling()
    }

    pub fn is_over(&self) -> bool {
        self.is_proved || self.workers.is_empty() || self.patience == 0 || self.has_earliest()
    }

    /// The best run, with as little in it as can be.
    pub fn tidied(&mut self) -> Option<Trace> {
        self.best.clone().map(|best| tidy(&mut self.player, best))
    }

    pub fn bytes(&self) -> usize {
        self.workers.iter().map(Worker::bytes).sum()
    }

    /// Ends the method that holds the most memory.
    pub fn shed(&mut self) {
        if let Some(place) = (0..self.workers.len()).max_by_key(|&place| self.workers[place].bytes()) {
            self.workers.remove(place);
        }
    }

    /// Gives the method whose turn it is about so much work.
    pub fn take_turn(&mut self, work: u64) {
        let Some(place) = (0..self.workers.len()).min_by_key(|&place| self.workers[place].paid) else { return };
        let (model, ceiling, mut worker) = (Rc::clone(&self.player.model), self.ceiling(), self.workers.remove(place));
        let before = model.meter.work();
        let exact = || self.base.with_clocks(Clocks::Exact, self.cycle);
        let Some(mut method) = worker.method.take().or_else(|| worker.make(exact, &model, &self.lead, ceiling)) else {
            return;
        };
        let step = loop {
            model.meter.spend(20);
            match method.step(ceiling) {
                Advance::Working if model.meter.work() < before + work && method.safe_scans() + 1 < ceiling => {}
                step => break step,
            }
        };
        self.safe_scans = self.safe_scans.max(method.safe_scans());
        worker.method = Some(method);
        let (paid, is_favoured) = (worker.paid, self.best.is_none() && worker.is_narrow_visit());
        worker.pay(model.meter.work() - before);
        if is_favoured {
            worker.paid = paid + (worker.paid - paid) / 4;
        }
        if self.best.is_some() {
            self.patience = self.patience.saturating_sub(model.meter.work() - before);
        }
        match step {
            Advance::Working => self.workers.insert(place, worker),
            Advance::GaveUp => {}
            Advance::Proved if worker.kind == MethodKind::Earliest => {
                self.safe_scans = self.safe_scans.max(ceiling - 1)
            }
            // A run that has yet to be replayed may rest on a leap that was wrong.
            Advance::Proved => (self.is_proved, self.best) = (true, None),
            Advance::Found(trace) => self.examine(trace, worker),
        }
    }

    fn examine(&mut self, trace: Trace, mut finder: Worker) {
        let model = Rc::clone(&self.player.model);
        match self.player.play(&trace, MAX_PLAYING) {
            Some(RunEnd::Bad) if self.player.trace.scans() < self.ceiling() => {
                let (found, paid) = (self.player.trace.clone(), finder.paid);
                self.best = Some(if finder.kind == MethodKind::Walk { tidy(&mut self.player, found) } else { found });
                self.patience = self.patience.max(FURTHER_SHORTENING);
                self.workers.push(finder);
                self.workers.retain(|worker| {
                    !matches!(worker.kind, MethodKind::Local | MethodKind::Bounds | MethodKind::Earliest)
                });
                if self.kinds.contains(&MethodKind::Earliest) {
                    self.workers.push(Worker::new(MethodKind::Earliest, &model, paid));
                }
            }
            Some(RunEnd::Escape) => {
                let reads_now = self.base.latches.iter().any(|latch| latch.role == LatchRole::Now);
                self.clocks = if self.clocks == Clocks::Ages && reads_now { Clocks::Stopped } else { Clocks::Exact };
                if self.clocks == Clocks::Exact && !reads_now {
                    add_horizon(&mut self.base, self.cycle);
                }
                let system = self.base.with_clocks(self.clocks, self.cycle).simplified();
                self.player = Player::new(&Rc::new(Model::new(system, &model.meter)));
                self.hire();
            }
            _ => {
                let terms = &model.system.terms;
                let free = model
                    .circuit(finder.arithmetic)
                    .and_then(|circuit| circuit.free.iter().copied().rfind(|term| term.index() < model.scan_terms));
                let is_real = |term| terms.form(term).operands().any(|operand| terms.repr(operand).is_float());
                self.obstacle = free.map(|term| (terms.origin(term), is_real(term))).or(self.obstacle);
                self.lead = trace;
                self.workers
                    .iter_mut()
                    .filter(|worker| worker.kind == MethodKind::Walk)
                    .for_each(|walk| walk.method = None);
                if finder.arithmetic == Arithmetic::Abstract && model.hard_terms().next().is_some() {
                    (finder.arithmetic, finder.method) = (Arithmetic::Exact, None);
                    self.workers.push(finder);
                }
            }
        }
    }
}
/// Adds a clock for the search's own time. It ends a run when it overflows, and so no slower clock can.
fn add_horizon(system: &mut System, cycle: i64) {
    let term = system.terms.intern(TermForm::Latch(system.latches.len()), Repr::I64);
    let cycle = system.terms.integer(Repr::I64, cycle.into());
    system.latches.push(Latch { term, init: 0, next: system.terms.binary(Op::Add, term, cycle), role: LatchRole::Now });
}
