//! A level of a diagram that can be drawn, and the path that names it.

use crate::diagnostic::{Code, Diagnostic, Result, did_you_mean};
use crate::netlist::{AxisId, BlockId, BlockKind, Member, Netlist, Scope, SignalId};
use crate::syntax::{Expr, Step, TermId, TermKind, Word};

/// Names the diagram itself, unless something in it has that name.
const TOP: &str = "top";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Level {
    pub subject: Opened,
    /// The cells that the path goes through.
    pub cells: Vec<(AxisId, usize)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Opened {
    #[default]
    Top,
    /// The cells of a grid, or the inside of a block that is none.
    Block(BlockId),
    /// The inside of one cell of a grid of macros.
    Cell(BlockId),
    /// The cells of a grid that is an input, a wire or an output.
    Signal(SignalId),
}

impl Level {
    /// `game.cell` is the cells of that grid, and `game.cell[1, 2]` the inside of one.
    pub fn named(netlist: &Netlist, path: &Expr) -> Result<Level> {
        let TermKind::Path(first, steps) = &path.terms[path.root()].kind else {
            let error = Diagnostic::new(Code::NotASignal, "expected the path of a grid, a macro or a cell");
            return Err(error.at(&path.text.span).into());
        };
        if &*first.key == TOP && steps.is_empty() && netlist.root().member(TOP).is_none() {
            return Ok(Level::default());
        }
        let mut level = Level { subject: member(netlist, netlist.root(), path, first)?, cells: Vec::new() };
        for step in steps {
            match step {
                Step::Field(name) => {
                    let inside = level.inside(netlist).ok_or_else(|| nothing_inside(path))?;
                    level.subject = member(netlist, inside, path, name)?;
                }
                Step::Index(indices) => level.pick_cell(netlist, path, indices)?,
            }
        }
        let is_grid = matches!(level.subject, Opened::Block(_) | Opened::Signal(_)) && level.axis(netlist).is_some();
        let is_chart = matches!(level.subject, Opened::Block(block) | Opened::Cell(block)
            if matches!(netlist.blocks[block].kind, BlockKind::States(_)));
        if is_grid || is_chart || level.inside(netlist).is_some() {
            Ok(level)
        } else {
            Err(nothing_inside(path).into())
        }
    }

    /// The largest grid of macros that the diagram's own files place outside any other grid, or else
    /// the chart of their largest state machine.
    pub fn main(netlist: &Netlist) -> Level {
        let grids = netlist.blocks.entries().filter_map(|(id, block)| {
            let (outside, BlockKind::Macro(inside)) = (&netlist.scopes[block.scope], block.kind) else { return None };
            let is_own = !outside.definition.in_library && netlist.spaces.axes(outside.space).is_empty();
            let rank = (!netlist.scopes[inside].definition.in_library, netlist.spaces.shape(block.axis?).cells());
            is_own.then_some((rank, std::cmp::Reverse(id)))
        });
        let chart = || {
            let is_own = |block: BlockId| !netlist.scopes[netlist.blocks[block].scope].definition.in_library;
            let own = netlist.machines.iter().rev().filter(|machine| is_own(machine.block));
            let block = own.max_by_key(|machine| machine.ways.len())?.block;
            Some(if netlist.blocks[block].axis.is_some() { Opened::Cell(block) } else { Opened::Block(block) })
        };
        Level {
            subject: grids.max().map(|(_, id)| Opened::Block(id.0)).or_else(chart).unwrap_or_default(),
            cells: Vec::new(),
        }
    }

    /// The grid that it is, or is a cell of.
    pub fn axis(&self, netlist: &Netlist) -> Option<AxisId> {
        match self.subject {
            Opened::Top => None,
            Opened::Block(block) | Opened::Cell(block) => netlist.blocks[block].axis,
            Opened::Signal(signal) => netlist.signals[signal].axis,
        }
    }

    fn inside<'a>(&self, netlist: &'a Netlist) -> Option<&'a Scope> {
        let (Opened::Block(block) | Opened::Cell(block)) = self.subject else { return None };
        let BlockKind::Macro(inside) = netlist.blocks[block].kind else { return None };
        Some(&netlist.scopes[inside])
    }

    fn pick_cell(&mut self, netlist: &Netlist, path: &Expr, indices: &[TermId]) -> Result<()> {
        let error = |code, message: String| Diagnostic::new(code, message).at(&path.text.span);
        let (Opened::Block(block), Some(axis)) = (self.subject, self.axis(netlist)) else {
            return Err(error(Code::GridShape, "only a grid of macros has cells to open".into()).into());
        };
        let number = |&term: &TermId| match path.terms[term].kind {
            TermKind::Integer(number) => Ok(number),
            _ => Err(error(Code::NotConstant, "an index here must be a plain number".into())),
        };
        let (indices, shape) =
            (indices.iter().map(number).collect::<std::result::Result<Vec<_>, _>>()?, netlist.spaces.shape(axis));
        let off_grid = || error(Code::GridShape, format!("a grid of {shape} has no such cell"));
        self.cells.push((axis, shape.locate(&indices, false).ok_or_else(off_grid)?));
        self.subject = Opened::Cell(block);
        Ok(())
    }
}

fn member(netlist: &Netlist, scope: &Scope, path: &Expr, name: &Word) -> Result<Opened> {
    match scope.member(&name.key) {
        Some(&Member::Block(block)) => Ok(Opened::Block(block)),
        Some(&Member::Signal(signal)) => Ok(Opened::Signal(signal)),
        _ => {
            let written = path.source(&name.range);
            let blocks = scope.body().iter().filter_map(|member| match *member {
                Member::Block(block) => Some(&*netlist.blocks[block].decl.name.text),
                _ => None,
            });
            let error = Diagnostic::new(Code::UnknownName, format!("there is no block or grid `{written}` here"));
            Err(error.at(&path.span(&name.range)).maybe_help(did_you_mean(written, blocks)).into())
        }
    }
}

fn nothing_inside(path: &Expr) -> Diagnostic {
    Diagnostic::new(Code::WrongValue, format!("`{}` has nothing inside to open", path.text.value.trim()))
        .at(&path.text.span)
        .help("name a grid, a macro, a STATES block, a cell such as `cell[0, 1]`, or `top`")
}
