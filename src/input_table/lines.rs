//! A stream as numbered lines, with a look at those ahead.

use std::collections::VecDeque;
use std::io::{BufRead, Read};
use std::ops::Range;

use crate::diagnostic::{Code, Diagnostic, Result, Source, Span};
use crate::load::text::{TextReader, unreadable};

pub const MAX_LINE_BYTES: usize = 256 << 20;

#[derive(Clone, Default)]
pub struct Line {
    /// From 1.
    pub number: usize,
    pub text: String,
}

pub struct Lines {
    name: String,
    reader: TextReader<Box<dyn Read + Send>>,
    count: usize,
    /// Lines that have been looked at and not yet taken.
    ahead: VecDeque<Line>,
}

impl Lines {
    pub fn new(name: &str, bytes: Box<dyn Read + Send>) -> Lines {
        Lines { name: name.into(), reader: TextReader::new(bytes), count: 0, ahead: VecDeque::new() }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn span(&self, line: &Line, range: Range<usize>) -> Span {
        Span::new(&Source::excerpt(&self.name, line.number, &line.text), range)
    }

    /// Takes the next line, reusing the memory of `line`. Gives `false` at the end.
    pub fn advance(&mut self, line: &mut Line) -> Result<bool> {
        match self.ahead.pop_front() {
            Some(next) => *line = next,
            None => return self.read(line),
        }
        Ok(true)
    }

    /// The line that follows `skip` others, which all stay to be taken.
    pub fn peek(&mut self, skip: usize) -> Result<Option<&Line>> {
        while self.ahead.len() <= skip {
            let mut line = Line::default();
            if !self.read(&mut line)? {
                break;
            }
            self.ahead.push_back(line);
        }
        Ok(self.ahead.get(skip))
    }

    /// Whether the next line has yet to come from the source.
    pub fn is_drained(&self) -> bool {
        self.ahead.is_empty() && !self.reader.pending().contains('\n')
    }

    fn read(&mut self, line: &mut Line) -> Result<bool> {
        line.text.clear();
        let is_line = loop {
            self.reader.fill().map_err(|error| unreadable(&self.name, &error))?;
            let text = self.reader.pending();
            let (end, len) = (text.find('\n'), text.len());
            line.text.push_str(&text[..end.unwrap_or(len)]);
            self.reader.consume(end.map_or(len, |end| end + 1));
            if line.text.len() >= MAX_LINE_BYTES {
                let message =
                    format!("a line of `{}` is longer than the limit of {} MiB", self.name, MAX_LINE_BYTES >> 20);
                return Err(Diagnostic::new(Code::Limit, message).into());
            }
            if end.is_some() || len == 0 {
                break end.is_some() || !line.text.is_empty();
            }
        };
        self.count += usize::from(is_line);
        line.number = self.count;
        Ok(is_line)
    }
}
