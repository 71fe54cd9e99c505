//! Reads the lines below the header, one at a time, into typed rows.

use super::cells::{self, Cell, OpenQuote};
use super::columns::{Column, Names, Role, brief};
use super::decimal::{self, DecimalMarks, Doubt};
use super::header::Header;
use super::lines::{Line, Lines};
use super::number::Mark;
use super::{Expected, OutputColumns, Row, value};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::netlist::Netlist;
use crate::value::{Type, Value};

/// How many lines ahead to look for a number that shows the decimal mark.
const LOOK_AHEAD: usize = 1_000;

pub struct RowReader {
    pub lines: Lines,
    pub columns: Vec<Column>,
    pub warnings: Diagnostics,
    delimiter: u8,
    marks: DecimalMarks,
    /// The table has one column and no delimiter, so a comma is part of a number.
    undivided: bool,
    cycle: u64,
    line: Line,
    cells: Vec<Cell>,
    /// The scan, time and line of the row before.
    previous: (u64, i64, usize),
    /// The first empty row below a row of values.
    empty_row: Option<Line>,
    warned: bool,
}

impl RowReader {
    pub fn new(mut lines: Lines, netlist: &Netlist, outputs: OutputColumns) -> Result<RowReader> {
        let names = Names::new(netlist);
        let header = Header::find(&mut lines, &names)?;
        Ok(RowReader {
            columns: names.columns(&header, &lines, outputs)?,
            lines,
            warnings: Diagnostics::default(),
            delimiter: header.delimiter,
            marks: DecimalMarks::new(header.delimiter),
            undivided: !header.line.text.as_bytes().contains(&header.delimiter),
            cycle: netlist.cycle.unsigned_abs(),
            line: header.line,
            cells: Vec::new(),
            previous: (0, 0, 0),
            empty_row: None,
            warned: false,
        })
    }

    pub fn has_column(&self, role: Role) -> bool {
        self.columns.iter().any(|column| column.role == role)
    }

    /// Fills `row` from the next line that holds anything. Gives `false` at the end.
    pub fn read(&mut self, row: &mut Row) -> Result<bool> {
        if !self.next_line()? {
            return Ok(false);
        }
        row.line = self.line.number;
        row.inputs.clear();
        row.expected.clear();
        let (mut scan, mut time) = (None, None);
        for place in 0..self.cells.len() {
            if self.cells[place].is_empty() {
                continue;
            }
            match self.columns.get(place).map_or(Role::Unnamed, |column| column.role) {
                Role::Scan => scan = Some((self.value(place)?.bits(), place)),
                Role::Time => time = Some((self.value(place)?.bits().cast_signed(), place)),
                Role::Input(input, cell) => row.inputs.push((input, cell, self.value(place)?)),
                Role::Output(node, cell) => {
                    row.expected.push(Expected { column: place, node, cell, value: self.value(place)? });
                }
                Role::PassedOver => {}
                Role::Unnamed => return Err(self.stray(place)),
            }
        }
        row.scan = self.scan_of(scan, time)?;
        self.previous = (row.scan, time.map_or(self.previous.1, |(time, _)| time), row.line);
        Ok(true)
    }

    /// An error at a cell of the line that was read last.
    pub fn error(&self, code: Code, place: usize, message: String) -> Diagnostic {
        let end = self.line.text.len();
        Diagnostic::new(code, message)
            .at(&self.lines.span(&self.line, self.cells.get(place).cloned().unwrap_or(end..end)))
    }

    fn next_line(&mut self) -> Result<bool> {
        while self.lines.advance(&mut self.line)? {
            if cells::is_comment(&self.line.text) {
                continue;
            }
            if self.undivided {
                self.line.text.truncate(self.line.text.trim_end_matches([',', ';', ' ']).len());
            }
            if let Err(OpenQuote(at)) = cells::split(&self.line.text, self.row_delimiter(), &mut self.cells) {
                let error = Diagnostic::new(Code::TableRow, "this quote is not closed on its line");
                return Err(error.at(&self.lines.span(&self.line, at..at + 1)).into());
            }
            if !self.cells.is_empty() {
                return Ok(true);
            }
            if self.empty_row.is_none() && self.previous.0 > 0 {
                self.empty_row = Some(self.line.clone());
            }
        }
        Ok(false)
    }

    fn row_delimiter(&self) -> u8 {
        if self.undivided { b'\t' } else { self.delimiter }
    }

    fn value(&mut self, place: usize) -> Result<Value> {
        let (cell, ty) = (self.cells[place].clone(), self.columns[place].ty);
        if let Some(value) = value::parse_simple(&self.line.text[cell.clone()], ty) {
            return Ok(value);
        }
        let mark = self.decimal_mark(place)?;
        let text = &self.line.text[cell];
        value::parse(text, ty, mark).map_err(|help| {
            let (text, Column { name, role, .. }) = (brief(text), &self.columns[place]);
            let error = |message| self.error(Code::TableValue, place, message);
            match role {
                Role::Scan => error(format!("`{text}` is not the number of a scan")).help("scans count from 1").into(),
                _ => error(format!("`{text}` does not fit `{name}`, whose type is {ty}")).help(help).into(),
            }
        })
    }

    fn decimal_mark(&mut self, place: usize) -> Result<Mark> {
        let (cell, ty) = (self.cells[place].clone(), self.columns[place].ty);
        let text = &self.line.text[cell.clone()];
        if !is_numeric(text) {
            return Ok(Mark::Point);
        }
        let whole = !ty.is_real() && ty != Type::Time;
        if self.marks.needs_evidence(text) {
            self.look_ahead()?;
        }
        let text = &self.line.text[cell];
        let by_custom = self.marks.needs_evidence(text);
        let chosen = self.marks.choose(text, self.line.number, whole);
        let report = |code, doubt: Doubt| self.error(code, place, doubt.message).help(doubt.help);
        let mark = chosen.map_err(|doubt| report(Code::AmbiguousNumber, doubt))?;
        if by_custom {
            let warning = report(Code::AssumedMark, decimal::assumption(text, mark));
            self.warnings.push(warning);
        }
        Ok(mark)
    }

    fn look_ahead(&mut self) -> Result<()> {
        let (delimiter, mut cells) = (self.row_delimiter(), Vec::new());
        let mut learn = |line: &Line| {
            if !cells::is_comment(&line.text) && cells::split(&line.text, delimiter, &mut cells).is_ok() {
                let numbers = cells.iter().map(|cell| &line.text[cell.clone()]).filter(|text| is_numeric(text));
                numbers.for_each(|text| self.marks.learn(text, line.number));
            }
        };
        learn(&self.line);
        for skip in 0..LOOK_AHEAD {
            let Some(line) = self.lines.peek(skip)? else { break };
            learn(line);
        }
        Ok(())
    }

    fn stray(&self, place: usize) -> Diagnostics {
        let text = brief(&self.line.text[self.cells[place].clone()]);
        let help = match self.delimiter {
            b',' => "name the column in the header; a number with a decimal comma needs quotes",
            _ => "name the column in the header",
        };
        self.error(Code::TableRow, place, format!("`{text}` is in a column that has no name")).help(help).into()
    }

    /// Each of `scan` and `time` comes with its column.
    fn scan_of(&mut self, scan: Option<(u64, usize)>, time: Option<(i64, usize)>) -> Result<u64> {
        let (last_scan, last_time, last_line) = self.previous;
        let error = |place, message: String| Err(self.error(Code::TableRow, place, message).into());
        let scan_at = |time: i64| time.unsigned_abs().div_ceil(self.cycle) + 1;
        match (scan, time) {
            (Some((0, place)), _) => error(place, "there is no scan 0: scans count from 1".into()),
            (_, Some((..0, place))) => error(place, "this time is negative, and scan 1 is at time 0".into()),
            (Some((scan, place)), _) if scan < last_scan => {
                error(place, format!("scan {scan} is out of order: line {last_line} is for scan {last_scan}"))
            }
            (Some((scan, _)), Some((time, place))) if scan != scan_at(time) => {
                error(place, format!("this is the time of scan {}, in the row of scan {scan}", scan_at(time)))
            }
            (Some((scan, _)), _) => Ok(scan),
            (None, Some((time, place))) if time < last_time || scan_at(time) < last_scan => {
                error(place, format!("this time is out of order: line {last_line} has a later one"))
            }
            (None, Some((time, _))) => Ok(scan_at(time)),
            (None, None) => match self.columns.iter().position(|column| matches!(column.role, Role::Scan | Role::Time))
            {
                Some(place) => error(place, format!("this row has no `{}`", self.columns[place].name)),
                None => {
                    self.warn_of_empty_row();
                    Ok(last_scan + 1)
                }
            },
        }
    }

    /// Where rows are counted, an empty one might have been meant as a scan.
    fn warn_of_empty_row(&mut self) {
        if let Some(line) = self.empty_row.as_ref().filter(|_| !self.warned) {
            let warning = Diagnostic::new(Code::EmptyRow, "empty rows are passed over, and do not count as scans")
                .at(&self.lines.span(line, 0..line.text.len()))
                .help("for a scan in which nothing changes, add a `scan` column");
            self.warnings.push(warning);
            self.warned = true;
        }
    }
}

/// Whether it is made like a number, and not like a word or a duration.
fn is_numeric(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_digit() || ".,+-eE_' \u{a0}\u{202f}’−".contains(c))
}
