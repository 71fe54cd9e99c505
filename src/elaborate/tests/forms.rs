//! Bare enum values, `IN`, `CASE` and `IMPLIES`.

use super::{errors, first, found, trace};
use crate::diagnostic::Code;

const NAMES: &str = "
enums: {Fan: [off, slow, fast], Pump: [priming, slow, off]}
params: {top: 8, sizes: [1, 5, 9]}
inputs:
  n: {type: INT, init: 5}
  r: {type: REAL, init: 0.1}
  l: {type: LREAL, init: 7}
  fan: {type: Fan, init: slow}
  pump: Pump
  priming: {type: BOOL, init: TRUE}
";

fn with_output(expr: &str) -> String {
    format!("{NAMES}outputs: {{y: {expr:?}}}")
}

#[track_caller]
fn assert_values(cases: &[(&str, &str)]) {
    for (expr, value) in cases {
        assert_eq!(first(&with_output(expr)), *value, "{expr}");
    }
}

#[track_caller]
fn assert_refused(cases: &[(&str, Code, &str)]) {
    for &(expr, code, says) in cases {
        let yaml = with_output(expr);
        assert!(errors(&yaml) == [code] && found(&yaml).to_string().contains(says), "{expr}: {}", found(&yaml));
    }
}

#[test]
fn a_value_of_several_enums_takes_the_type_that_it_meets() {
    assert_values(&[
        ("fast", "Fan fast"),
        ("fan > off", "BOOL TRUE"),
        ("pump > off", "BOOL FALSE"),
        ("MAX(IF priming THEN slow ELSE off, pump)", "Pump slow"),
        ("CASE n OF 1: fan ELSE off END_CASE", "Fan off"),
        ("Pump_TO_INT(off)", "INT 2"),
        ("[off, fan]", "Fan off slow"),
        ("slow IN [fan]", "BOOL TRUE"),
    ]);
    assert_refused(&[
        ("off", Code::TypeMismatch, "Fan and of Pump"),
        ("off < slow", Code::TypeMismatch, "Fan#off"),
        ("TO_INT(off)", Code::TypeMismatch, "Fan#off"),
        ("off + 1", Code::TypeMismatch, "an enum's value"),
        ("pump = priming", Code::TypeMismatch, "Pump#priming"),
        ("fan = fsat", Code::UnknownName, "fast"),
    ]);
}

#[test]
fn a_value_of_several_enums_meets_pins_lists_and_settings() {
    let with = |rest: &str| format!("enums: {{Fan: [off, slow, fast], Pump: [priming, slow, off]}}\n{rest}");
    let cases = [
        ("blocks: {d: {type: DELAY, INIT: slow, IN: Pump#off}}\noutputs: {y: d}", "Pump slow"),
        ("blocks: {d: {type: SEL, G: FALSE, IN0: off, IN1: priming}}\noutputs: {y: d}", "Pump off"),
        ("params: {p: [off, fast]}\noutputs: {y: p}", "Fan off fast"),
        ("inputs: {g: {type: Pump, grid: 2, init: IF index = 0 THEN off ELSE slow}}\noutputs: {y: g}", "Pump off slow"),
        (
            "blocks: {g: {grid: 2, outside: slow, from: priming}}\noutputs: {y: {grid: 2, from: 'g[index + 1]'}}",
            "Pump priming slow",
        ),
        (
            "macros: {M: {params: {p: priming}, outputs: {q: p}}}\nblocks: {m: {type: M, p: off}}\noutputs: {y: m}",
            "Pump off",
        ),
    ];
    for (rest, value) in cases {
        assert_eq!(first(&with(rest)), value, "{rest}");
    }
    for block in ["{type: DELAY, INIT: fast, IN: Fan#off}", "{type: EQ, IN1: Fan#off, IN2: fast}"] {
        let told = found(&with(&format!("inputs: {{fast: BOOL}}\nblocks: {{d: {block}}}")));
        assert!(told.0.len() == 1 && told.to_string().contains("write Fan#fast"), "{told}");
    }
    for rest in ["blocks: {d: {type: LT, IN1: off, IN2: slow}}", "params: {p: [off, slow]}"] {
        assert_eq!(errors(&with(rest))[0], Code::TypeMismatch, "{rest}");
    }
}

#[test]
fn in_compares_with_each_label_by_itself() {
    assert_values(&[
        ("n IN [1, 4..6, top]", "BOOL TRUE"),
        ("n IN [6..4]", "BOOL FALSE"),
        ("n + 1 IN [6] AND n IN [n]", "BOOL TRUE"),
        ("r IN [0.1, l]", "BOOL TRUE"),
        ("1500ms IN [1s..T#2s]", "BOOL TRUE"),
        ("sizes IN [2..n, 9]", "BOOL FALSE TRUE TRUE"),
        ("sizes IN [1, 9]", "BOOL TRUE FALSE TRUE"),
        ("fan IN [off..slow]", "BOOL TRUE"),
    ]);
    assert_refused(&[
        ("n IN [1s]", Code::TypeMismatch, "cannot compare"),
        ("n IN 3", Code::Expression, "takes a list"),
    ]);
    assert!(found(&with_output("NOT n IN [1]")).to_string().contains("write NOT (a IN"));
}

#[test]
fn case_chooses_by_constant_labels() {
    assert_values(&[
        ("CASE n OF 1, 2: 0; 3..top: n * 2; ELSE 1; END_CASE", "INT 10"),
        ("CASE pump OF priming: 1.5; slow..off: 2 END_CASE", "LREAL 1.5"),
        ("CASE sizes OF 1: 7; 9: n ELSE 0 END_CASE", "INT 7 0 5"),
        ("CASE top OF 8: 2 ** 70 ELSE 0 END_CASE / 2 ** 69", "DINT 2"),
    ]);
    assert_eq!(
        first("outputs: {y: {grid: 3, type: USINT, from: 'CASE index OF 1: 255 ELSE index END_CASE'}}"),
        "USINT 0 255 2"
    );
    assert_refused(&[
        ("CASE n OF 1..3: 0; 3: 1 ELSE 2 END_CASE", Code::DuplicateName, "overlap at 3"),
        ("CASE n OF n: 0 ELSE 2 END_CASE", Code::NotConstant, "constant"),
        ("CASE n OF 1: 0 END_CASE", Code::Expression, "ELSE"),
        ("CASE n OF 70000: 0 ELSE 1 END_CASE", Code::DoesNotFit, "70000"),
        ("CASE fan OF off, slow: 0 END_CASE", Code::Expression, "fast"),
        ("CASE fan OF priming: 0 ELSE 1 END_CASE", Code::TypeMismatch, "cannot compare"),
        ("CASE r OF 1: 0 ELSE 1 END_CASE", Code::TypeMismatch, "REAL"),
        ("CASE n OF 1: 1s ELSE n END_CASE", Code::TypeMismatch, "one type"),
        ("CASE n OF 1: 0 2: 1 ELSE 1 END_CASE", Code::Expression, "`;`"),
    ]);
    assert!(found("outputs:\n  y: CASE 1 OF 1: 2 ELSE 3 END_CASE").to_string().contains("a CASE has colons"));
}

#[test]
fn the_new_words_are_still_names() {
    let cases = [
        ("case - of", "5"),
        ("CASE -1", "6"),
        ("CASE -of OF -2: 1 ELSE 0 END_CASE", "1"),
        ("CASE case - 1 OF 6: case ELSE 0 END_CASE", "7"),
        ("CASE case OF 7: end_case; ELSE 0 END_CASE", "4"),
        ("CASE of OF of: 1 ELSE case END_CASE", "1"),
        ("case - CASE in OF 3: in ELSE 0 END_CASE", "4"),
        ("case + 1 + CASE -in OF 3: 0 ELSE 1 END_CASE", "9"),
        ("TO_INT(in IN [in] AND case IN [7])", "1"),
        ("IF implies > 0 THEN case ELSE around", "7"),
    ];
    for (expr, value) in cases {
        let yaml =
            format!("params: {{case: 7, of: 2, in: 3, end_case: 4, implies: 1, around: 0}}\noutputs: {{y: {expr:?}}}");
        assert_eq!(trace(&yaml, 1), value, "{expr}");
    }
}

#[test]
fn a_comment_in_a_case_ends_with_its_line() {
    let case = "CASE fan OF // by speed\n    slow: 1 // the usual\n    ELSE 2 // the rest\n    END_CASE";
    assert_eq!(trace(&format!("{NAMES}outputs:\n  y: >\n    {case}"), 1), "1");
    assert_eq!(trace(&format!("{NAMES}outputs:\n  y: >\n    n // the count\n    IN [5]"), 1), "TRUE");
}

#[test]
fn implies_is_false_only_for_a_true_premise_and_a_false_conclusion() {
    assert_values(&[(
        "IMPLIES([n = 0, n = 0, n = 5, n = 5], [FALSE, TRUE, FALSE, TRUE])",
        "BOOL TRUE TRUE FALSE TRUE",
    )]);
    assert_refused(&[("IMPLIES(priming)", Code::Expression, "two conditions")]);
}
