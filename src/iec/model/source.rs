//! Places in a project's files, and text that knows where it came from.

use std::ops::Range;
use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic, Source, Span};

/// Bytes of one of the [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SourcePlace {
    pub file: usize,
    pub start: usize,
    pub end: usize,
}

impl SourcePlace {
    pub fn through(self, last: SourcePlace) -> SourcePlace {
        SourcePlace { end: last.end, ..self }
    }
}

#[derive(Clone, Default)]
pub struct Sources(Arc<Vec<Arc<Source>>>);

impl Sources {
    /// Gives the number that places in the file have.
    pub fn add(&mut self, source: &Arc<Source>) -> usize {
        Arc::make_mut(&mut self.0).push(Arc::clone(source));
        self.0.len() - 1
    }

    pub fn span(&self, place: SourcePlace) -> Span {
        Span::new(&self.0[place.file], place.start..place.end)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Source>> {
        self.0.iter()
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(|source| source.text.len()).sum()
    }
}

/// Something that a reader could not read.
#[derive(Clone)]
pub struct Fault {
    pub code: Code,
    pub place: SourcePlace,
    pub message: String,
}

impl Fault {
    pub fn diagnostic(&self, sources: &Sources) -> Diagnostic {
        Diagnostic::new(self.code, &self.message).at(&sources.span(self.place))
    }
}

/// Text from one file, with any markup and entities resolved.
#[derive(Clone, Default)]
pub struct Passage {
    pub text: String,
    file: usize,
    /// Where each byte of the text was in the file.
    offsets: Vec<u32>,
}

impl Passage {
    pub fn empty(file: usize) -> Passage {
        Passage { file, ..Passage::default() }
    }

    /// Text that is reported as a whole, such as an attribute's.
    pub fn at(text: &str, place: SourcePlace) -> Passage {
        Passage { text: text.into(), file: place.file, offsets: vec![place.start as u32; text.len()] }
    }

    /// The whole text of a file.
    pub fn of_file(file: usize, text: &str) -> Passage {
        Passage { text: text.into(), file, offsets: (0..text.len() as u32).collect() }
    }

    pub fn in_file(self, file: usize) -> Passage {
        Passage { file, ..self }
    }

    pub fn slice(&self, range: Range<usize>) -> Passage {
        Passage { text: self.text[range.clone()].into(), file: self.file, offsets: self.offsets[range].into() }
    }

    /// Adds other text from the same file.
    pub fn append(&mut self, other: &Passage) {
        self.text += &other.text;
        self.offsets.extend(&other.offsets);
    }

    /// Adds text that stands for what is at a byte of the file.
    pub fn push(&mut self, text: &str, at: usize) {
        self.text += text;
        self.offsets.resize(self.text.len(), at as u32);
    }

    /// Where some bytes of the text were in the file.
    pub fn place(&self, start: usize, end: usize) -> SourcePlace {
        let offset = |at: usize| self.offsets.get(at).or(self.offsets.last()).map_or(0, |&offset| offset as usize);
        SourcePlace { file: self.file, start: offset(start), end: offset(end.saturating_sub(1).max(start)) + 1 }
    }

    /// The bytes of the text that came from a place, if it starts within the text.
    pub fn bytes_at(&self, place: SourcePlace) -> Option<std::ops::Range<usize>> {
        let from =
            |at: usize| self.text.ceil_char_boundary(self.offsets.partition_point(|&offset| (offset as usize) < at));
        let bytes = from(place.start)..from(place.end);
        let is_within = place.file == self.file && place.start >= *self.offsets.first()? as usize;
        (is_within && !bytes.is_empty()).then_some(bytes)
    }

    pub fn whole(&self) -> SourcePlace {
        self.place(0, self.text.len())
    }
}
