//! The options of a widget or an action. Whatever nobody asks for is an error.

use crate::diagnostic::{Code, Diagnostic, Diagnostics, Span, did_you_mean};
use crate::syntax::{Decoder, Name, Yaml};

pub fn bad(span: &Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::BadPanel, message).at(span)
}

pub struct Options {
    /// What these are the options of, as a message says it: "a lamp".
    pub owner: String,
    pub span: Span,
    left: Vec<(Name, Yaml)>,
    asked: Vec<&'static str>,
    missing: Vec<&'static str>,
}

impl Options {
    pub fn new(owner: impl Into<String>, entries: &[(Name, Yaml)], span: &Span) -> Options {
        Options {
            owner: owner.into(),
            span: span.clone(),
            left: entries.to_vec(),
            asked: Vec::new(),
            missing: Vec::new(),
        }
    }

    /// It is an error if the option is there already.
    pub fn add(&mut self, name: Name, value: Yaml) -> Result<(), Diagnostic> {
        if self.has(&name.key) {
            return Err(bad(&name.span, format!("{} is given `{}` twice", self.owner, name.key)));
        }
        self.left.push((name, value));
        Ok(())
    }

    pub fn has(&self, key: &str) -> bool {
        self.left.iter().any(|(name, _)| *name.key == *key)
    }

    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.left.iter().map(|(name, _)| name)
    }

    pub fn take(&mut self, key: &'static str) -> Option<Yaml> {
        self.take_entry(key).map(|(_, value)| value)
    }

    pub fn take_entry(&mut self, key: &'static str) -> Option<(Name, Yaml)> {
        self.asked.push(key);
        let place = self.left.iter().position(|(name, _)| *name.key == *key)?;
        Some(self.left.remove(place))
    }

    pub fn require(&mut self, key: &'static str) -> Option<Yaml> {
        let found = self.take(key);
        if found.is_none() {
            self.missing.push(key);
        }
        found
    }

    /// Drops what is left, after an error that makes it pointless to read. A misspelt key may be the cause.
    pub fn give_up(&mut self) {
        let is_slip = |name: &Name| self.missing.iter().any(|key| did_you_mean(&name.text, [key]).is_some());
        self.left.retain(|(name, _)| is_slip(name));
    }

    /// Reports the options that were not taken, or failing that, those that were needed and not given.
    pub fn finish(mut self, found: &mut Diagnostics) {
        self.asked.sort_unstable();
        self.asked.dedup();
        let (mut decoder, left) = (Decoder { found }, Yaml::Map(self.left.into(), self.span));
        let fields = decoder.fields(&left, &self.owner, &self.asked);
        for key in self.missing {
            decoder.required(fields, key, &self.owner);
        }
    }
}
