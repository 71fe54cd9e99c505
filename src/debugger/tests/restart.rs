//! Running the same inputs again on a changed diagram, and the first screen.

use super::{Debugger, MOTOR, open, setup};
use crate::debugger::{Opened, Opening, summary};
use crate::retain::RetainFile;

const SUM: &str = "
inputs: {step: INT}
blocks: {total: {type: DELAY, INIT: INT#0, IN: total + step, retain: true}}
";

#[test]
fn a_restart_repeats_what_was_done_before_any_number_of_reloads() {
    let mut debugger = open(SUM);
    debugger.commands("watch total * 2; break total = 40; set step = 1; goto 3; set step = 2; goto 6; goto 2");
    let changed = SUM.replace("+ step", "+ 10 * step").replace("{step", "{spare: BOOL, step");
    debugger.reload(setup(&changed).unwrap()).unwrap();
    assert_eq!(debugger.restart(setup(&changed).unwrap()).unwrap(), "restarted");
    assert_eq!((debugger.scan(), debugger.timeline.end(), debugger.breakpoints()), (0, 6, 1));
    debugger.commands("goto end");
    assert_eq!(debugger.value("total"), "70");
    assert!(debugger.waves.iter().any(|wave| wave.label == "total * 2"));
}

#[test]
fn setting_anything_during_the_repeat_drops_the_rest_of_it() {
    let mut debugger = open(SUM);
    debugger.commands("goto 3; set step = 2; goto 6");
    debugger.restart(setup(SUM).unwrap()).unwrap();
    assert!(debugger.commands("goto 1; set step = 1").ends_with("in a new future"));
    debugger.commands("goto 6");
    assert_eq!(debugger.value("total"), "4");
}

#[test]
fn a_restart_names_an_input_that_has_gone() {
    let mut debugger = open(MOTOR);
    debugger.commands("set stop = 1; goto 3");
    let message = debugger.restart(setup(&MOTOR.replace("stop", "halt")).unwrap()).unwrap();
    assert!(message.contains("what was done to stop no longer fits"), "{message}");
}

#[test]
fn a_restart_begins_with_the_retained_values_that_the_run_began_with() {
    let folder = tempfile::tempdir().unwrap();
    let start = || {
        let mut file = RetainFile::open(&folder.path().join("kept"), Default::default()).unwrap();
        let mut setup = setup(SUM).unwrap();
        file.restore(&mut setup.runtime).unwrap();
        let mut debugger = Debugger::new(setup, Some(file));
        debugger.commands("set step = 1; goto 5");
        debugger.save_retained(true).unwrap();
        debugger
    };
    drop(start());
    let mut debugger = start();
    debugger.restart(setup(SUM).unwrap()).unwrap();
    assert_eq!(debugger.value("total"), "5");
    debugger.commands("goto end");
    assert_eq!(debugger.value("total"), "9");
}

/// The path of what is opened, with the cells on the way there; or the error.
fn opened(view: &str) -> String {
    let yaml = "
macros:
  CELL: {outputs: {x: 1}}
  BOARD: {blocks: {cell: {type: CELL, grid: [3, 3]}}}
blocks: {few: {type: CELL, grid: 2}, timers: {type: TON, grid: 50}, game: {type: BOARD}, w: {grid: 99, from: 1}, n: 1}
";
    let found = setup(&format!("{yaml}view: {{{view}}}")).and_then(|mut setup| {
        let (level, netlist) =
            (Opening::of(&setup.subject.document, &mut setup.runtime)?.level, setup.runtime.netlist());
        Ok(match level.subject {
            Opened::Top => "top".into(),
            Opened::Block(block) => netlist.block_path(block, None),
            Opened::Cell(block) => format!("{} at {}", netlist.block_path(block, None), level.cells[0].1),
            Opened::Signal(signal) => netlist.signal_path(signal),
        })
    });
    found.unwrap_or_else(|errors| summary(&errors))
}

#[test]
fn a_view_names_what_to_open_and_its_mistakes_are_errors() {
    for (view, expected) in [
        ("", "game.cell"),
        ("open: top", "top"),
        ("open: W", "w"),
        ("open: game", "game"),
        ("open: 'game.cell[1, 2]'", "game.cell at 5"),
        ("open: game.cel", "did you mean cell?"),
        ("open: 'few[2]'", "no such cell"),
        ("open: n", "nothing inside"),
        ("open: n + 1", "expected the path"),
        ("after: n", "BOOL"),
        ("after: w = 1", "whole grid"),
        ("waves: [n, w]", "whole grid"),
        ("opne: w", "did you mean open?"),
    ] {
        assert!(opened(view).contains(expected), "{view}: {}", opened(view));
    }
}
