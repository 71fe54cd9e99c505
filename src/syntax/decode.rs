//! Takes values out of [`Yaml`]. Each method reports what is wrong and lets its caller go on.
//!
//! `what` names the thing that is read, as a message would: "`steps`", "an input".

use std::fmt::Display;
use std::sync::Arc;

use super::yaml::false_colon;
use super::{Expr, Name, Setting, Text, Yaml, read_yaml};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Source, Span, did_you_mean};
use crate::value::fold_case;
use crate::value::literal::{parse_integer, parse_time};

pub struct Decoder<'a> {
    pub found: &'a mut Diagnostics,
}

/// A map whose keys have been checked.
#[derive(Clone, Copy)]
pub struct Fields<'y> {
    pub entries: &'y [(Name, Yaml)],
    pub span: &'y Span,
    /// An unknown key was reported, which may be the one that is missing.
    misspelt: bool,
}

impl<'y> Fields<'y> {
    /// For a map that may have any key.
    pub fn unchecked(entries: &'y [(Name, Yaml)], span: &'y Span) -> Fields<'y> {
        Fields { entries, span, misspelt: false }
    }

    /// `key` is in lower case.
    pub fn get(self, key: &str) -> Option<&'y Yaml> {
        self.entries.iter().find(|(name, _)| *name.key == *key).map(|(_, value)| value)
    }
}

/// Whether a section was left empty, by a person or by a YAML library.
fn is_nothing(yaml: &Yaml) -> bool {
    matches!(yaml, Yaml::Empty(_)) || matches!(yaml.span().text(), "~" | "null")
}

impl Decoder<'_> {
    pub fn report(&mut self, error: Diagnostic) {
        self.found.push(error);
    }

    /// Reports that `yaml` is not the `wanted` thing, such as "a list".
    pub fn expected(&mut self, wanted: impl Display, yaml: &Yaml) {
        let wrong = |found: &str| Diagnostic::new(Code::WrongValue, format!("expected {wanted}, found {found}"));
        let error = match yaml {
            Yaml::Empty(key) => missing_value(key, wanted),
            Yaml::Scalar(text) => wrong(&format!("`{}`", text.value.trim())).maybe_help(colon_help(&text.value)),
            Yaml::List(items, _) => wrong(&format!("a list of {}", items.len())),
            Yaml::Map(..) => wrong("a map"),
        };
        self.report(error.at(yaml.span()));
    }

    /// A map with any keys. No value is an empty one.
    pub fn entries<'y>(&mut self, yaml: &'y Yaml, what: &str) -> &'y [(Name, Yaml)] {
        match yaml {
            Yaml::Map(entries, _) => return entries,
            _ if is_nothing(yaml) => {}
            _ => self.expected(format_args!("`key: value` pairs for {what}"), yaml),
        }
        &[]
    }

    /// A list. No value is an empty one.
    pub fn items<'y>(&mut self, yaml: &'y Yaml, what: &str) -> &'y [Yaml] {
        match yaml {
            Yaml::List(items, _) => return items,
            _ if is_nothing(yaml) => {}
            _ => self.expected(format_args!("a list for {what}"), yaml),
        }
        &[]
    }

    /// A list, or one value as a list of one.
    pub fn one_or_many(yaml: &Yaml) -> &[Yaml] {
        match yaml {
            Yaml::List(items, _) => items,
            _ if is_nothing(yaml) => &[],
            _ => std::slice::from_ref(yaml),
        }
    }

    /// A map that may have only these keys, given in lower case.
    pub fn fields<'y>(&mut self, yaml: &'y Yaml, what: &str, keys: &[&str]) -> Fields<'y> {
        let reported = self.found.0.len();
        let entries = self.entries(yaml, what);
        for (key, _) in entries.iter().filter(|(key, _)| !keys.contains(&&*key.key)) {
            let help = colon_help(&key.text).or_else(|| did_you_mean(&key.text, keys));
            let help = help.or_else(|| comma_help(key)).unwrap_or_else(|| format!("the keys are {}", keys.join(", ")));
            self.report(
                Diagnostic::new(Code::UnknownKey, format!("{what} has no key `{key}`")).at(&key.span).help(help),
            );
        }
        Fields { entries, span: yaml.span(), misspelt: self.found.0.len() > reported }
    }

    pub fn required<'y>(&mut self, fields: Fields<'y>, key: &str, what: &str) -> Option<&'y Yaml> {
        let value = fields.get(key);
        if value.is_none() && !fields.misspelt {
            self.report(Diagnostic::new(Code::MissingValue, format!("{what} needs the key `{key}`")).at(fields.span));
        }
        value
    }

    /// A scalar. `wanted` says of what kind: "a path".
    pub fn text<'y>(&mut self, yaml: &'y Yaml, wanted: &str) -> Option<&'y Text> {
        if let Yaml::Scalar(text) = yaml {
            return Some(text);
        }
        self.expected(wanted, yaml);
        None
    }

    pub fn name(&mut self, yaml: &Yaml, wanted: &str) -> Option<Name> {
        self.text(yaml, wanted).map(|text| trimmed(text).into())
    }

    /// Text for people, such as `about`, if the key is there.
    pub fn prose(&mut self, yaml: Option<&Yaml>) -> Option<Arc<str>> {
        let yaml = yaml.filter(|yaml| !matches!(yaml, Yaml::Empty(_)))?;
        self.text(yaml, "text").map(|text| trimmed(text).value)
    }

    /// After an error, an expression that draws no further ones.
    pub fn expr(&mut self, yaml: &Yaml) -> Arc<Expr> {
        match self.text(yaml, "an expression") {
            Some(text) => Expr::parse_or_report(text.clone(), self.found),
            None => Self::invalid(yaml.span()),
        }
    }

    /// Stands in for an expression whose error has been reported.
    pub fn invalid(span: &Span) -> Arc<Expr> {
        Arc::new(Expr::invalid(Text { value: "".into(), span: span.clone() }))
    }

    pub fn setting(&mut self, yaml: &Yaml) -> Setting {
        match yaml {
            Yaml::List(items, span) => Setting::List(Arc::clone(items), span.clone()),
            _ => Setting::Expr(self.expr(yaml)),
        }
    }

    /// A setting that was typed outside any file: a YAML list if it starts with `[`, else an expression.
    pub fn typed_setting(&mut self, text: Text) -> Setting {
        if !text.value.trim_start().starts_with('[') {
            return self.setting(&Yaml::Scalar(text));
        }
        match read_yaml(&Source::new(&text.span.source.name, &*text.value), self.found) {
            Some(list) => self.setting(&list),
            None => Setting::Expr(Self::invalid(&text.span)),
        }
    }

    /// A scalar that `parse` accepts.
    pub fn parsed<T>(&mut self, yaml: &Yaml, wanted: &str, parse: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let value = parse(self.text(yaml, wanted)?.value.trim());
        if value.is_none() {
            self.expected(wanted, yaml);
        }
        value
    }

    pub fn boolean(&mut self, yaml: &Yaml) -> Option<bool> {
        self.parsed(yaml, "true or false", |text| match &*fold_case(text) {
            "true" | "yes" | "on" | "1" => Some(true),
            "false" | "no" | "off" | "0" => Some(false),
            _ => None,
        })
    }

    /// A whole number that fits `T`.
    pub fn integer<T: TryFrom<i128>>(&mut self, yaml: &Yaml, wanted: &str) -> Option<T> {
        self.parsed(yaml, wanted, |text| parse_integer(text).ok()?.try_into().ok())
    }

    /// In nanoseconds.
    pub fn duration(&mut self, yaml: &Yaml) -> Option<i64> {
        let text = self.text(yaml, "a duration")?;
        let written = text.value.trim();
        let error = |cause| {
            let is_number = written.parse::<f64>().is_ok();
            let help = if is_number { format!("give it a unit: {written}ms") } else { format!("{cause}, as in 1m30s") };
            Diagnostic::new(Code::Literal, format!("`{written}` is not a duration")).at(&text.span).help(help)
        };
        parse_time(written).map_err(|cause| self.report(error(cause))).ok()
    }

    /// One of some words, given in lower case.
    pub fn choice<T: Copy>(&mut self, yaml: &Yaml, choices: &[(&str, T)]) -> Option<T> {
        let words: Vec<&str> = choices.iter().map(|(word, _)| *word).collect();
        self.parsed(yaml, &format!("one of {}", words.join(", ")), |text| {
            choices.iter().find(|(word, _)| *word == fold_case(text)).map(|(_, choice)| *choice)
        })
    }
}

fn trimmed(text: &Text) -> Text {
    let value = text.value.trim();
    if value.len() == text.value.len() { text.clone() } else { Text { value: value.into(), span: text.span.clone() } }
}

fn missing_value(key: &Span, wanted: impl Display) -> Diagnostic {
    let subject = if key.text().is_empty() { "this item".into() } else { format!("`{}`", key.text()) };
    let after = key.source.text[key.range().end..].trim_start_matches([':', ' ']);
    let help = match colon_help(key.text()) {
        Some(help) => help,
        None if after.starts_with('#') => format!("give it {wanted}; # starts a comment, unless it is in quotes"),
        None if after.starts_with('&') => format!("give it {wanted}; & at the start of a value marks a YAML anchor"),
        None => format!("give it {wanted}"),
    };
    Diagnostic::new(Code::MissingValue, format!("{subject} has no value")).help(help)
}

/// For `IN:start`, which YAML reads as one word.
fn colon_help(text: &str) -> Option<String> {
    let is_unspaced = |(_, value): &(&str, &str)| !value.starts_with([' ', '=']);
    let unspaced =
        || text.split_once(':').filter(is_unspaced).map(|(key, _)| format!("put a space after the colon of `{key}:`"));
    false_colon(text).map(String::from).or_else(unspaced)
}

/// For the `then stop` of `{about: run, then stop}`.
fn comma_help(key: &Name) -> Option<String> {
    let (text, range) = (&key.span.source.text, key.span.range());
    let is_cut_off = text[..range.start].trim_end().ends_with(',') && !text[range.end..].starts_with(':');
    is_cut_off.then(|| "inside { }, quote text that holds a comma".into())
}
