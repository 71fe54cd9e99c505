//! Wireworld, heat flow and the grids of integers in plain Rust, as a module of `by_hand.rs`.

use super::everyday::run;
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

fn topple_row(above: &[i16], here: &[i16], below: &[i16], phases: &[i16], tick: i16, piles: &mut [i16]) {
    let len = piles.len();
    let (north, west, east, south) = (&above[1..][..len], &here[..len], &here[2..][..len], &below[1..][..len]);
    for (i, &phase) in phases[..len].iter().enumerate() {
        let rain = i16::from(phase.wrapping_add(tick) & 1023 == 0);
        piles[i] = piles[i] % 4 + north[i] + south[i] + west[i] + east[i] + rain;
    }
}

pub fn sandpile(size: usize, scans: u32) -> u32 {
    let width = size + 2;
    let mut piles: Vec<i16> = (0..size * size).map(|index| (index * 7 % 23) as i16).collect();
    let phases: Vec<i16> = (0..size * size).map(|index| (index % 251) as i16).collect();
    let mut shares = vec![0_i16; width * width];
    run(scans, |tick, _| {
        let grains = piles.iter().map(|&pile| i32::from(pile)).sum();
        for (row, piles) in piles.chunks(size).enumerate() {
            shares[(row + 1) * width + 1..].iter_mut().zip(piles).for_each(|(share, pile)| *share = pile / 4);
        }
        for (row, piles) in piles.chunks_mut(size).enumerate() {
            let [above, here, below] = [0, 1, 2].map(|i| &shares[(row + i) * width..][..width]);
            topple_row(above, here, below, &phases[row * size..], tick as i16, piles);
        }
        grains
    })
}

/// Gives how many cells of the row were high, and the highest.
fn ripple_row(above: &[i32], here: &[i32], below: &[i32], before: &mut [i32]) -> (i32, i32) {
    let len = before.len();
    let (north, south) = (&above[1..][..len], &below[1..][..len]);
    let (west, own, east) = (&here[..len], &here[1..][..len], &here[2..][..len]);
    let (mut high, mut highest) = (0, i32::MIN);
    for i in 0..len {
        let swung = (north[i] + south[i] + west[i] + east[i]) / 2 - before[i];
        before[i] = (swung - swung / 50).clamp(-30000, 30000);
        (high, highest) = (high + i32::from(own[i] > 100), highest.max(own[i]));
    }
    (high, highest)
}

pub fn ripples(size: usize, scans: u32) -> u32 {
    // A one-cell border mirrors the opposite edges.
    let width = size + 2;
    let place = |index: usize| (index / size + 1) * width + index % size + 1;
    let (mut height, mut before) = (vec![0; width * width], vec![0; width * width]);
    (0..size * size).for_each(|index| height[place(index)] = (index * 37 % 1001) as i32 - 500);
    run(scans, |_, noise| {
        height.chunks_mut(width).for_each(|row| (row[0], row[size + 1]) = (row[size], row[1]));
        height.copy_within(size * width..(size + 1) * width, 0);
        height.copy_within(width..2 * width, (size + 1) * width);
        let (mut high, mut highest) = (0, i32::MIN);
        for row in 0..size {
            let [above, here, below] = [0, 1, 2].map(|i| &height[(row + i) * width..][..width]);
            let found = ripple_row(above, here, below, &mut before[(row + 1) * width + 1..][..size]);
            (high, highest) = (high + found.0, highest.max(found.1));
        }
        before[place((noise >> 8) as usize % (size * size))] = 30000;
        mem::swap(&mut height, &mut before);
        high + highest
    })
}
