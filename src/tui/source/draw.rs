//! Draws the rows: a gutter, the text, and the values to its right.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::SourcePane;
use super::reading::{LineReader, LineReading};
use crate::runtime::listing::{Row, RowKind};
use crate::tui::pane::View;
use crate::tui::theme::{self, put};

const TAB: &str = "  ";

type Pieces = Vec<(String, Style)>;

fn width_of(pieces: &Pieces) -> u16 {
    pieces.iter().map(|(text, _)| theme::width(text)).sum::<usize>().try_into().unwrap_or(u16::MAX)
}

impl SourcePane {
    pub(super) fn draw_rows(&self, view: &View, area: Rect, lines: &[(usize, Rect)], buffer: &mut Buffer) {
        let (theme, rows, mut reader) = (view.theme, &self.page.rows, self.reader(view));
        if rows.is_empty() {
            put(buffer, area.x + 1, area.y, area.right(), "This body has no text; v shows its diagram.", theme.faint());
        }
        let number =
            |row: &Row| if let RowKind::Line(number, _) = row.kind { number.to_string() } else { String::new() };
        let digits = lines.iter().map(|&(row, _)| number(&rows[row]).len()).max().unwrap_or(0).max(2);
        let left = area.x + digits as u16 + 3;
        let room = area.right().saturating_sub(left);
        let live = lines
            .iter()
            .map(|&(row, _)| &rows[row])
            .filter(|row| !row.statements.is_empty() || !matches!(row.kind, RowKind::Line(..)));
        let longest = live.map(|row| theme::width(&row.text.replace('\t', TAB))).max().unwrap_or(0);
        let column = (longest + 3).min(usize::from(room / 2)) as u16;
        for &(place, line) in lines {
            let (row, is_selected) = (&rows[place], place == self.list.cursor);
            let reading = reader
                .as_mut()
                .map_or(LineReading { ran: Some(true), ..LineReading::default() }, |reader| reader.read(row));
            if self.label_of(row).is_some_and(|label| self.breakpoints.contains(&label)) {
                put(buffer, line.x, line.y, line.right(), "●", theme.error());
            }
            let gutter = if is_selected { theme.selected(view.focused) } else { theme.faint() };
            let x = put(buffer, line.x + 1, line.y, line.right(), &format!("{:>digits$}", number(row)), gutter);
            match reading.ran {
                Some(true) => put(buffer, x, line.y, line.right(), "▌", theme.on()),
                Some(false) => x,
                None => put(buffer, x, line.y, line.right(), "?", theme.warning()),
            };
            let (text, values) =
                (text_of(view, row, &reading), self.values_of(view, row, &reading, reader.as_mut(), is_selected));
            // A long line gives way to its values, down to half the room.
            let start = (width_of(&text).saturating_add(2).max(column))
                .min(room.saturating_sub(width_of(&values)).max(room / 2));
            let text_end = if values.is_empty() { line.right() } else { (left + start).saturating_sub(1) };
            for (from, to, pieces) in [(left, text_end, text), (left + start, line.right(), values)] {
                pieces.iter().fold(from, |x, (text, style)| put(buffer, x, line.y, to, text, *style));
            }
        }
    }

    fn values_of(
        &self,
        view: &View,
        row: &Row,
        reading: &LineReading,
        reader: Option<&mut LineReader>,
        is_selected: bool,
    ) -> Pieces {
        let (theme, mut pieces) = (view.theme, Pieces::new());
        if let Some(((pass, all), reader)) = row.passes.as_ref().zip(reader) {
            let text = match (reader.record().passes[*pass].number, reader.passes_run(all)) {
                (_, 0) => "no pass".into(),
                (number, count) if number < count => format!("pass {} of {count}", number + 1),
                (number, count) if number == count => format!("after pass {count}"),
                (number, count) => format!("no pass {}: it made {count}", number + 1),
            };
            pieces.push((text + "  ", theme.accent()));
        }
        // On a crowded line, those before the selected one make way.
        let chosen = is_selected.then(|| self.value.min(reading.values.len().saturating_sub(1)));
        for (place, shown) in reading.values.iter().enumerate().skip(chosen.unwrap_or(0).saturating_sub(2)) {
            let Some(value) = shown.value else { continue };
            let signal = shown.selection.map(|it| (view.netlist().signals[it.signal].node, it.cell));
            // Whether it changed or is forced is known only of the value that it ends the scan with.
            let last = signal.filter(|&(node, cell)| view.read(node, cell) == value);
            let style = last.map_or(theme.value(value), |(node, cell)| view.style(node, cell));
            let is_forced = signal.is_some_and(|(node, cell)| view.runtime.is_forced(node, cell));
            let name = if chosen == Some(place) { theme.selected(view.focused) } else { Style::new() };
            pieces.push((shown.name.clone(), name));
            pieces.push((if shown.is_write { " ← " } else { " = " }.into(), theme.faint()));
            pieces.push((theme::brief(value), style));
            pieces.push((if is_forced { " F  " } else { "  " }.into(), theme.forced()));
        }
        pieces
    }
}

/// What did not run is dim, also where it shares a line with what did.
fn text_of(view: &View, row: &Row, reading: &LineReading) -> Pieces {
    let mut pieces = Pieces::new();
    for (at, character) in row.text.char_indices() {
        let is_dim = reading.ran == Some(false) || reading.skipped.iter().any(|bytes| bytes.contains(&at));
        let style = match row.kind {
            _ if is_dim => view.theme.faint(),
            RowKind::Step(_) => view.theme.on().bold(),
            _ => Style::new(),
        };
        if pieces.last().is_none_or(|(_, last)| *last != style) {
            pieces.push((String::new(), style));
        }
        let last = pieces.len() - 1;
        if character == '\t' { pieces[last].0 += TAB } else { pieces[last].0.push(character) }
    }
    if !row.callees.is_empty() {
        pieces.push((" ▸".into(), view.theme.accent()));
    }
    pieces
}
