//! Macros, params, and which names hide which.

use super::*;

#[test]
fn params_are_constants_lists_or_types_in_any_order() {
    let yaml = "
params: {wide: LINT, rows: [[1, 2], [3, half]], half: whole / 2, whole: 8}
macros:
  TOTAL:
    params: {start: TO_of(1), of: INT, values: [1]}
    outputs: {sum: start + of#10 + SUM(values)}
blocks:
  total: {type: TOTAL, of: wide, values: rows * 2}
outputs: {out: total}";
    assert_eq!(first(yaml), "LINT 31");
    assert_eq!(errors("params: {a: b, b: a}"), [Code::Loop]);
    assert_eq!(errors("params: {a: x}\ninputs: {x: INT}"), [Code::NotConstant]);
    assert_eq!(errors("params: {a: [[1, 2], [3]]}"), [Code::GridShape]);
    assert_eq!(errors("blocks: {s: {type: STACK, grid: 2, N: index + 1}}"), [Code::NotConstant]);
}

#[test]
fn a_wire_back_into_a_macro_is_judged_signal_by_signal() {
    let yaml = |back: &str| {
        format!(
            "macros:
  PAIR: {{inputs: {{a: INT, b: {{type: INT, init: 4}}}}, outputs: {{x: a + 1, y: b + 1}}}}
blocks:
  pair: {{type: PAIR, a: pair.{back}}}
outputs: {{out: pair.x}}"
        )
    };
    assert_eq!(trace(&yaml("y"), 1), "6");
    assert_eq!(found(&yaml("x")).0[0].notes, ["pair.a -> pair.x -> pair.a"]);
}

#[test]
fn a_macro_hides_a_function_and_the_library_but_no_operator() {
    let yaml = "
macros:
  ADD: {inputs: {IN1: INT, IN2: INT}, outputs: {OUT: IN1 * IN2}}
  TON: {outputs: {Q: INT#100}}
blocks:
  add: {type: add, in1: 3, in2: 4}
  ton: {type: TON}
  steady: {type: DEBOUNCE, IN: FALSE}
outputs: {out: ADD + ton + TO_INT(steady)}";
    assert_eq!(trace(yaml, 1), "112");
}

#[test]
fn positions_hide_declared_names_which_hide_built_in_values() {
    let yaml = "params: {index: 50, cycle: 7}\nblocks: {g: {grid: 2, from: index + cycle}}\noutputs: {out: g + index}";
    assert_eq!(trace(yaml, 1), "57 58");
}

#[test]
fn names_are_checked() {
    for (yaml, code) in [
        ("inputs: {a: INT}\nblocks: {A: 1}", Code::DuplicateName),
        ("blocks: {a: 1}\noutputs: {a: a + 1}", Code::DuplicateName),
        ("blocks: {mod: 1}", Code::ReservedName),
        ("blocks: {two words: 1}", Code::ReservedName),
        ("macros: {M: {inputs: {with: INT}}}", Code::ReservedName),
        ("enums: {E: [a, A]}", Code::DuplicateName),
        ("blocks: {a: 1}\nmacros: {M: {outputs: {q: a}}}", Code::UnknownName),
        ("macros: {A: {blocks: {b: {type: B}}}, B: {blocks: {a: {type: A}}}}", Code::RecursiveMacro),
    ] {
        assert_eq!(errors(yaml), [code], "{yaml}");
    }
    assert_eq!(trace("blocks: {Größe: 2, 温度: GRÖßE + 1}\noutputs: {温度: 温度}", 1), "3");
}

#[test]
fn macros_nest_64_deep() {
    let nested = |depth: usize| {
        let levels = (1..depth)
            .map(|level| format!("  M{level}: {{blocks: {{m: {{type: M{}}}}}, outputs: {{q: m + 1}}}}\n", level + 1));
        format!(
            "blocks: {{m: {{type: M1}}}}\noutputs: {{q: m}}\nmacros:\n{}  M{depth}: {{outputs: {{q: 1}}}}",
            levels.collect::<String>()
        )
    };
    assert_eq!(trace(&nested(64), 1), "64");
    assert_eq!(errors(&nested(65)), [Code::Limit]);
}
