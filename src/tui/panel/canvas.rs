//! Draws on a part of the screen. Whatever falls outside it is dropped, and so are the places to click there.

use ratatui::buffer::Buffer;
use ratatui::style::Style;
use unicode_width::UnicodeWidthChar;

use crate::panel::{ACROSS, Area, DOWN, FrameStyle, WidgetId};
use crate::syntax::panel::Key;
use crate::tui::theme;

/// What the mouse finds at a place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hit {
    /// A floating widget, which hides what is under it.
    Cover,
    Key(Key),
    /// To the question that an action asks.
    Answer(bool),
    Activate(WidgetId),
    Step(WidgetId, i32),
    /// A slider's track.
    Track(WidgetId),
    Cell(WidgetId, usize),
}

pub struct Canvas<'a> {
    pub buffer: &'a mut Buffer,
    pub clip: Area,
    /// What was drawn last is last.
    pub hits: Vec<(Area, Hit)>,
}

impl Canvas<'_> {
    pub fn hit(&mut self, area: Area, hit: Hit) {
        #[cfg(test)]
        super::audit::note_hit(area, hit);
        self.hits.push((area.within(self.clip), hit));
    }

    /// One character, one column wide.
    pub fn glyph(&mut self, at: [i32; 2], glyph: char, style: Style) {
        if self.clip.contains(at) {
            let cell = &mut self.buffer[(at[ACROSS] as u16, at[DOWN] as u16)];
            cell.reset();
            cell.set_char(glyph).set_style(style);
        }
    }

    pub fn glyph_at(&self, at: [i32; 2]) -> Option<char> {
        self.clip.contains(at).then(|| self.buffer[(at[ACROSS] as u16, at[DOWN] as u16)].symbol().chars().next())?
    }

    /// Writes up to the column `end`, and gives the column after the text.
    pub fn text(&mut self, [mut x, y]: [i32; 2], end: i32, text: &str, style: Style) -> i32 {
        #[cfg(test)]
        super::audit::note_text([x, y], text, style);
        let mut last = None;
        for character in theme::safe(text).chars() {
            let width = character.width().unwrap_or(0) as i32;
            if x + width > end {
                break;
            }
            if width > 0 {
                (0..width).for_each(|column| self.glyph([x + column, y], ' ', style));
                last = Some([x, y]).filter(|&at| self.clip.contains(at) && self.clip.contains([x + width - 1, y]));
                last.into_iter().for_each(|at| self.glyph(at, character, style));
            } else if let Some([x, y]) = last {
                let cell = &mut self.buffer[(x as u16, y as u16)];
                let accented = format!("{}{character}", cell.symbol());
                cell.set_symbol(&accented);
            }
            x += width;
        }
        x
    }

    /// Repeats a pattern, whose lines take turns, or spaces. It lines up across neighbouring areas.
    pub fn fill(&mut self, area: Area, pattern: Option<&str>, style: Style) {
        let narrow = |line| theme::safe(line).chars().filter(|glyph| glyph.width() == Some(1)).collect();
        let lines: Vec<Vec<char>> = pattern.unwrap_or("").lines().map(narrow).collect();
        let seen = area.within(self.clip);
        for y in seen.at[DOWN]..seen.end(DOWN) {
            let line = lines.get(y as usize % lines.len().max(1)).map_or(&[][..], Vec::as_slice);
            for x in seen.at[ACROSS]..seen.end(ACROSS) {
                self.glyph([x, y], *line.get(x as usize % line.len().max(1)).unwrap_or(&' '), style);
            }
        }
    }

    /// Gives the area inside. With no room for the top and bottom, it draws the sides alone.
    pub fn frame(&mut self, area: Area, frame: FrameStyle, style: Style) -> Area {
        let ([top_left, top_right, bottom_left, bottom_right, bar, post], sides) = match frame {
            FrameStyle::None => return area,
            FrameStyle::Plain => (['┌', '┐', '└', '┘', '─', '│'], ['[', ']']),
            FrameStyle::Round => (['╭', '╮', '╰', '╯', '─', '│'], ['(', ')']),
            FrameStyle::Double => (['╔', '╗', '╚', '╝', '═', '║'], ['║', '║']),
            FrameStyle::Heavy => (['┏', '┓', '┗', '┛', '━', '┃'], ['┃', '┃']),
        };
        let (left, right, top, bottom) = (area.at[ACROSS], area.end(ACROSS) - 1, area.at[DOWN], area.end(DOWN) - 1);
        let (is_whole, seen) = (area.size[DOWN] >= 3, area.within(self.clip));
        if area.size[ACROSS] < 2 {
            return area;
        }
        #[cfg(test)]
        super::audit::note_frame(area, self.clip);
        for y in seen.at[DOWN]..seen.end(DOWN) {
            let [start, end] = match y {
                _ if area.size[DOWN] == 1 => sides,
                _ if y == top => [top_left, top_right],
                _ if y == bottom => [bottom_left, bottom_right],
                _ => [post, post],
            };
            if (y == top && is_whole) || (y == bottom && y != top) {
                (seen.at[ACROSS]..seen.end(ACROSS)).for_each(|x| self.glyph([x, y], bar, style));
            }
            self.glyph([left, y], start, style);
            self.glyph([right, y], end, style);
        }
        area.inset([1, i32::from(is_whole)])
    }

    /// Marks just beyond the right and bottom edges of `window` which part of `extent` it shows.
    pub fn scroll_marks(&mut self, window: Area, extent: [i32; 2], offset: [i32; 2], style: Style) {
        for (along, glyph) in [(ACROSS, '▂'), (DOWN, '▐')] {
            let (size, whole) = (i64::from(window.size[along]), i64::from(extent[along]));
            if whole <= size || size < 2 {
                continue;
            }
            let length = (size * size / whole).max(1);
            let start = (size - length) * i64::from(offset[along]) / (whole - size);
            for step in start..start + length {
                let mut at = [window.end(ACROSS), window.end(DOWN)];
                at[along] = window.at[along] + step as i32;
                self.glyph(at, glyph, style);
            }
        }
    }
}
