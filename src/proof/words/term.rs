//! Hash-consed terms over single values. They fold constants as they are made, and use few operations:
//! there is no `OR` of BOOLs, `MIN`, `>` or `<>`, so that equal logic tends to become the same term.

use rustc_hash::FxHashMap;

use crate::netlist::{Id, SignalId, Table};
use crate::value::{Bits, Lane, Op, Repr};

/// Operands come before the terms that read them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(u32);

impl Term {
    pub const FALSE: Term = Term(0);
    pub const TRUE: Term = Term(1);
}

impl Id for Term {
    fn new(index: usize) -> Term {
        Term(index as u32)
    }

    fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TermForm {
    Constant(Bits),
    /// By its place in `System::domains`.
    Input(usize),
    /// By its place in `System::latches`.
    Latch(usize),
    Unary(Op, Term),
    Binary(Op, Term, Term),
    /// Whether two reals have the same bits, or are both NaN.
    Same(Term, Term),
    /// The condition, the value if it holds, and the value if not.
    Select(Term, Term, Term),
}

impl TermForm {
    pub fn operands(self) -> impl Iterator<Item = Term> {
        let (terms, count) = match self {
            TermForm::Unary(_, a) => ([a; 3], 1),
            TermForm::Binary(_, a, b) | TermForm::Same(a, b) => ([a, b, b], 2),
            TermForm::Select(condition, a, b) => ([condition, a, b], 3),
            _ => ([Term::FALSE; 3], 0),
        };
        terms.into_iter().take(count)
    }
}

/// The diagram, and the signal of it, that a term was first made for.
pub type Origin = Option<(u8, SignalId)>;

#[derive(Clone)]
pub struct Terms {
    entries: Table<Term, (TermForm, Repr, Origin)>,
    known: FxHashMap<(TermForm, Repr), Term>,
    /// Given to the terms that are made from now on.
    pub making: Origin,
}

impl Default for Terms {
    fn default() -> Terms {
        let mut terms = Terms { entries: Table::default(), known: FxHashMap::default(), making: None };
        terms.constant(Repr::Bool, 0);
        terms.constant(Repr::Bool, 1);
        terms
    }
}

/// Gives every NaN the same bits. No operation can tell NaNs apart.
pub fn canonical(repr: Repr, bits: Bits) -> Bits {
    match repr {
        Repr::F32 if f32::unpack(bits).is_nan() => f32::NAN.pack(),
        Repr::F64 if f64::unpack(bits).is_nan() => f64::NAN.pack(),
        _ => bits,
    }
}

impl Terms {
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = Term> + use<> {
        self.entries.ids()
    }

    pub fn form(&self, term: Term) -> TermForm {
        self.entries[term].0
    }

    pub fn repr(&self, term: Term) -> Repr {
        self.entries[term].1
    }

    pub fn origin(&self, term: Term) -> Origin {
        self.entries[term].2
    }

    pub fn value(&self, term: Term) -> Option<Bits> {
        if let TermForm::Constant(bits) = self.form(term) { Some(bits) } else { None }
    }

    /// The term of just this form, not simplified.
    pub fn intern(&mut self, form: TermForm, repr: Repr) -> Term {
        *self.known.entry((form, repr)).or_insert_with(|| self.entries.push((form, repr, self.making)))
    }

    pub fn constant(&mut self, repr: Repr, bits: Bits) -> Term {
        self.intern(TermForm::Constant(canonical(repr, bits)), repr)
    }

    pub fn integer(&mut self, repr: Repr, value: i128) -> Term {
        self.constant(repr, value as Bits & repr.mask())
    }

    /// A term of another set, made again from the images of its operands.
    pub fn copy(&mut self, from: &Terms, term: Term, image: impl Fn(Term) -> Term) -> Term {
        self.making = from.origin(term);
        match from.form(term) {
            TermForm::Unary(op, a) => self.unary(op, image(a)),
            TermForm::Binary(op, a, b) => self.binary(op, image(a), image(b)),
            TermForm::Same(a, b) => self.same(image(a), image(b)),
            TermForm::Select(condition, a, b) => self.select(image(condition), image(a), image(b)),
            leaf => self.intern(leaf, from.repr(term)),
        }
    }

    pub fn not(&mut self, a: Term) -> Term {
        match self.form(a) {
            TermForm::Constant(bits) => Term(u32::from(bits == 0)),
            TermForm::Unary(Op::Not, inner) => inner,
            _ => self.intern(TermForm::Unary(Op::Not, a), Repr::Bool),
        }
    }

    pub fn and(&mut self, a: Term, b: Term) -> Term {
        let (a, b) = (a.min(b), a.max(b));
        match (a, self.form(b)) {
            (Term::FALSE, _) => a,
            (Term::TRUE, _) => b,
            (_, TermForm::Unary(Op::Not, inner)) if inner == a => Term::FALSE,
            (_, TermForm::Binary(Op::And, x, y)) if x == a || y == a => b,
            _ if a == b => a,
            _ => self.intern(TermForm::Binary(Op::And, a, b), Repr::Bool),
        }
    }

    pub fn and_not(&mut self, a: Term, b: Term) -> Term {
        let b = self.not(b);
        self.and(a, b)
    }

    pub fn or(&mut self, a: Term, b: Term) -> Term {
        let a = self.not(a);
        let neither = self.and_not(a, b);
        self.not(neither)
    }

    pub fn any(&mut self, terms: impl IntoIterator<Item = Term>) -> Term {
        terms.into_iter().fold(Term::FALSE, |so_far, term| self.or(so_far, term))
    }

    pub fn same(&mut self, a: Term, b: Term) -> Term {
        match (self.value(a), self.value(b)) {
            _ if a == b => Term::TRUE,
            (Some(_), Some(_)) => Term::FALSE,
            _ if self.repr(a).is_float() => self.intern(TermForm::Same(a.min(b), a.max(b)), Repr::Bool),
            _ => self.binary(Op::Eq, a, b),
        }
    }

    pub fn select(&mut self, condition: Term, a: Term, b: Term) -> Term {
        match self.form(condition) {
            TermForm::Constant(bits) => return if bits == 0 { b } else { a },
            TermForm::Unary(Op::Not, inner) => return self.select(inner, b, a),
            _ => {}
        }
        let (a, b) = (self.given(a, condition, true, 1), self.given(b, condition, false, 1));
        self.plain_select(condition, a, b)
    }

    fn plain_select(&mut self, condition: Term, a: Term, b: Term) -> Term {
        match (a, b) {
            _ if a == b => a,
            (Term::TRUE, _) => self.or(condition, b),
            (Term::FALSE, _) => self.and_not(b, condition),
            (_, Term::FALSE) => self.and(condition, a),
            (_, Term::TRUE) => {
                let otherwise = self.not(condition);
                self.or(otherwise, a)
            }
            _ => self.intern(TermForm::Select(condition, a, b), self.repr(a)),
        }
    }

    /// A term without the choices, up to `depth` below its top, that a known condition settles.
    fn given(&mut self, term: Term, condition: Term, holds: bool, depth: u32) -> Term {
        match self.form(term) {
            _ if term == condition => Term(holds.into()),
            TermForm::Select(inner, a, b) if inner == condition => [b, a][usize::from(holds)],
            TermForm::Select(inner, a, b) if depth > 0 => {
                let [a, b] = [a, b].map(|branch| self.given(branch, condition, holds, depth - 1));
                self.plain_select(inner, a, b)
            }
            _ => term,
        }
    }
}
