//! `scanloop test`: each kind of check passes when it should, and fails when it should.

mod command;
mod coverage;
mod explore;
mod panel;
mod proving;
mod reach;
mod sequences;
mod snapshots;
mod steps;
mod tracing;
mod vectors;

use crate::support::{Outcome, Scratch, assert_mentions};

/// `lit` comes on in scan 4 of a held `button`. A test that is added starts on line 13.
const LAMP: &str = "\
params: {delay: 30ms}
enums: {Mode: [auto, hand]}
inputs:
  button: BOOL
  gain: {type: REAL, init: 1}
  mode: Mode
  cells: {type: INT, grid: [2, 2]}
blocks:
  timer: {type: TON, IN: button, PT: delay}
outputs: {lit: timer.Q, third: gain / 3, doubled: cells * 2}
always: {gain is sane: gain < 100}
tests:
";

/// A folder with `a.yaml`: the lamp with one test, `t`.
fn lamp(test: &str) -> Scratch {
    Scratch::with("a.yaml", format!("{LAMP}  t: {test}\n"))
}

#[track_caller]
fn passes(test: &str) {
    assert_eq!(lamp(test).run("test a.yaml").success(), "ok    a.yaml: t\n1 passed, 0 failed\n");
}

/// Standard output, after status 1.
#[track_caller]
fn failure(outcome: Outcome) -> String {
    assert_eq!(outcome.status, 1, "{}{}", outcome.stdout, outcome.stderr);
    outcome.stdout
}

#[track_caller]
fn fails(test: &str, parts: &[&str]) {
    assert_mentions(&failure(lamp(test).run("test a.yaml")), parts);
}

/// Both `check` and `test` find the fault.
#[track_caller]
fn is_refused(test: &str, parts: &[&str]) {
    let scratch = lamp(test);
    for command in ["check a.yaml", "test a.yaml"] {
        assert_mentions(&scratch.run(command).refusal(), parts);
    }
}
