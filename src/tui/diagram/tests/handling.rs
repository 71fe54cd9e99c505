//! Keys, the mouse, revealing and reloading, and sizes large and small.

use crossterm::event::KeyCode::{Char, Down, End, Enter, Esc, Home, Left, PageDown, PageUp, Right, Up};
use crossterm::event::{KeyEvent, MouseButton, MouseEventKind};

use super::{CONVEYORS, Rig, STARTER, netlist};
use crate::tui::pane::Pane;
use crate::tui::theme;

const CLICK: MouseEventKind = MouseEventKind::Down(MouseButton::Left);

impl Rig {
    fn click_on(&mut self, text: &str) -> &mut Rig {
        let screen = self.screen();
        let found =
            screen.lines().zip(0..).find_map(|(line, y)| Some((theme::width(&line[..line.find(text)?]) as u16, y)));
        self.mouse(CLICK, found.unwrap_or_else(|| panic!("no {text} in\n{screen}")))
    }

    fn reloaded(&self, yaml: &str) -> Rig {
        let mut rig = Rig::new(netlist(yaml), self.size);
        rig.pane.restore(rig.runtime.netlist(), &self.pane.bookmark(self.runtime.netlist()));
        rig.screen();
        rig
    }
}

#[test]
fn arrows_select_what_lies_that_way() {
    let mut rig = Rig::new(netlist(STARTER), (100, 18));
    assert_eq!(rig.selected(), "latch.Q1");
    assert_eq!(rig.press(&[Left]).selected(), "start");
    assert_eq!(rig.press(&[Down]).selected(), "stop");
    assert_eq!(rig.press(&[Right]).selected(), "latch.R1");
}

#[test]
fn enter_opens_to_any_depth_and_escape_comes_back() {
    let mut rig = Rig::new(netlist(CONVEYORS), (80, 20));
    assert_eq!(rig.press(&[Enter]).title(), "Diagram › place (2 x 3)");
    assert_eq!(rig.press(&[Down, Right, Enter]).title(), "Diagram › place[1, 1]");
    assert_eq!(rig.selected(), "place[1, 1].hold.OUT");
    assert_eq!(rig.press(&[Up, Up, Right, Right]).selected(), "place[0, 2].hold.OUT");
    assert_eq!(rig.press(&[Char('h')]).selected(), "place[0, 2].push");
    assert_eq!(rig.press(&[Esc, Char('n')]).selected(), "place[0, 2].go");
    assert_eq!(rig.press(&[Esc]).title(), "Diagram");
    assert_eq!(rig.with_view(|pane, view| pane.key(view, KeyEvent::from(Esc))), None);
}

#[test]
fn one_key_opens_the_cells_from_anywhere_in_their_scope() {
    let mut rig = Rig::new(netlist(CONVEYORS), (80, 20));
    assert_eq!(rig.reveal("total").press(&[Char('c')]).title(), "Diagram › place (2 x 3)");
    let mut rig = Rig::new(netlist("inputs: {a: {type: INT, grid: 3}}\noutputs: {b: a + 1}"), (80, 20));
    assert_eq!([(); 3].map(|()| rig.press(&[Char('c')]).selected()), ["b[0]", "a[0]", "b[0]"]);
    let nested = "macros: {C: {outputs: {x: 1}}, M: {blocks: {c: {type: C, grid: 2}}}}\nblocks: {m: {type: M}, w: {grid: 2, from: 1}}";
    assert_eq!(Rig::new(netlist(nested), (80, 20)).press(&[Char('c')]).title(), "Diagram › m › c (2)");
}

#[test]
fn a_label_leads_to_its_origin_and_on_to_each_use() {
    let mut rig = Rig::new(netlist(CONVEYORS), (80, 20));
    assert_eq!(rig.reveal("place[1, 0].behind").selected(), "place[1, 0].behind");
    assert_eq!(rig.press(&[Enter]).title(), "Diagram");
    assert!(rig.screen().contains("▌place[row, col - 1].load: INT"));
    assert!(rig.press(&[Char('n')]).screen().contains("▌place[row - 1, col].load: INT = 7"));
    assert!(rig.press(&[Enter]).screen().contains("▌place.load: INT, a grid of 2 x 3"));
}

#[test]
fn a_click_selects_and_a_second_opens() {
    let mut rig = Rig::new(netlist(STARTER), (100, 18));
    assert_eq!(rig.click_on("ET").selected(), "watchdog.ET");
    assert_eq!(rig.click_on("TON").title(), "Diagram");
    assert_eq!(rig.click_on("TON").title(), "Diagram › watchdog");
    assert_eq!(rig.mouse(MouseEventKind::Down(MouseButton::Right), (0, 0)).title(), "Diagram");

    let mut rig = Rig::new(netlist(CONVEYORS), (100, 24));
    assert_eq!(rig.click_on("8").selected(), "place[1, 0].load");
    assert_eq!(rig.click_on("8").click_on("[0,2]").click_on("[0,2]").title(), "Diagram › place[0, 2]");
}

#[test]
fn a_reload_keeps_as_much_of_the_place_as_is_left() {
    let mut rig = Rig::new(netlist(CONVEYORS), (80, 20));
    rig.reveal("place[1, 2].memory.OUT");
    assert_eq!(rig.reloaded(&CONVEYORS.replace("[2, 3]", "[4, 5]")).selected(), "place[1, 2].memory.OUT");
    assert_eq!(rig.reloaded(&CONVEYORS.replace("[2, 3]", "[1, 2]")).selected(), "place[0, 1].memory.OUT");
    assert_eq!(rig.reloaded(&CONVEYORS.replace("memory", "store")).title(), "Diagram › place[1, 2]");
    assert_eq!(rig.reloaded(STARTER).title(), "Diagram");
    assert_eq!(rig.press(&[Esc]).reloaded(CONVEYORS).title(), "Diagram › place (2 x 3)");
}

#[test]
fn a_long_chain_scrolls_from_end_to_end() {
    let links: String = (1..5000).map(|n| format!("  w{n}: NOT w{}\n", n - 1)).collect();
    let mut rig = Rig::new(netlist(&format!("inputs: {{w0: BOOL}}\nblocks:\n{links}")), (60, 12));
    let top = rig.screen();
    assert_ne!(rig.mouse(MouseEventKind::ScrollDown, (0, 0)).screen(), top);
    assert_eq!(rig.mouse(MouseEventKind::ScrollUp, (0, 0)).screen(), top);
    assert!(rig.press(&[End]).screen().contains("w4999"));
    assert!(rig.reveal("w2400").screen().contains("w2400"));
    assert_eq!(rig.press(&[Home, PageDown, PageDown, PageUp, PageUp, PageUp]).screen(), top);
    // Across the end of the first page, and back.
    let start = rig.reveal("w190").selected();
    assert_ne!(rig.press(&[Down; 20]).selected(), start);
    assert!(rig.press(&[Up; 20]).screen().contains("w190"));
}

#[test]
fn very_long_expressions_open() {
    let terms = |between: &str| vec!["x"; 2000].join(between);
    for expression in [terms(" + "), terms(" - "), format!("MAX({})", terms(", "))] {
        let mut rig = Rig::new(netlist(&format!("inputs: {{x: INT}}\noutputs:\n  y: {expression}")), (80, 20));
        assert!(rig.reveal("y").screen().contains("▸y"));
    }
}

#[test]
fn a_huge_grid_opens_in_its_middle_and_its_far_corner_is_in_reach() {
    let yaml = "blocks:\n  g: {type: DELAY, grid: [4096, 4096], INIT: row = col, IN: 'g[row, col - 1]'}";
    let mut rig = Rig::at_rest(netlist(yaml), (80, 20));
    assert_eq!(rig.press(&[Enter]).selected(), "g[2048, 2048].OUT");
    assert!(rig.press(&[End]).screen().contains("[4095,4095]"));
}

#[test]
fn any_keys_and_clicks_are_safe_at_any_size() {
    let keys = [Up, Down, Left, Right, Enter, Enter, Esc, Home, End, PageUp, PageDown, Char('n'), Char('j'), Char('l')];
    let events =
        [CLICK, MouseEventKind::Drag(MouseButton::Left), MouseEventKind::ScrollDown, MouseEventKind::ScrollRight];
    let mut random = fastrand::Rng::with_seed(3);
    for yaml in [STARTER, CONVEYORS, "macros: {M: {}}\nblocks: {m: {type: M, grid: 3}}", "name: Empty"] {
        let mut rig = Rig::new(netlist(yaml), (1, 1));
        for turn in 0..90 {
            if turn % 15 == 14 {
                rig.size = (random.u16(1..70), random.u16(1..20));
            }
            let point = (random.u16(..rig.size.0), random.u16(..rig.size.1));
            rig.press(&[random.choice(keys).unwrap()]).mouse(random.choice(events).unwrap(), point);
            assert_eq!(rig.screen(), rig.screen(), "a frame does not move what the next one shows");
        }
    }
}
