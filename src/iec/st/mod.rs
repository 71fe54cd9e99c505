//! Parses Structured Text. It recurses only into brackets and statements, whose depth is limited.

mod expression;
mod initial;
mod looping;
mod statement;
pub mod tokens;

use super::code::{Code, Statement, Term, TermId};
use super::model::{Dialect, Passage, SourcePlace};
use super::report::Report;
use crate::diagnostic::Code as ErrorCode;
use crate::syntax::MAX_NESTING;
use crate::syntax::lexer::Token;

use tokens::{Lexeme, LexemeKind};

/// An error has been reported, and the rest of the text cannot be read.
struct Stopped;

type Parsed<T = TermId> = Result<T, Stopped>;

pub fn statements(passage: &Passage, dialect: Dialect, code: &mut Code, report: &mut Report) -> Vec<Statement> {
    let mut parser = Parser::new(passage, dialect, code, report);
    let statements = parser.block().and_then(|statements| parser.finish("a statement").map(|()| statements));
    statements.unwrap_or_default()
}

pub fn expression(passage: &Passage, dialect: Dialect, code: &mut Code, report: &mut Report) -> TermId {
    Parser::new(passage, dialect, code, report).whole(Parser::expression)
}

/// An expression, or the values of an array's cells or a structure's members.
pub fn initial_value(passage: &Passage, dialect: Dialect, code: &mut Code, report: &mut Report) -> TermId {
    Parser::new(passage, dialect, code, report).whole(Parser::initial_value)
}

struct Parser<'a> {
    passage: &'a Passage,
    dialect: Dialect,
    code: &'a mut Code,
    report: &'a mut Report,
    lexeme: Lexeme,
    /// Where the token before this one ended.
    consumed: usize,
    /// Comments that have been passed, and belong to no statement yet.
    comments: Vec<Lexeme>,
    depth: usize,
    /// How many loops are round the statement at hand.
    loops: usize,
}

impl<'a> Parser<'a> {
    fn new(passage: &'a Passage, dialect: Dialect, code: &'a mut Code, report: &'a mut Report) -> Parser<'a> {
        let lexeme = Lexeme { kind: LexemeKind::Comment, start: 0, end: 0 };
        let mut parser =
            Parser { passage, dialect, code, report, lexeme, consumed: 0, comments: Vec::new(), depth: 0, loops: 0 };
        parser.advance();
        parser
    }

    fn whole(mut self, parse: fn(&mut Self) -> Parsed) -> TermId {
        let term = parse(&mut self).and_then(|term| self.finish("an operator").map(|()| term));
        term.unwrap_or_else(|Stopped| self.code.add(Term::Invalid, self.passage.whole()))
    }

    fn advance(&mut self) {
        self.consumed = self.lexeme.end;
        loop {
            self.lexeme = tokens::next(&self.passage.text, self.lexeme.end, self.dialect);
            match self.lexeme.kind {
                LexemeKind::Comment => self.comments.push(self.lexeme),
                LexemeKind::Pragma(need) => self.report.needs(self.here(), need),
                _ => return,
            }
        }
    }

    /// The tokens after this one, as written.
    fn ahead(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let (text, dialect) = (&self.passage.text, self.dialect);
        let lexemes = std::iter::successors(Some(self.lexeme), move |last| Some(tokens::next(text, last.end, dialect)));
        lexemes
            .skip(1)
            .filter(|lexeme| lexeme.kind != LexemeKind::Comment)
            .map(|lexeme| &text[lexeme.start..lexeme.end])
    }

    fn written(&self) -> &'a str {
        &self.passage.text[self.lexeme.start..self.lexeme.end]
    }

    fn word(&mut self) -> String {
        let word = self.written().to_owned();
        self.advance();
        word
    }

    fn is(&self, token: Token) -> bool {
        self.lexeme.kind == LexemeKind::Plain(token)
    }

    fn sees(&self, wanted: &str) -> bool {
        self.written().eq_ignore_ascii_case(wanted)
    }

    fn take(&mut self, wanted: &str) -> bool {
        let found = self.sees(wanted);
        if found {
            self.advance();
        }
        found
    }

    fn require(&mut self, wanted: &str) -> Parsed<()> {
        if self.take(wanted) { Ok(()) } else { Err(self.expected(&format!("`{wanted}`"))) }
    }

    fn finish(&mut self, instead: &str) -> Parsed<()> {
        if self.is(Token::End) { Ok(()) } else { Err(self.expected(instead)) }
    }

    fn here(&self) -> SourcePlace {
        let start = if self.is(Token::End) { self.consumed.saturating_sub(1) } else { self.lexeme.start };
        self.passage.place(start, self.lexeme.end.min(start + 40))
    }

    /// From a byte to the end of the token before this one.
    fn since(&self, start: usize) -> SourcePlace {
        self.passage.place(start, self.consumed)
    }

    fn expected(&mut self, what: &str) -> Stopped {
        let found: String = self.written().chars().take_while(|&c| c != '\n').take(40).collect();
        let message = match self.lexeme.kind {
            LexemeKind::Plain(Token::BadLiteral(cause)) => format!("cannot read `{found}`: {cause}"),
            LexemeKind::Plain(Token::End) => format!("expected {what}, but the text ends"),
            _ => format!("expected {what}, found `{found}`"),
        };
        self.report.add(ErrorCode::BadProgram, self.here(), message);
        Stopped
    }

    fn nested<T>(&mut self, parse: fn(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_NESTING {
            let message = format!("brackets or statements are nested beyond the limit of {MAX_NESTING}");
            self.report.add(ErrorCode::Limit, self.here(), message);
            return Err(Stopped);
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }
}
