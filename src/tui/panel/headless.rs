//! The panel pane with no terminal, as a diagram's tests work it.

use crossterm::event::{KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::canvas::Hit;
use super::{PanelPane, USUAL_ROOM};
use crate::debugger::Past;
use crate::diagnostic::{Result, did_you_mean};
use crate::elaborate::Project;
use crate::panel::{ACROSS, Area, DOWN, Look, WidgetKind};
use crate::runtime::{Event, Runtime};
use crate::syntax::panel::Key;
use crate::syntax::testing::Click;
use crate::testing::Screen;
use crate::tui::action::Action;
use crate::tui::pane::{Pane, View};
use crate::tui::theme::{self, Theme};

pub(super) struct Headless {
    pub pane: PanelPane,
    pub past: Past,
}

pub fn open_screen(project: &Project, runtime: &mut Runtime) -> Result<Box<dyn Screen>> {
    Ok(Box::new(Headless::new(project, runtime)?))
}

fn view<'a>(runtime: &'a Runtime, past: &'a Past) -> View<'a> {
    View { runtime, past, theme: Theme { colored: false }, focused: true, running: true }
}

fn input_changes(actions: Vec<Action>) -> Vec<Event> {
    let change = |action| match action {
        Action::Set { input, cell, value } => Some(Event::set(input, cell, value)),
        _ => None,
    };
    actions.into_iter().filter_map(change).collect()
}

fn key_code(key: Key) -> KeyCode {
    match key {
        Key::Char(character) => KeyCode::Char(character),
        Key::Function(number) => KeyCode::F(number),
        Key::Up => KeyCode::Up,
        Key::Down => KeyCode::Down,
        Key::Left => KeyCode::Left,
        Key::Right => KeyCode::Right,
        Key::Enter => KeyCode::Enter,
        Key::Esc => KeyCode::Esc,
        Key::Backspace => KeyCode::Backspace,
        Key::Delete => KeyCode::Delete,
        Key::Insert => KeyCode::Insert,
        Key::Home => KeyCode::Home,
        Key::End => KeyCode::End,
        Key::PageUp => KeyCode::PageUp,
        Key::PageDown => KeyCode::PageDown,
    }
}

/// The text that a test calls a button, control or entry by.
fn caption(look: &Look, hit: Hit) -> Option<String> {
    let text = match hit {
        Hit::Activate(widget) => match &look.panel.widgets[widget].kind {
            WidgetKind::Button { label, .. } => look.text(label, 0),
            kind => look.text(kind.label()?, 0),
        },
        Hit::Cell(widget, cell) => look.text(&look.panel.widgets[widget].kind.cells()?.text, cell),
        Hit::Answer(yes) => if yes { "Yes" } else { "No" }.into(),
        Hit::Key(key) => look.legend().into_iter().find(|(keys, _)| keys[..] == [key])?.1,
        _ => return None,
    };
    Some(text.split_whitespace().collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty())
}

impl Headless {
    pub fn new(project: &Project, runtime: &mut Runtime) -> Result<Headless> {
        let (mut pane, mut past) = (PanelPane::new(project, runtime)?, Past::default());
        pane.writes_files = false;
        pane.operator.wait_for_hints();
        pane.trends().into_iter().for_each(|(node, cell)| past.track(runtime, node, cell));
        Ok(Headless { pane, past })
    }

    fn draw(&mut self, runtime: &Runtime) -> Buffer {
        let mut buffer = Buffer::empty(Rect::new(0, 0, USUAL_ROOM[ACROSS] as u16, USUAL_ROOM[DOWN] as u16));
        self.pane.draw(&view(runtime, &self.past), buffer.area, &mut buffer);
        buffer
    }

    /// What the mouse can reach in the last frame, in reading order.
    fn within_reach(&self) -> Vec<Hit> {
        let points = (0..USUAL_ROOM[DOWN]).flat_map(|y| (0..USUAL_ROOM[ACROSS]).map(move |x| [x, y]));
        let topmost = |point| self.pane.hits.iter().rev().find(|(area, _)| area.contains(point)).map(|&(_, hit)| hit);
        let mut hits: Vec<Hit> = points.filter_map(topmost).collect();
        hits.dedup();
        hits
    }

    fn find(&self, runtime: &Runtime, click: &Click) -> std::result::Result<Hit, String> {
        let (pane, look) = (&self.pane, self.pane.operator.look(&self.pane.panel, runtime));
        match *click {
            Click::Text(ref text) => {
                let mut captioned: Vec<(String, Hit)> =
                    self.within_reach().into_iter().filter_map(|hit| Some((caption(&look, hit)?, hit))).collect();
                captioned.sort_by_key(|(_, hit)| !matches!(hit, Hit::Activate(_) | Hit::Answer(_)));
                let wanted = text.text.split_whitespace().collect::<Vec<_>>().join(" ");
                captioned.iter().find(|(caption, _)| *caption == wanted).map(|&(_, hit)| hit).ok_or_else(|| {
                    let near = did_you_mean(&wanted, captioned.iter().map(|(caption, _)| caption));
                    let help = near.map(|help| format!("; {help}")).unwrap_or_default();
                    format!("the panel has no button or entry \"{wanted}\" to click{help}")
                })
            }
            Click::Cell(cell) => {
                let board = pane.operator.shown_widgets(&look).into_iter().find_map(|id| {
                    let WidgetKind::Board(board) = &pane.panel.widgets[id].kind else { return None };
                    Some((Hit::Cell(id, cell), &board.cells))
                });
                let (hit, cells) = board.ok_or("the panel shows no board to click")?;
                if cell >= cells.shape.cells() || !look.allows(cells.visible, cell) {
                    return Err(format!("the board has no cell {cell} to click"));
                }
                // A cell that is scrolled away, or shares a character with another, is still there.
                let is_drawn = pane.hits.iter().any(|&(area, drawn)| drawn == hit && area.contains(area.at));
                if is_drawn && !self.within_reach().contains(&hit) {
                    return Err(format!("cell {cell} of the board is covered"));
                }
                Ok(hit)
            }
        }
    }
}

impl Screen for Headless {
    fn press(&mut self, runtime: &Runtime, key: Key) -> Option<Vec<Event>> {
        self.draw(runtime);
        self.pane.key(&view(runtime, &self.past), key_code(key).into()).map(input_changes)
    }

    fn click(&mut self, runtime: &Runtime, click: &Click) -> std::result::Result<Vec<Event>, String> {
        self.draw(runtime);
        // The one place to click is put under the mouse.
        self.pane.hits = vec![(Area { at: [0, 0], size: [1, 1] }, self.find(runtime, click)?)];
        let actions = [MouseEventKind::Down, MouseEventKind::Up].into_iter().flat_map(|kind| {
            let event = MouseEvent { kind: kind(MouseButton::Left), column: 0, row: 0, modifiers: KeyModifiers::NONE };
            self.pane.mouse(&view(runtime, &self.past), event)
        });
        Ok(input_changes(actions.collect()))
    }

    fn before_scan(&mut self, runtime: &Runtime) -> Vec<Event> {
        let mut actions = Vec::new();
        self.pane.before_scan(runtime, false, &mut actions);
        input_changes(actions)
    }

    fn after_scan(&mut self, runtime: &Runtime) {
        self.past.record(runtime);
    }

    fn is_busy(&self, runtime: &Runtime) -> bool {
        self.pane.operator.has_unseen_commands(runtime)
    }

    fn lines(&mut self, runtime: &Runtime) -> Vec<String> {
        let buffer = self.draw(runtime);
        let line = |y| {
            let (mut text, mut x) = (String::new(), 0);
            while x < buffer.area.width {
                let symbol = buffer[(x, y)].symbol();
                text += symbol;
                x += theme::width(symbol).max(1) as u16;
            }
            text.trim_end().to_owned()
        };
        let text = (0..buffer.area.height).map(line).collect::<Vec<_>>().join("\n");
        text.trim_end().lines().map(String::from).collect()
    }
}
