//! A question as a system, and what each input of that system stands for.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::claim::renumbering;
use super::meter::Meter;
use super::question::{Question, Side};
use super::words::{Domain, InputSource, Interval, Lowering, Start, System, Term, TooLarge, key};
use crate::engine::{DelayState, EngineKind, Inputs};
use crate::netlist::InputId;
use crate::runtime::Runtime;
use crate::value::{Bits, Repr, Value};

/// How many scans are run between two looks at the clock.
pub const BATCH: u64 = 1 << 16;

pub enum FreeVariable {
    /// A cell of an input, in each diagram that has it.
    Cell(Vec<Pin>),
    /// Counts in the first scan of a run.
    Seed,
    /// Whether the diagram restarts before this scan.
    Restart,
}

pub struct Pin {
    pub side: usize,
    pub input: InputId,
    pub cell: usize,
    /// What it holds when the search starts.
    pub start: Bits,
    /// For an enum that this diagram numbers otherwise than the variable does, its number for each value.
    pub numbers: Option<Vec<Bits>>,
}

/// A diagram as the opening leaves it.
struct AfterOpening {
    delays: Vec<DelayState>,
    inputs: Inputs,
}

#[derive(Default)]
struct Registry {
    variables: Vec<FreeVariable>,
    domains: Vec<Domain>,
    places: FxHashMap<(usize, InputId, usize), usize>,
}

impl Registry {
    fn add(&mut self, variable: FreeVariable, domain: Domain) -> usize {
        if let FreeVariable::Cell(pins) = &variable {
            self.places.extend(pins.iter().map(|pin| ((pin.side, pin.input, pin.cell), self.domains.len())));
        }
        self.variables.push(variable);
        self.domains.push(domain);
        self.domains.len() - 1
    }
}

impl Question {
    /// The system with the outputs that `outputs` lowers, and a variable for each of its inputs.
    /// It also fails if it must stop while it plays the opening.
    pub(super) fn lower(
        &self,
        meter: &Meter,
        outputs: impl FnOnce(&mut Lowering) -> Result<Vec<Term>, TooLarge>,
    ) -> Result<(System, Vec<FreeVariable>), TooLarge> {
        let open =
            |epoch| self.sides.iter().map(|side| self.open(side, epoch, meter)).collect::<Option<Vec<AfterOpening>>>();
        let (opened, later) = open(0).zip(open(1)).ok_or(TooLarge)?;
        let registry = RefCell::new(Registry::default());
        let source = |side, input, cell| self.source(&mut registry.borrow_mut(), &opened, side, input, cell);
        let starts = self.sides.iter().zip(opened.iter().zip(&later)).map(|(side, (opened, later))| Start {
            netlist: &side.netlist,
            delays: &opened.delays,
            delays_if_later: &later.delays,
        });
        let mut lowering =
            Lowering::new(starts.collect(), self.cycle().wrapping_mul(self.opening_scans as i64), source);
        if self.restarts {
            lowering.restart_by(
                registry.borrow_mut().add(FreeVariable::Restart, Domain { pulse: true, ..Domain::any(Repr::Bool) }),
            );
        }
        match self.seed {
            Some(seed) => lowering.fix_seed(seed),
            None => lowering.seed_by(registry.borrow_mut().add(FreeVariable::Seed, Domain::any(Repr::U64))),
        }
        let mut assumed = Term::TRUE;
        for (number, side) in self.sides.iter().enumerate() {
            for &(_, node) in &side.assumptions {
                let fails = lowering.cell(number, node, 0)?;
                assumed = lowering.terms.and_not(assumed, fails);
            }
            // A table gives these their values, whether or not anything reads them.
            side.held.keys().for_each(|&(input, cell)| drop(source(number, input, cell)));
        }
        let outputs = outputs(&mut lowering)?;
        let system = lowering.finish(assumed, outputs)?;
        let Registry { variables, domains, .. } = registry.take();
        Ok((System { domains: domains.into(), ..system }, variables))
    }

    /// Plays the opening, with `NOW` starting at `epoch`.
    fn open(&self, side: &Side, epoch: i64, meter: &Meter) -> Option<AfterOpening> {
        let mut netlist = side.netlist.clone();
        netlist.broken = None;
        let kind = if self.opening_scans == 0 { EngineKind::Reference } else { EngineKind::Auto };
        let mut runtime = Runtime::new(netlist, self.seed.unwrap_or(0), kind);
        let mut checkpoint = runtime.checkpoint();
        checkpoint.drive.epoch = epoch;
        runtime.restore(&checkpoint);
        let run_to = |runtime: &mut Runtime, scan: u64| {
            while runtime.scan_number() < scan && !meter.must_stop() {
                runtime.run(BATCH.min(scan - runtime.scan_number()), None);
            }
        };
        for &(scan, input, cell, value) in &side.opening {
            run_to(&mut runtime, scan - 1);
            runtime.set_input(input, cell, value);
        }
        run_to(&mut runtime, self.opening_scans);
        let delays = side.netlist.delays.ids().map(|delay| runtime.after_store(delay)).collect();
        (runtime.scan_number() == self.opening_scans)
            .then(|| AfterOpening { delays, inputs: runtime.checkpoint().drive.inputs })
    }

    fn source(
        &self,
        registry: &mut Registry,
        opened: &[AfterOpening],
        side: usize,
        input: InputId,
        cell: usize,
    ) -> InputSource {
        let place = registry.places.get(&(side, input, cell)).copied().unwrap_or_else(|| {
            let is_free = self.sides[side].is_free(input, cell);
            let sharers: Vec<_> = self.namesakes(side, input).filter(|&(other, _)| is_free || other == side).collect();
            let (pins, domain) = self.variable(opened, &sharers, cell);
            registry.add(FreeVariable::Cell(pins), domain)
        });
        let (domain, FreeVariable::Cell(pins)) = (&registry.domains[place], &registry.variables[place]) else {
            unreachable!("only cells have places");
        };
        match pins.iter().find(|pin| pin.side == side).and_then(|pin| pin.numbers.clone()) {
            Some(numbers) => InputSource::Renumbered(place, domain.repr, numbers),
            None if self.sides[side].is_free(input, cell) => InputSource::Free(place, domain.repr),
            None => InputSource::Held(domain.rest),
        }
    }

    /// The variable for a cell of these inputs. It may take any value that one of them allows.
    fn variable(&self, opened: &[AfterOpening], inputs: &[(usize, InputId)], cell: usize) -> (Vec<Pin>, Domain) {
        let (first, first_id) = (&self.sides[inputs[0].0], inputs[0].1);
        let (ty, mut pins, mut parts) = (first.input(first_id).ty, Vec::new(), Vec::new());
        let (repr, is_enum) = (ty.repr(), renumbering(ty, ty).is_some());
        let any = if is_enum { Interval::new(0, *ty.range().end()) } else { Interval::full(repr) };
        for &(side, input) in inputs {
            let (declared, own_type) = (&self.sides[side].netlist.inputs[input], self.sides[side].input(input).ty);
            let numbers = renumbering(ty, own_type)
                .filter(|_| own_type != ty)
                .map(|numbers| numbers.into_iter().flatten().collect());
            let init = declared.init.get(cell);
            match self.range(declared).filter(|_| numbers.is_none()) {
                Some(ends) => {
                    let [a, b] = ends.map(|end| key(repr, end.bits()));
                    parts.extend([Interval::new(a.min(b), a.max(b)), Interval::of(repr, init)]);
                }
                None => parts.push(any),
            }
            let start = if declared.pulse { init } else { opened[side].inputs[input].get(cell) };
            pins.push(Pin { side, input, cell, start, numbers });
        }
        parts.dedup_by(|later, earlier| earlier.includes(*later));
        let declared = &first.netlist.inputs[first_id];
        let mut domain = Domain { repr, parts, rest: Value::new(ty, pins[0].start).bits(), pulse: declared.pulse };
        if !first.is_free(first_id, cell) {
            domain.rest = first.held.get(&(first_id, cell)).map_or(domain.rest, |value| value.bits());
            domain.parts = vec![Interval::of(repr, domain.rest)];
        } else if !domain.contains(domain.rest) {
            domain.rest = Value::new(ty, declared.init.get(cell)).bits();
        }
        (pins, domain)
    }
}
