//! The widgets that are lines of text, some of which can be clicked.

use ratatui::style::{Modifier, Style};

use super::canvas::Hit;
use super::ink::painted;
use super::scene::{Scene, TRACK};
use super::span::{Line, flow, padded, plain, span, width_of, wrapped};
use crate::panel::{Control, Menu, WidgetId, WidgetKind};
use crate::syntax::panel::Key;
use crate::tui::theme;

/// Whole and partial blocks that fill that fraction of the width.
fn bar(fraction: f64, width: i32) -> (String, usize) {
    let eighths = (fraction * f64::from(width * 8)).round() as usize;
    let filled = "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
    (filled, width as usize - eighths.div_ceil(8))
}

impl Scene<'_> {
    /// What a widget shows in that width; `None` asks for the width that suits it.
    pub fn lines(&self, id: WidgetId, room: Option<i32>) -> Vec<Line> {
        let (look, theme, width) = (&self.look, self.view.theme, room.unwrap_or(i32::MAX / 2));
        let kind = &look.panel.widgets[id].kind;
        let label = kind.label().map(|label| padded(&look.text(label, 0), self.label_width(id)));
        let label = label.filter(|label| !label.is_empty()).map(|label| plain(label + " "));
        let width = width - width_of(label.as_slice());
        let mut lines = match kind {
            WidgetKind::Text { text, wraps: true, .. } => wrapped(&look.text(text, 0), width),
            WidgetKind::Text { text, .. } => {
                let text = look.text(text, 0);
                let widest = text.lines().map(theme::width).max().unwrap_or(0) as i32;
                text.lines().map(|line| vec![plain(padded(line, widest))]).collect()
            }
            WidgetKind::Notice { on, text } => {
                // So that the frame is known to depend on it.
                look.value(*on, 0);
                if self.operator.shows_notice(id) { wrapped(&look.text(text, 0), width) } else { vec![Vec::new()] }
            }
            WidgetKind::Lamp { value, text, lit, .. } => {
                let lit = painted(theme, theme.on(), &look.paint(lit, 0));
                let lamp =
                    if look.holds(Some(*value), 0) { span("●", lit, None) } else { span("○", theme.faint(), None) };
                vec![
                    [lamp]
                        .into_iter()
                        .chain(text.iter().map(|text| plain(format!(" {}", look.text(text, 0)))))
                        .collect(),
                ]
            }
            WidgetKind::Button { label, key, .. } => {
                // Where room is short, the key goes below.
                let parts = self.keyed(id, *key, format!("[ {} ]", look.text(label, 0)), Style::new());
                flow(parts.into_iter().map(|part| vec![part]), "", width, usize::MAX)
            }
            WidgetKind::Switch { control, key } => vec![match self.operator.shown(look, control).is_true() {
                true => self.keyed(id, *key, "[ on ●]".into(), theme.on()),
                false => self.keyed(id, *key, "[○ off]".into(), Style::new()),
            }],
            WidgetKind::Number(control) => vec![self.number(id, control)],
            WidgetKind::Slider(control) | WidgetKind::Bar { control, .. } => {
                vec![self.gauge(id, control, room.map(|_| width))]
            }
            WidgetKind::Field { setting, length, .. } => {
                let typed = self.operator.typed(id).map(|typed| format!("{typed}▏"));
                let text =
                    padded(typed.as_deref().unwrap_or(look.setting(*setting)), (*length as i32 + 1).min(width.max(1)));
                vec![vec![span(text, self.focusable(id, Style::new().underlined()), Hit::Activate(id))]]
            }
            WidgetKind::Legend { vertical } => self.legend(*vertical, width),
            WidgetKind::Menu(menu) => self.menu(id, menu, width),
            _ => vec![Vec::new()],
        };
        if let Some(label) = label {
            let indent = plain(padded("", width_of(std::slice::from_ref(&label))));
            let leads = [label].into_iter().chain(std::iter::repeat(indent));
            lines.iter_mut().zip(leads).for_each(|(line, lead)| line.insert(0, lead));
        }
        lines
    }

    /// The style of a part that shows whether its widget has the focus.
    pub fn focusable(&self, id: WidgetId, style: Style) -> Style {
        if self.focus == Some(id) { style.patch(self.view.theme.selected(self.view.focused)) } else { style }
    }

    fn keyed(&self, id: WidgetId, key: Option<Key>, face: String, style: Style) -> Line {
        let key = key.map(|key| span(format!(" {key}"), self.view.theme.accent(), Hit::Activate(id)));
        [span(face, self.focusable(id, style), Hit::Activate(id))].into_iter().chain(key).collect()
    }

    fn legend(&self, vertical: bool, width: i32) -> Vec<Line> {
        let mut hints: Vec<Line> = self.look.legend().iter().map(|(keys, label)| self.key_hint(keys, label)).collect();
        if !vertical {
            return flow(hints, "  ", width, usize::MAX);
        }
        let keys_width = |hint: &Line| width_of(&hint[..hint.len() - 1]);
        let widest = hints.iter().map(keys_width).max().unwrap_or(0);
        for hint in &mut hints {
            hint.insert(hint.len() - 1, plain(padded("", widest - keys_width(hint))));
        }
        hints
    }

    fn key_hint(&self, keys: &[Key], label: &str) -> Line {
        let mut line = Vec::new();
        for (place, &key) in keys.iter().enumerate() {
            if place > 0 && (key.direction().is_none() || keys[place - 1].direction().is_none()) {
                line.push(plain(" "));
            }
            line.push(span(key.to_string(), self.view.theme.accent(), Hit::Key(key)));
        }
        line.push(span(
            format!(" {label}"),
            Style::new(),
            keys.first().filter(|_| keys.len() == 1).copied().map(Hit::Key),
        ));
        line
    }

    fn reading(&self, id: WidgetId, control: &Control) -> String {
        match self.operator.typed(id) {
            Some(typed) => format!("{typed}▏"),
            None => control.show(self.operator.shown(&self.look, control)),
        }
    }

    fn number(&self, id: WidgetId, control: &Control) -> Line {
        let (reading, bold) = (self.reading(id, control), Style::new().bold());
        if control.target.is_none() {
            return vec![span(reading, bold, None)];
        }
        let arrow = |text, steps| span(text, self.view.theme.accent(), Hit::Step(id, steps));
        vec![arrow("◂ ", -1), span(reading, self.focusable(id, bold), Hit::Activate(id)), arrow(" ▸", 1)]
    }

    fn gauge(&self, id: WidgetId, control: &Control, room: Option<i32>) -> Line {
        let (theme, reading) = (self.view.theme, self.reading(id, control));
        // Room for the longest reading, so that the track keeps its length as the value moves.
        let ends = control.range.iter().flatten().map(|&end| theme::width(&control.show(end)));
        let decimals = if control.value.ty.is_real() && control.format.is_none() { 2 } else { 0 };
        let reserved = (ends.max().unwrap_or(3) + decimals).max(theme::width(&reading)) as i32;
        let track = room.map_or(TRACK[1], |room| (room - reserved - 1).clamp(TRACK[0], TRACK[2]));
        let fraction = control.fraction(self.operator.shown(&self.look, control));
        let rest = plain(padded("", reserved - theme::width(&reading) as i32));
        if control.target.is_none() {
            let (filled, empty) = bar(fraction, track);
            return vec![
                plain(filled),
                span("·".repeat(empty), theme.faint(), None),
                plain(format!(" {reading}")),
                rest,
            ];
        }
        let before = (fraction * f64::from(track - 1)).round() as usize;
        let rail = "━".repeat(before) + "●" + &"─".repeat(track as usize - 1 - before);
        let reading = span(reading, self.focusable(id, Style::new().bold()), Hit::Activate(id));
        vec![span(rail, theme.number(), Hit::Track(id)), plain(" "), reading, rest]
    }

    fn menu(&self, id: WidgetId, menu: &Menu, width: i32) -> Vec<Line> {
        let (look, cursor) = (&self.look, self.operator.cursor(&self.look, id));
        let cells = look.visible_cells(&menu.cells);
        let texts: Vec<String> = cells.iter().map(|&cell| look.text(&menu.cells.text, cell)).collect();
        let widest = menu.columns.and(texts.iter().map(|text| theme::width(text)).max()).unwrap_or(0) as i32;
        let entry = |(&cell, text): (&usize, &String)| {
            let (mark, emphasis) = match self.operator.is_marked(look, id, cell) {
                _ if look.holds(menu.locked, cell) => ('×', Modifier::DIM),
                true => ('●', Modifier::BOLD),
                false => ('○', Modifier::empty()),
            };
            let style = painted(self.view.theme, emphasis.into(), &look.paint(&menu.cells.style, cell));
            let style = if cursor == Some(cell) { self.focusable(id, style) } else { style };
            vec![span(format!("{mark} {}", padded(text, widest)), style, Hit::Cell(id, cell))]
        };
        flow(cells.iter().zip(&texts).map(entry), "  ", width, menu.columns.unwrap_or(usize::MAX))
    }
}
