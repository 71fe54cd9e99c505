//! Splits a line into cells, keeping the place of each for messages.

use std::ops::Range;

/// Bytes of a line, without the quotes and spaces round them.
pub type Cell = Range<usize>;

/// The bytes of numbers and words. A table takes no branch to tell them.
const IS_PLAIN: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte < 128 {
        table[byte as usize] = matches!(byte, b'-'..=b':' | b'A'..=b'Z' | b'a'..=b'z');
        byte += 1;
    }
    table
};

/// Where a quote opens that the line does not close.
pub struct OpenQuote(pub usize);

/// Fills `cells`, leaving out empty ones at the end and a `# comment`. No delimiter within square
/// brackets counts, so that `layout[0, 1]` needs no quotes. In a cell that `is_text`, brackets, `#` and a
/// quote after its start mean nothing.
pub fn split(
    line: &str,
    delimiter: u8,
    is_text: impl Fn(usize) -> bool,
    cells: &mut Vec<Cell>,
) -> Result<(), OpenQuote> {
    cells.clear();
    let bytes = line.as_bytes();
    let (mut start, mut quote, mut bracket, mut end) = (0, None, false, bytes.len());
    // Nearly every cell has nothing to take off.
    let mut is_bare = true;
    for (at, &byte) in bytes.iter().enumerate() {
        if IS_PLAIN[usize::from(byte)] & (byte != delimiter) {
            continue;
        }
        let was_bare = std::mem::replace(&mut is_bare, false);
        match byte {
            b'"' if !is_text(cells.len()) || bytes[start..].trim_ascii_start().starts_with(b"\"") => {
                quote = quote.xor(Some(at))
            }
            _ if quote.is_some() => {}
            b'[' | b']' | b'#' if is_text(cells.len()) => {}
            b'[' | b']' => bracket = byte == b'[',
            b'#' if starts_comment(bytes, at, delimiter) => {
                end = at;
                break;
            }
            _ if byte == delimiter && !bracket => {
                cells.push(if was_bare { start..at } else { trim(line, start..at) });
                (start, is_bare) = (at + 1, true);
            }
            _ => {}
        }
    }
    cells.push(if is_bare { start..end } else { trim(line, start..end) });
    while cells.pop_if(|cell| cell.start == cell.end).is_some() {}
    quote.map_or(Ok(()), |at| Err(OpenQuote(at)))
}

/// A `#` that stands alone, unlike that of `16#FF` or `#N/A`.
fn starts_comment(bytes: &[u8], at: usize, delimiter: u8) -> bool {
    let after_gap = at > 0 && (bytes[at - 1] == b' ' || bytes[at - 1] == delimiter);
    after_gap && bytes.get(at + 1) == Some(&b' ')
}

fn trim(line: &str, cell: Cell) -> Cell {
    // Besides spaces: the zero-width kind, and the mark with which DOS ended a file.
    let is_blank = |c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}' | '\x1a');
    let text = line[cell].trim_matches(is_blank);
    // Spreadsheets keep text as it is when it is written `="007"` or `'007`.
    let quoted = text.strip_prefix("=\"").or(text.strip_prefix('"')).and_then(|rest| rest.strip_suffix('"'));
    let text = quoted.unwrap_or(text);
    let text = text.strip_prefix('\'').map_or(text, |rest| rest.strip_suffix('\'').unwrap_or(rest));
    let text = text.trim_matches(is_blank);
    let start = text.as_ptr().addr() - line.as_ptr().addr();
    start..start + text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(line: &str, delimiter: u8) -> Vec<&str> {
        let mut cells = Vec::new();
        assert!(split(line, delimiter, |_| false, &mut cells).is_ok());
        cells.into_iter().map(|cell| &line[cell]).collect()
    }

    #[test]
    fn quotes_and_spaces_are_taken_off() {
        assert_eq!(texts(" 1 , \"2,5\" ,,'7,=\"08\",\u{a0}x, ,", b','), ["1", "2,5", "", "7", "08", "x"]);
        assert_eq!(texts("a\t\t b[0, 1]", b'\t'), ["a", "", "b[0, 1]"]);
        assert!(matches!(split("1,\"2", b',', |_| false, &mut Vec::new()), Err(OpenQuote(2))));
    }

    #[test]
    fn a_hash_is_a_comment_only_where_it_cannot_be_a_value() {
        assert_eq!(texts("16#FF,T#5s,#N/A # it's \"late", b','), ["16#FF", "T#5s", "#N/A"]);
    }
}
