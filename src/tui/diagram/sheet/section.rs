//! The sections of a level: runs of blocks that a comment heads in the file.

use std::ops::Range;

use crate::diagnostic::Span;
use crate::syntax::Macro;

/// One comment alone makes a section only in a level with more blocks than this.
const SMALL_LEVEL: usize = 12;
/// A longer first sentence is no title, and is cut at a word.
const MAX_TITLE: usize = 40;

pub struct Section {
    pub heading: Heading,
    /// Its heading comes first.
    pub items: Range<usize>,
    pub is_open: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Heading {
    pub title: String,
    /// The rest of the comment.
    pub remark: String,
}

impl Heading {
    pub fn plain(title: &str) -> Heading {
        Heading { title: title.into(), remark: String::new() }
    }

    /// From the comment lines just above the line that a name starts.
    pub fn above(name: &Span) -> Option<Heading> {
        let before = &name.source.text[..name.range().start];
        let start = before.trim_end_matches([' ', '"', '\'']);
        let indent = before.len() - start.len();
        let lines = start.strip_suffix('\n')?.lines().rev().skip_while(|line| line.trim().is_empty());
        // A line that is indented further belongs to the entry before, and may be a part of its text.
        let comments = lines.map_while(|line| {
            line.trim_start().strip_prefix('#').filter(|_| line.len() - line.trim_start().len() <= indent)
        });
        let mut prose: Vec<&str> = comments.filter(|line| !is_code(line)).map(undecorated).collect();
        prose.retain(|line| !line.is_empty());
        prose.reverse();
        let (text, first_line) = (prose.join(" "), prose.first()?.len());
        let sentence = [". ", ": "].iter().filter_map(|end| text.find(end)).fold(first_line, usize::min);
        let end = match sentence <= MAX_TITLE {
            true => sentence,
            false => text[..text.floor_char_boundary(MAX_TITLE)].rfind(' ').unwrap_or(sentence),
        };
        let remark = text[end..].trim_start_matches(['.', ':', ' ']).into();
        Some(Heading { title: text[..end].trim_end_matches(['.', ':']).into(), remark })
    }
}

/// The heading above each entry of `blocks`, or nothing if they are too few to divide the level by.
pub fn headings(level: &Macro) -> Vec<Option<Heading>> {
    let mut headings: Vec<_> = level.blocks.iter().map(|block| Heading::above(&block.name().span)).collect();
    if headings.iter().flatten().count() < if headings.len() > SMALL_LEVEL { 1 } else { 2 } {
        return Vec::new();
    }
    headings[0].get_or_insert_with(|| Heading::plain("Blocks"));
    headings
}

/// `# --- Pumps ---` is `Pumps`.
fn undecorated(line: &str) -> &str {
    line.trim_matches(|c: char| c.is_whitespace() || "#-=*_~─━═".contains(c))
}

/// An entry that has been commented out, such as `# spare: {type: TON}`.
fn is_code(line: &str) -> bool {
    line.trim().split_once(':').is_some_and(|(key, _)| {
        key.starts_with(char::is_lowercase) && key.chars().all(|c| c.is_alphanumeric() || c == '_')
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::Source;

    #[test]
    fn a_comment_gives_a_title_and_a_remark() {
        let long = "  # These are the interlocks that keep the second pump from starting\n";
        for (above, expected) in [
            ("  # Dealing. One swap\n  # in each scan.\n", Some(("Dealing", "One swap in each scan."))),
            ("# =====\r\n# Pumps\r\n# =====\r\n\r\n", Some(("Pumps", ""))),
            ("  # The score.\n", Some(("The score", ""))),
            ("  # Levels: 1.5 m each\n", Some(("Levels", "1.5 m each"))),
            (long, Some(("These are the interlocks that keep the", "second pump from starting"))),
            ("  # spare: {type: TON}\n", None),
            ("  a: 1 # Of a.\n", None),
            ("  a: >\n    x\n    # y\n", None),
            ("  # Of the map.\n  {", None),
        ] {
            let source = Source::new("a.yaml", format!("{above}  b: 2"));
            let heading = Heading::above(&Span::new(&source, source.text.len() - 4..source.text.len() - 3));
            assert_eq!(heading.as_ref().map(|it| (&*it.title, &*it.remark)), expected, "{above}");
        }
    }
}
