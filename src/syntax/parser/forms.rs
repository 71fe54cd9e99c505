//! The terms with parts in brackets or arms: `IN`, `CASE`, `IMPLIES` and lists.

use super::{Parsed, Parser};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::lexer::Token;
use crate::syntax::{Arm, Case, Label, TermId, TermKind, Word};
use crate::value::{Op, Shape};

impl Parser<'_> {
    /// `subject IN [...]`, from the word `IN`.
    pub(super) fn membership(&mut self, subject: TermId) -> Parsed {
        self.advance();
        self.require("[").map_err(|error| error.help("IN takes a list, as in x IN [1, 4..6]"))?;
        let labels = self.labels(|parser| parser.nested(Self::expression))?;
        if !self.take("]") {
            return Err(self.expected("`,` or `]`"));
        }
        let operands = [subject].into_iter().chain(labels.iter().flat_map(|label| label.ends())).collect();
        Ok(self.push(self.start_of(subject), TermKind::In(operands, labels)))
    }

    fn labels(&mut self, end: impl Fn(&mut Self) -> Parsed) -> Parsed<Box<[Label]>> {
        let mut labels = Vec::new();
        while labels.is_empty() || self.take(",") {
            let low = end(self)?;
            labels.push(Label { low, high: self.take("..").then(|| end(self)).transpose()? });
        }
        Ok(labels.into())
    }

    pub(super) fn case(&mut self) -> Parsed {
        let start = self.range.start;
        self.advance();
        let subject = self.nested(Self::expression)?;
        self.require("OF")?;
        let (mut operands, mut arms) = (vec![subject], Vec::new());
        loop {
            let labels = self.labels(|parser| parser.case_label(subject))?;
            self.require(":")?;
            let value = self.nested(Self::expression)?;
            operands.extend(labels.iter().flat_map(|label| label.ends()).chain([value]));
            arms.push(Arm { labels, value });
            if !self.take(";") || self.sees("ELSE") || (self.sees("END_CASE") && self.peek() != Token::Symbol(":")) {
                break;
            }
        }
        let otherwise = self.take("ELSE").then(|| self.nested(Self::expression)).transpose()?;
        operands.extend(otherwise);
        self.take(";");
        if !self.take("END_CASE") {
            return Err(self.expected(if otherwise.is_some() { "`END_CASE`" } else { "`;`, `ELSE` or `END_CASE`" }));
        }
        let case = Case { operands: operands.into(), arms: arms.into(), otherwise };
        Ok(self.push(start, TermKind::Case(Box::new(case))))
    }

    fn case_label(&mut self, subject: TermId) -> Parsed {
        let label = self.nested(Self::expression)?;
        let kind = &mut self.terms[label].kind;
        *kind = match std::mem::replace(kind, TermKind::Invalid) {
            TermKind::Path(name, steps) if steps.is_empty() => TermKind::Label(name, subject),
            other => other,
        };
        Ok(label)
    }

    /// `IMPLIES(a, b)` as `NOT (a) OR (b)`, from just after the bracket.
    pub(super) fn implication(&mut self, name: &Word) -> Parsed {
        let arity = |error: Diagnostic| error.help("IMPLIES takes two conditions, as in IMPLIES(estop, NOT motor)");
        let premise = self.nested(Self::expression)?;
        let denied = self.push_operator(self.start_of(premise), Op::Not, &[premise]);
        self.require(",").map_err(arity)?;
        let conclusion = self.nested(Self::expression)?;
        self.require(")").map_err(arity)?;
        Ok(self.push_operator(name.range.start as usize, Op::Or, &[denied, conclusion]))
    }

    /// `[a, b]` or `[[a, b], [c, d]]`.
    pub(super) fn list(&mut self) -> Parsed {
        let (start, mut items) = (self.range.start, Vec::new());
        if self.peek() != Token::Symbol("[") {
            let cells = self.row(&mut items)?;
            return Ok(self.push(start, TermKind::List(Shape::line(cells), items.into())));
        }
        self.advance();
        let mut shape = Shape::board(1, self.row(&mut items)?);
        while self.take(",") {
            let row = self.range.start;
            if self.row(&mut items)? != shape.cols {
                let message = format!("each row must be a list of {}, like the first", shape.cols);
                return Err(Diagnostic::new(Code::GridShape, message).at(&self.text.span_of(row..self.consumed)));
            }
            shape.rows += 1;
        }
        self.require("]")?;
        Ok(self.push(start, TermKind::List(shape, items.into())))
    }

    /// Adds the items of `[a, b]`, and tells how many they are.
    fn row(&mut self, items: &mut Vec<TermId>) -> Parsed<u32> {
        let before = items.len();
        self.require("[")?;
        while items.len() == before || self.take(",") {
            items.push(self.nested(Self::expression)?);
        }
        if !self.take("]") {
            return Err(self.expected("`,` or `]`"));
        }
        Ok((items.len() - before) as u32)
    }
}
