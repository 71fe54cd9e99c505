//! Runs the chosen POU and, as it meets them, those that it uses, each until nothing new is found.

use std::rc::Rc;

use super::executor::{BodyFrame, Executor, Findings, ImportJob, RunState, Session};
use super::location::Scope;
use crate::iec::code::Code;
use crate::iec::flow::{Flow, Program, SlotOrigin, SlotSource, Unit};
use crate::iec::lower::lower;
use crate::iec::model::{PouKind, Role};
use crate::iec::report::Report;
use crate::iec::symbols::PouId;

/// The steps that an import may take, beyond those that the size of its files allows.
const SPARE_STEPS: usize = 500_000;

pub fn run(job: ImportJob, report: &mut Report) -> Program {
    let (units, bodies) = Default::default();
    let budget = SPARE_STEPS + 4 * job.symbols.project.sources.bytes();
    let mut session = Session { job, report, units, bodies, budget, depth: 0 };
    session.unit(job.choice.pou);
    let units = session.units.into_iter().filter_map(|(pou, unit)| Some((pou, unit?))).collect();
    Program { top: job.choice.pou, units, depends_on_order: session.bodies.values().any(|body| body.depends_on_order) }
}

impl Session<'_> {
    /// None if it is being made, so that it uses itself.
    pub fn unit(&mut self, pou: PouId) -> Option<Rc<Unit>> {
        if let Some(known) = self.units.get(&pou) {
            return known.clone();
        }
        self.units.insert(pou, None);
        let is_top = pou == self.job.choice.pou;
        let unit = Rc::new(Unit::new(self.flow(pou, is_top), is_top));
        self.units.insert(pou, Some(Rc::clone(&unit)));
        Some(unit)
    }

    pub fn body(&mut self, pou: PouId) -> Rc<Code> {
        Rc::clone(self.bodies.entry(pou).or_insert_with(|| {
            let mut report = self.report.draft(&self.job.symbols.pous[pou].name);
            let body = lower(self.job.symbols, pou, self.job.order, &mut report);
            self.report.absorb(report);
            Rc::new(body)
        }))
    }

    fn flow(&mut self, pou: PouId, is_top: bool) -> Flow {
        let (symbols, body, mut findings) = (self.job.symbols, self.body(pou), Findings::default());
        loop {
            let mut flow = Flow::default();
            let mut executor = Executor {
                report: self.report.draft(&symbols.pous[pou].name),
                session: self,
                symbols,
                findings: &mut findings,
                must_rerun: false,
                is_top,
                path: flow.graph.boolean(true),
                flow,
                scopes: vec![Scope::new(pou, "", 0)],
                frame: BodyFrame { is_outermost: true, ..BodyFrame::new(0.into(), pou, Rc::clone(&body)) },
                state: RunState::default(),
            };
            executor.scan(&body);
            if executor.flow.is_abandoned {
                return executor.flow;
            } else if !executor.must_rerun || executor.session.budget == 0 {
                executor.finish();
                let Executor { flow, report, .. } = executor;
                self.report.absorb(report);
                return flow;
            }
        }
    }
}

impl Executor<'_, '_> {
    fn scan(&mut self, body: &Code) {
        let pou = self.pou_of(0);
        let method = pou.parts.iter().map(|&part| &self.symbols.pous[part]).find(|part| part.is(PouKind::Method));
        if let Some(method) = method.filter(|_| self.is_top && body.is_empty()) {
            self.report.needs(method.place, &format!("a body: its logic is all in methods, such as `{}`", method.name));
        }
        self.state.singletons.insert(self.scopes[0].pou, 0);
        self.scopes[0].is_running = true;
        self.record_call(self.scopes[0].pou, 0.into());
        self.check_definition(0, pou.place);
        self.statements(&body.statements);
        for &slot in &self.state.loops.taken_as_unwritten {
            let tracked = &self.flow.slots[slot];
            self.must_rerun |=
                tracked.written.is_some() && self.findings.written.insert(tracked.slot.full_name.clone());
        }
        if !self.must_rerun {
            self.find_literals();
        }
    }

    /// Such slots are written as literals, so what follows from them should be worked out too.
    fn find_literals(&mut self) {
        for tracked in self.flow.slots.iter().filter(|tracked| tracked.is_read && !tracked.slot.constant) {
            let is_symbol = !tracked.is_fixed && self.flow.graph.as_literal(tracked.start).is_none();
            if is_symbol && tracked.source(self.is_top) == SlotSource::Literal {
                self.must_rerun |= self.findings.literal.insert(tracked.slot.full_name.clone());
            }
        }
    }

    fn finish(&mut self) {
        self.declare_the_rest();
        self.name_paths();
        self.make_rules();
        for slot in 0..self.flow.slots.len() {
            self.whole(slot);
        }
        // An instance keeps what it writes to its own input, which a macro cannot.
        let mut written = self.flow.slots.iter().filter(|tracked| tracked.written.is_some());
        let writes_input = written.any(|tracked| matches!(tracked.slot.origin, SlotOrigin::Own(Role::Input, _)));
        self.flow.must_inline |= writes_input && !self.pou_of(0).is_stateless();
        self.flow.notes = std::mem::take(&mut self.state.comments);
    }
}
