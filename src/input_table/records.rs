//! Finds the rows below the header, and splits each into cells. A quoted cell may span lines.

use super::cells::{self, Cell, OpenQuote};
use super::columns::{Column, Role};
use super::header::Header;
use super::lines::{Line, Lines, MAX_LINE_BYTES};
use super::number::Mark;
use super::{hash_row, value};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};

const MAX_LINES_IN_A_CELL: usize = 1_000;

pub struct Records {
    pub lines: Lines,
    pub columns: Vec<Column>,
    pub warnings: Diagnostics,
    pub delimiter: u8,
    /// The row that was read last, with all its lines.
    pub line: Line,
    pub cells: Vec<Cell>,
    /// The first empty row since this was last cleared.
    pub empty_row: Option<Line>,
    /// The table has one column and no delimiter, so a comma is part of a number.
    undivided: bool,
}

impl Records {
    pub fn new(lines: Lines, header: Header, columns: Vec<Column>) -> Records {
        let undivided = !header.line.text.as_bytes().contains(&header.delimiter);
        let (warnings, delimiter, line) = (Diagnostics::default(), header.delimiter, header.line);
        Records { lines, columns, warnings, delimiter, line, cells: Vec::new(), empty_row: None, undivided }
    }

    pub fn text(&self, place: usize) -> &str {
        self.cells.get(place).map_or("", |cell| &self.line.text[cell.clone()])
    }

    pub fn place_of(&self, role: Role) -> Option<usize> {
        self.columns.iter().position(|column| column.role == role)
    }

    /// Puts a diagnostic at a cell of the row that was read last.
    pub fn locate(&self, diagnostic: Diagnostic, place: usize) -> Diagnostic {
        let end = self.line.text.len();
        diagnostic.at(&self.lines.span(&self.line, self.cells.get(place).cloned().unwrap_or(end..end)))
    }

    pub fn error(&self, code: Code, place: usize, message: impl Into<String>) -> Diagnostic {
        self.locate(Diagnostic::new(code, message), place)
    }

    /// Moves to the next row that holds anything. Gives `false` at the end.
    pub fn advance(&mut self) -> Result<bool> {
        while self.lines.advance(&mut self.line)? {
            if hash_row::is_comment(&self.line.text, self.columns.len() == 1) {
                self.pass_comment()?;
                continue;
            }
            if self.undivided {
                self.line.text.truncate(self.line.text.trim_end_matches([',', ';', ' ']).len());
            }
            if let Err(OpenQuote(at)) = self.split() {
                self.close_quote(at)?;
            }
            if !self.cells.is_empty() {
                return Ok(true);
            }
            self.empty_row.get_or_insert_with(|| self.line.clone());
        }
        Ok(false)
    }

    /// The texts of the cells that are read, in this row and up to `count` lines below, each with its line.
    pub fn look_ahead(&mut self, count: usize, mut visit: impl FnMut(&str, usize)) -> Result<()> {
        let (delimiter, columns, mut cells) = (self.row_delimiter(), &self.columns, Vec::new());
        let mut look = |line: &Line| {
            let is_text = |place| is_ignored(columns, place);
            if !hash_row::is_comment(&line.text, false)
                && cells::split(&line.text, delimiter, is_text, &mut cells).is_ok()
            {
                let read = cells.iter().enumerate().filter(|&(place, _)| !is_text(place));
                read.for_each(|(_, cell)| visit(&line.text[cell.clone()], line.number));
            }
        };
        look(&self.line);
        for skip in 0..count {
            let Some(line) = self.lines.peek(skip)? else { break };
            look(line);
        }
        Ok(())
    }

    fn row_delimiter(&self) -> u8 {
        if self.undivided { b'\t' } else { self.delimiter }
    }

    fn split(&mut self) -> std::result::Result<(), OpenQuote> {
        cells::split(&self.line.text, self.row_delimiter(), |place| is_ignored(&self.columns, place), &mut self.cells)
    }

    /// Adds lines to the row until the quote at `at`, and any that opens after it, is closed.
    fn close_quote(&mut self, at: usize) -> Result<()> {
        let (first_length, mut next) = (self.line.text.len(), Line::default());
        for _ in 1..MAX_LINES_IN_A_CELL {
            if self.line.text.len() > MAX_LINE_BYTES || !self.lines.advance(&mut next)? {
                break;
            }
            self.line.text.extend(["\n", &next.text]);
            if next.text.contains('"') && self.split().is_ok() {
                // Two stray quotes must not swallow the rows between them.
                let text = &self.line.text;
                let is_quoted = |cell: &Cell| {
                    text[..cell.start].trim_end().ends_with('"') && text[cell.end..].trim_start().starts_with('"')
                };
                if self.cells.iter().all(|cell| !text[cell.clone()].contains('\n') || is_quoted(cell)) {
                    return Ok(());
                }
                break;
            }
        }
        self.line.text.truncate(first_length);
        let error =
            Diagnostic::new(Code::TableRow, "this quote is not closed").at(&self.lines.span(&self.line, at..at + 1));
        Err(error.note(format!("a quoted cell may have up to {MAX_LINES_IN_A_CELL} lines")).into())
    }

    /// Takes all lines of a comment that a spreadsheet has quoted, and warns of one that may be data.
    fn pass_comment(&mut self) -> Result<()> {
        let is_open = |line: &Line| line.text.starts_with('"') && line.text.matches('"').count() % 2 == 1;
        if is_open(&self.line) {
            return self.close_quote(0);
        }
        if self.warnings.0.iter().all(|warning| warning.code != Code::HashRow) && self.may_be_data() {
            let warning =
                Diagnostic::new(Code::HashRow, "this row is passed over as a comment, since it starts with `#`");
            let help = "if it is data, mend its first cell; if it is a comment, put a space after the `#`";
            self.warnings.push(warning.at(&self.lines.span(&self.line, 0..self.line.text.len())).help(help));
        }
        Ok(())
    }

    /// Whether a comment is one word that is no value, followed by numbers: a row that was commented
    /// out starts with a value. Free text may start with anything.
    fn may_be_data(&self) -> bool {
        let Some(((cell, rest), first)) = hash_row::first_cell(&self.line.text).zip(self.columns.first()) else {
            return false;
        };
        let mut others = rest.split(char::from(self.delimiter)).map(|cell| cell.trim_matches([' ', '"']));
        let has_number = others.any(|cell| cell.replace(',', ".").parse::<f64>().is_ok());
        let is_word = cell.starts_with(char::is_alphabetic) && !cell.contains(' ');
        match first.role {
            _ if self.columns.len() == 1 => cell.len() > 1 && cell.bytes().all(|byte| byte == b'#'),
            Role::Ignored => has_number && !cell.starts_with(' '),
            _ => has_number && is_word && value::parse(cell, first.ty, Mark::Point).is_err(),
        }
    }
}

fn is_ignored(columns: &[Column], place: usize) -> bool {
    columns.get(place).is_some_and(|column| column.role == Role::Ignored)
}
