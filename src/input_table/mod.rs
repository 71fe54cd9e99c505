//! Input tables, read as a stream.
//!
//! Bytes become `lines`. The `header` gives the delimiter and the `columns`. Below it are `records` of
//! `cells`, which become `rows`: each cell a `value`, and each row, by the `clock`, a scan in a
//! `sequence`. This file gathers the rows of each scan.

mod cells;
mod clock;
mod columns;
mod decimal;
mod hash_row;
mod header;
mod layout;
mod lines;
mod number;
mod records;
mod rows;
mod sequence;
mod stamp;
#[cfg(test)]
pub mod tests;
mod units;
mod value;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use rustc_hash::FxHashMap;

pub use value::parse_bool;

use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result, counted};
use crate::load::text::unreadable;
use crate::netlist::{InputId, Netlist, NodeId};
use crate::runtime::Runtime;
use crate::value::Value;
use columns::Role;
use lines::Lines;
use rows::RowReader;

/// A file up to this size is read through when it is opened, so that its errors come before any scan.
const CHECKED_FIRST_BYTES: u64 = 1 << 20;

/// What to do with the columns that are named after outputs.
#[derive(Clone, Copy, PartialEq)]
pub enum OutputColumns {
    PassOver,
    /// Read them into [`Row::expected`].
    Expect,
}

#[derive(Clone)]
pub struct TableOptions {
    pub outputs: OutputColumns,
    /// The names of columns to pass over, whatever they hold.
    pub ignored: Vec<String>,
}

impl TableOptions {
    /// As `--inputs` reads a table.
    pub fn for_inputs(ignored: &[String]) -> TableOptions {
        TableOptions { outputs: OutputColumns::PassOver, ignored: ignored.to_vec() }
    }
}

impl From<OutputColumns> for TableOptions {
    fn from(outputs: OutputColumns) -> TableOptions {
        TableOptions { outputs, ignored: Vec::new() }
    }
}

/// What a table says of one scan. Empty cells are left out.
#[derive(Clone, Debug, Default)]
pub struct Row {
    pub scan: u64,
    pub line: usize,
    /// Each with its cell.
    pub inputs: Vec<(InputId, usize, Value)>,
    pub expected: Vec<Expected>,
}

/// The value that a cell of an output's node should have.
#[derive(Clone, Copy, Debug)]
pub struct Expected {
    /// For [`InputTable::column_name`].
    pub column: usize,
    pub node: NodeId,
    pub cell: usize,
    pub value: Value,
}

pub struct InputTable {
    reader: RowReader,
    /// The row that was handed out last.
    row: Row,
    /// The row after it, if `has_next`.
    next: Row,
    has_next: bool,
    /// The first row that overrode another of its scan, and how many have.
    folded: Option<(Diagnostic, usize)>,
    is_file: bool,
}

impl InputTable {
    pub fn open(path: &Path, netlist: &Netlist, options: impl Into<TableOptions>) -> Result<InputTable> {
        let (name, options) = (path.display().to_string(), options.into());
        let open = || -> Result<InputTable> {
            let file = File::open(path).map_err(|error| unreadable(&name, &error))?;
            InputTable::from_reader(&name, file, netlist, options.clone())
        };
        let size = path.metadata().ok().filter(|found| found.is_file()).map(|found| found.len());
        if size.is_some_and(|size| size <= CHECKED_FIRST_BYTES) && !path.starts_with("/dev") {
            let mut trial = open()?;
            while trial.next_row()?.is_some() {}
        }
        Ok(InputTable { is_file: size.is_some(), ..open()? })
    }

    /// Messages call the table `name`.
    pub fn from_reader(
        name: &str,
        reader: impl Read + Send + 'static,
        netlist: &Netlist,
        options: impl Into<TableOptions>,
    ) -> Result<InputTable> {
        let reader = RowReader::new(Lines::new(name, Box::new(reader)), netlist, &options.into())?;
        Ok(InputTable {
            reader,
            row: Row::default(),
            next: Row::default(),
            has_next: false,
            folded: None,
            is_file: false,
        })
    }

    /// As the header has it.
    pub fn column_name(&self, column: usize) -> &str {
        units::split(&self.reader.records.columns[column].name).0
    }

    /// The scan of the row that [`InputTable::next_row`] would give.
    pub fn next_scan(&mut self) -> Result<Option<u64>> {
        self.has_next = self.has_next || self.reader.read(&mut self.next)?;
        Ok(self.has_next.then_some(self.next.scan))
    }

    /// Each is for a later scan than the last: lines that fall in one scan come as one row.
    pub fn next_row(&mut self) -> Result<Option<&Row>> {
        let Some(scan) = self.next_scan()? else { return Ok(None) };
        std::mem::swap(&mut self.row, &mut self.next);
        self.has_next = false;
        while sequence::timing_column(&self.reader.records).is_some() && self.next_scan()? == Some(scan) {
            self.merge()?;
        }
        Ok(Some(&self.row))
    }

    /// Sets the inputs of the runtime's next scan, if it has a row. Earlier rows are set as well.
    pub fn feed(&mut self, runtime: &mut Runtime) -> Result<()> {
        let coming = runtime.scan_number() + 1;
        while self.row.scan < coming && self.next_scan()?.is_some_and(|scan| scan <= coming) {
            for &(input, cell, value) in self.next_row()?.iter().flat_map(|row| &row.inputs) {
                runtime.set_input(input, cell, value);
            }
        }
        Ok(())
    }

    /// Whether reading on may have to wait for another program to write.
    pub fn may_wait(&self) -> bool {
        !self.is_file && self.reader.records.lines.is_drained()
    }

    /// Those of the rows read so far.
    pub fn take_warnings(&mut self) -> Diagnostics {
        let mut warnings = std::mem::take(&mut self.reader.records.warnings);
        if let Some((first, count)) = self.folded.take() {
            warnings.push(first.note(format!("that happens to {} of this table", counted(count, "row"))));
        }
        warnings
    }

    /// Adds the next line to the row. A log may have several times within one scan, and the latest
    /// counts; but a scan's number, given twice, must not come with two values.
    fn merge(&mut self) -> Result<()> {
        let inputs =
            overlay(&mut self.row.inputs, &self.next.inputs, |(input, cell, value)| (Role::Input(input, cell), value));
        let outputs = overlay(&mut self.row.expected, &self.next.expected, |Expected { node, cell, value, .. }| {
            (Role::Output(node, cell), value)
        });
        let earlier = std::mem::replace(&mut self.row.line, self.next.line);
        self.has_next = false;
        let Some(role) = outputs.or(inputs) else { return Ok(()) };
        if let Some((_, count)) = &mut self.folded {
            *count += 1;
            return Ok(());
        }
        let records = &self.reader.records;
        let place = records.place_of(role).unwrap_or(0);
        let (scan, name) = (self.row.scan, self.column_name(place));
        if records.place_of(Role::Scan).is_some() {
            let message = format!("scan {scan} is repeated, with another value for `{name}`");
            return Err(records.error(Code::TableRow, place, message).into());
        }
        let fate = if outputs.is_some() { "is never judged" } else { "never takes effect" };
        let message = format!("this row falls in scan {scan}, as line {earlier} does, whose `{name}` {fate}");
        let is_bare = |time: usize| records.columns[time].unit.is_none() && rows::is_numeric(records.text(time));
        let help = match records.place_of(Role::Time).is_some_and(is_bare) {
            true => "a bare time is milliseconds; for seconds, name the column `time (s)`",
            false => "the latest row of a scan counts; a shorter `cycle` gives each its own",
        };
        self.folded = Some((records.error(Code::FoldedRows, place, message).help(help), 1));
        Ok(())
    }
}

/// Puts later cells in the place of earlier ones. Gives the first column whose value that changes.
fn overlay<T: Copy>(earlier: &mut Vec<T>, later: &[T], parts: impl Fn(T) -> (Role, Value)) -> Option<Role> {
    let places: FxHashMap<Role, usize> = earlier.iter().map(|&cell| parts(cell).0).zip(0..).collect();
    let mut changed = None;
    for &cell in later {
        let (role, value) = parts(cell);
        match places.get(&role) {
            Some(&place) if parts(std::mem::replace(&mut earlier[place], cell)).1 != value => {
                changed = changed.or(Some(role))
            }
            Some(_) => {}
            None => earlier.push(cell),
        }
    }
    changed
}
