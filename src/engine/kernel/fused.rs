//! What a fused loop does and where its operands are: all that a back end needs to make its code.
#![cfg_attr(not(all(feature = "jit", target_arch = "x86_64")), allow(dead_code))]

use rustc_hash::FxHashMap;

use super::Operand;
use crate::engine::graph::Var;
use crate::value::Bits;

/// Machine code, given the slots and, if it is a loop, its tile's first cell and length.
#[cfg(target_arch = "x86_64")]
pub type Compiled = unsafe extern "sysv64" fn(*mut Bits, usize, usize);
#[cfg(not(target_arch = "x86_64"))]
pub type Compiled = unsafe extern "C" fn(*mut Bits, usize, usize);

pub struct Loop {
    /// Each after its operands.
    pub vars: Vec<Var>,
    /// Of its widest lanes, or 1 if it works on packed BOOLs.
    pub width: u32,
    pub cells: usize,
    /// Whether a tile may start at any cell but the first.
    pub is_tiled: bool,
    /// What it reads and does not work out itself. For a rotation, where that reads.
    pub inputs: FxHashMap<Var, Source>,
    /// What anything else reads. The rest never reaches memory.
    pub outputs: FxHashMap<Var, Operands>,
    /// For a loop that is one fold, where its result goes.
    pub slot: Option<u32>,
    pub shortcut: Option<Shortcut>,
}

/// An operand, by parity.
pub type Operands = [Operand; 2];

#[derive(Clone, Copy)]
pub enum Source {
    Slot(u32),
    Array(Operands),
}

/// A second body for the turns in which constant conditions are as they usually are.
pub struct Shortcut {
    pub usual: FxHashMap<Var, bool>,
    /// The cells in which any of them is otherwise.
    pub unusual: Operand,
}
