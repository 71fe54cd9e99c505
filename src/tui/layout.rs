//! Shares the screen among the panes.

use ratatui::layout::{Constraint, Layout, Rect};

use super::action::PaneId;

/// Below this, only the focused pane is shown.
const SMALLEST_SHARED: (u16, u16) = (60, 14);
/// What the diagram must be left with for the panel to stand beside it.
const ROOM_FOR_DIAGRAM: u16 = 78;
const ROOM_FOR_SIGNALS: u16 = 10;
const FRAME: u16 = 2;

pub struct Wishes {
    pub focus: PaneId,
    /// The focused pane is to be alone.
    pub alone: bool,
    pub waves: usize,
    /// The rows that an explanation would like, if there is one.
    pub explaining: Option<usize>,
    /// Columns and rows.
    pub panel: (u16, u16),
}

/// The panes in sight, each with its frame.
pub fn arrange(body: Rect, wishes: &Wishes) -> Vec<(PaneId, Rect)> {
    let (panel_width, panel_height) = (wishes.panel.0.saturating_add(FRAME), wishes.panel.1.saturating_add(FRAME));
    let has_room_for_panel = body.width.saturating_sub(panel_width.max(40)) >= ROOM_FOR_DIAGRAM
        && body.height.saturating_sub(panel_height) >= ROOM_FOR_SIGNALS;
    let is_small = body.width < SMALLEST_SHARED.0 || body.height < SMALLEST_SHARED.1;
    if wishes.alone || is_small || (wishes.focus == PaneId::Panel && !has_room_for_panel) {
        return vec![(wishes.focus, body)];
    }
    let (lower, lower_height) = match wishes.explaining {
        Some(rows) => (PaneId::Why, (rows.min(99) as u16 + FRAME).clamp(body.height / 3, body.height * 2 / 3)),
        None => (PaneId::Waves, (wishes.waves.clamp(1, 99) as u16 + 1 + FRAME).min(body.height / 4 + 1)),
    };
    if has_room_for_panel {
        let [left, right] = beside(body, panel_width.max(40));
        let [diagram, below] = above(left, lower_height);
        let [panel, signals] = above(right, right.height - panel_height);
        return vec![(PaneId::Diagram, diagram), (PaneId::Signals, signals), (lower, below), (PaneId::Panel, panel)];
    }
    let [upper, below] = above(body, lower_height);
    let [diagram, signals] = beside(upper, (body.width / 4 + 4).min(44));
    vec![(PaneId::Diagram, diagram), (PaneId::Signals, signals), (lower, below)]
}

fn beside(area: Rect, right: u16) -> [Rect; 2] {
    Layout::horizontal([Constraint::Fill(1), Constraint::Length(right)]).areas(area)
}

fn above(area: Rect, bottom: u16) -> [Rect; 2] {
    Layout::vertical([Constraint::Fill(1), Constraint::Length(bottom)]).areas(area)
}
