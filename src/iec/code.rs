//! A body as statements, whichever language it was written in.

use std::fmt;

use super::model::SourcePlace;
use crate::value::{Function, Op, Scalar, Value};

/// A place in [`Code::terms`]. Terms may be shared, as the contacts before a branch are.
pub type TermId = usize;

/// Names a value that is worked out once and then read in several places.
pub type WireId = usize;

#[derive(Default)]
pub struct Code {
    pub terms: Vec<(Term, SourcePlace)>,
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
    Loop(Loop),
    Evaluate(TermId),
    Jump(Jump, SourcePlace),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Jump {
    Return,
    Exit,
    Continue,
}

pub struct Loop {
    pub kind: LoopKind,
    /// Another pass follows while this holds.
    pub condition: TermId,
    pub body: Vec<Statement>,
    pub place: SourcePlace,
}

pub enum LoopKind {
    /// Its counter has been given its first value, and `next` is the value after each pass.
    For {
        counter: TermId,
        to: TermId,
        by: TermId,
        next: TermId,
    },
    While,
    Repeat,
}

/// A name or an address, and the members and subscripts that follow it.
#[derive(Clone)]
pub struct Path(pub Vec<PathStep>);

#[derive(Clone)]
pub enum PathStep {
    Name(String),
    Subscripts(Vec<TermId>),
}

impl PathStep {
    pub fn name(&self) -> Option<&str> {
        if let PathStep::Name(name) = self { Some(name) } else { None }
    }
}

impl Path {
    pub fn of(name: &str) -> Path {
        Path(vec![PathStep::Name(name.into())])
    }
}

/// Its names, joined by dots.
impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.iter().filter_map(PathStep::name).collect::<Vec<_>>().join("."))
    }
}

pub enum Term {
    /// Stands for something that has been reported.
    Invalid,
    Literal(Scalar),
    /// An LTIME, in nanoseconds.
    LongTime(i64),
    Text(String),
    /// What a pin that is not wired takes.
    Zero,
    /// An array's initial value: each item with how often it repeats. One with no value leaves its cells alone.
    List(Vec<(Option<TermId>, Option<TermId>)>),
    /// The initial values of members.
    Record(Vec<(String, TermId)>),
    /// `INT#5`.
    Typed(String, TermId),
    /// `Phase#idle`.
    EnumValue(String, String),
    Path(Path),
    Bit(TermId, u32),
    Wire(WireId),
    Operator(Function, Vec<TermId>),
    /// `AND_THEN` or `OR_ELSE`, whose right side is worked out only if the left does not decide.
    ShortCircuit(Op, TermId, TermId),
    Call(Call),
    /// TRUE when the term becomes this.
    Edge(bool, TermId),
    /// The term must be a BOOL, for the sake of what the text describes.
    Boolean(TermId, String),
}

pub struct Call {
    pub callee: Path,
    /// The type that is drawn on its box, if it is known to be an instance.
    pub box_type: Option<String>,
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
    pub place: SourcePlace,
}

impl Term {
    /// The terms to work out before this one.
    pub fn operands(&self) -> Vec<TermId> {
        match self {
            Term::Typed(_, inner) | Term::Bit(inner, _) | Term::Edge(_, inner) | Term::Boolean(inner, _) => {
                vec![*inner]
            }
            Term::ShortCircuit(_, left, _) => vec![*left],
            Term::Operator(_, operands) => operands.clone(),
            Term::Call(call) => call.inputs.iter().map(|argument| argument.value).collect(),
            _ => Vec::new(),
        }
    }
}

impl Code {
    pub fn add(&mut self, term: Term, place: SourcePlace) -> TermId {
        self.terms.push((term, place));
        self.terms.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.statements.iter().all(|statement| matches!(statement, Statement::Comment(_)))
    }

    pub fn place(&self, term: TermId) -> SourcePlace {
        self.terms[term].1
    }

    pub fn boolean(&mut self, value: bool, place: SourcePlace) -> TermId {
        self.add(Term::Literal(Scalar::Typed(Value::boolean(value))), place)
    }

    pub fn operator(&mut self, op: Op, operands: &[TermId], place: SourcePlace) -> TermId {
        self.add(Term::Operator(Function::Op(op), operands.to_vec()), place)
    }

    /// The term and those within it, but for subscripts.
    pub fn parts(&self, root: TermId) -> impl Iterator<Item = &Term> {
        let mut waiting = vec![root];
        std::iter::from_fn(move || {
            let term = &self.terms[waiting.pop()?].0;
            waiting.extend(term.operands());
            if let Term::ShortCircuit(_, _, right) = term {
                waiting.push(*right);
            }
            Some(term)
        })
    }

    pub fn wire(&mut self, name: &str, place: SourcePlace) -> TermId {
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
