//! The optimised copy of a netlist that the fast engine compiles.
//!
//! It has no names, axes or cycles: a variable is a scalar or a flat array. Equal
//! definitions are made once, and each is simplified as it is made, after its operands.

mod arrays;
mod bounds;
mod planes;
mod scalarise;
mod simplify;
mod sparse;

pub use arrays::nearest;

use std::ops::Index;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::netlist::{Coordinate, Id, Table};
use crate::value::{Bits, Column, Op, Reduction, Repr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(u32);

impl Id for Var {
    fn new(index: usize) -> Var {
        Var(index as u32)
    }

    fn index(self) -> usize {
        self.0 as usize
    }
}

/// An operand of a cell-by-cell operation has as many cells as the result, or one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Constant(Bits),
    /// By its place in [`Graph::tables`].
    Table(u32),
    /// On a board with this many columns.
    Position(Coordinate, u32),
    /// Written between scans: an input, the clock, what a long delay gives, or an array that is updated in place.
    External,
    /// What the `next` of a register was in the scan before.
    Previous,
    Copy(Var),
    /// On operands held as the `Repr`, never BOOL. An operation on one value names it twice.
    Apply(Op, Repr, [Var; 2]),
    /// A gate with fewer inputs repeats one.
    Logic(Gate, [Var; 3]),
    /// The condition, the value if it is FALSE, and the value if it is TRUE; not for BOOLs.
    Select([Var; 3]),
    /// Cell `i` is the source's cell `i + offset`.
    Rotate(Var, i64, Ends),
    /// Repeats or reorders an array, by a place in [`Graph::layouts`].
    Spread(Var, u32),
    /// The source's cell at an unsigned index, or zero past its end.
    Gather(Var, Var),
    /// Folds equal runs of the source's cells, held as the `Repr`. Never `All` or `Any`.
    Reduce(Reduction, Repr, Var),
    /// An array of scalars, by its place in [`Graph::lists`].
    Assemble(u32),
}

/// What a rotation finds beyond the ends of its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ends {
    /// The cells at the other end.
    Joined,
    /// Anything at all, so its reader must mask those cells.
    Loose,
}

/// An operation on BOOLs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gate {
    Not,
    And,
    Or,
    Xor,
    /// The first and not the second.
    AndNot,
    /// The second if the first is FALSE, else the third.
    Choose,
    /// The low bit of the sum of three.
    Parity,
    /// The high bit of the sum of three.
    Majority,
}

impl Gate {
    pub const ALL: [Gate; 8] =
        [Gate::Not, Gate::And, Gate::Or, Gate::Xor, Gate::AndNot, Gate::Choose, Gate::Parity, Gate::Majority];

    /// For 64 cells at once.
    #[inline(always)]
    pub fn apply(self, a: u64, b: u64, c: u64) -> u64 {
        match self {
            Gate::Not => !a,
            Gate::And => a & b,
            Gate::Or => a | b,
            Gate::Xor => a ^ b,
            Gate::AndNot => a & !b,
            Gate::Choose => b ^ (a & (b ^ c)),
            Gate::Parity => a ^ b ^ c,
            Gate::Majority => (a & b) | (c & (a ^ b)),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Def {
    pub kind: Kind,
    /// Never signed: the operations say how they read their operands.
    pub repr: Repr,
    pub cells: usize,
    /// Its bits are never more than this.
    pub max: Bits,
    /// Whether it can differ from one scan to the next.
    pub varies: bool,
    /// Whether it ranges over a product of grids, which may be too large to store.
    pub product: bool,
}

/// One scan's memory: `previous` is what `next` was.
#[derive(Clone, Copy)]
pub struct Register {
    pub previous: Var,
    pub next: Var,
}

/// An array that is written in place between scans. All else here is a scalar.
pub struct Update {
    pub array: Var,
    /// Whether all its cells are set first, and to what.
    pub fill: Option<[Var; 2]>,
    /// Each an index and a value. The index is at most the array's length, which stands for no cell.
    pub writes: Vec<[Var; 2]>,
}

/// How a definition reads an operand.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// In the order of its cells, so that both can be worked out in one pass.
    InOrder,
    Anywhere,
}

/// For each axis of a spread, outermost first: its length, and the source's cells per step.
pub type Layout = Arc<[(usize, usize)]>;

#[derive(Default)]
pub struct Graph {
    pub defs: Table<Var, Def>,
    pub tables: Vec<Arc<Column>>,
    pub layouts: Vec<Layout>,
    pub lists: Vec<Arc<[Var]>>,
    pub registers: Vec<Register>,
    pub updates: Vec<Update>,
    /// The fewest cells for which small sums are worked out as bit planes.
    planes_from: usize,
    known: FxHashMap<(Kind, Repr, usize), Var>,
    known_layouts: FxHashMap<Layout, u32>,
    known_lists: FxHashMap<Arc<[Var]>, u32>,
    known_tables: FxHashMap<Arc<Column>, u32>,
    sums: FxHashMap<Var, planes::SlicedSum>,
    /// How often each array has been read at a scalar index.
    scalar_reads: FxHashMap<Var, usize>,
}

impl Index<Var> for Graph {
    type Output = Def;

    fn index(&self, var: Var) -> &Def {
        &self.defs[var]
    }
}

impl Graph {
    pub fn new(planes_from: usize) -> Graph {
        Graph { planes_from, ..Graph::default() }
    }

    pub fn operands(&self, kind: Kind, mut visit: impl FnMut(Var, Access)) {
        match kind {
            Kind::Constant(_) | Kind::Table(_) | Kind::Position(..) | Kind::External | Kind::Previous => {}
            Kind::Copy(source) | Kind::Reduce(_, _, source) => visit(source, Access::InOrder),
            Kind::Apply(_, _, operands) => operands.into_iter().for_each(|var| visit(var, Access::InOrder)),
            Kind::Logic(_, operands) | Kind::Select(operands) => {
                operands.into_iter().for_each(|var| visit(var, Access::InOrder));
            }
            Kind::Rotate(source, ..) | Kind::Spread(source, _) => visit(source, Access::Anywhere),
            Kind::Gather(source, index) => {
                visit(source, Access::Anywhere);
                visit(index, Access::InOrder);
            }
            Kind::Assemble(list) => self.lists[list as usize].iter().for_each(|&var| visit(var, Access::Anywhere)),
        }
    }

    /// A variable that is never merged with another.
    pub fn fresh(&mut self, kind: Kind, repr: Repr, cells: usize) -> Var {
        self.defs.push(Def { kind, repr: unsigned(repr), cells, max: repr.mask(), varies: true, product: false })
    }

    pub fn constant(&mut self, repr: Repr, bits: Bits) -> Var {
        self.define(Kind::Constant(bits & repr.mask()), repr, 1)
    }

    pub fn table(&mut self, column: Arc<Column>) -> Var {
        let (repr, cells, first) = (column.repr(), column.cells(), column.get(0));
        if column.iter().all(|bits| bits == first) {
            return self.constant(repr, first);
        }
        let number = *self.known_tables.entry(column).or_insert_with_key(|column| {
            self.tables.push(Arc::clone(column));
            self.tables.len() as u32 - 1
        });
        self.define(Kind::Table(number), repr, cells)
    }

    pub fn position(&mut self, coordinate: Coordinate, cols: usize, cells: usize) -> Var {
        match coordinate {
            _ if cells == 1 => self.constant(Repr::I32, 0),
            Coordinate::Row if cols == cells => self.constant(Repr::I32, 0),
            Coordinate::Row | Coordinate::Col if cols != cells => {
                self.define(Kind::Position(coordinate, cols as u32), Repr::I32, cells)
            }
            _ => self.define(Kind::Position(Coordinate::Index, cells as u32), Repr::I32, cells),
        }
    }

    pub fn spread(&mut self, source: Var, layout: Layout) -> Var {
        let cells = layout.iter().map(|&(len, _)| len).product();
        let number = *self.known_layouts.entry(layout).or_insert_with_key(|layout| {
            self.layouts.push(Arc::clone(layout));
            self.layouts.len() as u32 - 1
        });
        self.define(Kind::Spread(source, number), self[source].repr, cells)
    }

    pub fn as_constant(&self, var: Var) -> Option<Bits> {
        match self[var].kind {
            Kind::Constant(bits) => Some(bits),
            _ => None,
        }
    }

    /// Drops what only the making of definitions needs.
    pub fn seal(&mut self) {
        (self.known, self.known_layouts, self.known_lists, self.known_tables) = Default::default();
        (self.sums, self.scalar_reads) = Default::default();
    }

    fn cell_by_cell(&mut self, kind: Kind, repr: Repr) -> Var {
        let mut cells = 1;
        self.operands(kind, |operand, _| cells = cells.max(self[operand].cells));
        self.define(kind, repr, cells)
    }

    fn define(&mut self, kind: Kind, repr: Repr, cells: usize) -> Var {
        let max = self.bound(kind, repr, cells);
        let mut def = Def { kind, repr: unsigned(repr), cells, max, varies: false, product: false };
        self.operands(kind, |operand, access| {
            def.varies |= self[operand].varies;
            def.product |= access == Access::InOrder && self[operand].product;
        });
        def.product = matches!(kind, Kind::Spread(..)) || (def.product && !matches!(kind, Kind::Reduce(..)));
        *self.known.entry((kind, def.repr, cells)).or_insert_with(|| self.defs.push(def))
    }
}

impl Kind {
    /// Whether its value is there before a scan starts.
    pub fn is_given(self) -> bool {
        matches!(self, Kind::Constant(_) | Kind::Table(_) | Kind::External | Kind::Previous)
    }
}

fn unsigned(repr: Repr) -> Repr {
    if repr.is_signed() { repr.as_integer() } else { repr }
}
