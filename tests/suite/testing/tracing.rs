//! Expressions under `set`, and `run --test`.

use super::{fails, is_refused, lamp, passes};
use crate::support::{Scratch, assert_mentions};

#[test]
fn set_reads_the_last_scan_once() {
    passes("{steps: [{run: 1}, {set: {gain: gain * 2}, run: 3, times: 3, expect: gain > 1}, {expect: gain = 8}]}");
    passes(
        "{steps: [{set: {cells: [1, 2, 3, 4]}, run: 1}, {set: {cells: doubled}, run: 1},
          {set: {'cells[0]': 'cells[1]', 'cells[1]': 'cells[0]'}, run: 1, expect: {cells: [4, 2, 6, 8]}},
          {set: {cells: [[0, COUNT(cells > 0)], [SUM(cells), 1]]}, run: 1, expect: {cells: [0, 4, 20, 1]}},
          {force: {lit: NOT lit}, run: 2, expect: lit}]}",
    );
}

#[test]
fn set_takes_any_integer_that_fits() {
    let step = |factor| format!("{{steps: [{{run: 1}}, {{set: {{cells: COUNT(cells = 0) * {factor}}}, run: 1}}]}}");
    passes(&step(8000));
    fails(&step(9000), &["scan 1: COUNT(cells = 0) * 9000 is 36000, which does not fit INT"]);
}

#[test]
fn set_refuses_what_could_never_work() {
    is_refused("{steps: [{set: {button: lit}, run: 1}]}", &["none has run yet"]);
    is_refused("{steps: [{run: 1}, {set: {button: gain}, run: 1}]}", &["expected BOOL, found REAL"]);
    is_refused("{steps: [{run: 1}, {set: {'cells[0]': doubled}, run: 1}]}", &["expected 1 value, found 4"]);
    is_refused("{steps: [{run: 1}, {set: {cells: 99999}, run: 1}]}", &["does not fit"]);
}

#[test]
fn run_traces_the_steps_and_vectors_with_the_params_and_seed_of_the_test() {
    let scratch = lamp(
        "{params: {delay: 10ms}, seed: 7, snapshot: true, explore: {runs: 5},
          steps: [{run: 1}, {set: {button: true}, run: 2}, {force: {lit: false}, run: 1}], vectors: v.csv}",
    );
    scratch.write("v.csv", "scan,gain\n2,3\n");
    let trace = |options| scratch.run(&format!("run a.yaml --test t --format csv --watch lit {options}")).success();
    assert_eq!(trace("--watch gain --changes"), "scan,lit,gain\n1,0,1.0\n3,1,1.0\n4,0,1.0\n6,0,3.0\n");
    assert_eq!(trace("--watch SEED --watch gain --last"), "scan,lit,SEED,gain\n6,0,7,3.0\n");
    assert_eq!(scratch.files(), ["a.yaml", "v.csv"]);
}

#[test]
fn run_has_the_status_of_the_test() {
    let failed = lamp("{steps: [{run: 2, expect: lit}, {run: 5}]}").run("run a.yaml --test t --watch lit --format csv");
    assert_eq!((failed.status, &*failed.stdout), (1, "scan,lit\n1,0\n2,0\n"));
    assert_mentions(&failed.stderr, &["a.yaml:13:", "scan 2: expected lit"]);
    let meant = lamp("{fails: gain is sane, steps: [{set: {gain: 100}, run: 2}]}");
    assert_eq!(meant.run("run a.yaml --test t").status, 0);
    assert_mentions(&meant.run("run a.yaml --test u").refusal(), &["no test called"]);
    assert_mentions(&meant.run("run a.yaml --test t --scans 3").refusal(), &["cannot be used with"]);
}

#[test]
fn run_traces_what_a_panel_did() {
    let scratch = Scratch::with(
        "a.yaml",
        "inputs: {go: BOOL}\noutputs: {on: go}\npanel: {button: {label: Go, press: go}}
tests: {t: {steps: [{click: Go, run: 1}]}}",
    );
    assert_eq!(scratch.run("run a.yaml --test t --format csv").success(), "scan,on\n1,0\n2,1\n3,0\n");
}
