//! Text in a box over the panes: the help, or the errors of a file.

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Padding, Widget};

use super::keys;
use super::pane::Hint;
use super::panel::wrap;
use super::theme::{self, Theme, safe};
use crate::debugger::COMMANDS;

const HELP_COLUMN: usize = 40;
const RULES_WIDTH: i32 = 74;

pub struct Overlay {
    title: String,
    pub is_error: bool,
    lines: Vec<Line<'static>>,
    top: usize,
}

fn section(heading: &str, entries: &[(&str, &str)], theme: Theme) -> Vec<Line<'static>> {
    let keys = entries.iter().map(|(key, _)| theme::width(key)).max().unwrap_or(0).max(7);
    let entry = |(key, meaning): &(&str, &str)| {
        let key = Span::styled(format!("{:keys$} ", safe(key)), theme.accent());
        Line::from_iter([key, safe(meaning).into_owned().into()])
    };
    let heading = Line::from(Span::styled(safe(heading).into_owned(), theme.heading()));
    [heading].into_iter().chain(entries.iter().map(entry)).chain([Line::default()]).collect()
}

fn side_by_side(left: Vec<Line<'static>>, right: Vec<Line<'static>>) -> impl Iterator<Item = Line<'static>> {
    (0..left.len().max(right.len())).map(move |row| {
        let [mut line, beside] = [&left, &right].map(|side| side.get(row).cloned().unwrap_or_default());
        line.push_span(" ".repeat(HELP_COLUMN.saturating_sub(line.width())));
        line.extend(beside);
        line
    })
}

impl Overlay {
    pub fn error(title: &str, text: &str, theme: Theme) -> Overlay {
        let line = |line: &str| {
            let style = if line.starts_with("error") { theme.error() } else { Style::new() };
            Line::styled(safe(line).into_owned(), style)
        };
        Overlay { title: title.into(), is_error: true, lines: text.trim_end().lines().map(line).collect(), top: 0 }
    }

    /// `pane` is the title of the focused pane, and `hints` are its keys.
    pub fn help(pane: &str, hints: &[Hint], theme: Theme) -> Overlay {
        let section = |heading: &str, entries: &[(&str, &str)]| section(heading, entries, theme);
        let own: Vec<(&str, &str)> = hints.iter().map(|(key, meaning)| (&**key, &**meaning)).collect();
        let left = [section("Running", &keys::RUNNING), section("Getting about", &keys::GETTING_ABOUT)].concat();
        let right = [section("On the selected signal", &keys::ON_SELECTION), section(pane, &own)].concat();
        let usages = COMMANDS.map(|(name, arguments, meaning)| (format!(":{name} {arguments}"), meaning));
        let commands = section("Commands", &usages.each_ref().map(|(usage, meaning)| (&**usage, *meaning)));
        let legend = Line::from_iter([
            Span::styled("TRUE", theme.on()),
            "   ".into(),
            Span::styled("changed in this scan", theme.changed()),
            Span::styled("   F forced", theme.forced()),
            Span::styled("   through a DELAY", theme.delayed()),
        ]);
        Overlay {
            title: "Help".into(),
            is_error: false,
            lines: side_by_side(left, right).chain(commands).chain([legend]).collect(),
            top: 0,
        }
    }

    /// The panel's rules and keys, and below them the debugger's.
    pub fn help_for_player(title: &str, rules: &str, keys: &[Hint], theme: Theme) -> Overlay {
        let mut lines: Vec<Line> = wrap(rules, RULES_WIDTH).map(Line::from).collect();
        let own: Vec<(&str, &str)> = keys.iter().map(|(key, meaning)| (&**key, &**meaning)).collect();
        lines.push(Line::default());
        lines.extend(side_by_side(section("Keys", &own, theme), section("The program", &keys::FOR_PLAYER, theme)));
        lines.extend([Line::styled("After tab, in the debugger", theme.heading()), Line::default()]);
        lines.extend(Overlay::help("", &[], theme).lines);
        Overlay { title: title.into(), is_error: false, lines, top: 0 }
    }

    /// Tells whether the key was one that scrolls.
    pub fn key(&mut self, key: KeyEvent) -> bool {
        match (key.code, keys::direction(key)) {
            (_, Some((rows, _))) => self.scroll(rows),
            (KeyCode::PageUp, _) => self.scroll(-15),
            (KeyCode::PageDown, _) => self.scroll(15),
            _ => return false,
        }
        true
    }

    pub fn scroll(&mut self, rows: isize) {
        self.top = self.top.saturating_add_signed(rows);
    }

    pub fn draw(&mut self, theme: Theme, body: Rect, buffer: &mut Buffer) {
        let widest = self.lines.iter().map(Line::width).max().unwrap_or(0).max(theme::width(&self.title) + 2);
        let [width, height] = [widest + 4, self.lines.len() + 2].map(|size| Constraint::Length(size.min(999) as u16));
        let area = body.centered(width, height);
        let hidden = self.lines.len().saturating_sub(area.height.saturating_sub(2).into());
        self.top = self.top.min(hidden);
        let frame = Block::bordered()
            .border_type(BorderType::Rounded)
            .border_style(if self.is_error { theme.error() } else { theme.accent() })
            .padding(Padding::horizontal(1))
            .title(format!(" {} ", safe(&self.title)))
            .title_bottom(
                Line::from(if self.top < hidden { " ↓ more   esc close " } else { " esc close " }).right_aligned(),
            );
        let inner = frame.inner(area);
        Clear.render(area, buffer);
        frame.render(area, buffer);
        self.lines[self.top..].iter().zip(inner.rows()).for_each(|(line, row)| line.render(row, buffer));
    }
}
