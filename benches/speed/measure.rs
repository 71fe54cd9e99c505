//! Times whole commands, reads their memory, and prints figures. Times are in seconds.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const ROUNDS: usize = 15;
/// Long enough to swamp the noise in starting a process, and short enough to find a quiet moment.
const RUN_TIME: f64 = 0.1;

/// A program that runs a workload for a given number of scans.
pub struct Contender<'a>(Box<dyn Fn(u64) -> Command + 'a>);

impl<'a> Contender<'a> {
    pub fn new(command: impl Fn(u64) -> Command + 'a) -> Contender<'a> {
        Contender(Box::new(command))
    }

    pub fn command(&self, scans: u64) -> Command {
        self.0(scans)
    }

    /// How many scans take about [`RUN_TIME`], or several times as long as starting if that is more.
    fn calibrate(&self) -> u64 {
        let (start, mut scans) = (best_time(2, || self.command(1)), 128);
        let wanted = RUN_TIME.max(4.0 * start);
        loop {
            let took = best_time(2, || self.command(scans)) - start;
            if took > wanted / 4.0 {
                return ((scans as f64 * wanted / took) as u64).max(128);
            }
            scans *= 4;
        }
    }
}

/// For each contender, its best long run less its best run of an eighth as many scans, which leaves
/// out loading and compiling. They take turns.
pub fn times_per_scan(contenders: &[Contender]) -> Vec<f64> {
    let lengths: Vec<u64> = contenders.iter().map(Contender::calibrate).collect();
    let mut best = vec![(f64::INFINITY, f64::INFINITY); contenders.len()];
    for _ in 0..ROUNDS {
        for ((contender, &scans), (short, long)) in contenders.iter().zip(&lengths).zip(&mut best) {
            *short = short.min(time(contender.command(scans / 8)));
            *long = long.min(time(contender.command(scans / 8 + scans)));
        }
    }
    best.iter().zip(lengths).map(|((short, long), scans)| (long - short) / scans as f64).collect()
}

pub fn scanloop(diagram: &Path, scans: u64) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_scanloop"));
    command.arg("run").arg(diagram).args(["--scans", &scans.to_string()]);
    command
}

pub fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("speed");
    fs::create_dir_all(&folder).expect("a writable folder");
    folder.join(name)
}

pub fn saved(name: &str, text: &str) -> PathBuf {
    let path = scratch(name);
    fs::write(&path, text).expect("a writable folder");
    path
}

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// The last number that a command prints.
pub fn checksum(mut command: Command) -> u32 {
    output(&mut command).trim().rsplit([',', '\n']).next().and_then(|last| last.parse().ok()).expect("a checksum")
}

pub fn time(mut command: Command) -> f64 {
    let began = Instant::now();
    output(command.stdout(Stdio::null()));
    began.elapsed().as_secs_f64()
}

/// For a long command on one thread that is run only once: its processor time where Linux tells it,
/// which other work on the machine cannot stretch.
pub fn work_time(command: Command) -> f64 {
    let children = || -> Option<f64> {
        let stat = fs::read_to_string("/proc/self/stat").ok()?;
        let ticks = stat.rsplit_once(')')?.1.split_whitespace().skip(13).take(2);
        ticks.map(|ticks| Some(ticks.parse::<f64>().ok()? / 100.0)).sum()
    };
    let (before, elapsed) = (children(), time(command));
    children().zip(before).map_or(elapsed, |(after, before)| elapsed.min(after - before))
}

pub fn best_time(runs: usize, command: impl Fn() -> Command) -> f64 {
    (0..runs).map(|_| time(command())).fold(f64::INFINITY, f64::min)
}

/// In bytes: the high-water mark that Linux last showed before the command ended.
pub fn peak_memory(mut command: Command) -> Option<f64> {
    let mut child = command.stdout(Stdio::null()).spawn().expect("it ran before");
    let mut peak = None;
    while child.try_wait().expect("our own child").is_none() {
        let kibibytes = field(&format!("/proc/{}/status", child.id()), "VmHWM");
        peak = kibibytes.and_then(|text| text.trim_end_matches(" kB").parse::<f64>().ok()).or(peak);
        std::thread::sleep(Duration::from_micros(200));
    }
    peak.map(|kibibytes| kibibytes * 1024.0)
}

fn field(file: &str, name: &str) -> Option<String> {
    let text = fs::read_to_string(file).ok()?;
    Some(text.lines().find(|line| line.starts_with(name))?.split_once(':')?.1.trim().into())
}

pub fn machine() -> String {
    let processor = field("/proc/cpuinfo", "model name").unwrap_or(std::env::consts::ARCH.into());
    let flags = field("/proc/cpuinfo", "flags").unwrap_or_default();
    let vectors =
        [("avx512_vpopcntdq", ", AVX-512"), ("avx2", ", AVX2")].into_iter().find(|known| flags.contains(known.0));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    format!("{processor}{}, {cores} cores", vectors.map_or("", |known| known.1))
}

/// To so many significant figures, or a whole number.
pub fn figures(value: f64, count: u8) -> String {
    format!("{value:.*}", (f64::from(count - 1) - value.log10().floor()).clamp(0.0, 6.0) as usize)
}

pub fn ratio(value: f64) -> String {
    figures(value, 2)
}

pub fn duration(seconds: f64) -> String {
    let (unit, scale) =
        [("s", 1.0), ("ms", 1e3), ("µs", 1e6)].into_iter().find(|unit| seconds * unit.1 >= 1.0).unwrap_or(("ns", 1e9));
    format!("{} {unit}", ratio(seconds * scale))
}

pub fn mebibytes(bytes: Option<f64>) -> String {
    bytes.map_or("-".into(), |bytes| format!("{} MiB", ratio(bytes / f64::from(1 << 20))))
}

pub fn print_table(header: &[&str], rows: &[Vec<String>]) {
    println!("| {} |\n|{}", header.join(" | "), " --- |".repeat(header.len()));
    rows.iter().for_each(|row| println!("| {} |", row.join(" | ")));
    println!();
}
