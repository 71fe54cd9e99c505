//! Tells which toolchain plain Structured Text is for.

use super::cursor::is_among;
use crate::iec::model::{Detection, Dialect, Order};
use crate::iec::tokens::{self, LexemeKind};
use crate::syntax::lexer::Token;

/// Words that matiec lacks, each with whether a name must follow: elsewhere it may be a variable.
const CODESYS_WORDS: [(&str, bool); 12] = [
    ("PLC_PRG", false),
    ("METHOD", true),
    ("PROPERTY", true),
    ("EXTENDS", true),
    ("IMPLEMENTS", true),
    ("POINTER", true),
    ("REFERENCE", true),
    ("PERSISTENT", true),
    ("VAR_STAT", false),
    ("AND_THEN", false),
    ("OR_ELSE", false),
    ("END_UNION", false),
];

#[derive(Default)]
struct Signs {
    configuration: Option<String>,
    is_codesys: bool,
}

pub fn detect<'a>(texts: impl Iterator<Item = &'a str>) -> Detection {
    let (mut signs, mut stated) = (Signs::default(), None);
    for text in texts {
        stated = stated.or_else(|| stated_dialect(text));
        signs.read(text);
    }
    let (dialect, rivals) = match (stated, signs.configuration.as_deref()) {
        (Some(dialect), _) => (dialect, vec![]),
        (_, Some(name)) if name.eq_ignore_ascii_case("Config0") => (Dialect::Openplc, vec![Dialect::Beremiz]),
        (_, Some("config")) => (Dialect::Beremiz, vec![]),
        (_, None) if signs.is_codesys => (Dialect::Codesys, vec![]),
        _ => (Dialect::Beremiz, vec![Dialect::Openplc, Dialect::Openplc4, Dialect::Codesys]),
    };
    Detection { dialect, order: Order::Document, rivals }
}

/// An export names its dialect in its first line.
pub fn stated_dialect(text: &str) -> Option<Dialect> {
    let (_, rest) = text.lines().next()?.split_once("Exported by scanloop for ")?;
    Dialect::named(rest.split(',').next()?)
}

impl Signs {
    fn read(&mut self, text: &str) {
        let (mut at, mut last, mut open_pous) = (0, "", 0_i64);
        loop {
            let lexeme = tokens::next(text, at, Dialect::Beremiz);
            let written = &text[lexeme.start..lexeme.end];
            at = lexeme.end;
            match lexeme.kind {
                LexemeKind::Comment => self.is_codesys |= !written.starts_with("(*"),
                LexemeKind::Pragma(_) => self.is_codesys |= written[1..].trim_start().starts_with("attribute"),
                LexemeKind::Plain(Token::End) => break,
                kind => {
                    let is_name = kind == LexemeKind::Plain(Token::Word) && !crate::syntax::lexer::is_keyword(written);
                    if is_name && last.eq_ignore_ascii_case("CONFIGURATION") {
                        self.configuration.get_or_insert_with(|| written.into());
                    }
                    open_pous += i64::from(is_among(written, &["PROGRAM", "FUNCTION_BLOCK", "FUNCTION"]));
                    open_pous -= i64::from(is_among(written, &["END_PROGRAM", "END_FUNCTION_BLOCK", "END_FUNCTION"]));
                    let is_lacking = |&(word, opens): &(&str, bool)| match opens {
                        true => is_name && last.eq_ignore_ascii_case(word) && !is_among(written, &["AT", "OF"]),
                        false => written.eq_ignore_ascii_case(word),
                    };
                    self.is_codesys |= CODESYS_WORDS.iter().any(is_lacking)
                        || (is_among(last, &["END_IF", "END_CASE", "END_FOR", "END_WHILE"]) && written != ";")
                        || (last == "." && matches!(kind, LexemeKind::Plain(Token::Integer(_))))
                        || (open_pous == 0 && written.eq_ignore_ascii_case("VAR_GLOBAL"));
                    last = written;
                }
            }
        }
        self.is_codesys |= open_pous > 0;
    }
}
