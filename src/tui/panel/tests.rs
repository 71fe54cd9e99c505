//! The panel pane, drawn into a buffer and worked by keys and the mouse.

use crossterm::event::{KeyCode, KeyModifiers, MouseButton, MouseEventKind};
use ratatui::style::Color;

use super::*;
use crate::debugger::Past;
use crate::elaborate::Options;
use crate::engine::EngineKind;
use crate::load::{Document, bundled};
use crate::tui::theme::{self, Theme};

struct Screen {
    runtime: Runtime,
    past: Past,
    pane: PanelPane,
    theme: Theme,
    buffer: Buffer,
}

impl Screen {
    fn of(document: &Document) -> Screen {
        let mut runtime = Runtime::new(document.netlist(&Options::default()).unwrap().0, 0, EngineKind::Auto);
        let pane = PanelPane::new(&document.project, &mut runtime).unwrap_or_else(|errors| panic!("{errors}"));
        let mut past = Past::new(&mut runtime);
        pane.trends().into_iter().for_each(|(node, cell)| past.track(&mut runtime, node, cell));
        Screen { runtime, past, pane, theme: Theme { colored: false }, buffer: Buffer::default() }
    }

    fn new(yaml: &str) -> Screen {
        Screen::of(&Document::from_text("test.yaml", yaml).unwrap())
    }

    fn with_view(&mut self, act: impl FnOnce(&mut PanelPane, &View) -> Vec<Action>) -> &mut Screen {
        let view = View { runtime: &self.runtime, past: &self.past, theme: self.theme, focused: true, running: true };
        for action in act(&mut self.pane, &view) {
            if let Action::Set { input, cell, value } = action {
                self.runtime.set_input(input, cell, value);
            }
        }
        self
    }

    fn run(&mut self, scans: u64) -> &mut Screen {
        for _ in 0..scans {
            self.with_view(|pane, view| {
                let mut actions = Vec::new();
                pane.before_scan(view.runtime, false, &mut actions);
                actions
            });
            self.runtime.scan();
            self.past.record(&self.runtime);
        }
        self
    }

    fn draw(&mut self, width: u16, height: u16) -> String {
        let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
        self.with_view(|pane, view| {
            pane.draw(view, buffer.area, &mut buffer);
            Vec::new()
        });
        self.buffer = buffer;
        let line = |y| (0..width).map(|x| self.buffer[(x, y)].symbol()).collect::<String>().trim_end().to_owned();
        (0..height).map(line).collect::<Vec<_>>().join("\n").trim_end().into()
    }

    fn key(&mut self, code: KeyCode) -> &mut Screen {
        self.with_view(|pane, view| pane.key(view, code.into()).unwrap_or_default())
    }

    fn mouse(&mut self, kind: MouseEventKind, (column, row): (u16, u16)) -> &mut Screen {
        self.with_view(|pane, view| pane.mouse(view, MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }))
    }

    fn find(&mut self, text: &str) -> (u16, u16) {
        let place = |(y, line): (usize, &str)| Some((theme::width(&line[..line.find(text)?]) as u16, y as u16));
        self.draw(80, 22).lines().enumerate().find_map(place).unwrap_or_else(|| panic!("no `{text}`"))
    }

    fn click_on(&mut self, text: &str) -> &mut Screen {
        let at = self.find(text);
        self.mouse(MouseEventKind::Down(MouseButton::Left), at).mouse(MouseEventKind::Up(MouseButton::Left), at).run(2)
    }
}

const PLANT: &str = "enums: {Mode: [off, hand, auto]}
inputs:
  power: BOOL
  reset: {type: BOOL, pulse: true}
  target: {type: REAL, init: 40, range: [0, 100], unit: °C}
  batch: {type: INT, init: 3}
  mode: Mode
  valves: {type: BOOL, grid: 4}
blocks:
  heat: {type: DELAY, INIT: REAL#0, IN: IF reset THEN 0 ELSE heat + (target - heat) / 20}
outputs:
  temperature: {from: heat, unit: °C}
  warm: heat > 30 OR power
  table: {grid: [2, 3], from: index * batch + TO_INT(mode) + TO_INT(ANY(valves))}
";

const WIDGETS: &str = r#"panel:
  settings: {who: Ada}
  keys: {"+": {label: More, set: {batch: batch + 1}}, "up down": {label: Move}}
  column:
    - row:
        - title: "{who}'s oven"
          box:
            - {switch: power, key: p}
            - {lamp: warm, text: "at {heat:.0}"}
            - slider: target
            - bar: {value: temperature, format: .1}
            - number: batch
            - menu: {value: mode}
            - field: who
            - button: {label: Reset, key: r, set: {reset: TRUE}}
        - bar: {value: temperature, label: Heat, vertical: true, format: .0}
        - {title: Log, height: 7, list: {grid: 20, text: "line {index}", marked: index = 4 * batch}}
    - trend: {values: [temperature, {value: target, label: aim}], span: 1s, range: [0, 50]}
    - legend:
    - banner: {when: batch = 4, float: true, picture: " /\\\n/__\\", text: Batch four, buttons: [{label: Back, set: {batch: 3}}]}
"#;

fn widgets() -> Screen {
    Screen::new(&format!("{PLANT}{WIDGETS}"))
}

#[test]
fn every_simple_widget() {
    insta::assert_snapshot!(widgets().run(60).draw(80, 22));
}

#[test]
fn a_narrow_panel_wraps_its_rows_and_floats_a_banner() {
    insta::assert_snapshot!(widgets().run(60).key(KeyCode::Char('+')).run(1).draw(44, 30));
}

#[test]
fn the_default_panel() {
    insta::assert_snapshot!(Screen::new(PLANT).run(60).draw(80, 22));
}

#[test]
fn boards_with_walls_overlap_and_dots() {
    let mut screen = Screen::new(
        r#"outputs: {ring: {grid: [8, 12], from: ABS((row - 4) * (row - 4) + (col - 6) * (col - 6) - 10) < 4}}
panel:
  gap: 2
  row:
    - board:
        grid: [3, 4]
        visible: index <> 3
        let: {part: "IF row = 1 AND col > 0 THEN 0 ELSE 1 + col / 3"}
        walls: part
        text: "{part}"
        styles: [{when: part = 0, fill: ░}]
        cursor: {start: 4}
    - board: {grid: 3, at: [3 * index, index], size: [6, 4], layer: index MOD 2, frame: plain, text: "c{index}\n界"}
    - board: {grid: [2, 1], size: [4, 2], frame: round, text: "{index}"}
    - board: {over: ring, dense: true}"#,
    );
    insta::assert_snapshot!(screen.run(1).draw(60, 8));
}

#[test]
fn the_mouse_works_every_control() {
    let mut screen = widgets();
    screen.click_on("[○ off]").click_on("auto").click_on("◂");
    let knob = screen.find("━");
    screen
        .mouse(MouseEventKind::Down(MouseButton::Left), knob)
        .mouse(MouseEventKind::Drag(MouseButton::Left), (79, 20));
    screen.click_on("Ada ").key(KeyCode::Char('q')).click_on("More").click_on("More");
    screen.find("Batch four");
    let text = screen.click_on("Back").draw(80, 22);
    for expected in ["[ on ●]", "● auto", "━● 100.0 °C", "◂ 3 ▸", "q's oven"] {
        assert!(text.contains(expected), "no `{expected}` in\n{text}");
    }
}

#[test]
fn a_panel_that_does_not_fit_follows_the_focus_and_the_wheel() {
    let mut screen = widgets();
    assert!(!screen.draw(40, 4).contains("Reset"));
    for _ in 0..5 {
        screen.key(KeyCode::Char(']'));
    }
    assert!(screen.draw(40, 4).contains("Reset"));
    for _ in 0..9 {
        screen.mouse(MouseEventKind::ScrollUp, (1, 1));
    }
    assert!(screen.draw(40, 4).contains("oven"));
}

#[test]
fn a_frame_of_a_huge_board_reads_only_what_is_in_sight() {
    // Reading all sixteen million cells would take minutes.
    let mut screen = Screen::new(
        "panel: {board: {grid: [4096, 4096], size: [10, 1], text: \"{row},{col}\", cursor: {start: 2000 * 4096 + 9}}}",
    );
    assert!(screen.draw(40, 5).contains("[ 2000,9 ]"));
    assert!(screen.key(KeyCode::PageDown).key(KeyCode::End).draw(40, 5).contains("[2003,11 ]"));
}

#[test]
fn colours_go_with_no_color_and_control_characters_are_shown() {
    let mut screen = Screen::new("panel: {text: \"\\e[2J\", color: red, background: \"#102030\"}");
    assert_eq!(screen.draw(10, 1), "␛[2J");
    assert_eq!((screen.buffer[(0, 0)].fg, screen.buffer[(0, 0)].bg), (Color::Reset, Color::Reset));
    screen.theme.colored = true;
    screen.draw(10, 1);
    assert_eq!(screen.buffer[(0, 0)].fg, Color::Indexed(1));
}

#[test]
fn every_bundled_panel_fits_the_usual_terminal_and_survives_any_use_at_any_size() {
    let mut random = fastrand::Rng::with_seed(1);
    let keys = [
        KeyCode::Up,
        KeyCode::Down,
        KeyCode::Left,
        KeyCode::Right,
        KeyCode::Enter,
        KeyCode::Char(']'),
        KeyCode::PageDown,
    ];
    let left = MouseButton::Left;
    let gestures =
        [MouseEventKind::Down(left), MouseEventKind::Drag(left), MouseEventKind::Up(left), MouseEventKind::ScrollDown];
    for diagram in bundled::diagrams() {
        let mut screen = Screen::of(&Document::open(diagram.name().as_ref()).unwrap());
        let text = screen.run(200).draw(80, 22);
        assert_eq!(screen.pane.page.extent, USUAL_ROOM, "{} does not fit:\n{text}", diagram.name());
        for _ in 0..25 {
            let [width, height] = [120, 40].map(|most| random.u16(1..most).min(random.u16(1..most)));
            screen.draw(width, height);
            screen.key(keys[random.usize(..keys.len())]);
            screen.mouse(gestures[random.usize(..gestures.len())], (random.u16(..width), random.u16(..height))).run(1);
        }
    }
}

#[test]
fn a_banner_keeps_its_frame_and_its_key_in_a_narrow_column() {
    let panel =
        "panel: {row: [{width: 20, column: [banner: {text: Over, buttons: [{label: Play again, key: enter}]}]}]}";
    let text = Screen::new(panel).draw(30, 6);
    assert!(text.lines().all(|line| line.ends_with(['╗', '║', '╝'])), "{text}");
    assert!(text.contains("[ Play again ]") && text.contains("enter"), "{text}");
}

#[test]
fn a_scroll_mark_covers_nothing() {
    let list = "list: {grid: 30, text: \"{index:02}. 4,6-4,4\", width: 13, height: 5}";
    assert!(Screen::new(&format!("panel: {{row: [{list}]}}")).draw(20, 5).starts_with(" 00. 4,6-4,4▐"));
    let board =
        "panel: {board: {grid: [99, 99], size: [2, 1], text: \"{col:02}\", cursor: {start: 98, marks: \"98\"}}}";
    assert!(Screen::new(board).draw(13, 5).starts_with("939495969798▐"));
}

#[test]
fn shapes_and_large_text_give_way_to_frames_without_colour() {
    let mut screen = Screen::new(
        r#"panel:
  row:
    - board: {grid: 2, size: [9, 5], text: "{index + 7}", scale: 3, shape: tile, face: red, frame: round, rulers: true}
    - board: {grid: 1, size: [7, 4], text: é, scale: 1, shape: disc, rim: blue}
    - {text: Hi, scale: 1}"#,
    );
    let plain = screen.draw(40, 6);
    screen.theme.colored = true;
    insta::assert_snapshot!(plain + "\n" + &screen.draw(40, 6));
}

#[test]
fn a_frame_goes_stale_only_when_what_it_shows_changes() {
    let stale_frames = |shown: &str| {
        let blocks = "blocks: {n: {type: DELAY, INIT: 0, IN: n + 1}, tens: n / 10}";
        let mut screen = Screen::new(&format!("{blocks}\npanel: {shown}"));
        let is_stale = |_: &u8| {
            screen.draw(40, 9);
            screen.run(1);
            screen.pane.is_stale(&screen.runtime)
        };
        (0..30).filter(is_stale).count()
    };
    let shown = ["{text: \"{tens}\"}", "{text: \"{NOW}\"}", "{trend: [tens]}", "{notice: {on: tens, text: Ten}}"];
    assert_eq!(shown.map(stale_frames), [2, 29, 30, 2]);
}
