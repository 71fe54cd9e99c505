//! The small languages of a `panel:` section: options, text with values in it, keys and colours.

mod color;
mod key;
mod options;
mod template;

pub use color::Color;
pub use key::Key;
pub use options::{Options, bad};
pub use template::{Align, Radix, TemplatePiece, ValueFormat, parse_template};
