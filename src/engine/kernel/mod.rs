//! The loops that do the work: one operation over one tile of cells.
//!
//! BOOLs are packed 64 to a word, and other values lie side by side. Every loop is compiled once
//! for each instruction set, and the linker picks among them.
//!
//! # Safety
//! Loops go through raw pointers, and may run on to the end of a chunk of 64 cells (512 if all
//! their operands are BOOL). The linker pads every array for that, and never lets an instruction's
//! output overlap its inputs.

mod fold;
mod fused;
mod isa;
mod map;
mod moves;
mod scalar;
mod strip;

pub use fold::fold;
pub use fused::{Compiled, Loop, Operands, Shortcut, Source};
pub use isa::Isa;
pub use map::{apply, logic, select};
pub use moves::{copy, funnel, gather, position, spread};
pub use scalar::{Meaning, Step};
pub use strip::Strip;

use super::graph::Layout;
use crate::netlist::Coordinate;

/// The cells in a word of BOOLs.
pub const CHUNK: usize = 64;
/// The BOOLs that a kernel does at once. Tiles start at multiples of this.
pub const BLOCK: usize = 512;

pub type Kernel = unsafe fn(&Instruction, Tile);

#[derive(Clone, Copy)]
pub struct Tile {
    pub start: usize,
    pub len: usize,
}

#[derive(Clone)]
pub struct Instruction {
    pub kernel: Kernel,
    pub out: Operand,
    pub inputs: [Operand; 3],
    pub detail: Detail,
}

#[derive(Clone, Copy)]
pub struct Operand {
    pub at: *mut u8,
    /// Bytes from one chunk to the next: zero for a chunk that repeats a scalar.
    pub step: u32,
    /// Bytes for each chunk before the tile: zero unless the whole array is stored.
    pub lead: u32,
}

/// What a loop needs to know besides its operands.
#[derive(Clone)]
pub enum Detail {
    None,
    /// The bits of a funnel shift, the cells of a gather's source, or the cells of a fold's run.
    Count(usize),
    /// With the board's columns.
    Position(Coordinate, usize),
    Layout(Layout),
}

impl Operand {
    pub fn tile_buffer(strip: Strip) -> Operand {
        Operand { at: strip.at, step: strip.repr.width() * CHUNK as u32 / 8, lead: 0 }
    }

    pub fn whole_array(strip: Strip) -> Operand {
        let buffer = Operand::tile_buffer(strip);
        Operand { lead: buffer.step, ..buffer }
    }

    /// Where a tile's first cell is.
    #[inline(always)]
    fn first(&self, tile: Tile) -> *mut u8 {
        self.at.wrapping_add(self.lead as usize * (tile.start / CHUNK))
    }

    #[inline(always)]
    fn after(&self, at: *mut u8, cells: usize) -> *mut u8 {
        at.wrapping_add(self.step as usize * (cells / CHUNK))
    }
}

impl Instruction {
    #[inline(always)]
    fn count(&self) -> usize {
        match self.detail {
            Detail::Count(count) => count,
            _ => 0,
        }
    }
}

/// Runs `$body` for each stretch of `$cells` in a tile, with the addresses of the output and the
/// inputs there, and the cells left to the tile's end. A closure would not inherit the kernel's
/// instruction set.
macro_rules! for_each {
    ($instruction:expr, $tile:expr, $cells:expr, |$out:ident, $inputs:pat, $left:ident| $body:expr) => {
        let &Instruction { out, inputs: [a, b, c], .. } = $instruction;
        let (mut $out, mut at) = (out.first($tile), [a.first($tile), b.first($tile), c.first($tile)]);
        let mut $left = $tile.len;
        loop {
            let $inputs = at;
            $body;
            if $left <= $cells {
                break;
            }
            $left -= $cells;
            $out = out.after($out, $cells);
            at = [a.after(at[0], $cells), b.after(at[1], $cells), c.after(at[2], $cells)];
        }
    };
}
use for_each;

/// Makes a closure that captures nothing from its type, so that a plain function can call it.
#[inline(always)]
fn conjure<F: Copy>() -> F {
    const { assert!(size_of::<F>() == 0) };
    // SAFETY: the type has no bytes, and callers got it from a value, which may be copied.
    unsafe { std::mem::zeroed() }
}

/// Runs `$body` with `$lane` naming a type as wide as `$repr`.
macro_rules! by_width {
    ($repr:expr, $lane:ident => $body:expr) => {
        by_width!($repr.width(), $lane, $body, 1 bool, 8 u8, 16 u16, 32 u32, 64 u64)
    };
    ($width:expr, $lane:ident, $body:expr, $($bits:literal $ty:ty),*) => {
        match $width {
            $($bits => {
                type $lane = $ty;
                $body
            })*
            _ => unreachable!("no type has that width"),
        }
    };
}
use by_width;

/// Runs `$body` with `$number` a constant from which `Gate::ALL` gives `$gate` back.
macro_rules! by_gate {
    ($gate:expr, $number:ident => $body:expr) => {
        by_gate!($gate, $number, $body, 0 1 2 3 4 5 6 7)
    };
    ($gate:expr, $number:ident, $body:expr, $($n:literal)*) => {
        match $gate {
            $(gate if gate == $crate::engine::graph::Gate::ALL[$n] => {
                const $number: usize = $n;
                $body
            })*
            _ => unreachable!("every gate is listed"),
        }
    };
}
use by_gate;
