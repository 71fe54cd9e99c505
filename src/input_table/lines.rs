//! A stream as numbered lines, with a look at those ahead.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};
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
    reader: BufReader<TextReader<Box<dyn Read + Send>>>,
    count: usize,
    /// Lines that have been looked at and not yet taken.
    ahead: VecDeque<Line>,
}

impl Lines {
    pub fn new(name: &str, bytes: Box<dyn Read + Send>) -> Lines {
        let reader = BufReader::with_capacity(1 << 16, TextReader::new(bytes));
        Lines { name: name.into(), reader, count: 0, ahead: VecDeque::new() }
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
        self.ahead.is_empty() && !self.reader.buffer().contains(&b'\n')
    }

    fn read(&mut self, line: &mut Line) -> Result<bool> {
        line.text.clear();
        let read = (&mut self.reader).take(MAX_LINE_BYTES as u64).read_line(&mut line.text);
        let length = read.map_err(|error| unreadable(&self.name, &error))?;
        if length == MAX_LINE_BYTES {
            let message = format!("a line of `{}` is longer than the limit of {} MiB", self.name, length >> 20);
            return Err(Diagnostic::new(Code::Limit, message).into());
        }
        if line.text.ends_with('\n') {
            line.text.pop();
        }
        self.count += usize::from(length > 0);
        line.number = self.count;
        Ok(length > 0)
    }
}
