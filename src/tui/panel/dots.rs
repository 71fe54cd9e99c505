//! Draws in dots, two to a character: tiles, discs and large letters.

use ratatui::style::{Color, Style};

use super::canvas::Canvas;
use super::font::Lettering;
use super::ink::terminal_color;
use crate::panel::{ACROSS, Area, DOWN, Figure, Paint};
use crate::syntax::panel::Align;

/// A tile of at least this many dots each way has its corners rounded.
const MIN_ROUNDED: i32 = 9;

/// `Color::Reset` would not tell the terminal's own two colours apart.
#[derive(Clone, Copy, PartialEq)]
enum Tone {
    Paper,
    Ink,
    Of(Color),
}

impl Tone {
    fn new(color: Color, default: Tone) -> Tone {
        if color == Color::Reset { default } else { Tone::Of(color) }
    }

    fn color(self) -> Color {
        if let Tone::Of(color) = self { color } else { Color::Reset }
    }
}

/// The dots of an area of characters.
pub fn in_dots(area: Area) -> Area {
    Area {
        at: [area.at[ACROSS], area.at[DOWN].saturating_mul(2)],
        size: [area.size[ACROSS], area.size[DOWN].saturating_mul(2)],
    }
}

/// The room that a shape leaves for text.
#[derive(Clone, Copy)]
pub struct Inside {
    pub characters: Area,
    pub dots: Area,
}

impl Inside {
    pub fn all_of(area: Area) -> Inside {
        Inside { characters: area, dots: in_dots(area) }
    }

    /// Where that many lines of text begin. A shape's middle may be half a line from that of its whole lines.
    pub fn first_line(&self, lines: i32, align: Align) -> i32 {
        let (spare, top) = (self.characters.size[DOWN] - lines, self.characters.at[DOWN]);
        let is_low = align == Align::Middle && spare > 0 && self.dots.end(DOWN) > 2 * self.characters.end(DOWN);
        top + align.lead(spare + i32::from(is_low))
    }
}

impl Canvas<'_> {
    /// The other half of the character keeps its colour. Where both match, it becomes `whole`.
    fn dot(&mut self, [x, y]: [i32; 2], tone: Tone, whole: char) {
        let at = [x, y.div_euclid(2)];
        if !self.clip.contains(at) {
            return;
        }
        let cell = &self.buffer[(x as u16, at[DOWN] as u16)];
        let (fore, back, half) = (Tone::new(cell.fg, Tone::Ink), Tone::new(cell.bg, Tone::Paper), y as usize % 2);
        let (own_glyph, other_glyph) = [('▀', '▄'), ('▄', '▀')][half];
        let other = if cell.symbol().starts_with([other_glyph, '█']) { fore } else { back };
        let (glyph, fore, back) = match (tone, other) {
            (Tone::Ink, Tone::Ink) => ('█', Tone::Ink, Tone::Paper),
            (Tone::Paper, Tone::Paper) => (' ', Tone::Ink, Tone::Paper),
            _ if tone == other => (whole, tone, tone),
            (Tone::Paper, _) | (_, Tone::Ink) => (other_glyph, other, tone),
            _ => (own_glyph, tone, other),
        };
        self.glyph(at, glyph, Style::new().fg(fore.color()).bg(back.color()));
    }

    pub fn fill_dots(&mut self, dots: Area, color: Color) {
        let seen = dots.within(in_dots(self.clip));
        for y in seen.at[DOWN]..seen.end(DOWN) {
            (seen.at[ACROSS]..seen.end(ACROSS)).for_each(|x| self.dot([x, y], Tone::new(color, Tone::Ink), ' '));
        }
    }

    /// The top row of dots is left out, so that shapes on neighbouring lines stand apart.
    pub fn shape(&mut self, area: Area, paint: &Paint) -> Inside {
        #[cfg(test)]
        super::audit::note_frame(area, self.clip);
        let (whole, spare) = (in_dots(area), i32::from(area.size[DOWN] > 1));
        let mut dots = Area { size: [whole.size[ACROSS], whole.size[DOWN] - spare], ..whole.moved([0, spare]) };
        if paint.shape == Figure::Disc {
            dots = dots.inset(dots.size.map(|size| (size - dots.size[ACROSS].min(dots.size[DOWN])) / 2));
        }
        let is_in = |point: [i32; 2]| dots.contains(point) && covers(paint.shape, dots, point);
        let seen = dots.within(in_dots(self.clip));
        for y in seen.at[DOWN]..seen.end(DOWN) {
            for x in (seen.at[ACROSS]..seen.end(ACROSS)).filter(|&x| is_in([x, y])) {
                let is_edge = || ![[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]].into_iter().all(is_in);
                let edge = paint.rim.filter(|_| is_edge()).or(paint.shadow.filter(|_| !is_in([x, y + 1])));
                if let Some(color) = edge.or(paint.face) {
                    self.dot([x, y], Tone::new(terminal_color(color), Tone::Paper), ' ');
                }
            }
        }
        let mut dots = dots.inset([i32::from(paint.rim.is_some()); 2]);
        dots.size[DOWN] -= i32::from(paint.rim.is_none() && paint.shadow.is_some());
        let top = (dots.at[DOWN] + 1).div_euclid(2);
        let size = [dots.size[ACROSS], dots.end(DOWN).div_euclid(2) - top];
        Inside { characters: Area { at: [dots.at[ACROSS], top], size }, dots }
    }

    pub fn lettering(&mut self, text: &Lettering, room: Area, align: [Align; 2], style: Style) {
        let [left, top] =
            [ACROSS, DOWN].map(|along| room.at[along] + align[along].lead(room.size[along] - text.size[along]));
        let tone = Tone::new(style.fg.unwrap_or_default(), Tone::Ink);
        text.dots().for_each(|[x, y]| self.dot([left + x, top + y], tone, '█'));
        #[cfg(test)]
        super::audit::note_lettering(Area { at: [left, top], size: text.size }, in_dots(self.clip), style);
    }
}

/// Whether a shape that fills those dots covers one of them.
fn covers(shape: Figure, dots: Area, point: [i32; 2]) -> bool {
    // From the middle, in half dots.
    let [x, y] = [ACROSS, DOWN].map(|along| (2 * (point[along] - dots.at[along]) + 1 - dots.size[along]).abs());
    let [width, height] = dots.size;
    match shape {
        Figure::Disc => (f64::from(x) / f64::from(width)).powi(2) + (f64::from(y) / f64::from(height)).powi(2) < 1.0,
        _ => width.min(height) < MIN_ROUNDED || x < width - 1 || y < height - 1,
    }
}
