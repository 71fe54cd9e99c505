//! The three loops, each as a body and the condition for another pass.

use super::{Parsed, Parser};
use crate::iec::code::{Loop, LoopKind, Statement, Term};
use crate::value::{Function, Op, Scalar};

impl Parser<'_> {
    pub(super) fn for_loop(&mut self, list: &mut Vec<Statement>) -> Parsed<()> {
        let start = self.lexeme.start;
        self.advance();
        let counter = self.primary()?;
        self.require(":=")?;
        let from = self.expression()?;
        self.require("TO")?;
        let to = self.expression()?;
        let step = if self.take("BY") { Some(self.expression()?) } else { None };
        let place = self.since(start);
        let mut condition = self.code.operator(Op::Le, &[counter, to], place);
        if let Some(by) = step {
            let zero = self.code.add(Term::Literal(Scalar::Integer(0)), place);
            let [falls, above] = [(Op::Lt, [by, zero]), (Op::Ge, [counter, to])]
                .map(|(op, sides)| self.code.operator(op, &sides, place));
            condition = self.code.add(Term::Operator(Function::Sel, vec![falls, condition, above]), place);
        }
        let by = step.unwrap_or_else(|| self.code.add(Term::Literal(Scalar::Integer(1)), place));
        let next = self.code.operator(Op::Add, &[counter, by], place);
        self.require("DO")?;
        let body = self.loop_body()?;
        list.push(Statement::assign(counter, from));
        list.push(Statement::Loop(Loop { kind: LoopKind::For { counter, to, by, next }, condition, body, place }));
        self.require("END_FOR")
    }

    pub(super) fn while_loop(&mut self, list: &mut Vec<Statement>) -> Parsed<()> {
        let start = self.lexeme.start;
        self.advance();
        let (condition, place) = (self.condition("the condition")?, self.since(start));
        self.require("DO")?;
        list.push(Statement::Loop(Loop { kind: LoopKind::While, condition, body: self.loop_body()?, place }));
        self.require("END_WHILE")
    }

    pub(super) fn repeat_loop(&mut self, list: &mut Vec<Statement>) -> Parsed<()> {
        let place = self.here();
        self.advance();
        let body = self.loop_body()?;
        self.require("UNTIL")?;
        let ends = self.condition("the condition")?;
        let condition = self.code.operator(Op::Not, &[ends], self.code.place(ends));
        list.push(Statement::Loop(Loop { kind: LoopKind::Repeat, condition, body, place }));
        self.take(";");
        self.require("END_REPEAT")
    }

    fn loop_body(&mut self) -> Parsed<Vec<Statement>> {
        self.loops += 1;
        let body = self.nested(Self::block);
        self.loops -= 1;
        body
    }
}
