//! The terms that start with a name: paths, calls and typed literals.

use super::{Parsed, Parser};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::lexer::{Token, is_keyword};
use crate::syntax::{Step, TermId, TermKind, Word};
use crate::value::{Function, fold_case};

impl Parser<'_> {
    fn word(&mut self) -> Word {
        let word =
            Word { key: fold_case(self.written()).into(), range: self.range.start as u32..self.range.end as u32 };
        self.advance();
        word
    }

    pub(super) fn peek(&self) -> Token {
        self.lexer.clone().next_token().0
    }

    pub(super) fn named(&mut self) -> Parsed {
        let start = self.range.start;
        if self.token == Token::Text {
            let value = self.word();
            let strings = Word { key: "string".into(), range: value.range.clone() };
            return Ok(self.push(start, TermKind::EnumValue(Box::new([strings, value]))));
        }
        let callable = || Function::named(self.written()).is_some() && self.peek() == Token::Symbol("(");
        if self.token != Token::Word || (is_keyword(self.written()) && !callable()) {
            return Err(self.expected("a value"));
        }
        let name = self.word();
        let kind = if self.take("(") {
            if &*name.key == "implies" {
                return self.implication(&name);
            }
            self.call(name)?
        } else if self.take("#") {
            self.typed(name)?
        } else {
            self.path(name)?
        };
        Ok(self.push(start, kind))
    }

    fn typed(&mut self, type_name: Word) -> Parsed<TermKind> {
        let start = self.range.start;
        let negative = self.take("-");
        if !negative {
            self.take("+");
        }
        let literal = match self.literal() {
            Some(TermKind::Integer(value)) if negative => TermKind::Integer(-value),
            Some(TermKind::Real(value)) if negative => TermKind::Real(-value),
            Some(literal) if !negative => literal,
            None if !negative && self.token == Token::Word => {
                return Ok(TermKind::EnumValue(Box::new([type_name, self.word()])));
            }
            _ => return Err(self.expected("a number or an enum's value")),
        };
        Ok(TermKind::Typed(type_name, self.push(start, literal)))
    }

    fn path(&mut self, name: Word) -> Parsed<TermKind> {
        let mut steps = Vec::new();
        loop {
            if self.sees(".") && self.peek() == Token::Word {
                self.advance();
                steps.push(Step::Field(self.word()));
            } else if self.take("[") {
                steps.push(Step::Index(self.indices()?));
            } else {
                return Ok(TermKind::Path(name, steps.into()));
            }
        }
    }

    /// From just after the bracket.
    fn indices(&mut self) -> Parsed<Box<[TermId]>> {
        let mut indices = vec![self.index(self.peek() == Token::Symbol(","))?];
        if self.take(",") {
            indices.push(self.index(!matches!(self.terms[indices[0]].kind, TermKind::Star))?);
        }
        while self.take(",") {
            indices.push(self.index(false)?);
        }
        self.require("]")?;
        Ok(indices.into())
    }

    fn index(&mut self, may_be_star: bool) -> Parsed {
        let start = self.range.start;
        if !self.sees("*") {
            return self.nested(Self::expression);
        }
        if !may_be_star {
            return Err(self
                .expected("an index")
                .help("a row is g[r, *], a column g[*, c], and the whole grid just g"));
        }
        self.advance();
        Ok(self.push(start, TermKind::Star))
    }

    fn call(&mut self, name: Word) -> Parsed<TermKind> {
        let mut arguments = Vec::new();
        while !self.take(")") {
            if !arguments.is_empty() && !self.take(",") {
                return Err(self.expected("`,` or `)`"));
            }
            let mut place = arguments.len();
            if self.token == Token::Word && self.peek() == Token::Symbol(":=") {
                // An unknown function is reported once names are resolved.
                if let Some(function) = Function::named(&name.key) {
                    let unknown =
                        || self.error(Code::UnknownPin, format!("{function} has no pin `{}`", self.written()));
                    place = function.pin_place(self.written()).ok_or_else(unknown)?;
                }
                self.advance();
                self.advance();
            }
            arguments.push((place, self.nested(Self::expression)?));
        }
        arguments.sort_unstable();
        if arguments.iter().enumerate().any(|(wanted, &(place, _))| place != wanted) {
            let span = self.text.span_of(name.range.start as usize..self.consumed);
            return Err(Diagnostic::new(Code::MissingPin, "this call leaves out a pin or gives one twice").at(&span));
        }
        Ok(TermKind::Call(name, arguments.into_iter().map(|(_, term)| term).collect()))
    }
}
