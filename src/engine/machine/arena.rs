//! The memory that arrays and tile buffers lie in.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::engine::kernel::{BLOCK, CHUNK, Strip};
use crate::value::Repr;

/// Zeroed memory that stays where it is for as long as the arena lives.
#[derive(Default)]
pub struct Arena {
    blocks: Vec<Vec<u64>>,
    free: Range<*mut u8>,
    /// Each strip, margins included, by its first address: the one after its last, and the width of its cells.
    strips: BTreeMap<usize, (usize, u32)>,
}

impl Arena {
    const LINE: usize = 64;
    const PAGE: usize = 4096;

    /// Room for `cells`, with `margin` more before and after, padded as kernels need.
    pub fn strip(&mut self, repr: Repr, cells: usize, margin: usize) -> Strip {
        // The spare line has the word that a read of BOOLs takes after its last. It also keeps strips of
        // equal size out of each other's cache sets.
        let len = padded(repr, cells) + 2 * padded(repr, margin) + Arena::LINE;
        if self.free.end.addr() - self.free.start.addr() < len {
            let stagger = self.blocks.len() * 5 * Arena::LINE % Arena::PAGE;
            let mut block = vec![0_u64; (len.max(4 * Arena::PAGE) + stagger + Arena::LINE) / 8];
            let Range { start, end } = block.as_mut_ptr_range();
            self.free = start.cast::<u8>().map_addr(|at| at.next_multiple_of(Arena::LINE) + stagger)..end.cast();
            self.blocks.push(block);
        }
        let at = self.free.start.wrapping_add(padded(repr, margin));
        self.strips.insert(self.free.start.addr(), (self.free.start.addr() + len - Arena::LINE, repr.width()));
        self.free.start = self.free.start.wrapping_add(len);
        Strip { at, repr }
    }

    /// Another strip like `first`, and if it is long, half a page out of step. A processor holds a
    /// load up behind any recent store to the same place in a page.
    pub fn twin(&mut self, first: Strip, cells: usize, margin: usize) -> Strip {
        if padded(first.repr, cells) < Arena::PAGE {
            return self.strip(first.repr, cells, margin);
        }
        let roomy = self.strip(first.repr, cells + Arena::PAGE * 8 / first.repr.width() as usize, margin);
        let skip = (first.at.addr() + Arena::PAGE / 2).wrapping_sub(roomy.at.addr()) % Arena::PAGE;
        Strip { at: roomy.at.wrapping_add(skip), ..roomy }
    }

    /// Whether all that a kernel touches for `cells` from `at` on lies in one strip of cells as wide.
    pub fn holds(&self, at: *mut u8, repr: Repr, cells: usize) -> bool {
        let strip = self.strips.range(..=at.addr()).next_back();
        strip.is_some_and(|(_, &(end, width))| width == repr.width() && at.addr() + padded(repr, cells) <= end)
    }
}

/// The bytes of so many cells, to the end of what a kernel may touch.
fn padded(repr: Repr, cells: usize) -> usize {
    cells.next_multiple_of(if repr == Repr::Bool { BLOCK } else { CHUNK }) * repr.width() as usize / 8
}
