//! The keyboard: typing, scrolling by pages, and the keys that go to the queue.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::PanelPane;
use crate::panel::{ACROSS, DOWN, Event, Look, WidgetKind};
use crate::syntax::panel::Key;
use crate::tui::action::Action;
use crate::tui::pane::{Hint, View};

fn panel_key(event: KeyEvent) -> Option<Key> {
    Some(match event.code {
        KeyCode::Char(character) => Key::character(character),
        KeyCode::F(number) => Key::Function(number),
        KeyCode::Up => Key::Up,
        KeyCode::Down => Key::Down,
        KeyCode::Left => Key::Left,
        KeyCode::Right => Key::Right,
        KeyCode::Enter => Key::Enter,
        KeyCode::Esc => Key::Esc,
        KeyCode::Backspace => Key::Backspace,
        KeyCode::Delete => Key::Delete,
        KeyCode::Insert => Key::Insert,
        KeyCode::Home => Key::Home,
        KeyCode::End => Key::End,
        KeyCode::PageUp => Key::PageUp,
        KeyCode::PageDown => Key::PageDown,
        _ => return None,
    })
}

fn legend(look: &Look) -> Vec<Hint> {
    let names = |keys: Vec<Key>| keys.iter().map(Key::to_string).collect::<Vec<_>>().join(" ");
    look.legend().into_iter().map(|(keys, label)| (names(keys), label)).collect()
}

impl PanelPane {
    pub(super) fn take_key(&mut self, view: &View, event: KeyEvent) -> Option<Vec<Action>> {
        // Some keyboards type characters with both held.
        if event.modifiers.contains(KeyModifiers::CONTROL) != event.modifiers.contains(KeyModifiers::ALT) {
            return None;
        }
        if self.operator.is_typing() {
            return Some(self.type_key(view, event.code));
        }
        let key = panel_key(event)?;
        // What waits in the queue may yet start typing, or ask a question.
        if let Some(character) = event.code.as_char().filter(|character| character.is_alphanumeric())
            && view.running
            && self.operator.has_waiting_events()
        {
            return Some(self.send(view, Event::Character(character)));
        }
        let is_free = self.operator.question().is_none() && !self.operator.binds(&self.look(view), key);
        if is_free && self.scroll_by_key(view, key) {
            return Some(Vec::new());
        }
        self.operator.takes(&self.look(view), key).then(|| self.send(view, Event::Key(key)))
    }

    fn type_key(&mut self, view: &View, code: KeyCode) -> Vec<Action> {
        match code {
            KeyCode::Char(character) => self.operator.type_character(Some(character)),
            KeyCode::Backspace => self.operator.type_character(None),
            KeyCode::Esc => self.operator.cancel_typing(),
            KeyCode::Enter | KeyCode::Tab | KeyCode::Up | KeyCode::Down => return self.finish_typing(view),
            _ => {}
        }
        Vec::new()
    }

    pub(super) fn finish_typing(&mut self, view: &View) -> Vec<Action> {
        let effects = self.operator.finish_typing(&self.panel, view.runtime, view.running);
        self.carry_out(effects)
    }

    /// Whether the key is one that scrolls. A board's or list's cursor goes along with it.
    fn scroll_by_key(&mut self, view: &View, key: Key) -> bool {
        let look = self.operator.look(&self.panel, view.runtime);
        let focus = self.operator.focus(&look);
        let is_stepped =
            |id: usize| matches!(self.panel.widgets[id].kind, WidgetKind::Number(_) | WidgetKind::Slider(_));
        let (along, way) = match key {
            Key::PageUp | Key::PageDown => (DOWN, if key == Key::PageUp { -1 } else { 1 }),
            Key::Home | Key::End if !focus.is_some_and(is_stepped) => (ACROSS, if key == Key::Home { -1 } else { 1 }),
            // With nothing to focus, the arrows are free to scroll.
            _ => {
                return key
                    .direction()
                    .filter(|_| focus.is_none())
                    .is_some_and(|(x, y)| self.page.move_by([x, y]) != [0, 0]);
            }
        };
        let own = focus.and_then(|id| Some((id, self.scrolls.get_mut(&id).filter(|scroll| scroll.can_move(along))?)));
        let Some((id, scroll)) = own else {
            self.page.turn(along, way);
            return true;
        };
        let moved = scroll.turn(along, way);
        let cursor = self.operator.cursor(&look, id);
        let target = match &self.panel.widgets[id].kind {
            WidgetKind::Board(board) => cursor.and_then(|cursor| board.cell_at_offset(&look, cursor, moved)),
            kind => kind.cells().and_then(|cells| {
                let visible = look.visible_cells(cells);
                let place = visible.iter().position(|&cell| Some(cell) == cursor)?;
                visible.get(place.saturating_add_signed(moved[DOWN] as isize)).or(visible.last()).copied()
            }),
        };
        target.into_iter().for_each(|cell| self.operator.place_cursor(&look, id, cell));
        true
    }

    /// The panel's own help, and its keys.
    pub fn help(&self, view: &View) -> (Option<String>, Vec<Hint>) {
        let look = self.look(view);
        let (mut keys, on_widgets) = (legend(&look), self.operator.shown_widgets(&look));
        for kind in on_widgets.into_iter().map(|id| &self.panel.widgets[id].kind) {
            let label = if let WidgetKind::Button { label, .. } = kind { Some(label) } else { kind.label() };
            keys.extend(kind.key().zip(label).map(|(key, label)| (key.to_string(), look.text(label, 0))));
        }
        (self.panel.help.as_ref().map(|help| look.text(help, 0)), keys)
    }

    pub(super) fn key_hints(&self, view: &View) -> Vec<Hint> {
        let hint = |(key, label): (&str, &str)| (key.to_string(), label.to_string());
        if self.operator.is_typing() {
            return [("enter", "done"), ("esc", "cancel")].map(hint).into();
        }
        if self.operator.question().is_some() {
            return [("y", "yes"), ("esc", "no")].map(hint).into();
        }
        let look = self.look(view);
        let mut hints = Vec::new();
        if !view.running && self.operator.is_held_up(view.runtime) {
            hints.push(hint((".", "step, to let the diagram see the panel")));
        }
        let shown = self.operator.shown_widgets(&look);
        let kinds = || shown.iter().map(|&id| &self.panel.widgets[id].kind);
        if !kinds().any(|kind| matches!(kind, WidgetKind::Legend { .. })) {
            hints.extend(legend(&look));
        }
        let own: &[(&str, &str)] = match self.operator.focus(&look).map(|id| &self.panel.widgets[id].kind) {
            Some(WidgetKind::Button { .. }) => &[("enter", "press")],
            Some(WidgetKind::Switch { .. }) => &[("enter", "flip")],
            Some(WidgetKind::Number(_) | WidgetKind::Slider(_)) => &[("←→", "adjust"), ("enter", "type")],
            Some(WidgetKind::Field { .. }) => &[("enter", "type")],
            Some(WidgetKind::Menu(_)) => &[("enter", "choose")],
            _ => &[],
        };
        hints.extend(own.iter().copied().map(hint));
        if kinds().filter(|kind| kind.takes_focus()).count() > 1 {
            hints.push(hint(("[ ]", "focus")));
        }
        hints
    }
}
