//! Text to tree: YAML, the sections of a diagram file, and expressions.

mod block;
mod comments;
mod decode;
mod expr;
pub mod file;
pub mod lexer;
mod list;
mod machine;
pub mod panel;
mod param;
mod parser;
mod shaped;
pub mod testing;
mod text;
mod tree;
mod yaml;

pub use comments::{Remark, remarks, unfold};
pub use decode::{Decoder, Fields};
pub use expr::{Arm, Case, Expr, Label, Step, Term, TermId, TermKind, Word};
pub use list::list_items;
pub use parser::{INFIX, infix_operator};
pub use text::{Name, Text};
pub use tree::{
    BlockDecl, EnumDecl, File, GoalDecl, GridDecl, InputDecl, Macro, OutsideDecl, ParamDecl, PlacedDecl, Required,
    RuleDecl, Setting, TextMap, Ways, WireDecl,
};
pub use yaml::{Yaml, read_yaml};

/// The keys that a placed block has besides its pins.
pub const RESERVED_PINS: [&str; 9] = ["type", "from", "grid", "outside", "about", "retain", "en", "eno", "with"];

/// How deep brackets and YAML collections may nest.
pub const MAX_NESTING: usize = 128;
/// How many blocks a diagram may have once its macros are expanded.
pub const MAX_BLOCKS: usize = 5_000_000;

/// The size of the largest diagram file.
pub const MAX_FILE_BYTES: usize = 32 << 20;
