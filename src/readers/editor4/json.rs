//! JSON, with a way back from its values to their places in the file.

use std::sync::Arc;

use serde_json::Value;

use crate::diagnostic::{Code, Source};
use crate::iec::model::{Fault, Passage, SourcePlace};

pub struct Json<'a> {
    source: &'a Source,
    file: usize,
    /// Values are looked for in the order written, each from where the last was found.
    searched: usize,
}

/// So that a file whose values are out of order costs no more than one in order.
const SEARCH_WINDOW: usize = 1 << 16;

impl<'a> Json<'a> {
    /// The value that starts at a byte of the file. Other text may follow it.
    pub fn parse(source: &'a Arc<Source>, file: usize, start: usize) -> Result<(Json<'a>, Value), Fault> {
        let text = &source.text[start..];
        match serde_json::Deserializer::from_str(text).into_iter().next().unwrap_or_else(|| serde_json::from_str("")) {
            Ok(value) => Ok((Json { source, file, searched: start }, value)),
            Err(error) => {
                let above: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
                let start = start + above + error.column().saturating_sub(1);
                let cause = error.to_string();
                let message = format!("the JSON is malformed: {}", cause.split(" at line ").next().unwrap_or_default());
                Err(Fault { code: Code::BadProgram, place: SourcePlace { file, start, end: start + 1 }, message })
            }
        }
    }

    /// Where a string is next written; failing that, where the last was.
    pub fn find(&mut self, string: &str) -> SourcePlace {
        let (text, quoted) = (&self.source.text, format!("\"{string}\""));
        let window = &text[self.searched..text.ceil_char_boundary(self.searched + SEARCH_WINDOW)];
        self.searched += window.find(&quoted).unwrap_or(0);
        SourcePlace { file: self.file, start: self.searched, end: self.searched + quoted.len() }
    }
}

/// Empty unless it is a string.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default().trim()
}

/// Empty unless it is an array.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Unless it is blank.
pub fn passage(value: &Value, place: SourcePlace) -> Option<Passage> {
    (!text(value).is_empty()).then(|| Passage::at(text(value), place))
}
