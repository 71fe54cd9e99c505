//! Random search, and what is left of a finding after shrinking.

use super::failure;
use crate::support::{Scratch, assert_mentions, repository};

const FOUND: &str = "snapshots/a.t.found.csv";

fn searched(diagram: &str, options: &str) -> Scratch {
    Scratch::with("a.yaml", format!("{diagram}\ntests:\n  t: {{explore: {{runs: 60, scans: 100, {options}}}}}"))
}

/// The table that the search leaves, once `run` has been seen to break the rule with it.
#[track_caller]
fn finding(scratch: &Scratch) -> String {
    let report = failure(scratch.run("test a.yaml"));
    let command = report.lines().find_map(|line| line.split_once("to replay them: scanloop ")).expect(&report).1;
    assert_eq!(scratch.run(command).status, 1, "{command}");
    scratch.read(FOUND)
}

#[test]
fn it_finds_the_lost_tile_and_shrinks_it_to_one_click() {
    let read = |name: &str| std::fs::read_to_string(repository(&format!("diagrams/{name}.yaml"))).unwrap();
    let flawed = read("fifteen-no-delay");
    let (diagram, _) = flawed.split_once("\ntests:").unwrap();
    for seed in 0..4 {
        let scratch = Scratch::with("fifteen.yaml", read("fifteen"));
        scratch
            .write("a.yaml", format!("{diagram}\ntests:\n  t: {{seed: {seed}, explore: {{runs: 200, scans: 500}}}}"));
        let table = finding(&scratch);
        let clicks = table.lines().skip(1).filter(|row| !row.ends_with(',')).count();
        assert!(table.starts_with("scan,click\n") && clicks == 1, "seed {seed}: {table}");
    }
}

/// What a seed finds must never change.
#[test]
fn a_seed_finds_the_same_on_any_engine_and_any_number_of_threads() {
    let scratch = searched(
        "inputs: {a: {type: DINT, range: [0, 99999]}, b: BOOL}
always: {r: NOT b OR a * 7919 MOD 101 <> 57}",
        "",
    );
    assert_eq!(finding(&scratch), "scan,a,b\n1,,1\n2,74734,\n");
    assert_eq!(scratch.run("test -j 1 --engine reference").stdout, scratch.run("test -j 7").stdout);
}

#[test]
fn a_value_shrinks_to_its_threshold() {
    let scratch = searched("inputs: {noise: BOOL, x: {type: DINT, range: [0, 9999]}}\nalways: {r: x * 2 < 1001}", "");
    assert_eq!(finding(&scratch), "scan,x\n1,501\n");
}

#[test]
fn it_tries_the_numbers_in_the_diagram() {
    let scratch =
        searched("inputs: {code: DINT, level: REAL}\nalways: {r: NOT (code = -471100 AND level = 12.75)}", "");
    assert_eq!(finding(&scratch).lines().next(), Some("scan,code,level"));
    let narrow = searched("inputs: {x: {type: LREAL, range: [0, 1e6]}}\nalways: {r: x <= 7.5 OR x >= 7.5002}", "");
    assert_eq!(finding(&narrow), "scan,x\n1,7.5001\n");
}

#[test]
fn it_gives_commands_together_and_waits_for_timers() {
    let diagram = "
inputs: {a: {type: BOOL, pulse: true}, b: {type: BOOL, pulse: true}, reset: {type: BOOL, pulse: true}}
blocks:
  latch: {type: RS, S: a AND b, R1: reset}
  timer: {type: TON, IN: latch, PT: 600ms}
always: {r: NOT timer.Q}";
    assert_eq!(finding(&searched(diagram, "")), "scan,a,b\n1,1,1\n61,,\n");
    searched(diagram, "inputs: [a, reset]").run("test").success();
}

#[test]
fn only_pulses_leave_their_range_unless_it_is_told() {
    let diagram = |pulse| format!("inputs: {{x: {{type: INT, pulse: {pulse}, range: [0, 9]}}}}\nalways: {{r: x <= 9}}");
    searched(&diagram(false), "").run("test").success();
    searched(&diagram(true), "out_of_range: false").run("test").success();
    assert_eq!(finding(&searched(&diagram(true), "")), "scan,x\n1,10\n");
    assert_eq!(finding(&searched(&diagram(false), "out_of_range: true")), "scan,x\n1,10\n");
    assert_eq!(finding(&searched("inputs: {x: REAL}\nalways: {r: x = x}", "out_of_range: true")), "scan,x\n1,NaN\n");
}

#[test]
fn it_starts_where_the_steps_end_and_the_replay_has_the_tests_options() {
    let diagram = "
macros:
  M:
    params: {keys: [0, 0]}
    inputs: {armed: BOOL, x: {type: INT, range: [0, 9]}}
    always: {r: 'NOT (armed AND x = keys[1] AND SEED = 5)'}
tests:
  t:
    block: M
    seed: 5
    params: {keys: [1, 7]}
    steps: [{set: {armed: true}, run: 10}]
    explore: {inputs: x}";
    assert_eq!(finding(&Scratch::with("a.yaml", diagram)), "scan,armed,x\n1,1,\n11,,7\n");
}

#[test]
fn a_rule_can_break_with_no_input_at_all() {
    assert_eq!(finding(&searched("always: {r: NOW < 500ms}", "")), "scan\n51\n");
}

#[test]
fn a_search_with_no_rule_draws_a_warning() {
    for command in ["test", "check a.yaml"] {
        let outcome = searched("inputs: {x: BOOL}\noutputs: {y: x}", "").run(command);
        assert_mentions(&outcome.stderr, &["no `always` rule"]);
        outcome.success();
    }
}

#[test]
fn a_search_that_is_meant_to_find_something_fails_without() {
    let diagram =
        "inputs: {x: {type: INT, range: [0, 9]}}\nalways: {r: x < 10}\ntests: {t: {fails: r, explore: {runs: 3}}}";
    assert_mentions(&failure(Scratch::with("a.yaml", diagram).run("test")), &["held through 3 runs of 1000 scans"]);
}
