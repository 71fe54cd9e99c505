//! `--coverage`, `--lcov` and `--min-coverage`.

use crate::support::{Scratch, assert_mentions, engines};

/// What `--coverage` adds to the results.
#[track_caller]
fn missed(scratch: &Scratch, options: &str) -> String {
    scratch.run(&format!("test --coverage {options}")).success().split_once("\n\n").unwrap().1.into()
}

const PUMP: &str = "\
enums: {Mode: [auto, hand, off]}
params: {spare: false}
inputs: {start: BOOL, mode: Mode}
blocks:
  timer: {type: TON, IN: start, PT: 1s}
  counter: {type: CTUD, CU: start, PV: 1}
  backup: spare AND start
outputs: {runs: timer.Q, starts: counter.CV, standby: backup}
tests:
  brief: {steps: [{run: 1}, {set: {start: true, mode: hand}, run: 1}]}
  long: {steps: [{set: {start: true}, run: 2s}]}
";

#[test]
fn it_names_what_was_missed_and_leaves_out_constants_the_library_and_unread_outputs() {
    let scratch = Scratch::with("a.yaml", PUMP);
    let brief = "a.yaml:3: `mode` was never off\na.yaml:5: `timer.Q` was never TRUE\na.yaml:8: `runs` was never TRUE\n";
    for engine in engines() {
        assert_eq!(missed(&scratch, &format!("-k brief --engine {engine}")), format!("{brief}coverage: 50%\n"));
    }
    assert_eq!(missed(&scratch, "-q"), "a.yaml:3: `mode` was never off\ncoverage: 83%\n");
    assert!(!scratch.run("test").success().contains("coverage"));
}

#[test]
fn a_floor_gives_status_1_and_lcov_has_lines_and_branches() {
    let scratch = Scratch::with("a.yaml", PUMP);
    let statuses =
        ["83", "83.3%", "84", "101"].map(|least| scratch.run(&format!("test --min-coverage {least}")).status);
    assert_eq!(statuses, [0, 0, 1, 2]);
    scratch.run("test -k brief --lcov out/a.info").success();
    let parts =
        ["SF:a.yaml\n", "BRDA:5,4,0,1\nBRDA:5,4,1,0\n", "BRF:9\nBRH:6\n", "DA:8,1\nLF:3\nLH:3\nend_of_record\n"];
    assert_mentions(&scratch.read("out/a.info"), &parts);
    assert_mentions(&scratch.run("test --lcov a.yaml").refusal(), &["would overwrite"]);
}

#[test]
fn cells_placings_and_files_count_together_but_not_while_disabled() {
    let scratch = Scratch::with(
        "parts.yaml",
        "macros:\n  NEGATE: {inputs: {a: BOOL}, outputs: {b: NOT a}}\n  IDLE: {inputs: {c: BOOL}, outputs: {d: 1}}
  SHUT: {inputs: {e: BOOL}, outputs: {f: 1}}",
    );
    scratch.write(
        "a.yaml",
        "use: [./parts.yaml]\ninputs: {x: INT}
blocks:
  cell: {type: NEGATE, grid: 2, a: x = index}
  shut: {type: SHUT, EN: x = 0, e: x > 0}
outputs: {n: COUNT(cell.b) + shut.f}
tests: {t: {steps: [{each: {x: [0, 5]}}]}}",
    );
    let report = missed(&scratch, "");
    let lines: Vec<&str> = report.lines().map(|line| line.trim_start_matches("./")).collect();
    assert_eq!(lines, ["parts.yaml:3: `c` was never worked out", "parts.yaml:4: `e` was never TRUE", "coverage: 60%"]);
}

#[test]
fn one_scan_of_a_long_test_or_of_a_search_counts() {
    let scratch = Scratch::with(
        "a.yaml",
        "inputs: {a: INT}
blocks: {n: {type: DELAY, IN: n + 1}}
outputs: {p: n = 1, q: n = 2, r: n = 1023, s: n = 1024, t: n = 5000, u: n = 5001 AND a = 7, v: n > 6000}
always: {sound: n >= 0}
tests: {t: {steps: [{run: 5001}], explore: {runs: 200, scans: 3}}}",
    );
    for jobs in ["1", "4"] {
        assert_eq!(missed(&scratch, &format!("-j {jobs}")), "a.yaml:3: `v` was never TRUE\ncoverage: 85%\n");
    }
}
