//! The benchmark diagrams, written directly in plain Rust: the yardstick for speed.
//!
//! `by_hand WORKLOAD SIZE SCANS` prints the `checksum` output of the last scan, and on standard
//! error the time per scan. SIZE is the diagram's `size` or `count`; most everyday ones, and `logic`,
//! have theirs built in. `by_hand table FILE` reads an input table.

mod everyday;
mod grids;

use std::{env, mem, process::ExitCode, time::Instant};

fn main() -> ExitCode {
    let args: Vec<String> = env::args().skip(1).collect();
    if let [_, path] = args.as_slice() {
        return everyday::read_table(path).inspect(|checksum| println!("{checksum}")).map_or_else(usage, |_| ExitCode::SUCCESS);
    }
    let [workload, size, scans] = args.as_slice() else {
        return usage();
    };
    let (Ok(size @ 1..), Ok(scans @ 1..)) = (size.parse::<usize>(), scans.parse::<u64>()) else {
        return usage();
    };
    let began = Instant::now();
    let checksum = match workload.as_str() {
        "life" => life(size, scans),
        "glider" => glider(size, scans),
        "motors" => motors(size, scans),
        "logic" => logic(scans),
        "wireworld" => grids::wireworld(size, scans),
        "heat" => grids::heat(size, scans),
        "sandpile" => grids::sandpile(size, scans as u32),
        "ripples" => grids::ripples(size, scans as u32),
        "queue" => everyday::queue(size, scans as u32),
        "ring" => everyday::ring(scans as u32),
        "loops" => everyday::loops(scans as u32),
        "clicks" => everyday::clicks(scans as u32),
        "priority" => everyday::priority(scans as u32),
        "valves" => everyday::valves(scans as u32),
        "conveyor" => everyday::conveyor(scans as u32),
        _ => return usage(),
    };
    let per_scan = began.elapsed().as_nanos() as f64 / scans as f64;
    println!("{checksum}");
    eprintln!("{per_scan:.1} ns/scan");
    ExitCode::SUCCESS
}

fn usage() -> ExitCode {
    eprintln!("usage: by_hand WORKLOAD SIZE SCANS, or by_hand table FILE");
    ExitCode::from(2)
}

fn fold(checksum: u32, value: u32) -> u32 {
    checksum.wrapping_mul(31).wrapping_add(value)
}

fn scatter(key: usize) -> bool {
    let spread = (key as u32 + 1).wrapping_mul(2654435761);
    let mixed = (spread ^ (spread >> 15)).wrapping_mul(2246822519);
    (mixed ^ (mixed >> 13)) % 3 == 0
}

/// A square torus, a byte per cell, inside a one-cell border that mirrors the opposite edges.
struct Board {
    size: usize,
    cells: Vec<u8>,
}

impl Board {
    fn new(size: usize, alive: impl Fn(usize, usize) -> bool) -> Board {
        let cells = vec![0; (size + 2) * (size + 2)];
        let mut board = Board { size, cells };
        for row in 0..size {
            for (col, cell) in board.row_mut(row).iter_mut().enumerate() {
                *cell = alive(row, col) as u8;
            }
        }
        board
    }

    fn row(&self, row: usize) -> &[u8] {
        &self.cells[(row + 1) * (self.size + 2) + 1..][..self.size]
    }

    fn row_mut(&mut self, row: usize) -> &mut [u8] {
        &mut self.cells[(row + 1) * (self.size + 2) + 1..][..self.size]
    }

    fn step_into(&mut self, next: &mut Board) {
        let (size, width) = (self.size, self.size + 2);
        for line in self.cells.chunks_exact_mut(width) {
            line[0] = line[size];
            line[size + 1] = line[1];
        }
        self.cells.copy_within(size * width..(size + 1) * width, 0);
        self.cells.copy_within(width..2 * width, (size + 1) * width);
        for row in 0..size {
            let [above, here, below] = [0, 1, 2].map(|i| &self.cells[(row + i) * width..][..width]);
            step_row(above, here, below, next.row_mut(row));
        }
    }

    fn population(&self) -> u32 {
        let in_row = |row| self.row(row).iter().map(|&cell| cell as u32).sum::<u32>();
        (0..self.size).map(in_row).sum()
    }

    fn overlap(&self, other: &Board) -> u32 {
        let in_row = |row| {
            let pairs = self.row(row).iter().zip(other.row(row));
            pairs.map(|(a, b)| (a & b) as u32).sum::<u32>()
        };
        (0..self.size).map(in_row).sum()
    }
}

fn step_row(above: &[u8], here: &[u8], below: &[u8], next: &mut [u8]) {
    let windows = above.windows(3).zip(here.windows(3)).zip(below.windows(3));
    for (cell, ((a, h), b)) in next.iter_mut().zip(windows) {
        let crowd = a[0] + a[1] + a[2] + h[0] + h[2] + b[0] + b[1] + b[2];
        *cell = ((crowd == 3) | ((h[1] == 1) & (crowd == 2))) as u8;
    }
}

fn life(size: usize, scans: u64) -> u32 {
    let start = Board::new(size, |row, col| scatter(row * size + col));
    let mut board = Board::new(size, |row, col| start.row(row)[col] == 1);
    let mut next = Board::new(size, |_, _| false);
    let mut checksum = 0;
    for tick in 0..scans {
        checksum = fold(checksum, board.population());
        board.step_into(&mut next);
        if tick % 128 == 127 {
            for (cell, flip) in next.cells.iter_mut().zip(&start.cells) {
                *cell ^= flip;
            }
        }
        mem::swap(&mut board, &mut next);
    }
    checksum
}

fn glider(size: usize, scans: u64) -> u32 {
    let marked = Board::new(size, |row, col| scatter(row * size + col));
    let mut board = Board::new(size, |row, col| {
        matches!((row, col), (0, 1) | (1, 2) | (2, 0..=2))
    });
    let mut next = Board::new(size, |_, _| false);
    let mut checksum = 0;
    for _ in 0..scans {
        checksum = fold(checksum, board.population() + board.overlap(&marked));
        board.step_into(&mut next);
        mem::swap(&mut board, &mut next);
    }
    checksum
}

#[derive(Default)]
struct RisingEdge {
    was: bool,
}

impl RisingEdge {
    fn scan(&mut self, clk: bool) -> bool {
        !mem::replace(&mut self.was, clk) && clk
    }
}

#[derive(Default)]
struct OnDelay {
    edge: RisingEdge,
    since_ms: i64,
}

impl OnDelay {
    fn scan(&mut self, input: bool, preset_ms: i64, now_ms: i64) -> bool {
        if self.edge.scan(input) {
            self.since_ms = now_ms;
        }
        input && now_ms - self.since_ms >= preset_ms
    }
}

#[derive(Default)]
struct Drive {
    setpoint: f32,
    running: bool,
    started: RisingEdge,
    counted: RisingEdge,
    starts: i16,
    run_up: OnDelay,
    speed: f32,
    watchdog: OnDelay,
    tripped: bool,
}

impl Drive {
    fn scan(&mut self, clock: u32, now_ms: i64) -> u32 {
        let (start, stop) = (clock % 512 < 4, clock % 512 >= 400);
        let (jammed, clear) = (clock % 2048 < 512, clock % 4096 == 450);
        self.running = (start || self.running) && !(stop || self.tripped);
        let count = self.counted.scan(self.started.scan(self.running));
        if clear {
            self.starts = 0;
        } else if count {
            self.starts = self.starts.saturating_add(1);
        }
        let driven = self.run_up.scan(self.running, 500, now_ms) && !jammed;
        let target = if driven { self.setpoint } else { 0.0 };
        self.speed += (target - self.speed) * 0.05;
        let at_speed = self.speed > 900.0;
        self.tripped = self.watchdog.scan(self.running && !at_speed, 2000, now_ms);
        self.starts as u32
            + self.running as u32 * 16
            + at_speed as u32 * 256
            + (self.starts >= 3) as u32 * 4096
    }
}

fn motors(count: usize, scans: u64) -> u32 {
    let drive = |index| Drive {
        setpoint: 1000.0 + (index % 500) as f32,
        ..Drive::default()
    };
    let mut drives: Vec<Drive> = (0..count).map(drive).collect();
    let mut checksum = 0;
    for tick in 0..scans {
        let mut total = 0u32;
        for (index, drive) in drives.iter_mut().enumerate() {
            let clock = (tick as u32).wrapping_add(index as u32 * 37);
            total = total.wrapping_add(drive.scan(clock, tick as i64 * 10));
        }
        checksum = fold(checksum, total);
    }
    checksum
}

/// logic.yaml, wire for wire. Each `_old` variable is one of its delays.
#[rustfmt::skip]
fn logic(scans: u64) -> u32 {
    let mut tick_old: u32 = 0;
    let mut noise_old: u32 = 1;
    let mut count_1_old: i16 = 0;
    let mut lag_1_old: f32 = 0.0;
    let mut edge_1_old: bool = false;
    let mut edge_2_old: bool = false;
    let mut latch_1_old: bool = false;
    let mut lag_2_old: f32 = 0.0;
    let mut count_2_old: i16 = 0;
    let mut latch_2_old: bool = false;
    let mut edge_3_old: bool = false;
    let mut latch_3_old: bool = false;
    let mut latch_4_old: bool = false;
    let mut latch_5_old: bool = false;
    let mut count_3_old: i16 = 0;
    let mut total_1_old: i32 = 0;
    let mut count_4_old: i16 = 0;
    let mut timer_1_old: i32 = 0;
    let mut edge_4_old: bool = false;
    let mut timer_2_old: i32 = 0;
    let mut latch_6_old: bool = false;
    let mut edge_5_old: bool = false;
    let mut latch_7_old: bool = false;
    let mut count_5_old: i16 = 0;
    let mut latch_8_old: bool = false;
    let mut timer_3_old: i32 = 0;
    let mut edge_6_old: bool = false;
    let mut held_1_old: i16 = 0;
    let mut count_6_old: i16 = 0;
    let mut latch_9_old: bool = false;
    let mut edge_7_old: bool = false;
    let mut timer_4_old: i32 = 0;
    let mut edge_8_old: bool = false;
    let mut total_2_old: i32 = 0;
    let mut timer_5_old: i32 = 0;
    let mut edge_9_old: bool = false;
    let mut timer_6_old: i32 = 0;
    let mut edge_10_old: bool = false;
    let mut latch_10_old: bool = false;
    let mut held_2_old: f32 = 1.0;
    let mut held_3_old: f32 = 1.0;
    let mut edge_11_old: bool = false;
    let mut latch_11_old: bool = false;
    let mut latch_12_old: bool = false;
    let mut timer_7_old: i32 = 0;
    let mut latch_13_old: bool = false;
    let mut edge_12_old: bool = false;
    let mut held_4_old: i16 = 0;
    let mut count_7_old: i16 = 0;
    let mut held_5_old: i16 = 0;
    let mut timer_8_old: i32 = 0;
    let mut timer_9_old: i32 = 0;
    let mut total_3_old: i32 = 0;
    let mut timer_10_old: i32 = 0;
    let mut timer_11_old: i32 = 0;
    let mut timer_12_old: i32 = 0;
    let mut lag_3_old: f32 = 0.0;
    let mut lag_4_old: f32 = 0.0;
    let mut timer_13_old: i32 = 0;
    let mut checksum_old: u32 = 0;
    for _ in 0..scans {
        let tick: u32 = tick_old.wrapping_add(1);
        let noise: u32 = noise_old.wrapping_mul(1664525).wrapping_add(1013904223);
        let switch_1: bool = (tick % 37) < 15;
        let switch_2: bool = (tick % 101) < 69;
        let switch_3: bool = (tick % 211) < 134;
        let switch_4: bool = (tick % 59) < 29;
        let switch_5: bool = (tick % 307) < 128;
        let switch_6: bool = (tick % 149) < 51;
        let switch_7: bool = (tick % 83) < 56;
        let switch_8: bool = (tick % 421) < 210;
        let switch_9: bool = (noise & 8192) != 0;
        let switch_10: bool = (noise & 4194304) != 0;
        let sensor_1: i16 = (tick.wrapping_mul(3) & 1023).wrapping_add(noise >> 28) as i16;
        let sensor_2: i16 = (tick.wrapping_mul(7) & 1023).wrapping_add(noise >> 27) as i16;
        let sensor_3: i16 = (tick.wrapping_mul(11) & 1023).wrapping_add(noise >> 29) as i16;
        let sensor_4: i16 = (tick.wrapping_mul(5) & 1023).wrapping_add(noise >> 26) as i16;
        let scaled_1: f32 = ((sensor_1 as f32) * 0.1) + 4.0;
        let product_1: i32 = (sensor_3 as i32).wrapping_mul(17);
        let scaled_2: f32 = ((sensor_2 as f32) * 0.35) + 4.0;
        let product_2: i32 = (sensor_4 as i32).wrapping_mul(107);
        let count_1: i16 = if switch_5 { 0 } else { if switch_2 { count_1_old.wrapping_add(1) } else { count_1_old } };
        let lag_1: f32 = lag_1_old + ((scaled_2 - lag_1_old) * 0.05);
        let edge_1: bool = switch_6 & !edge_1_old;
        let edge_2: bool = switch_3 & !edge_2_old;
        let latch_1: bool = (switch_1 | latch_1_old) & !switch_9;
        let choice_1: f32 = if edge_2 { lag_1 } else { scaled_1 };
        let ratio_1: i32 = product_1.wrapping_sub(product_2) / 60;
        let lag_2: f32 = lag_2_old + ((choice_1 - lag_2_old) * 0.02);
        let choice_2: i16 = if edge_2 { sensor_4 } else { sensor_2 };
        let choice_3: f32 = if latch_1 { scaled_2 } else { lag_2 };
        let rung_1: bool = (switch_7 & !switch_10) ^ edge_1;
        let rung_2: bool = switch_1 & switch_4;
        let blend_1: f32 = ((lag_2 * 0.58) + choice_3).clamp(1.0, 900.0);
        let count_2: i16 = if switch_8 { 0 } else { if switch_10 { count_2_old.wrapping_add(1) } else { count_2_old } };
        let alarm_1: bool = choice_3 <= 49.1;
        let rung_3: bool = ((!rung_1 | switch_3) & switch_4) | alarm_1;
        let latch_2: bool = (!rung_3 | latch_2_old) & !rung_3;
        let alarm_2: bool = (choice_3 <= 78.3) | edge_2;
        let rung_4: bool = alarm_2 & !rung_2;
        let product_3: i32 = (count_2 as i32).wrapping_mul(46).wrapping_add(product_1);
        let edge_3: bool = rung_2 & !edge_3_old;
        let alarm_3: bool = (ratio_1 <= -1073) & !switch_10;
        let rung_5: bool = (edge_1 | !alarm_3) & rung_4;
        let latch_3: bool = (edge_3 | latch_3_old) & !latch_2;
        let blend_2: f32 = ((blend_1 * 1.35) - scaled_1).clamp(1.0, 900.0);
        let alarm_4: bool = product_3 < 10166;
        let alarm_5: bool = (sensor_1 < 685) | alarm_4;
        let choice_4: f32 = if latch_3 { choice_1 } else { blend_1 };
        let latch_4: bool = (switch_3 | latch_4_old) & !rung_5;
        let rung_6: bool = rung_2 & !switch_6;
        let rung_7: bool = (!alarm_5 & !switch_5) | latch_4;
        let latch_5: bool = (rung_6 | latch_5_old) & !rung_4;
        let ratio_2: i32 = ratio_1.wrapping_sub(product_3) / 60;
        let offset_1: i16 = count_1.wrapping_sub(choice_2).clamp(-500, 1500);
        let alarm_6: bool = scaled_1 >= 68.8;
        let alarm_7: bool = (ratio_1 < -498) | switch_7;
        let count_3: i16 = if latch_1 { 0 } else { if alarm_3 { count_3_old.wrapping_add(1) } else { count_3_old } };
        let alarm_8: bool = blend_2 >= 62.7;
        let alarm_9: bool = product_1 >= 6851;
        let ratio_3: i32 = ratio_1.wrapping_sub(ratio_2) / 10;
        let choice_5: f32 = if latch_5 { choice_3 } else { choice_4 };
        let scaled_3: f32 = ((count_2 as f32) * 0.44) + 39.0;
        let total_1: i32 = total_1_old.wrapping_add(sensor_2 as i32);
        let rung_8: bool = switch_7 | latch_1;
        let rung_9: bool = alarm_8 ^ !latch_4;
        let choice_6: f32 = if alarm_6 { choice_5 } else { scaled_3 };
        let alarm_10: bool = choice_1 < 40.6;
        let demand_1: i16 = ((choice_6 * 1.5) as i32) as i16;
        let count_4: i16 = if alarm_10 { 0 } else { if rung_7 { count_4_old.wrapping_add(1) } else { count_4_old } };
        let alarm_11: bool = (choice_5 < 80.5) | alarm_5;
        let choice_7: i16 = if alarm_9 { demand_1 } else { count_4 };
        let rung_10: bool = rung_8 | alarm_7;
        let offset_2: i16 = count_2.wrapping_sub(offset_1).clamp(-500, 1500);
        let timer_1: i32 = if switch_8 { timer_1_old.wrapping_add(10).min(200) } else { 0 };
        let rung_11: bool = !rung_9 ^ !alarm_3;
        let ratio_4: i32 = ratio_3.wrapping_sub(timer_1) / 3;
        let rung_12: bool = alarm_3 | rung_11;
        let edge_4: bool = rung_9 & !edge_4_old;
        let alarm_12: bool = (lag_1 <= 125.9) & rung_10;
        let rung_13: bool = (rung_12 & !alarm_11) | switch_8;
        let rung_14: bool = (edge_4 | latch_5) & !switch_10;
        let timer_2: i32 = if switch_8 { timer_2_old.wrapping_add(10).min(500) } else { 0 };
        let rung_15: bool = ((rung_14 | alarm_12) | !latch_2) ^ rung_13;
        let rung_16: bool = switch_5 & !rung_15;
        let rung_17: bool = (rung_16 | !alarm_10) & rung_4;
        let latch_6: bool = (rung_12 | latch_6_old) & !switch_5;
        let scaled_4: f32 = ((sensor_1 as f32) * 0.51) + 20.0;
        let alarm_13: bool = product_1 > 12971;
        let rung_18: bool = (latch_6 & rung_1) & switch_7;
        let edge_5: bool = rung_17 & !edge_5_old;
        let rung_19: bool = ((!switch_6 ^ alarm_13) & edge_4) | !switch_7;
        let choice_8: f32 = if rung_18 { blend_2 } else { scaled_4 };
        let latch_7: bool = (rung_19 | latch_7_old) & !alarm_12;
        let alarm_14: bool = (lag_2 > 58.3) & latch_7;
        let ratio_5: i32 = timer_2.wrapping_sub(ratio_4) / 100;
        let rung_20: bool = (edge_5 | rung_2) | !rung_15;
        let count_5: i16 = if alarm_10 { 0 } else { if rung_5 { count_5_old.wrapping_add(1) } else { count_5_old } };
        let offset_3: i16 = count_3.wrapping_add(count_5).clamp(-500, 1500);
        let rung_21: bool = (rung_20 | rung_19) | latch_6;
        let rung_22: bool = latch_3 ^ !latch_5;
        let rung_23: bool = rung_22 | alarm_14;
        let latch_8: bool = (rung_10 | latch_8_old) & !rung_11;
        let blend_3: f32 = ((choice_8 * 1.78) - blend_1).clamp(1.0, 900.0);
        let choice_9: i16 = if rung_17 { offset_2 } else { choice_7 };
        let ratio_6: i32 = timer_2.wrapping_sub(ratio_5) / 60;
        let alarm_15: bool = (choice_9 <= 78) | latch_2;
        let timer_3: i32 = if rung_21 { timer_3_old.wrapping_add(10).min(1500) } else { 0 };
        let scaled_5: f32 = ((offset_3 as f32) * 0.33) + 12.0;
        let alarm_16: bool = scaled_5 >= 35.1;
        let rung_24: bool = (latch_2 & !latch_8) | alarm_16;
        let edge_6: bool = rung_11 & !edge_6_old;
        let demand_2: i16 = ((blend_3 * 1.5) as i32) as i16;
        let rung_25: bool = !rung_12 | rung_6;
        let rung_26: bool = (!rung_23 | rung_24) & rung_25;
        let held_1: i16 = if edge_6 { demand_2 } else { held_1_old };
        let choice_10: i16 = if rung_26 { held_1 } else { count_3 };
        let alarm_17: bool = (choice_10 < 1) | alarm_15;
        let choice_11: f32 = if alarm_17 { scaled_2 } else { choice_6 };
        let rung_27: bool = (rung_24 | edge_4) & switch_8;
        let alarm_18: bool = timer_3 <= 160;
        let count_6: i16 = if alarm_18 { 0 } else { if rung_27 { count_6_old.wrapping_add(1) } else { count_6_old } };
        let rung_28: bool = (edge_3 | alarm_11) & alarm_17;
        let alarm_19: bool = choice_11 > 124.0;
        let product_4: i32 = (count_6 as i32).wrapping_mul(40).wrapping_add(ratio_3);
        let scaled_6: f32 = ((count_1 as f32) * 0.09) + 28.0;
        let latch_9: bool = (!rung_28 | latch_9_old) & !rung_28;
        let alarm_20: bool = choice_7 < 57;
        let scaled_7: f32 = ((sensor_4 as f32) * 0.76) + 37.0;
        let edge_7: bool = alarm_19 & !edge_7_old;
        let blend_4: f32 = ((scaled_7 * 0.71) + scaled_6).clamp(1.0, 900.0);
        let demand_3: i16 = ((choice_8 * 1.5) as i32) as i16;
        let choice_12: f32 = if alarm_20 { scaled_1 } else { blend_4 };
        let timer_4: i32 = if latch_9 { timer_4_old.wrapping_add(10).min(1500) } else { 0 };
        let offset_4: i16 = count_3.wrapping_add(sensor_2).clamp(-500, 1500);
        let product_5: i32 = (sensor_4 as i32).wrapping_mul(85).wrapping_add(ratio_5);
        let scaled_8: f32 = ((offset_4 as f32) * 0.22) + 40.0;
        let edge_8: bool = latch_3 & !edge_8_old;
        let offset_5: i16 = sensor_4.wrapping_sub(choice_10).clamp(-500, 1500);
        let rung_29: bool = !switch_9 ^ !edge_7;
        let choice_13: f32 = if edge_6 { scaled_2 } else { lag_1 };
        let choice_14: i16 = if alarm_18 { offset_1 } else { count_6 };
        let total_2: i32 = total_2_old.wrapping_add(choice_14 as i32);
        let rung_30: bool = (!latch_5 & !alarm_14) | rung_6;
        let rung_31: bool = ((latch_3 & !alarm_10) & rung_29) ^ edge_8;
        let timer_5: i32 = if rung_30 { timer_5_old.wrapping_add(10).min(1500) } else { 0 };
        let choice_15: f32 = if rung_19 { scaled_8 } else { choice_12 };
        let alarm_21: bool = choice_15 <= 265.8;
        let ratio_7: i32 = product_1.wrapping_sub(ratio_6) / 10;
        let alarm_22: bool = (timer_5 >= 230) | rung_31;
        let edge_9: bool = alarm_22 & !edge_9_old;
        let ratio_8: i32 = product_5.wrapping_sub(timer_2) / 3;
        let choice_16: f32 = if alarm_22 { blend_1 } else { choice_13 };
        let blend_5: f32 = ((choice_15 * 0.55) + choice_16).clamp(1.0, 900.0);
        let choice_17: i32 = if edge_9 { product_4 } else { ratio_8 };
        let rung_32: bool = !latch_7 | edge_3;
        let timer_6: i32 = if alarm_4 { timer_6_old.wrapping_add(10).min(500) } else { 0 };
        let alarm_23: bool = (choice_4 < 73.6) & !rung_32;
        let alarm_24: bool = choice_10 < 3;
        let choice_18: i32 = if latch_8 { timer_2 } else { ratio_5 };
        let alarm_25: bool = (choice_3 < 82.6) | alarm_21;
        let edge_10: bool = alarm_24 & !edge_10_old;
        let rung_33: bool = (edge_10 ^ rung_32) | alarm_23;
        let rung_34: bool = rung_33 & switch_9;
        let scaled_9: f32 = ((count_2 as f32) * 0.79) + 18.0;
        let latch_10: bool = (rung_10 | latch_10_old) & !alarm_25;
        let rung_35: bool = switch_8 & rung_34;
        let scaled_10: f32 = ((choice_10 as f32) * 0.79) + 15.0;
        let rung_36: bool = (!rung_35 & rung_20) ^ rung_11;
        let held_2: f32 = if latch_10 { scaled_9 } else { held_2_old };
        let scaled_11: f32 = ((demand_3 as f32) * 0.45) + 12.0;
        let demand_4: i16 = ((blend_5 * 1.5) as i32) as i16;
        let offset_6: i16 = choice_9.wrapping_add(offset_5).clamp(-500, 1500);
        let product_6: i32 = (offset_6 as i32).wrapping_mul(7).wrapping_add(ratio_1);
        let held_3: f32 = if rung_36 { scaled_10 } else { held_3_old };
        let product_7: i32 = (choice_9 as i32).wrapping_mul(11).wrapping_add(timer_6);
        let alarm_26: bool = offset_2 <= 495;
        let choice_19: f32 = if alarm_26 { held_3 } else { choice_3 };
        let scaled_12: f32 = ((demand_4 as f32) * 0.76) + 32.0;
        let edge_11: bool = switch_1 & !edge_11_old;
        let offset_7: i16 = demand_1.wrapping_sub(held_1).clamp(-500, 1500);
        let choice_20: f32 = if alarm_6 { scaled_12 } else { scaled_2 };
        let rung_37: bool = (edge_11 ^ edge_10) ^ rung_7;
        let demand_5: i16 = ((choice_20 * 1.5) as i32) as i16;
        let latch_11: bool = (rung_14 | latch_11_old) & !rung_37;
        let blend_6: f32 = ((scaled_11 * 1.17) + choice_19).clamp(1.0, 900.0);
        let alarm_27: bool = (demand_5 <= 492) & latch_11;
        let latch_12: bool = (!rung_29 | latch_12_old) & !alarm_27;
        let alarm_28: bool = (held_2 <= 18.0) & latch_12;
        let demand_6: i16 = ((lag_1 * 1.5) as i32) as i16;
        let product_8: i32 = (offset_7 as i32).wrapping_mul(72).wrapping_add(timer_4);
        let timer_7: i32 = if latch_9 { timer_7_old.wrapping_add(10).min(500) } else { 0 };
        let blend_7: f32 = ((choice_8 * 0.95) + choice_19).clamp(1.0, 900.0);
        let choice_21: i16 = if alarm_28 { sensor_3 } else { demand_6 };
        let rung_38: bool = (rung_20 & rung_27) ^ rung_9;
        let latch_13: bool = (latch_8 | latch_13_old) & !rung_38;
        let choice_22: i32 = if latch_13 { choice_18 } else { timer_7 };
        let rung_39: bool = rung_35 ^ !rung_22;
        let product_9: i32 = (choice_21 as i32).wrapping_mul(7).wrapping_add(product_1);
        let edge_12: bool = rung_39 & !edge_12_old;
        let alarm_29: bool = (ratio_4 > -63) & !rung_13;
        let product_10: i32 = (choice_10 as i32).wrapping_mul(48).wrapping_add(product_9);
        let rung_40: bool = ((edge_12 | !latch_11) & switch_3) & !latch_4;
        let held_4: i16 = if rung_40 { sensor_2 } else { held_4_old };
        let choice_23: i32 = if rung_15 { product_7 } else { product_9 };
        let blend_8: f32 = ((blend_7 * 0.66) + scaled_10).clamp(1.0, 900.0);
        let alarm_30: bool = blend_8 <= 136.8;
        let count_7: i16 = if alarm_29 { 0 } else { if latch_5 { count_7_old.wrapping_add(1) } else { count_7_old } };
        let choice_24: i32 = if edge_6 { choice_17 } else { ratio_7 };
        let choice_25: i16 = if alarm_30 { demand_2 } else { offset_4 };
        let choice_26: i16 = if edge_9 { offset_2 } else { held_4 };
        let demand_7: i16 = ((blend_6 * 1.5) as i32) as i16;
        let alarm_31: bool = (blend_2 < 45.6) & !alarm_12;
        let held_5: i16 = if alarm_15 { count_7 } else { held_5_old };
        let ratio_9: i32 = timer_6.wrapping_sub(ratio_7) / 60;
        let alarm_32: bool = ratio_4 >= -45;
        let product_11: i32 = (held_5 as i32).wrapping_mul(41).wrapping_add(choice_18);
        let rung_41: bool = (!alarm_12 & !alarm_32) & alarm_31;
        let timer_8: i32 = if rung_16 { timer_8_old.wrapping_add(10).min(200) } else { 0 };
        let choice_27: f32 = if rung_41 { blend_3 } else { choice_13 };
        let alarm_33: bool = choice_27 < 121.2;
        let scaled_13: f32 = ((choice_26 as f32) * 0.64) + 27.0;
        let timer_9: i32 = if edge_3 { timer_9_old.wrapping_add(10).min(1500) } else { 0 };
        let alarm_34: bool = (ratio_3 > -96) & alarm_33;
        let blend_9: f32 = ((scaled_13 * 0.91) - choice_3).clamp(1.0, 900.0);
        let total_3: i32 = total_3_old.wrapping_add(choice_25 as i32);
        let scaled_14: f32 = ((sensor_2 as f32) * 0.2) + 3.0;
        let choice_28: i32 = if alarm_34 { timer_8 } else { timer_9 };
        let alarm_35: bool = blend_9 < 288.7;
        let alarm_36: bool = choice_6 <= 39.0;
        let scaled_15: f32 = ((demand_7 as f32) * 0.63) + 14.0;
        let timer_10: i32 = if alarm_36 { timer_10_old.wrapping_add(10).min(500) } else { 0 };
        let blend_10: f32 = ((scaled_14 * 1.27) + scaled_15).clamp(1.0, 900.0);
        let choice_29: f32 = if latch_5 { blend_10 } else { scaled_5 };
        let blend_11: f32 = ((choice_29 * 1.64) - lag_2).clamp(1.0, 900.0);
        let timer_11: i32 = if rung_28 { timer_11_old.wrapping_add(10).min(200) } else { 0 };
        let offset_8: i16 = demand_7.wrapping_add(count_5).clamp(-500, 1500);
        let ratio_10: i32 = product_7.wrapping_sub(timer_10) / 60;
        let blend_12: f32 = ((blend_11 * 1.79) - scaled_7).clamp(1.0, 900.0);
        let timer_12: i32 = if alarm_35 { timer_12_old.wrapping_add(10).min(200) } else { 0 };
        let rung_42: bool = rung_31 & alarm_5;
        let alarm_37: bool = offset_8 <= 552;
        let alarm_38: bool = (choice_14 <= 8) | rung_42;
        let offset_9: i16 = choice_25.wrapping_sub(count_4).clamp(-500, 1500);
        let lag_3: f32 = lag_3_old + ((blend_12 - lag_3_old) * 0.25);
        let rung_43: bool = (alarm_5 & alarm_37) & rung_5;
        let scaled_16: f32 = ((held_5 as f32) * 0.68) + 5.0;
        let rung_44: bool = alarm_33 | !alarm_38;
        let lag_4: f32 = lag_4_old + ((scaled_16 - lag_4_old) * 0.02);
        let alarm_39: bool = (lag_4 > 10.6) & rung_43;
        let alarm_40: bool = ratio_10 >= 20;
        let choice_30: f32 = if rung_44 { scaled_12 } else { blend_2 };
        let choice_31: i16 = if rung_36 { choice_7 } else { demand_3 };
        let alarm_41: bool = choice_30 > 194.6;
        let timer_13: i32 = if alarm_3 { timer_13_old.wrapping_add(10).min(500) } else { 0 };
        let choice_32: i32 = if alarm_10 { product_10 } else { choice_24 };
        let alarm_42: bool = (choice_18 > 3) & alarm_39;
        let ratio_11: i32 = ratio_9.wrapping_sub(choice_22) / 10;
        let ratio_12: i32 = timer_11.wrapping_sub(ratio_11) / 100;
        let scaled_17: f32 = ((offset_9 as f32) * 0.15) + 11.0;
        let choice_33: f32 = if rung_44 { lag_3 } else { choice_19 };
        let alarm_43: bool = scaled_17 > 96.2;
        let rung_45: bool = (rung_37 | alarm_43) & alarm_41;
        let alarm_44: bool = (choice_31 >= 64) | rung_1;
        let alarm_45: bool = (timer_6 <= 0) & alarm_40;
        let alarm_46: bool = choice_17 < 12022;
        let rung_46: bool = alarm_46 | alarm_26;
        let alarm_47: bool = choice_6 <= 57.0;
        let scaled_18: f32 = ((held_1 as f32) * 0.32) + 31.0;
        let rung_47: bool = edge_1 ^ !alarm_14;
        let demand_8: i16 = ((scaled_18 * 1.5) as i32) as i16;
        let rung_48: bool = ((rung_38 & rung_46) | rung_6) & !rung_47;
        let digest_1: i32 = total_3.wrapping_add(demand_8 as i32).wrapping_add(choice_28).wrapping_add(total_1);
        let digest_2: i32 = timer_12.wrapping_add(timer_13).wrapping_add(choice_33 as i32).wrapping_add(ratio_12);
        let digest_3: i32 = product_11.wrapping_add(product_6).wrapping_add(choice_32).wrapping_add(total_2);
        let digest_4: i32 = choice_23.wrapping_add(product_8).wrapping_add((alarm_47 as i32).wrapping_mul(3)).wrapping_add((alarm_42 as i32).wrapping_mul(5));
        let digest_5: i32 = (alarm_45 as i32).wrapping_mul(7).wrapping_add((rung_45 as i32).wrapping_mul(9)).wrapping_add((alarm_44 as i32).wrapping_mul(11)).wrapping_add((rung_48 as i32).wrapping_mul(13));
        let checksum: u32 = checksum_old.wrapping_mul(31).wrapping_add(digest_1.wrapping_add(digest_2).wrapping_add(digest_3).wrapping_add(digest_4).wrapping_add(digest_5) as u32);
        tick_old = tick;
        noise_old = noise;
        count_1_old = count_1;
        lag_1_old = lag_1;
        edge_1_old = switch_6;
        edge_2_old = switch_3;
        latch_1_old = latch_1;
        lag_2_old = lag_2;
        count_2_old = count_2;
        latch_2_old = latch_2;
        edge_3_old = rung_2;
        latch_3_old = latch_3;
        latch_4_old = latch_4;
        latch_5_old = latch_5;
        count_3_old = count_3;
        total_1_old = total_1;
        count_4_old = count_4;
        timer_1_old = timer_1;
        edge_4_old = rung_9;
        timer_2_old = timer_2;
        latch_6_old = latch_6;
        edge_5_old = rung_17;
        latch_7_old = latch_7;
        count_5_old = count_5;
        latch_8_old = latch_8;
        timer_3_old = timer_3;
        edge_6_old = rung_11;
        held_1_old = held_1;
        count_6_old = count_6;
        latch_9_old = latch_9;
        edge_7_old = alarm_19;
        timer_4_old = timer_4;
        edge_8_old = latch_3;
        total_2_old = total_2;
        timer_5_old = timer_5;
        edge_9_old = alarm_22;
        timer_6_old = timer_6;
        edge_10_old = alarm_24;
        latch_10_old = latch_10;
        held_2_old = held_2;
        held_3_old = held_3;
        edge_11_old = switch_1;
        latch_11_old = latch_11;
        latch_12_old = latch_12;
        timer_7_old = timer_7;
        latch_13_old = latch_13;
        edge_12_old = rung_39;
        held_4_old = held_4;
        count_7_old = count_7;
        held_5_old = held_5;
        timer_8_old = timer_8;
        timer_9_old = timer_9;
        total_3_old = total_3;
        timer_10_old = timer_10;
        timer_11_old = timer_11;
        timer_12_old = timer_12;
        lag_3_old = lag_3;
        lag_4_old = lag_4;
        timer_13_old = timer_13;
        checksum_old = checksum;
    }
    checksum_old
}
