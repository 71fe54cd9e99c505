//! Where values live: a slot for each single value, and a buffer or two for each stored array.
//!
//! An array that varies has two buffers, written in turn, so the one that is not being written is
//! the scan before. That is all a register needs, and comparing the two tells which cells changed.

use std::ops::Range;

use super::arena::Arena;
use crate::engine::kernel::{BLOCK, CHUNK, Strip};
use crate::value::{Bits, Column, Repr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Slot(u32),
    /// With `lag`, as it was in the scan before.
    Array {
        id: u32,
        lag: bool,
    },
}

#[derive(Default)]
pub struct Storage {
    pub slots: Vec<Bits>,
    pub arrays: Vec<Array>,
    /// Which buffer this scan writes.
    pub parity: usize,
    pub arena: Arena,
}

pub struct Array {
    /// By parity. They are the same one unless a scan writes the array.
    pub buffers: [Strip; 2],
    pub cells: usize,
    /// How many cells beyond each end repeat those at the other, for rotations to read.
    margin: usize,
    /// By parity, cells that may differ from the scan before. All others do not.
    pub changed: [Vec<Range<usize>>; 2],
}

impl Array {
    pub fn new(arena: &mut Arena, repr: Repr, cells: usize, margin: usize, double: bool) -> Array {
        let first = arena.strip(repr, cells, margin);
        let second = if double { arena.twin(first, cells, margin) } else { first };
        Array { buffers: [first, second], cells, margin, changed: Default::default() }
    }

    /// Call after any write, since kernels also scribble past the last cell.
    pub fn mend_margins(&mut self, parity: usize) {
        let (strip, cells, margin) = (self.buffers[parity], self.cells, self.margin);
        if margin > 0 {
            let before = margin.next_multiple_of(CHUNK);
            // SAFETY: the margins were allocated, and are no longer than the array.
            unsafe {
                strip.copy(cells..cells + margin, strip, 0);
                strip.moved(-(before as isize)).copy(before - margin..before, strip, cells - margin);
            }
        }
    }

    /// Notes which of `cells`, starting at a multiple of 64, differ from the scan before.
    pub fn compare(&mut self, parity: usize, cells: Range<usize>) {
        assert!(cells.end <= self.cells);
        // SAFETY: both buffers have those cells.
        if let Some(cells) = unsafe { self.buffers[0].difference(self.buffers[1], cells) } {
            self.note_change(parity, cells);
        }
    }

    pub fn note_change(&mut self, parity: usize, cells: Range<usize>) {
        match self.changed[parity].last_mut() {
            Some(last) if (last.start..=last.end + BLOCK).contains(&cells.start) => last.end = last.end.max(cells.end),
            _ => self.changed[parity].push(cells),
        }
    }
}

impl Storage {
    fn buffer(&self, id: u32, lag: bool) -> (Strip, usize) {
        let array = &self.arrays[id as usize];
        (array.buffers[self.parity ^ usize::from(lag)], array.cells)
    }

    /// A single value stands for every cell.
    #[inline]
    pub fn get(&self, place: Place, cell: usize) -> Bits {
        match place {
            Place::Slot(slot) => self.slots[slot as usize],
            Place::Array { id, lag } => {
                let (strip, cells) = self.buffer(id, lag);
                assert!(cell < cells);
                // SAFETY: just checked.
                unsafe { strip.get(cell) }
            }
        }
    }

    /// Writes a cell of something external, between scans.
    #[inline]
    pub fn set(&mut self, place: Place, cell: usize, bits: Bits) {
        match place {
            Place::Slot(slot) => self.slots[slot as usize] = bits,
            Place::Array { .. } if self.get(place, cell) == bits => {}
            Place::Array { id, lag } => {
                // SAFETY: `get` checked the cell.
                unsafe { self.buffer(id, lag).0.set(cell, bits) };
                self.arrays[id as usize].note_change(self.parity, cell..cell + 1);
            }
        }
    }

    /// Fills an array from a slot for each cell.
    pub fn assemble(&mut self, array: usize, slots: &[u32], afresh: bool) {
        let (array, parity) = (&mut self.arrays[array], self.parity);
        for (cell, &slot) in (0..array.cells).zip(slots) {
            // SAFETY: the array has that cell.
            unsafe { array.buffers[parity].set(cell, self.slots[slot as usize]) };
        }
        array.changed[parity].clear();
        if afresh {
            array.note_change(parity, 0..array.cells)
        } else {
            array.compare(parity, 0..array.cells)
        }
        array.mend_margins(parity);
    }

    /// Where an array's place is in this scan, as a slot holds it.
    pub fn address(&self, place: Place) -> Bits {
        let Place::Array { id, lag } = place else { unreachable!("only arrays have addresses") };
        self.buffer(id, lag).0.at.expose_provenance() as Bits
    }

    /// The packed cells of an array of BOOLs, with any bits after the last.
    #[cfg(all(feature = "jit", target_arch = "x86_64"))]
    pub fn words(&self, place: Place) -> Option<&[u64]> {
        let Place::Array { id, lag } = place else { return None };
        let (strip, cells) = self.buffer(id, lag);
        // SAFETY: such a strip is whole words, and nothing writes to it without borrowing the storage.
        (strip.repr == Repr::Bool)
            .then(|| unsafe { std::slice::from_raw_parts(strip.at.cast(), cells.div_ceil(CHUNK)) })
    }

    /// All the cells of a place, or its single value `cells` times.
    pub fn column(&self, place: Place, repr: Repr, cells: usize) -> Column {
        let Place::Array { id, lag } = place else {
            return Column::collect(repr, std::iter::repeat_n(self.get(place, 0), cells));
        };
        let (strip, cells) = self.buffer(id, lag);
        let mut column = Column::zeros(repr, cells);
        assert_eq!(repr.width(), strip.repr.width());
        // SAFETY: the strip has as many cells as the column, and as wide.
        unsafe { strip.export(column.bytes_mut()) };
        column
    }

    /// Fills a place without noting what changed.
    pub fn load(&mut self, place: Place, column: &Column) {
        let Place::Array { id, lag } = place else { return self.set(place, 0, column.get(0)) };
        let (strip, cells) = self.buffer(id, lag);
        assert_eq!((cells, strip.repr.width()), (column.cells(), column.repr().width()));
        // SAFETY: just checked.
        unsafe { strip.import(column.bytes()) };
        self.arrays[id as usize].mend_margins(self.parity ^ usize::from(lag));
    }
}
