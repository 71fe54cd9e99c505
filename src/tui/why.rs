//! The Why pane: an explanation as a tree, with the way to its cause open.

use std::time::Duration;

use crossterm::event::{KeyCode, KeyEvent, MouseEvent};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::action::Action;
use super::keys;
use super::list::List;
use super::pane::{Hint, Pane, View, hints};
use super::selection::Selection;
use super::theme::{self, put};
use crate::debugger::{Inquiry, Reason, ReasonKind, Timeline};

/// An answer that comes within this time is shown at once, and any other when it comes.
const PATIENCE: Duration = Duration::from_millis(60);

pub struct WhyPane {
    inquiry: Inquiry,
    /// Those that show the way to the cause, or else all that was open at first.
    pub first_rows: usize,
    list: List,
}

impl WhyPane {
    pub fn new(inquiry: Inquiry) -> WhyPane {
        let mut pane = WhyPane { inquiry, first_rows: 0, list: List::default() };
        pane.collect(PATIENCE);
        pane
    }

    pub fn is_searching(&self) -> bool {
        self.inquiry.is_searching()
    }

    /// Tells whether an answer has come.
    pub fn collect(&mut self, patience: Duration) -> bool {
        let has_come = self.inquiry.collect(patience);
        if has_come && self.first_rows == 0 {
            let (rows, cause) = (self.inquiry.why.rows(), self.inquiry.why.cause);
            self.first_rows = rows.iter().position(|&(row, _)| Some(row) == cause).unwrap_or(rows.len()) + 2;
        }
        has_come
    }

    pub fn open(&mut self, timeline: &Timeline, reason: usize) {
        self.inquiry.open(timeline, reason);
        self.collect(PATIENCE);
    }

    fn current(&self) -> usize {
        self.inquiry.why.rows().get(self.list.cursor).map_or(0, |&(reason, _)| reason)
    }

    fn select(&mut self, reason: usize) {
        self.list.cursor =
            self.inquiry.why.rows().iter().position(|&(row, _)| row == reason).unwrap_or(self.list.cursor);
    }

    /// Takes the other panes to the selected signal, in its scan.
    fn visit(&self, view: &View) -> Vec<Action> {
        let scan = self.inquiry.why.reasons[self.current()].scan;
        [Action::Goto(scan)].into_iter().chain(self.selected(view).map(Action::Reveal)).collect()
    }

    fn draw_reason(&self, view: &View, reason: &Reason, indent: u16, line: Rect, buffer: &mut Buffer) {
        let theme = view.theme;
        let marker = match &reason.children {
            Some(children) if children.is_empty() => "· ",
            _ if reason.is_open => "▾ ",
            _ => "▸ ",
        };
        let value_style = if reason.changed { theme.changed() } else { theme.value(reason.value) };
        let remark_style = if matches!(reason.kind, ReasonKind::Delay(_)) { theme.delayed() } else { theme.warning() };
        let gap = |mark: &str, text: &str| if text.is_empty() { String::new() } else { format!("  {mark}{text}") };
        let pieces = [
            (marker.into(), if reason.on_trail { theme.accent() } else { theme.faint() }),
            (reason.label.clone(), if reason.on_trail { theme.heading() } else { Style::new() }),
            (" = ".into(), theme.faint()),
            (reason.value.to_string(), value_style),
            (gap("", &reason.expected), theme.error()),
            (gap("← ", &reason.formula), theme.faint()),
            (gap("", &reason.remark), remark_style),
        ];
        pieces.iter().fold(line.x + indent, |x, (text, style)| put(buffer, x, line.y, line.right(), text, *style));
    }
}

impl Pane for WhyPane {
    fn title(&self, _: &View) -> String {
        let why = &self.inquiry.why;
        let gave_up = why.gave_up_at.map(|scan| format!("the search gave up at scan {scan}"));
        match (why.cause.map(|cause| &why.reasons[cause]), gave_up) {
            _ if self.is_searching() => "Why: searching…".into(),
            (Some(Reason { label, value, kind: ReasonKind::Outside(Some(scan)), .. }), gave_up) => {
                let doubt = gave_up.map(|text| format!(", but {text}")).unwrap_or_default();
                format!("Why: it goes back to {label} = {value} in scan {scan}{doubt}")
            }
            (_, Some(gave_up)) => format!("Why: no cause is found, as {gave_up}"),
            (_, None) => "Why: no set or force leads to it".into(),
        }
    }

    fn draw(&mut self, view: &View, area: Rect, buffer: &mut Buffer) {
        let rows = self.inquiry.why.rows();
        let lines: Vec<(usize, Rect)> = self.list.lay_out(rows.len(), area).collect();
        // A long way back would run off the side, so depth is counted from the least in sight.
        let least = lines.iter().map(|&(row, _)| rows[row].1).min().unwrap_or(0);
        let gutter = theme::width(&format!(" scan {} ", self.inquiry.why.reasons[0].scan)) as u16;
        let mut above = None;
        for (row, line) in lines {
            let (reason, depth) = (&self.inquiry.why.reasons[rows[row].0], rows[row].1);
            if above.replace(reason.scan) != Some(reason.scan) {
                put(buffer, line.x + 1, line.y, line.right(), &format!("scan {}", reason.scan), view.theme.delayed());
            }
            let indent = gutter + (depth - least).min(usize::from(area.width / 3)) as u16;
            self.draw_reason(view, reason, indent, line, buffer);
        }
        self.list.highlight(buffer, view.theme, view.focused, area.width);
    }

    fn key(&mut self, view: &View, key: KeyEvent) -> Option<Vec<Action>> {
        let current = self.current();
        self.list.set_len(self.inquiry.why.rows().len());
        let Reason { is_open, parent, .. } = self.inquiry.why.reasons[current];
        match (key.code, keys::direction(key)) {
            (_, Some((0, 1))) if is_open => self.list.move_by(1),
            (_, Some((0, 1))) => return Some(vec![Action::Explain(current)]),
            (_, Some((0, _))) if is_open => self.inquiry.why.reasons[current].is_open = false,
            (_, Some((0, _))) => self.select(parent.unwrap_or(0)),
            (KeyCode::Char('c'), _) => self.select(self.inquiry.why.cause?),
            (KeyCode::Enter, _) => return Some([vec![Action::Explain(current)], self.visit(view)].concat()),
            _ => self.list.key(key).then_some(())?,
        }
        Some(Vec::new())
    }

    fn mouse(&mut self, view: &View, event: MouseEvent) -> Vec<Action> {
        match self.list.mouse(event) {
            Some(true) if self.inquiry.why.reasons[self.current()].is_open => {
                let current = self.current();
                self.inquiry.why.reasons[current].is_open = false;
                Vec::new()
            }
            Some(true) => vec![Action::Explain(self.current())],
            Some(false) => self.visit(view),
            None => Vec::new(),
        }
    }

    fn selected(&self, _: &View) -> Option<Selection> {
        let reason = &self.inquiry.why.reasons[self.current()];
        Some(Selection { signal: reason.signal?, cell: reason.place.1 })
    }

    fn hints(&self, _: &View) -> Vec<Hint> {
        hints(&[("enter", "go there"), ("esc", "close"), ("c", "cause"), ("→ ←", "open, fold")])
    }
}
