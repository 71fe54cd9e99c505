//! Checks a path once it has been followed: its indices, its shape, and whether it is constant.

use super::grids::GridFunction;
use super::{Checker, varying};
use crate::diagnostic::Code;
use crate::elaborate::expr::resolve::Resolver;
use crate::elaborate::expr::{Access, Base, Constancy, Facts, Level, Meaning, Outcome, TypeKind};
use crate::netlist::{Member, Outside};
use crate::syntax::{Step, TermId, Word};
use crate::value::{Constant, Shape};

impl Checker<'_, '_> {
    pub(super) fn path(&mut self, term: TermId, name: &Word, steps: &[Step]) -> Outcome<Facts> {
        let function = self.grid_function_of(term).map(|(_, function)| function);
        if let Some(value) = (steps.is_empty() && function.is_none()).then(|| self.bare_value(name)).flatten() {
            return Ok(value);
        }
        let scope = &self.netlist.scopes[self.checked.site.scope];
        if let (Some(GridFunction::Rows | GridFunction::Cols), Some(Member::Table(table)), []) =
            (function, scope.member(&name.key), steps)
        {
            // Only its size is asked for.
            let shape = Shape::board(table.rows, table.columns.len() as u32);
            return Ok(Facts {
                constancy: Constancy::Known(Constant::Grid(shape, [].into())),
                ..varying(TypeKind::Integer, Meaning::Literal)
            });
        }
        let reads_neighbours = matches!(function, Some(GridFunction::Neighbours(_)));
        let resolver = Resolver::new(self.netlist, self.workspace, &mut self.checked);
        let (access, kind) = resolver.path(name, steps, reads_neighbours)?;
        self.access(term, access, kind)
    }

    fn access(&mut self, term: TermId, mut access: Access, kind: TypeKind) -> Outcome<Facts> {
        self.fill_star(term, &access)?;
        let mut open = access.levels.iter().filter(|level| level.indices.is_empty());
        let whole = open.next().map(|level| level.shape);
        if open.next().is_some() {
            let error = self.checked.error(term, Code::GridShape, "this is a grid of grids");
            return Err(Some(error.help("read it with an index, as in a[i].out")));
        }
        access.levels.iter().try_for_each(|level| self.indices(term, level))?;
        if let Some((name, GridFunction::Neighbours(stencil))) = self.grid_function_of(term) {
            let whole = Some(self.neighbours(term, &mut access, name, stencil)?);
            return self.finish(
                term,
                Facts { whole, ..varying(kind, Meaning::Access(access)) },
                Some(Constancy::Varies),
            );
        }
        let constancy = match &access.base {
            Base::Constant(constant) if access.levels.iter().all(|level| level.indices.is_empty()) => {
                let constancy = Constancy::Known(constant.clone());
                return Ok(Facts { whole, constancy, ..varying(kind, Meaning::Access(access)) });
            }
            Base::Constant(_) => None,
            Base::Position(_) => Some(Constancy::PerCell),
            _ => Some(Constancy::Varies),
        };
        self.finish(term, Facts { whole, ..varying(kind, Meaning::Access(access)) }, constancy)
    }

    fn indices(&self, term: TermId, level: &Level) -> Outcome<()> {
        let &Level { shape, ref indices, outside, .. } = level;
        let checked = &self.checked;
        if let Some(&index) = indices.iter().find(|&&index| !checked.facts[index].kind.alone().is_integer()) {
            let message = format!("an index is an integer, not {}", checked.facts[index].kind);
            return Err(Some(checked.error(index, Code::TypeMismatch, message).help("convert it with TO_DINT(...)")));
        }
        let Some(fixed) = checked.fixed_indices(indices).filter(|fixed| !fixed.is_empty()) else { return Ok(()) };
        if level.locate(&fixed).is_some() {
            return Ok(());
        }
        if let Some(subscripts) = &level.subscripts {
            let bounds: Vec<String> = subscripts.0.iter().map(|it| format!("{}..{}", it.low, it.high)).collect();
            let message = format!("{fixed:?} is outside the bounds [{}]", bounds.join(", "));
            return Err(Some(checked.error(term, Code::OffGrid, message)));
        }
        let mut error = checked.error(term, Code::OffGrid, format!("{fixed:?} is off this grid of {shape}"));
        if outside == Outside::Wrap {
            error = error.note("`outside: wrap` is for indices that vary");
        }
        Err(Some(error.help(format!("cells count from 0, so the last is {}", shape.subscript(shape.cells() - 1)))))
    }
}
