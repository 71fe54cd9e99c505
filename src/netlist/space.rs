//! Axes, and the sets of them that nodes range over.
//!
//! An axis is one whole grid, of one or two dimensions. Axes are told apart by identity, not by
//! shape. A space numbers its cells with the axis made first outermost.

use rustc_hash::FxHashMap;

use super::{AxisId, SpaceId, Table};
use crate::value::Shape;

#[derive(Clone)]
pub struct Spaces {
    shapes: Table<AxisId, Shape>,
    /// Each with its number of cells, which saturates.
    spaces: Table<SpaceId, (Box<[AxisId]>, usize)>,
    known: FxHashMap<Box<[AxisId]>, SpaceId>,
}

impl Default for Spaces {
    fn default() -> Spaces {
        let mut spaces = Spaces { shapes: Table::default(), spaces: Table::default(), known: FxHashMap::default() };
        spaces.of([]);
        spaces
    }
}

impl Spaces {
    pub fn new_axis(&mut self, shape: Shape) -> AxisId {
        self.shapes.push(shape)
    }

    pub fn shape(&self, axis: AxisId) -> Shape {
        self.shapes[axis]
    }

    pub fn axes(&self, space: SpaceId) -> &[AxisId] {
        &self.spaces[space].0
    }

    pub fn cells(&self, space: SpaceId) -> usize {
        self.spaces[space].1
    }

    pub fn of(&mut self, axes: impl IntoIterator<Item = AxisId>) -> SpaceId {
        let mut axes: Vec<AxisId> = axes.into_iter().collect();
        axes.sort_unstable();
        axes.dedup();
        if let Some(&space) = self.known.get(&axes[..]) {
            return space;
        }
        let cells = axes.iter().fold(1_usize, |cells, &axis| cells.saturating_mul(self.shapes[axis].cells()));
        let space = self.spaces.push((axes.clone().into(), cells));
        self.known.insert(axes.into(), space);
        space
    }

    pub fn union(&mut self, a: SpaceId, b: SpaceId) -> SpaceId {
        match (a, b) {
            _ if a == b => a,
            (SpaceId::SINGLE, other) | (other, SpaceId::SINGLE) => other,
            _ => self.of([self.axes(a), self.axes(b)].concat()),
        }
    }

    pub fn with(&mut self, space: SpaceId, axis: Option<AxisId>) -> SpaceId {
        axis.map_or(space, |axis| self.of([self.axes(space), &[axis]].concat()))
    }

    pub fn without(&mut self, space: SpaceId, axis: AxisId) -> SpaceId {
        let mut axes = self.axes(space).to_vec();
        axes.retain(|&kept| kept != axis);
        self.of(axes)
    }

    /// Where a cell of `space` lies along `axis`; 0 if the space lacks it.
    pub fn coordinate(&self, space: SpaceId, mut cell: usize, axis: AxisId) -> usize {
        for &inner in self.axes(space).iter().rev() {
            let len = self.shapes[inner].cells();
            if inner == axis {
                return cell % len;
            }
            cell /= len;
        }
        0
    }

    /// The cell of `space` that lies at the given place along each axis.
    pub fn cell_at(&self, space: SpaceId, coordinate: impl Fn(AxisId) -> usize) -> usize {
        self.axes(space).iter().fold(0, |cell, &axis| cell * self.shapes[axis].cells() + coordinate(axis))
    }

    /// The cell of `to` that lies where `cell` of `from` does.
    pub fn project(&self, from: SpaceId, cell: usize, to: SpaceId) -> usize {
        if from == to { cell } else { self.cell_at(to, |axis| self.coordinate(from, cell, axis)) }
    }

    /// Like [`Spaces::project`], but at `place` along `axis`.
    pub fn project_at(&self, from: SpaceId, cell: usize, to: SpaceId, axis: AxisId, place: usize) -> usize {
        self.cell_at(to, |along| if along == axis { place } else { self.coordinate(from, cell, along) })
    }
}
