//! How an operand comes by a type.

use super::executor::Executor;
use super::operand::Operand;
use crate::diagnostic::Code;
use crate::iec::flow::NodeId;
use crate::iec::model::SourcePlace;
use crate::value::{EnumType, Function, Op, Type, Value, fold_case};

impl Executor<'_, '_> {
    pub(super) fn type_of(&self, operand: &Operand) -> Option<Type> {
        operand.node().map(|node| self.flow.graph.ty(node))
    }

    /// The operand in its own type, or in its default one.
    pub(super) fn settle(&mut self, operand: &Operand, place: SourcePlace) -> Option<NodeId> {
        let ty = self.type_of(operand).unwrap_or(operand.default_type());
        self.fit_or_report(operand, ty, place, || "this".into())
    }

    /// `what` describes the place that takes a `ty`.
    pub(super) fn fit_or_report(
        &mut self,
        operand: &Operand,
        ty: Type,
        place: SourcePlace,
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
            _ if let Some(ty) = self.type_of(operand) => ty.to_string(),
            Operand::Object(location) => format!("`{}`, which is no single value", self.name_at(*location)),
            Operand::Number(number) => format!("the number {number}"),
            Operand::Label(name) => format!("`{name}`, a value of several enumerations"),
            _ => "a number".into(),
        }
    }

    /// The operand as a `ty`, if the editor would take it as one.
    pub(super) fn fit(&mut self, operand: &Operand, ty: Type) -> Option<NodeId> {
        let value = match (operand, ty) {
            (Operand::Node(node) | Operand::LongTime(node), _) => return self.fit_node(*node, ty),
            (&Operand::Promoted { wide, cut }, _) => {
                let is_wider = ty.repr().width() > self.flow.graph.ty(cut).repr().width();
                return self.fit_node(cut, ty).map(|node| if is_wider { self.convert(wide, ty) } else { node });
            }
            (Operand::Open(open), _) => return self.close_open(open, ty),
            (Operand::Label(name), Type::Enum(ty)) => return self.enum_value(ty, name),
            (Operand::Invalid | Operand::Label(_) | Operand::Object(_), _) => return None,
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
        let is_lax =
            (is_whole(from) || matches!(from, Type::Enum(ty) if !ty.is_text())) && (is_whole(to) || to.is_real());
        // The standard's TRUNC gives whichever integer is wanted.
        let is_truncated = to.is_integer() && self.flow.graph.applied(node, Function::Op(Op::Trunc)).is_some();
        let is_allowed =
            from.widens_to(to) || is_truncated || (self.is_lax() && (is_lax || (from.is_real() && to.is_real())));
        is_allowed.then(|| self.convert(node, to))
    }

    pub(super) fn enum_value(&mut self, ty: EnumType, name: &str) -> Option<NodeId> {
        let place = *self.symbols.enums.declared.get(&ty)?.places.get(&fold_case(name))?;
        Some(self.flow.graph.literal(Value::new(Type::Enum(ty), place as u64)))
    }

    fn numbered_value(&self, ty: EnumType, number: i128) -> Option<Value> {
        let place = self.symbols.enums.declared.get(&ty)?.numbers.iter().position(|&known| known == number)?;
        Some(Value::new(Type::Enum(ty), place as u64))
    }

    /// An enumeration starts as its value that is numbered 0, or else as its first.
    pub(super) fn default_value(&self, ty: Type) -> Value {
        let numbered = if let Type::Enum(declared) = ty { self.numbered_value(declared, 0) } else { None };
        numbered.unwrap_or(Value::zero(ty))
    }
}
