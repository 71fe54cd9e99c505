//! Runs a list of instructions over arrays of one size, a tile at a time, skipping idle tiles.
//!
//! A tile is idle when nothing that it reads has changed since the scan before, and nothing that it
//! wrote changed in that scan either: then both buffers of each output already hold its result.

use std::ops::Range;

use super::storage::Storage;
use crate::engine::kernel::{BLOCK, CHUNK, Compiled, Instruction, Loop, Strip, Tile};
use crate::value::{Bits, Repr};

#[derive(Default)]
pub struct Pass {
    pub cells: usize,
    pub tile: usize,
    /// How many cells of neighbouring tiles may be worked out at once: a multiple of `tile`.
    pub span: usize,
    /// By parity.
    pub tasks: [Vec<Task>; 2],
    /// Those that wait for their code, each with the place among the tasks at which that goes.
    pub loops: Vec<(usize, Vec<Loop>)>,
    /// Whether it looks for idle tiles. A short pass is done sooner than that.
    pub skips: bool,
    /// Folds the tiles' partial results, one cell for each.
    pub finish: Vec<Instruction>,
    /// Reductions to one value, and their slots.
    pub results: Vec<(Strip, u32)>,
    pub splats: Vec<Splat>,
    pub watched: Vec<Watch>,
    /// The arrays that it writes tile by tile.
    pub streamed: Vec<usize>,
    /// The arrays that it folds into.
    pub folded: Vec<usize>,
    /// Whether a fold runs on from tile to tile, so that all run if any does.
    pub all_or_none: bool,
    /// Kept from scan to scan only for its allocation.
    pub awake: Vec<Range<usize>>,
}

pub enum Task {
    Kernel(Instruction),
    #[cfg_attr(not(all(feature = "jit", target_arch = "x86_64")), allow(dead_code))]
    Compiled(Compiled),
}

/// A scalar that a pass reads.
pub struct Splat {
    pub slot: u32,
    /// A chunk of it, if a kernel needs that.
    pub strip: Option<Strip>,
    pub held: Bits,
}

/// An array whose changes wake tiles.
pub struct Watch {
    pub array: usize,
    /// Whether the changes that matter are those of the scan before.
    pub lag: bool,
    /// The least and greatest offset from a cell to those that it reads; `None` for any.
    pub reach: Option<(isize, isize)>,
}

impl Splat {
    #[inline(never)]
    pub fn fill(&mut self, bits: Bits) {
        self.held = bits;
        if let Some(strip) = self.strip {
            // SAFETY: every strip is padded to at least that many cells.
            unsafe { strip.fill(0..if strip.repr == Repr::Bool { BLOCK } else { CHUNK }, bits) }
        }
    }
}

impl Pass {
    /// With `afresh`, nothing is assumed of earlier scans.
    #[inline(always)]
    pub fn run(&mut self, storage: &mut Storage, afresh: bool) {
        let mut moved = afresh;
        // A scalar that changes tends to change everything, and to do so in every scan, so
        // comparing the outputs would be wasted.
        for splat in &mut self.splats {
            let bits = storage.slots[splat.slot as usize];
            if bits != splat.held {
                splat.fill(bits);
                moved = true;
            }
        }
        if self.skips {
            return self.run_awake(storage, moved);
        }
        self.run_tile(storage, Tile { start: 0, len: self.cells });
        self.take_results(storage);
        for &array in self.streamed.iter().chain(&self.folded) {
            storage.arrays[array].settle(storage.parity, afresh);
        }
    }

    #[inline(never)]
    fn run_awake(&mut self, storage: &mut Storage, afresh: bool) {
        let parity = storage.parity;
        self.awake.clear();
        if afresh || self.wake(storage) {
            self.awake.clear();
            self.awake.push(0..self.cells);
        }
        for &array in self.streamed.iter().chain(&self.folded) {
            storage.arrays[array].changed[parity].clear();
        }
        if !self.awake.is_empty() {
            self.run_tiles(storage, afresh);
            self.finish(storage, afresh);
        }
    }

    /// Lists the cells to work out again, or gives `true` for all of them.
    fn wake(&mut self, storage: &Storage) -> bool {
        let cells = self.cells as isize;
        for watch in &self.watched {
            for changed in &storage.arrays[watch.array].changed[storage.parity ^ usize::from(watch.lag)] {
                let Some((least, greatest)) = watch.reach.filter(|_| !self.all_or_none) else { return true };
                let (start, end) = (changed.start as isize - greatest, changed.end as isize - least);
                if end - start >= cells {
                    return true;
                }
                for turn in [-cells, 0, cells] {
                    let (start, end) = ((start + turn).max(0), (end + turn).min(cells));
                    if start < end {
                        self.awake.push(start as usize..end as usize);
                    }
                }
            }
        }
        self.awake.sort_unstable_by_key(|cells| cells.start);
        false
    }

    fn run_tiles(&self, storage: &mut Storage, afresh: bool) {
        let mut start = 0;
        for cells in &self.awake {
            if cells.start > start {
                start = cells.start - cells.start % self.tile;
            }
            let end = cells.end.next_multiple_of(self.tile).min(self.cells);
            while start < end {
                let tile = Tile { start, len: self.span.min(end - start) };
                self.run_tile(storage, tile);
                for &array in self.streamed.iter().filter(|_| !afresh) {
                    storage.arrays[array].compare(storage.parity, start..start + tile.len);
                }
                start += tile.len;
            }
        }
    }

    #[inline(always)]
    fn run_tile(&self, storage: &mut Storage, tile: Tile) {
        for task in &self.tasks[storage.parity] {
            // SAFETY: the linker made the task for these cells of this storage.
            unsafe {
                match task {
                    Task::Kernel(instruction) => (instruction.kernel)(instruction, tile),
                    Task::Compiled(code) => code(storage.slots.as_mut_ptr(), tile.start, tile.len),
                }
            }
        }
    }

    #[inline(always)]
    fn take_results(&self, storage: &mut Storage) {
        for &(result, slot) in &self.results {
            // SAFETY: every strip has a first cell.
            storage.slots[slot as usize] = unsafe { result.get(0) };
        }
    }

    fn finish(&self, storage: &mut Storage, afresh: bool) {
        for instruction in &self.finish {
            // SAFETY: the linker gave it a partial result for each tile.
            unsafe { (instruction.kernel)(instruction, Tile { start: 0, len: self.cells.div_ceil(self.tile) }) };
        }
        self.take_results(storage);
        for (nth, &array) in self.streamed.iter().chain(&self.folded).enumerate() {
            let array = &mut storage.arrays[array];
            if afresh {
                array.note_change(storage.parity, 0..array.cells);
            } else if nth >= self.streamed.len() {
                array.compare(storage.parity, 0..array.cells);
            }
            array.mend_margins(storage.parity);
        }
    }
}
