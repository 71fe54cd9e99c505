//! The expressions of Structured Text.

use super::tokens::LexemeKind;
use super::{Parsed, Parser};
use crate::iec::code::{Argument, Call, Path, PathStep, Term, TermId};
use crate::iec::model::Dialect;
use crate::iec::symbols::standard_function;

use crate::syntax::infix_operator;
use crate::syntax::lexer::{Token, is_keyword};
use crate::value::{Op, Scalar, Value, literal};

#[derive(Clone, Copy)]
struct Infix {
    op: Op,
    binds: u8,
    short_circuits: bool,
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed {
        let mut waiting: Vec<(TermId, Infix)> = Vec::new();
        loop {
            let mut right = self.signed(Self::power)?;
            let next = self.infix();
            while let Some((left, infix)) =
                waiting.pop_if(|(_, earlier)| next.is_none_or(|next| earlier.binds >= next.binds))
            {
                right = if infix.short_circuits {
                    let place = self.code.place(left).through(self.code.place(right));
                    self.code.add(Term::ShortCircuit(infix.op, left, right), place)
                } else {
                    self.binary(infix.op, left, right)
                };
            }
            let Some(infix) = next else { return Ok(right) };
            self.advance();
            waiting.push((right, infix));
        }
    }

    fn infix(&self) -> Option<Infix> {
        let long = [("AND_THEN", "AND"), ("OR_ELSE", "OR")].into_iter().find(|(long, _)| self.sees(long));
        let (op, binds) = infix_operator(long.map_or(self.written(), |(_, plain)| plain))?;
        Some(Infix { op, binds, short_circuits: long.is_some() && self.dialect == Dialect::Codesys })
    }

    fn binary(&mut self, op: Op, left: TermId, right: TermId) -> TermId {
        let place = self.code.place(left).through(self.code.place(right));
        self.code.operator(op, &[left, right], place)
    }

    fn signed(&mut self, operand: fn(&mut Self) -> Parsed) -> Parsed {
        let (start, mut prefixes) = (self.lexeme.start, Vec::new());
        loop {
            let names_its_pin = || self.ahead().take(3).eq(["(", "IN", ":="]);
            if self.sees("NOT") && !names_its_pin() {
                prefixes.push(Op::Not);
            } else if self.sees("-") {
                prefixes.push(Op::Neg);
            } else if !self.sees("+") {
                break;
            }
            self.advance();
        }
        let term = operand(self)?;
        let place = self.since(start);
        Ok(prefixes.into_iter().rev().fold(term, |term, op| self.code.operator(op, &[term], place)))
    }

    fn power(&mut self) -> Parsed {
        let mut base = self.primary()?;
        while self.take("**") {
            let exponent = self.signed(Self::primary)?;
            base = self.binary(Op::Pow, base, exponent);
        }
        Ok(base)
    }

    pub(super) fn primary(&mut self) -> Parsed {
        let start = self.lexeme.start;
        let term = match self.lexeme.kind {
            LexemeKind::Plain(Token::Symbol("(")) => {
                self.advance();
                let inner = self.nested(Self::expression)?;
                return self.require(")").map(|()| inner);
            }
            LexemeKind::Foreign(need) => {
                self.report.needs(self.here(), need);
                self.advance();
                Term::Invalid
            }
            LexemeKind::Address => Term::Path(Path::of(&self.word())),
            LexemeKind::Text => Term::Text(literal::parse_text(&self.word())),
            LexemeKind::Plain(Token::Time(nanoseconds)) if self.written().starts_with(['L', 'l']) => {
                self.advance();
                Term::LongTime(nanoseconds)
            }
            _ if let Some(literal) = self.literal() => {
                self.advance();
                Term::Literal(literal)
            }
            LexemeKind::Plain(Token::Word) if !is_keyword(self.written()) || self.sees_function() => self.named()?,
            _ => return Err(self.expected("a value")),
        };
        Ok(self.code.add(term, self.since(start)))
    }

    pub(super) fn sees_function(&self) -> bool {
        standard_function(self.written()).is_some() && self.ahead().next() == Some("(")
    }

    pub(super) fn literal(&self) -> Option<Scalar> {
        match self.lexeme.kind {
            LexemeKind::Plain(Token::Integer(value)) => Some(Scalar::Integer(value)),
            LexemeKind::Plain(Token::Real(value)) => Some(Scalar::Real(value)),
            LexemeKind::Plain(Token::Time(value)) => Some(Scalar::Typed(Value::time(value))),
            _ if self.sees("TRUE") || self.sees("FALSE") => Some(Scalar::Typed(Value::boolean(self.sees("TRUE")))),
            _ => None,
        }
    }

    fn named(&mut self) -> Parsed<Term> {
        let start = self.lexeme.start;
        let first = self.word();
        if self.take("#") {
            if self.is(Token::Word) && self.literal().is_none() {
                return Ok(Term::EnumValue(first, self.word()));
            }
            return Ok(Term::Typed(first, self.nested(|parser| parser.signed(Self::primary))?));
        }
        let is_own_instance = ["THIS", "SUPER"].iter().any(|word| word.eq_ignore_ascii_case(&first)) && self.take("^");
        let (mut path, mut refused) =
            (Path::of(&if is_own_instance { first.to_uppercase() + "^" } else { first }), false);
        loop {
            let place = self.here();
            if self.take("[") {
                let mut subscripts = vec![self.nested(Self::expression)?];
                while self.take(",") {
                    subscripts.push(self.nested(Self::expression)?);
                }
                self.require("]")?;
                path.0.push(PathStep::Subscripts(subscripts));
            } else if self.take("^") {
                self.report.needs(place, "pointers");
                refused = true;
            } else if self.take("(") {
                let call = self.call(path)?;
                return Ok(if refused { Term::Invalid } else { Term::Call(call) });
            } else if !self.take(".") {
                return Ok(if refused { Term::Invalid } else { Term::Path(path) });
            } else if self.is(Token::Word) {
                path.0.push(PathStep::Name(self.word()));
            } else if let LexemeKind::Plain(Token::Integer(bit @ 0..64)) = self.lexeme.kind {
                self.advance();
                let whole = self.code.add(if refused { Term::Invalid } else { Term::Path(path) }, self.since(start));
                return Ok(Term::Bit(whole, bit as u32));
            } else {
                return Err(self.expected("a name or a bit number"));
            }
        }
    }

    fn call(&mut self, callee: Path) -> Parsed<Call> {
        let label = format!("`{callee}`");
        let mut call = Call { callee, box_type: None, label, inputs: Vec::new(), outputs: Vec::new() };
        while !self.take(")") {
            let arrow = self.ahead().next().filter(|next| self.is(Token::Word) && [":=", "=>"].contains(next));
            let pin = arrow.map(|_| (self.word(), self.advance()).0);
            // CODESYS lists every pin, and leaves those that are not wired empty.
            if pin.is_none() || !(self.sees(",") || self.sees(")")) {
                let value = self.nested(Self::expression)?;
                match pin {
                    Some(pin) if arrow == Some("=>") => call.outputs.push((pin, value)),
                    pin => call.inputs.push(Argument { pin, value, place: self.code.place(value) }),
                }
            }
            if !self.sees(")") && !self.take(",") {
                return Err(self.expected("`,` or `)`"));
            }
        }
        Ok(call)
    }
}
