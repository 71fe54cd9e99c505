//! A parsed expression. It is a flat list, so that no pass over it recurses.

use std::ops::Range;

use super::Text;
use crate::diagnostic::Span;
use crate::value::{Function, Shape};

/// A place in [`Expr::terms`].
pub type TermId = usize;

#[derive(Debug)]
pub struct Expr {
    pub text: Text,
    /// Each term directly follows the terms that it is made of, so the last is the whole.
    pub terms: Box<[Term]>,
    /// If it was a YAML list: each item, after the byte of `text` at which it starts.
    pub items: Box<[(usize, Text)]>,
}

#[derive(Debug)]
pub struct Term {
    pub kind: TermKind,
    /// Bytes of the expression's text.
    pub range: Range<u32>,
}

/// A name inside an expression.
#[derive(Debug)]
pub struct Word {
    /// With its letter case folded.
    pub key: Box<str>,
    pub range: Range<u32>,
}

#[derive(Debug)]
pub enum TermKind {
    /// Stands for text whose error has been reported.
    Invalid,
    Bool(bool),
    Integer(i128),
    Real(f64),
    Time(i64),
    /// `INT#5`: a type's name and a literal.
    Typed(Word, TermId),
    /// `Phase#idle`.
    EnumValue(Box<[Word; 2]>),
    /// `cell[row, col].value`: a name and what follows it.
    Path(Word, Box<[Step]>),
    /// `status.3`.
    Bit(TermId, u32),
    /// An operator, or `IF` as `SEL`. The operands are in the order of the function's pins.
    Operator(Function, Box<[TermId]>),
    /// `LIMIT(0, x, 100)`. Arguments given by name are put in the order of the pins.
    Call(Word, Box<[TermId]>),
    /// `x IN [1, 4..6]`: the operands, which are `x` and the ends of each label; and the labels.
    In(Box<[TermId]>, Box<[Label]>),
    Case(Box<Case>),
    /// A label of `CASE` that is one name, and the term that it is compared with.
    Label(Word, TermId),
    /// `[a, b]` or `[[a, b], [c, d]]`, in reading order.
    List(Shape, Box<[TermId]>),
    /// The index in `g[r, *]` that stands for a whole row or column.
    Star,
}

/// `4` or `4..6`.
#[derive(Debug)]
pub struct Label {
    pub low: TermId,
    pub high: Option<TermId>,
}

#[derive(Debug)]
pub struct Case {
    /// What it chooses by, and then the ends of each label and each value, as written.
    pub operands: Box<[TermId]>,
    pub arms: Box<[Arm]>,
    pub otherwise: Option<TermId>,
}

#[derive(Debug)]
pub struct Arm {
    pub labels: Box<[Label]>,
    pub value: TermId,
}

impl Label {
    pub fn ends(&self) -> impl Iterator<Item = TermId> + use<> {
        [self.low].into_iter().chain(self.high)
    }
}

impl Case {
    pub fn labels(&self) -> impl Iterator<Item = &Label> {
        self.arms.iter().flat_map(|arm| &arm.labels)
    }

    /// That of each arm, and of `ELSE`.
    pub fn values(&self) -> impl Iterator<Item = TermId> {
        self.arms.iter().map(|arm| arm.value).chain(self.otherwise)
    }
}

#[derive(Debug)]
pub enum Step {
    Field(Word),
    /// One index, a row and a column, or one for each range in a name.
    Index(Box<[TermId]>),
}

impl Expr {
    /// Stands in for an expression whose error has been reported.
    pub fn invalid(text: Text) -> Expr {
        let range = 0..text.value.len() as u32;
        Expr { text, terms: Box::new([Term { kind: TermKind::Invalid, range }]), items: Box::default() }
    }

    pub fn root(&self) -> TermId {
        self.terms.len() - 1
    }

    /// The name, if the expression is nothing else.
    pub fn bare_name(&self) -> Option<&Word> {
        match &*self.terms {
            [Term { kind: TermKind::Path(name, steps), .. }] if steps.is_empty() => Some(name),
            _ => None,
        }
    }

    /// The names that its paths start from.
    pub fn names(&self) -> impl Iterator<Item = &Word> {
        self.terms.iter().filter_map(|term| match &term.kind {
            TermKind::Path(name, _) => Some(name),
            _ => None,
        })
    }

    pub fn source(&self, range: &Range<u32>) -> &str {
        &self.text.value[range.start as usize..range.end as usize]
    }

    pub fn span(&self, range: &Range<u32>) -> Span {
        let (text, range) = self.locate(range);
        text.span_of(range)
    }

    /// The YAML scalar that some bytes were written in, and which bytes of it they are.
    pub fn locate(&self, range: &Range<u32>) -> (&Text, Range<usize>) {
        let (start, end) = (range.start as usize, range.end as usize);
        match self.items[..self.items.partition_point(|&(at, _)| at <= start)].last() {
            Some((at, item)) if end <= at + item.value.len() => (item, start - at..end - at),
            _ => (&self.text, start..end),
        }
    }
}

impl TermKind {
    /// The terms that this one is directly made of.
    pub fn operands(&self) -> impl Iterator<Item = TermId> + '_ {
        let (direct, steps): (&[TermId], &[Step]) = match self {
            TermKind::Typed(_, operand) | TermKind::Bit(operand, _) => (std::slice::from_ref(operand), &[]),
            TermKind::Operator(_, operands) | TermKind::Call(_, operands) => (operands, &[]),
            TermKind::In(operands, _) | TermKind::List(_, operands) => (operands, &[]),
            TermKind::Case(case) => (&case.operands, &[]),
            TermKind::Path(_, steps) => (&[], steps),
            _ => (&[], &[]),
        };
        let indices = steps.iter().flat_map(|step| match step {
            Step::Index(indices) => &indices[..],
            Step::Field(_) => &[],
        });
        direct.iter().chain(indices).copied()
    }
}
