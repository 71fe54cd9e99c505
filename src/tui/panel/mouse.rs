//! The mouse: clicks, drags and the wheel.

use crossterm::event::{KeyModifiers, MouseButton, MouseEvent, MouseEventKind};

use super::PanelPane;
use super::canvas::Hit;
use crate::panel::{ACROSS, Area, DOWN, Event, Gesture, WidgetId, WidgetKind};
use crate::syntax::panel::Key;
use crate::tui::action::Action;
use crate::tui::pane::View;

/// How far one notch of the wheel scrolls, across and down.
const NOTCH: [i32; 2] = [6, 2];

/// What the left button went down on.
#[derive(Clone, Copy)]
pub enum Held {
    Track(WidgetId, Area),
    Cell { widget: WidgetId, from: usize, last: usize },
}

impl PanelPane {
    pub(super) fn take_mouse(&mut self, view: &View, event: MouseEvent) -> Vec<Action> {
        let point = [event.column.into(), event.row.into()];
        let hit = self.hits.iter().rev().find(|(area, _)| area.contains(point)).copied();
        let upright = if event.modifiers.contains(KeyModifiers::SHIFT) { ACROSS } else { DOWN };
        let mut actions = Vec::new();
        let events = match (event.kind, hit) {
            (MouseEventKind::Down(MouseButton::Left), _) => {
                actions = self.finish_typing(view);
                self.operator.cancel_typing();
                self.held = None;
                hit.and_then(|hit| self.press(point, hit)).into_iter().collect()
            }
            (MouseEventKind::Down(MouseButton::Right), Some((_, Hit::Cell(widget, cell)))) => {
                vec![Event::Cell { widget, gesture: Gesture::RightClick, cell, from: cell }]
            }
            (MouseEventKind::Drag(MouseButton::Left), _) => self.drag(point, hit.map(|(_, hit)| hit)),
            (MouseEventKind::Up(MouseButton::Left), _) => match (self.held.take(), hit) {
                (Some(Held::Cell { widget, from, .. }), Some((_, Hit::Cell(over, cell))))
                    if over == widget && cell != from =>
                {
                    self.gesture(widget, Gesture::Drop, from, [cell])
                }
                _ => Vec::new(),
            },
            (MouseEventKind::ScrollUp, _) => self.wheel(view, point, upright, -1),
            (MouseEventKind::ScrollDown, _) => self.wheel(view, point, upright, 1),
            (MouseEventKind::ScrollLeft, _) => self.wheel(view, point, ACROSS, -1),
            (MouseEventKind::ScrollRight, _) => self.wheel(view, point, ACROSS, 1),
            _ => Vec::new(),
        };
        actions.extend(events.into_iter().flat_map(|event| self.send(view, event)));
        actions
    }

    fn press(&mut self, point: [i32; 2], (area, hit): (Area, Hit)) -> Option<Event> {
        let (widget, event) = match hit {
            Hit::Cover => return None,
            Hit::Answer(yes) => return Some(Event::Key(if yes { Key::YES } else { Key::Esc })),
            Hit::Key(key) => return Some(Event::Key(key)),
            Hit::Activate(widget) => (widget, Event::Activate(widget)),
            Hit::Step(widget, steps) => (widget, Event::Step(widget, steps)),
            Hit::Track(widget) => {
                self.held = Some(Held::Track(widget, area));
                (widget, self.slide(widget, area, point)?)
            }
            Hit::Cell(widget, cell) => {
                self.held = Some(Held::Cell { widget, from: cell, last: cell });
                (widget, Event::Cell { widget, gesture: Gesture::Click, cell, from: cell })
            }
        };
        // Where there is a board to play on, a click on a button should not take the arrows away from it.
        let kind = &self.panel.widgets[widget].kind;
        let uses_arrows = matches!(kind, WidgetKind::Board(_) | WidgetKind::Number(_) | WidgetKind::Slider(_));
        if uses_arrows || !self.panel.widgets.iter().any(|widget| widget.kind.keeps_arrows()) {
            self.operator.give_focus(widget);
        }
        Some(event)
    }

    fn slide(&self, widget: WidgetId, track: Area, point: [i32; 2]) -> Option<Event> {
        let fraction = f64::from(point[ACROSS] - track.at[ACROSS]) / f64::from((track.size[ACROSS] - 1).max(1));
        Some(Event::Set(widget, self.panel.widgets[widget].kind.control()?.at_fraction(fraction.clamp(0.0, 1.0))))
    }

    fn drag(&mut self, point: [i32; 2], hit: Option<Hit>) -> Vec<Event> {
        match (self.held, hit) {
            (Some(Held::Track(widget, track)), _) => self.slide(widget, track, point).into_iter().collect(),
            (Some(Held::Cell { widget, from, last }), Some(Hit::Cell(over, cell)))
                if over == widget && cell != last =>
            {
                self.held = Some(Held::Cell { widget, from, last: cell });
                match &self.panel.widgets[widget].kind {
                    WidgetKind::Board(board) => self.gesture(widget, Gesture::Drag, from, board.path(last, cell)),
                    _ => Vec::new(),
                }
            }
            _ => Vec::new(),
        }
    }

    /// An event for each cell, if the widget is a board that has a use for them.
    fn gesture(
        &self,
        widget: WidgetId,
        gesture: Gesture,
        from: usize,
        cells: impl IntoIterator<Item = usize>,
    ) -> Vec<Event> {
        let is_used =
            matches!(&self.panel.widgets[widget].kind, WidgetKind::Board(board) if !board.actions(gesture).is_empty());
        cells.into_iter().filter(|_| is_used).map(|cell| Event::Cell { widget, gesture, cell, from }).collect()
    }

    /// Scrolls the list or board under the mouse, or else the panel. It gives no events.
    fn wheel(&mut self, view: &View, point: [i32; 2], along: usize, way: i32) -> Vec<Event> {
        let shown = self.operator.shown_widgets(&self.look(view));
        let under = self.scrolls.iter_mut().filter(|(id, scroll)| shown.contains(id) && scroll.window.contains(point));
        let innermost = under.filter(|(_, scroll)| scroll.can_move(along)).max_by_key(|(id, _)| **id);
        let mut by = [0, 0];
        by[along] = way * NOTCH[along];
        innermost.map_or(&mut self.page, |(_, scroll)| scroll).move_by(by);
        Vec::new()
    }
}
