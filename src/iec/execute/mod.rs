//! Runs a body once, on symbols, to find what each variable ends the scan as.
//!
//! Some things show only on the way: that an instance is called a second time, or what type goes
//! round a loop of wires. They are noted as lessons, and the body is run again.

mod branch;
mod call;
mod convert;
mod function;
mod instance;
mod operand;
mod resolve;
mod scope;
mod term;

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Code as Body, Statement, TermId, WireId};
use super::flow::{Flow, NodeId, Origin, Program, SlotId, Source, Unit};
use super::lower::lower;
use super::model::{Dialect, Order, Place, PouKind, Role};
use super::report::Report;
use super::symbols::{PouId, Symbols};
use crate::diagnostic::Code;
use crate::value::Type;
use operand::Operand;
use scope::{Scope, ScopeId};

/// How deep statements, calls and constants may lie within each other, all counted together.
const MAX_DEPTH: usize = 192;

/// A comment of more lines than this is about the whole body.
const LONGEST_REMARK: usize = 5;

#[derive(Default)]
struct Lessons {
    /// The paths of instances whose calls must be written out.
    inlined: FxHashSet<String>,
    /// The slots that are read, and turn out to start every scan with their initial value.
    literal: FxHashSet<String>,
    /// The other programs that are called, and not just read.
    called_programs: FxHashSet<PouId>,
    /// The wires that are read before they are written, with their types once those are known.
    feedback: FxHashMap<String, Option<Type>>,
}

/// One run through a body.
struct Frame {
    scope: ScopeId,
    body: Rc<Body>,
    /// Whether the body runs once a scan, so that an edge in it can be a block.
    is_outermost: bool,
    wires: FxHashMap<WireId, Operand>,
    /// What terms came to, each with the epoch for which that holds.
    memo: FxHashMap<TermId, (usize, Operand)>,
    /// Holds whether a `RETURN` has been met.
    returned: Option<SlotId>,
}

struct Machine<'m, 'a> {
    session: &'m mut Session<'a>,
    symbols: &'a Symbols<'a>,
    lessons: &'m mut Lessons,
    /// The wires whose types were first guessed in this run.
    guessed: FxHashSet<String>,
    must_rerun: bool,
    is_top: bool,
    report: Report,
    flow: Flow,
    /// The POU's own is the first.
    scopes: Vec<Scope>,
    /// The one scope of each program and list of globals.
    singletons: FxHashMap<PouId, ScopeId>,
    /// Globals and unseen memories.
    keyed: FxHashMap<String, SlotId>,
    edges: FxHashMap<(bool, NodeId, NodeId), NodeId>,
    frame: Frame,
    /// Holds when the statement at hand runs.
    path: NodeId,
    /// Each write, with the value before it.
    undo: Vec<(SlotId, NodeId)>,
    /// Moves on when a slot changes that was read since it last did.
    epoch: usize,
    read_in_epoch: FxHashSet<SlotId>,
    comments: Vec<String>,
    /// The addresses of the comments that have been taken.
    commented: FxHashSet<*const String>,
}

/// The steps that an import may take, beyond those that the size of its files allows.
const SPARE_STEPS: usize = 500_000;

/// What the runs through all POUs share.
struct Session<'a> {
    symbols: &'a Symbols<'a>,
    report: &'a mut Report,
    order: Order,
    /// None while it is being made.
    units: BTreeMap<PouId, Option<Rc<Unit>>>,
    bodies: FxHashMap<PouId, Rc<Body>>,
    /// How many more steps may be taken; 0 once a limit has been met.
    budget: usize,
    /// How deep in statements and calls the work is.
    depth: usize,
}

/// Runs a POU and, as it meets them, those that it uses, each once.
pub fn run(symbols: &Symbols, top: PouId, order: Order, report: &mut Report) -> Program {
    let (units, bodies, budget) =
        (BTreeMap::new(), FxHashMap::default(), SPARE_STEPS + 4 * symbols.project.sources.bytes());
    let mut session = Session { symbols, report, order, units, bodies, budget, depth: 0 };
    session.unit(top, true);
    let units = session.units.into_iter().filter_map(|(pou, unit)| Some((pou, unit?))).collect();
    Program { top, units, depends_on_order: session.bodies.values().any(|body| body.depends_on_order) }
}

impl Session<'_> {
    /// None if it is being made, so that it uses itself.
    fn unit(&mut self, pou: PouId, is_top: bool) -> Option<Rc<Unit>> {
        if let Some(known) = self.units.get(&pou) {
            return known.clone();
        }
        self.units.insert(pou, None);
        let unit = Rc::new(Unit::new(self.flow(pou, is_top), is_top));
        self.units.insert(pou, Some(Rc::clone(&unit)));
        Some(unit)
    }

    fn body(&mut self, pou: PouId) -> Rc<Body> {
        Rc::clone(self.bodies.entry(pou).or_insert_with(|| {
            let mut report = self.report.draft(&self.symbols.pous[pou].name);
            let body = lower(self.symbols, pou, self.order, &mut report);
            self.report.absorb(report);
            Rc::new(body)
        }))
    }

    fn flow(&mut self, pou: PouId, is_top: bool) -> Flow {
        let (body, mut lessons) = (self.body(pou), Lessons::default());
        loop {
            let mut machine = Machine::new(self, &mut lessons, pou, &body, is_top);
            machine.statements(&body.statements);
            if !machine.must_rerun {
                machine.learn_literals();
            }
            if !machine.must_rerun || machine.session.budget == 0 {
                machine.declare_the_rest();
                let Machine { mut flow, comments, report, .. } = machine;
                // An instance keeps what it writes to its own input, which a macro cannot.
                let mut written = flow.slots.iter().filter(|tracked| tracked.written.is_some());
                let writes_input = written.any(|tracked| matches!(tracked.slot.origin, Origin::Own(Role::Input, _)));
                flow.must_inline |= writes_input && !self.symbols.pous[pou].is(PouKind::Function);
                flow.notes = comments;
                self.report.absorb(report);
                return flow;
            }
        }
    }
}

impl Frame {
    fn new(scope: ScopeId, body: Rc<Body>) -> Frame {
        let (wires, memo) = Default::default();
        Frame { scope, body, is_outermost: false, wires, memo, returned: None }
    }
}

impl<'m, 'a> Machine<'m, 'a> {
    fn new(session: &'m mut Session<'a>, lessons: &'m mut Lessons, pou: PouId, body: &Rc<Body>, is_top: bool) -> Self {
        let (symbols, mut flow) = (session.symbols, Flow::default());
        Machine {
            report: session.report.draft(&symbols.pous[pou].name),
            session,
            symbols,
            lessons,
            guessed: FxHashSet::default(),
            must_rerun: false,
            is_top,
            path: flow.graph.boolean(true),
            flow,
            scopes: vec![Scope::new(pou, String::new())],
            singletons: FxHashMap::from_iter([(pou, 0)]),
            keyed: FxHashMap::default(),
            edges: FxHashMap::default(),
            frame: Frame { is_outermost: true, ..Frame::new(0, Rc::clone(body)) },
            undo: Vec::new(),
            epoch: 0,
            read_in_epoch: FxHashSet::default(),
            comments: Vec::new(),
            commented: FxHashSet::default(),
        }
    }

    /// CODESYS converts between types more freely than the standard does.
    fn is_lax(&self) -> bool {
        self.symbols.dialect == Dialect::Codesys
    }

    /// Such slots are written as literals, so what follows from them should be worked out too.
    fn learn_literals(&mut self) {
        for tracked in self.flow.slots.iter().filter(|tracked| tracked.is_read && !tracked.slot.constant) {
            let is_symbol = self.flow.graph.as_literal(tracked.start).is_none();
            if is_symbol && tracked.source(self.is_top) == Source::Literal {
                self.must_rerun |= self.lessons.literal.insert(tracked.slot.full_name.clone());
            }
        }
    }

    /// Counts some work, and says whether it may be done.
    fn spend(&mut self, steps: usize) -> bool {
        if (1..=steps).contains(&self.session.budget) {
            self.give_up("its calls and branches multiply beyond the limit for a file of this size");
        }
        self.session.budget = self.session.budget.saturating_sub(steps);
        self.session.budget > 0 && !self.report.is_full()
    }

    fn give_up(&mut self, reason: &str) {
        let pou = &self.symbols.pous[self.scopes[0].pou];
        let mut report = self.report.draft(&pou.name);
        report.add(Code::Limit, pou.place, reason);
        self.session.report.absorb(report);
        self.session.budget = 0;
    }

    /// Does some work that may recurse, unless that would go too deep.
    fn deeper<T: Default>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.session.depth >= MAX_DEPTH && self.session.budget > 0 {
            self.give_up(&format!("statements, calls and constants are nested beyond the limit of {MAX_DEPTH}"));
        }
        if !self.spend(1) {
            return T::default();
        }
        self.session.depth += 1;
        let result = work(self);
        self.session.depth -= 1;
        result
    }

    /// Does some work on another body, whose names are those of a scope.
    fn within<T: Default>(&mut self, scope: ScopeId, body: &Rc<Body>, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame, Frame::new(scope, Rc::clone(body)));
        let outer_pou = std::mem::replace(&mut self.report.pou, self.symbols.pous[self.scopes[scope].pou].name.clone());
        let result = self.deeper(work);
        (self.frame, self.report.pou) = (outer, outer_pou);
        result
    }

    fn fail(&mut self, code: Code, place: Place, message: impl AsRef<str>) -> Operand {
        self.report.add(code, place, message);
        Operand::Invalid
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Comment(text) if !self.commented.insert(text) => {}
            Statement::Comment(text) if text.trim().lines().count() > LONGEST_REMARK => {
                self.flow.preface.push(text.clone())
            }
            Statement::Comment(text) => self.comments.push(text.clone()),
            Statement::Assign { target, value, from } => {
                let operand = self.evaluate(*value);
                if let Some(ty) = self.assign(*target, operand, from.as_deref()) {
                    self.learn_from_target(*value, ty);
                }
            }
            Statement::If(arms) => self.deeper(|machine| machine.conditional(arms)),
            Statement::Evaluate(term) => drop(self.evaluate(*term)),
            Statement::Return => self.leave(),
        }
    }
}
