//! Lists on pins, rows and columns, neighbours, `with`, and params that are tables or maps.

use super::{errors, first, found, start, trace};
use crate::diagnostic::Code;

#[track_caller]
fn assert_refused(yaml: &str, code: Code, says: &str) {
    assert!(errors(yaml) == [code] && found(yaml).to_string().contains(says), "{yaml}\n{}", found(yaml));
}

fn on_board(outside: &str, output: &str) -> String {
    format!(
        "inputs: {{k: {{type: INT, init: 2}}}}\nblocks:\n  g: {{grid: [2, 3], from: TO_INT(index + 1), {outside}}}\noutputs:\n  y: {output}"
    )
}

#[test]
fn a_list_of_signals_is_a_grid() {
    assert_eq!(first(&on_board("", "[[k, 0], ['g[1, 0]', DINT#7]]")), "DINT 2 0 4 7");
    let long: Vec<String> = (0..70).map(|n| format!("k * {n}")).collect();
    let doubled: Vec<String> = (0..70).map(|n| (2 * n).to_string()).collect();
    assert_eq!(trace(&on_board("", &format!("{long:?}")), 1), doubled.join(" "));
    assert_refused(&on_board("", "[k, g]"), Code::GridShape, "single values");
    assert_refused(&on_board("", "{grid: 3, from: [k, k]}"), Code::GridShape, "a grid of 3");
    assert_refused(&on_board("", "\n    - k\n    - k + nope"), Code::UnknownName, "test.yaml:7:11");
}

#[test]
fn each_item_of_a_list_is_judged_for_loops_by_itself() {
    assert_eq!(trace("outputs: {y: [INT#1, 'y[0] + 1', 'y[1] * 5']}", 1), "1 2 10");
    assert_eq!(errors("outputs: {y: [INT#1, 'y[2]', 'y[1]']}"), [Code::Loop]);
}

#[test]
fn a_list_of_params_on_a_pin_means_what_it_did_in_the_first_release() {
    let placed = |params: &str, list: &str| {
        let sum = "macros: {M: {inputs: {g: {type: INT, grid: [2, 2]}}, outputs: {q: SUM(g)}}}";
        trace(&format!("params: {params}\n{sum}\nblocks: {{m: {{type: M, grid: 2, g: {list}}}}}\noutputs: {{y: m}}"), 1)
    };
    assert_eq!(placed("{index: 50}", "[index, 1, 2, 3]"), "56 56");
    assert_eq!(placed("{k: 50}", "[index, k, 2, 3]"), "55 56");
}

#[test]
fn a_grid_goes_cell_for_cell_to_a_block_of_its_shape() {
    let counting =
        "blocks: {n: {type: DELAY, grid: 2, INIT: [1, 10], IN: n * 2, EN: [TRUE, NOW > 0s]}}\noutputs: {y: n}";
    assert_eq!(trace(counting, 3), "1 10 | 2 10 | 4 20");
    assert_refused("blocks: {n: {type: ABS, grid: 2, IN: [1, 2, 3]}}", Code::GridShape, "a grid of 2");
    assert_refused("blocks: {n: {type: ABS, IN: [1, 2, 3]}}", Code::GridShape, "one value");
}

#[test]
fn rows_and_columns_read_as_their_cells_would() {
    assert_eq!(trace(&on_board("", "g[1, *]"), 1), "4 5 6");
    assert_eq!(trace(&on_board("outside: -1", "g[k, *]"), 1), "-1 -1 -1");
    assert_eq!(trace(&on_board("outside: wrap", "g[*, k + 1]"), 1), "1 4");
    assert_eq!(trace("params: {p: [[1, 2], [3, 4]], q: 'SUM(p[*, 1])'}\noutputs: {y: q}", 1), "6");
    assert_refused(&on_board("", "g[*, 3]"), Code::OffGrid, "column 3");
    assert_refused(&on_board("", "g[*, *]"), Code::Expression, "a row is g[r, *]");
    assert_refused(&on_board("", "g[g[0, *], *]"), Code::GridShape, "grid of grids");
}

#[test]
fn neighbours_come_in_reading_order() {
    let each = |outside: &str, from: &str| trace(&on_board(outside, &format!("{{grid: [2, 3], from: '{from}'}}")), 1);
    assert_eq!(each("", "SUM(AROUND(g))"), "11 19 13 8 16 10");
    assert_eq!(each("outside: 9", "SUM(BESIDE(g) * [1000, 100, 10, 1])"), "9924 9135 9296 1959 2469 3599");
    assert_eq!(each("outside: wrap", "FIRST(AROUND(g) = 1)"), "-1 3 4 1 0 2");
    assert_refused(&on_board("", "SUM(AROUND(g))"), Code::GridShape, "in no grid");
    assert_refused(&on_board("", "{grid: 6, from: SUM(AROUND(g))}"), Code::GridShape, "a grid of 6");
    assert_refused(&on_board("", "{grid: [2, 3], from: SUM(AROUND(g + 1))}"), Code::GridShape, "named wire");
    assert_refused(
        "inputs: {g: {type: INT, grid: 4}}\noutputs: {y: {grid: 4, from: BESIDE(g)}}",
        Code::GridShape,
        "reduce",
    );
}

#[test]
fn a_macro_that_uses_one_neighbour_makes_a_chain_and_no_loop() {
    let chain = |used: &str| {
        let cell =
            format!("macros: {{M: {{inputs: {{near: {{type: DINT, grid: 4}}}}, outputs: {{q: '{used} + 1'}}}}}}");
        format!("{cell}\nblocks: {{m: {{type: M, grid: 3, near: BESIDE(m)}}}}\noutputs: {{y: m}}")
    };
    assert_eq!(trace(&chain("near[1]"), 1), "1 2 3");
    assert_eq!(errors(&chain("SUM(near)")), [Code::Loop]);
}

#[test]
fn with_wires_pins_and_params_to_their_own_names() {
    let placed = |keys: &str| {
        format!("params: {{N: 2, PUSH: TRUE}}\nblocks: {{s: {{type: STACK, {keys}}}}}\noutputs: {{y: s.FULL}}")
    };
    assert_eq!(trace(&placed("with: [n, PUSH]"), 3), "FALSE | FALSE | TRUE");
    assert_refused(&placed("with: [N], N: 3"), Code::DuplicateKey, "wired twice");
    assert_refused(&placed("with: [POP]"), Code::UnknownName, "POP");
    assert_refused(&placed("with: [grid]"), Code::WrongValue, "a pin or a param");
}

#[test]
fn a_table_is_read_like_a_grid_of_blocks() {
    let table = |output: &str| {
        let params = "params: {t: [{kg: [1, 2], time: 3s}, {time: 4s, kg: [5, 6]}], time: 't[1].time'}";
        let last = "macros: {LAST: {params: {t: [{kg: [0]}]}, outputs: {q: 't[ROWS(t) - 1].kg[0]'}}}";
        format!(
            "{params}\n{last}\ninputs: {{n: {{type: INT, init: 1}}}}\nblocks: {{m: {{type: LAST, with: t}}}}\noutputs: {{y: '{output}'}}"
        )
    };
    let cases = [
        ("t[n].kg", "5 6"),
        ("t.kg[n]", "2 6"),
        ("t.kg[0]", "1 5"),
        ("t[0].kg[1]", "2"),
        ("t[n + 1].time", "0s"),
        ("time", "4s"),
        ("m", "5"),
    ];
    for (output, value) in cases {
        assert_eq!(trace(&table(output), 1), value, "{output}");
    }
    assert_refused(&table("t.kg"), Code::GridShape, "grid of grids");
    assert_refused(&table("t[0]"), Code::AmbiguousOutput, "kg, time");
    assert_refused("params: {t: [{a: 1}, {b: 2}]}", Code::UnknownKey, "no column `b`");
    assert_refused("params: {t: [{a: 1, b: 1}, {b: 2}]}", Code::MissingValue, "no `a`");
    assert_refused("params: {t: [{a: [1, 2]}, {a: 2}]}", Code::GridShape, "a list of 2");
}

#[test]
fn a_text_map_is_a_grid_whose_letter_case_counts() {
    let map = |rows: &str| {
        format!(
            "params:\n  m:\n    key: {{a: 1, A: 2.5, ' ': 0}}\n    map: {rows}\noutputs: {{y: m * ROWS(m) + COLS(m)}}"
        )
    };
    assert_eq!(first(&map("['aA ', ' aa']")), "LREAL 5.0 8.0 3.0 3.0 5.0 5.0");
    assert_eq!(first(&map("|\n      a\n      a\n")), "LREAL 3.0 3.0");
    assert_refused(&map("['a', 'aa']"), Code::GridShape, "row 0");
    assert_refused(&map("|\n      aa\n      ab\n"), Code::UnknownName, "test.yaml:6:8");
    assert_refused("inputs: {key: {type: INT, TYPE: INT}}", Code::DuplicateKey, "twice");
}

#[test]
fn a_param_keeps_to_its_range_wherever_it_is_given() {
    let placed = |value: &str| {
        let ranged = "macros: {M: {params: {top: 4, n: {value: 1, range: [1, top]}}, outputs: {q: n}}}";
        format!("{ranged}\nblocks: {{m: {{type: M, n: {value}}}}}\noutputs: {{y: m}}")
    };
    assert_eq!(trace(&placed("4"), 1), "4");
    for value in ["0", "4.5", "[1, 5]", "1s", "0.0 / 0.0"] {
        assert_refused(&placed(value), Code::BadSetting, "takes 1 to 4");
    }
    assert_eq!(first("params: {r: {value: REAL#0.1, range: [0, 0.1]}}\noutputs: {y: r}"), "REAL 0.1");
}

#[test]
fn a_rule_may_look_inside_a_block_but_a_wire_may_not() {
    let timer = "blocks: {t: {type: TON, IN: TRUE, PT: 10ms}}";
    let mut runtime = start(&format!("{timer}\nalways: {{fresh: 'IMPLIES(t.IN, NOT t.was_on)'}}"));
    let broken = [(); 2].map(|()| {
        runtime.scan();
        runtime.violations().len()
    });
    assert_eq!(broken, [0, 1]);
    assert!(found("macros: {M: {blocks: {w: TRUE}}}\nblocks: {m: {type: M}}\nalways: {holds: m.w}").0.is_empty());
    assert_eq!(errors(&format!("{timer}\noutputs: {{y: t.was_on}}")), [Code::UnknownPin]);
}
