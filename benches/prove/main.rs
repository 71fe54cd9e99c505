//! Times `prove` and `diff`, from command to verdict, against their targets. A wrong verdict ends it.
//!
//! `cargo bench --bench prove`, or with `-- TEXT` for the questions that hold the text.

use std::process::{Command, ExitCode};
use std::time::Instant;

use serde_json::Value;

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/prove/cases.yaml");
const TRAFFIC_LIGHT: &str = include_str!("../../diagrams/traffic-light.yaml");

/// A macro of the cases with its options, and the scan that breaks it at a scale of 1 and of 10.
const SCALED: &[(&str, Option<[u64; 2]>)] = &[
    ("PURGE", None),
    ("PURGE --set early=10ms", Some([60_001, 600_001])),
    ("WARN_THEN_TRIP", None),
    ("STAR_DELTA", None),
    ("OWN_TIMER", None),
    ("OWN_TIMER --set late=1", Some([60_001, 600_001])),
    ("STAMPS", None),
    ("CAR_PARK", None),
    ("BATCH", Some([5_999, 59_999])),
    ("CLOCK_TIME", Some([864_001, 8_640_001])),
];

/// A command, the scan that breaks it, and the target in seconds.
const OTHERS: &[(&str, Option<u64>, f64)] = &[
    ("prove CASES --block WRAP_AROUND", Some(32_769), 5.0),
    ("prove CASES --block LOCK", Some(13), 5.0),
    ("prove CASES --block RING", None, 5.0),
    ("prove CASES --block ROUNDING", Some(1), 5.0),
    ("prove CASES --block REGROUPED", Some(1), 5.0),
    ("prove motor-starter", None, 1.0),
    ("prove tank-control", None, 1.0),
    ("prove traffic-light", None, 1.0),
    ("prove traffic-light-at-1ms.yaml", None, 10.0),
    ("prove fifteen --set size=2", None, 5.0),
    ("prove fifteen-no-delay --seed 0", Some(18), 2.0),
    ("diff tank tank", None, 2.0),
    ("diff pyramid pyramid", None, 2.0),
    ("diff peg-solitaire peg-solitaire", None, 2.0),
];

fn main() -> ExitCode {
    let filter = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let folder = tempfile::tempdir().expect("a folder for the tables");
    let faster = TRAFFIC_LIGHT.replace("cycle: 100ms", "cycle: 1ms");
    std::fs::write(folder.path().join("traffic-light-at-1ms.yaml"), faster).expect("the folder takes a file");
    let scaled = SCALED.iter().flat_map(|&(case, scans)| {
        [(0, 1), (1, 10)].map(|(place, scale)| {
            (format!("prove CASES --block {case} --set scale={scale}"), scans.map(|scans| scans[place]), 5.0)
        })
    });
    let questions = scaled.chain(OTHERS.iter().map(|&(line, scan, target)| (line.to_owned(), scan, target)));

    println!("| question | verdict | seconds | of the target |\n| --- | --- | --- | --- |");
    for (line, scan, target) in questions.filter(|(line, ..)| line.contains(&filter)) {
        let words = line.split(' ').map(|word| if word == "CASES" { CASES } else { word });
        let mut command = Command::new(env!("CARGO_BIN_EXE_scanloop"));
        let started = Instant::now();
        let output =
            command.args(words).args(["--format", "json"]).current_dir(folder.path()).output().expect("it runs");
        let seconds = started.elapsed().as_secs_f64();
        let report: Value = serde_json::from_slice(&output.stdout).expect("it prints JSON");
        let (verdict, found) = (report["verdict"].as_str().unwrap_or_default(), &report["rules"][0]);
        let shown = match scan {
            _ if verdict == "unknown" => verdict.into(),
            None if matches!(verdict, "proved" | "same") => verdict.into(),
            Some(scan) if verdict == "broken" && found["scan"] == scan => {
                format!("broken in scan {scan}{}", if found["shortest"] == true { ", the earliest" } else { "" })
            }
            _ => {
                eprintln!("`{line}` gave {report}, but should be broken in {scan:?}");
                return ExitCode::FAILURE;
            }
        };
        println!(
            "| `{}` | {shown} | {seconds:.2} | {:.0}% |",
            line.replace("CASES --block ", ""),
            100.0 * seconds / target
        );
    }
    ExitCode::SUCCESS
}
