//! How large a grid's cells are drawn, and where each stands.

use std::rc::Rc;

use super::places::{CellSide, Places, lattice_side};
use crate::netlist::NodeId;
use crate::tui::diagram::canvas::Area;
use crate::value::Shape;

#[derive(Clone)]
pub struct CellsPlan {
    pub shape: Shape,
    pub places: Option<Rc<Places>>,
    /// Cells side by side in a lattice; a 1-D grid is folded.
    pub cols: i32,
    /// Without its frame, a cell is its label alone.
    pub is_framed: bool,
    /// Whether a cell's first row is a label: the board's, or else its first value.
    pub is_labelled: bool,
    /// The rows inside a cell for fields.
    pub lines: i32,
    pub cell_width: i32,
    /// Between two cells, across and down.
    pub gap: (i32, i32),
    /// Whether there is a gap round the edge too, for wires that wrap.
    pub has_margin: bool,
    /// The signals that have a line of their own for their wires. The rest share the first.
    pub lanes: Vec<(NodeId, i32)>,
    /// The columns of a value on a wire.
    pub digits: i32,
    /// Whether wires have room for their values even while nothing happens on them.
    pub shows_values: bool,
}

impl CellsPlan {
    pub fn cell_height(&self) -> i32 {
        self.first_line() + self.lines + i32::from(self.is_framed)
    }

    /// The row of a cell on which its fields start.
    pub fn first_line(&self) -> i32 {
        i32::from(self.is_framed) + i32::from(self.is_labelled)
    }

    /// From one cell to the next, across and down.
    pub fn pitch(&self) -> (i32, i32) {
        (self.cell_width + self.gap.0, self.cell_height() + self.gap.1)
    }

    pub fn size(&self) -> (i32, i32) {
        let ((across, down), (left, top)) = (self.pitch(), self.origin());
        let lattice = ((self.cols - 1) * across, self.rows() - 1);
        let (x, row) = self.places.as_ref().map_or(lattice, |places| places.last_spot(across));
        (x + self.cell_width + 2 * left, row * down + self.cell_height() + 2 * top)
    }

    pub fn fits(&self, pane: (i32, i32)) -> bool {
        let (width, height) = self.size();
        width <= pane.0 && height <= pane.1
    }

    /// Puts as many cells of a 1-D lattice in a row as that width has room for.
    pub fn folded(mut self, width: i32) -> CellsPlan {
        if !self.shape.two_d {
            self.cols = ((width - 2 * self.origin().0 + self.gap.0) / self.pitch().0).clamp(1, self.shape.cols as i32);
        }
        self
    }

    pub fn area(&self, place: usize) -> Area {
        let ((across, down), (left, top)) = (self.pitch(), self.origin());
        let lattice = (place as i32 % self.cols * across, place as i32 / self.cols);
        let (x, row) = self.places.as_ref().map_or(lattice, |places| places.spot(place, across));
        let (x, y) = (left + x, top + row * down);
        Area { xs: x..x + self.cell_width, ys: y..y + self.cell_height() }
    }

    pub fn side(&self, place: usize, other: usize) -> Option<CellSide> {
        match &self.places {
            Some(places) => places.side(place, other),
            None => lattice_side(self.shape, place, other),
        }
    }

    pub fn place_at(&self, x: i32, y: i32) -> Option<usize> {
        self.places_in(&Area { xs: x..x + 1, ys: y..y + 1 }).into_iter().find(|&place| self.area(place).contains(x, y))
    }

    /// The cells that are in an area or border on it, and perhaps more.
    pub fn places_in(&self, Area { xs, ys }: &Area) -> Vec<usize> {
        let ((across, down), cells) = (self.pitch(), self.shape.cells());
        if self.places.is_some() {
            return (0..cells).collect();
        }
        let cols = (xs.start / across - 1).max(0)..(xs.end / across + 2).min(self.cols);
        let rows = (ys.start / down - 1).max(0)..(ys.end / down + 2).min(self.rows());
        let places = rows.flat_map(|row| cols.clone().map(move |col| (row * self.cols + col) as usize));
        places.filter(|&place| place < cells).collect()
    }

    fn rows(&self) -> i32 {
        self.shape.cells().div_ceil(self.cols as usize) as i32
    }

    fn origin(&self) -> (i32, i32) {
        if self.has_margin { self.gap } else { (0, 0) }
    }
}
