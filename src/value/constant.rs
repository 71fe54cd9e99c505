//! Values that are known before the first scan.

use std::sync::Arc;

use super::{Scalar, Shape};

#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    One(Scalar),
    /// Every cell is of one kind: integers, reals, or one type.
    Grid(Shape, Arc<[Scalar]>),
}

impl Constant {
    pub fn shape(&self) -> Option<Shape> {
        match self {
            Constant::One(_) => None,
            Constant::Grid(shape, _) => Some(*shape),
        }
    }

    pub fn cells(&self) -> &[Scalar] {
        match self {
            Constant::One(scalar) => std::slice::from_ref(scalar),
            Constant::Grid(_, cells) => cells,
        }
    }

    /// One value stands for every cell.
    pub fn cell(&self, index: usize) -> Scalar {
        match self {
            Constant::One(scalar) => *scalar,
            Constant::Grid(_, cells) => cells[index],
        }
    }
}
