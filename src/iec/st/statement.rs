//! The statements of Structured Text.

use super::tokens::{Lexeme, LexemeKind};
use super::{Parsed, Parser};
use crate::iec::code::{Jump, Statement, Term, TermId};

use crate::syntax::lexer::{self, Token};
use crate::value::Op;

const BLOCK_ENDS: [&str; 8] = ["ELSIF", "ELSE", "END_IF", "END_CASE", "END_FOR", "END_WHILE", "UNTIL", "END_REPEAT"];

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Parsed<Vec<Statement>> {
        self.statements_until(|_| false)
    }

    fn statements_until(&mut self, ends: fn(&Self) -> bool) -> Parsed<Vec<Statement>> {
        let mut list = Vec::new();
        loop {
            self.flush_comments(self.comments.len(), &mut list);
            if self.take(";") {
                continue;
            }
            if self.is(Token::End) || BLOCK_ENDS.iter().any(|end| self.sees(end)) || ends(self) {
                return Ok(list);
            }
            let mut made = Vec::new();
            self.statement(&mut made)?;
            // A comment within a statement, or after it on its line, is about that statement.
            let text = &self.passage.text;
            let belongs = |comment: &&Lexeme| !text[self.consumed.min(comment.start)..comment.start].contains('\n');
            self.flush_comments(self.comments.iter().take(8).take_while(belongs).count(), &mut list);
            list.append(&mut made);
        }
    }

    fn flush_comments(&mut self, count: usize, list: &mut Vec<Statement>) {
        for comment in self.comments.drain(..count) {
            let written = &self.passage.text[comment.start..comment.end];
            let closing = if written.starts_with("//") { 0 } else { 2 };
            list.push(Statement::Comment(written[2..written.len() - closing].into()));
        }
    }

    fn statement(&mut self, list: &mut Vec<Statement>) -> Parsed<()> {
        let place = self.here();
        if self.take("IF") {
            return self.conditional(list);
        } else if self.take("CASE") {
            return self.case(list);
        } else if self.sees("FOR") {
            return self.for_loop(list);
        } else if self.sees("WHILE") {
            return self.while_loop(list);
        } else if self.sees("REPEAT") {
            return self.repeat_loop(list);
        } else if self.take("RETURN") {
            list.push(Statement::Jump(Jump::Return, place));
        } else if self.loops > 0 && self.take("EXIT") {
            list.push(Statement::Jump(Jump::Exit, place));
        } else if self.loops > 0 && self.ahead().next() == Some(";") && self.take("CONTINUE") {
            list.push(Statement::Jump(Jump::Continue, place));
        } else if self.take("JMP") || (self.is(Token::Word) && self.ahead().next() == Some(":")) {
            self.report.needs(place, "jumps");
            self.advance();
            self.take(":");
            return Ok(());
        } else {
            self.assignment_or_call(list)?;
        }
        if self.is(Token::End) { Ok(()) } else { self.require(";") }
    }

    fn assignment_or_call(&mut self, list: &mut Vec<Statement>) -> Parsed<()> {
        if !(self.is(Token::Word) || self.lexeme.kind == LexemeKind::Address) || lexer::is_keyword(self.written()) {
            return Err(self.expected("a statement"));
        }
        let target = self.primary()?;
        if matches!(self.code.terms[target].0, Term::Call(_) | Term::Invalid) && (self.sees(";") || self.is(Token::End))
        {
            list.push(Statement::Evaluate(target));
        } else if ["S", "R", "REF"].iter().any(|word| self.sees(word)) && self.ahead().next() == Some("=") {
            let sets = self.sees("S");
            if self.sees("REF") {
                self.report.needs(self.here(), "pointers");
            }
            self.advance();
            self.advance();
            let condition = self.condition("the right side of `S=` or `R=`")?;
            list.push(self.code.latch(target, sets, condition));
        } else {
            self.require(":=")?;
            let mut chain = vec![target, self.expression()?];
            while self.take(":=") {
                chain.push(self.expression()?);
            }
            list.extend(chain.windows(2).rev().map(|pair| Statement::assign(pair[0], pair[1])));
        }
        Ok(())
    }

    pub(super) fn condition(&mut self, of: &str) -> Parsed {
        let term = self.expression()?;
        Ok(self.code.add(Term::Boolean(term, of.into()), self.code.place(term)))
    }

    fn conditional(&mut self, list: &mut Vec<Statement>) -> Parsed<()> {
        let mut arms = Vec::new();
        while arms.is_empty() || self.take("ELSIF") {
            let condition = self.condition("the condition")?;
            self.require("THEN")?;
            arms.push((condition, self.nested(Self::block)?));
        }
        self.close(arms, "END_IF", list)
    }

    fn close(&mut self, mut arms: Vec<(TermId, Vec<Statement>)>, end: &str, list: &mut Vec<Statement>) -> Parsed<()> {
        let place = self.here();
        if self.take("ELSE") {
            arms.push((self.code.boolean(true, place), self.nested(Self::block)?));
        }
        list.push(Statement::If(arms));
        self.require(end)
    }

    fn case(&mut self, list: &mut Vec<Statement>) -> Parsed<()> {
        let value = self.expression()?;
        let selector = self.code.wire("selector", self.code.place(value));
        list.push(Statement::assign(selector, value));
        self.require("OF")?;
        let mut arms = Vec::new();
        while !self.sees("ELSE") && !self.sees("END_CASE") {
            let mut condition = self.label(selector)?;
            while self.take(",") {
                let other = self.label(selector)?;
                condition = self.code.operator(Op::Or, &[condition, other], self.code.place(other));
            }
            self.require(":")?;
            arms.push((condition, self.nested(|parser| parser.statements_until(Self::sees_label))?));
        }
        self.close(arms, "END_CASE", list)
    }

    fn label(&mut self, selector: TermId) -> Parsed {
        let low = self.expression()?;
        let place = self.code.place(low);
        if !self.take("..") {
            return Ok(self.code.operator(Op::Eq, &[selector, low], place));
        }
        let high = self.expression()?;
        let bounds =
            [(Op::Ge, low), (Op::Le, high)].map(|(op, bound)| self.code.operator(op, &[selector, bound], place));
        Ok(self.code.operator(Op::And, &bounds, place))
    }

    /// Whether the next arm of a `CASE` starts here.
    fn sees_label(&self) -> bool {
        if !self.is(Token::Word) {
            return self.lexeme.kind != LexemeKind::Address;
        }
        let mut ahead = self.ahead();
        loop {
            match ahead.next() {
                Some("." | "#") => drop(ahead.next()),
                next => return matches!(next, Some(":" | "," | "..")),
            }
        }
    }
}
