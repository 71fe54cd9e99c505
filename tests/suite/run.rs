//! `scanloop run` and its options.

use crate::support::{Scratch, assert_mentions};

const COUNTER: &str = "
params: {step: 1}
inputs: {go: {type: BOOL, init: true}}
blocks:
  count: {type: DELAY, IN: count + step, EN: go}
outputs: {count: count}
";

#[test]
fn a_table_drives_the_inputs_up_to_its_last_row() {
    let scratch = Scratch::with("a.yaml", COUNTER);
    scratch.write("in.csv", "scan,go\n2,0\n4,1\n5,\n");
    let trace = "scan,count\n1,0\n2,1\n3,1\n4,1\n5,2\n";
    assert_eq!(scratch.run("run a.yaml --format csv --inputs in.csv").success(), trace);
    assert_eq!(scratch.run_with_input("run a.yaml --format csv --inputs -", scratch.read("in.csv")).success(), trace);
}

#[test]
fn an_unknown_name_for_set_gets_a_suggestion() {
    let errors = Scratch::with("a.yaml", COUNTER).run("run a.yaml --set stp=2").refusal();
    assert_mentions(&errors, &["E103", "did you mean step?"]);
}
