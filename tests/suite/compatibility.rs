//! The files that each release wrote or read still open whole, and give what they gave.

use std::fs;

use crate::support::{Scratch, repository, words};

/// A scratch copy of each release's folder.
fn releases() -> Vec<Scratch> {
    let entries = |folder| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let copy = |release: std::path::PathBuf| {
        let scratch = Scratch::new();
        for file in entries(release.clone()).chain(entries(release.join("snapshots"))).filter(|path| path.is_file()) {
            scratch.write(file.strip_prefix(&release).unwrap().to_str().unwrap(), fs::read(&file).unwrap());
        }
        scratch
    };
    let releases: Vec<_> = entries(repository("tests/compatibility")).filter(|path| path.is_dir()).map(copy).collect();
    assert!(!releases.is_empty());
    releases
}

/// In a VCD, the first release left out the range after a cell's name, and GTKWave then showed wrong values.
fn without_bit_ranges(trace: &str) -> String {
    let plain = |line: &str| match line.rsplit_once(" [") {
        Some((declaration, range)) if line.starts_with("$var") && range.ends_with(":0] $end\n") => {
            format!("{declaration} $end\n")
        }
        _ => line.to_owned(),
    };
    trace.split_inclusive('\n').map(plain).collect()
}

#[test]
fn a_stored_diagram_table_and_seed_give_the_stored_traces() {
    for release in releases() {
        for format in ["csv", "jsonl", "vcd"] {
            let trace = release.run(&format!("run mixer.yaml --inputs shift.csv --seed 7 --format {format}"));
            let stored = release.read(&format!("trace.{format}"));
            assert_eq!(without_bit_ranges(&trace.success()), without_bit_ranges(&stored));
        }
    }
}

#[test]
fn a_stored_snapshot_passes() {
    for release in releases() {
        release.run("test mixer.yaml").success();
    }
}

#[test]
fn a_stored_retain_file_resumes_its_run_with_no_warning() {
    for release in releases() {
        let run = release.run("run mixer.yaml --retain mixer.retain --seed 7 --scans 6 --format csv");
        assert_eq!(run.stderr, "");
        assert_eq!(run.success(), release.read("resumed.csv"));
    }
}

/// A JUnit report says how long each test took.
fn without_durations(report: &str) -> String {
    let mut parts = report.split(" time=\"");
    let first = parts.next();
    first.into_iter().chain(parts.map(|part| part.split_once('"').unwrap().1)).collect()
}

#[test]
fn each_stored_command_gives_its_stored_result() {
    // The first release has no such list.
    let with_commands: Vec<_> =
        releases().into_iter().filter(|release| release.path("commands.txt").exists()).collect();
    assert!(!with_commands.is_empty());
    for release in with_commands {
        for line in release.read("commands.txt").lines().filter(|line| !line.starts_with('#')) {
            let [result, status, args @ ..] = &words(line)[..] else { panic!("{line}") };
            let stored = release.read(result);
            let writes_result = args.contains(result);
            if writes_result {
                fs::remove_file(release.path(result)).unwrap();
            }
            let outcome = release.run_args(args);
            assert_eq!(outcome.status.to_string(), *status, "{line}\n{}{}", outcome.stdout, outcome.stderr);
            let found = if writes_result { release.read(result) } else { outcome.stdout };
            assert_eq!(without_durations(&found), without_durations(&stored), "{line}");
        }
    }
}
