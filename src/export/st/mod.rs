//! Structured Text as it is written: units, names, and expressions that mean the same on a PLC as here.

mod code;
mod convert;
mod functions;
mod library;
mod literal;
mod names;
mod operation;
mod unit;

pub use code::Code;
pub use library::{Enumeration, Library};
pub use literal::time_literal;
pub use names::Identifiers;
pub use unit::{DataType, Declaration, Lines, Section, Unit, UnitKind, branches, comment, comment_text, indented};
