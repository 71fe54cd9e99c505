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

#[test]
fn a_project_is_covered_and_fails_on_its_own_lines() {
    let scratch = Scratch::with(
        "main.st",
        "FUNCTION Half : INT
VAR_INPUT x : INT; END_VAR
Half := x / 2;
END_FUNCTION
PROGRAM Main
VAR_INPUT n : INT; END_VAR
VAR_OUTPUT y : INT; high : BOOL; END_VAR
VAR i : INT; a : ARRAY[1..3] OF INT; END_VAR
high := n > 5;
IF n < 0 THEN
  y := Half(n);
END_IF;
FOR i := 1 TO 3 DO
  IF a[i] = 7 THEN y := i; END_IF;
END_FOR;
a[n] := 7;
END_PROGRAM
",
    );
    scratch.write(
        "a.yaml",
        "use: [main.st]\ninputs: {n: INT}\nblocks: {plc: {type: MAIN, n: n}}\noutputs: {y: plc.y}
tests:
  inside: {steps: [{set: {n: 2}, run: 2, expect: y = 2}]}
  outside: {steps: [{set: {n: 4}, run: 1}]}",
    );
    let report = scratch.run("test a.yaml -k inside --coverage").success();
    let misses: Vec<&str> = report.lines().filter(|line| line.starts_with("main.st")).collect();
    let wanted = [
        "main.st:3: `Half := x / 2` never ran",
        "main.st:9: `high` was never TRUE",
        "main.st:11: `y := Half(n)` never ran",
    ];
    assert_eq!(misses, wanted, "{report}");
    let failed = scratch.run("test a.yaml -k outside").stdout;
    assert!(
        failed.contains("main.st:16:") && failed.contains("it is 4") && !failed.contains("as imported"),
        "{failed}"
    );
}
