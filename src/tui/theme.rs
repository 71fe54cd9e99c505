//! The styles that every pane draws with, and text that is safe to show.

use std::borrow::Cow;

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Modifier, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

pub use crate::diagnostic::printable as safe;
use crate::value::{Type, Value};

// The terminal's own cyan, green and yellow are too pale on white. Each of these has a contrast of 3:1 or more on
// both white and black.
const BLUE: Color = Color::Indexed(32);
const TEAL: Color = Color::Indexed(31);
const GREEN: Color = Color::Indexed(28);
const ORANGE: Color = Color::Indexed(166);
const VIOLET: Color = Color::Indexed(134);
const GREY: Color = Color::Indexed(244);
const RED: Color = Color::Indexed(196);

#[derive(Clone, Copy, Debug)]
pub struct Theme {
    /// FALSE under `NO_COLOR`.
    pub colored: bool,
}

impl Theme {
    pub fn from_environment() -> Theme {
        Theme { colored: std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()) }
    }

    /// A colour, or under `NO_COLOR` the terminal's default.
    pub fn color(self, color: Color) -> Color {
        if self.colored { color } else { Color::Reset }
    }

    fn ink(self, color: Color) -> Style {
        Style::new().fg(self.color(color))
    }

    /// Frames, FALSE wires, and whatever else should stay in the background.
    pub fn faint(self) -> Style {
        Style::new().add_modifier(Modifier::DIM)
    }

    /// The frames of cells, and wires on which nothing happens. Not every terminal dims lines.
    pub fn outline(self) -> Style {
        if self.colored { self.ink(GREY) } else { self.faint() }
    }

    pub fn heading(self) -> Style {
        Style::new().add_modifier(Modifier::BOLD)
    }

    /// The frame of the focused pane, and the keys in hints.
    pub fn accent(self) -> Style {
        self.ink(BLUE).add_modifier(Modifier::BOLD)
    }

    /// A TRUE wire or value.
    pub fn on(self) -> Style {
        self.ink(GREEN)
    }

    /// What crosses a wire between cells, and makes something happen.
    pub fn passing(self) -> Style {
        self.ink(Color::Indexed(231)).bg(self.color(GREEN)).add_modifier(Modifier::BOLD)
    }

    /// Any value but a BOOL.
    pub fn number(self) -> Style {
        self.ink(TEAL)
    }

    /// What changed in this scan.
    pub fn changed(self) -> Style {
        self.ink(ORANGE).add_modifier(Modifier::BOLD | Modifier::UNDERLINED)
    }

    /// A `DELAY`, and a wire that comes through one.
    pub fn delayed(self) -> Style {
        self.ink(VIOLET)
    }

    /// A forced value, and the `F` that marks it.
    pub fn forced(self) -> Style {
        self.ink(RED).add_modifier(Modifier::BOLD)
    }

    pub fn error(self) -> Style {
        self.ink(RED).add_modifier(Modifier::BOLD)
    }

    pub fn warning(self) -> Style {
        self.ink(ORANGE)
    }

    /// The mark of a rule.
    pub fn verdict(self, is_broken: bool) -> (char, Style) {
        if is_broken { ('✗', self.error()) } else { ('✓', self.on()) }
    }

    /// To patch over whatever is selected.
    pub fn selected(self, focused: bool) -> Style {
        Style::new().add_modifier(if focused { Modifier::REVERSED } else { Modifier::BOLD })
    }

    /// A value that has not changed and is not forced.
    pub fn value(self, value: Value) -> Style {
        match value.ty() {
            Type::Bool if value.is_true() => self.on(),
            Type::Bool => self.faint(),
            _ => self.number(),
        }
    }
}

/// A value for a narrow place: a real is rounded to six digits.
pub fn brief(value: Value) -> String {
    match format!("{:.5e}", value.as_real()).parse::<f64>() {
        Ok(rounded) if value.ty().is_real() => format!("{rounded:?}"),
        _ => value.to_string(),
    }
}

/// The columns that text takes once it is safe.
pub fn width(text: &str) -> usize {
    safe(text).width()
}

/// Safe text of at most `columns`, ending in `…` if it was cut.
pub fn fit(text: &str, columns: usize) -> Cow<'_, str> {
    let text = safe(text);
    if text.width() <= columns {
        return text;
    }
    let mut used = 1;
    let kept = text.chars().take_while(|c| {
        used += c.width().unwrap_or(0);
        used <= columns
    });
    kept.chain((columns > 0).then_some('…')).collect()
}

/// Writes safe text from `x` up to `right`, and gives the column after it. What is off the buffer is dropped.
pub fn put(buffer: &mut Buffer, x: u16, y: u16, right: u16, text: &str, style: Style) -> u16 {
    let right = right.min(buffer.area.right());
    if x >= right || !buffer.area.contains((x, y).into()) {
        return x;
    }
    let columns = usize::from(right - x);
    buffer.set_stringn(x, y, fit(text, columns), columns, style).0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_shown() {
        assert_eq!(safe("a\x1b[2J\x07\u{9b}\u{202e}b"), "a␛[2J␇\u{fffd}\u{fffd}b");
    }

    #[test]
    fn text_is_cut_by_columns() {
        assert_eq!([0, 1, 4, 6].map(|columns| fit("日本語", columns)), ["", "…", "日…", "日本語"]);
    }
}
