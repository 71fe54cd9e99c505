//! Wireworld and heat flow in plain Rust, as a module of `by_hand.rs`.

use super::{fold, Board};
use std::mem;

const EMPTY: u8 = 0;
const COPPER: u8 = 1;
const HEAD: u8 = 2;
const TAIL: u8 = 3;

fn layout(key: usize) -> u8 {
    let spread = (key as u32 + 1).wrapping_mul(2654435761);
    match (spread ^ (spread >> 15)).wrapping_mul(2246822519) >> 26 {
        0 => HEAD,
        1..=31 => COPPER,
        _ => EMPTY,
    }
}

/// It has no branches and no bounds checks inside its loop, so that the compiler vectorises it whole.
fn wire_row(above: &[u8], here: &[u8], below: &[u8], next: &mut [u8]) {
    let len = next.len();
    let (nw, n, ne) = (&above[..len], &above[1..][..len], &above[2..][..len]);
    let (w, own, e) = (&here[..len], &here[1..][..len], &here[2..][..len]);
    let (sw, s, se) = (&below[..len], &below[1..][..len], &below[2..][..len]);
    let head = |state: u8| (state == HEAD) as u8;
    for i in 0..len {
        let sides = head(n[i]) + head(w[i]) + head(e[i]) + head(s[i]);
        let heads = sides + head(nw[i]) + head(ne[i]) + head(sw[i]) + head(se[i]);
        let fires = (own[i] == COPPER) & ((heads == 1) | (heads == 2));
        next[i] = own[i] + head(own[i]) + fires as u8 - (own[i] == TAIL) as u8 * (TAIL - COPPER);
    }
}

pub fn wireworld(size: usize, scans: u64) -> u32 {
    let (mut board, mut next) = (Board::new(size, |_, _| false), Board::new(size, |_, _| false));
    for row in 0..size {
        for (col, cell) in board.row_mut(row).iter_mut().enumerate() {
            *cell = layout(row * size + col);
        }
    }
    let (width, mut checksum) = (size + 2, 0);
    for _ in 0..scans {
        checksum = fold(checksum, board.cells.iter().map(|&cell| (cell == HEAD) as u32).sum());
        for row in 0..size {
            let [above, here, below] = [0, 1, 2].map(|i| &board.cells[(row + i) * width..][..width]);
            wire_row(above, here, below, next.row_mut(row));
        }
        mem::swap(&mut board, &mut next);
    }
    checksum
}

/// Gives how many cells of the row were warm.
fn heat_row(above: &[f32], here: &[f32], below: &[f32], heaters: &[bool], power: f32, next: &mut [f32]) -> u32 {
    let mut warm = 0;
    let cells = above[1..].iter().zip(here.windows(3)).zip(&below[1..]).zip(heaters);
    for (cell, (((a, h), b), &heater)) in next.iter_mut().zip(cells) {
        let around = a + b + h[0] + h[2];
        *cell = h[1] + 0.2 * (around - 4.0 * h[1]) + if heater { power } else { 0.0 };
        warm += (h[1] > 30.0) as u32;
    }
    warm
}

pub fn heat(size: usize, scans: u64) -> u32 {
    // A one-cell border stands for the room.
    let width = size + 2;
    let (mut plate, mut next) = (vec![20.0_f32; width * width], vec![20.0_f32; width * width]);
    let heaters: Vec<bool> = (0..size * size).map(|index| index % 61 == 0).collect();
    let mut checksum = 0;
    for tick in 0..scans {
        let power = if tick & 256 == 0 { 5.0 } else { 0.0 };
        let mut tally = (plate[(size / 2 + 1) * width + size / 2 + 1] * 1000.0) as u32;
        for row in 0..size {
            let [above, here, below] = [0, 1, 2].map(|i| &plate[(row + i) * width..][..width]);
            let out = &mut next[(row + 1) * width + 1..][..size];
            tally += heat_row(above, here, below, &heaters[row * size..][..size], power, out);
        }
        checksum = fold(checksum, tally);
        mem::swap(&mut plate, &mut next);
    }
    checksum
}
