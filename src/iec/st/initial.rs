//! The initial values of arrays, structures and instances.

use super::{Parsed, Parser};
use crate::iec::code::{Path, Term, TermId};
use crate::syntax::lexer::Token;

impl Parser<'_> {
    pub(super) fn initial_value(&mut self) -> Parsed {
        let start = self.lexeme.start;
        let is_record = self.sees("(") && (self.ahead().nth(1) == Some(":=") || self.ahead().next() == Some(")"));
        let term = if self.take("[") {
            Term::List(self.items("]", Self::cells)?)
        } else if is_record || (self.sees("STRUCT") && self.ahead().next() == Some("(")) {
            self.take("STRUCT");
            self.advance();
            Term::Record(self.items(")", Self::member)?.into_iter().flatten().collect())
        } else {
            return self.expression();
        };
        Ok(self.code.add(term, self.since(start)))
    }

    fn items<T>(&mut self, close: &str, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(close) {
            items.push(self.nested(item)?);
            if !self.sees(close) && !self.take(",") {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }

    /// A value, or a count with the value to repeat in brackets.
    fn cells(&mut self) -> Parsed<(Option<TermId>, Option<TermId>)> {
        let is_count = self.is(Token::Word) || self.literal().is_some();
        if self.ahead().next() != Some("(") || self.sees_function() || self.sees("STRUCT") || !is_count {
            return Ok((None, self.value_unless_left_out()?));
        }
        let count = match self.literal() {
            Some(_) => self.primary()?,
            None => {
                let (place, path) = (self.here(), Path::of(&self.word()));
                self.code.add(Term::Path(path), place)
            }
        };
        self.advance();
        let value = self.value_unless_left_out()?;
        self.require(")").map(|()| (Some(count), value))
    }

    fn member(&mut self) -> Parsed<Option<(String, TermId)>> {
        if !self.is(Token::Word) {
            return Err(self.expected("the name of a member"));
        }
        let name = self.word();
        self.require(":=")?;
        Ok(self.value_unless_left_out()?.map(|value| (name, value)))
    }

    fn value_unless_left_out(&mut self) -> Parsed<Option<TermId>> {
        if [",", ")", "]"].iter().any(|end| self.sees(end)) { Ok(None) } else { self.initial_value().map(Some) }
    }
}
