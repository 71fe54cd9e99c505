//! A window on a drawing of any size.

mod pen;

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use unicode_width::UnicodeWidthChar;

pub use pen::{Pen, Weight};

use super::brief::width;
use crate::tui::theme;

/// A rectangle, in the characters of a page or a grid's cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Area {
    pub xs: Range<i32>,
    pub ys: Range<i32>,
}

impl Area {
    pub fn contains(&self, x: i32, y: i32) -> bool {
        self.xs.contains(&x) && self.ys.contains(&y)
    }

    pub fn below(&self, rows: i32) -> Area {
        Area { xs: self.xs.clone(), ys: self.ys.start + rows..self.ys.end + rows }
    }

    /// How far it is to another area, if that lies in the direction `(dx, dy)`. Going off to the
    /// side counts for more than going on.
    pub fn distance(&self, other: &Area, (dx, dy): (i32, i32)) -> Option<i32> {
        let gap = |a: &Range<i32>, b: &Range<i32>| (b.start - a.end + 1).max(a.start - b.end + 1).max(0);
        let (across, down) = (gap(&self.xs, &other.xs), gap(&self.ys, &other.ys));
        let (right, lower) = (other.xs.start - self.xs.start, other.ys.start - self.ys.start);
        match dx {
            0 => (lower * dy > 0).then(|| 8 * lower.abs() + 3 * across),
            _ => (right * dx > 0 && down <= 2).then(|| 2 * right.abs() + 30 * down + lower.abs()),
        }
    }
}

/// Whatever falls outside the window is dropped.
pub struct Canvas<'a> {
    buffer: &'a mut Buffer,
    window: Rect,
    /// The point of the drawing that is at the window's top left.
    corner: (i32, i32),
}

impl<'a> Canvas<'a> {
    pub fn new(buffer: &'a mut Buffer, window: Rect, corner: (i32, i32)) -> Canvas<'a> {
        Canvas { window: window.intersection(buffer.area), buffer, corner }
    }

    /// The same window, with the origin moved to a point.
    pub fn at(&mut self, x: i32, y: i32) -> Canvas<'_> {
        Canvas { buffer: self.buffer, window: self.window, corner: (self.corner.0 - x, self.corner.1 - y) }
    }

    /// The part of the drawing that shows.
    pub fn visible(&self) -> Area {
        let (x, y) = self.corner;
        Area { xs: x..x + i32::from(self.window.width), ys: y..y + i32::from(self.window.height) }
    }

    pub fn shows_row(&self, y: i32) -> bool {
        self.visible().ys.contains(&y)
    }

    /// Replaces what is there, style and all. Gives the column after the text.
    pub fn text(&mut self, mut x: i32, y: i32, text: &str, style: Style) -> i32 {
        let (start, end, visible) = (x, x + width(text), self.visible());
        let text = theme::safe(text);
        let mut rest = text.chars();
        while x < visible.xs.start
            && let Some(hidden) = rest.next()
        {
            x += hidden.width().unwrap_or(0) as i32;
        }
        if visible.contains(x, y) {
            let (column, row) = self.on_screen(x, y);
            let room = (visible.xs.end - x) as usize;
            self.buffer.set_stringn(column, row, rest.as_str(), room, Style::reset().patch(style));
            // Part of a number must not pass for the whole.
            if x > start {
                self.glyph(visible.xs.start, y, '…', style);
            }
            if end > visible.xs.end {
                self.glyph(visible.xs.end - 1, y, '…', style);
            }
        }
        end
    }

    pub fn glyph(&mut self, x: i32, y: i32, glyph: char, style: Style) {
        if self.visible().contains(x, y) {
            let place = self.on_screen(x, y);
            self.buffer[place].reset();
            self.buffer[place].set_char(glyph).set_style(style);
        }
    }

    pub fn level(&mut self, xs: Range<i32>, y: i32, pen: Pen) {
        xs.for_each(|x| self.glyph(x, y, pen.level(), pen.style));
    }

    /// The edge of an area.
    pub fn frame(&mut self, Area { xs, ys }: &Area, pen: Pen) {
        let (left, right, top, bottom) = (xs.start, xs.end - 1, ys.start, ys.end - 1);
        self.level(left..right, top, pen);
        self.level(left..right, bottom, pen);
        for y in ys.clone() {
            let is_corner = y == top || y == bottom;
            self.glyph(left, y, pen.joint(y > top, y < bottom, false, is_corner), pen.style);
            self.glyph(right, y, pen.joint(y > top, y < bottom, is_corner, false), pen.style);
        }
    }

    /// Turns a plain piece of an edge into a pin, and leaves any text there alone.
    pub fn join(&mut self, x: i32, y: i32, pin: char) {
        if self.visible().contains(x, y) {
            let place = self.on_screen(x, y);
            if self.buffer[place].symbol().starts_with(['│', '─', '╎', '╌']) {
                self.buffer[place].set_char(pin);
            }
        }
    }

    /// Adds a style to what is drawn on a row.
    pub fn patch(&mut self, xs: Range<i32>, y: i32, style: Style) {
        for x in xs {
            if self.visible().contains(x, y) {
                let place = self.on_screen(x, y);
                self.buffer[place].set_style(style);
            }
        }
    }

    fn on_screen(&self, x: i32, y: i32) -> (u16, u16) {
        (self.window.x + (x - self.corner.0) as u16, self.window.y + (y - self.corner.1) as u16)
    }
}
