//! `vectors`: a table whose input columns drive the diagram, and whose output columns are expected.

use std::io::{Cursor, Read};

use super::bench::Bench;
use super::condition::{equation, matches};
use super::failure::{Failure, Progress, Stop};
use super::folder::Folder;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result, Source, Span};
use crate::input_table::{Expected, InputTable, OutputColumns, Row, TableOptions};
use crate::load::text::unreadable;
use crate::runtime::{Event, Runtime};
use crate::syntax::Text;
use crate::syntax::testing::{StepDecl, TestDecl, bad_test};

const MAX_MISSES: usize = 16;

pub struct Vectors {
    table: InputTable,
    name: String,
    /// Where the test names it, as long as nothing is known to judge its scans.
    unjudged: Option<Span>,
    has_ended: bool,
}

impl Vectors {
    pub fn open(folder: &Folder, test: &TestDecl, written: &Text, runtime: &mut Runtime) -> Result<Vectors> {
        let (name, reader): (String, Box<dyn Read + Send>) = if let Some(relative) = &file_of(written) {
            let name = folder.path(relative).display().to_string();
            let reader = folder.open(relative).map_err(|error| unreadable(&name, &error).at(&written.span))?;
            (name, reader)
        } else {
            (written.span.source.name.clone(), Box::new(Cursor::new(in_place(written))))
        };
        let ignored = test.ignore.iter().map(ToString::to_string).collect();
        let options = TableOptions { outputs: OutputColumns::Expect, ignored };
        let mut table = InputTable::from_reader(&name, reader, runtime.netlist(), options)?;
        if table.next_scan()?.is_none() {
            return Err(bad_test(&written.span, "this table has no rows", "add a row for each scan to judge").into());
        }
        runtime.netlist().outputs().iter().for_each(|output| runtime.observe(output.node));
        let is_judged =
            !runtime.netlist().rules.is_empty() || test.snapshot.is_some() || test.steps.iter().any(StepDecl::judges);
        Ok(Vectors { table, name, unjudged: (!is_judged).then(|| written.span.clone()), has_ended: false })
    }

    /// The table's scan 1 is the next scan of the bench.
    pub fn play(&mut self, bench: &mut Bench, tolerance: f64) -> Progress {
        let before = bench.runtime.scan_number();
        while let Some(row) = self.table.next_row()? {
            self.unjudged.take_if(|_| !row.expected.is_empty());
            bench.run_up_to(before.saturating_add(row.scan))?;
            row.inputs.iter().for_each(|&(input, cell, value)| bench.apply(Event::set(input, cell, value)));
            bench.run(1)?;
            let first_miss = misses(row, &bench.runtime, tolerance).next();
            if let Some(miss) = first_miss {
                let netlist = bench.runtime.netlist();
                bench.missed = netlist.signal_at(miss.node).map(|output| (netlist.cell_path(output, miss.cell), 0));
                let row = row.clone();
                return Err(Stop::Failed(self.failure(&row, &bench.runtime, tolerance)));
            }
        }
        self.has_ended = true;
        Ok(())
    }

    /// Reads every row, for its errors.
    pub fn check(&mut self) -> Result<()> {
        while let Some(row) = self.table.next_row()? {
            self.unjudged.take_if(|_| !row.expected.is_empty());
        }
        self.has_ended = true;
        Ok(())
    }

    pub fn warnings(&mut self) -> Diagnostics {
        let mut warnings = self.table.take_warnings();
        if let Some(span) = self.unjudged.take_if(|_| self.has_ended) {
            let warning =
                Diagnostic::new(Code::NothingToJudge, "these vectors expect no value, so the test cannot fail");
            warnings.push(warning.at(&span).help("fill in a column for an output, or add a `snapshot` or an `always`"));
        }
        warnings
    }

    fn failure(&self, row: &Row, runtime: &Runtime, tolerance: f64) -> Failure {
        let mut lines = misses(row, runtime, tolerance).take(MAX_MISSES).map(|expected| {
            let wanted = equation(self.table.column_name(expected.column), expected.value, tolerance);
            format!("expected {wanted}, found {}", runtime.read(expected.node, expected.cell))
        });
        let span = Span::new(&Source::excerpt(&self.name, row.line, ""), 0..0);
        let message = lines.next().unwrap_or_default();
        Failure { scan: Some(runtime.scan_number()), span, message, details: lines.collect() }
    }
}

/// The path of a table, unless it is written in the test.
pub fn file_of(written: &Text) -> Option<String> {
    // A path typed on Windows must work in CI too.
    Some(written.value.trim().replace('\\', "/")).filter(|path| !path.contains('\n'))
}

fn misses<'a>(row: &'a Row, runtime: &'a Runtime, tolerance: f64) -> impl Iterator<Item = &'a Expected> {
    row.expected.iter().filter(move |wanted| !matches(runtime.read(wanted.node, wanted.cell), wanted.value, tolerance))
}

/// A table written in the test, moved to where it stands in the file, so that messages give that place.
fn in_place(table: &Text) -> String {
    let text = table.value.trim_start();
    let start = table.value.len() - text.len();
    let (line, column) = table.span_of(start..start + 1).line_column();
    let rows = text.lines().map(|row| format!("{}{row}\n", " ".repeat(column - 1)));
    std::iter::once("\n".repeat(line - 1)).chain(rows).collect()
}
