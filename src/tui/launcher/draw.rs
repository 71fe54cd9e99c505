//! Draws the launcher: the list on the left, and beside it the preview, what the diagram is about, and its params.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::Style;
use ratatui::widgets::{Block, Borders, Widget};

use super::{Launcher, Wish};
use crate::tui::panel::wrap;
use crate::tui::theme::{self, put};

const LIST_WIDTH: u16 = 21;
/// From this size on, the list is wider and there is room to spare round things.
const ROOMY: (u16, u16) = (110, 32);

impl Launcher {
    pub(super) fn draw(&mut self, buffer: &mut Buffer) {
        use Constraint::{Fill, Length};
        let (theme, screen) = (self.theme, buffer.area);
        let spare = u16::from(screen.width >= ROOMY.0 && screen.height >= ROOMY.1);
        self.places.clear();
        let [top, body, bottom] = Layout::vertical([Length(1), Fill(1), Length(1)]).areas(screen);
        let x = put(buffer, top.x + 1, top.y, top.right(), "scanloop", theme.heading());
        put(buffer, x + 2, top.y, top.right(), "block diagrams, scan by scan", Style::new());
        let [list, chosen] = Layout::horizontal([Length(LIST_WIDTH + 12 * spare), Fill(1)]).areas(body);
        Block::new().borders(Borders::RIGHT).border_style(theme.faint()).render(list, buffer);
        self.draw_list(list.inner(Margin::new(1 + spare, 1)), buffer);

        let (entry, chosen) = (&self.entries[self.selected], chosen.inner(Margin::new(1 + 2 * spare, spare)));
        let text = whole_sentences(&entry.about, chosen.width, 2 + 2 * spare);
        let heights = [Fill(1), Length(text.len() as u16), Length(u16::from(!entry.options.is_empty()))];
        let [preview, about, options] = Layout::vertical(heights).spacing(spare).areas(chosen);
        self.preview.iter_mut().for_each(|shown| shown.draw(theme, preview, buffer));
        for (text, line) in text.iter().zip(about.rows()) {
            put(buffer, line.x, line.y, line.right(), text, Style::new());
        }
        self.draw_options(options, buffer);
        self.draw_hints(bottom, buffer);
    }

    fn draw_list(&mut self, area: Rect, buffer: &mut Buffer) {
        let mut lines: Vec<(&str, Option<usize>)> = Vec::new();
        for (place, entry) in self.entries.iter().enumerate() {
            if place == 0 || self.entries[place - 1].group != entry.group {
                lines.extend([("", None), (&*entry.group, None)].into_iter().skip(usize::from(place == 0)));
            }
            lines.push((&entry.name, Some(place)));
        }
        let selected = lines.iter().position(|&(_, place)| place == Some(self.selected)).unwrap_or(0);
        let hidden = (selected + 1).saturating_sub(area.height.into());
        for ((text, place), line) in lines.into_iter().skip(hidden).zip(area.rows()) {
            let Some(place) = place else {
                put(buffer, line.x, line.y, line.right(), text, self.theme.accent());
                continue;
            };
            // Where its title has no room, it goes by its name on the command line.
            let title = &self.entries[place].title;
            let text = if theme::width(title) + 2 <= line.width.into() { title } else { text };
            put(buffer, line.x + 2, line.y, line.right(), text, Style::new());
            if place == self.selected {
                put(buffer, line.x, line.y, line.right(), "▸", Style::new());
                buffer.set_style(line, self.theme.selected(true).bold());
            }
            self.places.push((line, Wish::Select(place)));
        }
    }

    fn draw_options(&mut self, line: Rect, buffer: &mut Buffer) {
        let (theme, mut x) = (self.theme, line.x);
        for (place, option) in self.entries[self.selected].options.iter().enumerate().filter(|_| !line.is_empty()) {
            let value = if place == self.option { theme.selected(true) } else { theme.heading() };
            let parts = [
                (format!("{} ", option.label), Style::new(), 0),
                ("◂ ".into(), theme.accent(), -1),
                (option.shown().into(), value, 1),
                (" ▸".into(), theme.accent(), 1),
            ];
            for (text, style, by) in parts {
                let end = put(buffer, x, line.y, line.right(), &text, style);
                self.places.push((Rect { x, width: end - x, ..line }, Wish::Change(place, by)));
                x = end;
            }
            x += 3;
        }
    }

    fn draw_hints(&mut self, line: Rect, buffer: &mut Buffer) {
        let options = self.entries[self.selected].options.len();
        let hints = [
            ("↑↓", "choose", None, true),
            ("enter", "play", Some(Wish::Play), true),
            ("w", "watch it work", Some(Wish::Watch), true),
            ("←→", "change", None, options > 0),
            ("tab", "next option", None, options > 1),
            ("q", "quit", Some(Wish::Leave), true),
        ];
        let mut x = line.x + 1;
        for (key, label, wish, _) in hints.into_iter().filter(|&(.., applies)| applies) {
            let end = put(buffer, x, line.y, line.right(), key, self.theme.accent());
            let end = put(buffer, end + 1, line.y, line.right(), label, Style::new());
            self.places.extend(wish.map(|wish| (Rect { x, width: end - x, ..line }, wish)));
            x = end + 2;
        }
    }
}

/// The lines of as many sentences as fit, or else of the first.
fn whole_sentences(text: &str, width: u16, height: u16) -> Vec<String> {
    let ends = text.match_indices(". ").map(|(at, _)| at + 1).chain([text.len()]);
    let mut longer = ends.map(|end| wrap(&text[..end], width.into()).collect::<Vec<_>>());
    let first = longer.next().unwrap_or_default();
    longer.take_while(|lines| lines.len() <= height.into()).last().unwrap_or(first)
}
