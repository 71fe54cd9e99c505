//! Times `solve`, from command to verdict, against its targets. A wrong verdict ends it.
//!
//! `cargo bench --bench solve`, or with `-- TEXT` for the puzzles that hold the text.

use std::process::{Command, ExitCode};
use std::time::Instant;

use serde_json::Value;

const LEVELS: [u64; 15] = [11, 13, 13, 15, 14, 15, 17, 16, 16, 18, 18, 20, 20, 21, 22];

enum Wanted {
    Fewest(u64),
    Solved,
    Impossible,
}

/// Each with its target in seconds.
const PUZZLES: [(&str, Wanted, f64); 7] = [
    ("fifteen --set size=3 --inputs hardest.csv", Wanted::Fewest(31), 1.0),
    ("fifteen --set size=3 --inputs odd.csv", Wanted::Impossible, 1.0),
    ("fifteen", Wanted::Solved, 5.0),
    ("peg-solitaire --set size=7", Wanted::Solved, 5.0),
    ("peg-solitaire", Wanted::Solved, 30.0),
    ("pyramid --seed 0", Wanted::Solved, 10.0),
    ("pyramid --seed 2", Wanted::Solved, 10.0),
];

fn main() -> ExitCode {
    let filter = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let folder = tempfile::tempdir().expect("a folder for the tables");
    let write = |name: &str, text: String| std::fs::write(folder.path().join(name), text).expect("it takes a file");
    let header: String = (0..9).map(|cell| format!(",layout[{cell}]")).collect();
    for (name, tiles) in [("hardest.csv", "8,6,7,2,5,4,3,0,1"), ("odd.csv", "2,1,3,4,5,6,7,8,0")] {
        write(name, format!("scan,load{header}\n20,1,{tiles}\n"));
    }
    let levels = LEVELS.into_iter().zip(1..).map(|(moves, level)| {
        write(&format!("level-{level}.csv"), format!("select\n{level}\n"));
        (format!("fill-the-grid --set unlocked=true --inputs level-{level}.csv"), Wanted::Fewest(moves), 0.2)
    });
    let puzzles = PUZZLES.into_iter().map(|(line, wanted, target)| (line.to_owned(), wanted, target)).chain(levels);

    println!("| puzzle | verdict | seconds | of the target |\n| --- | --- | --- | --- |");
    for (line, wanted, target) in puzzles.filter(|(line, ..)| line.contains(&filter)) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_scanloop"));
        command.arg("solve").args(line.split(' ')).args(["--format", "json"]).current_dir(folder.path());
        let started = Instant::now();
        let output = command.output().expect("it runs");
        let seconds = started.elapsed().as_secs_f64();
        let report: Value = serde_json::from_slice(&output.stdout).expect("it prints JSON");
        let (verdict, moves) = (report["verdict"].as_str().unwrap_or_default(), &report["moves"]);
        let shown = match (verdict, wanted) {
            ("unknown", _) | ("impossible", Wanted::Impossible) => verdict.into(),
            ("solved", Wanted::Solved) => format!("{moves} moves"),
            ("solved", Wanted::Fewest(fewest)) if *moves == fewest && report["shortest"] == true => {
                format!("{moves} moves, the fewest")
            }
            _ => {
                eprintln!("`solve {line}` gave the wrong verdict: {report}");
                return ExitCode::FAILURE;
            }
        };
        println!("| `{line}` | {shown} | {seconds:.2} | {:.0}% |", 100.0 * seconds / target);
    }
    ExitCode::SUCCESS
}
