//! Slides blocks and tracks together sideways, and joins them with runs of wire.
//!
//! Whatever shares a row keeps its order along that row, so sliding never puts a wire through a
//! block or on top of another wire.

use super::layers::{LayeredGraph, Slot};
use super::rows::Rows;
use super::{Layout, Outline, Position, Track, WireRun};

/// A block, a lane or a track.
#[derive(Default)]
struct ColumnPiece {
    x: i32,
    /// Each row that it covers, with the columns that it takes left and right of `x`.
    extents: Vec<(i32, i32, i32)>,
    /// Whether a wire leads on from it to the right, which it should then stay near.
    leads_on: bool,
    /// A name or a small gate, which belongs beside its source.
    clings: bool,
    /// Where the next piece begins, on each of its rows.
    next: Vec<i32>,
}

/// `channels` holds the tracks to the left of each column, each with the number of its hop.
pub fn assign(graph: &LayeredGraph, blocks: &[Outline], rows: &Rows, mut channels: Vec<Vec<(usize, Track)>>) -> Layout {
    let slots = graph.backward.len();
    let mut pieces: Vec<ColumnPiece> = (0..slots).map(|slot| slot_piece(slot, blocks.get(slot), rows)).collect();
    for hop in graph.channels.iter().flatten().filter(|hop| !hop.right.is_empty()) {
        hop.left.iter().for_each(|&(slot, _)| pieces[slot].leads_on = true);
        for &(slot, _) in &hop.right {
            pieces[slot].clings = blocks.get(slot).is_some_and(|outline| !outline.framed);
        }
    }
    let mut left_to_right = Vec::new();
    for (channel, tracks) in channels.iter().enumerate() {
        for (_, track) in tracks {
            left_to_right.push(pieces.len());
            let extents = (track.top..=track.bottom).map(|row| (row, 0, 1)).collect();
            pieces.push(ColumnPiece { extents, leads_on: !track.right.is_empty(), ..ColumnPiece::default() });
        }
        left_to_right.extend(graph.layers.get(channel).into_iter().flatten());
    }
    let (width, height) = slide(&mut pieces, &left_to_right);
    for ((_, track), piece) in channels.iter_mut().flatten().zip(&pieces[slots..]) {
        track.x = piece.x;
    }
    let position = |(block, outline): (usize, &Outline)| Position {
        x: pieces[block].x,
        first: rows.first(block),
        last: rows.last(block),
        inputs: (0..outline.inputs.len()).map(|pin| rows.input((block, pin))).collect(),
        room: (pieces[block].next.iter().skip(outline.below() as usize).take(outline.outputs.len()))
            .map(|&next| (next < width).then_some(next - pieces[block].x - outline.width))
            .collect(),
    };
    Layout {
        blocks: blocks.iter().enumerate().map(position).collect(),
        runs: runs(graph, blocks, rows, &pieces, &channels),
        tracks: channels.into_iter().flatten().map(|(_, track)| track).collect(),
        width,
        height,
        crossings: 0,
    }
}

fn slot_piece(slot: Slot, outline: Option<&Outline>, rows: &Rows) -> ColumnPiece {
    let first = rows.first(slot);
    let Some(outline) = outline else { return ColumnPiece { extents: vec![(first, 0, 0)], ..ColumnPiece::default() } };
    let top = first - outline.below();
    let mut extents: Vec<_> =
        (top..=rows.last(slot) + outline.below()).map(|row| (row, 1, outline.width + 1)).collect();
    for (pin, &room) in outline.inputs.iter().enumerate() {
        extents[(rows.input((slot, pin)) - top) as usize].1 = room.max(1);
    }
    for (pin, &room) in outline.outputs.iter().enumerate() {
        extents[(first - top) as usize + pin].2 = outline.width + room.max(1);
    }
    if outline.caption > 0 {
        extents.push((top - 1, 1, outline.caption + 1));
    }
    ColumnPiece { extents, ..ColumnPiece::default() }
}

/// Packs everything to the left, then draws each piece back toward what it feeds. Gives the size.
fn slide(pieces: &mut [ColumnPiece], left_to_right: &[usize]) -> (i32, i32) {
    let height = pieces.iter().flat_map(|piece| &piece.extents).map(|&(row, ..)| row + 1).max().unwrap_or(0);
    let width = push_left(pieces, left_to_right, height, |_| true);
    push_right(pieces, left_to_right, (width, height), |piece| piece.leads_on);
    push_left(pieces, left_to_right, height, |piece| piece.clings);
    push_right(pieces, left_to_right, (width, height), |_| false);
    (width, height)
}

/// Gives the width.
fn push_left(pieces: &mut [ColumnPiece], left_to_right: &[usize], height: i32, moves: fn(&ColumnPiece) -> bool) -> i32 {
    let mut edge = vec![0; height as usize];
    for &piece in left_to_right {
        let piece = &mut pieces[piece];
        if moves(piece) {
            piece.x = piece.extents.iter().map(|&(row, left, _)| edge[row as usize] + left).max().unwrap_or(0);
        }
        piece.extents.iter().for_each(|&(row, _, right)| edge[row as usize] = piece.x + right);
    }
    edge.into_iter().max().unwrap_or(0)
}

/// Also notes what is next to each piece.
fn push_right(
    pieces: &mut [ColumnPiece],
    left_to_right: &[usize],
    (width, height): (i32, i32),
    moves: fn(&ColumnPiece) -> bool,
) {
    let mut edge = vec![width; height as usize];
    for &piece in left_to_right.iter().rev() {
        let piece = &mut pieces[piece];
        piece.next.clear();
        piece.next.extend(piece.extents.iter().map(|&(row, ..)| edge[row as usize]));
        if moves(piece) {
            piece.x = piece.extents.iter().zip(&piece.next).map(|(&(.., right), next)| next - right).min().unwrap_or(0);
        }
        piece.extents.iter().for_each(|&(row, left, _)| edge[row as usize] = piece.x - left);
    }
}

fn runs(
    graph: &LayeredGraph,
    blocks: &[Outline],
    rows: &Rows,
    pieces: &[ColumnPiece],
    tracks: &[Vec<(usize, Track)>],
) -> Vec<WireRun> {
    let exit = |slot: Slot| pieces[slot].x + blocks.get(slot).map_or(0, |outline| outline.width - 1);
    let mut runs = Vec::new();
    for (hops, tracks) in graph.channels.iter().zip(tracks) {
        for (number, hop) in hops.iter().enumerate() {
            let mut run = |slot: Slot, y, left, right| {
                runs.push(WireRun { net: hop.net, y, left, right, backward: graph.backward[slot] });
            };
            match tracks.iter().find(|(hop, _)| *hop == number) {
                Some((_, track)) => {
                    hop.left.iter().for_each(|&end| run(end.0, rows.output(end), exit(end.0), track.x));
                    hop.right.iter().for_each(|&end| run(end.0, rows.input(end), track.x, pieces[end.0].x));
                }
                None => run(hop.left[0].0, rows.output(hop.left[0]), exit(hop.left[0].0), pieces[hop.right[0].0].x),
            }
        }
    }
    join(runs)
}

/// Makes one run of those that meet end to end.
fn join(mut runs: Vec<WireRun>) -> Vec<WireRun> {
    runs.sort_by_key(|run| (run.y, run.left, run.right));
    runs.dedup_by(|next, run| {
        let joins = (run.net, run.y, run.right, run.backward) == (next.net, next.y, next.left, next.backward);
        run.right = if joins { next.right } else { run.right };
        joins
    });
    runs
}
