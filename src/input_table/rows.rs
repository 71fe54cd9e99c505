//! Reads the records below the header, one at a time, into typed rows.

use super::clock::{Clock, Reading};
use super::columns::{Column, Names, Role, brief};
use super::decimal::{self, DecimalMarks, Doubt};
use super::header::Header;
use super::lines::Lines;
use super::number::Mark;
use super::records::Records;
use super::sequence::Sequence;
use super::{Expected, Row, TableOptions, layout, stamp, value};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::netlist::Netlist;
use crate::value::{Type, Value};

/// How many lines ahead to look for a number that shows the decimal mark.
const LOOK_AHEAD: usize = 1_000;

pub struct RowReader {
    pub records: Records,
    marks: DecimalMarks,
    clock: Clock,
    sequence: Sequence,
    has_started: bool,
}

impl RowReader {
    pub fn new(mut lines: Lines, netlist: &Netlist, options: &TableOptions) -> Result<RowReader> {
        let names = Names::new(netlist, options);
        let header = Header::find(&mut lines, &names)?;
        let (columns, marks) =
            (names.columns(&header.line, &header.cells, &lines)?, DecimalMarks::new(header.delimiter));
        let (records, sequence) = (Records::new(lines, header, columns), Sequence::new(netlist.cycle));
        Ok(RowReader { records, marks, clock: Clock::default(), sequence, has_started: false })
    }

    /// Fills `row` from the next line that holds anything. Gives `false` at the end.
    pub fn read(&mut self, row: &mut Row) -> Result<bool> {
        let is_first = !std::mem::replace(&mut self.has_started, true);
        if !self.records.advance()? || (is_first && !self.start()?) {
            return Ok(false);
        }
        row.line = self.records.line.number;
        row.inputs.clear();
        row.expected.clear();
        let (mut scan, mut time_at) = (None, None);
        for place in 0..self.records.cells.len() {
            if self.records.cells[place].is_empty() {
                continue;
            }
            match self.records.columns.get(place).map_or(Role::Unnamed, |column| column.role) {
                Role::Scan => scan = Some((self.value(place)?.bits(), place)),
                Role::Time => time_at = Some(place),
                Role::Input(input, cell) => row.inputs.push((input, cell, self.value(place)?)),
                Role::Output(node, cell) => {
                    row.expected.push(Expected { column: place, node, cell, value: self.value(place)? });
                }
                Role::Index if self.sequence.takes_index(&self.records, place) => {}
                Role::Date | Role::PassedOver | Role::Ignored => {}
                Role::Unnamed if self.records.text(place).starts_with("# ") => {}
                Role::Unnamed | Role::Index => return Err(self.stray(place)),
            }
        }
        let time = time_at.map(|place| self.time(place, scan.map(|(scan, _)| scan), is_first)).transpose()?;
        row.scan = self.sequence.scan_of(&mut self.records, scan, time.zip(time_at))?;
        Ok(true)
    }

    /// Moves on to the first row of values, if there is one.
    fn start(&mut self) -> Result<bool> {
        if layout::take_units(&mut self.records) && !self.records.advance()? {
            return Ok(false);
        }
        layout::warn_of_other_units(&mut self.records);
        layout::settle_first_column(&mut self.records);
        self.records.empty_row = None;
        Ok(true)
    }

    fn time(&mut self, place: usize, scan: Option<u64>, is_first: bool) -> Result<i64> {
        let reading = self.reading(place)?;
        if let Some(warning) = Clock::doubt(reading).filter(|_| is_first && scan.is_none()) {
            self.records.warnings.push(self.records.locate(warning, place));
        }
        let start = scan.map_or(0, |scan| self.sequence.time_of(scan));
        Ok(self.clock.elapsed(reading, start).map_err(|error| self.records.locate(error, place))?)
    }

    fn reading(&mut self, place: usize) -> Result<Reading> {
        let (records, text) = (&self.records, self.records.text(place));
        if let Some(date) = records.place_of(Role::Date) {
            let whole = format!("{} {text}", records.text(date));
            let error = || records.error(Code::TableValue, date, format!("`{}` is not a date and time", brief(&whole)));
            return Ok(Reading::Dated(
                stamp::parse(&whole).ok_or_else(|| error().help("write 2026-03-01 and 08:00:00"))?,
            ));
        }
        let (has_colon, is_number) = (text.contains(':'), is_numeric(text));
        if text.matches(['-', '/', '.', ' ']).count() >= 2
            && let Some(stamp) = stamp::parse(text)
        {
            return Ok(Reading::Dated(stamp));
        }
        if has_colon && let Some(time) = stamp::twelve_hour_time(text) {
            return Ok(Reading::TimeOfDay(time));
        }
        let time = i128::from(self.value(place)?.bits().cast_signed());
        let column = &self.records.columns[place];
        Ok(match (has_colon, is_number) {
            (true, _) if column.is_stamp() => Reading::TimeOfDay(time),
            (true, _) => Reading::Hours(time),
            (_, true) if column.unit.is_none() => Reading::Bare(time),
            _ => Reading::Duration(time),
        })
    }

    #[inline(always)]
    fn value(&mut self, place: usize) -> Result<Value> {
        let (Column { ty, unit, .. }, text) = (&self.records.columns[place], self.records.text(place));
        let simple = match ty {
            Type::Real | Type::Lreal if !self.marks.takes_point(text) => None,
            Type::Time if unit.is_some() => None,
            _ => value::parse_simple(text, *ty),
        };
        let ty = *ty;
        Ok(Value::new(
            ty,
            match simple {
                Some(bits) => bits,
                None => self.any_value(place)?.bits(),
            },
        ))
    }

    fn any_value(&mut self, place: usize) -> Result<Value> {
        let Column { ty, ref unit, .. } = self.records.columns[place];
        let is_scaled = ty == Type::Time && unit.is_some() && is_numeric(self.records.text(place));
        let mark = self.decimal_mark(place)?;
        let (text, Column { name, role, unit, .. }) = (self.records.text(place), &self.records.columns[place]);
        let parsed = match unit {
            Some(unit) if is_scaled => value::time_in(text, unit, mark),
            _ => value::parse(text, ty, mark),
        };
        parsed.map_err(|help| {
            let error = |message: String| self.records.error(Code::TableValue, place, message);
            let misfit = || error(format!("`{}` does not fit `{name}`, whose type is {ty}", brief(text)));
            Diagnostics::from(match role {
                Role::Scan => {
                    error(format!("`{}` is not the number of a scan", brief(text))).help("scans count from 1")
                }
                Role::Time => misfit().help(help).note("a date is written 2026-03-01 08:00:00, and a unit `time (ns)`"),
                _ => misfit().help(help),
            })
        })
    }

    fn decimal_mark(&mut self, place: usize) -> Result<Mark> {
        let (text, ty) = (self.records.text(place), self.records.columns[place].ty);
        if !is_numeric(text) {
            return Ok(Mark::Point);
        }
        let whole = !ty.is_real() && ty != Type::Time;
        if self.marks.needs_evidence(text) {
            self.records.look_ahead(LOOK_AHEAD, |text, line| {
                if is_numeric(text) && stamp::parse(text).is_none() {
                    self.marks.learn(text, line);
                }
            })?;
        }
        let text = self.records.text(place);
        let by_custom = self.marks.needs_evidence(text);
        let chosen = self.marks.choose(text, self.records.line.number, whole);
        let report =
            |code, doubt: Doubt| -> Diagnostic { self.records.error(code, place, doubt.message).help(doubt.help) };
        let mark = chosen.map_err(|doubt| report(Code::AmbiguousNumber, doubt))?;
        if by_custom {
            let warning = report(Code::AssumedMark, decimal::assumption(text, mark));
            self.records.warnings.push(warning);
        }
        Ok(mark)
    }

    fn stray(&self, place: usize) -> Diagnostics {
        let help = match self.records.delimiter {
            _ if place == 0 => "name the column in the header; only row numbers or dates need no name",
            b',' => "name the column in the header; a number with a decimal comma needs quotes",
            _ => "name the column in the header",
        };
        let message = format!("`{}` is in a column that has no name", brief(self.records.text(place)));
        self.records.error(Code::TableRow, place, message).help(help).into()
    }
}

/// Whether it is made like a number, and not like a word or a duration.
pub fn is_numeric(text: &str) -> bool {
    text.chars()
        .all(|c| matches!(c, '0'..='9' | '+'..='.' | 'e' | 'E' | '_' | '\'' | ' ' | '\u{a0}' | '\u{202f}' | '’' | '−'))
}
