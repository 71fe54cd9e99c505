//! A param's declaration: a value, or a text map.

use rustc_hash::FxHashMap;

use super::file::PARAM_KEYS;
use super::{Decoder, Fields, Name, ParamDecl, Setting, Text, TextMap, Yaml};
use crate::diagnostic::{Code, Diagnostic};
use crate::value::Shape;

impl Decoder<'_> {
    pub(super) fn param(&mut self, name: Name, yaml: &Yaml) -> ParamDecl {
        let Yaml::Map(..) = yaml else {
            return ParamDecl { name, value: self.setting(yaml), map: None, range: None, about: None };
        };
        let fields = self.fields(yaml, "a param", PARAM_KEYS);
        let (value, map) = match (fields.get("map").or(fields.get("key")), fields.get("value")) {
            (None, _) => (self.required(fields, "value", "a param").map(|value| self.setting(value)), None),
            (Some(_), None) => self.text_map(fields).unzip(),
            (Some(map), Some(_)) => {
                let message = "a param has a `value`, or a `map` and its `key`, but not both";
                self.report(Diagnostic::new(Code::WrongValue, message).at(map.span()));
                (None, None)
            }
        };
        ParamDecl {
            value: value.unwrap_or_else(|| Setting::Expr(Self::invalid(&name.span))),
            name,
            map,
            range: fields.get("range").and_then(|range| self.range(range)),
            about: self.prose(fields.get("about")),
        }
    }

    /// The values under `key` as a list, and where each of them goes.
    fn text_map(&mut self, fields: Fields) -> Option<(Setting, TextMap)> {
        let (map, key) =
            (self.required(fields, "map", "a param with a `key`")?, self.required(fields, "key", "a map")?);
        let entries = self.entries(key, "`key`");
        let mut places = FxHashMap::default();
        for ((sign, value), place) in entries.iter().zip(0..) {
            let Ok(character) = sign.text.parse::<char>() else {
                let error = Diagnostic::new(Code::WrongValue, format!("`{sign}` is not one character")).at(&sign.span);
                self.report(error.help("each entry of `key` is a character and its value, as in \"#\": wall"));
                return None;
            };
            self.text(value, "one value")?;
            places.insert(character, place);
        }
        let rows = self.rows(map)?;
        let map = lay_out(&rows, &places).map_err(|error| self.report(error)).ok()?;
        Some((Setting::List(entries.iter().map(|(_, value)| value.clone()).collect(), key.span().clone()), map))
    }

    fn rows<'y>(&mut self, map: &'y Yaml) -> Option<Vec<MapLine<'y>>> {
        let mut rows = Vec::new();
        if let Yaml::Scalar(text) = map {
            let mut start = 0;
            for line in text.value.trim_end_matches('\n').split('\n') {
                rows.push(MapLine { text, start, line });
                start += line.len() + 1;
            }
        } else {
            for row in self.items(map, "`map`") {
                if let Yaml::Empty(span) = row {
                    let error = Diagnostic::new(Code::MissingValue, "this row of the map has no characters").at(span);
                    self.report(error.help("quote a row that starts with #, or write the map as lines after `|`"));
                    return None;
                }
                let text = self.text(row, "a row of characters")?;
                rows.push(MapLine { text, start: 0, line: &text.value });
            }
        }
        if rows.iter().all(|row| row.line.is_empty()) {
            self.report(Diagnostic::new(Code::GridShape, "this map has no characters").at(map.span()));
            return None;
        }
        Some(rows)
    }
}

/// A line of a map, and the byte of its scalar at which it starts.
struct MapLine<'y> {
    text: &'y Text,
    start: usize,
    line: &'y str,
}

fn lay_out(rows: &[MapLine], places: &FxHashMap<char, u32>) -> Result<TextMap, Diagnostic> {
    let cols = rows.iter().map(|row| row.line.chars().count()).max().unwrap_or(0);
    let mut cells = Vec::new();
    for (number, &MapLine { text, start, line }) in rows.iter().enumerate() {
        let length = line.chars().count();
        if length < cols {
            let message = format!("row {number} of this map has {length} characters, and the longest has {cols}");
            let error = Diagnostic::new(Code::GridShape, message).at(&text.span_of(start..start + line.len()));
            return Err(error.help("fill it up; spaces at the end of a row are safest in a list of quoted rows"));
        }
        for (col, (at, character)) in line.char_indices().enumerate() {
            cells.push(*places.get(&character).ok_or_else(|| {
                let message =
                    format!("the character {character:?}, at [{number}, {col}] of this map, is not in its `key`");
                let span = text.span_of(start + at..start + at + character.len_utf8());
                Diagnostic::new(Code::UnknownName, message).at(&span).help("add it to `key`; letter case counts")
            })?);
        }
    }
    Ok(TextMap { shape: Shape::board(rows.len() as u32, cols as u32), cells })
}
