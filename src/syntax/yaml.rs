//! A YAML document with places, after aliases and `<<` are resolved.

use std::sync::Arc;

use super::{Name, Text};
use crate::diagnostic::Span;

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
