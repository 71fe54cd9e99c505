//! Text with values in it: `Level {level:5.1} m`.

use super::bad;
use crate::diagnostic::Diagnostic;
use crate::syntax::Text;

pub enum TemplatePiece {
    Literal(String),
    /// What stands between braces, less its format.
    Hole(Text, ValueFormat),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Align {
    #[default]
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Radix {
    #[default]
    Decimal,
    Hexadecimal,
    Binary,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ValueFormat {
    /// By default, values go to the right and text to the left.
    pub align: Option<Align>,
    pub zeros: bool,
    pub width: u8,
    pub decimals: Option<u8>,
    pub radix: Radix,
}

impl Align {
    /// How much of `spare` room comes before the contents.
    pub fn lead(self, spare: i32) -> i32 {
        match self {
            Align::Start => 0,
            Align::Middle => spare.max(0) / 2,
            Align::End => spare.max(0),
        }
    }
}

impl ValueFormat {
    pub const HELP: &str = "a format is a width, decimals or both, such as `5`, `.1`, `<8.2`, `04x` or `b`";

    pub fn parse(text: &str) -> Option<ValueFormat> {
        let aligns = [('<', Align::Start), ('^', Align::Middle), ('>', Align::End)];
        let align = aligns.into_iter().find(|&(mark, _)| text.starts_with(mark)).map(|(_, align)| align);
        let text = &text[usize::from(align.is_some())..];
        let (text, radix) = match text.as_bytes().last() {
            Some(b'x' | b'X') => (&text[..text.len() - 1], Radix::Hexadecimal),
            Some(b'b') => (&text[..text.len() - 1], Radix::Binary),
            _ => (text, Radix::Decimal),
        };
        let (width, decimals) = match text.split_once('.') {
            Some((width, decimals)) => (width, Some(decimals.parse().ok()?)),
            None => (text, None),
        };
        let zeros = width.starts_with('0');
        Some(ValueFormat {
            align,
            zeros,
            width: if width.is_empty() { 0 } else { width.parse().ok()? },
            decimals,
            radix,
        })
    }
}

pub fn parse_template(text: &Text) -> Result<Vec<TemplatePiece>, Diagnostic> {
    let (mut pieces, mut literal, mut at) = (Vec::new(), String::new(), 0);
    while let Some(offset) = text.value[at..].find(['{', '}']) {
        literal += &text.value[at..at + offset];
        at += offset;
        let rest = &text.value[at..];
        if rest.starts_with("{{") || rest.starts_with("}}") {
            literal += &rest[..1];
            at += 2;
            continue;
        }
        let Some(length) = rest.find('}').filter(|&length| length > 0) else {
            let brace = &rest[..1];
            return Err(bad(&text.span_of(at..at + 1), format!("this `{brace}` has no partner"))
                .help(format!("write `{brace}{brace}` for a plain brace")));
        };
        pieces.push(TemplatePiece::Literal(std::mem::take(&mut literal)));
        pieces.push(hole(text.slice(at + 1..at + length))?);
        at += length + 1;
    }
    pieces.push(TemplatePiece::Literal(literal + &text.value[at..]));
    pieces.retain(|piece| !matches!(piece, TemplatePiece::Literal(literal) if literal.is_empty()));
    Ok(pieces)
}

fn hole(inside: Text) -> Result<TemplatePiece, Diagnostic> {
    // `:=` names an argument, and the colons of a CASE come before its end.
    let is_format = |rest: &str| !rest.starts_with(":=") && !rest.to_ascii_uppercase().contains("END_CASE");
    let Some(colon) = inside.value.rfind(':').filter(|&colon| is_format(&inside.value[colon..])) else {
        return Ok(TemplatePiece::Hole(inside, ValueFormat::default()));
    };
    match ValueFormat::parse(inside.value[colon + 1..].trim()) {
        Some(format) => Ok(TemplatePiece::Hole(inside.slice(0..colon), format)),
        None => Err(bad(&inside.span_of(colon..inside.value.len()), "this is not a format").help(ValueFormat::HELP)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Vec<String>, String> {
        let pieces = parse_template(&Text::standalone("test", text)).map_err(|error| error.message)?;
        let describe = |piece| match piece {
            TemplatePiece::Literal(literal) => literal,
            TemplatePiece::Hole(inside, format) => format!("<{}|{}>", inside.value, format.width),
        };
        Ok(pieces.into_iter().map(describe).collect())
    }

    #[test]
    fn braces_hold_expressions_unless_doubled() {
        assert_eq!(parse("é {{{a[1]:5.1}}} {F(IN := 1)}").unwrap(), ["é {", "<a[1]|5>", "} ", "<F(IN := 1)|0>"]);
    }

    #[test]
    fn stray_braces_and_bad_formats_are_errors() {
        assert_eq!(parse("a {b").unwrap_err(), "this `{` has no partner");
        assert_eq!(parse("a } b }").unwrap_err(), "this `}` has no partner");
        assert!(["{a:é}", "{a:1.}", "{a:999}"].iter().all(|text| parse(text).unwrap_err() == "this is not a format"));
    }
}
