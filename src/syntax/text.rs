//! Pieces of text that remember where they were written.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::diagnostic::{Source, Span};
use crate::value::fold_case;

/// A YAML scalar, as typed: no type is guessed.
#[derive(Clone, Debug)]
pub struct Text {
    /// With quotes, escapes and line folding resolved.
    pub value: Arc<str>,
    pub span: Span,
}

impl Text {
    /// Text that comes from no file; messages call it `origin`.
    pub fn standalone(origin: &str, value: &str) -> Text {
        Text { value: value.into(), span: Span::new(&Source::new(origin, value), 0..value.len()) }
    }

    /// Where a range of bytes of `value` stands in the source.
    pub fn span_of(&self, range: Range<usize>) -> Span {
        let (written, base) = (self.span.text(), self.span.range().start);
        if written == &*self.value {
            return Span::new(&self.span.source, base + range.start..base + range.end);
        }
        // Quoting and folding add characters and change white space, but keep the rest in order.
        let mut source = written.char_indices();
        let mut found: Option<Range<usize>> = None;
        let visible = self.value.char_indices().filter(|(_, c)| !c.is_whitespace());
        for (at, wanted) in visible.take_while(|&(at, _)| at < range.end) {
            let Some((place, _)) = source.find(|&(_, c)| c == wanted) else { return self.span.clone() };
            if at >= range.start {
                found.get_or_insert(base + place..0).end = base + place + wanted.len_utf8();
            }
        }
        found.map_or_else(|| self.span.clone(), |range| Span::new(&self.span.source, range))
    }

    /// A range of bytes of `value`, as text of its own.
    pub fn slice(&self, range: Range<usize>) -> Text {
        Text { value: self.value[range.clone()].into(), span: self.span_of(range) }
    }
}

/// A key or a declared name. It compares by `key` and prints as written.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: Arc<str>,
    pub key: Arc<str>,
    pub span: Span,
}

impl From<Text> for Name {
    fn from(Text { value, span }: Text) -> Name {
        let folded = fold_case(&value);
        let key = if *folded == *value { Arc::clone(&value) } else { folded.into() };
        Name { text: value, key, span }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.text)
    }
}
