//! How long a PLC project takes to reach scan 1, and how that grows with its lines.
//!
//! `cargo bench --bench import`. It fails if a promise is not kept.

use std::fmt::Write;
use std::time::{Duration, Instant};

/// Every time is the best of so many.
const TRIES: usize = 5;
const MAX_TIME: Duration = Duration::from_secs(2);
/// For ten times the lines.
const MAX_GROWTH: f64 = 12.5;

/// Stations of 25 lines each. Every other one has an array and a loop, and so is written out at its call.
/// With no configuration the dialect is in doubt, so the project is compiled in each.
fn project(lines: usize) -> String {
    let (mut blocks, mut instances, mut calls) = (String::new(), String::new(), String::new());
    for n in 0..lines / 25 {
        let filter = if n % 2 == 0 {
            "mean := (mean\n+ raw\n+ raw)\n/ 3;"
        } else {
            "FOR i := 3 TO 1 BY -1 DO\nseen[i] := seen[i - 1];\nEND_FOR; seen[0] := raw;\nmean := seen[0] + seen[3];"
        };
        let _ = writeln!(
            blocks,
            "FUNCTION_BLOCK Station{n}\nVAR_INPUT start : BOOL; raw : INT; END_VAR\nVAR_OUTPUT done : BOOL; mean : INT; END_VAR
VAR phase, i : INT; wait : TON; seen : ARRAY[0..3] OF INT; END_VAR\n{filter}
wait(IN := phase = 1, PT := T#{n}s1ms);\nCASE phase OF\n0:\nIF start THEN\nphase := 1;\nEND_IF;\n1:
IF wait.Q OR mean > {n} THEN\nphase := 2;\nEND_IF;\nELSE\nphase := 0;\nEND_CASE;\ndone := phase = 2;\nEND_FUNCTION_BLOCK"
        );
        let _ = writeln!(instances, "s{n} : Station{n};");
        let _ = writeln!(calls, "s{n}(start := go, raw := raw, done => go);");
    }
    format!("{blocks}PROGRAM Main\nVAR go : BOOL; raw : INT;\n{instances}END_VAR\n{calls}END_PROGRAM\n")
}

fn to_scan_1(lines: usize) -> Duration {
    let folder = tempfile::tempdir().unwrap();
    let (path, text) = (folder.path().join("plant.st"), project(lines));
    std::fs::write(&path, &text).unwrap();
    let once = |_| {
        let start = Instant::now();
        scanloop::Diagram::load(&path).unwrap().run(1).unwrap();
        start.elapsed()
    };
    let best = (0..TRIES).map(once).min().unwrap();
    println!("{:>7} lines {:>8.1} ms", text.lines().count(), best.as_secs_f64() * 1e3);
    best
}

fn main() {
    let [small, large] = [1_000, 10_000].map(to_scan_1);
    let growth = large.as_secs_f64() / small.as_secs_f64();
    println!("ten times the lines take {growth:.1} times as long");
    assert!(large <= MAX_TIME && growth <= MAX_GROWTH);
}
