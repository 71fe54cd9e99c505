//! Where values live: a slot for each scalar, and a buffer or two for each stored array.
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
    /// Whether a pass looks at its changes.
    pub is_watched: bool,
    /// By parity, cells that may differ from the scan before. All others do not. It is kept up only for an array
    /// that [needs settling](Array::needs_settling).
    pub changed: [Vec<Range<usize>>; 2],
}

/// How far beyond its ends an array is read: at all, and by rotations that join the ends.
#[derive(Clone, Copy, Default)]
pub struct Margins {
    pub read: usize,
    pub joined: usize,
}

impl Array {
    pub fn new(arena: &mut Arena, repr: Repr, cells: usize, margins: Margins, double: bool) -> Array {
        let first = arena.strip(repr, cells, margins.read);
        let second = if double { arena.twin(first, cells, margins.read) } else { first };
        Array {
            buffers: [first, second],
            cells,
            margin: margins.joined,
            is_watched: false,
            changed: Default::default(),
        }
    }

    /// Whether anything must be done once it has been written.
    #[inline]
    pub fn needs_settling(&self) -> bool {
        self.is_watched || self.margin > 0
    }

    /// Call when a scan has written all of it. With `afresh`, nothing is assumed of the scan before.
    #[inline(never)]
    pub fn settle(&mut self, parity: usize, afresh: bool) {
        self.changed[parity].clear();
        match self.is_watched {
            true if afresh => self.note_change(parity, 0..self.cells),
            true => self.compare(parity, 0..self.cells),
            false => {}
        }
        self.mend_margins(parity);
    }

    /// Writes a cell of something external, between scans.
    #[inline(always)]
    pub fn set(&mut self, parity: usize, cell: usize, bits: Bits) {
        assert!(cell < self.cells);
        let strip = self.buffers[0];
        // SAFETY: just checked.
        unsafe {
            if self.needs_settling() && strip.get(cell) != bits {
                self.note_change(parity, cell..cell + 1);
            }
            strip.set(cell, bits);
        }
    }

    /// [`Array::set`] for every cell.
    pub fn fill(&mut self, parity: usize, bits: Bits) {
        // SAFETY: they are its own cells.
        unsafe { self.buffers[0].fill(0..self.cells, bits) };
        if self.needs_settling() {
            self.note_change(parity, 0..self.cells);
        }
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

    /// A scalar stands for every cell.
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
            Place::Array { id, .. } => self.arrays[id as usize].set(self.parity, cell, bits),
        }
    }

    /// Writes all of something external, between scans.
    ///
    /// # Safety
    /// `source` has as many cells from `first` on, as wide, and is no part of the place.
    #[inline]
    pub unsafe fn copy_in(&mut self, place: Place, source: Strip, first: usize) {
        // SAFETY: the caller vouches for the source.
        unsafe {
            let Place::Array { id, .. } = place else { return self.set(place, 0, source.get(first)) };
            let array = &mut self.arrays[id as usize];
            let (strip, mut cells) = (array.buffers[0], 0..array.cells);
            if array.needs_settling() {
                if strip.repr != Repr::Bool || first.is_multiple_of(CHUNK) {
                    let Some(changed) = strip.difference(source.moved(first as isize), cells) else { return };
                    cells = changed;
                }
                array.note_change(self.parity, cells.clone());
            }
            strip.copy(cells.clone(), source, first + cells.start);
        }
    }

    /// # Safety
    /// `target` has those cells, as wide as the place's and as many unless that is a scalar, and is no part of it.
    #[inline]
    pub unsafe fn copy_out(&self, place: Place, target: Strip, cells: Range<usize>) {
        // SAFETY: the caller vouches for the target.
        unsafe {
            match place {
                Place::Slot(slot) if cells.len() == 1 => target.set(cells.start, self.slots[slot as usize]),
                Place::Slot(slot) => target.fill(cells, self.slots[slot as usize]),
                Place::Array { id, lag } => target.copy(cells, self.buffer(id, lag).0, 0),
            }
        }
    }

    /// Where an array's place is in this scan, as a slot holds it.
    pub fn address(&self, place: Place) -> Bits {
        let Place::Array { id, lag } = place else { unreachable!("only arrays have addresses") };
        self.buffer(id, lag).0.at.expose_provenance() as Bits
    }

    /// The packed cells of an array of BOOLs, with any bits after the last.
    #[inline]
    pub fn words(&self, place: Place) -> Option<&[u64]> {
        let Place::Array { id, lag } = place else { return None };
        let (strip, cells) = self.buffer(id, lag);
        // SAFETY: such a strip is whole words, and nothing writes to it without borrowing the storage.
        (strip.repr == Repr::Bool)
            .then(|| unsafe { std::slice::from_raw_parts(strip.at.cast(), cells.div_ceil(CHUNK)) })
    }

    /// All the cells of a place, or its scalar `cells` times.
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

    /// Whether any of the BOOLs in these slots is TRUE.
    #[inline]
    pub fn any_holds(&self, slots: &[u32]) -> bool {
        slots.iter().any(|&slot| self.slots[slot as usize] != 0)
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
