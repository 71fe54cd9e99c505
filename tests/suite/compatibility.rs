//! The files that each release wrote or read still open whole, and give what they gave.

use std::fs;

use crate::support::{Scratch, repository};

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

#[test]
fn a_stored_diagram_table_and_seed_give_the_stored_traces() {
    for release in releases() {
        for format in ["csv", "jsonl", "vcd"] {
            let trace = release.run(&format!("run mixer.yaml --inputs shift.csv --seed 7 --format {format}"));
            assert_eq!(trace.success(), release.read(&format!("trace.{format}")));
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
