//! Text to tree: YAML, the sections of a diagram file, and expressions.

mod expr;
pub mod lexer;
mod parser;
mod text;
mod tree;
mod yaml;

pub use expr::{Expr, Step, Term, TermId, TermKind, Word};
pub use text::{Name, Text};
pub use tree::*;
pub use yaml::Yaml;

/// How deep brackets and YAML collections may nest.
pub const MAX_NESTING: usize = 128;
