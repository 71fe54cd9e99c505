//! Snapshots: missing, accepted, changed and stale.

use super::{LAMP, failure, lamp};
use crate::support::{Scratch, assert_mentions};

const TEST: &str = "{steps: [{set: {button: true}, run: 5}, {set: {'cells[3]': 50}, run: 1}], snapshot: true}";
const FILE: &str = "snapshots/a.t.txt";

/// Users keep these files: this text must never change.
const STORED: &str = "\
# scanloop snapshot, format 1
scan 1: lit = FALSE
scan 1: third = 0.33333334
scan 1: doubled =
    0 0
    0 0
scan 4: lit = TRUE
scan 6: doubled =
      0   0
      0 100
scan 6: end
";

#[test]
fn a_missing_snapshot_fails_until_it_is_accepted() {
    let scratch = lamp(TEST);
    assert_mentions(&failure(scratch.run("test")), &["a.t.txt is missing", "+ scan 4: lit = TRUE", "--accept"]);
    assert!(!scratch.path("snapshots").exists());
    assert_mentions(&scratch.run("test --accept").success(), &["wrote", "a.t.txt"]);
    assert_eq!(scratch.read(FILE), STORED);
    scratch.run("test").success();
}

#[test]
fn every_kind_of_value_has_its_fixed_form() {
    let scratch = Scratch::with(
        "a.yaml",
        "enums: {E: [idle]}
outputs: {row: {grid: 3, from: index - 1}, bits: {grid: [2, 2], from: row = col}, e: E#idle}
tests: {'Is it <50%?': {snapshot: [row, bits, e, \"90s  + T#1ms\", WORD#16#FF, 1e30]}}",
    );
    scratch.run("test --accept").success();
    let entry = std::fs::read_dir(scratch.path("snapshots")).unwrap().next().unwrap().unwrap();
    let stored = std::fs::read_to_string(entry.path()).unwrap();
    insta::assert_snapshot!(format!("{}\n{stored}", entry.file_name().display()), @"
    a.is-it-50_abe55d3a0ad9.txt
    # scanloop snapshot, format 1
    scan 1: row = [-1, 0, 1]
    scan 1: bits =
        # .
        . #
    scan 1: e = idle
    scan 1: 90s + T#1ms = 1m30.001s
    scan 1: WORD#16#FF = 255
    scan 1: 1e30 = 1e30
    scan 20: end
    ");
}

#[test]
fn a_changed_run_shows_a_diff_and_leaves_the_file() {
    let scratch = lamp(&TEST.replace("{steps", "{params: {delay: 40ms}, steps"));
    scratch.write(FILE, STORED);
    assert_mentions(
        &failure(scratch.run("test")),
        &["scan 4: the run", "- scan 4: lit = TRUE", "+ scan 5: lit = TRUE"],
    );
    assert_eq!(scratch.read(FILE), STORED);
}

#[test]
fn spaces_at_the_ends_of_lines_do_not_count() {
    let scratch = lamp(TEST);
    scratch.write(FILE, STORED.replace('\n', " \n"));
    scratch.run("test").success();
}

#[test]
fn a_windows_checkout_passes() {
    let scratch = lamp(TEST);
    scratch.write(FILE, format!("\u{feff}{}", STORED.trim_end().replace('\n', "\r\n")));
    scratch.run("test").success();
}

#[test]
fn accept_never_hides_a_failure() {
    for steps in ["{run: 1, expect: lit}", "{set: {gain: 500}, run: 1}"] {
        let scratch = lamp(&format!("{{steps: [{steps}], snapshot: true}}"));
        scratch.write(FILE, STORED);
        failure(scratch.run("test --accept"));
        assert_eq!(scratch.read(FILE), STORED);
    }
}

#[test]
fn names_that_look_alike_keep_their_own_snapshots() {
    let names = ["a b", "a/b", "a-b", "../../a b", "a.b"];
    let tests =
        names.iter().zip(1..).map(|(name, scans)| format!("  {name}: {{steps: [run: {scans}], snapshot: lit}}\n"));
    let scratch = Scratch::with("a.yaml", LAMP.to_string() + &tests.collect::<String>());
    scratch.run("test --accept").success();
    assert_eq!(std::fs::read_dir(scratch.path("snapshots")).unwrap().count(), names.len());
    let outcome = scratch.run("test");
    assert_eq!((outcome.status, &*outcome.stderr), (0, ""));
}

#[test]
fn stale_snapshots_are_reported_and_only_prune_deletes_them() {
    let scratch = Scratch::with("a.yaml", format!("{LAMP}  t: {TEST}\n  other: {{steps: [run: 1]}}"));
    let stale = ["snapshots/a.renamed.txt", "snapshots/a.other.txt", "snapshots/gone.t.txt"];
    stale.iter().chain([&FILE]).for_each(|file| scratch.write(file, STORED));
    scratch.write("snapshots/a.notes.txt", "not ours");
    let outcome = scratch.run("test --accept --filter other");
    assert_eq!((outcome.status, outcome.stderr.matches("is stale").count()), (0, 3), "{}", outcome.stderr);
    assert_eq!(scratch.run("test a.yaml").stderr.matches("is stale").count(), 2);
    scratch.run("test --prune").success();
    assert!(stale.iter().all(|file| !scratch.path(file).exists()));
    assert!(scratch.path(FILE).exists() && scratch.path("snapshots/a.notes.txt").exists());
}
