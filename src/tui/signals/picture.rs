//! A large grid as a picture that zooms. It reads a bounded number of cells for each character,
//! so its cost is the screen's and not the grid's.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

use super::grid::Grid;
use crate::tui::pane::View;
use crate::tui::theme::put;

const SHADES: [&str; 5] = [" ", "░", "▒", "▓", "█"];
const HALVES: [&str; 4] = [" ", "▀", "▄", "█"];
/// The bit of each dot of a Braille pattern, by row and column.
const DOTS: [[u32; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
/// At zoom 0 cells are values; at 1, blocks; at 2, half blocks; from 3 on, dots for ever more cells.
const FIRST_WITH_DOTS: u32 = 3;

pub struct Picture {
    pub grid: Grid,
    zoom: u32,
    /// The row and column of the cell at the top left.
    corner: (usize, usize),
    /// Characters across for each step in columns.
    pitch: usize,
    /// The zoom has changed, so the chosen cell goes to the middle.
    recentres: bool,
    area: Rect,
}

impl Picture {
    /// Zoomed so that all of it fits.
    pub fn new(grid: Grid, area: Rect) -> Picture {
        let mut picture = Picture { grid, zoom: 1, corner: (0, 0), pitch: 2, recentres: false, area };
        while !picture.fits() {
            picture.zoom_by(1);
        }
        picture
    }

    /// Positive is further out, as far as shows it all.
    pub fn zoom_by(&mut self, step: i32) {
        if step < 0 || self.zoom == 0 || !self.fits() {
            self.zoom = self.zoom.saturating_add_signed(step);
            self.pitch = if self.zoom < 2 { 2 } else { 1 };
            self.recentres = true;
        }
    }

    /// The rows and columns of cells in one character, or in one value.
    pub fn step(&self) -> (usize, usize) {
        match self.zoom.checked_sub(FIRST_WITH_DOTS) {
            None => (if self.zoom == 2 { 2 } else { 1 }, 1),
            Some(level) => {
                // 1, 2, 3, 4, 6, 8, 12, and so on.
                let apart = if level == 0 { 1 } else { (3 - level as usize % 2) << ((level - 1) / 2) };
                (4 * apart, 2 * apart)
            }
        }
    }

    pub fn lines(&self) -> usize {
        self.grid.extent().0.div_ceil(self.step().0)
    }

    pub fn place_at(&self, position: Position) -> Option<usize> {
        let line = usize::from(position.y.checked_sub(self.area.y)?);
        let slot = usize::from(position.x.checked_sub(self.area.x)?) / self.pitch;
        self.place(self.corner.0 + line * self.step().0, self.corner.1 + slot * self.step().1)
    }

    /// Scrolls to the `chosen` place, and marks it.
    pub fn draw(&mut self, view: &View, chosen: usize, area: Rect, buffer: &mut Buffer) {
        self.area = area;
        let cols = self.grid.extent().1;
        let (row, col) = (chosen / cols, chosen % cols);
        if self.zoom == 0 {
            let nearby = row.saturating_sub(2) * cols..((row + 3) * cols).min(self.grid.shape.cells());
            self.pitch = self.pitch.max(self.grid.pitch(view, nearby.clone().step_by(nearby.len() / 256 + 1)));
        }
        let (sight, extent, step) = (self.sight(), self.grid.extent(), self.step());
        let old = (!std::mem::take(&mut self.recentres)).then_some(self.corner).unzip();
        self.corner =
            (scrolled(old.0, row, sight.0, extent.0, step.0), scrolled(old.1, col, sight.1, extent.1, step.1));
        for (line, row) in area.rows().zip((self.corner.0..).step_by(step.0)) {
            self.draw_line(view, row, line, buffer);
        }
        let (x, y) = ((col - self.corner.1) / step.1 * self.pitch, (row - self.corner.0) / step.0);
        let mark = Rect::new(area.x + x as u16, area.y + y as u16, self.pitch as u16, 1).intersection(area);
        buffer.set_style(mark, view.theme.selected(view.focused).patch(view.theme.accent()));
    }

    /// Draws the characters that start at a row of cells.
    pub fn draw_line(&self, view: &View, row: usize, line: Rect, buffer: &mut Buffer) {
        let range = self.range(view);
        let slots = (line.x..line.right()).step_by(self.pitch).zip((self.corner.1..).step_by(self.step().1));
        for (x, col) in slots {
            let Some(place) = self.place(row, col) else { break };
            let slot = Rect::new(x, line.y, self.pitch as u16, 1).intersection(line);
            match self.zoom {
                0 => self.grid.draw_cell(view, place, false, slot, buffer),
                _ => _ = put(buffer, x, line.y, slot.right(), &self.symbol(view, row, col, range), view.theme.on()),
            }
        }
    }

    fn symbol(&self, view: &View, row: usize, col: usize, (least, most): (f64, f64)) -> String {
        let value = |row, col| self.place(row, col).map_or(least, |place| self.value(view, place));
        let is_on = |row, col| u32::from(value(row, col) > least);
        match self.zoom {
            _ if (least, most) != (0.0, 1.0) || view.netlist().nodes[self.grid.node].ty.is_real() => {
                let shade = ((value(row, col) - least) / (most - least) * 4.0).ceil() as usize;
                SHADES[shade.min(4)].repeat(self.pitch)
            }
            1 => if is_on(row, col) == 1 { "██" } else { " ·" }.into(),
            2 => HALVES[(is_on(row, col) + 2 * is_on(row + 1, col)) as usize].into(),
            _ => {
                let apart = self.step().1 / 2;
                let dots =
                    (0..8).map(|dot| DOTS[dot / 2][dot % 2] * is_on(row + dot / 2 * apart, col + dot % 2 * apart));
                char::from_u32(0x2800 + dots.sum::<u32>()).unwrap_or(' ').into()
            }
        }
    }

    /// The values for blank and for full, from a sample of the cells. They take in 0 and 1.
    fn range(&self, view: &View) -> (f64, f64) {
        let cells = self.grid.shape.cells();
        let sample = (0..cells).step_by((cells / 61) | 1).map(|place| self.value(view, place));
        sample.filter(|value| value.is_finite()).fold((0.0, 1.0), |(least, most), it| (it.min(least), it.max(most)))
    }

    fn value(&self, view: &View, place: usize) -> f64 {
        view.read(self.grid.node, self.grid.cell(place)).as_real()
    }

    fn place(&self, row: usize, col: usize) -> Option<usize> {
        let (rows, cols) = self.grid.extent();
        (row < rows && col < cols).then(|| row * cols + col).filter(|&place| place < self.grid.shape.cells())
    }

    /// The rows and columns of cells that the area holds.
    fn sight(&self) -> (usize, usize) {
        let (lines, slots) = (usize::from(self.area.height), usize::from(self.area.width) / self.pitch);
        (lines.max(1) * self.step().0, slots.max(1) * self.step().1)
    }

    fn fits(&self) -> bool {
        let (sight, extent) = (self.sight(), self.grid.extent());
        sight.0 >= extent.0 && sight.1 >= extent.1
    }
}

/// The first cell in sight along one side: as it was if the chosen one is in sight, else with that in the middle.
fn scrolled(old: Option<usize>, chosen: usize, sight: usize, extent: usize, step: usize) -> usize {
    let kept = old.filter(|&old| (old..old + sight).contains(&chosen));
    let first = kept.unwrap_or((chosen / step).saturating_sub(sight / step / 2) * step);
    first.min(extent.next_multiple_of(step).saturating_sub(sight))
}
