//! The state of symbolic execution, and its limits.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::location::{Array, Instance, Location, Scope, ScopeId};
use super::operand::Operand;

use crate::diagnostic::Code as ErrorCode;
use crate::iec::choice::Choice;
use crate::iec::code::{Code, TermId, WireId};
use crate::iec::flow::{Flow, NodeId, SlotId, Unit};
use crate::iec::model::{Dialect, Order, SourcePlace};
use crate::iec::options::ImportOptions;
use crate::iec::report::Report;
use crate::iec::symbols::{Definition, PouId, Symbols};
use crate::value::Type;

/// How deep statements, calls and constants may lie within each other, all counted together.
const MAX_DEPTH: usize = 192;

#[derive(Clone, Copy)]
pub struct ImportJob<'a> {
    pub symbols: &'a Symbols<'a>,
    pub choice: &'a Choice,
    pub options: &'a ImportOptions,
    pub order: Order,
}

/// What the runs through all POUs share.
pub struct Session<'a> {
    pub job: ImportJob<'a>,
    pub report: &'a mut Report,
    /// None while it is being made.
    pub units: BTreeMap<PouId, Option<Rc<Unit>>>,
    pub bodies: FxHashMap<PouId, Rc<Code>>,
    /// How many more steps may be taken; 0 once a limit has been met.
    pub budget: usize,
    /// How deep in statements and calls the work is.
    pub depth: usize,
}

/// What one run leaves for the next. Slots and instances go by their full names.
#[derive(Default)]
pub struct Findings {
    /// The instances whose calls must be written out.
    pub inlined: FxHashSet<String>,
    /// The slots that are read, and turn out to start every scan with their initial value.
    pub literal: FxHashSet<String>,
    /// The bounds of loops that were taken never to be written, and are.
    pub written: FxHashSet<String>,
    /// The other programs that are called, and not just read.
    pub called_programs: FxHashSet<PouId>,
    /// The wires that are read before they are written, with their types once those are known.
    pub feedback: FxHashMap<String, Option<Type>>,
}

/// One run through a body.
pub struct BodyFrame {
    /// Whose variables it sees first.
    pub own: Instance,
    /// `THIS^`. In a method that is not `own`, which holds the method's variables.
    pub this: Instance,
    /// The block whose text it is, which may be a base of that of `this`.
    pub definer: PouId,
    pub body: Rc<Code>,
    /// Whether the body runs once a scan, so that an edge in it can be a block.
    pub is_outermost: bool,
    pub wires: FxHashMap<WireId, Operand>,
    /// What terms came to, each with the epoch for which that holds.
    pub memo: FxHashMap<TermId, (usize, Operand)>,
    /// For each kind of jump, holds whether one has been met.
    pub jumps: [Option<SlotId>; 3],
}

impl BodyFrame {
    pub fn new(own: Instance, definer: PouId, body: Rc<Code>) -> BodyFrame {
        let (wires, memo, jumps) = Default::default();
        BodyFrame { own, this: own, definer, body, is_outermost: false, wires, memo, jumps }
    }
}

/// Something that must be so each time a statement runs.
pub struct Check {
    pub place: SourcePlace,
    pub label: String,
    /// Holds when it is judged.
    pub applies: NodeId,
    pub fails: NodeId,
    /// For an index: its value, its bounds, and its array's name.
    pub index: Option<(NodeId, [NodeId; 2], String)>,
    /// Whether it stands even if the value that was read turns out not to matter.
    pub is_firm: bool,
}

/// Where in the record the work is.
#[derive(Clone, Copy, Default)]
pub struct RecordPosition {
    pub call: usize,
    pub pass: Option<usize>,
    pub statement: Option<usize>,
}

/// The loops that are being unrolled.
#[derive(Default)]
pub struct Unrolling {
    /// The innermost one's place, and how large the graph was when the outermost began.
    pub within: Option<(SourcePlace, usize)>,
    /// Whether one of them is past its first pass.
    pub is_repeat: bool,
    /// For each, how many times as much work its other passes are expected to bring.
    pub expected: Vec<usize>,
    /// The slots that have been read in first passes.
    pub reads: Vec<SlotId>,
    /// Each slot that a subscript there was worked out from, with that dimension's length.
    pub indexed: Vec<(SlotId, usize)>,
    /// The slots that bound a loop by their initial values.
    pub taken_as_unwritten: Vec<SlotId>,
    /// The work done in all loops so far.
    pub statements: usize,
    pub steps: usize,
}

pub struct Executor<'m, 'a> {
    pub session: &'m mut Session<'a>,
    pub symbols: &'a Symbols<'a>,
    pub findings: &'m mut Findings,
    pub must_rerun: bool,
    pub is_top: bool,
    pub report: Report,
    pub flow: Flow,
    /// The POU's own is the first.
    pub scopes: Vec<Scope>,
    pub frame: BodyFrame,
    /// The path condition, which holds when the statement at hand runs.
    pub path: NodeId,
    pub state: RunState,
}

/// What a run starts without.
#[derive(Default)]
pub struct RunState {
    pub cursor: RecordPosition,
    pub arrays: Vec<Array>,
    /// What each variable of an interface type has been given.
    pub references: Vec<Option<Location>>,
    /// The one scope of each program and list of globals.
    pub singletons: FxHashMap<PouId, ScopeId>,
    /// Globals and unseen memories.
    pub keyed: FxHashMap<String, SlotId>,
    pub edges: FxHashMap<(bool, NodeId, NodeId), NodeId>,
    /// The wires whose types were first guessed in this run.
    pub guessed: FxHashSet<String>,
    /// Each write, with the value before it.
    pub undo: Vec<(SlotId, NodeId)>,
    /// The calls of functions and methods in the statements at hand.
    pub calls: Vec<ScopeId>,
    /// The slots of calls and loops that are over, which no branch need merge.
    pub dead: FxHashSet<SlotId>,
    /// Moves on when a slot changes that was read since it last did.
    pub epoch: usize,
    pub read_in_epoch: FxHashSet<SlotId>,
    /// The nodes whose constants are known to be fixed.
    pub fixed: FxHashSet<NodeId>,
    /// Whether an initial value is being worked out.
    pub is_initialising: bool,
    pub checks: Vec<Check>,
    pub loops: Unrolling,
    pub comments: Vec<String>,
    /// The addresses of the comments that have been taken.
    pub commented: FxHashSet<*const String>,
    /// The variables that the outermost statement at hand has written, with the comments on that.
    pub versions: BTreeMap<SlotId, Vec<String>>,
    /// The variables that have been written, and not read since.
    pub unread: FxHashSet<SlotId>,
}

impl<'a> Executor<'_, 'a> {
    pub fn pou_of(&self, scope: ScopeId) -> &'a Definition<'a> {
        &self.symbols.pous[self.scopes[scope].pou]
    }

    /// CODESYS converts between types more freely than the standard does.
    pub fn is_lax(&self) -> bool {
        self.symbols.dialect == Dialect::Codesys
    }

    /// Counts some work, and says whether it may be done.
    pub fn spend(&mut self, steps: usize) -> bool {
        if (1..=steps).contains(&self.session.budget) {
            self.give_up(None, "its calls and branches multiply beyond the limit for a project of this size");
        }
        self.session.budget = self.session.budget.saturating_sub(steps);
        self.state.loops.steps += if self.state.loops.within.is_some() { steps } else { 0 };
        self.session.budget > 0 && !self.report.is_full() && !self.flow.is_abandoned
    }

    pub fn give_up(&mut self, place: Option<SourcePlace>, reason: &str) {
        let mut report = self.report.draft(if place.is_some() { &self.report.pou } else { &self.pou_of(0).name });
        report.add(ErrorCode::Limit, place.unwrap_or(self.pou_of(0).place), reason);
        if std::mem::take(&mut self.session.budget) > 0 {
            self.session.report.absorb(report);
        }
    }

    /// Whether the work may go on to something that no macro can hold. If not, each call is written out.
    pub fn leave_macros(&mut self) -> bool {
        self.flow.is_abandoned |= !self.is_top;
        self.flow.must_inline |= !self.is_top;
        self.is_top
    }

    /// Does some work that may recurse, unless that would go too deep.
    pub fn deeper<T: Default>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.session.depth >= MAX_DEPTH {
            self.give_up(None, &format!("statements, calls and constants are nested beyond the limit of {MAX_DEPTH}"));
        }
        if !self.spend(1) {
            return T::default();
        }
        self.session.depth += 1;
        let result = work(self);
        self.session.depth -= 1;
        result
    }

    /// Does some work on another body.
    pub fn within<T: Default>(&mut self, frame: BodyFrame, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer_pou = std::mem::replace(&mut self.report.pou, self.symbols.pous[frame.definer].name.clone());
        let (outer, checks) = (std::mem::replace(&mut self.frame, frame), self.state.checks.len());
        let result = self.deeper(work);
        self.state.checks[checks..].iter_mut().for_each(|check| check.is_firm = true);
        self.state.dead.extend(self.frame.jumps.into_iter().flatten());
        (self.frame, self.report.pou) = (outer, outer_pou);
        result
    }

    pub fn fail<T: Default>(&mut self, code: ErrorCode, place: SourcePlace, message: impl AsRef<str>) -> T {
        self.report.add(code, place, message);
        T::default()
    }

    pub fn refuse<T: Default>(&mut self, place: SourcePlace, need: &str) -> T {
        self.report.needs(place, need);
        T::default()
    }
}
