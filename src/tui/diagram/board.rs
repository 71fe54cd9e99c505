//! The small board inside a grid's block: all its cells, or those round the one at hand.

use ratatui::style::{Modifier, Style};

use super::brief;
use super::live::{Live, Reading};
use super::paint::Canvas;
use crate::netlist::{AxisId, NodeId};
use crate::value::{Shape, Type};

const MAX_WIDTH: i32 = 20;
const MAX_ROWS: i32 = 9;
/// The rows of a board that cannot show every cell anyway.
const WINDOW_ROWS: i32 = 4;

pub struct Board {
    node: NodeId,
    axis: AxisId,
    pub shape: Shape,
    /// The cells of a row of the grid; a 1-D grid is folded.
    stride: i32,
    cols: i32,
    pub rows: i32,
    /// The columns of a value; 0 if cells are dots, two to a character.
    digits: i32,
}

impl Board {
    pub fn new(live: &Live, node: NodeId, axis: AxisId) -> Board {
        let shape = live.netlist().spaces.shape(axis);
        let values = || (0..shape.cells().min(100)).map(|place| live.read_at(node, axis, place).value);
        let ty = live.netlist().nodes[node].ty;
        let is_large = shape.two_d && shape.rows.max(shape.cols) > 2 * MAX_ROWS as u32;
        let digits = match ty {
            Type::Bool | Type::Usint | Type::Byte if is_large && values().all(|value| value.bits() < 2) => 0,
            Type::Bool => 1,
            _ if ty.is_real() || ty == Type::Time => 4,
            _ => values().map(|value| brief::width(&value.to_string())).max().unwrap_or(0).clamp(2, 5),
        };
        let most = if shape.cols <= MAX_ROWS as u32 && digits <= 2 { MAX_ROWS } else { MAX_WIDTH / (digits + 1) };
        let cols = most.min(shape.cols as i32);
        let stride = if shape.two_d { shape.cols as i32 } else { cols };
        let all_rows = shape.cells().div_ceil(stride as usize) as i32;
        let rows = if all_rows <= MAX_ROWS && cols == stride { all_rows } else { all_rows.min(WINDOW_ROWS) };
        Board { node, axis, shape, stride, cols, rows, digits }
    }

    pub fn width(&self) -> i32 {
        if self.digits == 0 { self.cols } else { self.cols * (self.digits + 1) + 1 }
    }

    /// The place of the cell that is drawn at a point of the board.
    pub fn place_at(&self, live: &Live, x: i32, y: i32) -> Option<usize> {
        let is_inside = (0..self.width()).contains(&x) && (0..self.rows).contains(&y);
        let row = if self.digits == 0 { 2 * y } else { y };
        self.place(live, row, (x / (self.digits + 1)).min(self.cols - 1)).filter(|_| is_inside)
    }

    /// `marks_cursor` brackets the cell at hand.
    pub fn paint(&self, canvas: &mut Canvas, live: &Live, marks_cursor: bool) {
        let read =
            |row, col| self.place(live, row, col).map(|place| (place, live.read_at(self.node, self.axis, place)));
        for (row, col) in (0..self.rows).flat_map(|row| (0..self.cols).map(move |col| (row, col))) {
            let x = col * (self.digits + 1);
            if !canvas.shows_row(row) {
                continue;
            }
            if self.digits == 0 {
                let [upper, lower] =
                    [0, 1].map(|half| read(2 * row + half, col).is_some_and(|cell| cell.1.value.is_true()));
                canvas.text(
                    x,
                    row,
                    [" ", "▄", "▀", "█"][2 * usize::from(upper) + usize::from(lower)],
                    live.theme().on(),
                );
            } else if let Some((place, reading)) = read(row, col) {
                let (text, style) = self.cell(live, reading);
                canvas.text(x + 1 + self.digits - brief::width(&text), row, &text, style);
                if reading.forced {
                    canvas.text(x, row, "F", style);
                } else if marks_cursor && place == live.cursors.get(self.axis) {
                    canvas.text(x, row, "›", Style::new().add_modifier(Modifier::BOLD));
                }
            }
        }
    }

    fn cell(&self, live: &Live, reading: Reading) -> (String, Style) {
        let style = reading.style(live.theme());
        match reading {
            _ if reading.is_bool() => (if reading.is_on() { "■" } else { "·" }.into(), style),
            Reading { changed: false, forced: false, value } if !value.is_true() => {
                (brief::value(value, self.digits), live.theme().faint())
            }
            _ => (brief::value(reading.value, self.digits), style),
        }
    }

    /// The cell at a row and column of the window, which keeps the cell at hand in sight.
    fn place(&self, live: &Live, row: i32, col: i32) -> Option<usize> {
        let cursor = live.cursors.get(self.axis) as i32;
        let start = |at: i32, shown: i32, all: i32| (at - shown / 2).min(all - shown).max(0);
        let shown_rows = if self.digits == 0 { 2 * self.rows } else { self.rows };
        let top = start(cursor / self.stride, shown_rows, self.shape.cells().div_ceil(self.stride as usize) as i32);
        let left = start(cursor % self.stride, self.cols, self.stride);
        usize::try_from((top + row) * self.stride + left + col).ok().filter(|&place| place < self.shape.cells())
    }
}
