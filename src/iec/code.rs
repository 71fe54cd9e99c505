//! A body as statements, whichever language it was written in.

use super::model::Place;
use crate::value::{Function, Op, Scalar, Value};

/// A place in [`Code::terms`]. Terms may be shared, as the contacts before a branch are.
pub type TermId = usize;

/// Names a value that is worked out once and then read in several places.
pub type WireId = usize;

#[derive(Default)]
pub struct Code {
    pub terms: Vec<(Term, Place)>,
    pub statements: Vec<Statement>,
    /// What to call each wire, should it need a name.
    pub wires: Vec<String>,
    /// Whether another order would run the elements of a drawing in another sequence.
    pub depends_on_order: bool,
}

pub enum Statement {
    Comment(String),
    Assign {
        target: TermId,
        value: TermId,
        from: Option<String>,
    },
    /// Runs the first arm whose condition holds. An `ELSE` has the condition TRUE.
    If(Vec<(TermId, Vec<Statement>)>),
    Evaluate(TermId),
    Return,
}

pub enum Term {
    /// Stands for something that has been reported.
    Invalid,
    Literal(Scalar),
    /// `INT#5`.
    Typed(String, TermId),
    /// `Phase#idle`.
    EnumValue(String, String),
    /// A name or an address, and the members that follow it.
    Path(Vec<String>),
    Bit(TermId, u32),
    Wire(WireId),
    Operator(Function, Vec<TermId>),
    Call(Call),
    /// TRUE when the term becomes this.
    Edge(bool, TermId),
    /// The term must be a BOOL, for the sake of what the text describes.
    Boolean(TermId, String),
}

pub struct Call {
    pub callee: Vec<String>,
    /// Whether the callee is known to be an instance, and not a function.
    pub is_instance: bool,
    /// How messages refer to it.
    pub label: String,
    pub inputs: Vec<Argument>,
    /// Each output pin, and where it goes.
    pub outputs: Vec<(String, TermId)>,
}

pub struct Argument {
    /// None if it is given by its place.
    pub pin: Option<String>,
    pub value: TermId,
    pub place: Place,
}

impl Term {
    /// The terms to work out before this one.
    pub fn operands(&self) -> Vec<TermId> {
        match self {
            Term::Typed(_, inner) | Term::Bit(inner, _) | Term::Edge(_, inner) | Term::Boolean(inner, _) => {
                vec![*inner]
            }
            Term::Operator(_, operands) => operands.clone(),
            Term::Call(call) => call.inputs.iter().map(|argument| argument.value).collect(),
            _ => Vec::new(),
        }
    }
}

impl Code {
    pub fn add(&mut self, term: Term, place: Place) -> TermId {
        self.terms.push((term, place));
        self.terms.len() - 1
    }

    pub fn place(&self, term: TermId) -> Place {
        self.terms[term].1
    }

    pub fn boolean(&mut self, value: bool, place: Place) -> TermId {
        self.add(Term::Literal(Scalar::Typed(Value::boolean(value))), place)
    }

    pub fn operator(&mut self, op: Op, operands: &[TermId], place: Place) -> TermId {
        self.add(Term::Operator(Function::Op(op), operands.to_vec()), place)
    }

    pub fn wire(&mut self, name: &str, place: Place) -> TermId {
        self.wires.push(name.into());
        self.add(Term::Wire(self.wires.len() - 1), place)
    }

    /// Sets or resets the target while the condition holds.
    pub fn latch(&mut self, target: TermId, value: bool, condition: TermId) -> Statement {
        let value = self.boolean(value, self.place(target));
        Statement::If(vec![(condition, vec![Statement::assign(target, value)])])
    }
}

impl Statement {
    pub fn assign(target: TermId, value: TermId) -> Statement {
        Statement::Assign { target, value, from: None }
    }
}
