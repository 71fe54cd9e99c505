//! Finds a table's header below any title, and with it the delimiter.

use super::cells::{self, Cell};
use super::columns::Names;
use super::lines::{Line, Lines};
use super::value::parse_bool;
use crate::diagnostic::{Code, Diagnostic, Result};

const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// How many lines of text, comments aside, may stand above the header.
const MAX_TITLE_LINES: usize = 100;

pub struct Header {
    pub line: Line,
    pub delimiter: u8,
    pub cells: Vec<Cell>,
    /// How many cells name something, and how many others are not empty.
    known: usize,
    unknown: usize,
}

impl Header {
    /// Takes the lines up to and including the header. If no line names only what the diagram has,
    /// the likeliest one is given, so that its errors can be told.
    pub fn find(lines: &mut Lines, names: &Names) -> Result<Header> {
        let (mut line, mut stated, mut best, mut tried) = (Line::default(), None, None::<Header>, 0);
        while tried < MAX_TITLE_LINES && lines.advance(&mut line)? {
            if let Some(delimiter) = stated_delimiter(&line.text) {
                stated = Some(delimiter);
                continue;
            }
            refuse_binary(lines, &line)?;
            let Some(header) = Header::guess(&line, stated, names) else { continue };
            if header.is_whole() && !header.is_title(lines, stated, names)? {
                return Ok(header);
            }
            // Rows of values are never passed over in search of a header.
            if header.is_values() && header.cells.len() > 1 {
                return best.ok_or_else(|| no_header(lines, names).at(&lines.span(&line, 0..line.text.len())).into());
            }
            if best.as_ref().is_none_or(|best| header.rank() > best.rank()) {
                best = Some(header);
            }
            tried += 1;
        }
        best.ok_or_else(|| no_header(lines, names).into())
    }

    /// The line, split by the delimiter that makes most sense of it; `None` if it holds nothing.
    fn guess(line: &Line, stated: Option<u8>, names: &Names) -> Option<Header> {
        if cells::is_comment(&line.text) {
            return None;
        }
        let delimiters = stated.as_ref().map_or(&DELIMITERS[..], std::slice::from_ref);
        let splits = delimiters.iter().rev().map(|&delimiter| Header::split(line, delimiter, names));
        let best = splits.max_by_key(|header| (header.rank(), line.text.as_bytes().contains(&header.delimiter)));
        best.filter(|_| line.text.contains(|c: char| !c.is_whitespace() && !",;|\"".contains(c)))
    }

    fn split(line: &Line, delimiter: u8, names: &Names) -> Header {
        let mut cells = Vec::new();
        // A title may hold a stray quote. In the header, one leaves a name that is unknown.
        let _ = cells::split(&line.text, delimiter, &mut cells);
        let texts = || cells.iter().map(|cell| &line.text[cell.clone()]).filter(|text| !text.is_empty());
        let known = texts().filter(|text| names.knows(text)).count();
        let unknown = texts().count() - known;
        Header { line: line.clone(), delimiter, cells, known, unknown }
    }

    fn rank(&self) -> (usize, usize) {
        (self.known, self.unknown)
    }

    fn is_whole(&self) -> bool {
        self.known > 0 && self.unknown == 0
    }

    fn is_values(&self) -> bool {
        let is_value =
            |text: &str| text.is_empty() || text.replace(',', ".").parse::<f64>().is_ok() || parse_bool(text).is_some();
        self.known == 0 && self.cells.iter().all(|cell| is_value(&self.line.text[cell.clone()]))
    }

    /// A title of one word may be a signal's name by chance. The header then follows it.
    fn is_title(&self, lines: &mut Lines, stated: Option<u8>, names: &Names) -> Result<bool> {
        if self.known > 1 {
            return Ok(false);
        }
        for skip in 0..MAX_TITLE_LINES {
            let Some(line) = lines.peek(skip)? else { break };
            match Header::guess(line, stated, names) {
                Some(next) if next.known > 1 => return Ok(true),
                Some(next) if next.is_values() => break,
                _ => {}
            }
        }
        Ok(false)
    }
}

/// Excel's `sep=;`.
fn stated_delimiter(line: &str) -> Option<u8> {
    let (key, rest) = line.trim_start_matches([' ', '"']).split_at_checked(4)?;
    rest.bytes()
        .next()
        .filter(|&byte| key.eq_ignore_ascii_case("sep=") && (byte.is_ascii_punctuation() || byte == b'\t'))
}

fn refuse_binary(lines: &Lines, line: &Line) -> Result<()> {
    if !line.text.contains('\0') {
        return Ok(());
    }
    let error = Diagnostic::new(Code::TableHeader, format!("`{}` is not a text file", lines.name()));
    Err(error.help("from a spreadsheet, save it as CSV").into())
}

fn no_header(lines: &Lines, names: &Names) -> Diagnostic {
    Diagnostic::new(Code::TableHeader, format!("`{}` has no header", lines.name()))
        .help(format!("start with a line that names the columns, such as `{}`", names.example()))
}
