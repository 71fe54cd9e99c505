//! `prove` and `diff`, as commands and in tests.

use serde_json::{Value, json};

use crate::support::{Scratch, assert_mentions};

const VALVE: &str = "
inputs:
  open: BOOL
  close: {type: BOOL, pulse: true}
  level: {type: REAL, range: [0, 100]}
blocks:
  valve: {type: RS, S: open, R1: close, retain: true}
  lamp: {type: RS, S: open, R1: close}
  wait: {type: TON, IN: valve, PT: T#1s}
outputs: {valve: valve, lamp: lamp, late: wait.Q}
always:
  the lamp shows the valve: lamp = valve
  the level is a number: level < 50 OR level >= 50
";

fn prove(options: &str) -> (i32, Value) {
    let outcome = Scratch::with("a.yaml", VALVE).run(&format!("prove a.yaml --format json {options}"));
    (outcome.status, serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{}", outcome.stderr)))
}

#[test]
fn a_proof_says_what_it_assumed() {
    assert_eq!(
        Scratch::with("a.yaml", VALVE).run("prove a.yaml").success(),
        "proved   the lamp shows the valve\nproved   the level is a number\n\
         assumed: a cold start; level in [0, 100]\n2 proved\n"
    );
}

#[test]
fn a_table_replays_in_run() {
    let scratch = Scratch::with("a.yaml", VALVE);
    let outcome = scratch.run("prove a.yaml --out-of-range -o found");
    assert_eq!(outcome.status, 1);
    assert_mentions(
        &outcome.stdout,
        &["BROKEN   the level is a number: in scan 1 (0s), the earliest", "1 proved, 1 broken"],
    );
    let table = "found/a.the-level-is-a-number.found.csv";
    assert_eq!(scratch.read(table), "scan,level\n1,NaN\n");
    assert_eq!(scratch.run(&format!("run a.yaml --inputs {table}")).status, 1);
}

#[test]
fn json_has_every_key() {
    let (status, report) = prove("--always 'NOT late'");
    let expected = json!({
        "rule": "NOT late", "verdict": "broken", "scan": 101, "moves": null, "shortest": true,
        "table": "scan,open\n1,1\n101,\n", "file": "a.not-late.found.csv", "seed": 0,
        "assumed": ["a cold start", "level in [0, 100]"], "reason": null,
    });
    assert_eq!((status, report), (1, json!({"verdict": "broken", "rules": [expected]})));
}

#[test]
fn options_narrow_the_runs() {
    for options in ["--using close,level", "--set open=false", "--assume 'NOT open'", "--set close=true"] {
        assert_eq!(prove(&format!("--always 'NOT late' {options}")).0, 0, "{options}");
    }
    let (_, report) = prove("--always 'NOT late' --set open=true --set level=200");
    assert_eq!(report["rules"][0]["table"], "scan,open,level\n1,1,200.0\n101,,\n");
    assert_eq!(prove("--rule LAMP --out-of-range").0, 0);
}

#[test]
fn a_search_starts_where_a_table_ends() {
    let scratch = Scratch::with("a.yaml", VALVE);
    scratch.write("first.csv", "scan,open\n10,1\n50,0\n");
    let outcome = scratch.run("prove a.yaml --inputs first.csv --using level --always 'NOT late' --always 'NOT open'");
    assert_mentions(
        &outcome.stdout,
        &["NOT late: in scan 110 ", "NOT open: in scan 10 ", "the first 50 scans as given"],
    );
    assert_eq!(scratch.read("a.not-late.found.csv"), "scan,open\n10,1\n50,0\n110,\n");
}

#[test]
fn a_restart_has_a_table_for_each_run() {
    let scratch = Scratch::with("a.yaml", VALVE);
    assert_mentions(&scratch.run("prove a.yaml --restarts").stdout, &["in scan 1 after 1 restart, the earliest"]);
    let run = |number| {
        scratch.run(&format!("run a.yaml --retain kept --inputs a.the-lamp-shows-the-valve-run-{number}.found.csv"))
    };
    assert_eq!((run(1).status, run(2).status), (0, 1));
}

#[test]
fn a_rule_that_stops_the_replay_sooner_is_named() {
    let scratch = Scratch::with("a.yaml", format!("{VALVE}  never open: NOT valve\n  never late: NOT late\n"));
    assert_mentions(
        &scratch.run("prove a.yaml --rule late").stdout,
        &["in scan 101", "sooner, in scan 1: always \"never open\""],
    );
}

#[test]
fn rules_in_macros_are_judged_in_every_cell() {
    let diagram = "
macros:
  GATE: {inputs: {x: INT}, outputs: {y: x}, always: {small: x < 7}}
inputs: {n: {type: INT, range: [0, 5]}}
blocks:
  one: {type: GATE, x: n}
  many: {type: GATE, grid: 3, x: n + TO_INT(index)}
outputs: {y: one.y + SUM(many.y)}";
    let report = Scratch::with("a.yaml", diagram).run("prove a.yaml").stdout;
    assert_mentions(&report, &["proved   small (in one)", "BROKEN   small (in many)", "in many[2]", "1,5"]);
}

#[test]
fn what_cannot_be_settled_in_time_is_unknown() {
    let outcome = Scratch::new().run("prove fifteen --timeout 300ms");
    assert_eq!(outcome.status, 3);
    assert_mentions(&outcome.stdout, &["unknown  no tile is lost: holds for", "out of time", "1 unknown"]);
}

#[test]
fn questions_that_make_no_sense_are_refused() {
    let scratch = Scratch::with("a.yaml", VALVE);
    scratch.write("bare.yaml", "inputs: {open: INT}\noutputs: {valve: open > 0}");
    scratch.write("slow.yaml", format!("cycle: 1s{VALVE}"));
    scratch.write("part.yaml", "inputs: {open: BOOL}\noutputs: {valve: open}");
    for (line, message) in [
        ("prove bare.yaml", "no rules"),
        ("prove a.yaml --rule pump", "no rule has \"pump\""),
        ("prove a.yaml --using valve", "not an input"),
        ("prove a.yaml --always level", "BOOL"),
        ("prove a.yaml --assume 'level > 100'", "no first scan"),
        ("prove a.yaml --timeout 5", "needs a unit"),
        ("diff a.yaml slow.yaml", "`cycle` is 10ms"),
        ("diff a.yaml bare.yaml", "`open` is BOOL"),
        ("diff a.yaml part.yaml", "only a.yaml has the output `lamp`"),
        ("diff a.yaml a.yaml -o a.yaml", "overwrite"),
    ] {
        assert_mentions(&scratch.run(line).refusal(), &[message]);
    }
}

#[test]
fn enums_go_by_name_and_ranges_are_joined() {
    let diagram = |values, range, limit| {
        format!(
            "enums: {{Mode: [{values}]}}\ninputs: {{mode: Mode, n: {{type: INT, range: [0, {range}]}}}}\n\
             outputs: {{shown: mode, hot: mode = Mode#bake, part: 'MIN(n, {limit})'}}"
        )
    };
    let scratch = Scratch::with("old.yaml", diagram("off, bake, grill", 5, 5));
    scratch.write("same.yaml", diagram("grill, off, bake", 5, 9));
    scratch.write("wider.yaml", diagram("grill, off, bake", 6, 9));
    assert_mentions(&scratch.run("diff old.yaml same.yaml").success(), &["same: "]);
    let outcome = scratch.run("diff old.yaml wider.yaml -o found.csv");
    assert_mentions(&outcome.stdout, &["part is 5 in old.yaml, and 6 in wider.yaml"]);
    assert_eq!((outcome.status, &*scratch.read("found.csv")), (1, "scan,mode,n\n1,off,6\n"));
}

#[test]
fn an_input_of_one_side_is_free_and_each_side_gets_a_table() {
    let scratch = Scratch::with("old.yaml", "inputs: {go: BOOL}\noutputs: {run: go}");
    scratch.write("new.yaml", "inputs: {go: BOOL, stop: BOOL}\noutputs: {run: go AND NOT stop, lamp: stop}");
    assert_eq!(scratch.run("diff old.yaml new.yaml --watch run --set stop=false").status, 0);
    assert_eq!(scratch.run("diff old.yaml new.yaml --watch run -o found.csv").status, 1);
    assert_eq!([scratch.read("found.csv"), scratch.read("found.old.csv")], ["scan,go,stop\n1,1,1\n", "scan,go\n1,1\n"]);
}

#[test]
fn bundled_diagrams_are_the_same_as_themselves() {
    for name in ["tank", "traffic-light", "motor-starter", "fifteen"] {
        Scratch::new().run(&format!("diff {name} {name}")).success();
    }
}

#[test]
fn imported_programs_are_proved_and_compared() {
    let project = |seconds: u32| {
        let variable = |name, ty| format!("<variable name=\"{name}\"><type>{ty}</type></variable>");
        format!(
            "<project xmlns=\"http://www.plcopen.org/xml/tc6_0201\"><types><pous><pou name=\"main\" pouType=\"program\">\
             <interface><inputVars>{}</inputVars><outputVars>{}{}</outputVars><localVars>{}</localVars></interface>\
             <body><ST><xhtml>wait(IN := go, PT := T#{seconds}s); delta := wait.Q; star := go AND NOT delta;</xhtml></ST></body>\
             </pou></pous></types></project>",
            variable("go", "<BOOL/>"),
            variable("star", "<BOOL/>"),
            variable("delta", "<BOOL/>"),
            variable("wait", "<derived name=\"TON\"/>"),
        )
    };
    let scratch = Scratch::with("old.xml", project(5));
    scratch.write("new.xml", project(6));
    scratch.run("prove old.xml --always 'NOT (star AND delta)'").success();
    scratch.run("diff old.xml old.xml").success();
    assert_mentions(&scratch.run("diff old.xml new.xml").stdout, &["(5s), the earliest", "delta is TRUE in old.xml"]);
}

#[test]
fn tests_prove_and_compare() {
    let tests = "
tests:
  holds: {prove: true}
  breaks as meant: {prove: {restarts: true}, fails: the lamp shows the valve}
  after steps: {steps: [{set: {open: true}, run: 3}], prove: {always: valve, using: [open, level]}}
  alike: {same_as: copy.yaml}
  x broken: {prove: {out_of_range: true, rules: level}}
  x not broken: {prove: true, fails: the level is a number}
  x unlike: {steps: [{set: {open: true}, run: 3}], same_as: other.yaml}
  x forced: {steps: [{force: {lamp: false}, run: 1}], prove: true}
";
    let scratch = Scratch::with("a.yaml", format!("{VALVE}{tests}"));
    scratch.write("copy.yaml", VALVE);
    scratch.write("other.yaml", VALVE.replace("T#1s", "T#2s"));
    let outcome = scratch.run("test a.yaml");
    let report = outcome.stdout + &outcome.stderr;
    assert_mentions(
        &report,
        &[
            "4 passed",
            "can be broken in scan 1",
            "1,NaN",
            "but it is proved",
            "differ in scan 101",
            "steps that `force`",
        ],
    );
    assert_eq!(scratch.read("snapshots/a.x-unlike.found.csv"), "scan,open\n1,1\n101,\n");
}
