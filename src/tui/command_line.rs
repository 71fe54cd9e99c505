//! The line that `:` opens, with editing, completion and a history.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;

use super::theme::{self, Theme, put};
use crate::debugger::{completions, usage_of};
use crate::netlist::Netlist;

#[derive(Default)]
pub struct CommandLine {
    pub is_open: bool,
    /// The text on each side of the cursor.
    before: String,
    after: String,
    history: Vec<String>,
    /// How far back in the history the text comes from.
    recalled: usize,
    offer: Option<Offer>,
}

/// The completions that Tab goes through.
struct Offer {
    start: usize,
    words: Vec<String>,
    taken: usize,
}

impl CommandLine {
    pub fn open(&mut self, text: String) {
        *self =
            CommandLine { is_open: true, before: text, history: std::mem::take(&mut self.history), ..Self::default() };
    }

    /// Gives the line when it is entered.
    pub fn key(&mut self, key: KeyEvent, netlist: &Netlist) -> Option<String> {
        let offer = self.offer.take();
        match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
            (KeyCode::Enter, _) | (KeyCode::Char('j'), true) => return self.enter(),
            (KeyCode::Esc, _) => self.is_open = false,
            (KeyCode::Tab, _) => self.complete(offer, 1, netlist),
            (KeyCode::BackTab, _) => self.complete(offer, -1, netlist),
            (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => {
                self.is_open = self.before.pop().is_some() || !self.after.is_empty();
            }
            (KeyCode::Delete, _) if !self.after.is_empty() => _ = self.after.remove(0),
            (KeyCode::Left, _) => self.before.pop().into_iter().for_each(|c| self.after.insert(0, c)),
            (KeyCode::Right, _) if !self.after.is_empty() => self.before.push(self.after.remove(0)),
            (KeyCode::Home, _) | (KeyCode::Char('a'), true) => {
                self.after.insert_str(0, &std::mem::take(&mut self.before))
            }
            (KeyCode::End, _) | (KeyCode::Char('e'), true) => self.before += &std::mem::take(&mut self.after),
            (KeyCode::Up, _) => self.recall(self.recalled + 1),
            (KeyCode::Down, _) if self.recalled > 0 => self.recall(self.recalled - 1),
            (KeyCode::Char('u'), true) => self.before.clear(),
            (KeyCode::Char('k'), true) => self.after.clear(),
            (KeyCode::Char('w'), true) => {
                self.before.truncate(self.before.trim_end().trim_end_matches(|c| c != ' ').len())
            }
            (KeyCode::Char(letter), false) => self.before.push(letter),
            _ => {}
        }
        None
    }

    fn enter(&mut self) -> Option<String> {
        self.is_open = false;
        let line = Some(format!("{}{}", self.before, self.after)).filter(|line| !line.trim().is_empty())?;
        self.history.retain(|earlier| *earlier != line);
        self.history.push(line.clone());
        Some(line)
    }

    fn recall(&mut self, back: usize) {
        if let Some(place) = self.history.len().checked_sub(back) {
            (self.before, self.after) = (self.history.get(place).cloned().unwrap_or_default(), String::new());
            self.recalled = back;
        }
    }

    fn complete(&mut self, offer: Option<Offer>, step: isize, netlist: &Netlist) {
        let offer = match offer {
            Some(offer) => Offer {
                taken: (offer.taken + offer.words.len()).wrapping_add_signed(step) % offer.words.len(),
                ..offer
            },
            None => {
                let (start, words) = completions(netlist, &self.before);
                Offer { start, words, taken: 0 }
            }
        };
        if let Some(word) = offer.words.get(offer.taken) {
            self.before.replace_range(offer.start.., word);
            self.offer = Some(offer).filter(|offer| offer.words.len() > 1);
        }
    }

    /// Draws on `line`, with any completions above it, and gives the cursor's place.
    pub fn draw(&self, theme: Theme, line: Rect, buffer: &mut Buffer) -> Position {
        let mut before = self.before.chars();
        let mut excess = (theme::width(&self.before) + 2).saturating_sub(line.width.into());
        while excess > 0
            && let Some(hidden) = before.next()
        {
            excess = excess.saturating_sub(theme::width(&hidden.to_string()));
        }
        let x = put(buffer, line.x, line.y, line.right(), ":", theme.accent());
        let cursor = put(buffer, x, line.y, line.right(), before.as_str(), Style::new());
        let end = put(buffer, cursor, line.y, line.right(), &self.after, Style::new());
        let advice = usage_of(&self.before).unwrap_or_else(|| "tab completes, esc cancels".into());
        if let Some(x) = line.right().checked_sub(theme::width(&advice) as u16 + 1).filter(|&x| x > end + 3) {
            put(buffer, x, line.y, line.right(), &advice, theme.faint());
        }
        if let Some((offer, y)) = self.offer.as_ref().zip(line.y.checked_sub(1)) {
            offer.draw(theme, Rect { y, ..line }, buffer);
        }
        Position::new(cursor.min(line.right() - 1), line.y)
    }
}

impl Offer {
    fn draw(&self, theme: Theme, line: Rect, buffer: &mut Buffer) {
        line.positions().for_each(|position| buffer[position].reset());
        self.words.iter().enumerate().skip(self.taken.saturating_sub(3)).fold(line.x, |x, (place, word)| {
            let style = if place == self.taken { theme.selected(true) } else { Style::new() };
            put(buffer, x, line.y, line.right(), &format!(" {} ", word.trim_end()), style)
        });
    }
}
