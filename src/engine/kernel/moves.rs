//! Loops that move cells about, or number them.

use std::marker::PhantomData;

use super::isa::{KernelBody, Simd};
use super::map::WORDS;
use super::{BLOCK, CHUNK, Detail, Instruction, Isa, Kernel, Strip, Tile, by_width, for_each};
use crate::netlist::Coordinate;
use crate::value::{Lane, Repr};

pub fn copy(isa: Isa, repr: Repr) -> Kernel {
    by_width!(repr, T => isa.kernel::<Duplicate<T>>())
}

/// BOOLs from 1 to 63 cells further on.
pub fn funnel(isa: Isa) -> Kernel {
    isa.kernel::<Funnel>()
}

pub fn gather(repr: Repr) -> Kernel {
    by_width!(repr, T => gather_cells::<T>)
}

pub fn spread(isa: Isa, repr: Repr) -> Kernel {
    by_width!(repr, T => isa.kernel::<Spread<T>>())
}

pub fn position() -> Kernel {
    number_cells
}

struct Duplicate<T>(PhantomData<T>);

impl<T: Lane> KernelBody for Duplicate<T> {
    #[inline(always)]
    unsafe fn run<S: Simd>(instruction: &Instruction, tile: Tile) {
        let (cells, bytes) = if T::REPR == Repr::Bool { (BLOCK, BLOCK / 8) } else { (CHUNK, CHUNK * size_of::<T>()) };
        for_each!(instruction, tile, cells, |out, [source, _, _], left| {
            // SAFETY: both operands have that many cells there.
            unsafe { source.copy_to_nonoverlapping(out, bytes) }
        });
    }
}

struct Funnel;

impl Funnel {
    #[inline(always)]
    fn block(out: &mut [u64; WORDS], source: &[u64; WORDS], after: &[u64; WORDS], shift: usize, words: usize) {
        let mut word = 0;
        while word < words {
            out[word] = source[word] >> shift | after[word] << (CHUNK - shift);
            word += 1;
        }
    }
}

impl KernelBody for Funnel {
    #[inline(always)]
    unsafe fn run<S: Simd>(instruction: &Instruction, tile: Tile) {
        let shift = instruction.count();
        for_each!(instruction, tile, BLOCK, |out, [source, _, _], left| {
            let words = S::lanes(left.div_ceil(CHUNK), WORDS);
            // SAFETY: both operands have a whole block there, and the source one more word.
            unsafe { Self::block(&mut *out.cast(), &*source.cast(), &*source.add(8).cast(), shift, words) }
        });
    }
}

unsafe fn gather_cells<T: Lane>(instruction: &Instruction, tile: Tile) {
    let (source, cells) = (Strip { at: instruction.inputs[0].at, repr: T::REPR }, instruction.count());
    for_each!(instruction, tile, CHUNK, |out, [_, indices, _], left| {
        let (lanes, mut lane, mut word) = (left.min(CHUNK), 0, 0);
        // SAFETY: the output and the indices have a chunk there, and each index is checked.
        unsafe {
            while lane < lanes {
                let index = *indices.cast::<u32>().add(lane) as usize;
                let bits = if index < cells { source.get(index) } else { 0 };
                match T::REPR {
                    Repr::Bool => word |= bits << lane,
                    _ => *out.cast::<T>().add(lane) = T::unpack(bits),
                }
                lane += 1;
            }
            if T::REPR == Repr::Bool {
                *out.cast() = word;
            }
        }
    });
}

struct Spread<T>(PhantomData<T>);

impl<T: Lane> KernelBody for Spread<T> {
    #[inline(always)]
    unsafe fn run<S: Simd>(instruction: &Instruction, tile: Tile) {
        let Detail::Layout(layout) = &instruction.detail else { return };
        let [ref outer @ .., (len, stride)] = layout[..] else { return };
        let source = Strip { at: instruction.inputs[0].at, repr: T::REPR };
        let out = Strip { at: instruction.out.first(tile), repr: T::REPR };
        let (mut line, mut along, mut done) = (tile.start / len, tile.start % len, 0);
        while done < tile.len {
            let (mut first, mut rest) = (along * stride, line);
            for &(len, stride) in outer.iter().skip(1).rev() {
                (first, rest) = (first + rest % len * stride, rest / len);
            }
            first += outer.first().map_or(0, |&(_, stride)| rest * stride);
            let run = done..tile.len.min(done + len - along);
            (line, along, done) = (line + 1, 0, run.end);
            // SAFETY: the run is within the tile, and a layout never leaves its source.
            unsafe {
                match stride {
                    0 => out.fill(run, source.get(first)),
                    1 => out.copy(run, source, first),
                    _ => run.enumerate().for_each(|(step, cell)| out.set(cell, source.get(first + step * stride))),
                }
            }
        }
    }
}

unsafe fn number_cells(instruction: &Instruction, tile: Tile) {
    let Detail::Position(coordinate, cols) = instruction.detail else { return };
    // SAFETY: the output has the tile's cells.
    let mut out = unsafe { std::slice::from_raw_parts_mut(instruction.out.first(tile).cast::<u32>(), tile.len) };
    let (mut row, mut col) = (tile.start / cols, tile.start % cols);
    while let Some(run) = out.split_off_mut(..out.len().min(cols - col)).filter(|run| !run.is_empty()) {
        match coordinate {
            Coordinate::Row => run.fill(row as u32),
            // The graph numbers whole grids as a single row.
            Coordinate::Col | Coordinate::Index => run.iter_mut().zip(col as u32..).for_each(|(cell, col)| *cell = col),
        }
        (row, col) = (row + 1, 0);
    }
}
