//! Steps, forces, and the options of a test.

use super::{fails, failure, is_refused, lamp, passes};
use crate::support::{Scratch, assert_mentions};

#[test]
fn a_timer_one_scan_late_fails_with_its_scan_line_and_values() {
    let steps = "steps: [{set: {button: true}}, {run: 40ms}, {expect: lit AND timer.ET > 0s}]";
    passes(&format!("{{{steps}}}"));
    insta::assert_snapshot!(failure(lamp(&format!("{{params: {{delay: 40ms}}, {steps}}}")).run("test a.yaml")), @"
    FAIL  a.yaml: t
          a.yaml:13:83: scan 4: expected lit AND timer.ET > 0s
            lit = FALSE
            timer.ET = 30ms
    0 passed, 1 failed
    ");
}

#[test]
fn set_takes_effect_in_the_next_scan() {
    passes("{steps: [{run: 1}, {set: {gain: 6}}, {expect: gain = 1}, {run: 1}, {expect: third = 2}]}");
}

#[test]
fn a_length_is_scans_or_a_time_rounded_up() {
    passes(
        "{steps: [{run: 3, expect: NOW = 20ms}, {run: 11ms, expect: NOW = 40ms}, {run: 2 * delay, expect: NOW = 100ms}]}",
    );
}

#[test]
fn wait_runs_at_least_one_scan_and_at_most_its_limit() {
    passes("{steps: [{run: 1}, {wait: {until: TRUE, within: 0}, expect: NOW = 10ms}]}");
    passes("{steps: [{set: {button: true}, wait: {until: lit, within: 4}, expect: NOW = 30ms}]}");
    fails(
        "{steps: [{set: {button: true}, wait: {until: lit, within: 3}}]}",
        &["scan 3: expected lit within 30ms (3 scans)", "lit = FALSE"],
    );
}

#[test]
fn hold_judges_every_scan() {
    passes("{steps: [{set: {button: true}, hold: {expect: NOT lit, for: 3}}]}");
    fails("{steps: [{hold: {expect: NOW <> 20ms, for: 1s}}]}", &["scan 3: expected NOW <> 20ms to hold for 1s"]);
}

#[test]
fn a_force_lasts_until_it_is_taken_off() {
    passes(
        "{steps: [{force: {timer.Q: true}, hold: {expect: lit, for: 5}}, {unforce: [timer.Q], run: 1, expect: NOT lit}]}",
    );
    passes("{steps: [{force: {'doubled[1, 0]': 7}, run: 1, expect: {doubled: [0, 0, 7, 0]}}]}");
}

#[test]
fn grids_are_set_and_expected_whole_or_by_cell() {
    let set = "set: {cells: [[1, 2], [3, 4]], 'cells[1]': 5}, run: 1";
    passes(&format!("{{steps: [{{{set}, expect: [{{doubled: [[2, 10], [6, 8]]}}, doubled > cells]}}]}}"));
    fails(
        &format!("{{steps: [{{{set}, expect: {{doubled: [[2, 10], [6, 9]]}}}}]}}"),
        &["expected doubled[1, 1] = 9, found 8", "found =\n             2 10\n"],
    );
    fails(&format!("{{steps: [{{{set}, expect: cells < 5}}]}}"), &["FALSE in cell [0, 1]"]);
}

#[test]
fn reals_match_within_the_tolerance() {
    passes("{tolerance: 0.001, steps: [{set: {mode: hand}, run: 1, expect: {third: 0.333, mode: hand}}]}");
    fails("{tolerance: 0.0001, steps: [{run: 1, expect: {third: 0.333}}]}", &["0.333 ± 0.0001, found 0.33333334"]);
    fails("{steps: [{run: 1, expect: {gain + third: 2}}]}", &["gain = 1.0", "third = 0.33333334"]);
}

#[test]
fn each_and_times_repeat_a_step() {
    passes("{steps: [{each: {gain: [3, 6]}, times: 2, expect: {third: [1, 2]}}, {expect: NOW = 30ms}]}");
    fails("{steps: [{each: {gain: [3, 6, 9]}, run: 5, expect: {third: [1, 3, 3]}}]}", &["scan 10", "(turn 2 of 3)"]);
}

#[test]
fn a_broken_rule_fails_any_test_but_one_that_is_meant_to_break_it() {
    let steps = "steps: [{run: 2}, {set: {gain: 200}, run: 5}]";
    fails(&format!("{{{steps}}}"), &["a.yaml:11:10: scan 3: always \"gain is sane\" failed", "gain = 200.0"]);
    passes(&format!("{{fails: Gain is sane, {steps}}}"));
    fails("{fails: gain is sane, steps: [{run: 5}]}", &["was meant to fail, but held through 5 scans"]);
}

#[test]
fn a_rule_in_a_cell_shows_that_cell() {
    let diagram = "
macros:
  CELL: {inputs: {x: DINT}, outputs: {y: x}, always: {small: x < 2, other: x < 9}}
blocks:
  cell: {type: CELL, grid: 3, x: index}
tests:
  t: {fails: other, steps: [run: 1]}";
    let report = failure(Scratch::with("a.yaml", diagram).run("test"));
    assert_mentions(&report, &["\"small\" failed in cell[2]", "x = 2", "meant to break \"other\""]);
}

#[test]
fn a_test_chooses_its_block_and_seed() {
    passes("{block: CTU, seed: 7, steps: [{each: {CU: [1, 0, 1]}}, {expect: CV = 2 AND SEED = 7}]}");
}

#[test]
fn faults_in_a_test_are_errors_with_a_place() {
    is_refused("{step: []}", &["a.yaml:13:7", "did you mean steps?"]);
    is_refused("{}", &["this test does nothing"]);
    is_refused("{steps: [{run: 1, expect: lot}, {set: {buton: 1}}]}", &["did you mean lit?", "did you mean button?"]);
    is_refused("{steps: [{set: {lit: true}, run: 1}]}", &["`lit` is not an input", "force"]);
    is_refused("{steps: [{run: 1, expect: gain}]}", &["BOOL"]);
    is_refused("{steps: [{run: 1, expect: []}]}", &["this is empty"]);
    is_refused("{steps: [{run: 1.5}]}", &["not a length of time"]);
    is_refused("{steps: [{run: -1s}]}", &["not a length of time"]);
    is_refused("{steps: [{hold: {expect: lit, for: 0s}}]}", &["would judge no scan"]);
    is_refused("{steps: [{hold: {expect: lit}}]}", &["`for`"]);
    is_refused("{steps: [{expect: lit}]}", &["none has run yet"]);
    is_refused("{steps: [{set: {gain: 2}}]}", &["runs no scan"]);
    is_refused("{steps: [{run: 1}, {expect: lit, run: 1}]}", &["`run` cannot follow `expect`"]);
    is_refused("{steps: [{each: {gain: [1, 2], button: [true]}}]}", &["has 1 item, and `each` has 2"]);
    is_refused("{steps: [{set: {gain: 2}, times: 3}]}", &["is repeated, but runs no scan"]);
    is_refused("{fails: gain is same, steps: [run: 1]}", &["did you mean gain is sane?"]);
    is_refused("{params: {dealy: 1s}, steps: [run: 1]}", &["did you mean delay?"]);
    is_refused("{block: TONN, steps: [run: 1]}", &["TONN"]);
}
