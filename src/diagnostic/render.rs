//! Diagnostics as text: short whatever the input, and safe for a terminal.

use std::borrow::Cow;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Diagnostic, Diagnostics, Span, printable};

const MAX_DIAGNOSTICS: usize = 100;
const MAX_NOTES: usize = 60;
// The rest count characters.
const MAX_MESSAGE_LENGTH: usize = 2000;
const MAX_WORD_LENGTH: usize = 200;
/// A source line is cut to this much before the marked spot, and from its start.
const BEFORE_SPOT: usize = 60;
const FROM_SPOT: usize = 80;

impl Diagnostics {
    /// In the order of their places, each ending in a line break.
    pub fn render(&self, colour: bool) -> String {
        // Lines are cut here, so the renderer must not cut them again.
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() }.term_width(usize::from(u16::MAX));
        let mut all = in_order(&self.0);
        if all.len() > MAX_DIAGNOSTICS {
            all.sort_by_key(|diagnostic| diagnostic.code.is_warning());
        }
        let (shown, rest) = all.split_at(all.len().min(MAX_DIAGNOSTICS));
        let mut texts: Vec<String> = shown.iter().map(|found| render_one(found, &renderer)).collect();
        if !rest.is_empty() {
            texts.push(format!("... and {} more\n", rest.len()));
        }
        texts.join("\n")
    }
}

/// File by file as they first come up, and from the top of each.
fn in_order(diagnostics: &[Diagnostic]) -> Vec<&Diagnostic> {
    let mut files = rustc_hash::FxHashMap::default();
    let mut placed = Vec::with_capacity(diagnostics.len());
    for diagnostic in diagnostics {
        let (span, next) = (diagnostic.span.as_ref(), files.len());
        let file = *files.entry(span.map(|span| Arc::as_ptr(&span.source))).or_insert(next);
        placed.push(((file, span.map(|span| span.range().start)), diagnostic));
    }
    placed.sort_by_key(|(place, _)| *place);
    placed.into_iter().map(|(_, diagnostic)| diagnostic).collect()
}

fn render_one(diagnostic: &Diagnostic, renderer: &Renderer) -> String {
    let level = if diagnostic.code.is_warning() { Level::WARNING } else { Level::ERROR };
    let title = level.primary_title(tidy(&diagnostic.message.replace('\n', " "))).id(diagnostic.code.id());
    let primary = diagnostic.span.iter().map(|span| (span, AnnotationKind::Primary, None));
    let related = diagnostic.related.as_deref().map(|(span, label)| (span, AnnotationKind::Context, Some(*label)));
    let (mut group, mut corrections) = (Group::with_title(title), Vec::new());
    for (span, kind, label) in primary.chain(related) {
        let (path, (line, column)) = (printable(&span.source.name), span.line_column());
        let (before, spot, after) = excerpt(span);
        let mark = kind.span(before.len()..before.len() + spot.len()).label(label);
        // The renderer counts the column in what is left of the line.
        corrections.push([before.chars().count() + 1, column].map(|column| format!("{path}:{line}:{column}\n")));
        group = group.element(Snippet::source(before + &spot + &after).path(path).line_start(line).annotation(mark));
    }
    let (notes, rest) = diagnostic.notes.split_at(diagnostic.notes.len().min(MAX_NOTES));
    let more = (!rest.is_empty()).then(|| format!("... and {} more", rest.len()));
    let group = group
        .elements(notes.iter().chain(&more).map(|note| Level::NOTE.message(tidy(note))))
        .elements(diagnostic.help.iter().map(|help| Level::HELP.message(tidy(help))));
    let text = renderer.render(&[group]) + "\n";
    corrections.iter().fold(text, |text, [counted, place]| text.replacen(counted, place, 1))
}

/// The span's first line in three parts, of which the middle one is to be marked.
fn excerpt(span: &Span) -> (String, String, String) {
    let (earlier, later) = span.source.text.split_at(span.range().start);
    let before = &earlier[earlier.rfind('\n').map_or(0, |at| at + 1)..];
    let rest = later.lines().next().unwrap_or_default();
    let from = before.char_indices().nth_back(BEFORE_SPOT - 1).map_or(0, |(at, _)| at);
    let to = rest.char_indices().nth(FROM_SPOT).map_or(rest.len(), |(at, _)| at);
    let (spot, after) = rest[..to].split_at(span.range().len().min(to));
    let show = |text: &str| printable(&text.replace('\t', " ")).into_owned();
    let dots = |cut: bool| if cut { "..." } else { "" };
    (dots(from > 0).to_owned() + &show(&before[from..]), show(spot), show(after) + dots(to < rest.len()))
}

/// A message within the limits on length, with no control character but line breaks.
fn tidy(message: &str) -> String {
    let tidy_line = |line: &str| {
        let words: Vec<_> = line.split(' ').map(|word| abridge(word, MAX_WORD_LENGTH)).collect();
        printable(&words.join(" ")).into_owned()
    };
    abridge(message, MAX_MESSAGE_LENGTH).lines().map(tidy_line).collect::<Vec<_>>().join("\n")
}

/// Leaves out the middle of text that is too long.
fn abridge(text: &str, longest: usize) -> Cow<'_, str> {
    match (text.char_indices().nth(longest / 2), text.char_indices().nth_back(longest / 2)) {
        (Some((head, _)), Some((tail, _))) if head < tail => format!("{}...{}", &text[..head], &text[tail..]).into(),
        _ => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::{Code, Source};

    /// An error at the first `spot` in a text.
    fn error_at(text: &str, spot: &str) -> Diagnostic {
        let start = text.find(spot).unwrap();
        let span = Span::new(&Source::new("plant.yaml", text), start..start + spot.len());
        Diagnostic::new(Code::UnknownName, format!("`{spot}` is unknown")).at(&span)
    }

    fn shown(diagnostic: Diagnostic) -> String {
        Diagnostics::from(diagnostic).to_string()
    }

    #[test]
    fn shows_the_place_the_line_and_the_advice() {
        let error = error_at("blocks:\n  泵: strat AND b\n", "strat").note("in PUMP").help("did you mean start?");
        insta::assert_snapshot!(shown(error));
    }

    #[test]
    fn shows_part_of_a_long_line_with_its_true_column() {
        let line = format!("x: {0}oops + {0}1", "é + ".repeat(50_000));
        insta::assert_snapshot!(shown(error_at(&line, "oops")));
    }

    #[test]
    fn never_sends_a_control_character() {
        let error = error_at("a\u{9b}: \x1b[2J\u{202e}", "\x1b[2J").note("\x07").help("\x1b]0;title");
        let text = shown(error.clone());
        assert!(text.contains("␛[2J") && text.lines().all(|line| printable(line) == line), "{text}");
        assert!(Diagnostics::from(error).render(true).contains("\x1b[1m"));
    }

    #[test]
    fn stays_short_and_puts_errors_before_a_flood_of_warnings() {
        let name = "x".repeat(100_000);
        assert!(shown(error_at(&name, &name)).len() < 600);
        let mut flood = Diagnostics(vec![Diagnostic::new(Code::Unused, "unused"); 5000]);
        flood.push(error_at("a: b", "b"));
        let text = flood.to_string();
        assert!(text.starts_with("error[E103]") && text.ends_with("... and 4901 more\n"), "{text}");
    }
}
