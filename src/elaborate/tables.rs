//! Params that are tables or text maps, and the ranges that params must keep to.

use std::cmp::Ordering;
use std::sync::Arc;

use super::expr::TypeKind;
use super::names::malformed;
use super::settings::Constants;
use super::workspace::within;
use crate::diagnostic::{Code, Diagnostic, Span, did_you_mean};
use crate::netlist::{Member, ParamColumn, ParamTable};
use crate::syntax::{Expr, Name, Text, TextMap, Yaml, list_items};
use crate::value::{Constant, Scalar, Shape};

const MAX_COLUMNS: usize = 1024;

type Row<'y> = (&'y [(Name, Yaml)], &'y Span);

impl Constants<'_> {
    /// `items` is a list that starts with a map.
    pub fn table(&mut self, items: &[Yaml], span: &Span) -> Option<ParamTable> {
        let rows = self.workspace.settle(self.site.scope, rows(items))?;
        let column = |(place, (name, _)): (usize, &(Name, Yaml))| {
            let (shape, texts) = self.workspace.settle(self.site.scope, column(&rows, name, place))?;
            let cells = self.cells(&texts, span, &format!("the column `{name}`"))?;
            Some(ParamColumn {
                name: name.clone(),
                shape,
                cells: Constant::Grid(Shape::line(cells.len() as u32), cells),
            })
        };
        let columns: Vec<Option<ParamColumn>> = rows[0].0.iter().enumerate().map(column).collect();
        Some(ParamTable { rows: rows.len() as u32, columns: columns.into_iter().collect::<Option<_>>()? })
    }

    /// Puts the `values` of a map's key in their cells.
    pub fn lay_out(&mut self, map: &TextMap, values: &Constant, span: &Span) -> Option<Constant> {
        let allowed = self.workspace.keep_constants(map.cells.len(), span);
        self.workspace.settle(self.site.scope, allowed)?;
        Some(Constant::Grid(map.shape, map.cells.iter().map(|&place| values.cell(place as usize)).collect()))
    }

    /// `None` unless each value of a param, which was `given` there, is within its range.
    pub fn check_range(&mut self, name: &Name, range: &[Arc<Expr>; 2], member: &Member, given: &Span) -> Option<()> {
        let Member::Param(constant) = member else {
            let message = format!("`{name}` has a range, so it cannot be a type or a table");
            return self.fail(Diagnostic::new(Code::BadSetting, message).at(given));
        };
        self.site = self.site.meeting(TypeKind::of(constant.cell(0)).typed());
        let (low, high) = (self.scalar(&range[0])?, self.scalar(&range[1])?);
        if compare(low, high) == Some(Ordering::Greater) {
            let error = Diagnostic::new(Code::BadSetting, format!("this range goes down, from {low} to {high}"));
            return self.fail(error.at(&range[0].text.span).help("write it as [low, high]"));
        }
        let at_most = |a, b| compare(a, b).is_some_and(Ordering::is_le);
        let Some(stray) = constant.cells().iter().find(|&&cell| !(at_most(low, cell) && at_most(cell, high))) else {
            return Some(());
        };
        let message = format!("the param `{name}` takes {low} to {high}, and is given {stray}");
        self.fail(Diagnostic::new(Code::BadSetting, message).at(given).also_at(&range[0].text.span, "its range"))
    }
}

/// `None` for a NaN, and for values that `<` would refuse.
fn compare(a: Scalar, b: Scalar) -> Option<Ordering> {
    let ty = TypeKind::of(a).join(TypeKind::of(b))?.alone();
    if ty.is_real() {
        return a.fit(ty)?.as_real().partial_cmp(&b.fit(ty)?.as_real());
    }
    let whole = |scalar| if let Scalar::Typed(value) = scalar { Some(value.as_integer()) } else { scalar.as_integer() };
    Some(whole(a)?.cmp(&whole(b)?))
}

/// Each row, if it is a map with no column that the first lacks.
fn rows(items: &[Yaml]) -> Result<Vec<Row<'_>>, Diagnostic> {
    let mut rows: Vec<Row> = Vec::with_capacity(items.len());
    for item in items {
        let (entries, span) = match item {
            Yaml::Map(entries, span) if !entries.is_empty() => (entries, span),
            _ => {
                let message = "each row of a table is a map of columns, such as {kg: 200, time: 30s}";
                return Err(Diagnostic::new(Code::WrongValue, message).at(item.span()));
            }
        };
        within(entries.len(), MAX_COLUMNS, "1,024 columns in a table", span)?;
        let first = rows.first().map_or(&**entries, |(first, _)| first);
        if let Some((_, (extra, _))) =
            entries.iter().enumerate().find(|(place, (name, _))| entry(first, name, *place).is_none())
        {
            let error =
                Diagnostic::new(Code::UnknownKey, format!("the first row of this table has no column `{extra}`"));
            let near = did_you_mean(&extra.text, first.iter().map(|(name, _)| &*name.text));
            return Err(error.at(&extra.span).help("every row has every column").maybe_help(near));
        }
        rows.push((entries, span));
    }
    rows[0].0.iter().find_map(|(name, _)| malformed(name)).map_or(Ok(rows), Err)
}

/// A row's value in a column, which is most likely at `place`.
fn entry<'y>(row: &'y [(Name, Yaml)], column: &Name, place: usize) -> Option<&'y Yaml> {
    row.get(place).into_iter().chain(row).find(|(name, _)| name.key == column.key).map(|(_, value)| value)
}

/// The shape of a column's lists, if it has lists, and all its items.
fn column<'y>(rows: &[Row<'y>], name: &Name, place: usize) -> Result<(Option<Shape>, Vec<&'y Text>), Diagnostic> {
    let (mut first_shape, mut texts) = (None, Vec::new());
    for &(row, span) in rows {
        let missing = |span| Diagnostic::new(Code::MissingValue, format!("this row has no `{name}`")).at(span);
        let value = entry(row, name, place).ok_or_else(|| missing(span).help("every row has every column"))?;
        let (shape, items) = match value {
            Yaml::Scalar(text) => (None, vec![text]),
            Yaml::List(items, span) => list_items(items, span).map(|(shape, items)| (Some(shape), items))?,
            Yaml::Empty(span) => return Err(missing(span)),
            Yaml::Map(_, span) => {
                return Err(Diagnostic::new(Code::WrongValue, "a column holds values or lists").at(span));
            }
        };
        let first = *first_shape.get_or_insert(shape);
        if shape != first {
            let told = |shape: Option<Shape>| shape.map_or("one value".into(), |shape| format!("a list of {shape}"));
            let message = format!("`{name}` is {} here, and {} in the first row", told(shape), told(first));
            return Err(Diagnostic::new(Code::GridShape, message).at(value.span()));
        }
        texts.extend(items);
    }
    Ok((first_shape.flatten(), texts))
}
