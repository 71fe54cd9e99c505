//! What a term comes to. It may not have a type yet.

use std::rc::Rc;

use super::location::Location;
use crate::iec::flow::NodeId;
use crate::iec::model::SourcePlace;
use crate::value::{Function, Scalar, Type};

#[derive(Clone, Default)]
pub enum Operand {
    /// Stands for something that has been reported.
    #[default]
    Invalid,
    Node(NodeId),
    /// A result that the toolchain holds in a wider register, and the same cut to its own type.
    Promoted {
        wide: NodeId,
        cut: NodeId,
    },
    /// An LTIME, where that is unlike a TIME.
    LongTime(NodeId),
    Number(Scalar),
    /// The zero of whichever type it meets.
    Zero,
    /// A name that several enumerations have among their values.
    Label(Rc<str>),
    Open(Rc<Open>),
    /// An array, a structure or an instance.
    Object(Location),
}

/// A function whose value operands have no type yet, such as `SEL(g, 1, 2)`.
pub struct Open {
    pub function: Function,
    pub operands: Vec<Operand>,
    /// How many operands it has at all depths, which is kept small.
    pub size: usize,
    pub is_real: bool,
}

pub struct Given {
    pub operand: Operand,
    pub place: SourcePlace,
}

/// An operator, or a call of a standard function.
#[derive(Clone, Copy)]
pub struct CallSite<'a> {
    /// What messages call it.
    pub label: &'a str,
    pub place: SourcePlace,
    pub is_operator: bool,
}

impl From<Option<NodeId>> for Operand {
    fn from(node: Option<NodeId>) -> Operand {
        node.map_or(Operand::Invalid, Operand::Node)
    }
}

impl Operand {
    /// Its value in its own type, if it has one.
    pub fn node(&self) -> Option<NodeId> {
        match *self {
            Operand::Node(node) | Operand::LongTime(node) | Operand::Promoted { cut: node, .. } => Some(node),
            _ => None,
        }
    }

    pub fn is_untyped_real(&self) -> bool {
        matches!(self, Operand::Number(Scalar::Real(_))) || matches!(self, Operand::Open(open) if open.is_real)
    }

    /// The type that it has if it meets none.
    pub fn default_type(&self) -> Type {
        match self {
            _ if self.is_untyped_real() => Type::Lreal,
            Operand::Number(number) => {
                [Type::Dint, Type::Lint].into_iter().find(|&ty| number.fit(ty).is_some()).unwrap_or(Type::Ulint)
            }
            _ => Type::Dint,
        }
    }
}
