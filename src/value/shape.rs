//! The size of a grid.

use std::fmt;

/// A 1-D grid has one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub rows: u32,
    pub cols: u32,
    /// Declared as `[rows, cols]`.
    pub two_d: bool,
}

impl Shape {
    pub fn line(cells: u32) -> Shape {
        Shape { rows: 1, cols: cells, two_d: false }
    }

    pub fn board(rows: u32, cols: u32) -> Shape {
        Shape { rows, cols, two_d: true }
    }

    pub fn cells(self) -> usize {
        self.rows as usize * self.cols as usize
    }

    pub fn row_col(self, index: usize) -> (usize, usize) {
        (index / self.cols as usize, index % self.cols as usize)
    }

    /// The cell that `g[i]` or `g[r, c]` names; `None` off the grid.
    pub fn locate(self, indices: &[i128], wrap: bool) -> Option<usize> {
        let along = |at: i128, len: usize| match usize::try_from(at) {
            Ok(at) if at < len => Some(at),
            _ => wrap.then(|| at.rem_euclid(len as i128) as usize),
        };
        match *indices {
            [index] => along(index, self.cells()),
            [row, col] => {
                let cols = self.cols as usize;
                Some(along(row, self.rows as usize)? * cols + along(col, cols)?)
            }
            _ => None,
        }
    }

    /// A cell as a path names it: `[3]` or `[0, 3]`.
    pub fn subscript(self, index: usize) -> String {
        match self.row_col(index) {
            (row, col) if self.two_d => format!("[{row}, {col}]"),
            _ => format!("[{index}]"),
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.two_d { write!(f, "{} x {}", self.rows, self.cols) } else { write!(f, "{}", self.cols) }
    }
}
