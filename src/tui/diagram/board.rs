//! The small board inside a grid's block: all its cells, or those round the one at hand.

use super::brief;
use super::canvas::Canvas;
use super::live::{Live, is_large};
use crate::netlist::{AxisId, NodeId};
use crate::value::{Shape, Type, Value};

const MAX_WIDTH: i32 = 20;
const MAX_ROWS: i32 = 9;
/// The rows of a board that cannot show every cell anyway.
const WINDOW_ROWS: i32 = 4;
const MAX_DIGITS: i32 = 5;

/// It keeps its size. When values grow, it shows fewer of them.
pub struct Board {
    node: NodeId,
    axis: AxisId,
    pub shape: Shape,
    pub width: i32,
    pub rows: i32,
    /// The least columns of a value; 0 if cells are dots, two to a character.
    digits: i32,
}

/// The cells that a board shows in one frame.
struct Window {
    digits: i32,
    cols: i32,
    /// The cells of a row of the grid; a 1-D grid is folded.
    stride: i32,
    /// The cell at the top left.
    first: i32,
}

impl Board {
    pub fn new(live: &Live, node: NodeId, axis: AxisId) -> Board {
        let shape = live.netlist().spaces.shape(axis);
        let values = || (0..shape.cells().min(100)).map(|place| live.read_at(node, axis, place).value);

        let digits = match live.netlist().nodes[node].ty {
            Type::Bool | Type::Usint | Type::Byte if is_large(shape) && values().all(|value| value.bits() < 2) => 0,
            Type::Bool => 1,
            Type::Real | Type::Lreal | Type::Time => 4,
            _ => values().map(digits).max().unwrap_or(0).max(2),
        };
        let most = if shape.cols <= MAX_ROWS as u32 && digits <= 2 { MAX_ROWS } else { MAX_WIDTH / (digits + 1) };
        let cols = most.min(shape.cols as i32);
        let all_rows = if shape.two_d { shape.rows } else { shape.cols.div_ceil(cols as u32) } as i32;
        let is_whole = shape.two_d && all_rows <= MAX_ROWS && cols == shape.cols as i32;
        let rows = if is_whole { all_rows } else { all_rows.min(WINDOW_ROWS) };
        Board { node, axis, shape, width: cols * (digits + 1) + i32::from(digits > 0), rows, digits }
    }

    /// The place of the cell that is drawn at a point of the board.
    pub fn place_at(&self, live: &Live, x: i32, y: i32) -> Option<usize> {
        let window = self.window(live);
        let is_inside = (0..self.width).contains(&x) && (0..self.rows).contains(&y);
        let (row, col) = (if self.digits == 0 { 2 * y } else { y }, x / (window.digits + 1));
        self.place(&window, row, col.min(window.cols - 1)).filter(|_| is_inside)
    }

    /// `marks_cursor` points out the cell at hand.
    pub fn paint(&self, canvas: &mut Canvas, live: &Live, marks_cursor: bool) {
        let window = self.window(live);
        let read = |place| live.read_at(self.node, self.axis, place);
        for (row, col) in (0..self.rows).flat_map(|row| (0..window.cols).map(move |col| (row, col))) {
            let x = col * (window.digits + 1);
            if self.digits == 0 {
                let is_on =
                    |half| self.place(&window, 2 * row + half, col).is_some_and(|place| read(place).value.is_true());
                let dots = ['·', '▄', '▀', '█'][2 * usize::from(is_on(0)) + usize::from(is_on(1))];
                canvas.glyph(x, row, dots, if dots == '·' { live.theme().faint() } else { live.theme().on() });
            } else if let Some(place) = self.place(&window, row, col) {
                let reading = read(place);
                let (text, style) = reading.in_brief(live.theme(), window.digits);
                canvas.text(x + 1 + window.digits - brief::width(&text), row, &text, style);
                if reading.forced {
                    canvas.glyph(x, row, 'F', style);
                } else if marks_cursor && place == live.cursors.get(self.axis) {
                    canvas.glyph(x, row, '›', live.theme().heading());
                }
            }
        }
    }

    fn window(&self, live: &Live) -> Window {
        let usual = self.window_for(live, self.digits);
        if self.digits < 2 || !live.netlist().nodes[self.node].ty.is_integer() {
            return usual;
        }
        let places =
            (0..self.rows * usual.cols).filter_map(|cell| self.place(&usual, cell / usual.cols, cell % usual.cols));
        let needed =
            places.map(|place| digits(live.read_at(self.node, self.axis, place).value)).fold(self.digits, i32::max);
        self.window_for(live, needed.min(self.width - 1))
    }

    /// It keeps the cell at hand in sight.
    fn window_for(&self, live: &Live, digits: i32) -> Window {
        let (cols, rows) =
            if digits == 0 { (self.width, 2 * self.rows) } else { ((self.width - 1) / (digits + 1), self.rows) };
        let (cols, cursor) = (cols.max(1), live.cursors.get(self.axis) as i32);
        let stride = if self.shape.two_d { self.shape.cols as i32 } else { cols };
        let start = |at: i32, shown: i32, all: i32| (at - shown / 2).min(all - shown).max(0);
        let top = start(cursor / stride, rows, self.shape.cells().div_ceil(stride as usize) as i32);
        Window { digits, cols, stride, first: top * stride + start(cursor % stride, cols, stride) }
    }

    fn place(&self, window: &Window, row: i32, col: i32) -> Option<usize> {
        usize::try_from(window.first + row * window.stride + col).ok().filter(|&place| place < self.shape.cells())
    }
}

fn digits(value: Value) -> i32 {
    brief::width(&value.to_string()).min(MAX_DIGITS)
}
