//! The functions that turn a whole grid into one value.

use super::{Bits, Lane, Op, Repr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reduction {
    All,
    Any,
    /// BOOL cells to `I32`.
    Count,
    Sum,
    Least,
    Greatest,
    /// BOOL cells to `I32`.
    First,
}

impl Reduction {
    /// How the result is held, for cells held as `repr`.
    pub fn result(self, repr: Repr) -> Repr {
        match self {
            Reduction::Count | Reduction::First => Repr::I32,
            Reduction::All | Reduction::Any | Reduction::Sum | Reduction::Least | Reduction::Greatest => repr,
        }
    }

    /// The result for the first cell alone.
    pub fn start(self, cell: Bits) -> Bits {
        match self {
            Reduction::First if cell == 0 => (-1_i32).pack(),
            Reduction::First => 0,
            _ => cell,
        }
    }

    /// Takes in the cell at `index`, from 1 upward. `repr` is the cells'.
    pub fn step(self, repr: Repr, so_far: Bits, index: usize, cell: Bits) -> Bits {
        match self {
            Reduction::All => so_far & cell,
            Reduction::Any => so_far | cell,
            Reduction::Count => so_far + cell,
            Reduction::Sum => Op::Add.apply(repr, so_far, cell),
            Reduction::Least => Op::Min.apply(repr, so_far, cell),
            Reduction::Greatest => Op::Max.apply(repr, so_far, cell),
            Reduction::First if cell != 0 && i32::unpack(so_far) < 0 => index as Bits,
            Reduction::First => so_far,
        }
    }
}
