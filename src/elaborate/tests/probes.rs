//! Paths from outside the file's own wires.

use super::*;
use crate::elaborate::{ProbeOptions, target};
use crate::value::{Type, Value};

const CELLS: &str = "
macros:
  CELL:
    inputs: {Start: INT}
    blocks: {Memory: {type: DELAY, INIT: Start, IN: Value}}
    outputs: {Value: memory + 1}
blocks:
  Cell: {type: CELL, grid: [2, 2], start: index * 10}
outputs: {board: cell.value}";

#[test]
fn a_probe_may_go_into_macros_and_name_pins() {
    let mut runtime = start(CELLS);
    runtime.run(2, None);
    for (text, expected) in [
        ("cell[0, 1].memory.out", "Cell[0, 1].Memory.OUT: 11"),
        ("CELL[3].memory.in", "Cell[3].Memory.IN: 32"),
        ("cell.start", "Cell.Start: 0 10 20 30"),
        ("cell.memory[2] + 1", "Cell.Memory[2] + 1: 22"),
    ] {
        let probe = runtime.probe(&parse(text), &ProbeOptions::default()).unwrap();
        assert_eq!(format!("{}: {}", probe.label, shown(&runtime, &probe)), expected);
    }
    assert_eq!(errors(&CELLS.replace("cell.value", "cell.memory")), [Code::UnknownPin]);
}

#[test]
fn a_probe_that_fails_leaves_no_nodes() {
    let mut runtime = start(CELLS);
    let before = runtime.netlist().nodes.len();
    assert!(runtime.probe(&parse("board + board + 40000"), &ProbeOptions::default()).is_err());
    assert_eq!(runtime.netlist().nodes.len(), before);
}

#[test]
fn forcing_an_output_leaves_the_block_running() {
    let mut runtime = start(CELLS);
    let board = runtime.netlist().outputs().remove(0);
    let forced = target(runtime.netlist(), &parse("cell[1, 0].value")).unwrap();
    assert_eq!(forced.cells, [2]);
    runtime.force(forced.signal, 2, Value::from_integer(Type::Int, -5));
    runtime.scan();
    assert_eq!(shown(&runtime, &board), "1 11 -5 31");
    runtime.force(forced.signal, 2, None);
    runtime.scan();
    assert_eq!(shown(&runtime, &board), "2 12 22 32");
    assert!(target(runtime.netlist(), &parse("board + 1")).is_err());
}
