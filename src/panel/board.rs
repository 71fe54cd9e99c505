//! Where a board's cells and walls are, and how its cursor moves among them.

use super::action::{Actions, Gesture};
use super::style::Style;
use super::{ACROSS, Binding, Cells, DOWN, Look};
use crate::syntax::panel::Align;

/// The most cells that a widget may have if it must look at them all.
pub const MAX_LISTED: usize = 16_384;

pub struct Board {
    pub cells: Cells,
    pub size: Option<[Binding; 2]>,
    pub gap: Option<[Binding; 2]>,
    pub at: Option<[Binding; 2]>,
    pub layer: Option<Binding>,
    pub align: [Align; 2],
    pub walls: Option<Walls>,
    /// With a `color`, the walls are solid.
    pub wall_style: Style,
    /// Whether its rows and columns are numbered.
    pub rulers: bool,
    pub cursor: Option<Cursor>,
    pub dense: Option<Binding>,
    pub right_click: Actions,
    pub drag: Actions,
    pub drop: Actions,
}

pub enum Walls {
    /// Between cells where this differs.
    Between(Binding),
    /// To the right of a cell, and below it.
    After([Option<Binding>; 2]),
}

#[derive(Default)]
pub struct Cursor {
    pub start: usize,
    pub stops: Option<Binding>,
    /// The panel value that holds its index.
    pub variable: Option<usize>,
    /// Where the diagram keeps it.
    pub at: Option<Binding>,
    pub marks: Option<[char; 2]>,
    pub style: Style,
}

/// A rectangle of characters, which may lie partly off the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    pub at: [i32; 2],
    pub size: [i32; 2],
}

/// Cells of one size, in rows and columns.
#[derive(Clone, Copy)]
pub struct Lattice {
    pub count: [i32; 2],
    pub size: [i32; 2],
    pub gap: [i32; 2],
    /// Room for the outer wall.
    pub margin: i32,
}

impl Area {
    pub fn end(self, along: usize) -> i32 {
        self.at[along].saturating_add(self.size[along])
    }

    pub fn contains(self, point: [i32; 2]) -> bool {
        [ACROSS, DOWN].into_iter().all(|along| (self.at[along]..self.end(along)).contains(&point[along]))
    }

    pub fn within(self, other: Area) -> Area {
        let at = [ACROSS, DOWN].map(|along| self.at[along].max(other.at[along]));
        Area { at, size: [ACROSS, DOWN].map(|along| (self.end(along).min(other.end(along)) - at[along]).max(0)) }
    }

    pub fn moved(self, by: [i32; 2]) -> Area {
        Area { at: [ACROSS, DOWN].map(|along| self.at[along].saturating_add(by[along])), size: self.size }
    }

    pub fn inset(self, by: [i32; 2]) -> Area {
        Area { size: [ACROSS, DOWN].map(|along| (self.size[along] - 2 * by[along]).max(0)), ..self.moved(by) }
    }
}

impl Lattice {
    /// The area of the cell in that column and row.
    pub fn area(&self, place: [i32; 2]) -> Area {
        let start = |along: usize| place[along].saturating_mul(self.pitch(along)).min(1 << 28) + self.margin;
        Area { at: [start(ACROSS), start(DOWN)], size: self.size }
    }

    pub fn pitch(&self, along: usize) -> i32 {
        self.size[along] + self.gap[along]
    }

    pub fn extent(&self) -> [i32; 2] {
        let last = self.area(self.count.map(|count| count - 1));
        [ACROSS, DOWN].map(|along| last.end(along) + self.margin)
    }
}

impl Board {
    pub fn actions(&self, gesture: Gesture) -> &Actions {
        match gesture {
            Gesture::Click => &self.cells.click,
            Gesture::RightClick => &self.right_click,
            Gesture::Drag => &self.drag,
            Gesture::Drop => &self.drop,
        }
    }

    /// A cell's column and row.
    pub fn place(&self, cell: usize) -> [i32; 2] {
        let (row, col) = self.cells.shape.row_col(cell);
        [col as i32, row as i32]
    }

    /// The cell in that column and row, if it is on the board.
    pub fn cell(&self, place: [i32; 2]) -> Option<usize> {
        self.cells.shape.locate(&[place[DOWN].into(), place[ACROSS].into()], false)
    }

    pub fn lattice(&self, look: &Look) -> Lattice {
        let margin = i32::from(self.walls.is_some());
        let gap = self.gap.map_or([margin; 2], |gap| gap.map(|gap| look.length(gap, 0)));
        let count = [self.cells.shape.cols as i32, self.cells.shape.rows as i32];
        Lattice { count, size: self.cell_size(look, 0), gap, margin }
    }

    pub fn area(&self, look: &Look, cell: usize) -> Area {
        match self.at {
            _ if look.holds(self.dense, 0) => {
                let [col, row] = self.place(cell);
                Area { at: [col, row / 2], size: [1, 1] }
            }
            Some(at) => Area { at: at.map(|at| look.length(at, cell)), size: self.cell_size(look, cell) },
            None => self.lattice(look).area(self.place(cell)),
        }
    }

    /// Hidden cells count, so that a board keeps its size as they come and go.
    pub fn extent(&self, look: &Look) -> [i32; 2] {
        let last = self.cells.shape.cells() - 1;
        let reach = |cell| [ACROSS, DOWN].map(|along| self.area(look, cell).end(along));
        match self.at {
            _ if look.holds(self.dense, 0) => reach(last),
            Some(_) => (0..=last).map(reach).fold([0, 0], |[x, y], [right, bottom]| [x.max(right), y.max(bottom)]),
            None => self.lattice(look).extent(),
        }
    }

    /// The cell of a lattice that is so many characters away from another.
    pub fn cell_at_offset(&self, look: &Look, from: usize, offset: [i32; 2]) -> Option<usize> {
        let (lattice, place) = (self.lattice(look), self.place(from));
        let steps = match look.holds(self.dense, 0) {
            true => [offset[ACROSS], 2 * offset[DOWN]],
            false => [ACROSS, DOWN].map(|along| offset[along] / lattice.pitch(along)),
        };
        self.cell([ACROSS, DOWN].map(|along| (place[along] + steps[along]).clamp(0, lattice.count[along] - 1)))
    }

    /// The cells that a drag enters on its way from one to another, since a quick mouse skips some.
    pub fn path(&self, from: usize, to: usize) -> Vec<usize> {
        if self.at.is_some() {
            return vec![to];
        }
        let (start, end) = (self.place(from), self.place(to));
        let steps = (end[ACROSS] - start[ACROSS]).abs().max((end[DOWN] - start[DOWN]).abs());
        let part = |along: usize, step| f64::from(end[along] - start[along]) * f64::from(step) / f64::from(steps);
        let place = |step| [ACROSS, DOWN].map(|along| start[along] + part(along, step).round() as i32);
        (1..=steps).filter_map(|step| self.cell(place(step))).collect()
    }

    /// Whether a wall stands after that place, to its right or below it. The place may be off the board.
    pub fn has_wall(&self, look: &Look, place: [i32; 2], along: usize) -> bool {
        let mut next = place;
        next[along] += 1;
        let shown = |place| self.cell(place).filter(|&cell| look.allows(self.cells.visible, cell));
        match (shown(place), shown(next), &self.walls) {
            (Some(cell), Some(next), Some(Walls::Between(part))) => look.value(*part, cell) != look.value(*part, next),
            (Some(cell), Some(_), Some(Walls::After(walls))) => look.holds(walls[along], cell),
            (cell, next, _) => cell.is_some() != next.is_some(),
        }
    }

    pub(super) fn is_stop(&self, look: &Look, cell: usize) -> bool {
        look.allows(self.cells.visible, cell) && look.allows(self.cursor.as_ref().and_then(|cursor| cursor.stops), cell)
    }

    /// The cell itself if the cursor may rest there, or else the nearest where it may.
    pub(super) fn settle(&self, look: &Look, cell: usize) -> usize {
        if self.is_stop(look, cell) || self.cells.shape.cells() > MAX_LISTED {
            return cell;
        }
        let [x, y] = self.area(look, cell).at;
        let distance = |&(_, at): &(usize, [i32; 2])| (at[ACROSS] - x).abs() + 2 * (at[DOWN] - y).abs();
        self.stops(look).min_by_key(distance).map_or(cell, |(cell, _)| cell)
    }

    /// Where an arrow takes the cursor.
    pub(super) fn step(&self, look: &Look, from: usize, (across, down): (i32, i32)) -> Option<usize> {
        if self.at.is_none() {
            let [col, row] = self.place(from);
            let line = (1..).map_while(|steps| self.cell([col + across * steps, row + down * steps]));
            return line.take(MAX_LISTED).find(|&cell| self.is_stop(look, cell));
        }
        let Area { at: [x, y], size: [width, height] } = self.area(look, from);
        let offsets = self.stops(look).map(|(cell, at)| (cell, at[ACROSS] - x, at[DOWN] - y));
        let nearest = if across == 0 {
            offsets.filter(|&(_, _, dy)| dy * down > 0).min_by_key(|&(_, dx, dy)| dx.abs() + dy.abs())
        } else {
            // The cell alongside; or else the next that is abreast; or else at any height, so none is out of reach.
            let ahead = offsets.filter(|&(_, dx, dy)| (dx * across, dy * across) > (0, 0));
            ahead.min_by_key(|&(_, dx, dy)| {
                (dy != 0 || dx.abs() > width + 2, dy.abs() >= height, dx * across, dy * across)
            })
        };
        nearest.map(|(cell, ..)| cell)
    }

    fn stops<'a>(&'a self, look: &'a Look) -> impl Iterator<Item = (usize, [i32; 2])> + 'a {
        (0..self.cells.shape.cells())
            .filter(|&cell| self.is_stop(look, cell))
            .map(|cell| (cell, self.area(look, cell).at))
    }

    fn cell_size(&self, look: &Look, cell: usize) -> [i32; 2] {
        self.size.map_or([3, 1], |size| size.map(|size| look.length(size, cell).max(1)))
    }
}
