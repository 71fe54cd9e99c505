//! A cursor in a list that is taller than its pane.

use crossterm::event::{KeyCode, KeyEvent, MouseButton, MouseEvent, MouseEventKind};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::keys;
use super::theme::Theme;

/// Rows for one notch of the wheel.
const NOTCH: isize = 3;

#[derive(Default)]
pub struct List {
    pub cursor: usize,
    top: usize,
    len: usize,
    area: Rect,
}

impl List {
    /// Scrolls to the cursor, and gives each row in sight with its line of `area`.
    pub fn lay_out(&mut self, len: usize, area: Rect) -> impl Iterator<Item = (usize, Rect)> + use<> {
        (self.len, self.area) = (len, area);
        self.move_by(0);
        let height = usize::from(area.height.max(1));
        self.top =
            self.top.min(len.saturating_sub(height)).clamp((self.cursor + 1).saturating_sub(height), self.cursor);
        (self.top..len).zip(area.rows())
    }

    /// For keys that come before the list is drawn again.
    pub fn set_len(&mut self, len: usize) {
        self.len = len;
        self.move_by(0);
    }

    pub fn move_by(&mut self, rows: isize) {
        self.cursor = self.cursor.saturating_add_signed(rows).min(self.len.saturating_sub(1));
    }

    /// Tells whether the key was one that moves up or down.
    pub fn key(&mut self, key: KeyEvent) -> bool {
        let page = self.area.height.max(1) as isize;
        let rows = match (key.code, keys::direction(key)) {
            (_, Some((rows, 0))) => rows,
            (KeyCode::PageUp, _) => -page,
            (KeyCode::PageDown, _) => page,
            (KeyCode::Home, _) => isize::MIN,
            (KeyCode::End, _) => isize::MAX,
            _ => return false,
        };
        self.move_by(rows);
        true
    }

    /// Scrolls or selects. For a click on a row, tells whether it had been selected already.
    pub fn mouse(&mut self, event: MouseEvent) -> Option<bool> {
        if let Some(rows) = wheel(event) {
            self.top = self.top.saturating_add_signed(rows * NOTCH);
            self.move_by(rows * NOTCH);
        }
        let row = self.top + usize::from(event.row.checked_sub(self.area.y)?);
        let is_on_row = row < self.len && self.area.contains((event.column, event.row).into());
        (is_click(event) && is_on_row).then(|| std::mem::replace(&mut self.cursor, row) == row)
    }

    pub fn highlight(&self, buffer: &mut Buffer, theme: Theme, focused: bool, columns: u16) {
        let line = self.area.rows().nth(self.cursor - self.top).filter(|_| self.len > 0).unwrap_or_default();
        buffer.set_style(Rect { width: columns.min(line.width), ..line }, theme.selected(focused));
    }
}

pub fn is_click(event: MouseEvent) -> bool {
    event.kind == MouseEventKind::Down(MouseButton::Left)
}

/// -1 for up, 1 for down.
pub fn wheel(event: MouseEvent) -> Option<isize> {
    match event.kind {
        MouseEventKind::ScrollUp => Some(-1),
        MouseEventKind::ScrollDown => Some(1),
        _ => None,
    }
}
