//! Splits Structured Text into tokens.

use std::ops::Range;

use crate::value::literal;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    /// A name or a keyword.
    Word,
    Integer(i128),
    Real(f64),
    Time(i64),
    /// A string literal, with its quotes.
    Text,
    Symbol(&'static str),
    /// A number or duration that cannot be read, with the cause.
    BadLiteral(&'static str),
    /// A character that starts no token, or a comment that never ends.
    Stray,
    End,
}

/// Longest first. Those of other languages are here so that errors can name the right one.
const SYMBOLS: [&str; 28] = [
    "**", "<=", ">=", "<>", ":=", "=>", "==", "!=", "&&", "||", "..", "+", "-", "*", "/", "<", ">", "=", "&", "(", ")",
    "[", "]", ",", ".", "#", ":", ";",
];

/// The words that cannot be names.
pub const KEYWORDS: [&str; 12] =
    ["AND", "OR", "XOR", "NOT", "MOD", "IF", "THEN", "ELSIF", "ELSE", "END_IF", "TRUE", "FALSE"];

pub fn is_keyword(word: &str) -> bool {
    KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(word))
}

/// Whether the text is one word, keyword or not.
pub fn is_word(text: &str) -> bool {
    text.starts_with(starts_word) && text.chars().all(unicode_ident::is_xid_continue)
}

fn starts_word(c: char) -> bool {
    c == '_' || unicode_ident::is_xid_start(c)
}

#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Lexer<'a> {
        Lexer { text, at: 0 }
    }

    /// The next token and its bytes. White space and comments are passed over.
    pub fn next_token(&mut self) -> (Token, Range<usize>) {
        loop {
            self.skip(char::is_whitespace);
            let (start, rest) = (self.at, self.rest());
            if rest.starts_with("//") {
                self.skip(|c| c != '\n');
            } else if let Some(comment) = rest.strip_prefix("(*") {
                let Some(length) = comment.find("*)") else {
                    self.at = self.text.len();
                    return (Token::Stray, start..start + 2);
                };
                self.at += length + 4;
            } else {
                let token = self.token();
                return (token, start..self.at);
            }
        }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn skip(&mut self, wanted: impl Fn(char) -> bool) {
        self.at += self.rest().find(|c| !wanted(c)).unwrap_or(self.rest().len());
    }

    fn token(&mut self) -> Token {
        let start = self.at;
        let Some(first) = self.rest().chars().next() else { return Token::End };
        // `.5` is a number, but in `status.5` and `1..5` the point belongs to what came before.
        let follows_value = self.text[..start].ends_with(|c| unicode_ident::is_xid_continue(c) || ").]".contains(c));
        let fraction = self.rest().strip_prefix('.').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        if first.is_ascii_digit() || (fraction && !follows_value) {
            return self.number();
        }
        if starts_word(first) {
            self.skip(unicode_ident::is_xid_continue);
            let after_hash =
                self.rest().strip_prefix('#').filter(|_| literal::is_time_prefix(&self.text[start..self.at]));
            // `T#idle` may be a value of an enum called T.
            let Some(body) = after_hash.filter(|body| !body.starts_with(starts_word)) else { return Token::Word };
            self.at += 1 + usize::from(body.starts_with(['-', '+']));
            return self.duration(start);
        }
        if let Some(length) = literal::text_length(self.rest()) {
            self.at += length;
            return Token::Text;
        }
        let symbol = SYMBOLS.into_iter().find(|symbol| self.rest().starts_with(symbol));
        self.at += symbol.map_or(first.len_utf8(), str::len);
        symbol.map_or(Token::Stray, Token::Symbol)
    }

    fn duration(&mut self, start: usize) -> Token {
        let from = self.at;
        self.skip(|c| c.is_alphanumeric() || c == '_' || c == '.');
        // In `1s..2s`, the points are a range's.
        self.at = self.text[from..self.at].find("..").map_or(self.at, |points| from + points);
        literal::parse_time(&self.text[start..self.at]).map_or_else(Token::BadLiteral, Token::Time)
    }

    /// Moves past `lead` and the digits after it, if there are any.
    fn digits_after(&mut self, lead: &str) -> bool {
        let found = self.rest().strip_prefix(lead).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        if found {
            self.at += lead.len();
            self.skip(|c| c.is_ascii_digit() || c == '_');
        }
        found
    }

    /// Moves past the point of a number such as `5.`.
    fn bare_point(&mut self) -> bool {
        let found = self.rest().strip_prefix('.').is_some_and(|rest| !rest.starts_with(|c| c == '.' || starts_word(c)));
        self.at += usize::from(found);
        found
    }

    fn number(&mut self) -> Token {
        let start = self.at;
        self.digits_after("");
        let mut real = false;
        if self.rest().starts_with('#') {
            self.at += 1;
            self.skip(|c| c.is_alphanumeric() || c == '_');
        } else {
            real |= self.digits_after(".") || self.bare_point();
            real |= ["e", "e-", "e+", "E", "E-", "E+"].iter().any(|lead| self.digits_after(lead));
            if &self.text[start..self.at] == "0" && self.rest().starts_with(['x', 'X']) {
                self.skip(char::is_alphanumeric);
                return Token::BadLiteral("hexadecimal is written as in 16#FF");
            }
            if self.rest().starts_with(char::is_alphabetic) {
                return self.duration(start);
            }
        }
        let written = &self.text[start..self.at];
        if !real {
            return literal::parse_integer(written).map_or_else(Token::BadLiteral, Token::Integer);
        }
        match written.replace('_', "").parse::<f64>() {
            Ok(value) if value.is_finite() => Token::Real(value),
            _ => Token::BadLiteral("it is too large"),
        }
    }
}
