//! The one expression compiler, for pins, params and probes alike.
//!
//! 1. `check` gives each term its type and shape, and works out the constants (`resolve`, `signature`, `fold`).
//! 2. `plan` hands types down to the numbers that have none (`bounds`).
//! 3. `emit` adds the nodes (`lower`, `emit_forms`), and notes the arms among them (`choices`).

mod bounds;
mod check;
mod choices;
mod emit;
mod emit_forms;
mod fold;
mod lookup;
mod lower;
mod plan;
mod resolve;
mod signature;
mod slips;
mod subscripts;

use std::ops::Range;
use std::sync::Arc;

pub use check::{check, no_such_value};
pub use emit::{call, constant_node, emit};
pub use fold::{divides_by_zero, does_not_fit};
pub use lookup::{find_function, find_type, unknown_type};
pub use lower::{Primitives, Values};
pub use signature::signature;
pub use subscripts::fields;

pub use super::type_kind::TypeKind;
use crate::diagnostic::{Code, Diagnostic};
use crate::netlist::{AxisId, Coordinate, NodeId, Outside, Probe, ScopeId, SignalId};
use crate::syntax::{Expr, TermId};
use crate::value::{Constant, EnumType, Function, Shape, Subscripts, Type};

/// `None` is an error that has been reported already.
type Outcome<T> = Result<T, Option<Diagnostic>>;

/// Steps down and to the right, in reading order.
pub type Stencil = &'static [(i8, i8)];

/// Where an expression stands, which decides what it may read.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub scope: ScopeId,
    /// The grid whose cell gives `row`, `col` and `index`.
    pub grid: Option<AxisId>,
    pub mode: Mode,
    pub bindings: &'a [(&'a str, &'a Probe)],
    /// What the whole expression meets, for a value that several enums have.
    pub meets: Meets,
    /// An enum whose values nothing hides here.
    pub states: Option<EnumType>,
}

#[derive(Clone, Copy)]
pub enum Meets {
    Nothing,
    Type(Type),
    /// Not known yet: the whole may be left of [`TypeKind::Enum`], and is then to be checked again.
    Later,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Wiring,
    /// Looking for the types on a loop: what is unknown adapts, and nothing is reported.
    Trial,
    /// Only params may be read.
    Constant,
    /// Paths may go into macros and name input pins.
    Probe,
    /// Wiring, with the paths of a probe.
    Rule,
}

impl Mode {
    fn looks_inside(self) -> bool {
        matches!(self, Mode::Probe | Mode::Rule)
    }
}

impl<'a> Site<'a> {
    pub fn new(scope: ScopeId, grid: Option<AxisId>, mode: Mode) -> Site<'static> {
        Site { scope, grid, mode, bindings: &[], meets: Meets::Nothing, states: None }
    }

    pub fn meeting(self, ty: Option<Type>) -> Site<'a> {
        Site { meets: ty.map_or(Meets::Nothing, Meets::Type), ..self }
    }
}

/// An expression with what is known of each term.
pub struct Checked<'a> {
    pub expr: &'a Expr,
    pub site: Site<'a>,
    facts: Vec<Facts>,
    /// For a probe: the names in its text, as they were declared.
    pub spellings: Vec<(Range<u32>, Arc<str>)>,
}

pub struct Facts {
    pub kind: TypeKind,
    /// Set if the term is a whole grid.
    pub whole: Option<Shape>,
    pub constancy: Constancy,
    pub meaning: Meaning,
    /// The `AROUND` or `BESIDE` whose cells it has, until a reduction takes them.
    neighbours: Option<TermId>,
    /// The earliest of the terms that it is made of.
    first: TermId,
}

#[derive(Clone)]
pub enum Constancy {
    Known(Constant),
    /// A constant with `row`, `col` or `index` in it.
    PerCell,
    Varies,
}

pub enum Meaning {
    Literal,
    Bit(u32),
    /// With the kind that each operand must take.
    Call(Function, Vec<TypeKind>),
    /// `IN`, `CASE` or a list, likewise.
    Form(Vec<TypeKind>),
    Access(Access),
}

/// A resolved path.
pub struct Access {
    pub base: Base,
    /// The grids on the way to it, outermost first.
    pub levels: Vec<Level>,
}

pub enum Base {
    Constant(Constant),
    Position(Coordinate),
    Now,
    Seed,
    Signal(SignalId),
    /// A probe that was bound to a name.
    Node(NodeId),
}

pub struct Level {
    /// `None` for a list, which gets an axis only when it is read.
    pub axis: Option<AxisId>,
    pub shape: Shape,
    /// Empty for the whole grid.
    pub indices: Vec<TermId>,
    /// Set if the grid's name has ranges; the indices are then one for each.
    pub subscripts: Option<Arc<Subscripts>>,
    pub outside: Outside,
    /// Set if the cell's neighbours are read, and not the whole grid.
    stencil: Option<Stencil>,
}

impl Level {
    /// The cell that constant indices name.
    fn locate(&self, indices: &[i128]) -> Option<usize> {
        match &self.subscripts {
            Some(subscripts) => subscripts.locate(indices.iter().copied()),
            None => self.shape.locate(indices, false),
        }
    }
}

impl Checked<'_> {
    pub fn root(&self) -> &Facts {
        &self.facts[self.expr.root()]
    }

    /// The values of these indices, if each is one constant.
    pub fn fixed_indices(&self, indices: &[TermId]) -> Option<Vec<i128>> {
        let fixed = |&index: &TermId| match self.facts[index].constant()? {
            Constant::One(scalar) => scalar.as_integer(),
            Constant::Grid(..) => None,
        };
        indices.iter().map(fixed).collect()
    }

    /// The cells of a grid that constant indices name: one, a row or a column, or with no index all.
    pub fn fixed_places(&self, level: &Level) -> Option<Vec<usize>> {
        let indices: Vec<&Constant> =
            level.indices.iter().map(|&index| self.facts[index].constant()).collect::<Option<_>>()?;
        let Some(count) = indices.iter().map(|index| index.cells().len()).max() else {
            return Some((0..level.shape.cells()).collect());
        };
        let place = |cell| {
            let fixed: Vec<i128> = indices.iter().map(|index| index.cell(cell).as_integer()).collect::<Option<_>>()?;
            level.locate(&fixed)
        };
        (0..count).map(place).collect()
    }

    pub fn error(&self, term: TermId, code: Code, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(code, message).at(&self.expr.span(&self.expr.terms[term].range))
    }

    fn operands(&self, term: TermId) -> impl Iterator<Item = TermId> {
        self.expr.terms[term].kind.operands()
    }
}

impl Facts {
    pub fn constant(&self) -> Option<&Constant> {
        match &self.constancy {
            Constancy::Known(constant) => Some(constant),
            _ => None,
        }
    }
}
