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

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Statement, TermId, WireId};
use super::flow::{Flow, NodeId, SlotId, Source};
use super::project::{Dialect, PouId, Project};
use super::report::Report;
use super::translate::{Body, Translator};
use super::xml::Place;
use crate::diagnostic::Code;
use crate::value::Type;
pub use function::standard_function;
use operand::Operand;
use scope::{Scope, ScopeId};

/// How deep statements, calls and constants may lie within each other, all counted together.
const MOST_DEPTH: usize = 192;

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

struct Machine<'m, 'a, 'x> {
    translator: &'m mut Translator<'a, 'x>,
    project: &'a Project<'x>,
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

pub fn run(translator: &mut Translator, pou: PouId, body: &Rc<Body>, is_top: bool) -> (Flow, Report) {
    let mut lessons = Lessons::default();
    loop {
        let mut machine = Machine::new(translator, &mut lessons, pou, body, is_top);
        machine.statements(&body.code.statements);
        if !machine.must_rerun {
            machine.learn_literals();
        }
        if !machine.must_rerun || machine.translator.budget == 0 {
            machine.declare_the_rest();
            machine.flow.notes = machine.comments;
            return (machine.flow, machine.report);
        }
    }
}

impl Frame {
    fn new(scope: ScopeId, body: Rc<Body>) -> Frame {
        let (wires, memo) = Default::default();
        Frame { scope, body, is_outermost: false, wires, memo, returned: None }
    }
}

impl<'m, 'a, 'x> Machine<'m, 'a, 'x> {
    fn new(
        translator: &'m mut Translator<'a, 'x>,
        lessons: &'m mut Lessons,
        pou: PouId,
        body: &Rc<Body>,
        is_top: bool,
    ) -> Self {
        let (project, mut flow) = (translator.project, Flow::default());
        Machine {
            report: translator.report.draft(&project.pous[pou].name),
            translator,
            project,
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
        self.project.dialect == Dialect::Codesys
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
        if (1..=steps).contains(&self.translator.budget) {
            self.give_up("its calls and branches multiply beyond the limit for a file of this size");
        }
        self.translator.budget = self.translator.budget.saturating_sub(steps);
        self.translator.budget > 0 && !self.report.is_full()
    }

    fn give_up(&mut self, reason: &str) {
        let pou = &self.project.pous[self.scopes[0].pou];
        let mut report = self.report.draft(&pou.name);
        report.add(Code::Limit, pou.place(), reason);
        self.translator.report.absorb(report);
        self.translator.budget = 0;
    }

    /// Does some work that may recurse, unless that would go too deep.
    fn deeper<T: Default>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.translator.depth >= MOST_DEPTH && self.translator.budget > 0 {
            self.give_up(&format!("statements, calls and constants are nested beyond the limit of {MOST_DEPTH}"));
        }
        if !self.spend(1) {
            return T::default();
        }
        self.translator.depth += 1;
        let result = work(self);
        self.translator.depth -= 1;
        result
    }

    /// Does some work on another body, whose names are those of a scope.
    fn within<T: Default>(&mut self, scope: ScopeId, body: &Rc<Body>, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame, Frame::new(scope, Rc::clone(body)));
        let outer_pou = std::mem::replace(&mut self.report.pou, self.project.pous[self.scopes[scope].pou].name.clone());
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
