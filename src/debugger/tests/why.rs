//! Explanations, as outlines.

use super::{MOTOR, open};
use crate::debugger::{Command, Kind, Reply, Why};

pub fn outline(why: &Why) -> String {
    let line = |(row, depth): (usize, usize)| {
        let reason = &why.reasons[row];
        let mark = if why.cause == Some(row) { "<- the cause" } else { "" };
        let line =
            format!("{:depth$}{} = {} @{} {} {mark}", "", reason.label, reason.value, reason.scan, reason.remark);
        line.trim_end().to_owned() + "\n"
    };
    why.rows().into_iter().map(line).collect()
}

fn cause(yaml: &str, commands: &str) -> String {
    let outline = open(yaml).commands(commands);
    outline.lines().find(|line| line.ends_with("the cause")).unwrap_or(&outline).trim().replace(" <- the cause", "")
}

/// The labels directly under `y`, when these inputs are set.
fn deciding(expression: &str, inputs: &str) -> String {
    let yaml = format!(
        "inputs: {{a: BOOL, b: BOOL, c: BOOL, m: INT, n: INT, g: {{type: INT, grid: 3}}}}\noutputs:\n  y: {expression}"
    );
    let outline = open(&yaml).commands(&format!("{inputs}; goto 1; why y"));
    let mut labels: Vec<&str> = outline.lines().skip(1).filter_map(|line| line.split_whitespace().next()).collect();
    labels.sort_unstable();
    labels.join(" ")
}

#[test]
fn only_the_inputs_that_decided_are_listed() {
    for (expression, inputs, expected) in [
        ("a AND b AND c", "set b = 1", "a c"),
        ("a AND b", "set a = 1; set b = 1", "a b"),
        ("a OR (b AND NOT c)", "set b = 1", "b c"),
        ("IF a THEN m ELSE n", "set a = 1", "a m"),
        ("MUX(m, a, b, c)", "set m = 2", "c m"),
        ("MAX(m, n)", "set n = 3", "n"),
        ("m * n", "set n = 3", "m"),
        ("m + n", "set n = 3", "m n"),
        ("g[m]", "set m = 1", "g[1] m"),
        ("g[m]", "set m = 7", "m"),
        ("ANY(g > 1)", "set g = [0, 5, 0]", "g[1]"),
        ("SUM(g)", "set g = [0, 5, 0]", "g[0] g[1] g[2]"),
    ] {
        assert_eq!(deciding(expression, inputs), expected, "{expression}");
    }
}

#[test]
fn a_latch_leads_back_to_the_press_that_set_it() {
    let outline = open(MOTOR).commands("set feedback = 1; goto 40; set start = 1; goto 700; why motor");
    insta::assert_snapshot!(outline);
}

#[test]
fn a_trip_leads_back_through_the_timer() {
    assert_eq!(cause(MOTOR, "goto 4; set start = 1; goto 26; why tripped"), "start = TRUE @5 input, set in scan 5");
}

#[test]
fn a_memory_leads_to_its_last_write_even_of_the_same_value() {
    for memory in ["IN: x, EN: write", "IN: IF write THEN x ELSE kept"] {
        let yaml = format!(
            "inputs: {{x: INT, write: {{type: BOOL, pulse: true}}}}\nblocks: {{kept: {{type: DELAY, {memory}}}}}"
        );
        let commands = "set x = 5; set write = 1; goto 200; set write = 1; goto 210; set x = 6; goto 900; why kept";
        assert_eq!(cause(&yaml, commands), "write = TRUE @201 input, set in scan 201", "{memory}");
    }
}

#[test]
fn a_long_delay_counts_only_the_scans_that_store() {
    let yaml = "inputs: {x: INT, go: {type: BOOL, init: TRUE}}\nblocks: {late: {type: DELAY, SCANS: 3, IN: x, EN: go}}";
    let outline = open(yaml).commands("goto 9; set x = 4; goto 11; set go = 0; goto 20; set go = 1; goto 22; why late");
    assert!(outline.starts_with("late.OUT = 4 @22 stored in scan 10\n"), "{outline}");
}

#[test]
fn a_force_is_a_cause() {
    assert_eq!(
        cause(MOTOR, "goto 3; force latch.S = 1; goto 5; unforce; set feedback = 1; goto 9; why motor"),
        "latch.S = TRUE @4 forced in scan 4"
    );
}

#[test]
fn a_failed_always_is_explained_and_the_scan_shown_stays() {
    let mut debugger = open(MOTOR);
    let outline = debugger.commands("force motor = 1; goto 3; set stop = 1; goto 4; why");
    assert!(outline.starts_with("always \"stop wins\" = FALSE @4\n stop = TRUE @4"), "{outline}");
    assert_eq!(debugger.scan(), 4);
}

#[test]
fn opening_by_hand_ends_at_the_initial_value() {
    let mut debugger = open("params: {n: 3}\nblocks: {first: n, kept: {type: DELAY, INIT: first, IN: kept}}");
    debugger.commands("goto 300");
    let Ok(Reply::Explain(mut why)) = debugger.execute(Command::parse("why kept").unwrap()) else { panic!() };
    assert!(matches!(why.reasons[0].kind, Kind::Delay(_)));
    why.open(&mut debugger.timeline, 1);
    assert_eq!(outline(&why), "kept.OUT = 3 @300 its INIT\n kept.INIT = 3 @1\n  first = 3 @1\n");
    assert_eq!(debugger.scan(), 300);
}
