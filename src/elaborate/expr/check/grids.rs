//! Checks the parts and sizes of a grid: a row, a column, a cell's neighbours, `ROWS` and `COLS`.

use super::{Checker, literal, varying};
use crate::diagnostic::Code;
use crate::elaborate::expr::{Access, Constancy, Facts, Meaning, Mode, Outcome, Stencil, TypeKind};
use crate::syntax::{TermId, TermKind, Word};
use crate::value::{Constant, Function, Scalar, Shape};

/// What is called like a function, but looks at a grid as it is declared.
#[derive(Clone, Copy, PartialEq)]
pub enum GridFunction {
    Neighbours(Stencil),
    Rows,
    Cols,
}

pub const GRID_FUNCTIONS: [(&str, GridFunction); 4] = [
    ("AROUND", GridFunction::Neighbours(&[(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)])),
    ("BESIDE", GridFunction::Neighbours(&[(-1, 0), (0, -1), (0, 1), (1, 0)])),
    ("ROWS", GridFunction::Rows),
    ("COLS", GridFunction::Cols),
];

impl Checker<'_, '_> {
    /// A macro of the same name hides it.
    pub(super) fn grid_function(&self, name: &Word) -> Option<(&'static str, GridFunction)> {
        let macros = &self.netlist.scopes[self.checked.site.scope].definition.vocabulary.macros;
        GRID_FUNCTIONS
            .into_iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(&name.key) && !macros.contains_key(&*name.key))
    }

    /// The one that a term is the only operand of. It comes next, as a term follows its last operand.
    pub(super) fn grid_function_of(&self, term: TermId) -> Option<(&'static str, GridFunction)> {
        match &self.checked.expr.terms.get(term + 1)?.kind {
            TermKind::Call(name, operands) if **operands == [term] => self.grid_function(name),
            _ => None,
        }
    }

    pub(super) fn grid_call(
        &mut self,
        term: TermId,
        (name, function): (&str, GridFunction),
        operands: &[TermId],
    ) -> Outcome<Facts> {
        let &[operand] = operands else {
            let message = format!("{name} takes one grid, but is given {}", operands.len());
            return Err(Some(self.checked.error(term, Code::MissingPin, message)));
        };
        let facts = &self.checked.facts[operand];
        let (wanted, help) = match (function, facts.constant().and_then(Constant::shape)) {
            _ if facts.kind == TypeKind::Unknown => return Err(None),
            (GridFunction::Rows, Some(shape)) => return Ok(literal(Scalar::Integer(shape.rows.into()))),
            (GridFunction::Cols, Some(shape)) => return Ok(literal(Scalar::Integer(shape.cols.into()))),
            (GridFunction::Neighbours(_), _) if matches!(self.checked.expr.terms[operand].kind, TermKind::Path(..)) => {
                let facts = varying(facts.kind, Meaning::Call(Function::Move, vec![facts.kind]));
                return self.finish(term, Facts { neighbours: Some(term), ..facts }, None);
            }
            (GridFunction::Neighbours(_), _) => ("the name of a grid", "make this a named wire, and give that name"),
            _ => ("a param that is a grid", "name the size as a param, and use that for the `grid` too"),
        };
        Err(Some(self.checked.error(operand, Code::GridShape, format!("{name} takes {wanted}")).help(help)))
    }

    /// Turns the read of a whole grid into that of the cell's neighbours, and gives their shape.
    pub(super) fn neighbours(&self, term: TermId, access: &mut Access, name: &str, stencil: Stencil) -> Outcome<Shape> {
        let error = |message: String| self.checked.error(term + 1, Code::GridShape, message);
        let Some(own) = self.checked.site.grid.map(|axis| self.netlist.spaces.shape(axis)) else {
            let error = error(format!("{name} gives a cell's neighbours, and this is in no grid"));
            return Err(Some(error.help("give this block or wire a `grid` of the same shape")));
        };
        let indexed_by_grid = self.checked.operands(term).any(|index| self.checked.facts[index].whole.is_some());
        match access.levels.iter_mut().find(|level| level.indices.is_empty()).filter(|_| !indexed_by_grid) {
            Some(level) if level.shape == own => level.stencil = Some(stencil),
            Some(level) => {
                return Err(Some(error(format!(
                    "{name} needs a grid of {own} here, and this is one of {}",
                    level.shape
                ))));
            }
            None => return Err(Some(error(format!("{name} takes a whole grid")).help("name a grid without an index"))),
        }
        Ok(Shape::line(stencil.len() as u32))
    }

    /// Makes the `*` of `g[r, *]` the list of all places along its row or column.
    pub(super) fn fill_star(&mut self, term: TermId, access: &Access) -> Outcome<()> {
        let expr = self.checked.expr;
        let is_star = |index: TermId| matches!(expr.terms[index].kind, TermKind::Star);
        let Some((level, place)) = access
            .levels
            .iter()
            .find_map(|level| Some((level, level.indices.iter().position(|&index| is_star(index))?)))
        else {
            return Ok(());
        };
        let (star, other) = (level.indices[place], level.indices[1 - place]);
        let spreads = |index: TermId| index != star && (is_star(index) || self.checked.facts[index].whole.is_some());
        if access.levels.iter().any(|level| level.indices.is_empty()) || self.checked.operands(term).any(spreads) {
            let error = self.checked.error(term, Code::GridShape, "this is a grid of grids");
            return Err(Some(error.help("beside a *, give every other grid on the way one index")));
        }
        let sizes = [level.shape.rows, level.shape.cols];
        let fixed = self.checked.fixed_indices(&[other]).map(|fixed| fixed[0]);
        if let Some(fixed) = fixed.filter(|fixed| !(0..sizes[1 - place].into()).contains(fixed)) {
            let line = ["column", "row"][place];
            let error =
                self.checked.error(term, Code::OffGrid, format!("{line} {fixed} is off this grid of {}", level.shape));
            return Err(Some(error.help(format!("{line}s count from 0, so the last is {}", sizes[1 - place] - 1))));
        }
        let shape = Shape::line(sizes[place]);
        if self.checked.site.mode != Mode::Trial {
            self.workspace.keep_constants(shape.cells(), &expr.text.span)?;
        }
        let places = (0..shape.cols).map(|place| Scalar::Integer(place.into())).collect();
        let facts = &mut self.checked.facts[star];
        (facts.whole, facts.constancy) = (Some(shape), Constancy::Known(Constant::Grid(shape, places)));
        Ok(())
    }
}
