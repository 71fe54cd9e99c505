//! Parses one expression. It recurses only into brackets and the inner parts of `IF` and `CASE`,
//! whose depth is limited.

mod case_words;
mod forms;
mod names;

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::lexer::{Lexer, Token};
use super::{Expr, MAX_BLOCKS, MAX_NESTING, Term, TermId, TermKind, Text, unfold};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::value::{Function, Op};

type Parsed<T = TermId> = Result<T, Diagnostic>;

/// Operators between two values, and how tightly each binds. `**` is tighter than a sign, so it
/// is parsed apart.
pub const INFIX: [(&str, Op, u8); 15] = [
    ("OR", Op::Or, 1),
    ("XOR", Op::Xor, 2),
    ("AND", Op::And, 3),
    ("&", Op::And, 3),
    ("=", Op::Eq, 4),
    ("<>", Op::Ne, 4),
    ("<", Op::Lt, 5),
    ("<=", Op::Le, 5),
    (">", Op::Gt, 5),
    (">=", Op::Ge, 5),
    ("+", Op::Add, 6),
    ("-", Op::Sub, 6),
    ("*", Op::Mul, 7),
    ("/", Op::Div, 7),
    ("MOD", Op::Mod, 7),
];

/// `IN` binds like `=`.
const IN_BINDS: u8 = 4;

/// Spellings from other languages, and ours.
const FOREIGN: [(&str, &str); 9] = [
    ("==", "="),
    ("!=", "<>"),
    ("&&", "AND"),
    ("||", "OR"),
    ("|", "OR"),
    ("!", "NOT"),
    ("%", "MOD"),
    ("^", "** for a power, or XOR"),
    ("ELSEIF", "ELSIF"),
];

impl Expr {
    pub fn parse(text: Text) -> Result<Expr, Diagnostic> {
        let text = unfold(text);
        let terms = parse(&text)?;
        Ok(Expr { text, terms, items: Box::default() })
    }

    /// Reports an error and goes on with an expression that draws no further ones.
    pub fn parse_or_report(text: Text, diagnostics: &mut Diagnostics) -> Arc<Expr> {
        Arc::new(Expr::parse(text.clone()).unwrap_or_else(|error| {
            diagnostics.push(error);
            Expr::invalid(text)
        }))
    }
}

pub fn parse(text: &Text) -> Parsed<Box<[Term]>> {
    if text.value.len() > MAX_BLOCKS && count_operators(&text.value) > MAX_BLOCKS {
        let message = "this goes beyond the limit of 5 million blocks, which operators count toward";
        return Err(Diagnostic::new(Code::Limit, message).at(&text.span));
    }
    let mut lexer = Lexer::new(&text.value);
    let (token, range) = lexer.next_token();
    let mut parser =
        Parser { text, lexer, token, range, consumed: 0, terms: Vec::new(), depth: 0, cases: OnceCell::new() };
    parser.expression()?;
    if parser.token != Token::End {
        return Err(parser.expected("an operator or the end of the expression"));
    }
    Ok(parser.terms.into())
}

/// The one of [`INFIX`] that is written so, with how tightly it binds.
pub fn infix_operator(written: &str) -> Option<(Op, u8)> {
    INFIX.into_iter().find(|(spelling, ..)| spelling.eq_ignore_ascii_case(written)).map(|(_, op, binds)| (op, binds))
}

/// Takes no memory, unlike parsing.
fn count_operators(text: &str) -> usize {
    let mut lexer = Lexer::new(text);
    let tokens = std::iter::repeat_with(|| lexer.next_token()).take_while(|(token, _)| *token != Token::End);
    tokens
        .filter(|(token, range)| *token == Token::Symbol("**") || infix_operator(&text[range.clone()]).is_some())
        .count()
}

struct Parser<'a> {
    text: &'a Text,
    lexer: Lexer<'a>,
    token: Token,
    range: Range<usize>,
    /// Where the token before this one ended.
    consumed: usize,
    terms: Vec<Term>,
    depth: usize,
    /// Where `CASE` is the word and not a name.
    cases: OnceCell<FxHashSet<usize>>,
}

impl Parser<'_> {
    fn written(&self) -> &str {
        &self.text.value[self.range.clone()]
    }

    fn advance(&mut self) {
        self.consumed = self.range.end;
        (self.token, self.range) = self.lexer.next_token();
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

    fn error(&self, code: Code, message: String) -> Diagnostic {
        let at_end = self.token == Token::End;
        let range = if at_end { self.consumed.saturating_sub(1)..self.consumed } else { self.range.clone() };
        Diagnostic::new(code, message).at(&self.text.span_of(range))
    }

    fn expected(&self, what: &str) -> Diagnostic {
        let found: String = self.written().chars().take(40).collect();
        let help = FOREIGN.iter().find(|(foreign, _)| self.sees(foreign)).map(|(_, ours)| format!("write {ours}"));
        match self.token {
            Token::BadLiteral(cause) => self.error(Code::Literal, format!("cannot read `{found}`: {cause}")),
            Token::End => {
                let commented = self.text.value[self.consumed..].contains("//");
                let help = commented.then(|| "`//` starts a comment, which takes the rest of its line".into());
                self.error(Code::Expression, format!("expected {what}, but the expression ends")).maybe_help(help)
            }
            _ if self.sees("NOT") && what.starts_with("an operator") => self
                .error(Code::Expression, format!("expected {what}, found `{found}`"))
                .help("NOT goes before a value, as in `a AND NOT b` or `NOT (x IN [1, 2])`"),
            _ if found == "(*" => {
                self.error(Code::Expression, "this comment never ends".into()).help("close it with *)")
            }
            _ => self.error(Code::Expression, format!("expected {what}, found `{found}`")).maybe_help(help),
        }
    }

    fn push(&mut self, start: usize, kind: TermKind) -> TermId {
        self.terms.push(Term { kind, range: start as u32..self.consumed as u32 });
        self.terms.len() - 1
    }

    fn push_operator(&mut self, start: usize, op: Op, operands: &[TermId]) -> TermId {
        self.push(start, TermKind::Operator(Function::Op(op), operands.into()))
    }

    fn start_of(&self, term: TermId) -> usize {
        self.terms[term].range.start as usize
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Parsed) -> Parsed {
        if self.depth == MAX_NESTING {
            let message = format!("brackets are nested beyond the limit of {MAX_NESTING}");
            return Err(self.error(Code::Limit, message).help("name an inner part as a wire"));
        }
        self.depth += 1;
        let term = parse(self);
        self.depth -= 1;
        term
    }

    fn expression(&mut self) -> Parsed {
        let first = self.signed(Self::power)?;
        self.infix(first)
    }

    fn infix(&mut self, mut right: TermId) -> Parsed {
        let mut waiting: Vec<(TermId, Op, u8)> = Vec::new();
        loop {
            let next = infix_operator(self.written());
            let binds = if self.sees("IN") { IN_BINDS } else { next.map_or(0, |(_, binds)| binds) };
            while let Some((left, op, _)) = waiting.pop_if(|(.., earlier)| *earlier >= binds) {
                right = self.push_operator(self.start_of(left), op, &[left, right]);
            }
            if self.sees("IN") {
                right = self.membership(right)?;
                continue;
            }
            let Some((op, _)) = next else { return Ok(right) };
            self.advance();
            waiting.push((right, op, binds));
            right = self.signed(Self::power)?;
        }
    }

    fn signed(&mut self, operand: fn(&mut Self) -> Parsed) -> Parsed {
        let mut prefixes = Vec::new();
        loop {
            let start = self.range.start;
            if self.take("-") {
                prefixes.push((start, Op::Neg));
            } else if self.take("NOT") {
                prefixes.push((start, Op::Not));
            } else if !self.take("+") {
                break;
            }
        }
        let term = operand(self)?;
        Ok(prefixes.into_iter().rev().fold(term, |term, (start, op)| self.push_operator(start, op, &[term])))
    }

    fn power(&mut self) -> Parsed {
        let mut base = self.primary()?;
        while self.take("**") {
            let exponent = self.signed(Self::primary)?;
            base = self.push_operator(self.start_of(base), Op::Pow, &[base, exponent]);
        }
        Ok(base)
    }

    fn primary(&mut self) -> Parsed {
        let start = self.range.start;
        let term = if let Some(literal) = self.literal() {
            self.push(start, literal)
        } else if self.take("(") {
            let inner = self.nested(Self::expression)?;
            self.require(")")?;
            self.terms[inner].range = start as u32..self.consumed as u32;
            inner
        } else if self.sees("IF") {
            self.conditional()?
        } else if self.sees("CASE") && self.cases.get_or_init(|| case_words::find(&self.text.value)).contains(&start) {
            self.case()?
        } else if self.sees("[") {
            self.list()?
        } else {
            self.named()?
        };
        if !self.take(".") {
            return Ok(term);
        }
        let Token::Integer(bit @ 0..=0xFFFF) = self.token else { return Err(self.expected("a name or a bit number")) };
        self.advance();
        Ok(self.push(start, TermKind::Bit(term, bit as u32)))
    }

    fn literal(&mut self) -> Option<TermKind> {
        let kind = match self.token {
            Token::Integer(value) => TermKind::Integer(value),
            Token::Real(value) => TermKind::Real(value),
            Token::Time(value) => TermKind::Time(value),
            _ if self.sees("TRUE") => TermKind::Bool(true),
            _ if self.sees("FALSE") => TermKind::Bool(false),
            _ => return None,
        };
        self.advance();
        Some(kind)
    }

    /// `ELSE IF` is read in the same loop as `ELSIF`, so a long chain of either is not nesting.
    fn conditional(&mut self) -> Parsed {
        let mut arms = Vec::new();
        while self.sees("IF") || self.sees("ELSIF") {
            let (start, opens) = (self.range.start, self.sees("IF"));
            self.advance();
            let condition = self.nested(Self::expression)?;
            self.require("THEN")?;
            arms.push((start, opens, condition, self.nested(Self::expression)?));
            if !self.sees("ELSIF") {
                self.require("ELSE").map_err(|error| error.note("an IF gives a value, so it needs an ELSE"))?;
                if self.sees("ELSIF") {
                    return Err(self.expected("a value"));
                }
            }
        }
        let mut otherwise = self.nested(Self::expression)?;
        while let Some((start, opens, condition, then)) = arms.pop() {
            let closed = opens && self.take("END_IF");
            otherwise = self.push(start, TermKind::Operator(Function::Sel, Box::new([condition, otherwise, then])));
            if closed && !arms.is_empty() {
                otherwise = self.infix(otherwise)?;
            }
        }
        Ok(otherwise)
    }
}
