//! Makes text from a file safe to show on a terminal, or to put in XML.

use std::borrow::Cow;

/// Shows each control character as its picture, such as `␛`, and disarms those that reorder text.
/// The number of characters stays the same.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let picture = |c: char| match c {
        '\0'..='\x1f' => char::from_u32(0x2400 + c as u32).unwrap_or(c),
        '\x7f' => '␡',
        _ if is_unsafe(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    if text.contains(is_unsafe) { text.chars().map(picture).collect() } else { text.into() }
}

/// Keeps text from being read as tags or entities.
pub fn escape_markup(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// XML has no way at all to hold most control characters, so they are spelt out.
pub fn xml_text(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in escape_markup(text).chars() {
        match c {
            '"' => escaped += "&quot;",
            '\n' => escaped += "&#10;",
            '\t' => escaped += "&#9;",
            '\u{FFFE}' | '\u{FFFF}' => escaped.extend(c.escape_unicode()),
            _ if c.is_control() => escaped.extend(c.escape_unicode()),
            _ => escaped.push(c),
        }
    }
    escaped
}
