//! A YAML document with places, after aliases and `<<` are resolved.
//!
//! serde_yaml parses it (`read`), but keeps no places, guesses types and is slow on deep nesting.
//! So a first pass (`scan`) finds where each value stands and looks for `traps`, and `build` puts
//! the two together.

mod build;
mod read;
mod scan;
mod surrogates;
#[cfg(test)]
mod tests;
mod traps;

use std::sync::Arc;

use super::{Name, Text};
use crate::diagnostic::Span;

pub use read::read_yaml;
pub use traps::false_colon;

#[derive(Clone, Debug)]
pub enum Yaml {
    /// No value was written. The span is its key's.
    Empty(Span),
    Scalar(Text),
    List(Arc<[Yaml]>, Span),
    /// In the order written; no two keys are alike in any letter case.
    Map(Arc<[(Name, Yaml)]>, Span),
}

impl Yaml {
    pub fn span(&self) -> &Span {
        match self {
            Yaml::Scalar(text) => &text.span,
            Yaml::Empty(span) | Yaml::List(_, span) | Yaml::Map(_, span) => span,
        }
    }
}
