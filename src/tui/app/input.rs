//! Hands keys and the mouse to whoever has them, and collects the actions.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseEvent, MouseEventKind};
use ratatui::layout::{Position, Rect};

use super::{App, RunMode, Tone};
use crate::tui::action::{Action, PaneId};
use crate::tui::pane::Pane;
use crate::tui::{keys, list};

const PAUSED: &str = "paused: . runs one scan, and space runs on";

impl App {
    pub fn handle(&mut self, event: Event) {
        let actions = match event {
            Event::Key(key) if keys::is_alt_graph(key) => {
                self.key(KeyEvent { modifiers: key.modifiers - KeyModifiers::CONTROL - KeyModifiers::ALT, ..key })
            }
            // A terminal sends Alt and a key as it does Esc and then that key, which is what quick fingers mean.
            Event::Key(key) if key.modifiers.contains(KeyModifiers::ALT) && key.code.as_char().is_some() => {
                self.handle(Event::Key(KeyCode::Esc.into()));
                return self.handle(Event::Key(KeyEvent { modifiers: key.modifiers - KeyModifiers::ALT, ..key }));
            }
            Event::Key(key) => self.key(key),
            Event::Mouse(mouse) => self.mouse(mouse),
            _ => Vec::new(),
        };
        self.clock.touch();
        self.update_all(actions);
        if !self.panes.signals.is_typing() && std::mem::take(&mut self.searches_for_diagram) {
            self.focus = PaneId::Diagram;
        }
    }

    fn key(&mut self, key: KeyEvent) -> Vec<Action> {
        self.message = None;
        if let Some(action) = keys::urgent(key) {
            self.requests.interrupt = action == Action::Quit;
            return vec![action];
        }
        if self.command_line.is_open {
            return Vec::from_iter(self.command_line.key(key, self.debugger.timeline.netlist()).map(Action::Command));
        }
        if let Some(mut overlay) = self.overlay.take() {
            if overlay.key(key) {
                self.overlay = Some(overlay);
                return Vec::new();
            }
            // Errors come unasked, so a key that was meant for the program still reaches it.
            let passes = overlay.is_error || keys::reserved(key).is_some_and(|action| action != Action::Help);
            if !passes || matches!(key.code, KeyCode::Esc | KeyCode::Enter) {
                return Vec::new();
            }
        }
        let is_typing = self.pane(self.focus).0.is_typing();
        if let Some(action) = keys::reserved(key).filter(|_| !is_typing) {
            return vec![action];
        }
        if self.is_with_player() && !self.play_on() {
            return Vec::new();
        }
        let is_for_program = !is_typing && !self.is_with_player();
        let (pane, view) = self.pane(self.focus);
        match pane.key(&view, key) {
            Some(actions) => self.with_reminder(self.focus, actions),
            None => Vec::from_iter(keys::ordinary(key).filter(|_| is_for_program)),
        }
    }

    fn mouse(&mut self, event: MouseEvent) -> Vec<Action> {
        let is_press = matches!(event.kind, MouseEventKind::Down(_));
        if let Some(overlay) = &mut self.overlay {
            overlay.scroll(3 * list::wheel(event).unwrap_or(0));
            self.overlay.take_if(|_| is_press);
            return Vec::new();
        }
        let position = Position::new(event.column, event.row);
        let under = |places: &[(PaneId, Rect)]| places.iter().copied().find(|(_, area)| area.contains(position));
        if is_press {
            (self.message, self.command_line.is_open, self.grabbed) = (None, false, None);
            if let Some((pane, _)) = under(&self.tabs) {
                return vec![Action::Focus(pane)];
            }
        }
        let target = match event.kind {
            MouseEventKind::Drag(_) | MouseEventKind::Up(_) => self.grabbed,
            _ => under(&self.places).map(|(pane, _)| pane),
        };
        let Some(target) = target else { return Vec::new() };
        if is_press && self.playing && target == PaneId::Panel && self.focus != target {
            // The click was aimed at a scan of the past, and must not undo the moves since.
            return vec![Action::Focus(target)];
        }
        if is_press {
            self.searches_for_diagram &= target == PaneId::Signals;
            self.grabbed = Some(target);
            // A board alone takes clicks, and leaves the keys to the cells beside it.
            if target != PaneId::Panel || self.excerpt.is_none() {
                self.focus = target;
            }
        }
        if is_press && self.is_with_player() && !self.play_on() {
            return Vec::new();
        }
        let (pane, view) = self.pane(target);
        let actions = pane.mouse(&view, event);
        if is_press { self.with_reminder(target, actions) } else { actions }
    }

    /// A player has no key for running, so any key or click takes a paused game up. Tells whether that may act too.
    fn play_on(&mut self) -> bool {
        if self.run != RunMode::Paused {
            return true;
        }
        if self.has_just_failed {
            self.say(Tone::Error, "a rule is broken; tab, then w tells why");
            return false;
        }
        let was_aimed_at_the_past = self.debugger.timeline.is_past();
        self.return_to_game();
        !was_aimed_at_the_past
    }

    /// What is done on a paused panel shows only once a scan has run.
    fn with_reminder(&mut self, pane: PaneId, mut actions: Vec<Action>) -> Vec<Action> {
        if pane == PaneId::Panel && self.run == RunMode::Paused && !self.pane(pane).0.is_typing() {
            actions.insert(0, Action::Message(PAUSED.into()));
        }
        actions
    }
}
