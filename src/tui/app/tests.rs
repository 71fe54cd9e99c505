//! The whole screen, driven by keys and clicks and drawn into a buffer.

mod first_screen;
mod levels;
mod source;

use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use insta::assert_snapshot;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Modifier;

use super::{App, RunMode};
use crate::debugger::tests::{MOTOR, setup, setup_of};
use crate::debugger::{Command, Reply, Setup};
use crate::diagnostic::Result;
use crate::load::Document;
use crate::tui::action::PaneId;
use crate::tui::theme::Theme;

const GRIDS: &str = "
name: Grids
enums: {Phase: [idle, filling, full]}
inputs: {gain: {type: REAL, init: 0.5, unit: bar, about: How hard it pushes.}}
macros:
  CELL: {inputs: {add: DINT}, blocks: {memory: {type: DELAY, IN: memory + add}}, outputs: {value: memory}}
blocks:
  cell: {type: CELL, grid: [3, 3], add: index}
  disc: {grid: [96, 96], from: (row - 48) * (row - 48) + (col - 48) * (col - 48) < 1600}
  tick: {type: DELAY, IN: tick + 1}
outputs:
  board: cell.value
  level: SIN(TO_REAL(tick MOD 999) / 6.0) * gain
  phase: IF tick < 12 THEN Phase#idle ELSIF tick < 30 THEN Phase#filling ELSE Phase#full
  odd: tick MOD 2 = 1
";

struct Screen {
    app: App,
    buffer: Buffer,
}

impl Screen {
    fn new(yaml: &'static str) -> Screen {
        Screen::watching(move || setup(yaml))
    }

    fn bundled(name: &'static str) -> Screen {
        Screen::watching(move || setup_of(Document::open(name.as_ref())?))
    }

    fn watching(load: impl Fn() -> Result<Setup> + 'static) -> Screen {
        let mut app = App::new(load().unwrap(), None, Box::new(load), Theme { colored: true }).unwrap();
        app.begin_watching();
        let mut screen = Screen { app, buffer: Buffer::default() };
        screen.resize(80, 24);
        screen
    }

    fn resize(&mut self, width: u16, height: u16) -> &mut Screen {
        self.buffer = Buffer::empty(Rect::new(0, 0, width, height));
        self.app.draw(&mut self.buffer);
        self
    }

    fn send(&mut self, event: Event) -> &mut Screen {
        self.app.handle(event);
        self.resize(self.buffer.area.width, self.buffer.area.height)
    }

    fn keys(&mut self, keys: &str) -> &mut Screen {
        keys.chars().for_each(|key| _ = self.send(key_event(key)));
        self.app.panes.why.iter_mut().for_each(|pane| _ = pane.collect(Duration::MAX));
        while matches!(self.app.run, RunMode::To(_) | RunMode::Again(_)) {
            self.app.tick(Instant::now());
        }
        self.send(Event::FocusGained)
    }

    /// Types each line as a command.
    fn commands(&mut self, lines: &[&str]) -> &mut Screen {
        lines.iter().fold(self, |screen, line| screen.keys(&format!(":{line}\r")))
    }

    fn click(&mut self, column: u16, row: u16) -> &mut Screen {
        self.send(mouse_event(MouseEventKind::Down(MouseButton::Left), column, row))
    }

    fn text_of(&self, area: Rect) -> String {
        let line =
            |row: Rect| row.positions().map(|at| self.buffer[at].symbol()).collect::<String>().trim_end().to_owned();
        area.rows().map(line).collect::<Vec<_>>().join("\n")
    }

    fn line(&self, y: u16) -> String {
        self.text_of(Rect { y, height: 1, ..self.buffer.area })
    }

    fn area(&self, pane: PaneId) -> Rect {
        self.app.places.iter().find(|&&(id, _)| id == pane).unwrap().1
    }

    /// With its frame.
    fn pane(&self, pane: PaneId) -> String {
        self.text_of(self.area(pane).outer(ratatui::layout::Margin::new(1, 1)))
    }
}

fn key_event(key: char) -> Event {
    let code = match key {
        '\r' => KeyCode::Enter,
        '\t' => KeyCode::Tab,
        '\x1b' => KeyCode::Esc,
        '⌫' => KeyCode::Backspace,
        '↑' => KeyCode::Up,
        '↓' => KeyCode::Down,
        '←' => KeyCode::Left,
        '→' => KeyCode::Right,
        _ => KeyCode::Char(key),
    };
    Event::Key(code.into())
}

fn mouse_event(kind: MouseEventKind, column: u16, row: u16) -> Event {
    Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE })
}

#[test]
fn signals_show_forces_and_what_is_in_store() {
    let mut screen = Screen::new(MOTOR);
    screen.commands(&["set start = 1", "force feedback = 0", "goto 15", "set stop = 1"]).keys("2↓↓↓↓↓↓→");
    assert_snapshot!([screen.line(0), screen.pane(PaneId::Signals), screen.line(23)].join("\n"));
}

#[test]
fn signals_show_boards_and_follow_the_chosen_cell() {
    let mut screen = Screen::new(GRIDS);
    screen.commands(&["goto 4"]).keys("2↓↓↓↓↓↓↓↓\r↓↓→").resize(80, 34);
    assert_snapshot!(screen.pane(PaneId::Signals));
    assert!(screen.keys("f").line(33).starts_with(":force cell[1, 1].value ="));
}

#[test]
fn a_large_grid_is_a_picture_that_zooms() {
    let mut screen = Screen::new(GRIDS);
    let preview = screen.keys("2/disc\r\r↓↓↓↓↓↓").pane(PaneId::Signals);
    let whole = screen.keys("\r").pane(PaneId::Signals);
    let area = screen.area(PaneId::Signals);
    let near = screen.click(area.x + 3, area.y + 2).keys("]]").pane(PaneId::Signals);
    assert_snapshot!([preview, whole, near].join("\n"));
}

#[test]
fn search_finds_signals_inside_macros() {
    let mut screen = Screen::new(MOTOR);
    assert_snapshot!(screen.keys("/dog q").pane(PaneId::Signals));
    assert!(screen.keys("\ra").line(23).contains("watchdog.Q is in the waves"));
    assert_eq!(screen.app.focus, PaneId::Diagram);
}

#[test]
fn waves_show_each_kind_of_value_and_zoom() {
    let mut screen = Screen::new(GRIDS);
    let near = screen.resize(80, 32).commands(&["goto 50", "goto 35"]).pane(PaneId::Waves);
    assert_snapshot!([near, screen.commands(&["goto 250"]).keys("3[[").pane(PaneId::Waves)].join("\n"));
}

#[test]
fn the_cursor_of_the_waves_takes_every_pane_to_its_scan() {
    let mut screen = Screen::new(MOTOR);
    screen.commands(&["goto 4", "set start = 1", "goto 40"]);
    let waves = screen.area(PaneId::Waves);
    assert!(screen.click(waves.x + 19, waves.y).line(0).contains("scan 10 of 40"));
    assert!(screen.pane(PaneId::Signals).contains("50ms"));
    assert!(screen.keys("p").line(0).contains("scan 5 of") && screen.keys("n←").line(0).contains("scan 25 of"));
}

#[test]
fn why_shows_the_way_to_the_cause_and_goes_there() {
    let mut screen = Screen::new(MOTOR);
    screen.commands(&["goto 4", "set start = 1", "goto 12", "why motor"]);
    assert_snapshot!(screen.pane(PaneId::Why));
    assert!(screen.keys("c\r").line(0).contains("scan 5 of 12"));
    assert!(screen.keys("\x1b").pane(PaneId::Waves).contains("motor"));
}

#[test]
fn a_failed_always_pauses_and_names_itself() {
    let mut screen = Screen::new(MOTOR);
    screen.commands(&["force motor = 1", "goto 3", "set stop = 1", "goto 50"]);
    assert!(screen.line(0).contains("scan 4 ") && screen.line(23).contains("always \"stop wins\" failed"));
    assert!(screen.keys("w").pane(PaneId::Why).contains("stop = TRUE in scan 4"));
}

#[test]
fn a_wide_screen_has_room_for_every_pane() {
    let mut screen = Screen::new(MOTOR);
    let panes = |screen: &Screen| screen.app.places.iter().map(|&(pane, _)| pane).collect::<Vec<_>>();
    assert_eq!(panes(screen.keys("4")), [PaneId::Panel]);
    assert_eq!(panes(screen.resize(160, 50)).len(), 4);
    assert_eq!(panes(screen.keys("1z")), [PaneId::Diagram]);
}

#[test]
fn help_lists_every_key_and_command() {
    let mut screen = Screen::new(MOTOR);
    screen.resize(80, 39).keys("2?");
    assert_snapshot!(screen.text_of(Rect::new(1, 1, 78, 37)));
}

#[test]
fn the_command_line_completes_edits_and_recalls() {
    let mut screen = Screen::new(MOTOR);
    assert_eq!(screen.keys(":pr\tw\t").line(22), " watchdog  waited");
    assert_eq!(screen.keys("\t\t.E\t\r").line(23), " watchdog.ET = 0s (TIME)");
    assert_eq!(screen.keys(":↑←⌫P\r").line(23), " watchdog.PT = 200ms (TIME)");
    assert_eq!(screen.keys(":print motr\r").line(23).rsplit("; ").next(), Some("did you mean motor?"));
}

#[test]
fn a_character_typed_with_alt_graph_is_text() {
    let mut screen = Screen::new(GRIDS);
    let bracket = KeyEvent::new(KeyCode::Char('['), KeyModifiers::CONTROL | KeyModifiers::ALT);
    assert_eq!(screen.keys(":print board").send(Event::Key(bracket)).keys("0]\r").line(23), " board[0] = 0 (DINT)");
}

#[test]
fn the_wave_of_an_enum_has_a_mark_only_where_it_changes() {
    let mut screen = Screen::new(GRIDS);
    screen.commands(&["unwatch", "watch phase"]);
    let marks = ["goto 9", "goto 40", "goto 400"].map(|line| screen.commands(&[line]).pane(PaneId::Waves));
    assert_eq!(marks.each_ref().map(|waves| waves.matches('╋').count()), [0, 2, 0]);
    assert!(marks[0].contains("idle━") && marks[2].contains("full━"), "{marks:?}");
}

#[test]
fn a_block_with_several_outputs_names_the_one_that_it_shows() {
    let signals = Screen::new(MOTOR).pane(PaneId::Signals);
    assert!(signals.contains("▸ watchdog.Q ") && signals.contains("▸ latch "), "{signals}");
}

#[test]
fn why_leaves_the_screen_free_while_it_searches_and_says_when_it_gives_up() {
    let mut screen = Screen::new("inputs: {first: DINT}\nblocks: {n: {type: DELAY, INIT: first, IN: n + 1}}");
    screen.commands(&["set first = 1", "goto 500"]);
    let Ok(Reply::Explain(inquiry)) = screen.app.debugger.execute(Command::parse("why n").unwrap()) else { panic!() };
    assert!(inquiry.is_searching() && screen.app.debugger.scan() == 500);
    assert!(screen.commands(&["why n"]).pane(PaneId::Why).contains("the search gave up at scan 400"));
}

#[test]
fn what_changed_stands_out_after_a_step_either_way() {
    let mut screen = Screen::new(MOTOR);
    let is_marked = |screen: &mut Screen| {
        let area = screen.area(PaneId::Signals);
        screen.buffer[(area.right() - 1, area.y + 3)].modifier.contains(Modifier::UNDERLINED)
    };
    screen.keys("..2t");
    assert_eq!([".", ".", ",", ","].map(|key| is_marked(screen.keys(key))), [true, false, true, false]);
}

#[test]
fn paused_it_has_nothing_to_wake_for_and_running_it_keeps_real_time() {
    let mut screen = Screen::new(MOTOR);
    assert_eq!(screen.app.deadline(), None);
    let later = Instant::now() + Duration::from_secs(3600);
    screen.keys("------- ").app.tick(later);
    screen.app.tick(later + Duration::from_secs(1));
    assert_eq!(screen.app.debugger.scan(), 2);
    screen.keys(" ").app.tick(later + Duration::from_secs(9));
    assert_eq!(screen.app.deadline(), None);
}

#[test]
fn no_keys_clicks_or_sizes_make_it_panic() {
    let keys: Vec<char> = "\r\r\r\t\t\x1b\x1b⌫↑↓↓↓↓←→→.,<>[]/?:1234zwfutabscxnpG é".chars().collect();
    let kinds = [
        MouseEventKind::Down(MouseButton::Left),
        MouseEventKind::Drag(MouseButton::Left),
        MouseEventKind::ScrollDown,
        MouseEventKind::ScrollUp,
    ];
    for seed in 0..2 {
        let (mut screen, mut random) = (Screen::new([MOTOR, GRIDS][seed as usize % 2]), fastrand::Rng::with_seed(seed));
        for _ in 0..400 {
            let Rect { width, height, .. } = screen.buffer.area;
            match random.u8(..20) {
                0 => screen.resize(random.u16(..12), random.u16(..8)),
                1 => screen.resize(random.u16(50..170), random.u16(10..50)),
                2..6 => screen.send(mouse_event(kinds[random.usize(..4)], random.u16(..=width), random.u16(..=height))),
                _ => screen.send(key_event(keys[random.usize(..keys.len())])),
            };
        }
        assert!(screen.resize(80, 24).line(0).contains("scan"));
    }
}
