//! Setting, forcing, breakpoints, waves and completion.

use super::{MOTOR, open};
use crate::debugger::completions;

const GRID: &str = "
enums: {Mode: [idle, busy]}
inputs: {mode: Mode, seeds: {type: INT, grid: [2, 2]}}
macros:
  CELL: {inputs: {add: INT}, blocks: {memory: {type: DELAY, IN: memory + add}}, outputs: {value: memory}}
blocks: {cell: {type: CELL, grid: [2, 2], add: 'seeds[index]'}}
outputs: {board: cell.value, state: mode}
always: {small: ALL(board < 50), modest: SUM(board) < 90}
";

#[test]
fn inputs_take_effect_in_the_next_scan() {
    let mut debugger = open(GRID);
    debugger.commands("goto 1; set seeds = [[1, 2], [3, 4]]; set seeds[1, 0] = 9; set mode = busy");
    assert_eq!(debugger.value("mode"), "idle");
    debugger.commands("goto +2");
    assert_eq!([debugger.value("mode"), debugger.value("board")], ["busy", "[1, 2, 9, 4]"]);
}

#[test]
fn one_cell_is_forced_and_let_go() {
    let mut debugger = open(GRID);
    debugger.commands("set seeds = 1; force cell[0, 1].memory.OUT = 20; goto 3");
    assert_eq!((debugger.value("board"), debugger.timeline.next_forces().len()), ("[2, 20, 2, 2]".into(), 1));
    debugger.commands("unforce cell.memory; goto 5");
    assert_eq!((debugger.value("board"), debugger.timeline.next_forces().len()), ("[4, 22, 4, 4]".into(), 0));
}

#[test]
fn mistakes_change_nothing_and_say_why() {
    let mut debugger = open(GRID);
    for (line, part) in [
        ("set board = 1", "is not an input"),
        ("set mdoe = busy", "did you mean mode?"),
        ("set seeds = 99999", "99999"),
        ("set seeds = [1, 2]", "4"),
        ("unforce", "nothing is forced"),
        ("break board", "whole grid"),
        ("why", "no `always` or `expect` fails"),
        ("unwatch mode + 1", "no such wave"),
    ] {
        let reply = debugger.commands(line);
        assert!(reply.starts_with("error") && reply.contains(part), "{line}: {reply}");
    }
    assert_eq!(debugger.timeline.events_at(1).count(), 0);
}

#[test]
fn a_breakpoint_stops_each_time_that_it_becomes_true() {
    let mut debugger = open(MOTOR);
    debugger.commands("break waited >= 50ms; set start = 1");
    assert_eq!([debugger.run_on(), debugger.run_on()], ["scan 6: break: waited >= 50ms is TRUE", "ran on"]);
    debugger.commands("goto 2");
    assert!(debugger.run_on().starts_with("scan 6:"));
    debugger.commands("unbreak WAITED>=50ms; goto 2");
    assert_eq!(debugger.run_on(), "ran on");
}

#[test]
fn a_breakpoint_on_a_number_stops_at_a_change_and_on_a_grid_at_any_cell() {
    let mut debugger = open(GRID);
    debugger.commands("break board[1, 1]; goto 4; set seeds[3] = 2");
    assert!(debugger.run_on().starts_with("scan 6:"));
    debugger.commands("unbreak; break board = 8");
    assert!(debugger.run_on().starts_with("scan 9:"));
}

#[test]
fn each_always_stops_the_run_as_it_begins_to_fail() {
    let mut debugger = open(GRID);
    debugger.commands("set seeds[0] = 10");
    let stops = [debugger.run_on(), debugger.run_on(), debugger.run_on()];
    assert_eq!(stops, ["scan 6: always \"small\" failed", "scan 10: always \"modest\" failed", "ran on"]);
}

#[test]
fn a_new_wave_has_the_scans_before_it() {
    let mut debugger = open(GRID);
    debugger.commands("unwatch; set seeds = 1; goto 30; watch cell[1, 0].value; watch board[0] * 2; watch seeds");
    let labels: Vec<&str> = debugger.waves.iter().map(|wave| &*wave.label).collect();
    assert_eq!(labels[..3], ["cell[1, 0].value", "board[0] * 2", "seeds[0, 0]"]);
    let samples = debugger.timeline.past.samples(debugger.waves[1].node, 0).unwrap();
    assert_eq!(
        (samples.extremes(3..=40), samples.next_change(9, false), debugger.scan()),
        (Some((4.0, 58.0)), Some(8), 30)
    );
}

#[test]
fn names_complete_at_any_depth() {
    let debugger = open(GRID);
    let offered = |line| completions(debugger.timeline.netlist(), line).1.join("|");
    assert_eq!(offered("un"), "unforce |unbreak |unwatch ");
    assert_eq!(offered("set "), "mode|seeds");
    assert_eq!(offered("watch 1 + cell[0, 1].M"), "memory");
    assert_eq!(offered("why cell[2].memory.o"), "OUT");
    assert_eq!(offered("why nothing.é."), "");
}
