//! Sugiyama layout: places blocks from left to right and routes the wires between them, on a grid of characters.
//!
//! 1. [`layers`] puts each block in a column, and gives a wire a lane in each column that it passes.
//! 2. [`order`] sorts each column so that few wires cross.
//! 3. [`rows`] straightens wires, and stretches blocks where that helps.
//! 4. [`tracks`] gives each wire that still bends a vertical track between two columns.
//! 5. [`columns`] closes the gaps row by row, so a wide block costs only the rows that it covers.

mod columns;
mod layers;
mod order;
mod rows;
#[cfg(test)]
pub mod tests;
mod tracks;

/// The most blocks that are laid out together.
pub const MAX_BLOCKS: usize = 64;

/// A label that takes no more columns is not worth a row of its own.
const SHORT_LABEL: i32 = 9;

/// The room that a block takes.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub width: i32,
    /// The least number of rows inside it.
    pub rows: i32,
    /// Whether it has a border above and below those rows.
    pub framed: bool,
    /// The width of its name, on a row above it; 0 for none.
    pub caption: i32,
    /// The columns that each input needs to its left.
    pub inputs: Vec<i32>,
    /// The columns that each output needs to its right.
    pub outputs: Vec<i32>,
}

/// A block, and one of its inputs or outputs.
pub type Pin = (usize, usize);

#[derive(Clone, Copy, Debug)]
pub struct Wire {
    pub from: Pin,
    pub to: Pin,
    /// It leaves a `DELAY`, so it is the one to run backward if it closes a loop.
    pub delayed: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub blocks: Vec<Position>,
    pub runs: Vec<WireRun>,
    pub tracks: Vec<Track>,
    pub width: i32,
    pub height: i32,
    pub crossings: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Position {
    pub x: i32,
    /// The first and last row inside it. Its outputs are on the rows from `first` on.
    pub first: i32,
    pub last: i32,
    /// The row of each input.
    pub inputs: Vec<i32>,
    /// The columns that are free to the right of each output; `None` if nothing else is on its row.
    pub room: Vec<Option<i32>>,
}

/// A level stretch of the wire from the output `net`. Its ends lie on a track, on the edge of a
/// block, or on the next run.
#[derive(Clone, Debug)]
pub struct WireRun {
    pub net: Pin,
    pub y: i32,
    pub left: i32,
    pub right: i32,
    /// The value flows from right to left.
    pub backward: bool,
}

/// An upright stretch of the wire from the output `net`.
#[derive(Clone, Debug)]
pub struct Track {
    pub net: Pin,
    pub x: i32,
    pub top: i32,
    pub bottom: i32,
    /// The rows on which a run joins it from each side.
    pub left: Vec<i32>,
    pub right: Vec<i32>,
}

impl Outline {
    fn above(&self) -> i32 {
        i32::from(self.framed) + i32::from(self.caption > 0)
    }

    fn below(&self) -> i32 {
        i32::from(self.framed)
    }
}

/// `None` if two wires would have to swap rows between two columns, which those of a tree never do.
pub fn arrange(blocks: &[Outline], wires: &[Wire]) -> Option<Layout> {
    let mut graph = layers::assign(blocks, wires);
    let crossings = order::untangle(&mut graph);
    let rows = rows::assign(&graph, blocks);
    let channels: Option<Vec<_>> = graph.channels.iter().map(|hops| tracks::assign(hops, &rows)).collect();
    Some(Layout { crossings, ..columns::assign(&graph, blocks, &rows, channels?) })
}

/// Like [`arrange`], but narrower and taller: a long label gets a row that is clear of the blocks
/// which feed its neighbours, and so need not push them aside.
pub fn arrange_narrowly(blocks: &[Outline], wires: &[Wire]) -> Option<Layout> {
    let (mut with_spacers, mut all_wires) = (blocks.to_vec(), wires.to_vec());
    for (block, outline) in blocks.iter().enumerate().filter(|&(block, _)| wires.iter().any(|wire| wire.to.0 == block))
    {
        for (pin, _) in outline.inputs.iter().enumerate().filter(|&(_, &room)| room > SHORT_LABEL) {
            all_wires.push(Wire { from: (with_spacers.len(), 0), to: (block, pin), delayed: false });
            with_spacers.push(Outline { width: 1, rows: 1, outputs: vec![1], ..Outline::default() });
        }
    }
    if with_spacers.len() == blocks.len() || with_spacers.len() > MAX_BLOCKS {
        return None;
    }
    let mut layout = arrange(&with_spacers, &all_wires)?;
    layout.blocks.truncate(blocks.len());
    layout.runs.retain(|run| run.net.0 < blocks.len());
    layout.tracks.retain(|track| track.net.0 < blocks.len());
    Some(layout)
}

impl Layout {
    /// The rows of all blocks together, which grow as blocks stretch.
    pub fn block_rows(&self) -> i32 {
        self.blocks.iter().map(|block| block.last - block.first).sum()
    }
    /// The length of all wires together.
    pub fn wire_length(&self) -> i32 {
        let runs = self.runs.iter().map(|run| run.right - run.left);
        // A row is about twice as high as a column is wide.
        runs.chain(self.tracks.iter().map(|track| 2 * (track.bottom - track.top))).sum()
    }
}
