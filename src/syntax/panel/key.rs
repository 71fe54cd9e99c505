//! Keys as panels name them.

use std::fmt;

use super::bad;
use crate::diagnostic::{Diagnostic, Span, did_you_mean};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// In lower case.
    Char(char),
    Up,
    Down,
    Left,
    Right,
    Enter,
    Esc,
    Backspace,
    Delete,
    Insert,
    Home,
    End,
    PageUp,
    PageDown,
    Function(u8),
}

/// As written, and as shown.
const NAMED: [(&str, &str, Key); 14] = [
    ("up", "↑", Key::Up),
    ("down", "↓", Key::Down),
    ("left", "←", Key::Left),
    ("right", "→", Key::Right),
    ("enter", "enter", Key::Enter),
    ("space", "space", Key::Char(' ')),
    ("esc", "esc", Key::Esc),
    ("backspace", "backspace", Key::Backspace),
    ("delete", "del", Key::Delete),
    ("insert", "ins", Key::Insert),
    ("home", "home", Key::Home),
    ("end", "end", Key::End),
    ("pageup", "pgup", Key::PageUp),
    ("pagedown", "pgdn", Key::PageDown),
];

impl Key {
    /// The answer to an action's `confirm`.
    pub const YES: Key = Key::Char('y');

    pub fn character(typed: char) -> Key {
        Key::Char(typed.to_lowercase().next().unwrap_or(typed))
    }

    pub fn parse(word: &str, span: &Span) -> Result<Key, Diagnostic> {
        let name = word.to_lowercase();
        if matches!(&*name, "tab" | "?" | "q" | ":") {
            return Err(bad(span, format!("the key `{word}` belongs to the program")).help("choose another key"));
        }
        let mut characters = word.chars();
        if let (Some(only), None) = (characters.next(), characters.next()) {
            return Ok(Key::character(only));
        }
        let function = name.strip_prefix('f').and_then(|number| number.parse().ok()).filter(|n| (1..=12).contains(n));
        let named = NAMED.iter().find(|(known, ..)| *known == name).map(|&(.., key)| key);
        named.or(function.map(Key::Function)).ok_or_else(|| {
            bad(span, format!("there is no key called `{word}`"))
                .help("write one character, or a name such as `up`, `enter` or `f1`")
                .maybe_help(did_you_mean(word, NAMED.map(|(name, ..)| name)))
        })
    }

    /// Across and down, if it is an arrow.
    pub fn direction(self) -> Option<(i32, i32)> {
        match self {
            Key::Up => Some((0, -1)),
            Key::Down => Some((0, 1)),
            Key::Left => Some((-1, 0)),
            Key::Right => Some((1, 0)),
            _ => None,
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (NAMED.iter().find(|(.., key)| key == self), self) {
            (Some((_, shown, _)), _) => f.write_str(shown),
            (_, Key::Char(character)) => write!(f, "{character}"),
            (_, Key::Function(number)) => write!(f, "F{number}"),
            _ => Ok(()),
        }
    }
}
