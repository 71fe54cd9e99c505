//! `reach`, `--runs` and `--seed`.

use super::{fails, failure, lamp, passes};
use crate::support::{Scratch, assert_mentions};

#[test]
fn each_item_must_hold_in_some_scan() {
    let explore = "explore: {runs: 20, scans: 50, inputs: [button, mode]";
    passes(&format!("{{{explore}, reach: [lit, NOT lit, mode = Mode#hand AND lit]}}}}"));
    fails(
        &format!("{{{explore}, reach: [lit, gain > 1, cells > 0]}}}}"),
        &["20 runs of 50 scans never reached gain > 1", "nor cells > 0"],
    );
}

#[test]
fn the_scans_of_the_steps_do_not_count() {
    fails("{steps: [{run: 1}], explore: {inputs: button, runs: 3, reach: NOW = 0s}}", &["never reached NOW = 0s"]);
    passes("{explore: {inputs: button, runs: 3, reach: NOW = 0s}}");
}

#[test]
fn it_needs_no_always() {
    let scratch = Scratch::with("a.yaml", "inputs: {a: BOOL}\noutputs: {b: a}\ntests: {t: {explore: {reach: b}}}");
    let outcome = scratch.run("test a.yaml");
    assert_eq!((outcome.status, &*outcome.stderr), (0, ""));
}

#[test]
fn its_numbers_leave_the_runs_as_they_are() {
    let diagram = "inputs: {a: {type: DINT, range: [0, 1000000000]}}\noutputs: {b: a}";
    let scratch = Scratch::with("a.yaml", format!("{diagram}\ntests: {{t: {{explore: {{reach: b = 123456789}}}}}}"));
    assert_mentions(&failure(scratch.run("test a.yaml")), &["never reached"]);
}

#[test]
fn runs_and_seed_overrule_every_search() {
    let scratch = lamp("{explore: {runs: 2, scans: 5, inputs: button, reach: gain > 1}}");
    assert_mentions(&failure(scratch.run("test a.yaml --runs 7")), &["7 runs of 5 scans"]);

    let scratch = Scratch::with(
        "a.yaml",
        "inputs: {a: DINT}\noutputs: {b: a}\nalways: {own seed: SEED = 5, odd: (a * 7919) MOD 101 <> 57}
tests: {t: {seed: 5, explore: true}}",
    );
    let found = |options: &str| failure(scratch.run(&format!("test a.yaml {options}")));
    assert_eq!(found("-q"), found("--seed 5"));
    let others: Vec<String> = (6..10).map(|seed| found(&format!("--seed {seed}"))).collect();
    assert!(others.iter().all(|report| report.contains("always \"odd\"")) && others.iter().any(|r| *r != found("-q")));
}
