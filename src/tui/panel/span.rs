//! Lines of styled text, and how they wrap.

use ratatui::style::Style;

use super::canvas::Hit;
use crate::tui::theme;

#[derive(Clone)]
pub struct Span {
    pub text: String,
    /// Laid over the widget's.
    pub style: Style,
    pub hit: Option<Hit>,
}

pub type Line = Vec<Span>;

pub fn span(text: impl Into<String>, style: Style, hit: impl Into<Option<Hit>>) -> Span {
    Span { text: text.into(), style, hit: hit.into() }
}

pub fn plain(text: impl Into<String>) -> Span {
    span(text, Style::new(), None)
}

pub fn width_of(line: &[Span]) -> i32 {
    line.iter().map(|span| theme::width(&span.text) as i32).sum()
}

pub fn padded(text: &str, width: i32) -> String {
    format!("{text}{}", " ".repeat((width as usize).saturating_sub(theme::width(text))))
}

/// Puts as many items on each line as fit, up to `most`.
pub fn flow(items: impl IntoIterator<Item = Line>, gap: &str, width: i32, most: usize) -> Vec<Line> {
    let (mut lines, mut used, mut count) = (Vec::<Line>::new(), 0, 0);
    for item in items {
        let needed = width_of(&item);
        match lines.last_mut().filter(|_| used + gap.len() as i32 + needed <= width && count < most) {
            Some(line) => {
                line.extend([plain(gap)].into_iter().chain(item));
                (used, count) = (used + gap.len() as i32 + needed, count + 1);
            }
            None => {
                lines.push(item);
                (used, count) = (needed, 1);
            }
        }
    }
    lines
}

pub fn wrapped(text: &str, width: i32) -> Vec<Line> {
    let paragraph = |line: &str| flow(line.split(' ').map(|word| vec![plain(word)]), " ", width, usize::MAX);
    let lines: Vec<Line> = text.lines().flat_map(paragraph).collect();
    if lines.is_empty() { vec![Vec::new()] } else { lines }
}

/// Safe text, broken at spaces.
pub fn wrap(text: &str, width: i32) -> impl Iterator<Item = String> {
    wrapped(text, width).into_iter().map(|line| line.iter().map(|span| theme::safe(&span.text)).collect())
}
