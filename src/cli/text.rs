//! Lays out prose and columns for the commands that describe things.

use unicode_width::UnicodeWidthStr;

use crate::diagnostic::printable;

const LINE_WIDTH: usize = 100;
/// The last column is never squeezed below this.
const MIN_LAST_WIDTH: usize = 30;

/// Lines of at most `width` columns, unless a word is longer. They are safe for a terminal.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    for word in text.split_whitespace().map(printable) {
        match lines.last_mut() {
            Some(line) if line.width() + 1 + word.width() <= width => *line += &format!(" {word}"),
            _ => lines.push(word.into()),
        }
    }
    lines
}

pub fn paragraph(text: &str) -> String {
    wrap(text, line_width()).into_iter().map(|line| line + "\n").collect()
}

/// Indented, aligned rows. The last column is prose, and wraps within its width.
pub fn columns<const N: usize>(rows: &[[String; N]]) -> String {
    let width_of = |column: usize| rows.iter().map(|row| printable(&row[column]).width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..N - 1).map(width_of).collect();
    let mut text = String::new();
    for row in rows {
        let mut line = String::from("  ");
        for (cell, width) in row.iter().map(|cell| printable(cell)).zip(&widths).filter(|(_, width)| **width > 0) {
            line += &format!("{cell}{}  ", " ".repeat(width - cell.width()));
        }
        let indent = line.width();
        let prose = wrap(&row[N - 1], line_width().saturating_sub(indent).max(MIN_LAST_WIDTH));
        line += &prose.join(&format!("\n{:indent$}", ""));
        text += line.trim_end();
        text.push('\n');
    }
    text
}

fn line_width() -> usize {
    let on_screen = std::io::IsTerminal::is_terminal(&std::io::stdout());
    let screen = on_screen.then(crossterm::terminal::size).and_then(Result::ok);
    screen.map_or(LINE_WIDTH, |(columns, _)| usize::from(columns).clamp(MIN_LAST_WIDTH, LINE_WIDTH))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_wraps_between_words() {
        assert_eq!(wrap("one two\n three 泵泵泵泵泵 x", 9), ["one two", "three", "泵泵泵泵泵", "x"]);
    }
}
