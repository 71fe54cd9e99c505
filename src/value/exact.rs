//! Arithmetic on integers that have no type yet, in 128 bits.

use super::{Function, Op, Reduction};

/// A comparison gives 0 or 1, and an overflow `None`.
pub fn apply(function: Function, operands: &[i128]) -> Option<i128> {
    let (&first, rest) = operands.split_first()?;
    let chain = |op| rest.iter().try_fold(first, |a, &b| binary(op, a, b));
    match function {
        Function::Op(Op::Neg) => first.checked_neg(),
        Function::Op(Op::Abs) => first.checked_abs(),
        Function::Op(Op::Not) => Some(!first),
        Function::Op(op @ (Op::Eq | Op::Ne | Op::Lt | Op::Le | Op::Gt | Op::Ge)) => {
            Some(operands.windows(2).all(|pair| binary(op, pair[0], pair[1]) == Some(1)).into())
        }
        Function::Op(op) => chain(op),
        Function::Sel | Function::Mux => {
            Some(usize::try_from(first).ok().and_then(|k| rest.get(k)).map_or(0, |&input| input))
        }
        Function::Limit => Some(rest[0].max(first).min(rest[1])),
        Function::Reduce(Reduction::Least) => chain(Op::Min),
        Function::Reduce(Reduction::Greatest) => chain(Op::Max),
        Function::Reduce(_) => chain(Op::Add),
        Function::Move | Function::Convert { .. } => Some(first),
    }
}

fn binary(op: Op, a: i128, b: i128) -> Option<i128> {
    let count = u32::try_from(b).ok();
    match op {
        Op::Add => a.checked_add(b),
        Op::Sub => a.checked_sub(b),
        Op::Mul => a.checked_mul(b),
        Op::Div | Op::Mod if b == 0 => Some(0),
        Op::Div => a.checked_div(b),
        Op::Mod => a.checked_rem(b),
        Op::Pow if matches!(a, -1 | 1) => Some(if b % 2 == 0 { 1 } else { a }),
        Op::Pow | Op::Shl | Op::Shr if b < 0 => Some(0),
        Op::Pow => a.checked_pow(count?),
        Op::Min => Some(a.min(b)),
        Op::Max => Some(a.max(b)),
        Op::And => Some(a & b),
        Op::Or => Some(a | b),
        Op::Xor => Some(a ^ b),
        Op::Shl => a.checked_mul(2_i128.checked_pow(count?)?),
        Op::Shr => Some(a.cast_unsigned().unbounded_shr(count.unwrap_or(u32::MAX)).cast_signed()),
        Op::Eq => Some((a == b).into()),
        Op::Ne => Some((a != b).into()),
        Op::Lt => Some((a < b).into()),
        Op::Le => Some((a <= b).into()),
        Op::Gt => Some((a > b).into()),
        Op::Ge => Some((a >= b).into()),
        _ => None,
    }
}
