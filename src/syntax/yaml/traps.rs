//! Where YAML would not read what the writer of a diagram meant.

use std::ops::Range;
use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic, Source, Span};
use crate::syntax::MAX_NESTING;
use crate::value::Type;
use crate::value::literal::{is_time_prefix, parse_integer, parse_time};

pub fn too_deep() -> Diagnostic {
    Diagnostic::new(Code::Limit, format!("YAML collections are nested more than {MAX_NESTING} deep"))
}

/// The source's bytes, with spaces for the characters that YAML alone takes as line ends.
pub fn mask_characters(source: &Arc<Source>) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = source.text.clone().into_bytes();
    for (at, c) in source.text.char_indices() {
        let range = at..at + c.len_utf8();
        match c {
            ' '..='~' | '\n' | '\t' => {}
            '\u{85}' | '\u{2028}' | '\u{2029}' => bytes[range].fill(b' '),
            _ if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') => {
                let error =
                    Diagnostic::new(Code::Yaml, format!("YAML does not allow the character U+{:04X}", u32::from(c)));
                return Err(error.at(&Span::new(source, range)).help("remove it, if this is a text file at all"));
            }
            _ => {}
        }
    }
    Ok(bytes)
}

/// Finds what copying from a page leaves at the start of a line.
pub fn pasted(source: &Arc<Source>, at: usize) -> Option<Diagnostic> {
    let (length, message, help) = match source.text.as_bytes()[at..] {
        [0xC2, 0xA0, ..] => (2, "this line is indented with a no-break space", "indent with plain spaces"),
        [b'`', b'`', b'`', ..] => (3, "this is a Markdown fence, not YAML", "remove the lines that start with ```"),
        _ => return None,
    };
    Some(Diagnostic::new(Code::Yaml, message).at(&Span::new(source, at..at + length)).help(help))
}

/// A likely fix for text in which YAML saw no `key: value`, though a reader would.
pub fn false_colon(text: &str) -> Option<&'static str> {
    let signs = [
        (":\u{a0}", "a no-break space follows a colon here; use a plain space"),
        ("：", "there is a full-width colon here; write `: `"),
    ];
    signs.into_iter().find(|(sign, _)| text.contains(sign)).map(|(_, advice)| advice)
}

/// The length of a tag such as `!!str`, which says nothing here since no type is guessed.
pub fn standard_tag(text: &[u8]) -> Option<usize> {
    let tags = ["!!str", "!!int", "!!float", "!!bool", "!!null", "!!seq", "!!map", "!!merge", "!!timestamp"];
    let is_next = |tag: &&str| text.strip_prefix(tag.as_bytes()).is_some_and(|rest| matches!(rest, [b' ' | b'\n', ..]));
    tags.into_iter().find(is_next).map(str::len)
}

/// Whether serde_yaml would take a plain scalar as a tag, an alias or no value at all.
pub fn is_misread(plain: &[u8]) -> bool {
    matches!(plain, [b'!' | b'*', ..] | b"~" | b"null" | b"Null" | b"NULL")
}

/// Finds `T #5s`, `16 #FF` or `INT #5` at the end of a plain scalar, and gives the place of the `#`.
pub fn split_literal(source: &Arc<Source>, plain: Range<usize>) -> Option<(usize, Diagnostic)> {
    let comment = source.text[plain.end..].trim_start_matches(' ').strip_prefix('#')?;
    let hash = source.text.len() - comment.len() - 1;
    let is_literal = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let prefix = source.text[plain.clone()].rsplit(|c| !is_literal(c)).next()?;
    let digits = comment.split(|c| !is_literal(c) && c != '-').next()?;
    let rest = comment[digits.len()..].trim_start_matches(' ');
    let literal = format!("{prefix}#{digits}");
    let is_split = if is_time_prefix(prefix) {
        parse_time(&literal).is_ok()
    } else if Type::named(prefix).is_some() {
        // In `count: INT #1 of 2`, it is a comment.
        digits.parse::<f64>().is_ok() && rest.starts_with([',', '}', ']', ')'])
    } else {
        // And so it is in `band: 16 #dead band`.
        let goes_on_in_words = rest.starts_with(char::is_lowercase);
        prefix != "10" && parse_integer(&literal).is_ok() && !goes_on_in_words
    };
    is_split.then(|| {
        let error = Diagnostic::new(Code::SplitLiteral, format!("after a space, `#{digits}` is a YAML comment"))
            .at(&Span::new(source, plain.end - prefix.len()..hash + 1 + digits.len()))
            .help(format!("write {literal} with no space, or put a space after the # of a comment"));
        (hash, error)
    })
}

/// Finds an expression that YAML would cut at a comma or square bracket, given the part before the
/// cut. Gives how far it searched, and where the expression really ends.
pub fn split_expression(source: &Arc<Source>, plain: Range<usize>) -> (usize, Option<(usize, Diagnostic)>) {
    let bytes = source.text.as_bytes();
    let (mut depth, mut at, mut end) = (0_usize, plain.start, plain.start);
    while let Some(&byte) = bytes.get(at) {
        let past_the_cut = at >= plain.end;
        match byte {
            b'{' | b'}' if past_the_cut => break,
            b',' | b']' | b'\n' if past_the_cut && depth == 0 => break,
            b':' if past_the_cut && bytes.get(at + 1) != Some(&b'=') => break,
            b'#' if past_the_cut && bytes[at - 1].is_ascii_whitespace() => break,
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        at += 1;
        if !byte.is_ascii_whitespace() {
            end = at;
        }
    }
    if depth > 0 || end <= plain.end {
        return (at, None);
    }
    let whole = Span::new(source, plain.start..end);
    let cut = if source.text[plain.end..].trim_start().starts_with(',') { "comma" } else { "square bracket" };
    let error = Diagnostic::new(Code::NeedsQuotes, format!("inside {{ }} or [ ], YAML ends a value at a {cut}"));
    let one_line = whole.text().split_whitespace().collect::<Vec<_>>().join(" ");
    (at, Some((end, error.help(format!("quote the expression: \"{one_line}\"")).at(&whole))))
}

/// A likely fix for one of libyaml's complaints, made at byte `at`.
pub fn advice(problem: &str, text: &str, at: usize) -> Option<&'static str> {
    let (before, after) = text.split_at(text.floor_char_boundary(at));
    let line = &text[before.rfind('\n').map_or(0, |at| at + 1)..];
    let indent = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
    let advice = [
        (
            "mapping values are not allowed",
            "check this line's indent and the line above; quote a value that holds `: `",
        ),
        ("could not find expected ':'", "write `key: value`, with a space after the colon"),
        ("expected ',' or '}'", "is a comma or a closing } missing? An expression with , or [ ] needs quotes here"),
        ("expected ',' or ']'", "is a comma or a closing ] missing? An expression with , or [ ] needs quotes here"),
        ("expected key", "check this line's indent; if a value starts with a quote or a bracket, quote all of it"),
        ("expected '-' indicator", "check this line's indent"),
        ("escape", "in double quotes \\ starts an escape; use single quotes"),
        ("while scanning a quoted scalar", "close the quote"),
        ("cannot start any token", "quote the value"),
        ("sequence entries are not allowed", "quote a value that starts with `- `, or start the list on a new line"),
        ("while scanning a block scalar", "text after > or | starts on the next line; or quote the value"),
    ];
    if indent.contains('\t') || after.starts_with('\t') {
        return Some("indent with spaces, not tabs");
    }
    let opens_case = |line: &str| {
        let words = line.split_whitespace().map(|word| word.trim_start_matches('(').to_ascii_uppercase());
        words.skip_while(|word| word != "CASE").any(|word| word == "OF")
    };
    if before.rsplit('\n').take(2).any(opens_case) {
        return Some("a CASE has colons, so quote the whole expression, or start it on a new line after `>`");
    }
    // libyaml often notices on the next line.
    let nearby = before.rsplit('\n').take(2).find_map(false_colon);
    nearby.or_else(|| advice.into_iter().find(|(sign, _)| problem.contains(sign)).map(|(_, advice)| advice))
}
