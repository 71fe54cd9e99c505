//! What `scanloop` alone opens: the bundled diagrams in groups, with a preview and the params of the one chosen.

mod catalogue;
mod draw;
mod preview;

use std::time::Instant;

use crossterm::event::{Event, KeyCode, KeyEvent, MouseEvent};
use ratatui::layout::Rect;

use super::action::Action;
use super::terminal::{Happening, Terminal};
use super::theme::Theme;
use super::{keys, list};
use crate::diagnostic::Result;
use catalogue::MenuEntry;
use preview::Preview;

pub struct Choice {
    pub name: String,
    /// As `--set` takes them.
    pub params: Vec<String>,
    /// In the debugger, and not on its panel.
    pub watch: bool,
}

/// What a key or a click asks for.
#[derive(Clone, Copy)]
enum Wish {
    Select(usize),
    /// An option of the entry, and how many choices on.
    Change(usize, isize),
    Play,
    Watch,
    Leave,
}

pub struct Launcher {
    entries: Vec<MenuEntry>,
    selected: usize,
    /// The one that the arrows change.
    option: usize,
    preview: Option<Preview>,
    /// What could be clicked in the last frame.
    places: Vec<(Rect, Wish)>,
    theme: Theme,
}

impl Launcher {
    pub fn new() -> Result<Launcher> {
        let (entries, theme) = (catalogue::entries()?, Theme::from_environment());
        Ok(Launcher { entries, selected: 0, option: 0, preview: None, places: Vec::new(), theme })
    }

    /// `None` if the user leaves without choosing. It opens where it was last left.
    pub fn choose(&mut self, terminal: &mut Terminal) -> Result<Option<Choice>> {
        loop {
            // A preview takes a moment, so keys that are waiting go first.
            let happening = match terminal.wait(Some(Instant::now())) {
                Some(happening) => Some(happening),
                None => {
                    if self.preview.is_none() {
                        self.preview = Some(Preview::new(&self.entries[self.selected])?);
                    }
                    terminal.draw(|frame| self.draw(frame.buffer_mut()))?;
                    terminal.wait(None)
                }
            };
            let wish = match happening {
                Some(Happening::Input(Event::Key(key))) if keys::urgent(key) == Some(Action::Suspend) => {
                    terminal.suspend()?;
                    None
                }
                Some(Happening::Input(Event::Key(key))) => self.key(key),
                Some(Happening::Input(Event::Mouse(mouse))) => self.mouse(mouse),
                Some(Happening::Input(_)) => None,
                _ => Some(Wish::Leave),
            };
            match wish {
                Some(Wish::Select(entry)) if entry != self.selected => {
                    (self.selected, self.option, self.preview) = (entry, 0, None);
                }
                Some(Wish::Change(option, by)) => {
                    self.option = option;
                    if let Some(option) = self.entries[self.selected].options.get_mut(option).filter(|_| by != 0) {
                        option.step(by);
                        self.preview = None;
                    }
                }
                Some(wish @ (Wish::Play | Wish::Watch)) => return Ok(Some(self.choice(matches!(wish, Wish::Watch)))),
                Some(Wish::Leave) => return Ok(None),
                _ => {}
            }
        }
    }

    fn choice(&self, watch: bool) -> Choice {
        let entry = &self.entries[self.selected];
        let params = entry.params().map(|(param, value)| format!("{param}={value}")).collect();
        Choice { name: entry.name.clone(), params, watch }
    }

    fn key(&self, key: KeyEvent) -> Option<Wish> {
        let options = self.entries[self.selected].options.len().max(1);
        Some(match (key.code, keys::direction(key)) {
            _ if [keys::urgent(key), keys::reserved(key)].contains(&Some(Action::Quit)) => Wish::Leave,
            (KeyCode::Esc, _) => Wish::Leave,
            (KeyCode::Enter | KeyCode::Char('p'), _) => Wish::Play,
            (KeyCode::Char('w'), _) => Wish::Watch,
            (KeyCode::Tab, _) => Wish::Change((self.option + 1) % options, 0),
            (KeyCode::BackTab, _) => Wish::Change((self.option + options - 1) % options, 0),
            (KeyCode::Home | KeyCode::PageUp, _) => self.step(isize::MIN),
            (KeyCode::End | KeyCode::PageDown, _) => self.step(isize::MAX),
            (_, Some((0, across))) => Wish::Change(self.option, across),
            (_, direction) => self.step(direction?.0),
        })
    }

    fn mouse(&self, event: MouseEvent) -> Option<Wish> {
        if let Some(rows) = list::wheel(event) {
            return Some(self.step(rows));
        }
        let under = self.places.iter().find(|(area, _)| area.contains((event.column, event.row).into()));
        match under.filter(|_| list::is_click(event))?.1 {
            Wish::Select(entry) if entry == self.selected => Some(Wish::Play),
            wish => Some(wish),
        }
    }

    fn step(&self, rows: isize) -> Wish {
        Wish::Select(self.selected.saturating_add_signed(rows).min(self.entries.len() - 1))
    }
}
