//! A long delay: a scan writes one value for each cell, however many scans it holds.

use super::link::Linker;
use super::storage::{Place, Storage};
use crate::engine::DelayState;
use crate::engine::kernel::Strip;
use crate::engine::lower::RingPins;
use crate::value::{Bits, Repr};

pub struct Ring {
    input: Place,
    enable: Place,
    oldest: Place,
    filled: Place,
    scans: u32,
    /// A row of all the cells for each scan, so that cells which store together lie together.
    history: Strip,
    cursors: Vec<Cursor>,
}

#[derive(Clone, Copy, Default)]
struct Cursor {
    /// The row of the oldest value, which the next store replaces.
    row: u32,
    count: u32,
}

impl Ring {
    pub fn link(pins: &RingPins, repr: Repr, cells: usize, scans: u32, linker: &mut Linker) -> Ring {
        let [input, enable, oldest, filled] =
            [pins.input, pins.enable, pins.oldest, pins.filled].map(|var| linker.place(var));
        let history = linker.storage.arena.strip(repr, cells * scans as usize, 0);
        Ring { input, enable, oldest, filled, scans, history, cursors: vec![Cursor::default(); cells] }
    }

    /// Takes in this scan's values. Another ring may yet read this one's, so they wait for `publish`.
    pub fn push(&mut self, storage: &Storage) {
        for cell in (0..self.cursors.len()).filter(|&cell| storage.get(self.enable, cell) != 0) {
            let Cursor { row, count } = self.cursors[cell];
            // SAFETY: a cursor's row is below `scans`.
            unsafe { self.history.set(self.at(row, cell), storage.get(self.input, cell)) };
            let row = if row + 1 == self.scans { 0 } else { row + 1 };
            self.cursors[cell] = Cursor { row, count: count + u32::from(count < self.scans) };
        }
    }

    pub fn publish(&self, storage: &mut Storage) {
        for cell in 0..self.cursors.len() {
            let oldest = self.oldest(cell);
            storage.set(self.oldest, cell, oldest.unwrap_or(0));
            storage.set(self.filled, cell, oldest.is_some().into());
        }
    }

    pub fn oldest(&self, cell: usize) -> Option<Bits> {
        let Cursor { row, count } = self.cursors[cell];
        // SAFETY: a cursor's row is below `scans`.
        (count == self.scans).then(|| unsafe { self.history.get(self.at(row, cell)) })
    }

    pub fn load(&mut self, storage: &mut Storage, state: &DelayState) {
        for cell in 0..self.cursors.len() {
            let count = (state.filled.get(cell) as u32).min(self.scans);
            self.cursors[cell] = Cursor { row: 0, count };
            for row in self.scans - count..self.scans {
                let bits = state.history.get(cell * self.scans as usize + row as usize);
                // SAFETY: the row is below `scans`.
                unsafe { self.history.set(self.at(row, cell), bits) };
            }
        }
        self.publish(storage);
    }

    pub fn save(&self) -> DelayState {
        let scans = self.scans as usize;
        let mut state = DelayState::unfilled(self.history.repr, self.cursors.len(), scans);
        for (cell, &Cursor { row, count }) in self.cursors.iter().enumerate() {
            state.filled.set(cell, count.into());
            for age in scans - count as usize..scans {
                // SAFETY: the row is below `scans`.
                let bits = unsafe { self.history.get(self.at(((row as usize + age) % scans) as u32, cell)) };
                state.history.set(cell * scans + age, bits);
            }
        }
        state
    }

    fn at(&self, row: u32, cell: usize) -> usize {
        row as usize * self.cursors.len() + cell
    }
}
