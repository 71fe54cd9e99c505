//! The everyday workloads in plain Rust, as a module of `by_hand.rs`.

/// Folds what `scan` gives for each scan's `tick` and `noise` into the checksum.
pub fn run(scans: u32, mut scan: impl FnMut(u32, u32) -> i32) -> u32 {
    let (mut checksum, mut noise) = (0_u32, 1_u32);
    for tick in 0..scans {
        checksum = checksum.wrapping_mul(31).wrapping_add(scan(tick, noise) as u32);
        noise = noise.wrapping_mul(1664525).wrapping_add(1013904223);
    }
    checksum
}

/// An on-delay that counts milliseconds.
#[derive(Clone, Copy, Default)]
struct OnDelay(u32);

impl OnDelay {
    fn step(&mut self, on: bool, preset: u32, cycle: u32) -> bool {
        let done = on & (self.0 >= preset);
        self.0 = if on { (self.0 + cycle).min(preset) } else { 0 };
        done
    }
}

const ZONES: usize = 500;

/// A list for each field, so that the loops are vectorised.
struct Conveyor {
    travel: [u32; ZONES],
    arrived: [OnDelay; ZONES],
    waiting: [OnDelay; ZONES],
    /// The last is the exit.
    parcel: [i16; ZONES + 1],
    /// The first is the feed.
    handed: [i16; ZONES + 1],
}

impl Conveyor {
    #[inline(never)]
    fn scan(&mut self, fed: i16, exit_closed: bool) -> i32 {
        (self.handed[0], self.parcel[ZONES]) = (fed, exit_closed.into());
        let mut tally = 0;
        for i in 0..ZONES {
            let (here, ahead) = (self.parcel[i], self.parcel[i + 1]);
            let there = self.arrived[i].step(here != 0, self.travel[i], 10);
            let blocked = self.waiting[i].step(there, 500, 10);
            self.handed[i + 1] = here * i16::from(there & (ahead == 0));
            tally += i32::from(here == 0) + 512 * i32::from(blocked);
        }
        for i in 0..ZONES {
            let (here, offered, gone) = (self.parcel[i], self.handed[i], self.handed[i + 1]);
            self.parcel[i] = if here == 0 { offered } else { here - gone };
        }
        tally + i32::from(self.handed[ZONES])
    }
}

pub fn conveyor(scans: u32) -> u32 {
    let mut line = Conveyor {
        travel: std::array::from_fn(|i| 10 * (5 + i as u32 % 7)),
        arrived: [OnDelay::default(); ZONES],
        waiting: [OnDelay::default(); ZONES],
        parcel: [0; ZONES + 1],
        handed: [0; ZONES + 1],
    };
    run(scans, |tick, noise| line.scan(if noise >> 28 == 0 { (noise >> 16 & 4095) as i16 + 1 } else { 0 }, tick & 4095 < 600))
}

pub fn priority(scans: u32) -> u32 {
    let demands: Vec<i32> = (0..1000).map(|i| 5 + i * 7 % 43).collect();
    run(scans, |tick, noise| {
        let (mut left, mut granted) = ((noise >> 19) as i32 + 4000, 0);
        for (i, &demand) in demands.iter().enumerate() {
            if tick.wrapping_add(i as u32 * 37) & 255 < 100 && demand <= left {
                left -= demand;
                granted += 1;
            }
        }
        left + 16384 * granted
    })
}

pub fn ring(scans: u32) -> u32 {
    const COUNT: usize = 1000;
    let curve: [i32; 257] = std::array::from_fn(|i| (i * i / 4 + 3 * i) as i32);
    let (mut log, mut head, mut total) = ([0_i32; COUNT], 0, 0);
    run(scans, |_, noise| {
        let (step, part) = (noise as usize >> 24, (noise >> 20 & 15) as i32);
        let reading = curve[step] + (curve[step + 1] - curve[step]) * part / 16;
        let shown = total + log[(noise as usize >> 8 & 65535) % COUNT];
        total += reading - log[head];
        log[head] = reading;
        head = (head + 1) % COUNT;
        shown
    })
}

pub fn loops(scans: u32) -> u32 {
    const COUNT: usize = 100;
    const DEAD: usize = 30;
    let min = |a: f64, b: f64| if b < a { b } else { a };
    let max = |a: f64, b: f64| if b > a { b } else { a };
    let decay = (-100.0_f64 / 10000.0).exp();
    let gain: [f64; COUNT] = std::array::from_fn(|i| 1.0 + (i % 8) as f64 * 0.125);
    let [mut previous, mut integral, mut process] = [[0.0_f64; COUNT]; 3];
    let mut pipe = [[0.0_f32; COUNT]; DEAD];
    run(scans, |tick, _| {
        let row = &mut pipe[tick as usize % DEAD];
        let shown = row.iter().map(|&actual| (actual * 100.0) as i32).sum();
        for i in 0..COUNT {
            let wanted = if tick.wrapping_add(i as u32 * 37) & 1023 < 512 { 30.0 } else { 70.0 };
            let (actual, stored) = (f64::from(row[i]), integral[i]);
            let proportional = gain[i] * (wanted - actual);
            let direct = proportional + gain[i] * (previous[i] - actual) * 0.5 / 0.1;
            let grown = stored + proportional * 0.1 / 8.0;
            integral[i] = min(max(grown, min(stored, -direct)), max(stored, 100.0 - direct));
            let output = f64::from(((direct + integral[i]) as f32).clamp(0.0, 100.0));
            process[i] = output + (process[i] - output) * decay;
            (previous[i], row[i]) = (actual, process[i] as f32);
        }
        shown
    })
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    Closed,
    Opening,
    Open,
    Closing,
    Failed,
}

#[derive(Default)]
struct Valve {
    offset: u32,
    stroke: i16,
    patience: u32,
    stage: Stage,
    stem: i16,
    overdue: OnDelay,
    failures: i16,
}

impl Valve {
    fn scan(&mut self, tick: u32) -> i32 {
        let clock = tick.wrapping_add(self.offset);
        let status = self.stage as i32 + 8 * i32::from(self.failures);
        let way = match self.stage {
            Stage::Opening if self.stem < self.stroke => 1,
            Stage::Closing if self.stem > 0 => -1,
            _ => 0,
        };
        if clock & 3584 != 0 {
            self.stem += way;
        }
        let overdue = self.overdue.step(way != 0, self.patience, 10);
        self.stage = match self.stage {
            _ if overdue => {
                self.failures = self.failures.saturating_add(1);
                Stage::Failed
            }
            Stage::Closed if clock & 511 < 256 => Stage::Opening,
            Stage::Opening if way == 0 => Stage::Open,
            Stage::Open if clock & 511 >= 256 => Stage::Closing,
            Stage::Closing if way == 0 => Stage::Closed,
            Stage::Failed if clock & 255 == 200 => Stage::Closing,
            stage => stage,
        };
        status
    }
}

pub fn valves(scans: u32) -> u32 {
    let new = |i: u32| Valve { offset: i * 37, stroke: 20 + i as i16 % 30, patience: 600 + i % 5 * 100, ..Valve::default() };
    let mut valves: Vec<Valve> = (0..200).map(new).collect();
    run(scans, |tick, _| valves.iter_mut().map(|valve| valve.scan(tick)).sum())
}

/// Cell by cell, as the diagram goes, with its rule that no tile is lost. It leaves out the deal.
pub fn clicks(scans: u32) -> u32 {
    let beside = |cells: &[i16; 16], i: usize, outside: i16| {
        let at = |inside: bool, other: usize| if inside { cells[other % 16] } else { outside };
        [at(i >= 4, i + 12), at(i < 12, i + 4), at(i % 4 > 0, i + 15), at(i % 4 < 3, i + 1)]
    };
    let mut board: [i16; 16] = std::array::from_fn(|i| (i as i16 * 7 + 3) % 16);
    let (mut sent, mut moves, mut refused) = ([0_i16; 16], 0, 0);
    run(scans, |tick, noise| {
        if tick < 64 {
            return 0;
        }
        assert!(board.iter().filter(|&&tile| tile == 0).count() == 1 && board.iter().sum::<i16>() == 120);
        let shown = (1..).zip(board).map(|(place, tile)| place * i32::from(tile)).sum::<i32>() + moves + 3 * refused;
        let misplaced = (1..).zip(board).filter(|&(place, tile)| tile != place % 16).count();
        let over = misplaced == 0 || (misplaced == 2 && board[13] == 15 && board[14] == 14);
        let sliding = sent != [0; 16];
        let (mut next, mut go) = (board, [0_i16; 16]);
        for i in 0..16 {
            let (tiles, heard) = (beside(&board, i, -1), beside(&sent, i, 0));
            if let Some(side) = (0..4).find(|&side| heard[side] == [2, 1, 4, 3][side]) {
                next[i] = tiles[side];
            } else if sent[i] != 0 {
                next[i] = 0;
            } else if !sliding && !over && i == noise as usize >> 28 {
                go[i] = tiles.iter().position(|&tile| tile == 0).map_or(0, |side| side as i16 + 1);
            }
        }
        moves += i32::from(sliding);
        refused += i32::from(!sliding && go == [0; 16]);
        (board, sent) = (next, go);
        shown
    })
}

pub fn queue(size: usize, scans: u32) -> u32 {
    let (mut items, mut front, mut len) = (vec![0_i32; size], 0, 0);
    let wrapped = |place: usize| if place >= size { place - size } else { place };
    run(scans, |_, noise| {
        let shown = if len == 0 { 0 } else { items[front] } + len as i32;
        if noise >> 24 & 15 < 7 && len > 0 {
            (front, len) = (wrapped(front + 1), len - 1);
        }
        if noise >> 28 < 8 && len < size {
            items[wrapped(front + len)] = (noise >> 12) as i32;
            len += 1;
        }
        shown
    })
}

/// Reads a table of a BOOL, two integers, two REALs and another BOOL, and gives a checksum of its last row.
pub fn read_table(path: &str) -> Option<u32> {
    let (text, mut last) = (std::fs::read_to_string(path).ok()?, 0);
    for line in text.lines().skip(1) {
        let mut cells = line.split(',');
        let mut next = || cells.next();
        let start: bool = next()?.parse().ok()?;
        let (count, mode): (i32, i32) = (next()?.parse().ok()?, next()?.parse().ok()?);
        let (level, flow): (f32, f32) = (next()?.parse().ok()?, next()?.parse().ok()?);
        let stop: bool = next()?.parse().ok()?;
        last = std::hint::black_box(count + mode + i32::from(start ^ stop) + i32::from(level > flow));
    }
    Some(last as u32)
}
