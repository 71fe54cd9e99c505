//! The commands that run no scan: check, graph, list, show, completions and man.

use crate::support::{Scratch, assert_mentions};

const STARTER: &str = r#"
name: "A \"<b>\" & \\ \e[2J"
about: Runs a motor.
params: {patience: {value: T#2s, about: How long to wait.}}
inputs:
  start: {type: BOOL, pulse: true, about: The green button.}
  currents: {type: REAL, grid: 3, unit: A, init: 1.5}
blocks:
  latch: {type: RS, S: start, R1: tripped}
  watchdog: {type: TON, IN: latch & SUM(currents) < 1.0, PT: patience}
  tripped: {type: DELAY, IN: watchdog.Q}
outputs:
  latch: latch
"#;

#[test]
fn check_goes_through_every_file_and_section() {
    let scratch = Scratch::with("good.yaml", STARTER);
    scratch.write("wires.yaml", "outputs:\n  a: x\n  b: y\n");
    scratch.write("tests.yaml", "outputs: {a: TRUE}\ntests:\n  one:\n    steps: [{run: 1}, {expect: b}]\n");
    let check = scratch.run("check wires.yaml good.yaml tests.yaml gone.yaml");
    assert_eq!(check.stdout, "wires.yaml: 2 errors\ngood.yaml: ok\ntests.yaml: 1 error\ngone.yaml: 1 error\n");
    assert_mentions(&check.refusal(), &["wires.yaml:2:6", "wires.yaml:3:6", "tests.yaml:4:32", "gone.yaml"]);
}

#[test]
fn check_finds_a_malformed_test_and_a_bad_wire_at_once() {
    let scratch = Scratch::with("a.yaml", "outputs: {a: x}\ntests:\n  one: {stepz: []}\n");
    assert_mentions(&scratch.run("check a.yaml").refusal(), &["a.yaml:1:14", "did you mean steps?"]);
}

#[test]
fn graph_has_each_block_and_wire_with_its_text_escaped() {
    insta::assert_snapshot!(Scratch::with("a.yaml", STARTER).run("graph a.yaml").success());
}

#[test]
fn show_gives_the_pins_and_the_source() {
    let scratch = Scratch::with("a.yaml", STARTER);
    insta::assert_snapshot!(scratch.run("show a.yaml").success());
    assert_eq!(scratch.run("show a.yaml --source").success(), STARTER);
}

#[test]
fn show_finds_blocks_and_functions_in_any_letter_case() {
    let scratch = Scratch::new();
    let timer = scratch.run("show ton").success();
    assert_mentions(&timer, &["PT  TIME", "  TON:\n", "type: DELAY"]);
    assert!(!timer.contains("TOF"));
    assert_mentions(&scratch.run("show CTU_DINT").success(), &["CV  DINT", "  CTU: &CTU\n", "  CTU_DINT:"]);
    assert_mentions(&scratch.run("show limit").success(), &["LIMIT(MN, IN, MX)"]);
    assert_mentions(&scratch.run("show delay").success(), &["SCANS"]);
    assert_mentions(&scratch.run("show TOGLE").refusal(), &["did you mean TOGGLE?"]);
}

#[test]
fn every_name_that_list_gives_can_be_checked() {
    let scratch = Scratch::new();
    let list = scratch.run("list").success();
    let rows = list.lines().filter(|line| line.starts_with("  ") && !line.starts_with("   "));
    let names: Vec<&str> = rows.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(names.contains(&"TON") && names.contains(&"tank"));
    let verdicts: String = names.iter().map(|name| format!("{name}: ok\n")).collect();
    assert_eq!(scratch.run(&format!("check {}", names.join(" "))).success(), verdicts);
}

#[test]
fn completions_and_the_man_page_cover_the_options() {
    let scratch = Scratch::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert_mentions(&scratch.run(&format!("completions {shell}")).success(), &["scanloop", "retain"]);
    }
    assert_mentions(&scratch.run("man").success(), &[".TH scanloop 1", ".SS run", r"\-\-until"]);
}

#[test]
fn completions_offer_the_bundled_diagrams() {
    let scratch = Scratch::new();
    assert_mentions(&scratch.run("completions zsh").success(), &["{_files; compadd ", " fifteen "]);
    assert_mentions(&scratch.run("completions fish").success(), &["from check run ", " fifteen "]);
}

#[cfg(unix)]
#[test]
fn bash_offers_bundled_diagrams_beside_files() {
    let scratch = Scratch::with("pyre.yaml", "{}");
    scratch.write("complete.sh", scratch.run("completions bash").success());
    let offers = |line: &str| {
        let call = r#"COMP_CWORD=$#; COMP_WORDS=(scanloop "$@"); read -a spec <<< "$(complete -p scanloop)"
            "${spec[${#spec[@]} - 2]}" scanloop "${COMP_WORDS[$#]}" "${COMP_WORDS[$# - 1]}"
            echo $(printf '%s\n' "${COMPREPLY[@]}" | uniq)"#;
        scratch.write("try.sh", format!("source ./complete.sh; {call}"));
        scratch.shell(&format!("bash try.sh {line}")).success().trim().to_owned()
    };
    for line in ["play pyr", "run --scans 3 pyr", "diff life pyr"] {
        assert_eq!(offers(line), "pyramid pyre.yaml", "{line}");
    }
    assert_eq!(offers("run --inputs pyr"), "pyre.yaml");
    assert_eq!(offers("run --format cs"), "csv");
    assert!(!offers("import pyr").contains("pyramid"));
}

#[test]
fn the_man_page_has_values_statuses_and_files() {
    let page = Scratch::new().run("man").success();
    assert_mentions(&page, &[r"[\fB\-\-for\fR \fITIME\fR]", r"[\fB\-\-last\fR]", "jsonl"]);
    assert_mentions(&page, &[".SH \"EXIT STATUS\"", r"\fB130\fR", ".SH FILES", ".retain", "NO_COLOR"]);
}
