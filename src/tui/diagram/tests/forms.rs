//! How state machines, `IN`, `CASE`, lists and neighbours look.

use crossterm::event::KeyCode::Enter;
use insta::assert_snapshot;

use super::{Rig, netlist};

#[test]
fn a_machine_has_a_pin_for_each_way_and_forms_are_gates() {
    let yaml = "
enums: {Step: [idle, filling, draining]}
inputs: {start: BOOL, level: {type: INT, init: 3}}
blocks:
  step:
    type: STATES
    of: Step
    states: {idle: {filling: start}, filling: {draining: level > 80}, draining: {idle: step.T >= 1s}}
outputs:
  busy: step IN [filling, draining]
  near: 5 IN [1, level - 2..level]
  speed: 'CASE step OF idle: 0; filling, draining: level END_CASE'
  both: [start, NOT busy]
";
    assert_snapshot!(Rig::new(netlist(yaml), (100, 40)).screen());
}

#[test]
fn neighbours_are_drawn_as_the_reads_written_out() {
    let cells = |pins: &str| {
        let yaml = format!(
            "macros:\n  CELL:\n    inputs: {{near: {{type: BOOL, grid: 4}}, any: BOOL}}\n    \
             blocks: {{was: {{type: DELAY, IN: any OR ANY(near)}}}}\n    outputs: {{lit: was}}\n\
             blocks:\n  g: {{type: CELL, grid: [3, 3], {pins}}}"
        );
        let screen = Rig::new(netlist(&yaml), (60, 22)).press(&[Enter]).screen();
        // Where a wire meets a cell.
        screen.chars().filter(|c| "├┤┬".contains(*c)).collect::<String>()
    };
    let sides = ["g[row - 1, col]", "g[row, col - 1]", "g[row, col + 1]", "g[row + 1, col]"];
    let written_out = cells(&format!("any: '{}'", sides.join(" OR ")));
    assert_ne!(written_out, cells("any: 'g[index] OR FALSE'"));
    assert_eq!(cells("any: ANY(BESIDE(g))"), written_out);
    assert_eq!(cells("near: BESIDE(g)"), written_out);
    assert_eq!(cells(&format!("near: {sides:?}")), written_out);
}
