//! Text to [`Yaml`]. This file alone knows serde_yaml.

use std::fmt;
use std::sync::Arc;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::build::Builder;
use super::{Yaml, scan, traps};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Source, Span, afford};

/// Measured: serde_yaml keeps an event for each value until the tree has been built.
const BYTES_PER_TOKEN: usize = 320;

/// Reads a source whose lines end in `\n`. Gives nothing only after an error.
pub fn read_yaml(source: &Arc<Source>, found: &mut Diagnostics) -> Option<Yaml> {
    let scan = scan::scan(source, found).map_err(|error| found.push(error)).ok()?;
    let room = afford(scan.tokens.len() * BYTES_PER_TOKEN, "reading this many values");
    room.map_err(|error| found.push(error.at(&Span::new(source, 0..0)))).ok()?;
    let mut builder = Builder::new(source, &scan.tokens, found);
    let mut failure = None;
    let node = Node { builder: &mut builder, failure: &mut failure };
    match node.deserialize(serde_yaml::Deserializer::from_slice(&scan.masked)) {
        Ok(yaml) => Some(yaml),
        Err(error) => {
            found.push(failure.unwrap_or_else(|| explain(&error, source)));
            None
        }
    }
}

fn explain(error: &serde_yaml::Error, source: &Arc<Source>) -> Diagnostic {
    let message = error.to_string();
    let at = error.location().map_or(0, |location| location.index());
    let character_at = |at: usize| Span::new(source, at..at + 1);
    let mut span = character_at(at.min(source.text.trim_end().len().saturating_sub(1)));
    if message.contains("recursion limit") {
        return traps::too_deep().at(&span);
    }
    // The form is "PROBLEM at line 2 column 1, CONTEXT at line 1 column 1".
    let mut parts = message.split(" at line ");
    let problem = parts.next().and_then(|part| part.split(", while").next()).unwrap_or_default();
    let mut diagnostic = Diagnostic::new(Code::Yaml, format!("this is not valid YAML: {problem}"));
    match parts.nth(1).and_then(|place| offset_of(place, &source.text)).map(character_at) {
        // libyaml misses the colon only when it has come to a later line.
        Some(start) if problem.contains("expected ':'") => span = start,
        Some(start) => diagnostic = diagnostic.also_at(&start, "in what starts here"),
        None => {}
    }
    diagnostic.at(&span).maybe_help(traps::advice(&message, &source.text, at).map(String::from))
}

/// From libyaml's "2 column 1".
fn offset_of(place: &str, text: &str) -> Option<usize> {
    let (line, column) = place.split_once(" column ")?;
    let [line, column] = [line, column].map(|number| number.parse::<usize>().ok()?.checked_sub(1));
    let start: usize = text.split_inclusive('\n').take(line?).map(str::len).sum();
    Some(start + text[start..].char_indices().nth(column?)?.0)
}

/// Reads one value.
struct Node<'a, 'b> {
    builder: &'a mut Builder<'b>,
    /// Carries our own error past serde_yaml, whose errors are only text.
    failure: &'a mut Option<Diagnostic>,
}

impl<'b> Node<'_, 'b> {
    fn inner(&mut self) -> Node<'_, 'b> {
        Node { builder: self.builder, failure: self.failure }
    }

    fn step<T, E: de::Error>(&mut self, step: impl FnOnce(&mut Builder) -> Result<T, Diagnostic>) -> Result<T, E> {
        step(self.builder).map_err(|failure| {
            *self.failure = Some(failure);
            E::custom("")
        })
    }
}

impl<'de> DeserializeSeed<'de> for Node<'_, '_> {
    type Value = Yaml;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Yaml, D::Error> {
        deserializer.deserialize_any(self)
    }
}

/// An item of a list, which may have a dash before it.
struct Item<'a, 'b>(Node<'a, 'b>);

impl<'de> DeserializeSeed<'de> for Item<'_, '_> {
    type Value = Yaml;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Yaml, D::Error> {
        self.0.builder.start_item();
        self.0.deserialize(deserializer)
    }
}

/// Drops the type that serde_yaml guessed, for the text that was typed.
macro_rules! as_typed {
    ($($visit:ident $guess:ty),*) => {$(
        fn $visit<E: de::Error>(mut self, _: $guess) -> Result<Yaml, E> {
            self.step(|builder| builder.scalar(None))
        }
    )*};
}

impl<'de> Visitor<'de> for Node<'_, '_> {
    type Value = Yaml;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("text, a list or a map")
    }

    as_typed!(visit_bool bool, visit_i64 i64, visit_u64 u64, visit_i128 i128, visit_u128 u128, visit_f64 f64);

    fn visit_str<E: de::Error>(mut self, value: &str) -> Result<Yaml, E> {
        self.step(|builder| builder.scalar(Some(value)))
    }

    fn visit_unit<E: de::Error>(self) -> Result<Yaml, E> {
        Ok(self.builder.empty())
    }

    fn visit_none<E: de::Error>(self) -> Result<Yaml, E> {
        self.visit_unit()
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Yaml, A::Error> {
        let opened = self.builder.open_list();
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(Item(self.inner()))? {
            items.push(item);
        }
        Ok(self.builder.close_list(opened, items))
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Yaml, A::Error> {
        let opened = self.builder.open_map();
        let mut entries = Vec::new();
        while let Some(key) = map.next_key_seed(self.inner())? {
            let key = self.step(|builder| builder.key(key))?;
            entries.push((key, map.next_value_seed(self.inner())?));
        }
        Ok(self.builder.close_map(opened, entries))
    }
}
