//! Sections, rules, and where a selection is written.

use crossterm::event::{Event, KeyCode, MouseEventKind};
use insta::assert_snapshot;

use super::{MOTOR, Screen, mouse_event};
use crate::load::bundled;
use crate::tui::action::PaneId;

const PLANT: &str = "
inputs: {start: BOOL, level: INT}
blocks:
  # Filling. Until the float lifts.
  low: level < 20
  valve: {type: RS, S: start AND low, R1: level > 80}
  # --- Alarms ---
  # spare: level > 99
  high: level > 90
outputs: {horn: high}
always: {no overflow: level < 100}
";

#[test]
fn comments_head_sections_that_fold() {
    let mut screen = Screen::new(PLANT);
    let open = screen.resize(80, 34).pane(PaneId::Diagram);
    let folded = screen.commands(&["set level = 95", "goto 2"]).keys("o").pane(PaneId::Diagram);
    let one = screen.keys("↓\r").pane(PaneId::Diagram);
    assert_snapshot!([open, folded, one].map(|pane| pane.replace(&format!("┃{:54}┃\n", ""), "")).join("\n"));
    assert!(!screen.keys("←").pane(PaneId::Diagram).contains("GT"));
}

#[test]
fn a_signal_is_shown_by_opening_its_section_which_a_reload_leaves_open() {
    let mut screen = Screen::new(PLANT);
    let pane = screen.keys("o").commands(&["show valve", "reload"]).resize(80, 40).pane(PaneId::Diagram);
    assert!(pane.contains("▾ Filling") && pane.contains("▸ Alarms") && pane.contains("test.yaml:6"), "{pane}");
}

#[test]
fn no_bundled_top_level_is_over_three_screens_when_folded() {
    for name in bundled::diagrams().map(|diagram| diagram.name()) {
        let mut screen = Screen::bundled(name);
        screen.keys("\x1b\x1b\x1b");
        if screen.pane(PaneId::Diagram).contains('▾') || screen.keys("o").pane(PaneId::Diagram).contains('▾') {
            screen.keys("o");
        }
        let (area, top) =
            (screen.area(PaneId::Diagram), screen.send(Event::Key(KeyCode::Home.into())).pane(PaneId::Diagram));
        assert!(!top.contains('▾'), "{top}");
        // A notch of the wheel is three rows, and the last row of the pane is for notes.
        let mut turn = |_| screen.send(mouse_event(MouseEventKind::ScrollDown, area.x, area.y)).pane(PaneId::Diagram);
        let after_two_screens = (0..2 * (area.height - 1) / 3).map(&mut turn).last();
        assert_eq!(Some(turn(0)), after_two_screens, "{name} goes on");
    }
}

#[test]
fn a_rule_is_found_drawn_and_explained() {
    let mut screen = Screen::new(MOTOR);
    let pane = screen.keys("/wins\r").pane(PaneId::Diagram);
    assert!(pane.contains("✓ stop wins") && pane.contains("test.yaml:15"), "{pane}");
    assert!(screen.keys(".w").pane(PaneId::Why).contains("always \"stop wins\" = TRUE"));
    screen.keys("\x1b").commands(&["force motor = 1", "set stop = 1", "goto 3"]);
    assert!(screen.pane(PaneId::Diagram).contains("✗ stop wins"));
}

#[test]
fn a_rule_of_a_cell_is_found_in_the_cell_that_breaks_it() {
    let yaml = "macros: {M: {inputs: {x: DINT}, always: {small: x <> 4}}}\nblocks: {m: {type: M, grid: 6, x: index}}";
    let pane = Screen::new(yaml).keys("./always\r").pane(PaneId::Diagram);
    assert!(pane.contains("Diagram › m[4]") && pane.contains("✗ small"), "{pane}");
}
