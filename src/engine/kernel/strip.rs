//! Cells in raw memory, one or a run at a time.

use std::ops::Range;

use super::isa::{Portable, Simd};
use super::{CHUNK, by_width};
use crate::value::{Bits, Lane, Repr};

/// The address of cell 0, aligned for the cells; for BOOLs, aligned for their words.
///
/// # Safety
/// Every method needs the cells that it is given to be allocated, and for BOOLs one more word.
#[derive(Clone, Copy)]
pub struct Strip {
    pub at: *mut u8,
    pub repr: Repr,
}

impl Strip {
    /// The strip that starts at another cell: for BOOLs, a multiple of 64.
    #[inline(always)]
    pub fn moved(self, cells: isize) -> Strip {
        Strip { at: self.at.wrapping_offset(cells * self.repr.width() as isize / 8), ..self }
    }

    #[inline(always)]
    pub unsafe fn get(self, cell: usize) -> Bits {
        // SAFETY: the caller vouches for the cell.
        unsafe {
            match self.repr {
                Repr::Bool => *self.word(cell) >> (cell % CHUNK) & 1,
                repr => by_width!(repr, T => (*self.at.cast::<T>().add(cell)).pack()),
            }
        }
    }

    #[inline(always)]
    pub unsafe fn set(self, cell: usize, bits: Bits) {
        // SAFETY: the caller vouches for the cell.
        unsafe {
            match self.repr {
                Repr::Bool => self.set_bits(cell, 1, bits),
                repr => by_width!(repr, T => *self.at.cast::<T>().add(cell) = T::unpack(bits)),
            }
        }
    }

    #[inline(always)]
    pub unsafe fn fill(self, cells: Range<usize>, bits: Bits) {
        // SAFETY: the caller vouches for the cells.
        unsafe {
            match self.repr {
                Repr::Bool => words(cells).for_each(|(cell, len)| self.set_bits(cell, len, bits.wrapping_neg())),
                repr => by_width!(repr, T => {
                    std::slice::from_raw_parts_mut(self.at.cast::<T>().add(cells.start), cells.len()).fill(T::unpack(bits));
                }),
            }
        }
    }

    /// Takes the cells from `first` on of a source that does not overlap `cells`.
    #[inline(always)]
    pub unsafe fn copy(self, cells: Range<usize>, source: Strip, first: usize) {
        let (start, bytes) = (cells.start, self.repr.bytes());
        // SAFETY: the caller vouches for both runs of cells.
        unsafe {
            if self.repr != Repr::Bool {
                return source
                    .at
                    .add(first * bytes)
                    .copy_to_nonoverlapping(self.at.add(start * bytes), cells.len() * bytes);
            }
            for (cell, len) in words(cells) {
                let from = first + (cell - start);
                let both = u128::from(*source.word(from)) | u128::from(*source.word(from + CHUNK)) << CHUNK;
                self.set_bits(cell, len, (both >> (from % CHUNK)) as u64);
            }
        }
    }

    /// A stretch of `cells`, which start at a multiple of 64, outside which two strips are equal.
    pub unsafe fn difference(self, other: Strip, cells: Range<usize>) -> Option<Range<usize>> {
        const LINE: usize = 64;
        let width = self.repr.width() as usize;
        let whole = if self.repr == Repr::Bool { cells.end - cells.end % CHUNK } else { cells.end };
        // SAFETY: the caller vouches for the cells, and nothing writes while the slices live.
        let (ours, theirs, tail_differs) = unsafe {
            let bytes = |strip: Strip| {
                std::slice::from_raw_parts(strip.moved(cells.start as isize).at, (whole - cells.start) * width / 8)
            };
            let tail =
                whole < cells.end && (*self.word(whole) ^ *other.word(whole)) << (CHUNK - cells.end % CHUNK) != 0;
            (bytes(self), bytes(other), tail)
        };
        if ours == theirs {
            return tail_differs.then_some(whole..cells.end);
        }
        let ((ours, our_rest), (theirs, their_rest)) = (ours.as_chunks::<LINE>(), theirs.as_chunks::<LINE>());
        let differs = |line: usize| ours[line] != theirs[line];
        let cell = |line: usize| cells.start + ((line * LINE * 8) >> width.ilog2());
        let first = (0..ours.len()).position(differs).unwrap_or(ours.len());
        let to_the_end = tail_differs || (!our_rest.is_empty() && our_rest != their_rest);
        let last = if to_the_end { None } else { (0..ours.len()).rposition(differs) };
        Some(cell(first)..last.map_or(cells.end, |line| cell(line + 1)))
    }

    /// Writes the first cells out as a [`Column`](crate::value::Column) holds them.
    pub unsafe fn export(self, bytes: &mut [u8]) {
        // SAFETY: the caller vouches for as many cells as the bytes hold.
        unsafe {
            if self.repr != Repr::Bool {
                self.at.copy_to_nonoverlapping(bytes.as_mut_ptr(), bytes.len());
                return swap_if_big_endian(bytes, self.repr);
            }
            for (chunk, bytes) in bytes.chunks_mut(CHUNK).enumerate() {
                let cells = Portable::unpack(*self.word(chunk * CHUNK));
                bytes.iter_mut().zip(cells).for_each(|(byte, cell)| *byte = u8::from(cell != 0));
            }
        }
    }

    /// The reverse of [`Strip::export`].
    pub unsafe fn import(self, bytes: &[u8]) {
        // SAFETY: the caller vouches for as many cells as the bytes hold.
        unsafe {
            if self.repr != Repr::Bool {
                self.at.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
                return swap_if_big_endian(std::slice::from_raw_parts_mut(self.at, bytes.len()), self.repr);
            }
            for (chunk, bytes) in bytes.chunks(CHUNK).enumerate() {
                let mut cells = [0; CHUNK];
                cells.iter_mut().zip(bytes).for_each(|(cell, byte)| *cell = byte.wrapping_neg());
                *self.word(chunk * CHUNK) = Portable::pack(&cells);
            }
        }
    }

    #[inline(always)]
    fn word(self, cell: usize) -> *mut u64 {
        self.at.cast::<u64>().wrapping_add(cell / CHUNK)
    }

    /// Writes `len` BOOLs that lie in one word.
    #[inline(always)]
    unsafe fn set_bits(self, cell: usize, len: usize, bits: u64) {
        let (word, mask) = (self.word(cell), u64::MAX >> (CHUNK - len) << (cell % CHUNK));
        // SAFETY: the caller vouches for the cells.
        unsafe { *word = (*word & !mask) | (bits << (cell % CHUNK) & mask) }
    }
}

/// The first cell and the length of each part of a run of BOOLs that lies in one word.
#[inline(always)]
pub fn words(mut cells: Range<usize>) -> impl Iterator<Item = (usize, usize)> {
    std::iter::from_fn(move || {
        let (cell, len) = (cells.start, cells.len().min(CHUNK - cells.start % CHUNK));
        cells.start += len;
        (len > 0).then_some((cell, len))
    })
}

fn swap_if_big_endian(bytes: &mut [u8], repr: Repr) {
    if cfg!(target_endian = "big") {
        bytes.chunks_mut(repr.bytes()).for_each(<[u8]>::reverse);
    }
}
