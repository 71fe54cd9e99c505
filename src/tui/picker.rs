//! The list of bundled diagrams that `scanloop` alone offers.

use crossterm::event::{Event, KeyCode};
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::widgets::{Block, Padding, Paragraph, Widget, Wrap};

use super::action::Action;
use super::keys;
use super::list::List;
use super::terminal::{Happening, Terminal};
use super::theme::{Theme, put, safe};
use crate::diagnostic::Result;
use crate::load::{Document, bundled};

pub enum Choice {
    Play(String),
    Watch(String),
}

struct Entry {
    name: String,
    title: String,
    about: String,
}

struct Picker {
    entries: Vec<Entry>,
    list: List,
    theme: Theme,
}

/// `None` if the user leaves without choosing.
pub fn pick(terminal: &mut Terminal) -> Result<Option<Choice>> {
    let entries = bundled::diagrams().map(|diagram| Entry::new(diagram.name())).collect::<Result<_>>()?;
    let mut picker = Picker { entries, list: List::default(), theme: Theme::from_environment() };
    loop {
        terminal.draw(|frame| picker.draw(frame.buffer_mut()))?;
        let Some(Happening::Input(event)) = terminal.wait(None) else { return Ok(None) };
        let name = picker.entries[picker.list.cursor].name.clone();
        match event {
            Event::Key(key) if [keys::urgent(key), keys::reserved(key)].contains(&Some(Action::Quit)) => {
                return Ok(None);
            }
            Event::Key(key) if key.code == KeyCode::Esc => return Ok(None),
            Event::Key(key) if matches!(key.code, KeyCode::Enter | KeyCode::Char('p')) => {
                return Ok(Some(Choice::Play(name)));
            }
            Event::Key(key) if key.code == KeyCode::Char('w') => return Ok(Some(Choice::Watch(name))),
            Event::Key(key) => _ = picker.list.key(key),
            Event::Mouse(mouse) if picker.list.mouse(mouse) == Some(true) => return Ok(Some(Choice::Play(name))),
            _ => {}
        }
    }
}

impl Entry {
    fn new(name: &str) -> Result<Entry> {
        let document = Document::open(name.as_ref())?;
        let diagram = &document.file().diagram;
        let about = diagram.about.as_deref().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
        Ok(Entry { name: name.into(), title: diagram.name.to_string(), about })
    }
}

impl Picker {
    fn draw(&mut self, buffer: &mut Buffer) {
        let (theme, rows) = (self.theme, self.entries.len() as u16);
        let area = buffer.area.centered(Constraint::Length(76), Constraint::Length(rows + 10));
        let frame =
            Block::bordered().border_style(theme.accent()).title(" scanloop ").padding(Padding::new(2, 2, 1, 0));
        let [list, _, about, hints]: [Rect; 4] = Layout::vertical([
            Constraint::Length(rows),
            Constraint::Max(1),
            Constraint::Fill(1),
            Constraint::Length(1),
        ])
        .areas(frame.inner(area));
        frame.render(area, buffer);
        for (place, line) in self.list.lay_out(self.entries.len(), list) {
            put(buffer, line.x + 1, line.y, line.right(), &self.entries[place].name, theme.heading());
            put(buffer, line.x + 22, line.y, line.right(), &self.entries[place].title, Style::new());
        }
        self.list.highlight(buffer, theme, true, list.width);
        Paragraph::new(safe(&self.entries[self.list.cursor].about)).wrap(Wrap { trim: true }).render(about, buffer);
        let keys = [("↑ ↓", " choose   "), ("enter", " play   "), ("w", " watch it work   "), ("q", " quit")];
        keys.iter().fold(hints.x, |x, (key, label)| {
            let x = put(buffer, x, hints.y, hints.right(), key, theme.accent());
            put(buffer, x, hints.y, hints.right(), label, Style::new())
        });
    }
}
