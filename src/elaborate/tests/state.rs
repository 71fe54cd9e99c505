//! `DELAY`, the types of loops, and `EN`.

use super::*;

const TICK: &str = "blocks:\n  tick: {type: DELAY, INIT: INT#1, IN: tick + 1}\n";

fn with_tick(blocks: &str) -> String {
    format!("{TICK}  {blocks}\noutputs: {{out: x}}")
}

#[test]
fn a_delay_gives_its_init_until_it_has_filled() {
    assert_eq!(trace(&with_tick("x: {type: DELAY, IN: tick}"), 3), "0 | 1 | 2");
    assert_eq!(trace(&with_tick("x: {type: DELAY, IN: tick, SCANS: 2, INIT: tick * 10}"), 4), "10 | 20 | 1 | 2");
    assert_eq!(
        trace(&with_tick("x: {type: DELAY, IN: tick, SCANS: 2, INIT: -1, EN: tick.0}"), 6),
        "-1 | -1 | -1 | 1 | 1 | 3"
    );
}

#[test]
fn only_in_and_en_break_a_loop() {
    assert_eq!(trace(&with_tick("x: {type: DELAY, IN: tick, EN: x < 2}"), 4), "0 | 1 | 2 | 2");
    assert_eq!(errors(&with_tick("x: {type: DELAY, IN: tick, INIT: x}")), [Code::Loop]);
    assert_eq!(errors(&with_tick("x: {type: ADD, IN1: tick, IN2: 1, EN: x < 2}")), [Code::Loop]);
}

#[test]
fn a_loop_takes_the_type_of_what_enters_it() {
    for (blocks, ty) in [
        ("x: {type: DELAY, IN: x + 1}", "DINT"),
        ("x: {type: DELAY, IN: x * 0.5 + 1}", "LREAL"),
        ("x: {type: DELAY, INIT: 0.5, IN: x}", "LREAL"),
        ("x: {type: DELAY, IN: x + tick}", "INT"),
        ("x: {type: DELAY, IN: x + tick + UINT#1}", "DINT"),
        ("y: x + 1\n  x: {type: DELAY, IN: IF y > 3 THEN tick ELSE y}", "INT"),
        ("y: x * 2\n  x: {type: DELAY, IN: IF y > T#1s THEN CYCLE ELSE y}", "TIME"),
        ("y: IF x > 3 THEN 1 ELSE 0\n  x: {type: DELAY, IN: x + y + tick}", "DINT"),
        ("y: {type: ADD, IN1: x, IN2: REAL#1}\n  x: {type: DELAY, IN: y}", "REAL"),
        ("x: {type: DELAY, INIT: LINT#0, IN: tick}", "LINT"),
        ("g: {type: DELAY, grid: 2, IN: \"y[index]\"}\n  y: g + tick\n  x: y", "INT"),
    ] {
        assert_eq!(start(&with_tick(blocks)).netlist().outputs()[0].ty.name(), ty, "{blocks}");
    }
    assert_eq!(errors(&with_tick("x: {type: DELAY, IN: NOT x}")), [Code::UntypedLoop]);
    assert_eq!(errors(&with_tick("x: {type: DELAY, INIT: SINT#0, IN: tick}")), [Code::TypeMismatch]);
    assert_eq!(errors(&with_tick("x: {type: DELAY, IN: x * 0.9 + tick}")), [Code::DoesNotFit]);
    assert_eq!(errors(&with_tick("x: {type: DELAY, IN: x + typo}")), [Code::UnknownName]);
    assert_eq!(found(&with_tick("x: y\n  y: {type: NOT, IN: x}")).0[0].notes, ["x -> y.IN -> y.OUT -> x"]);
}

#[test]
fn a_disabled_block_holds_its_outputs() {
    assert_eq!(trace(&with_tick("x: {type: MUL, IN1: tick, IN2: 10, EN: NOT tick.0}"), 4), "0 | 20 | 20 | 40");
    assert_eq!(trace(&with_tick("m: {type: MOVE, IN: tick, EN: tick.0}\n  x: m.ENO"), 2), "TRUE | FALSE");
    assert_eq!(trace(&with_tick("m: {type: MOVE, IN: tick}\n  x: m.ENO"), 1), "TRUE");
}

#[test]
fn a_disabled_macro_neither_stores_nor_is_judged() {
    let macros = "macros:
  COUNTER:
    inputs: {seen: INT}
    blocks: {n: {type: DELAY, INIT: INT#1, IN: n + 1}}
    outputs: {n: n}
    always: {odd: seen.0}
";
    let yaml =
        |enable: &str| format!("{macros}{}", with_tick(&format!("x: {{type: COUNTER, seen: tick, EN: {enable}}}")));
    assert_eq!(trace(&yaml("tick.0"), 5), "1 | 1 | 2 | 2 | 3");
    assert!(!start(&yaml("tick.0")).run(5, None));
    let mut runtime = start(&yaml("tick <> 2"));
    assert!(runtime.run(9, None));
    assert_eq!(runtime.violations()[0].to_string(), "scan 4: always \"odd\" failed in x");
}
