//! Promotion: matiec and CODESYS work out small integers in 32 bits, and matiec an untyped real in 64.
//!
//! A result is kept both ways. Sums and products are the same once they are cut, so the wide form
//! reaches the diagram only through a division, a comparison or a wider variable.

use super::executor::Executor;
use super::operand::Operand;
use crate::iec::flow::NodeId;
use crate::value::{Function, Op, Scalar, Type};

impl Executor<'_, '_> {
    /// `plain` is the function of the operands when each is first cut to `ty`.
    pub(super) fn promoted(
        &mut self,
        function: Function,
        operands: &[Operand],
        ty: Type,
        plain: NodeId,
        is_operator: bool,
    ) -> Operand {
        let in_c = self.symbols.dialect.is_matiec() && is_operator;
        let is_small = (ty.is_integer() || ty.is_bit_string()) && ty.repr().width() < 32;
        let found = match function {
            Function::Op(op) if is_small && (in_c || self.is_lax()) => self.as_dint(op, operands, ty, plain, in_c),
            Function::Op(op) if ty == Type::Real && in_c => self.as_lreal(op, operands, plain),
            _ => None,
        };
        match found {
            Some(Operand::Promoted { wide, cut }) if self.is_same_literal(wide, cut) => Operand::Node(cut),
            found => found.unwrap_or(Operand::Node(plain)),
        }
    }

    fn is_same_literal(&mut self, wide: NodeId, cut: NodeId) -> bool {
        let graph = &mut self.flow.graph;
        graph.as_literal(wide).is_some() && graph.convert(cut, graph.ty(wide)) == wide
    }

    /// The function, of operands in a wider type than `ty`.
    fn widened(&mut self, op: Op, operands: &[Operand], ty: Type, wider: Type) -> Option<NodeId> {
        let mut wide = Vec::new();
        for operand in operands {
            let node = match operand {
                Operand::Promoted { wide, .. } => *wide,
                Operand::Number(Scalar::Real(_)) => self.fit(operand, wider)?,
                _ => operand.node().or_else(|| self.fit(operand, ty))?,
            };
            wide.push(Operand::Node(self.convert(node, wider)));
        }
        self.typed(Function::Op(op), &wide, wider).ok()
    }

    fn as_dint(&mut self, op: Op, operands: &[Operand], ty: Type, plain: NodeId, in_c: bool) -> Option<Operand> {
        use Op::*;
        let is_promoted = |operand: &Operand| matches!(operand, Operand::Promoted { .. });
        let any_promoted = operands.iter().any(is_promoted);
        let may_be_negative = |operand: &Operand| match operand {
            Operand::Number(number) => number.as_integer().is_none_or(|number| number < 0),
            _ => {
                ty.repr().is_signed()
                    && operand.node().and_then(|node| self.flow.graph.known(node)).is_none_or(|it| it.as_integer() < 0)
            }
        };
        let can_overflow = match op {
            Add | Sub | Mul | Neg => true,
            Not => in_c && ty.is_bit_string(),
            Div => any_promoted || operands.get(1).is_some_and(may_be_negative),
            And if !ty.repr().is_signed() => operands.iter().all(is_promoted),
            Mod | And | Or | Xor | Eq | Ne | Lt | Le | Gt | Ge => any_promoted,
            _ => false,
        };
        let wide = can_overflow.then(|| self.widened(op, operands, ty, Type::Dint))??;
        Some(match op {
            Eq | Ne | Lt | Le | Gt | Ge => Operand::Node(wide),
            Mod if !is_promoted(&operands[1]) => Operand::Node(self.convert(wide, ty)),
            Div | Mod if any_promoted => Operand::Promoted { wide, cut: self.convert(wide, ty) },
            _ => Operand::Promoted { wide, cut: plain },
        })
    }

    fn as_lreal(&mut self, op: Op, operands: &[Operand], plain: NodeId) -> Option<Operand> {
        let is_long =
            |operand: &Operand| matches!(operand, Operand::Number(Scalar::Real(_)) | Operand::Promoted { .. });
        if op != Op::Pow && !operands.iter().any(is_long) {
            return None;
        }
        // One operation on values that a REAL holds exactly rounds to the same either way.
        let is_exact = |operand: &Operand| match *operand {
            Operand::Number(Scalar::Real(number)) => f64::from(number as f32) == number,
            _ => !is_long(operand),
        };
        let is_alike = op != Op::Pow && operands.iter().all(is_exact);
        let wide = self.widened(op, operands, Type::Real, Type::Lreal)?;
        Some(match self.flow.graph.ty(wide) {
            Type::Bool => Operand::Node(if is_alike { plain } else { wide }),
            _ => Operand::Promoted { wide, cut: if is_alike { plain } else { self.convert(wide, Type::Real) } },
        })
    }
}
