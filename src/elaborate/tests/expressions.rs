//! Operators, types and numbers without a type.

use super::*;

const VARIABLES: &str = "
enums: {Phase: [idle, filling, draining]}
params: {table: [10, 20, 30], halves: [0.5, 1], big: 2 ** 70}
inputs:
  on: {type: BOOL, init: true}
  s: {type: SINT, init: 100}
  i: {type: INT, init: 7}
  u: {type: UINT, init: 65535}
  d: {type: DINT, init: -7}
  l: {type: LINT, init: 4294967297}
  ul: {type: ULINT, init: 16#FFFF_FFFF_FFFF_FFFF}
  w: {type: WORD, init: 16#00FF}
  r: {type: REAL, init: 0.1}
  t: {type: TIME, init: T#1500.5ms}
  p: {type: Phase, init: filling}
outputs:
  out: >
    ";

fn assert_values(cases: &[(&str, &str)]) {
    for (expression, expected) in cases {
        assert_eq!(first(&format!("{VARIABLES}{expression}")), *expected, "{expression}");
    }
}

#[test]
fn operators_bind_as_the_standard_says() {
    assert_values(&[
        ("1 + 2 * 3", "DINT 7"),
        ("-2 ** 2", "DINT -4"),
        ("2 ** 3 ** 2", "DINT 64"),
        ("10 - 3 - 2", "DINT 5"),
        ("1 < 2 = 3 < 4", "BOOL TRUE"),
        ("TRUE OR TRUE XOR TRUE AND FALSE", "BOOL TRUE"),
        ("NOT i = 1", "BOOL FALSE"),
        ("if not on then 1 elsif i = 7 then 2 else 3 end_if + 10", "DINT 12"),
        ("IF on THEN 1 ELSE 2 + 10", "DINT 1"),
        ("IF NOT on THEN 1 ELSE IF on THEN 2 ELSE 3 END_IF + 10 END_IF", "DINT 12"),
        ("LIMIT(MX := 5, MN := 0, IN := i) (* named *)", "INT 5"),
        ("AND(on, on, NOT (on))", "BOOL FALSE"),
        ("w.3 & NOT w.8", "BOOL TRUE"),
    ]);
}

#[test]
fn operands_widen_to_the_narrowest_type_that_holds_both() {
    assert_values(&[
        ("i + u", "DINT 65542"),
        ("s + s", "SINT -56"),
        ("i + r", "REAL 7.1"),
        ("d * TO_REAL(2)", "LREAL -14.0"),
        ("w OR BYTE#1", "WORD 255"),
        ("i ** 2", "REAL 49.0"),
        ("4 ** 0.5 + i ** 0.0", "REAL 3.0"),
        ("SQRT(d * d)", "LREAL 7.0"),
        ("GT(9, i, s)", "BOOL FALSE"),
    ]);
}

#[test]
fn untyped_numbers_take_the_type_that_they_meet() {
    assert_values(&[
        ("s + 100", "SINT -56"),
        ("s + (1000 - 999)", "SINT 101"),
        ("r + 7 / 2", "REAL 3.1"),
        ("r + (IF on THEN 7 ELSE 0) / 2", "REAL 3.6"),
        ("s + (IF on THEN 100 ELSE 0)", "SINT -56"),
        ("s + table[i - 6]", "SINT 120"),
        ("table[i]", "DINT 0"),
        ("halves[i - 6]", "LREAL 1.0"),
        ("big / 2 ** 68", "DINT 4"),
        ("TO_LINT(5_000_000_000)", "LINT 5000000000"),
        ("w AND NOT 16#0F", "WORD 240"),
        ("w XOR ROR(1, 1)", "WORD 33023"),
        ("s + SHL(1, i)", "SINT -28"),
        ("SUM(table) + i", "INT 67"),
        ("on = 1", "BOOL TRUE"),
        ("2 ** -1", "DINT 0"),
        (".5 + 5. * (.5)", "LREAL 3.0"),
    ]);
}

#[test]
fn edge_cases_have_one_answer() {
    assert_values(&[
        ("d / 2", "DINT -3"),
        ("d MOD 2", "DINT -1"),
        ("i / 0 + i MOD 0", "INT 0"),
        ("1.0 / 0", "LREAL inf"),
        ("MUX(i, 1, 2)", "DINT 0"),
        ("MUX(l, 1, 2)", "DINT 0"),
        ("table[l]", "DINT 0"),
        ("table[ul]", "DINT 0"),
        ("SHL(w, l)", "WORD 0"),
        ("ROL(w, l)", "WORD 510"),
        ("SHR(d, 28)", "DINT 15"),
        ("SHL(w, -1)", "WORD 0"),
        ("LIMIT(5, i, 0)", "INT 0"),
        ("MAX(r, SQRT(-r))", "REAL 0.1"),
        ("MIN(SQRT(-r), r)", "REAL NaN"),
        ("TO_INT(2.5) + TO_INT(1.5)", "INT 4"),
        ("TO_SINT(r * 1e9)", "SINT 127"),
        ("TO_SINT(u)", "SINT -1"),
        ("TRUNC(-r * 19)", "DINT -1"),
    ]);
}

#[test]
fn time_counts_in_milliseconds() {
    assert_values(&[
        ("t * 2", "TIME 3.001s"),
        ("0.5 * T#1s + 250ms", "TIME 750ms"),
        ("t / i - t / 7", "TIME 0s"),
        ("TO_DINT(t)", "DINT 1500"),
        ("TO_DINT(-t)", "DINT -1500"),
        ("TIME_TO_REAL(t)", "REAL 1500.5"),
        ("TO_TIME(i)", "TIME 7ms"),
        ("TO_TIME(1.5)", "TIME 1.5ms"),
        ("TO_BOOL(T#1us)", "BOOL TRUE"),
        ("NOW + CYCLE", "TIME 10ms"),
    ]);
}

#[test]
fn enums_compare_and_convert_to_their_place() {
    assert_values(&[
        ("p", "Phase filling"),
        ("p = phase#FILLING", "BOOL TRUE"),
        ("TO_INT(p)", "INT 1"),
        ("MUX(i, p, p)", "Phase idle"),
    ]);
}

#[test]
fn a_setting_of_known_type_takes_the_words_of_input_tables() {
    let input =
        |options: &str| first(&format!("params: {{no: TRUE}}\ninputs: {{x: {{{options}}}}}\noutputs: {{x: x}}"));
    assert_eq!(input("type: BOOL, init: On, pulse: yes"), "BOOL TRUE");
    assert_eq!(input("type: BOOL, init: no"), "BOOL TRUE");
    assert_eq!(input("type: REAL, init: -inf"), "REAL -inf");
}

#[test]
fn wrong_expressions_get_one_error() {
    use Code::*;
    for (expression, code) in [
        ("i * 1.5", DoesNotFit),
        ("s + 128", DoesNotFit),
        ("u + -1", DoesNotFit),
        ("r + 1e39", DoesNotFit),
        ("3_000_000_000", DoesNotFit),
        ("big * big", DoesNotFit),
        ("SINT#200", DoesNotFit),
        ("1 / 0", DivisionByZero),
        ("INT#1 MOD (2 - 2)", DivisionByZero),
        ("T#999999d", Literal),
        ("0xFF", Literal),
        ("on + 1", TypeMismatch),
        ("w + 1", TypeMismatch),
        ("p + 1", TypeMismatch),
        ("p = 1", TypeMismatch),
        ("TO_Phase(1)", TypeMismatch),
        ("t + 5", TypeMismatch),
        ("t * t", TypeMismatch),
        ("2 / t", TypeMismatch),
        ("ul + d", TypeMismatch),
        ("l + r", TypeMismatch),
        ("r MOD 2", TypeMismatch),
        ("r + (IF on THEN 5 ELSE 7) MOD 2", TypeMismatch),
        ("INT_TO_REAL(d)", TypeMismatch),
        ("IF i THEN 1 ELSE 2", TypeMismatch),
        ("w.16", TypeMismatch),
        ("table[r]", TypeMismatch),
        ("table[3]", OffGrid),
        ("SUM(i)", GridShape),
        ("table + halves", GridShape),
        ("LIMIT(1, 2)", MissingPin),
        ("TON(on)", UnknownType),
        ("nothing * 2 + t", UnknownName),
        ("Phase#full", UnknownName),
        ("index", UnknownName),
        ("i == 1", Expression),
        ("IF on THEN 1", Expression),
        ("(i", Expression),
    ] {
        assert_eq!(errors(&format!("{VARIABLES}{expression}")), [code], "{expression}");
    }
}

#[test]
fn long_expressions_do_not_recurse() {
    let chain = "IF i = 0 THEN 0 ELSE ".repeat(20_000);
    assert_values(&[(&format!("{}on", "NOT ".repeat(20_001)), "BOOL FALSE"), (&format!("{chain}5"), "DINT 5")]);
    let nested = |depth| format!("{VARIABLES}{}i{}", "(".repeat(depth), ")".repeat(depth));
    assert_eq!((errors(&nested(128)), errors(&nested(129))), (vec![], vec![Code::Limit]));
}
