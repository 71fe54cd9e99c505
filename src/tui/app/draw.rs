//! Draws a frame: the status line, the panes in their frames, and the bottom line.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Paragraph, Widget, Wrap};

use super::{App, Message, Panes, RunMode, Tone, view};
use crate::runtime::Change;
use crate::tui::action::PaneId;
use crate::tui::layout::{Arrangement, Wishes, arrange};
use crate::tui::pane::{Hint, hints};
use crate::tui::selection::Selection;
use crate::tui::theme::{self, Theme, put};

const MAX_MESSAGE_LINES: usize = 4;
/// Of the events for the next scan, this many are shown as waiting.
const MAX_PENDING: usize = 256;

impl App {
    /// Gives the place of the cursor, if it is to be seen.
    pub fn draw(&mut self, buffer: &mut Buffer) -> Option<Position> {
        let screen = buffer.area;
        let (top, bottom) = (screen.rows().next()?, screen.rows().next_back().filter(|line| !line.is_empty())?);
        let body = Rect { y: screen.y + 1, height: screen.height.saturating_sub(2), ..screen };
        self.note_pending();
        let frames = self.arrange(body);
        let is_bare = matches!(frames[..], [(PaneId::Panel, _)]) || body.height < 5;
        self.places = frames.into_iter().map(|(id, area)| (id, self.draw_pane(id, area, is_bare, buffer))).collect();
        self.draw_status(top, buffer);
        if let Some(overlay) = &mut self.overlay {
            overlay.draw(self.theme, body, buffer);
        }
        if self.command_line.is_open {
            Clear.render(bottom, buffer);
            return Some(self.command_line.draw(self.theme, bottom, buffer));
        }
        match &self.message {
            _ if screen.height == 1 => {}
            Some(message) => message.draw(self.theme, body.union(bottom), buffer),
            None => self.draw_hints(bottom, buffer),
        }
        None
    }

    fn arrange(&mut self, body: Rect) -> Vec<(PaneId, Rect)> {
        let (view, Panes { diagram, panel, why, .. }) =
            (view(&self.debugger, self.theme, true, self.run), &mut self.panes);
        let alone = self.zoomed || (self.playing && self.focus == PaneId::Panel);
        if !alone {
            let size = panel.size(&view);
            self.panel_size = (self.panel_size.0.max(size.0), self.panel_size.1.max(size.1));
        }
        let grid = diagram.macro_grid(view.netlist()).filter(|_| !alone || self.focus == PaneId::Diagram);
        let cells = grid.and_then(|grid| diagram.follow_board(&view, panel.sketch(&view, grid)));
        let excerpts = grid.filter(|_| cells.is_some()).map(|grid| panel.excerpts(&view, grid)).unwrap_or_default();
        let wishes = Wishes {
            focus: self.focus,
            alone,
            waves: self.debugger.waves.len(),
            keeps_waves: self.keeps_waves,
            explaining: why.as_ref().map(|pane| pane.first_rows),
            panel: self.panel_size,
            cells,
            boards: &excerpts.iter().map(|excerpt| excerpt.size).collect::<Vec<_>>(),
        };
        let Arrangement { frames, board } = arrange(body, &wishes);
        self.excerpt = board.map(|board| excerpts[board]);
        frames
    }

    fn note_pending(&mut self) {
        let timeline = &self.debugger.timeline;
        let events =
            timeline.events_at(timeline.scan() + 1).filter(|event| !matches!(event.change, Change::Unforce(_)));
        let pending = events.filter(|_| self.run == RunMode::Paused).take(MAX_PENDING).map(|event| {
            (
                Selection { signal: event.signal(timeline.netlist()), cell: event.cell() },
                event.value(timeline.netlist()),
            )
        });
        self.panes.signals.pending = pending.collect();
    }

    /// Gives the area inside the frame.
    fn draw_pane(&mut self, id: PaneId, area: Rect, is_bare: bool, buffer: &mut Buffer) -> Rect {
        let inner = if is_bare { area } else { Block::bordered().inner(area) };
        let (excerpt, is_playing) = (self.excerpt.filter(|_| id == PaneId::Panel), self.playing);
        if let Some(excerpt) = excerpt {
            self.panes.panel.draw_excerpt(&view(&self.debugger, self.theme, false, self.run), excerpt, inner, buffer);
        }
        let (pane, view) = self.pane(id);
        if !inner.is_empty() && excerpt.is_none() {
            pane.draw(&view, inner, buffer);
        }
        if !is_bare {
            let (theme, title) = (view.theme, if excerpt.is_some() { "Board".into() } else { pane.title(&view) });
            let title = format!(" {} ", theme::fit(&title, area.width.saturating_sub(4).into()));
            let (kind, edge, name) = match view.focused {
                true => (BorderType::Thick, theme.accent(), theme.accent()),
                false => (BorderType::Plain, theme.outline(), theme.heading().not_dim().fg(Color::Reset)),
            };
            let footer =
                if excerpt.is_some() && !is_playing { Some("click it, then step".into()) } else { pane.footer(&view) };
            let footer = footer.map(|text| format!(" {} ", theme::safe(&text))).unwrap_or_default();
            let footer = Span::styled(footer, theme.outline().not_bold());
            Block::bordered()
                .border_type(kind)
                .border_style(edge)
                .title(Span::styled(title, name))
                .title_bottom(Line::from(footer).right_aligned())
                .render(area, buffer);
        }
        inner
    }

    /// As many keys as fit, in the order of their use, and always those for the help and the way out.
    fn draw_hints(&mut self, line: Rect, buffer: &mut Buffer) {
        let (on_panel, is_paused, theme) = (self.focus == PaneId::Panel, self.run == RunMode::Paused, self.theme);
        let (is_player, way_out) = (self.is_with_player(), if self.is_from_launcher { "back" } else { "quit" });
        let way_back = hints(&[("4", "back to the game")][..usize::from(self.playing)]);
        let (pane, view) = self.pane(self.focus);
        let own = pane.hints(&view);
        let (first, rest) = own.split_at(own.len().min(1));
        let stepping = match is_paused {
            true => hints(&[("space", "run"), (".", "step"), (",", "back")]),
            false => hints(&[("space", "pause"), ("+ -", "speed")]),
        };
        let last = hints(&[(":", "command"), ("?", "help"), ("q", way_out)]);
        let (wanted, last) = match () {
            () if pane.is_typing() => (own, &last[3..]),
            () if is_player => ([own, hints(&[("tab", "see inside")])].concat(), &last[1..]),
            () if on_panel => ([&stepping[..], &hints(&[("tab", "diagram")]), &own].concat(), &last[..]),
            () => {
                let more = hints(&[("tab", "pane"), ("b", "break"), ("z", "zoom")]);
                (
                    [&stepping[..], &way_back, first, &hints(&[("f", "force"), ("w", "why")]), rest, &more].concat(),
                    &last[..],
                )
            }
        };
        let gap = if line.width > 100 { 3 } else { 2 };
        let size = |(key, label): &Hint| theme::width(key) + 1 + theme::width(label) + gap;
        let mut room = (usize::from(line.width) + gap).saturating_sub(last.iter().map(size).sum());
        let fitting = wanted.iter().take_while(|hint| room.checked_sub(size(hint)).map(|left| room = left).is_some());
        let shown: Vec<&Hint> = fitting.chain(last).collect();
        shown.iter().fold(line.x + u16::from(room > 0), |x, (key, label)| {
            let x = put(buffer, x, line.y, line.right(), key, theme.accent());
            put(buffer, x + 1, line.y, line.right(), label, Style::new()) + gap as u16
        });
    }
}

impl Message {
    /// At the bottom of `area`, on as many lines as it needs.
    fn draw(&self, theme: Theme, area: Rect, buffer: &mut Buffer) {
        let (mark, style) = match self.tone {
            Tone::Plain => ("", Style::new()),
            Tone::Success => ("✓ ", theme.on().bold()),
            Tone::Warning => ("● ", theme.warning()),
            Tone::Error => ("✗ ", theme.error()),
        };
        let text = format!(" {mark}{}", self.text.split_whitespace().collect::<Vec<_>>().join(" "));
        let (length, width) = (theme::width(&text), usize::from(area.width));
        // Wrapping at spaces wastes a part of each line.
        let lines = if length <= width { 1 } else { (length + 12).div_ceil(width).min(MAX_MESSAGE_LINES) };
        let height = area.height.min(lines as u16);
        let area = Rect { y: area.bottom() - height, height, ..area };
        Clear.render(area, buffer);
        Paragraph::new(theme::safe(&text)).style(style).wrap(Wrap { trim: false }).render(area, buffer);
    }
}
