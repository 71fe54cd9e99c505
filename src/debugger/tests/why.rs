//! Explanations, as outlines.

use std::time::Duration;

use super::{MOTOR, open};
use crate::debugger::{Command, Debugger, Inquiry, ReasonKind, Reply};

pub fn outline(inquiry: &mut Inquiry) -> String {
    inquiry.collect(Duration::MAX);
    let why = &inquiry.why;
    let line = |(row, depth): (usize, usize)| {
        let reason = &why.reasons[row];
        let mark = if why.cause == Some(row) { "<- the cause" } else { "" };
        let line =
            format!("{:depth$}{} = {} @{} {} {mark}", "", reason.label, reason.value, reason.scan, reason.remark);
        line.trim_end().to_owned() + "\n"
    };
    why.rows().into_iter().map(line).collect()
}

fn ask(debugger: &mut Debugger, line: &str) -> Inquiry {
    let Ok(Reply::Explain(mut inquiry)) = debugger.execute(Command::parse(line).unwrap()) else { panic!("{line}") };
    inquiry.collect(Duration::MAX);
    inquiry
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
    let mut inquiry = ask(&mut debugger, "why kept");
    assert!(matches!(inquiry.why.reasons[0].kind, ReasonKind::Delay(_)));
    inquiry.open(&debugger.timeline, 1);
    assert_eq!(outline(&mut inquiry), "kept.OUT = 3 @300 its INIT\n kept.INIT = 3 @1\n  first = 3 @1\n");
    assert_eq!(debugger.scan(), 300);
}

#[test]
fn the_arm_that_was_taken_is_quoted() {
    let mut debugger = open(
        "params: {off: FALSE}\ninputs: {n: INT}\noutputs:\n  y: IF off THEN 9 ELSIF n = 1 THEN 15 \
         ELSIF n > 1 THEN (IF n = 2 THEN n ELSE -n) ELSE 0\n  z: IF n = 0 THEN 1 ELSE 2",
    );
    assert_eq!(ask(&mut debugger, "why z").why.reasons[0].formula, "IF n = 0 THEN 1");
    let quoted = [0, 1, 2, 3].map(|n| {
        debugger.commands(&format!("set n = {n}; goto +1"));
        ask(&mut debugger, "why y").why.reasons.remove(0).formula
    });
    let mut by_case = open("inputs: {n: INT}\noutputs:\n  y: 'CASE n OF 1, 2: 10; 3..5: n * 2; ELSE 0 END_CASE'");
    for (n, arm) in [(2, "1, 2: 10"), (4, "3..5: n * 2"), (9, "ELSE 0")] {
        by_case.commands(&format!("set n = {n}; goto +1"));
        assert_eq!(ask(&mut by_case, "why y").why.reasons[0].formula, format!("CASE n OF … {arm}"));
    }
    let nested = ["… ELSIF n > 1 THEN IF n = 2 THEN n", "… ELSIF n > 1 THEN IF n = 2 … ELSE -n"];
    assert_eq!(quoted, ["… ELSE 0", "… ELSIF n = 1 THEN 15", nested[0], nested[1]]);
}

#[test]
fn a_search_that_is_cut_short_says_how_far_it_got() {
    let mut debugger = open("inputs: {first: DINT}\nblocks: {n: {type: DELAY, INIT: first, IN: n + 1}}");
    debugger.commands("set first = 3; goto 20");
    let near = ask(&mut debugger, "why n").why;
    assert!(near.cause.is_some() && near.gave_up_at.is_none());
    debugger.commands("goto 300");
    let far = ask(&mut debugger, "why n").why;
    assert_eq!((far.cause, far.gave_up_at), (None, Some(200)));
}
