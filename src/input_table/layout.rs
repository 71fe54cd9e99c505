//! What only the first rows can settle: a row of units, and a first column that has no name.

use super::columns::{Column, Role};
use super::number::Mark;
use super::records::Records;
use super::sequence::{row_number, timing_column};
use super::{stamp, units, value};
use crate::diagnostic::{Code, Diagnostic};
use crate::value::Type;

/// Takes the units if the row is a row of them. No cell may be a value, and one must be a unit beyond doubt.
pub fn take_units(records: &mut Records) -> bool {
    let (mut stated, mut is_certain) = (Vec::new(), false);
    for place in 0..records.cells.len() {
        let text = records.text(place);
        let Some(column) = records.columns.get(place) else { return false };
        if text.is_empty() || column.role == Role::Ignored {
            continue;
        }
        let Some(unit) = units::in_row(text) else { return false };
        let is_measure = column.ty.is_number() || column.ty == Type::Time;
        if column.role != Role::Unnamed && value::parse(text, column.ty, Mark::Point).is_ok() {
            return false;
        }
        let is_declared = column.declared_unit.as_ref().is_some_and(|declared| units::same(declared, unit));
        is_certain |= unit != text
            || (unit == "-" && timing_column(records).is_some())
            || is_declared
            || (is_measure && units::is_common(unit));
        stated.push((place, unit.to_owned()));
    }
    for (place, unit) in stated.into_iter().filter(|(_, unit)| is_certain && unit != "-") {
        records.columns[place].unit.get_or_insert(unit);
    }
    is_certain
}

/// No unit but one of time is converted, so another than the diagram's must not pass in silence.
pub fn warn_of_other_units(records: &mut Records) {
    for Column { name, unit, declared_unit, ty, role } in &records.columns {
        if let (Some(unit), Some(declared), Role::Input(..) | Role::Output(..)) = (unit, declared_unit, role)
            && *ty != Type::Time
            && unit != "-"
            && !units::same(unit, declared)
        {
            let table = records.lines.name();
            let message = format!("the column `{name}` of {table} is in {unit}, and the diagram has it in {declared}");
            let warning = Diagnostic::new(Code::OtherUnit, message);
            records.warnings.push(warning.help("its numbers are taken as they are"));
        }
    }
}

/// pandas writes its index first, with no name: the rows' numbers, or their dates and times.
pub fn settle_first_column(records: &mut Records) {
    if records.columns.first().is_none_or(|column| column.role != Role::Unnamed) {
        return;
    }
    let (text, has_time) = (records.text(0), records.place_of(Role::Time).is_some());
    let (role, ty, name) = match row_number(text) {
        Some(0 | 1) => (Role::Index, Type::Ulint, "index"),
        Some(_) if has_time || records.place_of(Role::Scan).is_some() => (Role::Index, Type::Ulint, "index"),
        None if !has_time && stamp::parse(text).is_some() => (Role::Time, Type::Time, "time"),
        _ => return,
    };
    records.columns[0] = Column::new(name, role, ty);
}
