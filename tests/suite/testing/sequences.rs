//! Coverage of arms, states and ways.

use crate::support::{Scratch, assert_mentions};

#[test]
fn an_arm_counts_when_it_and_the_arms_round_it_are_chosen() {
    let scratch = Scratch::with(
        "a.yaml",
        "params: {fast: false}
inputs: {x: INT}
outputs:
  y: IF x > 5 THEN (IF x < 0 THEN 11 ELSE 12) ELSIF x > 3 THEN 13 ELSIF fast THEN 14 ELSE 15
  z: >
    CASE x OF 1, 2: 21;
      3..5: 22;
      ELSE 23 END_CASE
tests: {t: {steps: [{each: {x: [-1, 1, 9]}}]}}",
    );
    let arms =
        [(4, 11), (4, 13), (7, 22)].map(|(line, arm)| format!("a.yaml:{line}: the arm `{arm}` was never chosen\n"));
    assert_eq!(
        scratch.run("test -q --coverage").success(),
        format!("1 passed, 0 failed\n\n{}coverage: 62%\n", arms.concat())
    );
}

/// The drain ignores the emergency stop, but it takes a minute to get there.
const VAT: &str = "\
cycle: 100ms
enums: {Step: [idle, soaking, draining]}
inputs: {start: BOOL, estop: BOOL}
blocks:
  step:
    type: STATES
    of: Step
    states:
      idle: {soaking: start}
      soaking:
        draining: step.T >= 1m
      draining: {idle: step.T >= 1m}
outputs: {drain: step = draining}
always: {the stop shuts the drain: NOT (estop AND drain)}
tests:
  green: {explore: {runs: 20, scans: 10s}}
  honest: {explore: {runs: 20, scans: 10s, reach: [step = soaking, step = draining AND estop]}}
  led there:
    fails: the stop shuts the drain
    steps: [{set: {start: true}, wait: step = draining}]
    explore: {runs: 20, scans: 10s}
";

#[test]
fn coverage_and_reach_each_catch_a_state_that_a_green_search_never_entered() {
    let scratch = Scratch::with("a.yaml", VAT);
    let green = scratch.run("test -k green").success();
    assert_eq!(green, "ok    a.yaml: green\n      never entered: step = draining\n1 passed, 0 failed\n");

    let covered = scratch.run("test -k green --min-coverage 95");
    assert_eq!(covered.status, 1);
    let misses = ["a.yaml:11: `step` never took the way soaking → draining", "a.yaml:12: `step` was never draining"];
    assert_mentions(&covered.stdout, &misses);

    let honest = scratch.run("test -k honest");
    assert_eq!(honest.status, 1);
    assert_mentions(&honest.stdout, &["a.yaml:17:", "never reached step = draining AND estop"]);
    // The fault is real.
    scratch.run("test -k led").success();
}
