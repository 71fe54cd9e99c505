//! Gathers what stops an import or deserves a warning, each thing once.

use rustc_hash::FxHashSet;

use super::model::{SourcePlace, Sources};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};

/// Of errors, and of warnings. More would bury the first.
const MAX_SHOWN: usize = 50;

pub struct Report {
    sources: Sources,
    /// The POU that is being imported.
    chosen: String,
    /// The POU that messages are about.
    pub pou: String,
    pub errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    seen: FxHashSet<(String, usize)>,
}

impl Report {
    pub fn new(sources: &Sources, chosen: &str) -> Report {
        let (errors, warnings, seen) = Default::default();
        Report { sources: sources.clone(), chosen: chosen.into(), pou: chosen.into(), errors, warnings, seen }
    }

    /// An empty report about a POU, for an attempt that may be thrown away.
    pub fn draft(&self, pou: &str) -> Report {
        Report { pou: pou.into(), ..Report::new(&self.sources, &self.chosen) }
    }

    pub fn absorb(&mut self, draft: Report) {
        draft.errors.into_iter().chain(draft.warnings).for_each(|found| self.push(found));
    }

    /// An error or a warning, as the code says.
    pub fn add(&mut self, code: Code, place: SourcePlace, message: impl AsRef<str>) {
        self.add_with_help(code, place, message, None);
    }

    pub fn add_with_help(&mut self, code: Code, place: SourcePlace, message: impl AsRef<str>, help: Option<String>) {
        let found = Diagnostic::new(code, format!("in `{}`, {}", self.pou, message.as_ref()));
        self.push(found.at(&self.sources.span(place)).maybe_help(help));
    }

    /// Refuses something that a diagram cannot hold.
    pub fn needs(&mut self, place: SourcePlace, what: &str) {
        let help = what.ends_with("does not define").then(|| "`--with FILE` supplies a mock of it".into());
        let who = if self.pou == self.chosen { "it".into() } else { format!("`{}`, which it uses,", self.pou) };
        let message = format!("`{}` cannot be imported: {who} needs {what}", self.chosen);
        self.push(Diagnostic::new(Code::Unsupported, message).at(&self.sources.span(place)).maybe_help(help));
    }

    pub fn is_full(&self) -> bool {
        self.errors.len() >= MAX_SHOWN
    }

    fn push(&mut self, found: Diagnostic) {
        let place = found.span.as_ref().filter(|_| found.code != Code::Unsupported);
        let key = (found.message.clone(), place.map_or(0, |span| span.range().start));
        let list = if found.code.is_warning() { &mut self.warnings } else { &mut self.errors };
        if list.len() < MAX_SHOWN && self.seen.insert(key) {
            list.push(found);
        }
    }

    /// The warnings, or the errors if there are any.
    pub fn finish(self) -> Result<Diagnostics, Diagnostics> {
        if self.errors.is_empty() { Ok(Diagnostics(self.warnings)) } else { Err(Diagnostics(self.errors)) }
    }
}

/// Names in backticks, cut off after a screenful.
pub fn listing<S: AsRef<str>>(names: &[S], most: usize) -> String {
    let shown: Vec<String> = names.iter().take(most).map(|name| format!("`{}`", name.as_ref())).collect();
    let more = if names.len() > most { format!(" and {} more", names.len() - most) } else { String::new() };
    shown.join(", ") + &more
}
