//! Which types each function takes, and what it gives on plain numbers.

use super::operand::Operand;
use crate::value::{Function, Op, Repr, Scalar, Type, exact};

pub fn compares(function: Function) -> bool {
    matches!(function, Function::Op(Op::Eq | Op::Ne | Op::Lt | Op::Le | Op::Gt | Op::Ge))
}

pub fn gives_real(function: Function) -> bool {
    use Op::*;
    matches!(function, Function::Op(Sqrt | Ln | Log | Exp | Sin | Cos | Tan | Asin | Acos | Atan | Pow))
}

/// Whether the function works on values of a type.
pub fn takes(function: Function, ty: Type) -> bool {
    use Op::*;
    match function {
        Function::Sel | Function::Mux | Function::Op(Eq | Ne) => true,
        Function::Limit | Function::Op(Lt | Le | Gt | Ge | Min | Max) => !matches!(ty, Type::Enum(_)),
        Function::Op(And | Or | Xor | Not | Shl | Shr | Rol | Ror) => {
            ty == Type::Bool || ty.is_integer() || ty.is_bit_string()
        }
        Function::Op(Add | Sub | Neg | Abs) => ty.is_number() || ty == Type::Time,
        Function::Op(Mul | Div) => ty.is_number(),
        Function::Op(Mod) => ty.is_integer(),
        _ => ty.is_real(),
    }
}

/// The integer that CODESYS takes a bit string or an enumeration for.
pub fn as_integer(ty: Type) -> Type {
    match ty {
        Type::Enum(ty) if !ty.is_text() => Type::Dint,
        _ if ty.is_bit_string() => {
            Type::ELEMENTARY.into_iter().find(|integer| integer.repr() == ty.repr()).unwrap_or(ty)
        }
        _ => ty,
    }
}

pub fn fold(function: Function, operands: &[Operand]) -> Option<Scalar> {
    let Function::Op(op @ (Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Mod | Op::Neg)) = function else { return None };
    let number = |operand: &Operand| if let Operand::Number(number) = operand { Some(*number) } else { None };
    let (a, b) = (number(operands.first()?)?, number(operands.last().filter(|_| operands.len() < 3)?)?);
    if let (Scalar::Integer(a), Scalar::Integer(b)) = (a, b) {
        let divides_by_zero = b == 0 && matches!(op, Op::Div | Op::Mod);
        return exact::apply(function, &[a, b]).filter(|_| !divides_by_zero).map(Scalar::Integer);
    }
    let (a, b) = (a.fit(Type::Lreal)?.bits(), b.fit(Type::Lreal).filter(|_| op != Op::Mod)?.bits());
    Some(f64::from_bits(op.apply(Repr::F64, a, b))).filter(|result| result.is_finite()).map(Scalar::Real)
}
