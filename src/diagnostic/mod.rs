//! Coded errors and warnings with their places, and how they are shown.

mod code;
mod counted;
mod memory;
mod printable;
mod render;
mod source;
mod suggest;

use std::fmt;

pub use code::Code;
pub use counted::counted;
pub use memory::{afford, may_fail};
pub use printable::{escape_markup, printable, xml_text};
pub use source::{Source, Span};
pub use suggest::did_you_mean;

pub type Result<T> = std::result::Result<T, Diagnostics>;

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub code: Code,
    pub message: String,
    pub span: Option<Span>,
    /// Another place that has a part in it, and what part.
    pub related: Option<Box<(Span, &'static str)>>,
    /// A likely fix.
    pub help: Option<String>,
    /// Context, such as the path of macros and cells that led here.
    pub notes: Vec<String>,
}

impl Diagnostic {
    pub fn new(code: Code, message: impl Into<String>) -> Diagnostic {
        Diagnostic { code, message: message.into(), span: None, related: None, help: None, notes: Vec::new() }
    }

    pub fn at(mut self, span: &Span) -> Diagnostic {
        self.span = Some(span.clone());
        self
    }

    pub fn also_at(mut self, span: &Span, label: &'static str) -> Diagnostic {
        self.related = Some(Box::new((span.clone(), label)));
        self
    }

    pub fn help(self, help: impl Into<String>) -> Diagnostic {
        self.maybe_help(Some(help.into()))
    }

    /// Keeps the present help when given none.
    pub fn maybe_help(mut self, help: Option<String>) -> Diagnostic {
        self.help = help.or(self.help);
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Diagnostic {
        self.notes.push(note.into());
        self
    }
}

/// Everything that was found in one go.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics(pub Vec<Diagnostic>);

impl Diagnostics {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.0.push(diagnostic);
    }

    pub fn append(&mut self, mut more: Diagnostics) {
        self.0.append(&mut more.0);
    }

    pub fn has_errors(&self) -> bool {
        self.0.iter().any(|diagnostic| !diagnostic.code.is_warning())
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Diagnostics {
        Diagnostics(vec![diagnostic])
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Diagnostics {}
