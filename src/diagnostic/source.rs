//! Source text, and places in it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// A file after decoding, or text from elsewhere, such as a command-line option.
pub struct Source {
    /// As messages show it: a path, or `--watch`.
    pub name: String,
    pub text: String,
    /// The number of the first line of `text` in its file.
    pub first_line: usize,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Source> {
        Source::excerpt(name, 1, text)
    }

    /// Some lines of a file that is read as a stream.
    pub fn excerpt(name: impl Into<String>, first_line: usize, text: impl Into<String>) -> Arc<Source> {
        Arc::new(Source { name: name.into(), text: text.into(), first_line })
    }
}

/// A range of bytes in a source.
#[derive(Clone)]
pub struct Span {
    pub source: Arc<Source>,
    start: u32,
    end: u32,
}

impl Span {
    pub fn new(source: &Arc<Source>, range: Range<usize>) -> Span {
        let start = source.text.floor_char_boundary(range.start);
        let end = source.text.ceil_char_boundary(range.end).max(start);
        Span { source: Arc::clone(source), start: start as u32, end: end as u32 }
    }

    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.range()]
    }

    /// Both from 1; the column counts characters.
    pub fn line_column(&self) -> (usize, usize) {
        let before = &self.source.text[..self.start as usize];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        let line = self.source.first_line + before.bytes().filter(|&byte| byte == b'\n').count();
        (line, before[line_start..].chars().count() + 1)
    }
}

/// `file:line:column`.
impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (line, column) = self.line_column();
        write!(f, "{}:{line}:{column}", self.source.name)
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
