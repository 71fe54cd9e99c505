//! Finds a table's header below any title, and with it the delimiter.

use super::cells::{self, Cell};
use super::columns::Names;
use super::hash_row;
use super::lines::{Line, Lines};
use super::value::parse_bool;
use crate::diagnostic::{Code, Diagnostic, Result};

const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// How many lines of text, comments aside, may stand above the header.
const MAX_TITLE_LINES: usize = 100;
/// How much further to look for one, so as to name that limit and not some word of the title.
const MAX_SEARCHED_LINES: usize = 10_000;
/// How many lines a header with quoted names may span.
const MAX_HEADER_LINES: usize = 64;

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
        while tried <= MAX_TITLE_LINES && lines.advance(&mut line)? {
            if let Some(delimiter) = stated_delimiter(&line.text) {
                stated = Some(delimiter);
                continue;
            }
            refuse_binary(lines, &line)?;
            if let Some(header) = Header::spanning_lines(&line, lines, stated, names)? {
                return Ok(header);
            }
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
        if tried > MAX_TITLE_LINES && best.as_ref().is_none_or(|best| best.known < 2) {
            Header::refuse_long_title(lines, stated, names)?;
        }
        best.ok_or_else(|| no_header(lines, names).into())
    }

    /// A header whose quoted names have line ends in them, as `level` above `(m)` has in a spreadsheet.
    fn spanning_lines(first: &Line, lines: &mut Lines, stated: Option<u8>, names: &Names) -> Result<Option<Header>> {
        let is_open = |line: &Line| {
            DELIMITERS.iter().all(|&delimiter| cells::split(&line.text, delimiter, |_| false, &mut Vec::new()).is_err())
        };
        if !is_open(first) || hash_row::is_comment(&first.text, false) {
            return Ok(None);
        }
        let (mut joined, mut count) = (first.clone(), 0);
        while is_open(&joined)
            && count < MAX_HEADER_LINES
            && let Some(next) = lines.peek(count)?
        {
            joined.text.extend([" ", &next.text]);
            count += 1;
        }
        let header = Header::guess(&joined, stated, names).filter(|header| !is_open(&joined) && header.is_whole());
        for _ in (0..count).filter(|_| header.is_some()) {
            lines.advance(&mut joined)?;
        }
        Ok(header)
    }

    fn refuse_long_title(lines: &mut Lines, stated: Option<u8>, names: &Names) -> Result<()> {
        let mut line = Line::default();
        for _ in 0..MAX_SEARCHED_LINES {
            if !lines.advance(&mut line)? {
                break;
            }
            if Header::guess(&line, stated, names).is_some_and(|header| header.is_whole()) {
                let message = format!("the title above this header is beyond the limit of {MAX_TITLE_LINES} lines");
                let error = Diagnostic::new(Code::Limit, message).at(&lines.span(&line, 0..line.text.len()));
                return Err(error.help("shorten it, or start its lines with `#`").into());
            }
        }
        Ok(())
    }

    /// The line, split by the delimiter that makes most sense of it; `None` if it holds nothing.
    fn guess(line: &Line, stated: Option<u8>, names: &Names) -> Option<Header> {
        if hash_row::is_comment(&line.text, false) {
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
        let _ = cells::split(&line.text, delimiter, |_| false, &mut cells);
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

    /// How many cells are a name and no more.
    fn plain(&self, names: &Names) -> usize {
        let texts = self.cells.iter().map(|cell| &self.line.text[cell.clone()]);
        texts.filter(|text| names.knows_plainly(text) && !text.ends_with(')')).count()
    }

    /// A title such as `Motor`, `Motor (test 3)` or `Date,Time` may name columns by chance. A plainer
    /// header then follows it.
    fn is_title(&self, lines: &mut Lines, stated: Option<u8>, names: &Names) -> Result<bool> {
        let plain = self.plain(names);
        if plain > 1 {
            return Ok(false);
        }
        for skip in 0..MAX_TITLE_LINES {
            let Some(line) = lines.peek(skip)? else { break };
            match Header::guess(line, stated, names) {
                Some(next)
                    if (self.known == 1 && next.known > 1)
                        || next.plain(names) > plain.max(usize::from(!next.is_whole())) =>
                {
                    return Ok(true);
                }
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
