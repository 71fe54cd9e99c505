//! Tests from tables.

use super::{LAMP, failure, is_refused, lamp, passes};
use crate::support::{Outcome, Scratch, assert_mentions};

fn run_table(options: &str, table: impl AsRef<[u8]>) -> Outcome {
    let scratch = Scratch::with("plant/a.yaml", format!("{LAMP}  t: {{vectors: logs/day.csv, {options}}}"));
    scratch.write("plant/logs/day.csv", table);
    scratch.run("test")
}

#[test]
fn empty_cells_and_skipped_scans_are_not_judged() {
    run_table("", "scan,button,lit\n1,1,0\n3,,\n4,,1\n9,0,0\n").success();
}

#[test]
fn a_wrong_vector_fails_at_its_line() {
    let report = failure(run_table("", "scan,button,lit,doubled[2]\n1,1,0,0\n# on time\n3,,1,4\n"));
    assert_mentions(&report, &["day.csv:4:1: scan 3: expected lit = TRUE, found FALSE", "doubled[2] = 4, found 0"]);
}

#[test]
fn reals_match_within_the_tolerance() {
    let table = "gain;third\r\n1;0,333\r\n3;1\r\n";
    run_table("tolerance: 0.001", table).success();
    assert_mentions(&failure(run_table("", table)), &["scan 1: expected third = 0.333, found 0.33333334"]);
}

#[test]
fn a_recorded_trace_is_a_test() {
    let scratch = lamp("{steps: [set: {button: true}], vectors: day.csv}");
    scratch.run("run a.yaml --set button=true --format csv -o day.csv").success();
    scratch.run("test").success();
}

#[test]
fn a_table_may_stand_in_the_test() {
    let test = |lit| {
        format!("\n    steps: [run: 5]\n    vectors: |\n      scan, button, lit\n      1, 1, 0\n      4, , {lit}")
    };
    passes(&test("1"));
    assert_mentions(&failure(lamp(&test("0")).run("test")), &["a.yaml:18:", "scan 9"]);
    is_refused(&test("maybe"), &["a.yaml:18:12", "maybe"]);
}

#[test]
fn a_table_that_cannot_be_used_is_an_error() {
    let scratch = lamp("{vectors: gone.csv}");
    assert_mentions(&scratch.run("test").refusal(), &["a.yaml:13:16", "gone.csv"]);
    let checked = scratch.run("check a.yaml");
    assert_mentions(&checked.stderr, &["warning[W303]", "gone.csv"]);
    checked.success();
    assert_mentions(&run_table("", "scan,lit\n").refusal(), &["no rows"]);
    assert_mentions(&run_table("", "scan,lot\n1,0\n").refusal(), &["did you mean lit?"]);
}
