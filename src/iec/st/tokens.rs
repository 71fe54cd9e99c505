//! Splits a body into tokens: those of expressions, and the comments, addresses and other things
//! that only an editor's Structured Text has.

use crate::iec::model::Dialect;
use crate::iec::symbols::need_of_standard_type;
use crate::syntax::lexer::{Lexer, Token};
use crate::value::literal;

#[derive(Clone, Copy, PartialEq)]
pub enum LexemeKind {
    Plain(Token),
    Comment,
    /// Between quotes.
    Text,
    /// `%IX0.3`.
    Address,
    /// Text between braces that does something, with what it needs.
    Pragma(&'static str),
    /// A literal of a type that diagrams lack, with what it needs.
    Foreign(&'static str),
}

#[derive(Clone, Copy)]
pub struct Lexeme {
    pub kind: LexemeKind,
    pub start: usize,
    pub end: usize,
}

/// The first token at or after a byte.
pub fn next(text: &str, mut start: usize, dialect: Dialect) -> Lexeme {
    loop {
        let rest = text[start..].trim_start();
        start = text.len() - rest.len();
        match first(rest, dialect) {
            (Some(kind), length) => return Lexeme { kind, start, end: start + length },
            (None, length) => start += length,
        }
    }
}

/// The kind and length of the token that starts the text; no kind if it means nothing.
fn first(text: &str, dialect: Dialect) -> (Option<LexemeKind>, usize) {
    let through = |close: &str| text[1..].find(close).map(|at| at + 1 + close.len());
    let run = |from: usize, more: &str| {
        from + text[from..].find(|c: char| !c.is_alphanumeric() && !more.contains(c)).unwrap_or(text.len() - from)
    };
    let (kind, length) = match text.as_bytes() {
        [b'/', b'/', ..] => (LexemeKind::Comment, Some(text.find('\n').unwrap_or(text.len()))),
        [b'/', b'*', ..] => (LexemeKind::Comment, text[2..].find("*/").map(|at| at + 4)),
        [b'(', b'*', ..] => (LexemeKind::Comment, comment_length(text, dialect)),
        [b'%', b'I' | b'Q' | b'M' | b'i' | b'q' | b'm', ..] => (LexemeKind::Address, Some(run(1, "."))),
        [b'\'' | b'"', ..] => (LexemeKind::Text, literal::text_length(text)),
        [b'{', b'{', ..] => (LexemeKind::Pragma("inline C"), through("}}")),
        [b'{', ..] if dialect != Dialect::Codesys => (LexemeKind::Pragma("inline C"), through("}")),
        [b'{', ..] if is_conditional(&text[1..]) => (LexemeKind::Pragma("conditional compilation"), through("}")),
        [b'{', ..] if let Some(length) = through("}") => return (None, length),
        // Always a bit number here; the lexer, not seeing what came before, would read a fraction.
        [b'.', b'0'..=b'9', ..] => (LexemeKind::Plain(Token::Symbol(".")), Some(1)),
        _ if let Some((token, length)) = spaced_time(text) => (LexemeKind::Plain(token), Some(length)),
        _ => match Lexer::new(text).next_token() {
            (Token::Word, word)
                if text[word.end..].starts_with('#')
                    && !text[word.end + 1..].starts_with(char::is_alphabetic)
                    && let Some(need) = need_of_standard_type(&text[..word.end]) =>
            {
                (LexemeKind::Foreign(need), Some(run(word.end, "#-:._")))
            }
            (token, range) => (LexemeKind::Plain(token), Some(range.end)),
        },
    };
    length.map_or((Some(LexemeKind::Plain(Token::BadLiteral("it never ends"))), text.len()), |length| {
        (Some(kind), length)
    })
}

/// `T# 20ms`, with its length.
fn spaced_time(text: &str) -> Option<(Token, usize)> {
    let (prefix, rest) = text.split_at(text.bytes().take(6).position(|byte| byte == b'#')?);
    let body = rest[1..].trim_start_matches([' ', '\t']);
    if !literal::is_time_prefix(prefix) || body.len() == rest.len() - 1 {
        return None;
    }
    let (token @ Token::Time(_), range) = Lexer::new(body).next_token() else { return None };
    Some((token, text.len() - body.len() + range.end))
}

/// The text of each string literal.
pub fn texts(source: &str, dialect: Dialect) -> impl Iterator<Item = String> {
    let lexemes =
        std::iter::successors(Some(next(source, 0, dialect)), move |last| Some(next(source, last.end, dialect)));
    let strings = lexemes
        .take_while(|lexeme| lexeme.kind != LexemeKind::Plain(Token::End))
        .filter(|lexeme| lexeme.kind == LexemeKind::Text);
    strings.map(|lexeme| literal::parse_text(&source[lexeme.start..lexeme.end]))
}

pub fn is_conditional(pragma: &str) -> bool {
    let word = pragma.trim_start().split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    word.eq_ignore_ascii_case("IF")
}

/// Comments do not nest in matiec.
fn comment_length(text: &str, dialect: Dialect) -> Option<usize> {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 {
        match text.as_bytes().get(at..at + 2)? {
            b"*)" => (depth, at) = (depth - 1, at + 2),
            b"(*" if !dialect.is_matiec() => (depth, at) = (depth + 1, at + 2),
            _ => at += 1,
        }
    }
    Some(at)
}
