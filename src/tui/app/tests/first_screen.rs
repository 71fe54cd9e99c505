//! Where the screen opens, and the cells of the bundled games.

use insta::assert_snapshot;
use ratatui::layout::Rect;

use super::{GRIDS, Screen};
use crate::tui::action::PaneId;

impl Screen {
    /// The cells, after these commands and a scan that sees them, with `m` back on that scan.
    fn last_move(&mut self, commands: &[&str]) -> String {
        self.resize(160, 50).commands(commands).keys(".>m").pane(PaneId::Diagram)
    }

    fn cells_in_sight(&self) -> usize {
        self.pane(PaneId::Diagram).matches('┌').count()
    }
}

#[test]
fn without_a_view_it_opens_on_the_largest_grid_of_macros() {
    let screen = Screen::new(GRIDS);
    assert!(screen.line(0).contains("scan 0 ") && screen.line(1).contains("Diagram › cell (3 x 3)"));
}

#[test]
fn a_view_chooses_the_level_the_scan_and_the_waves() {
    let screen = Screen::new(
        "blocks: {n: {type: DELAY, IN: n + 1}, t: {type: TON}}\nview: {open: t, after: n = 7, waves: n * 2}",
    );
    assert!(screen.line(0).contains("scan 8 ") && screen.line(1).contains("Diagram › t"));
    assert_eq!(screen.app.debugger.waves.iter().map(|wave| &*wave.label).collect::<Vec<_>>(), ["n * 2"]);
    assert!(Screen::new("view: {after: FALSE}").line(23).contains("has not come true"));
}

#[test]
fn fifteen_opens_on_its_cells_beside_a_dealt_board_at_the_smallest_size() {
    let screen = Screen::bundled("fifteen");
    assert_eq!((screen.cells_in_sight(), screen.app.excerpt.is_some()), (16, true));
    assert!(!screen.pane(PaneId::Diagram).contains("command 5"), "the deal is over");
}

#[test]
fn the_pyramid_has_all_its_wires_and_a_card_that_goes_tells_those_it_covered() {
    let mut screen = Screen::bundled("pyramid");
    let deck = (0..52).map(|card| ((card + 40) % 52).to_string()).collect::<Vec<_>>().join(", ");
    screen.commands(&[&format!("set deck = [{deck}]"), "set load = 1", "goto +3"]);
    screen.last_move(&["set first = 24"]);
    let cells = screen.keys(".").pane(PaneId::Diagram);
    assert_eq!((screen.cells_in_sight(), cells.matches(['┬', '┰']).count()), (28, 42), "{cells}");
    assert_eq!(cells.matches("-1▲").count(), 2, "{cells}");
    assert!(cells.contains("Q♠") && cells.contains("A♥"), "{cells}");
}

#[test]
fn peg_solitaire_is_a_cross_in_which_a_jump_passes_from_hole_to_hole() {
    let mut screen = Screen::bundled("peg-solitaire");
    let cells = screen.last_move(&["set peg = 38", "set direction = 4"]);
    assert_eq!((screen.cells_in_sight(), cells.matches('▸').count()), (45, 2), "{cells}");
    assert!(cells.contains("▌hole[4, 3]") || cells.contains("▌hole[4, 4]"), "{cells}");
    // Too small for frames.
    screen.resize(80, 24);
    let area = screen.area(PaneId::Diagram);
    assert_snapshot!(screen.text_of(Rect { height: area.height - 1, ..area }));
}

#[test]
fn a_step_in_fill_the_grid_passes_to_the_next_tile() {
    let cells = Screen::bundled("fill-the-grid").last_move(&["set direction = 4"]);
    assert!(cells.contains("╍▸┥") && cells.contains("▌tile[0, 1]"), "{cells}");
}

#[test]
fn all_81_squares_fit_and_a_move_reaches_those_next_door() {
    let mut screen = Screen::bundled("color-the-shapes");
    let cells = screen.last_move(&["set click = 40"]);
    assert!(screen.cells_in_sight() == 81 && cells.contains(['▸', '◂']) && cells.contains(['▲', '▼']), "{cells}");
}

#[test]
fn the_cursor_follows_what_changes_until_a_cell_is_chosen() {
    let mut screen = Screen::new(
        "macros: {LAMP: {inputs: {x: BOOL}, blocks: {m: {type: DELAY, IN: x}}, outputs: {lit: m}}}
blocks: {lamp: {type: LAMP, grid: 9, x: 'lamp[index - 1].lit OR (index = 0 AND NOW = 0s)'}}",
    );
    let mut selected = |keys| screen.keys(keys).pane(PaneId::Diagram).split("▌lamp").nth(1).unwrap()[..3].to_owned();
    assert_eq!(["...", ".", ",", "←.", "c"].map(&mut selected), ["[2]", "[3]", "[2]", "[1]", "[3]"]);
}

#[test]
fn a_close_up_lists_every_field_though_the_grid_then_scrolls() {
    let mut screen = Screen::bundled("fifteen");
    assert_eq!(
        ["", "]", "["].map(|key| screen.keys(key).pane(PaneId::Diagram).contains("◷hold")),
        [false, true, false]
    );
}
