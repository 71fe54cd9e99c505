//! What elaboration keeps beside the netlist: errors, guessed types and budgets.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::type_kind::TypeKind;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Span, did_you_mean};
use crate::netlist::{Netlist, ScopeId, SignalId};
use crate::value::{Column, Scalar, Shape, Type, Value};

/// Values in all lists, counted for each placing of a macro.
const MAX_LISTED: usize = 1 << 24;
/// Operations on constants that have to be worked out cell by cell.
const MAX_CONSTANT_WORK: usize = 1 << 27;
/// Name comparisons spent on suggestions, so that many errors in a large file stay quick.
const MAX_COMPARISONS: usize = 1 << 21;
const MAX_REPORTED: usize = 500;

/// What is believed of a signal whose type is not settled.
#[derive(Clone, Copy, PartialEq)]
pub struct Guess {
    pub kind: TypeKind,
    pub shape: Option<Shape>,
}

impl Guess {
    pub const NONE: Guess = Guess { kind: TypeKind::Unknown, shape: None };
}

/// A list that has been fitted to a type. Holding the list keeps its address from being reused.
type Fitted = (Arc<[Scalar]>, Arc<Column>);

#[derive(Default)]
pub struct Workspace {
    /// The signals that have no type yet. One whose type has an error stays here.
    pub guesses: FxHashMap<SignalId, Guess>,
    /// A limit has been passed, so nothing more is worth doing.
    pub halted: bool,
    /// Errors so far, repeats included.
    pub errors: usize,
    found: Vec<(ScopeId, Diagnostic)>,
    /// A macro placed many times reports each of its errors once.
    seen: FxHashSet<(usize, usize, usize, Code)>,
    tables: FxHashMap<(usize, Type), Fitted>,
    listed: usize,
    constant_work: usize,
    comparisons: usize,
}

impl Workspace {
    pub fn report(&mut self, scope: ScopeId, diagnostic: Diagnostic) {
        self.errors += usize::from(!diagnostic.code.is_warning());
        let key =
            |span: &Span| (Arc::as_ptr(&span.source).addr(), span.range().start, span.range().end, diagnostic.code);
        let wanted = !self.halted && (self.found.len() < MAX_REPORTED || self.errors == 1);
        self.halted |= diagnostic.code == Code::Limit;
        if wanted && diagnostic.span.as_ref().is_none_or(|span| self.seen.insert(key(span))) {
            self.found.push((scope, diagnostic));
        }
    }

    /// The value; or `None`, with the error reported if there is a new one.
    pub fn settle<T>(&mut self, scope: ScopeId, outcome: Result<T, impl Into<Option<Diagnostic>>>) -> Option<T> {
        outcome.map_err(|error| error.into().map(|error| self.report(scope, error))).ok()
    }

    /// Takes what has been reported on this netlist, with the path of macros that led to each.
    pub fn take(&mut self, netlist: &Netlist) -> Diagnostics {
        self.guesses.clear();
        let placed = |(scope, diagnostic): (ScopeId, Diagnostic)| {
            let inward = netlist.scopes.get(crate::netlist::Id::index(scope)).and_then(|scope| scope.block);
            let Some(block) = inward else { return diagnostic };
            let (path, decl) = (netlist.block_path(block, None), &netlist.blocks[block].decl);
            diagnostic.note(format!("inside {path}, the {} placed at {}", decl.block_type, decl.name.span))
        };
        Diagnostics(self.found.drain(..).map(placed).collect())
    }

    pub fn suggest<'n>(&mut self, typed: &str, names: impl Iterator<Item = &'n str>, count: usize) -> Option<String> {
        self.comparisons += count;
        (self.comparisons < MAX_COMPARISONS).then(|| did_you_mean(typed, names))?
    }

    /// Counts values that are about to be held in a list.
    pub fn keep_constants(&mut self, count: usize, span: &Span) -> Result<(), Diagnostic> {
        self.listed += count;
        within(self.listed, MAX_LISTED, "2^24 values in all lists", span)
    }

    /// Counts operations that are about to be done on constants.
    pub fn work_out_constants(&mut self, count: usize, span: &Span) -> Result<(), Diagnostic> {
        self.constant_work = self.constant_work.saturating_add(count);
        within(self.constant_work, MAX_CONSTANT_WORK, "2^27 operations on untyped constants that differ by cell", span)
            .map_err(|error| error.help("give the numbers a type, as in TO_DINT(index)"))
    }

    /// A list as a column, made once however often the list is read.
    pub fn table(
        &mut self,
        cells: &Arc<[Scalar]>,
        ty: Type,
        fit: impl Fn(Scalar) -> Result<Value, Diagnostic>,
    ) -> Result<Arc<Column>, Diagnostic> {
        let key = (cells.as_ptr().addr(), ty);
        if let Some((_, column)) = self.tables.get(&key) {
            return Ok(Arc::clone(column));
        }
        let mut column = Column::zeros(ty.repr(), cells.len());
        for (place, &cell) in cells.iter().enumerate() {
            column.set(place, fit(cell)?.bits());
        }
        Ok(Arc::clone(&self.tables.entry(key).or_insert((Arc::clone(cells), Arc::new(column))).1))
    }
}

/// The error for passing a limit, which `name` states.
pub fn beyond(name: &str, span: &Span) -> Diagnostic {
    Diagnostic::new(Code::Limit, format!("this goes beyond the limit of {name}")).at(span)
}

pub fn within<N: Ord>(amount: N, limit: N, name: &str, span: &Span) -> Result<(), Diagnostic> {
    if amount <= limit { Ok(()) } else { Err(beyond(name, span)) }
}
