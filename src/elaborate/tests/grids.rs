//! Grids: positions, reads, whole grids, and loops judged cell by cell.

use super::*;

const SQUARE: &str = "blocks:\n  g: {grid: [2, 3], from: index + 1";

fn beside(outside: &str, output: &str) -> String {
    format!("{SQUARE}{outside}}}\n  two: 2\noutputs:\n  out: {output}")
}

#[test]
fn reads_off_the_grid_follow_outside() {
    for (outside, read, cells) in [
        ("", "g[row, col + 1]", "2 3 0 5 6 0"),
        ("", "g[index + 1]", "2 3 4 5 6 0"),
        (", outside: -1", "g[row - 1, col]", "-1 -1 -1 1 2 3"),
        (", outside: wrap", "g[row, col - 1]", "3 1 2 6 4 5"),
        (", outside: wrap", "g[index - two]", "5 6 1 2 3 4"),
        (", outside: wrap", "g[TO_LINT(index) - 6_000_000_001]", "6 1 2 3 4 5"),
    ] {
        assert_eq!(trace(&beside(outside, &format!("{{grid: [2, 3], from: \"{read}\"}}")), 1), cells, "{read}");
    }
    assert_eq!(errors(&beside(", outside: wrap", "g[0, 3]")), [Code::OffGrid]);
}

#[test]
fn whole_grids_work_cell_by_cell() {
    for (output, expected) in [
        ("g * g - two", "DINT -1 2 7 14 23 34"),
        ("g[6 - g]", "DINT 6 5 4 3 2 1"),
        ("COUNT(g > two)", "DINT 4"),
        ("FIRST(g > two) * 10 + FIRST(g > 9)", "DINT 19"),
        ("SUM(TO_SINT(g * 20))", "DINT 420"),
        ("COUNT(g = GREATEST(g) OR g = LEAST(g))", "DINT 2"),
        ("{grid: 3, from: COUNT(g MOD 3 = index) + index}", "DINT 2 3 4"),
        ("{grid: [2, 3], from: g + COUNT(g < index)}", "DINT 1 2 4 6 8 10"),
    ] {
        assert_eq!(first(&beside("", output)), expected, "{output}");
    }
    assert_eq!(errors(&beside("", "{grid: 6, from: g}")), [Code::GridShape]);
    assert_eq!(errors(&format!("{SQUARE}}}\n  d: {{type: DELAY, IN: g}}")), [Code::GridShape]);
}

#[test]
fn constants_are_exact_in_every_cell() {
    let cells = |ty: &str, from: &str| {
        format!("params: {{t: [5, 6, 7]}}\noutputs:\n  out: {{grid: 3, type: {ty}, from: \"{from}\"}}")
    };
    for (ty, from, expected) in [
        ("USINT", "index - 1 + 1", "0 1 2"),
        ("USINT", "index * index - index", "0 0 2"),
        ("SINT", "(index * 10 ** 30 + 1) MOD 7", "1 2 3"),
        ("UDINT", "index * 2_000_000_000", "0 2000000000 4000000000"),
        ("REAL", "index / 2 + 0.5", "0.5 0.5 1.5"),
        ("DINT", "6 / index", "0 6 3"),
        ("BOOL", "index * 10 ** 20 > 10 ** 20", "FALSE FALSE TRUE"),
        ("USINT", "t[index + 1] + t - 5", "6 8 2"),
        ("USINT", "SUM(t * index)", "0 18 36"),
    ] {
        assert_eq!(trace(&cells(ty, from), 1), expected, "{from}");
    }
    assert_eq!(errors(&cells("USINT", "index - 1")), [Code::DoesNotFit]);
    assert_eq!(errors(&cells("SINT", "index * 64")), [Code::DoesNotFit]);
}

#[test]
fn a_grid_of_grids_is_read_with_an_index() {
    let diagram = |output: &str| {
        format!(
            "macros:
  LINE:
    inputs: {{base: INT, steps: {{type: INT, grid: 3, init: [1, 2, 3]}}}}
    outputs: {{out: base + steps}}
blocks:
  a: {{type: LINE, grid: 2, base: index * 10}}
  b: {{type: LINE, grid: 2, base: \"a[index].out[index]\", steps: \"a[1 - index].out\"}}
outputs:
  out: {output}"
        )
    };
    assert_eq!(trace(&diagram("a[1].out"), 1), "11 12 13");
    assert_eq!(trace(&diagram("a[1][2]"), 1), "13");
    assert_eq!(trace(&diagram("{grid: 2, from: \"SUM(b[index].out)\"}"), 1), "39 42");
    assert_eq!(errors(&diagram("a.out")), [Code::GridShape]);
}

#[test]
fn outside_may_differ_by_output() {
    let yaml = "macros:
  TWO: {outputs: {value: INT#5, ok: TRUE}}
blocks:
  cell: {type: TWO, grid: 2, outside: {value: -1}}
outputs:
  out: {grid: 3, from: \"cell[index].value + TO_INT(cell[index].ok)\"}";
    assert_eq!(trace(yaml, 1), "6 6 -1");
    assert_eq!(errors(&yaml.replace("{value: -1}", "{valeu: -1}")), [Code::UnknownPin]);
    assert_eq!(errors(&yaml.replace("{value: -1}", "-1")), [Code::DoesNotFit]);
}

#[test]
fn loops_are_judged_cell_by_cell() {
    let chain =
        |read: &str| format!("blocks:\n  one: 1\n  c: {{grid: 4, from: \"{read} + INT#2\"}}\noutputs: {{c: c}}");
    assert_eq!(first(&chain("c[index - 1]")), "INT 2 4 6 8");
    assert_eq!(trace(&chain("c[index + 2]"), 1), "4 4 2 2");
    assert_eq!(trace(&chain("c[IF index = 0 THEN -1 ELSE 0]"), 1), "2 4 4 4");
    for read in ["c[index - one]", "c[3 - index]", "c[0]", "TO_INT(SUM(c))", "(IF index > 9 THEN c[index] ELSE 0)"] {
        assert_eq!(errors(&chain(read)), [Code::Loop], "{read}");
    }
}

#[test]
fn a_grid_is_one_node_per_operation() {
    let nodes = |size: usize| {
        let yaml =
            format!("blocks:\n  c: {{type: DELAY, grid: [{size}, {size}], IN: \"c[row - 1, col] + index MOD 7\"}}");
        let netlist = load(&yaml).unwrap().0;
        assert!(netlist.nodes.iter().all(|node| !matches!(node.kind, crate::netlist::NodeKind::Table(_))));
        netlist.nodes.len()
    };
    assert_eq!(nodes(1000), nodes(4));
}
