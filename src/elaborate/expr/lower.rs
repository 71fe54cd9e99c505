//! Each function in terms of the primitive operations, for nodes and for constants alike.

use crate::netlist::{Netlist, NodeId, NodeKind};
use crate::value::literal::MILLISECOND;
use crate::value::{Bits, Function, Lane, Op, Type, Value};

/// Something that primitive operations can be applied to.
pub trait Primitives {
    type Operand: Copy;
    fn type_of(&self, operand: Self::Operand) -> Type;
    fn literal(&mut self, ty: Type, bits: Bits) -> Self::Operand;
    fn unary(&mut self, op: Op, a: Self::Operand, ty: Type) -> Self::Operand;
    fn binary(&mut self, op: Op, a: Self::Operand, b: Self::Operand, ty: Type) -> Self::Operand;
    fn select(&mut self, condition: Self::Operand, if_false: Self::Operand, if_true: Self::Operand) -> Self::Operand;

    /// Any function but a reduction, on operands that have the types of its signature.
    fn function(&mut self, function: Function, operands: &[Self::Operand], ty: Type) -> Self::Operand {
        use Op::*;
        let (first, rest) = (operands[0], &operands[1..]);
        match function {
            Function::Op(op @ (Mul | Div)) if ty == Type::Time => self.scale_time(op, operands),
            Function::Op(op @ (Eq | Ne | Lt | Le | Gt | Ge)) => {
                let opening = self.binary(op, first, rest[0], ty);
                rest.windows(2).fold(opening, |so_far, pair| {
                    let next = self.binary(op, pair[0], pair[1], ty);
                    self.binary(And, so_far, next, ty)
                })
            }
            Function::Op(op @ (Shl | Shr | Rol | Ror)) => {
                // Wrapping to a DINT keeps a count modulo every width.
                let count =
                    if matches!(op, Rol | Ror) { self.cast(rest[0], Type::Dint) } else { self.clamp(rest[0], 64) };
                self.binary(op, first, count, ty)
            }
            Function::Op(op) if rest.is_empty() => self.unary(op, first, ty),
            Function::Op(op) => rest.iter().fold(first, |so_far, &next| self.binary(op, so_far, next, ty)),
            Function::Sel => self.select(first, rest[0], rest[1]),
            Function::Mux => {
                let (chosen, zero) = (self.clamp(first, rest.len()), self.literal(ty, 0));
                rest.iter().enumerate().fold(zero, |so_far, (place, &input)| {
                    let here = self.with(Eq, chosen, place as Bits, Type::Bool);
                    self.select(here, so_far, input)
                })
            }
            Function::Limit => {
                let raised = self.binary(Max, rest[0], first, ty);
                self.binary(Min, raised, rest[1], ty)
            }
            Function::Move | Function::Convert { .. } => self.convert(first, ty),
            Function::Reduce(_) => unreachable!("a reduction is not made of other operations"),
        }
    }

    /// An operation whose second operand is a literal of the first's type.
    fn with(&mut self, op: Op, a: Self::Operand, bits: Bits, ty: Type) -> Self::Operand {
        let b = self.literal(self.type_of(a), bits);
        self.binary(op, a, b, ty)
    }

    /// Changes the representation, with no regard to units.
    fn cast(&mut self, operand: Self::Operand, ty: Type) -> Self::Operand {
        if self.type_of(operand) == ty { operand } else { self.unary(Op::Convert(ty.repr()), operand, ty) }
    }

    /// An integer as a DINT that is still outside `0..len` if it was before.
    fn clamp(&mut self, mut integer: Self::Operand, len: usize) -> Self::Operand {
        let ty = self.type_of(integer);
        if !ty.widens_to(Type::Dint) {
            integer = self.with(Op::Min, integer, len as Bits, ty);
        }
        if ty == Type::Lint {
            integer = self.with(Op::Max, integer, (-1_i64).pack(), ty);
        }
        self.cast(integer, Type::Dint)
    }

    fn bit(&mut self, operand: Self::Operand, bit: u32) -> Self::Operand {
        let masked = self.with(Op::And, operand, 1 << bit, self.type_of(operand));
        self.with(Op::Ne, masked, 0, Type::Bool)
    }

    /// Always an operation of its own, so that it can be drawn. TIME counts in milliseconds.
    fn convert(&mut self, mut operand: Self::Operand, to: Type) -> Self::Operand {
        let from = self.type_of(operand);
        if (from == Type::Time) != (to == Type::Time) && to != Type::Bool {
            let (through, unit) = match from.is_real() || to.is_real() {
                true => (Type::Lreal, (MILLISECOND as f64).pack()),
                false => (Type::Lint, MILLISECOND.pack()),
            };
            operand = self.cast(operand, through);
            operand = self.with(if to == Type::Time { Op::Mul } else { Op::Div }, operand, unit, through);
        }
        self.unary(Op::Convert(to.repr()), operand, to)
    }

    fn scale_time(&mut self, op: Op, operands: &[Self::Operand]) -> Self::Operand {
        let scaled = operands.iter().position(|&operand| self.type_of(operand) == Type::Time).unwrap_or(0);
        let factors = operands.iter().enumerate().filter(|&(place, _)| place != scaled);
        factors.fold(operands[scaled], |time, (_, &factor)| {
            let through = if self.type_of(factor).is_real() { Type::Lreal } else { Type::Time };
            let (time, factor) = (self.cast(time, through), self.cast(factor, through));
            let product = self.binary(op, time, factor, through);
            self.cast(product, Type::Time)
        })
    }
}

/// Applies operations at once.
pub struct Values;

impl Primitives for Values {
    type Operand = Value;

    fn type_of(&self, operand: Value) -> Type {
        operand.ty()
    }

    fn literal(&mut self, ty: Type, bits: Bits) -> Value {
        Value::new(ty, bits)
    }

    fn unary(&mut self, op: Op, a: Value, ty: Type) -> Value {
        self.binary(op, a, a, ty)
    }

    fn binary(&mut self, op: Op, a: Value, b: Value, ty: Type) -> Value {
        Value::new(ty, op.apply(a.ty().repr(), a.bits(), b.bits()))
    }

    fn select(&mut self, condition: Value, if_false: Value, if_true: Value) -> Value {
        if condition.is_true() { if_true } else { if_false }
    }
}

impl Primitives for Netlist {
    type Operand = NodeId;

    fn type_of(&self, operand: NodeId) -> Type {
        self.nodes[operand].ty
    }

    fn literal(&mut self, ty: Type, bits: Bits) -> NodeId {
        self.add_over(NodeKind::Constant(bits), ty, &[])
    }

    fn unary(&mut self, op: Op, a: NodeId, ty: Type) -> NodeId {
        self.add_over(NodeKind::Unary(op, a), ty, &[a])
    }

    fn binary(&mut self, op: Op, a: NodeId, b: NodeId, ty: Type) -> NodeId {
        self.add_over(NodeKind::Binary(op, a, b), ty, &[a, b])
    }

    fn select(&mut self, condition: NodeId, if_false: NodeId, if_true: NodeId) -> NodeId {
        let kind = NodeKind::Select { condition, if_false, if_true };
        self.add_over(kind, self.type_of(if_true), &[condition, if_false, if_true])
    }
}
