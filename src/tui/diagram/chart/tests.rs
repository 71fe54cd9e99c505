//! The chart, as the Diagram pane draws it.

use crossterm::event::KeyCode;
use insta::assert_snapshot;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use crate::debugger::tests::machines::VAT;
use crate::debugger::tests::setup;
use crate::debugger::{Command, Debugger, Level};
use crate::tui::diagram::DiagramPane;
use crate::tui::pane::{Pane, View};
use crate::tui::theme::Theme;

struct Rig(Debugger, DiagramPane);

impl Rig {
    /// Where the debugger opens, after a scan with each of these settings.
    fn new(yaml: &str, settings: &[&str]) -> Rig {
        let mut debugger = Debugger::new(setup(yaml).unwrap(), None);
        for setting in settings {
            debugger.execute(Command::parse(&format!("set {setting}")).unwrap()).unwrap();
            debugger.advance();
        }
        let netlist = debugger.runtime().netlist();
        let mut pane = DiagramPane::new(netlist);
        pane.open(netlist, &Level::main(netlist));
        Rig(debugger, pane)
    }

    fn with_view<T>(&mut self, act: impl FnOnce(&mut DiagramPane, &View) -> T) -> T {
        let (runtime, past) = (self.0.runtime(), &self.0.timeline.past);
        act(&mut self.1, &View { runtime, past, theme: Theme { colored: false }, focused: true, running: false })
    }

    fn draw(&mut self, width: u16, height: u16) -> String {
        let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
        self.with_view(|pane, view| pane.draw(view, buffer.area, &mut buffer));
        let line = |y| (0..width).map(|x| buffer[(x, y)].symbol()).collect::<String>().trim_end().to_owned() + "\n";
        (0..height).map(line).collect()
    }

    /// Gives the title and the selection.
    fn press(&mut self, keys: &[KeyCode]) -> String {
        for &key in keys {
            self.draw(70, 24);
            self.with_view(|pane, view| pane.key(view, key.into()));
        }
        self.with_view(|pane, view| {
            let selection = pane.selected(view).unwrap();
            format!("{}: {}", pane.title(view), view.netlist().cell_path(selection.signal, selection.cell))
        })
    }
}

#[test]
fn the_present_state_and_the_last_way_are_lit() {
    let mut rig = Rig::new(VAT, &["start = true", "level = 5", "level = 90"]);
    let screens = [(70, 22), (60, 12), (22, 5)].map(|(width, height)| rig.draw(width, height)).join("\n");
    assert_snapshot!(screens);
    for (width, height) in (1..12).flat_map(|width| (1..4).map(move |height| (width, height))) {
        rig.draw(width, height);
    }
}

#[test]
fn the_keys_select_ways_and_lead_out_and_in() {
    use KeyCode::{Down, End, Enter, Esc};
    let mut rig = Rig::new(VAT, &["start = false"]);
    assert_eq!(rig.press(&[]), "Diagram › step: step.OUT");
    assert_eq!(rig.press(&[Down]), "Diagram › step: step.idle_to_filling");
    assert_eq!(rig.press(&[End]), "Diagram › step: step.aborted_to_idle");
    assert!(rig.press(&[Esc]).starts_with("Diagram: step."));
    assert_eq!(rig.press(&[Enter]), "Diagram › step: step.OUT");
}

#[test]
fn each_cell_of_a_grid_has_its_own_chart_and_a_reload_keeps_the_place() {
    let yaml = "enums: {S: [a, b]}\ninputs: {go: INT}\noutputs: {n: COUNT(m = b)}
blocks: {m: {type: STATES, of: S, grid: 3, states: {a: {b: go = index}}}}";
    let mut rig = Rig::new(yaml, &["go = 1", "go = 1"]);
    assert!(!rig.draw(70, 24).contains("last taken"));
    assert_eq!(rig.press(&[KeyCode::Right]), "Diagram › m[1]: m[1].OUT");
    assert!(rig.draw(70, 24).contains("last taken"));
    let netlist = rig.0.runtime().netlist();
    let bookmark = rig.1.bookmark(netlist);
    rig.1 = DiagramPane::new(netlist);
    rig.1.restore(netlist, &bookmark);
    assert_eq!(rig.press(&[]), "Diagram › m[1]: m[1].OUT");
}
