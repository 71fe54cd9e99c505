//! Values that may not have a type yet, and how they come by one.

use std::rc::Rc;

use super::Machine;
use crate::diagnostic::Code;
use crate::iec::flow::{Kind, NodeId};
use crate::iec::model::Place;
use crate::value::{EnumType, Function, Op, Scalar, Type, Value, fold_case};

/// How many levels of an expression are worked out again in a wider type.
const WIDENED_DEPTH: usize = 8;

#[derive(Clone, Default)]
pub enum Operand {
    /// Stands for something that has been reported.
    #[default]
    Invalid,
    Node(NodeId),
    Number(Scalar),
    /// The zero of whichever type it meets.
    Zero,
    /// A name that several enumerations have among their values.
    Label(Rc<str>),
    Open(Rc<Open>),
}

/// A function whose value operands have no type yet, such as `SEL(g, 1, 2)`.
pub struct Open {
    pub function: Function,
    pub operands: Vec<Operand>,
    /// How many operands it has at all depths, which is kept small.
    pub size: usize,
    pub is_real: bool,
}

impl From<Option<NodeId>> for Operand {
    fn from(node: Option<NodeId>) -> Operand {
        node.map_or(Operand::Invalid, Operand::Node)
    }
}

impl Operand {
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

impl Machine<'_, '_> {
    pub(super) fn type_of(&self, operand: &Operand) -> Option<Type> {
        if let Operand::Node(node) = operand { Some(self.flow.graph.ty(*node)) } else { None }
    }

    /// The operand in its own type, or in its default one.
    pub(super) fn settle(&mut self, operand: &Operand, place: Place) -> Option<NodeId> {
        let ty = self.type_of(operand).unwrap_or(operand.default_type());
        self.fit_or_report(operand, ty, place, || "this".into())
    }

    /// `what` describes the place that takes a `ty`.
    pub(super) fn fit_or_report(
        &mut self,
        operand: &Operand,
        ty: Type,
        place: Place,
        what: impl FnOnce() -> String,
    ) -> Option<NodeId> {
        let node = self.fit(operand, ty);
        if node.is_none() && !matches!(operand, Operand::Invalid) {
            let convertible = |from: &Type| ![*from, ty].iter().any(|ty| matches!(ty, Type::Enum(_)));
            let help = self.type_of(operand).filter(convertible).map(|from| format!("convert it with {from}_TO_{ty}"));
            let message = format!("{} takes {ty}, but gets {}", what(), self.describe(operand));
            self.report.add_with_help(Code::WrongWire, place, message, help);
        }
        node
    }

    pub(super) fn describe(&self, operand: &Operand) -> String {
        match operand {
            Operand::Node(node) => self.flow.graph.ty(*node).to_string(),
            Operand::Number(number) => format!("the number {number}"),
            Operand::Label(name) => format!("`{name}`, a value of several enumerations"),
            _ => "a number".into(),
        }
    }

    /// The operand as a `ty`, if the editor would take it as one.
    pub(super) fn fit(&mut self, operand: &Operand, ty: Type) -> Option<NodeId> {
        let value = match (operand, ty) {
            (Operand::Node(node), _) => return self.fit_node(*node, ty),
            (Operand::Open(open), _) => return self.close_open(open, ty),
            (Operand::Label(name), Type::Enum(ty)) => return self.enum_value(ty, name),
            (Operand::Invalid | Operand::Label(_), _) => return None,
            (Operand::Zero, _) => Value::zero(ty),
            (Operand::Number(number), Type::Enum(ty)) if self.is_lax() => {
                self.numbered_value(ty, number.as_integer()?)?
            }
            (Operand::Number(number), _) => number.fit(ty).or_else(|| self.wrapped(number.as_integer()?, ty))?,
        };
        Some(self.flow.graph.literal(value))
    }

    /// CODESYS lets a number change its sign to fit, as `16#FFFF` does in an INT.
    fn wrapped(&self, number: i128, ty: Type) -> Option<Value> {
        let mask = ty.repr().mask();
        let fits = (-i128::from(mask / 2) - 1..=i128::from(mask)).contains(&number);
        (self.is_lax() && fits && (ty.is_integer() || ty.is_bit_string())).then(|| Value::new(ty, number as u64 & mask))
    }

    fn fit_node(&mut self, node: NodeId, to: Type) -> Option<NodeId> {
        let from = self.flow.graph.ty(node);
        let is_whole = |ty: Type| ty.is_integer() || ty.is_bit_string();
        let is_lax = (is_whole(from) || matches!(from, Type::Enum(_))) && (is_whole(to) || to.is_real());
        // The standard's TRUNC gives whichever integer is wanted.
        let is_truncated = to.is_integer() && self.flow.graph.applied(node, Function::Op(Op::Trunc)).is_some();
        let is_allowed =
            from.widens_to(to) || is_truncated || (self.is_lax() && (is_lax || (from.is_real() && to.is_real())));
        let is_widened = self.is_lax() && from.is_integer() && from.repr().width() < 32 && to.repr().width() >= 32;
        let is_computed = matches!(self.flow.graph.kind(node), Kind::Apply(Function::Op(_), _));
        let node = if is_allowed && is_widened && is_computed { self.in_a_register(node, WIDENED_DEPTH) } else { node };
        is_allowed.then(|| self.convert(node, to))
    }

    /// CODESYS does arithmetic in at least 32 bits, which shows when the result goes somewhere that wide.
    fn in_a_register(&mut self, node: NodeId, depth: usize) -> NodeId {
        match self.flow.graph.kind(node).clone() {
            Kind::Apply(function @ Function::Op(Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Neg), operands)
                if depth > 0 =>
            {
                let operands: Vec<NodeId> =
                    operands.into_iter().map(|operand| self.in_a_register(operand, depth - 1)).collect();
                self.flow.graph.apply(function, &operands, Type::Dint)
            }
            _ => self.convert(node, Type::Dint),
        }
    }

    pub(super) fn enum_value(&mut self, ty: EnumType, name: &str) -> Option<NodeId> {
        let place = *self.symbols.enums.declared[&ty].places.get(&fold_case(name))?;
        Some(self.flow.graph.literal(Value::new(Type::Enum(ty), place as u64)))
    }

    fn numbered_value(&self, ty: EnumType, number: i128) -> Option<Value> {
        let place = self.symbols.enums.declared[&ty].numbers.iter().position(|&known| known == number)?;
        Some(Value::new(Type::Enum(ty), place as u64))
    }

    /// An enumeration starts as its value that is numbered 0, or else as its first.
    pub(super) fn default_value(&self, ty: Type) -> Value {
        let numbered = if let Type::Enum(declared) = ty { self.numbered_value(declared, 0) } else { None };
        numbered.unwrap_or(Value::zero(ty))
    }
}
