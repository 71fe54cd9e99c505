//! Where a grid's cells stand, in cells rather than characters: in a lattice, or as the panel's board has them.

use crate::value::Shape;

/// The cells of a board with `at`.
#[derive(Clone, PartialEq)]
pub struct Places {
    /// Each cell's distance from the leftmost, and its row.
    spots: Vec<(i32, i32)>,
    /// The distance between the closest two cells of a row.
    unit: i32,
}

/// The way from a cell to one that is next to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CellSide {
    /// One step across, down, or both.
    Straight(i32, i32),
    /// One row down or up, and less than a cell to the side.
    Staggered(i32),
}

impl Places {
    /// `None` if two cells lie on each other.
    pub fn new(corners: &[[i32; 2]]) -> Option<Places> {
        let mut sorted: Vec<[i32; 2]> = corners.iter().map(|&[x, y]| [y, x]).collect();
        sorted.sort_unstable();
        let distances = sorted.windows(2).filter(|pair| pair[0][0] == pair[1][0]).map(|pair| pair[1][1] - pair[0][1]);
        let (left, right) = (corners.iter().map(|[x, _]| *x).min()?, corners.iter().map(|[x, _]| *x).max()?);
        let unit = distances.min().unwrap_or((right - left).max(1));
        sorted.dedup_by_key(|[y, _]| *y);
        let spot = |&[x, y]: &[i32; 2]| (x - left, sorted.partition_point(|&[row, _]| row < y) as i32);
        (unit > 0).then(|| Places { spots: corners.iter().map(spot).collect(), unit })
    }

    /// A cell's column, if cells side by side are `pitch` apart, and its row.
    pub fn spot(&self, place: usize, pitch: i32) -> (i32, i32) {
        let (x, row) = self.spots[place];
        (x * pitch / self.unit, row)
    }

    /// The greatest of each.
    pub fn last_spot(&self, pitch: i32) -> (i32, i32) {
        let spots = (0..self.spots.len()).map(|place| self.spot(place, pitch));
        spots.fold((0, 0), |(right, bottom), (x, row)| (right.max(x), bottom.max(row)))
    }

    pub fn side(&self, place: usize, other: usize) -> Option<CellSide> {
        let (across, down) = (self.spots[other].0 - self.spots[place].0, self.spots[other].1 - self.spots[place].1);
        match down {
            -1..=1 if across == 0 || across.abs() == self.unit => Some(CellSide::Straight(across.signum(), down)),
            -1 | 1 if 3 * across.abs() <= 2 * self.unit => Some(CellSide::Staggered(down)),
            _ => None,
        }
    }
}

/// In a lattice, the way may lead round the edge.
pub fn lattice_side(shape: Shape, place: usize, other: usize) -> Option<CellSide> {
    let along = |from: usize, to: usize, length: u32| match to as i64 - from as i64 {
        near @ -1..=1 => Some(near as i32),
        far => (far.abs() == i64::from(length) - 1).then_some(-far.signum() as i32),
    };
    let (from, to) = (shape.row_col(place), shape.row_col(other));
    Some(CellSide::Straight(along(from.1, to.1, shape.cols)?, along(from.0, to.0, shape.rows)?))
}
