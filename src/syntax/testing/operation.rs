//! The steps that work a panel: `keys`, `click` and `shows`.

use super::{bad_test, refuse_empty};
use crate::syntax::panel::Key;
use crate::syntax::{Decoder, Fields, Name, Text, Yaml};

/// What an operator does.
#[derive(Clone, Debug)]
pub enum Operation {
    Key(Key),
    Click(Click),
}

#[derive(Clone, Debug)]
pub enum Click {
    /// The button or entry with this text.
    Text(Name),
    /// A cell of the first board, by `index`.
    Cell(usize),
}

/// What a step's `keys` and `click` do, in the order written.
pub fn operations(decoder: &mut Decoder, step: Fields) -> Vec<Operation> {
    let mut all = Vec::new();
    for (name, yaml) in step.entries {
        match &*name.key {
            "keys" => {
                refuse_empty(decoder, yaml);
                all.extend(Decoder::one_or_many(yaml).iter().filter_map(|item| key(decoder, item)).map(Operation::Key));
            }
            "click" => all.extend(click(decoder, yaml).map(Operation::Click)),
            _ => {}
        }
    }
    all
}

fn key(decoder: &mut Decoder, yaml: &Yaml) -> Option<Key> {
    let text = decoder.text(yaml, "a key")?;
    // Any character can be typed into a field, and keeps its letter case there.
    match text.value.parse() {
        Ok(character) => Some(Key::Char(character)),
        Err(_) => Key::parse(text.value.trim(), &text.span).map_err(|error| decoder.report(error)).ok(),
    }
}

fn click(decoder: &mut Decoder, yaml: &Yaml) -> Option<Click> {
    let Yaml::Map(..) = yaml else {
        return decoder.name(yaml, "the text of a button, or `{cell: N}`").map(Click::Text);
    };
    let fields = decoder.fields(yaml, "`click`", &["cell"]);
    let cell = decoder.required(fields, "cell", "`click`")?;
    decoder.integer(cell, "a cell's index, from 0").map(Click::Cell)
}

/// The texts under `shows`.
pub fn shown(decoder: &mut Decoder, yaml: &Yaml) -> Vec<Text> {
    refuse_empty(decoder, yaml);
    let texts: Vec<Text> =
        Decoder::one_or_many(yaml).iter().filter_map(|item| decoder.text(item, "text")).cloned().collect();
    for blank in texts.iter().filter(|text| text.value.trim().is_empty()) {
        decoder.report(bad_test(&blank.span, "every panel shows this", "give the text to look for"));
    }
    texts
}
