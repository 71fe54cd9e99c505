//! A long delay: a scan writes one value for each cell, however many scans it holds.
//!
//! Where one `EN` serves all cells, they share a cursor and move a whole row at a time.

use std::ops::Range;

use super::link::Linker;
use super::storage::{Place, Storage};
use crate::engine::DelayState;
use crate::engine::kernel::{CHUNK, Strip};
use crate::engine::lower::RingPins;
use crate::value::{Bits, Repr};

pub struct Ring {
    pub pins: RingPins,
    input: Place,
    enable: Place,
    oldest: Place,
    filled: Place,
    scans: u32,
    /// A row of all the cells for each scan. What has not been stored yet is zero.
    history: Strip,
    /// The cells from one row to the next.
    stride: usize,
    /// Each cell's own, to which `shared` is added.
    cursors: Vec<Cursor>,
    shared: Cursor,
    /// The shared count at which another cell fills.
    next_filling: u32,
    /// Whether the cells stored together in this scan, and else which did.
    has_turned: bool,
    stored: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
struct Cursor {
    /// The row of the oldest value, which the next store replaces.
    row: u32,
    count: u32,
}

impl Cursor {
    fn advance(&mut self, scans: u32) {
        self.row = if self.row + 1 == scans { 0 } else { self.row + 1 };
        self.count += u32::from(self.count < scans);
    }
}

impl Ring {
    pub fn link(pins: RingPins, repr: Repr, cells: usize, scans: u32, linker: &mut Linker) -> Ring {
        let [input, enable, oldest, filled] =
            [pins.input, pins.enable, pins.oldest, pins.filled].map(|var| linker.place(var));
        let stride = if repr == Repr::Bool && cells >= CHUNK { cells.next_multiple_of(CHUNK) } else { cells };
        let history = linker.storage.arena.strip(repr, stride * scans as usize, 0);
        let (cursors, (shared, next_filling, has_turned, stored)) =
            (vec![Cursor::default(); cells], Default::default());
        Ring {
            pins,
            input,
            enable,
            oldest,
            filled,
            scans,
            history,
            stride,
            cursors,
            shared,
            next_filling,
            has_turned,
            stored,
        }
    }

    /// Takes in this scan's values. Another ring may yet read this one's, so they wait for `publish`.
    #[inline]
    pub fn push(&mut self, storage: &Storage) {
        let Some(enabled) = storage.words(self.enable) else {
            self.has_turned = storage.get(self.enable, 0) != 0;
            if self.has_turned {
                // SAFETY: a cursor's row is below `scans`.
                unsafe { storage.copy_out(self.input, self.history, self.row(self.shared.row)) };
                self.shared.advance(self.scans);
            }
            return;
        };
        for (first, mut word) in (0..).step_by(CHUNK).zip(enabled.iter().copied()) {
            while let Some(cell) = Some(first + word.trailing_zeros() as usize).filter(|_| word != 0)
                && cell < self.cursors.len()
            {
                // SAFETY: a cursor's row is below `scans`.
                unsafe { self.history.set(self.at(0, cell), storage.get(self.input, cell)) };
                self.cursors[cell].advance(self.scans);
                self.stored.push(cell);
                word &= word - 1;
            }
        }
    }

    #[inline]
    pub fn publish(&mut self, storage: &mut Storage) {
        if self.has_turned {
            // SAFETY: a cursor's row is below `scans`.
            unsafe { storage.copy_in(self.oldest, self.history, self.row(self.shared.row).start) };
            if self.shared.count == self.next_filling {
                self.publish_all(storage);
            }
        }
        while let Some(cell) = self.stored.pop() {
            self.publish_cell(storage, cell);
        }
    }

    fn publish_all(&mut self, storage: &mut Storage) {
        (0..self.cursors.len()).for_each(|cell| self.publish_cell(storage, cell));
        let lacking = self.cursors.iter().map(|cursor| self.scans - cursor.count);
        self.next_filling = lacking.filter(|&count| count > self.shared.count).min().unwrap_or(u32::MAX);
    }

    fn publish_cell(&self, storage: &mut Storage, cell: usize) {
        let oldest = self.oldest(cell);
        storage.set(self.oldest, cell, oldest.unwrap_or(0));
        storage.set(self.filled, cell, oldest.is_some().into());
    }

    pub fn oldest(&self, cell: usize) -> Option<Bits> {
        (self.count(cell) == self.scans).then(|| self.value(0, cell))
    }

    /// Whether storing these bits would leave a cell as it is.
    pub fn holds_only(&self, cell: usize, bits: Bits) -> bool {
        self.count(cell) == self.scans && (0..self.scans).all(|age| self.value(age, cell) == bits)
    }

    /// How many values it holds in all.
    pub fn size(&self) -> usize {
        self.cursors.len() * self.scans as usize
    }

    pub fn load(&mut self, storage: &mut Storage, state: &DelayState) {
        self.shared = Cursor::default();
        for cell in 0..self.cursors.len() {
            let count = (state.filled.get(cell) as u32).min(self.scans);
            self.cursors[cell] = Cursor { row: 0, count };
            for age in 0..self.scans {
                let is_stored = age >= self.scans - count;
                let bits = if is_stored { state.history.get(cell * self.scans as usize + age as usize) } else { 0 };
                // Memory that is never written costs nothing.
                if bits != self.value(age, cell) {
                    // SAFETY: the age is below `scans`.
                    unsafe { self.history.set(self.at(age, cell), bits) };
                }
            }
        }
        self.publish_all(storage);
    }

    pub fn save(&self, cells: Range<usize>) -> DelayState {
        let mut state = DelayState::unfilled(self.history.repr, cells.len(), self.scans as usize);
        for (nth, cell) in cells.enumerate() {
            state.filled.set(nth, self.count(cell).into());
            for age in self.scans - self.count(cell)..self.scans {
                state.history.set(nth * self.scans as usize + age as usize, self.value(age, cell));
            }
        }
        state
    }

    fn count(&self, cell: usize) -> u32 {
        (self.cursors[cell].count + self.shared.count).min(self.scans)
    }

    /// `age` counts from the oldest, and is below `scans`.
    fn value(&self, age: u32, cell: usize) -> Bits {
        // SAFETY: `at` checks the cell, and keeps the row below `scans`.
        unsafe { self.history.get(self.at(age, cell)) }
    }

    fn at(&self, age: u32, cell: usize) -> usize {
        // One of the two cursors always stays at the first row.
        let row = self.cursors[cell].row + self.shared.row + age;
        self.row(if row >= self.scans { row - self.scans } else { row }).start + cell
    }

    fn row(&self, row: u32) -> Range<usize> {
        row as usize * self.stride..row as usize * self.stride + self.cursors.len()
    }
}
