//! Finding tests, choosing among them, and reporting on them.

use super::{LAMP, failure};
use crate::support::{Scratch, assert_mentions};

const PASSING: &str = "{steps: [{run: 1, expect: NOT lit}]}";
const FAILING: &str = "{steps: [{run: 1, expect: lit}]}";

fn project() -> Scratch {
    let scratch = Scratch::with("b.yaml", format!("{LAMP}  Starts dark: {PASSING}\n  \"<lit> & \\e[2J\": {FAILING}"));
    scratch.write("a dir/a.YML", format!("{LAMP}  stays dark: {PASSING}"));
    scratch.write("untested.yaml", "outputs: {x: 1}");
    scratch.write("compose.yaml", "services: {web: {image: a}}");
    scratch.write(".hidden/c.yaml", "tests: [");
    scratch.write("target/c.yaml", "tests: [");
    scratch
}

#[test]
fn folders_are_searched_in_order_and_other_yaml_is_passed_over() {
    insta::assert_snapshot!(failure(project().run("test . b.yaml")).replace("dir\\", "dir/"), @"
    ok    a dir/a.YML: stays dark
    ok    b.yaml: Starts dark
    FAIL  b.yaml: <lit> & ␛[2J
          b.yaml:14:46: scan 1: expected lit
            lit = FALSE
    2 passed, 1 failed
    ");
}

#[test]
fn a_filter_chooses_by_name() {
    let scratch = project();
    assert_eq!(scratch.run("test --filter DARK --quiet").success(), "2 passed, 0 failed\n");
    assert_eq!(scratch.run("test b.yaml -k starts --list").success(), "b.yaml: Starts dark\n");
}

#[test]
fn finding_no_test_is_not_a_pass() {
    for command in ["test untested.yaml", "test --filter nothing", "test --list -k nothing"] {
        assert_mentions(&project().run(command).refusal(), &["found no tests"]);
    }
    assert_mentions(&Scratch::new().run("test").refusal(), &["found no tests"]);
    assert_mentions(&project().run("test gone.yaml").refusal(), &["gone.yaml"]);
}

#[test]
fn an_error_in_one_file_or_test_stops_no_other() {
    let scratch = Scratch::with("a.yaml", format!("{LAMP}  bad: {{steps: [walk: 1]}}\n  good: {PASSING}"));
    scratch.write("b.yaml", "tests: [");
    let outcome = scratch.run("test");
    assert_eq!(outcome.stdout, "ERROR a.yaml: bad\nok    a.yaml: good\nERROR b.yaml\n1 passed, 0 failed, 2 errors\n");
    assert_mentions(&outcome.refusal(), &["walk", "b.yaml:"]);
}

#[test]
fn the_junit_report_is_well_formed_and_tells_failures_from_errors() {
    let scratch = project();
    scratch.write("c.yaml", "blocks: {x: y}");
    scratch.run("test --junit reports/junit.xml").refusal();
    let text = scratch.read("reports/junit.xml");
    let report = roxmltree::Document::parse(&text).unwrap();
    let totals = ["tests", "failures", "errors"].map(|name| report.root_element().attribute(name).unwrap());
    assert_eq!(totals, ["4", "1", "1"]);
    let failure = report.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert_eq!(failure.parent().unwrap().attribute("name"), Some("<lit> & \\u{1b}[2J"));
    assert_mentions(failure.text().unwrap(), &["b.yaml:14:", "scan 1", "lit = FALSE"]);
    assert_mentions(&scratch.run("test -k dark b.yaml --junit b.yaml").refusal(), &["b.yaml"]);
    assert!(scratch.read("b.yaml").starts_with(LAMP));
}
