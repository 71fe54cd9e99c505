//! Which widget has the keys, and where the cursors of lists, menus and boards are.

use super::{Event, Operator};
use crate::panel::action::Actions;
use crate::panel::{Gesture, Look, Menu, WidgetId, WidgetKind};
use crate::syntax::panel::Key;
use crate::value::Value;

/// Where the focus starts: on a board that keeps the arrows, or on what Enter works anyway, or else on the first.
fn home(look: &Look, controls: &[WidgetId]) -> Option<WidgetId> {
    let find =
        |is_wanted: fn(&WidgetKind) -> bool| controls.iter().find(|&&id| is_wanted(&look.panel.widgets[id].kind));
    find(WidgetKind::keeps_arrows).or(find(|kind| kind.key() == Some(Key::Enter))).or(controls.first()).copied()
}

impl Operator {
    /// The widgets that are there and have not been put away, in order.
    pub fn shown_widgets(&self, look: &Look) -> Vec<WidgetId> {
        let away: Vec<WidgetId> = self.dismissed.iter().flat_map(|&widget| look.present_within(widget)).collect();
        look.present().into_iter().filter(|widget| !away.contains(widget)).collect()
    }

    pub fn focus(&self, look: &Look) -> Option<WidgetId> {
        let controls = self.controls(look);
        self.focused.iter().rev().copied().find(|widget| controls.contains(widget)).or_else(|| home(look, &controls))
    }

    /// Whether the focus has been moved to a control that Enter would work, whoever else wants that key.
    fn focus_claims_enter(&self, look: &Look) -> bool {
        let is_control = |widget: WidgetId| !matches!(look.panel.widgets[widget].kind, WidgetKind::Board(_));
        self.focus(look).is_some_and(|widget| self.focused.contains(&widget) && is_control(widget))
    }

    /// Whether there is a board to play on, and the focus has strayed from it.
    fn has_strayed(&self, look: &Look) -> bool {
        let keeps_arrows = |widget: WidgetId| look.panel.widgets[widget].kind.keeps_arrows();
        self.top_float().is_none()
            && self.controls(look).into_iter().any(keeps_arrows)
            && !self.focus(look).is_some_and(keeps_arrows)
    }

    pub(super) fn return_to_board(&mut self, look: &Look) {
        if self.has_strayed(look) {
            self.focused.retain(|&widget| look.panel.widgets[widget].kind.keeps_arrows());
        }
    }

    fn top_float(&self) -> Option<WidgetId> {
        self.floating.iter().rev().copied().find(|widget| !self.dismissed.contains(widget))
    }

    pub fn give_focus(&mut self, widget: WidgetId) {
        self.focused.retain(|&other| other != widget);
        self.focused.push(widget);
    }

    /// Whether a key means anything to the panel at present.
    pub fn takes(&self, look: &Look, key: Key) -> bool {
        let navigates = match key {
            _ if self.question.is_some() => true,
            Key::Esc => self.top_float().is_some() || self.has_strayed(look),
            Key::Enter | Key::Home | Key::End | Key::Char('[' | ']') => self.focus(look).is_some(),
            _ => key.direction().is_some() && self.focus(look).is_some(),
        };
        navigates || self.binds(look, key)
    }

    /// Whether the panel's file gives the key something to do.
    pub fn binds(&self, look: &Look, key: Key) -> bool {
        self.widget_with_key(look, key).is_some() || self.bound_to(look, key).iter().any(|actions| !actions.is_empty())
    }

    /// The cell under the cursor of a list, menu or board.
    pub fn cursor(&self, look: &Look, widget: WidgetId) -> Option<usize> {
        let (kind, moved) = (&look.panel.widgets[widget].kind, self.cursors.get(&widget).copied());
        let cells = kind.cells()?;
        let on_grid = |value: Value| cells.shape.locate(&[value.as_integer()], false);
        if let WidgetKind::Board(board) = kind {
            let cursor = board.cursor.as_ref()?;
            if let Some(at) = cursor.at {
                return on_grid(look.value(at, 0));
            }
            let kept = cursor.variable.and_then(|variable| on_grid(self.values[variable]));
            return Some(board.settle(look, kept.or(moved).unwrap_or(cursor.start)));
        }
        let visible = look.visible_cells(cells);
        let marked = || visible.iter().copied().find(|&cell| self.is_marked(look, widget, cell));
        moved.filter(|cell| visible.contains(cell)).or_else(marked).or(visible.first().copied())
    }

    pub fn is_marked(&self, look: &Look, widget: WidgetId, cell: usize) -> bool {
        match &look.panel.widgets[widget].kind {
            WidgetKind::Menu(Menu { marked: None, choice: Some((control, first)), .. }) => {
                self.shown(look, control).as_integer() == first + cell as i128
            }
            WidgetKind::Menu(menu) => look.holds(menu.marked, cell),
            WidgetKind::List(list) => look.holds(list.marked, cell),
            _ => false,
        }
    }

    /// Does nothing if the cursor may not rest there.
    pub fn place_cursor(&mut self, look: &Look, widget: WidgetId, cell: usize) {
        if let WidgetKind::Board(board) = &look.panel.widgets[widget].kind {
            let Some(cursor) = board.cursor.as_ref().filter(|_| board.is_stop(look, cell)) else { return };
            if let Some(variable) = cursor.variable {
                let old = self.values[variable];
                self.values[variable] = Value::from_integer(old.ty(), cell as i128).unwrap_or(old);
            }
        }
        self.cursors.insert(widget, cell);
    }

    /// Gives the focus to a floating widget that has appeared, and moves cursors off cells that have gone.
    pub(super) fn follow_widgets(&mut self, look: &Look) {
        let (present, widgets) = (look.present(), &look.panel.widgets);
        let floating: Vec<WidgetId> = present.iter().copied().filter(|&widget| widgets[widget].floats).collect();
        for &widget in &floating {
            if self.floating.contains(&widget) {
                continue;
            }
            let inside = look.present_within(widget);
            self.cursors.retain(|widget, _| !inside.contains(widget));
            let controls: Vec<_> = inside.into_iter().filter(|&widget| widgets[widget].kind.takes_focus()).collect();
            if let Some(first) = home(look, &controls) {
                self.give_focus(first);
            }
        }
        self.dismissed.retain(|widget| floating.contains(widget));
        self.floating = floating;
        self.focused.retain(|widget| present.contains(widget));
        self.typing.take_if(|typing| !present.contains(&typing.widget));
        for &widget in present.iter().filter(|&&widget| matches!(widgets[widget].kind, WidgetKind::Board(_))) {
            if let Some(cell) = self.cursor(look, widget) {
                self.place_cursor(look, widget, cell);
            }
        }
    }

    pub(super) fn widget_with_key(&self, look: &Look, wanted: Key) -> Option<WidgetId> {
        if wanted == Key::Enter && self.focus_claims_enter(look) {
            return None;
        }
        // The last, since what floats or appears later should win.
        self.shown_widgets(look).into_iter().rev().find(|&widget| look.panel.widgets[widget].kind.key() == Some(wanted))
    }

    pub(super) fn bound_to<'a>(&self, look: &Look<'a>, key: Key) -> Vec<&'a Actions> {
        if key == Key::Enter && self.focus_claims_enter(look) {
            return Vec::new();
        }
        let shown = self.shown_widgets(look);
        let bindings = look.panel.keys.iter().filter(|bound| bound.keys.contains(&key) && shown.contains(&bound.owner));
        bindings.map(|bound| &bound.actions).collect()
    }

    /// Gives a key to the widget that has the focus. It may stand for another event.
    pub(super) fn navigate(&mut self, look: &Look, key: Key) -> Option<Event> {
        if key == Key::Esc {
            self.return_to_board(look);
            self.dismissed.extend(self.top_float());
            return None;
        }
        let widget = self.focus(look)?;
        let kind = &look.panel.widgets[widget].kind;
        let range = kind.control().and_then(|control| control.range);
        match (key, kind) {
            (Key::Char('['), _) => self.move_focus(look, widget, -1),
            (Key::Char(']'), _) => self.move_focus(look, widget, 1),
            (Key::Enter, WidgetKind::List(_) | WidgetKind::Menu(_) | WidgetKind::Board(_)) => {
                let cell = self.cursor(look, widget)?;
                return Some(Event::Cell { widget, gesture: Gesture::Click, cell, from: cell });
            }
            (Key::Enter, _) => return Some(Event::Activate(widget)),
            (Key::Left, WidgetKind::Number(_) | WidgetKind::Slider(_)) => return Some(Event::Step(widget, -1)),
            (Key::Right, WidgetKind::Number(_) | WidgetKind::Slider(_)) => return Some(Event::Step(widget, 1)),
            (Key::Home, WidgetKind::Number(_) | WidgetKind::Slider(_)) => return Some(Event::Set(widget, range?[0])),
            (Key::End, WidgetKind::Number(_) | WidgetKind::Slider(_)) => return Some(Event::Set(widget, range?[1])),
            _ => self.take_arrow(look, widget, key.direction()?),
        }
        None
    }

    /// A board keeps the arrows. Anything else passes the focus on when its cursor can go no further.
    fn take_arrow(&mut self, look: &Look, widget: WidgetId, (across, down): (i32, i32)) {
        let (kind, cursor) = (&look.panel.widgets[widget].kind, self.cursor(look, widget));
        let steps = match kind {
            WidgetKind::Board(board) if down == 0 || kind.keeps_arrows() => {
                if let Some(cell) = cursor.and_then(|cursor| board.step(look, cursor, (across, down))) {
                    self.place_cursor(look, widget, cell);
                }
                return;
            }
            WidgetKind::List(_) => down,
            WidgetKind::Menu(menu) => across + down * menu.columns.unwrap_or(0) as i32,
            _ => 0,
        };
        let visible = kind.cells().filter(|_| steps != 0).map(|cells| look.visible_cells(cells)).unwrap_or_default();
        let place = visible.iter().position(|&cell| Some(cell) == cursor);
        match place.and_then(|place| visible.get(place.checked_add_signed(steps as isize)?)) {
            Some(&cell) => self.place_cursor(look, widget, cell),
            None => self.move_focus(look, widget, across + down),
        }
    }

    fn move_focus(&mut self, look: &Look, from: WidgetId, by: i32) {
        let mut controls = self.controls(look);
        // The focus stays inside a floating widget, since what is under it may be hidden.
        let inside = self.floating.iter().rev().map(|&top| look.present_within(top)).find(|all| all.contains(&from));
        controls.retain(|widget| inside.as_ref().is_none_or(|inside| inside.contains(widget)));
        if let Some(place) = controls.iter().position(|&widget| widget == from) {
            self.give_focus(controls[(place as i32 + by).rem_euclid(controls.len() as i32) as usize]);
        }
    }

    fn controls(&self, look: &Look) -> Vec<WidgetId> {
        self.shown_widgets(look).into_iter().filter(|&widget| look.panel.widgets[widget].kind.takes_focus()).collect()
    }
}
