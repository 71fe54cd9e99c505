//! The text is what an engineer would accept.

use super::load;
use crate::export::StProject;
use crate::iec::model::Dialect;

fn export(yaml: &str, dialect: Dialect) -> String {
    StProject::new(load(yaml), "test.yaml", dialect, 0).structured_text()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "`{part}` is not in:\n{text}"));
}

#[test]
fn names_and_comments_stay_names_and_comments() {
    let text = export(include_str!("names.yaml"), Dialect::Openplc);
    assert_has(
        &text,
        &["E_Step : (idle, v_on, v_Step, v_null, tape);", "v_step_2 : E_Step := E_Step#v_on;", "v_step : BOOL;"],
    );
    assert_has(
        &text,
        &["e_stop : BOOL; (* Line one line * ) two *)", "a_b : INT;", "v_ton(v_at := v_max, v_left := a_b);"],
    );
    let code: String = text.split("(*").map(|part| part.split_once("*)").map_or(part, |(_, after)| after)).collect();
    assert_eq!(code.matches("END_PROGRAM").count(), 1, "{code}");
    assert!(!code.contains("*)") && !code.contains("x := 1") && code.is_ascii(), "{code}");
}

#[test]
fn each_macro_takes_the_best_form_that_its_wiring_allows() {
    let text = export(include_str!("loops.yaml"), Dialect::Openplc);
    let (scan, next) = text.split_once("PROGRAM PRG_loops").unwrap().1.split_once("For the next scan").unwrap();
    assert_has(
        scan,
        &["one : FB_PLANT;", "other : FB_PLANT;", "crossed_x := ", "crossed_edge : R_TRIG;", "crossed_timer : FB_TOF;"],
    );
    assert_has(
        scan,
        &[
            "counted : CTU;",
            "down : CTD;",
            "pulse(IN := go, PT := T#3630s);",
            "VAR RETAIN\n    called : FB_RUNNING_SUM;",
        ],
    );
    assert_has(next, &["one(drive := ", "other(drive := ", "first := first_next;"]);
    assert_has(&text, &["twice : INT := 14;", "trail : ARRAY [0..2] OF INT := [2, 2, 2];"]);
}

#[test]
fn cells_that_read_each_other_get_loops_if_any_order_will_do() {
    let text = export(include_str!("loops.yaml"), Dialect::Openplc);
    assert_has(&text, &["FOR index := 2 TO 0 BY -1 DO", "FOR col := 0 TO 2 DO\n    FOR row := 0 TO 2 DO"]);
    assert_has(&text, &["no_order[1] := no_order[3] * 2 + x;\n  no_order[2] := no_order[1] * 2 + x;"]);
}

#[test]
fn what_a_plc_works_out_otherwise_is_spelled_out() {
    let yaml = "
inputs: {a: INT, b: BYTE, d: DINT, r: REAL}
blocks: {latch: {type: SR, S1: a > 0, R: b.3}}
outputs: {scaled: a * 100 / 1023, inverse: (NOT b) = 126, ratio: d / d, tenth: r * 0.1, shifted: 'SHL(d, d)', set: latch}";
    let text = export(yaml, Dialect::Openplc);
    assert_has(&text, &["MUL(a, 100) / 1023", "(b XOR BYTE#16#FF) = BYTE#16#7E", "F_DIV_DINT(d, d)", "r * REAL#0.1"]);
    assert_has(&text, &["DWORD_TO_DINT(F_SHL_DWORD(DINT_TO_DWORD(d), d))", "latch(S1 := a > 0, R := "]);
    assert_has(
        &export(yaml, Dialect::Codesys),
        &["TO_INT(a * 100) / 1023", "v_r * REAL#0.1", "latch(SET1 := a > 0, RESET := "],
    );
}

#[test]
fn what_cannot_be_located_is_copied_to_and_from_numbers() {
    let yaml = "
enums: {Mode: [off, auto]}
inputs: {keys: {type: BOOL, grid: 2, at: IX0.7}, wait: {type: TIME, init: 2s, at: MD3}}
outputs: {mode: {from: 'IF ALL(keys) THEN Mode#auto ELSE Mode#off', at: QW1}, longer: {from: wait * 2, at: MD4}}";
    let text = export(yaml, Dialect::Openplc);
    assert_has(
        &text,
        &["keys_1 AT %IX1.0 : BOOL;", "keys_value[1] := keys_1;", "wait AT %MD3 : DINT := 2000; (* ms. *)"],
    );
    assert_has(
        &text,
        &["mode_at AT %QW1 : UINT;", "mode_at := DINT_TO_UINT(F_Mode_TO_DINT(mode));", "longer_at AT %MD4 : DINT;"],
    );
}

#[test]
fn a_long_expression_is_cut_into_parts() {
    let sum = vec!["x"; 20_000].join(" + ");
    let text = export(&format!("inputs: {{x: DINT}}\noutputs: {{y: {sum}}}"), Dialect::Openplc);
    assert_eq!(text.matches('+').count(), 19_999);
    assert!(text.lines().all(|line| line.len() <= 120));
}
