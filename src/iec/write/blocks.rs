//! The standard blocks as macros, where a dialect's differ from the library's. Their `DELAY`s have the names
//! of the library's, since retain files hold those.

fn macros() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("blocks.yaml").split("\n\n").filter_map(|text| Some((text.split_once(':')?.0, text)))
}

pub fn names() -> impl Iterator<Item = &'static str> {
    macros().map(|(name, _)| name)
}

/// The macro's text, with no indent.
pub fn dialect_macro(name: &str) -> &'static str {
    macros().find(|(own, _)| *own == name).expect("each dialect's block has a macro").1
}
