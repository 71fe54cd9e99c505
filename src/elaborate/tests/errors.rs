//! What errors and warnings say.

use super::*;

#[test]
fn independent_errors_are_reported_together_and_once() {
    let yaml = "\
macros:
  PUMP:
    inputs: {run: BOOL}
    blocks:
      late: {type: TON, IN: run, PY: T#1s}
    outputs: {q: late}
  NEVER_PLACED:
    outputs: {q: 1 / 0}
inputs: {level: RAEL, count: INT}
blocks:
  first: {type: PUMP, run: count}
  second: {type: PUMP, run: level > 1}
  timer: {type: TONN, IN: cuont > 1}
  sum: {type: ADD, IN1: timer.Q}
  a: b + count
  b: {type: MUL, IN1: a, IN2: 2}
  long: >
    count +
    count * 1.5
outputs: {shown: long + sum}
";
    insta::assert_snapshot!(found(yaml));
}

#[test]
fn what_nothing_reads_draws_a_warning() {
    let yaml = "\
inputs: {used: INT, spare: INT}
blocks:
  alone: {type: DELAY, IN: alone + used}
  watched: used
outputs: {odd: NOT used = 1}
tests: {looks: {steps: [{run: 1}, {expect: watched = 0}]}}
";
    let warnings: Vec<String> = found(yaml).0.into_iter().map(|warning| warning.message).collect();
    let expected = [
        "nothing reads the input `spare`",
        "nothing reads the block `alone`",
        "NOT inverts the bits of this number before it is compared",
    ];
    assert_eq!(warnings, expected);
}
