//! Each primitive operation, written so that a PLC gives what [`Op::apply`] does.

use std::ops::RangeInclusive;

use super::code::{Code, Precedence};
use super::convert::{bit_string, unsigned};
use super::library::Library;
use crate::iec::model::Dialect;
use crate::value::{Function, Op, Type, Value};

impl Library {
    /// Anything but a conversion.
    pub fn unary(&mut self, op: Op, a: Code) -> Code {
        let ty = a.ty;
        if let Some(value) = a.value {
            let result = if op == Op::Trunc { Type::Dint } else { ty };
            return self.constant(Value::new(result, op.apply(ty.repr(), value.bits(), 0)));
        }
        match op {
            Op::Not if ty == Type::Bool => Code::prefix("NOT ", a),
            // NOT would set the upper bits of the 32 in which it is worked out.
            Op::Not if ty.repr().bytes() < 4 => {
                let ones = self.constant(Value::new(ty, ty.repr().mask()));
                self.binary(Op::Xor, a, ones)
            }
            Op::Not => {
                let bits = self.convert(a, bit_string(ty));
                self.convert(Code::prefix("NOT ", bits), ty)
            }
            Op::Neg if ty.is_real() || (ty.repr().is_signed() && ty.repr().bytes() >= 4) => Code::prefix("-", a),
            Op::Neg => {
                let zero = self.constant(Value::zero(ty));
                self.binary(Op::Sub, zero, a)
            }
            Op::Abs if !ty.is_real() && !ty.repr().is_signed() => a,
            Op::Trunc => Code::call(&self.truncation(ty), [a], Type::Dint),
            _ => Code::call(&Function::Op(op).to_string(), [a], ty),
        }
    }

    pub fn binary(&mut self, op: Op, a: Code, b: Code) -> Code {
        use Op::*;
        let ty = a.ty;
        let compares = matches!(op, Eq | Ne | Lt | Le | Gt | Ge);
        if let (Some(left), Some(right)) = (a.value, b.value) {
            let bits = op.apply(ty.repr(), left.bits(), right.bits());
            return self.constant(Value::new(if compares { Type::Bool } else { ty }, bits));
        }
        match op {
            Eq | Ne => comparison(op, a, b),
            Lt | Le | Gt | Ge if matches!(ty, Type::Enum(_) | Type::Bool) => {
                comparison(op, self.convert(a, Type::Dint), self.convert(b, Type::Dint))
            }
            Lt | Le | Gt | Ge => comparison(op, a, b),
            Min | Max if ty == Type::Bool => self.binary(if op == Min { And } else { Or }, a, b),
            Min | Max if matches!(ty, Type::Enum(_)) => self.by_way_of(Type::Dint, op, a, b),
            And | Or | Xor if ty.is_integer() => self.by_way_of(bit_string(ty), op, a, b),
            And | Or | Xor => logic(op, a, b),
            Shl | Shr | Rol | Ror => self.shift(op, a, b),
            _ if ty.is_bit_string() => self.by_way_of(unsigned(ty), op, a, b),
            Min | Max => {
                let pick = if op == Min { i128::min } else { i128::max };
                let range = pick(*a.range.start(), *b.range.start())..=pick(*a.range.end(), *b.range.end());
                Code::call(&Function::Op(op).to_string(), [a, b], ty).within(range)
            }
            Pow if ty.is_real() => Code::call("EXPT", [a.typed(), b.typed()], ty),
            Pow => Code::call(&self.power(ty), [a, b], ty),
            Div if ty.is_real() && b.value.is_some_and(|by| by.as_real() == 0.0) => {
                Code::call(&self.real_quotient(ty), [a, b], ty)
            }
            _ if ty.is_real() => arithmetic(op, &a, &b),
            Div | Mod => self.divide(op, a, b),
            _ => self.wrapping(op, a, b),
        }
    }

    pub fn select(&mut self, condition: Code, if_false: Code, if_true: Code) -> Code {
        let ty = if_true.ty;
        if let Some(value) = condition.value {
            return if value.is_true() { if_true } else { if_false };
        }
        let (a, b) = (&if_false.range, &if_true.range);
        let range = *a.start().min(b.start())..=*a.end().max(b.end());
        let name = if let Type::Enum(declared) = ty { self.selection(declared) } else { "SEL".into() };
        Code::call(&name, [condition, if_false, if_true], ty).within(range)
    }

    fn by_way_of(&mut self, through: Type, op: Op, a: Code, b: Code) -> Code {
        let ty = a.ty;
        let (a, b) = (self.convert(a, through), self.convert(b, through));
        let result = self.binary(op, a, b);
        self.convert(result, ty)
    }

    /// Adds, subtracts or multiplies integers.
    fn wrapping(&mut self, op: Op, a: Code, b: Code) -> Code {
        let ty = a.ty;
        match (op, a.as_integer(), b.as_integer()) {
            (Op::Add | Op::Sub, _, Some(0)) | (Op::Mul, _, Some(1)) => return a,
            (Op::Add, Some(0), _) | (Op::Mul, Some(1), _) => return b,
            _ => {}
        }
        let apply = |x: i128, y: i128| match op {
            Op::Add => x + y,
            Op::Sub => x - y,
            _ => x.saturating_mul(y),
        };
        let ends = |range: &RangeInclusive<i128>| [*range.start(), *range.end()];
        let mut corners = ends(&a.range).map(|x| ends(&b.range).map(|y| apply(x, y))).concat();
        corners.sort_unstable();
        let code = arithmetic(op, &a, &b);
        if corners.iter().all(|corner| ty.range().contains(corner)) && a.cut.is_none() && b.cut.is_none() {
            return code.within(corners[0]..=corners[3]);
        }
        let cut = (ty.repr().bytes() < 4).then(|| match self.dialect {
            Dialect::Codesys => format!("TO_{ty}({})", code.text),
            _ => Code::call(&Function::Op(op).to_string(), [a, b], ty).text,
        });
        Code { cut, ..code }
    }

    /// A PLC stops on a divisor of 0, and on -1 under the least number.
    fn divide(&mut self, op: Op, a: Code, b: Code) -> Code {
        let (ty, a, b) = (a.ty, a.exact(), b.exact());
        let (least, most) = (*a.range.start(), *a.range.end());
        match (op, b.as_integer()) {
            (_, Some(0)) | (Op::Mod, Some(1 | -1)) => self.constant(Value::zero(ty)),
            (Op::Div, Some(1)) => a,
            (Op::Div, Some(by @ 2..)) => arithmetic(op, &a, &b).within(least / by..=most / by),
            (Op::Mod, Some(by @ 2..)) if least >= 0 && most < by => a,
            (Op::Mod, Some(by @ 2..)) => arithmetic(op, &a, &b).within(least.clamp(1 - by, 0)..=most.clamp(0, by - 1)),
            _ if *b.range.start() > 0 || *b.range.end() < -1 => arithmetic(op, &a, &b),
            _ => Code::call(&self.division(op, ty), [a, b], ty),
        }
    }

    fn shift(&mut self, op: Op, a: Code, count: Code) -> Code {
        let (ty, rotates) = (a.ty, matches!(op, Op::Rol | Op::Ror));
        let width = i128::from(ty.repr().width());
        let count = if rotates { self.wrapped_index(count, width) } else { count };
        if count.as_integer() == Some(0) {
            return a;
        }
        if ty == Type::Bool {
            let stays = comparison(Op::Eq, count.clone(), self.dint(0));
            return if count.value.is_some() { self.constant(Value::boolean(false)) } else { logic(Op::And, a, stays) };
        }
        let bits = self.convert(a, bit_string(ty)).typed().exact();
        let shifted = match *count.range.start() >= 0 && *count.range.end() < width {
            true => Code::atom(format!("{}({}, {})", Function::Op(op), bits.text, count.text), bits.ty),
            false if count.value.is_some() => return self.constant(Value::zero(ty)),
            false => Code::call(&self.guarded_shift(op, bits.ty), [bits, count], bit_string(ty)),
        };
        self.convert(shifted, ty)
    }

    /// A DINT modulo `len`, from 0. Only what is not negative has its `MOD` taken last.
    pub fn wrapped_index(&mut self, mut index: Code, len: i128) -> Code {
        let length = self.dint(len);
        if *index.range.start() < 0 {
            if *index.range.start() < -len || *index.range.end() + len > i32::MAX.into() {
                index = self.binary(Op::Mod, index, length.clone());
            }
            index = self.binary(Op::Add, index, length.clone());
        }
        self.binary(Op::Mod, index, length)
    }
}

fn comparison(op: Op, a: Code, b: Code) -> Code {
    let operator = match op {
        Op::Eq => "=",
        Op::Ne => "<>",
        Op::Lt => "<",
        Op::Le => "<=",
        Op::Gt => ">",
        _ => ">=",
    };
    Code::infix(&a.exact(), operator, Precedence::Comparison, &b.exact(), Type::Bool)
}

fn logic(op: Op, a: Code, b: Code) -> Code {
    let (operator, precedence, neutral) = match op {
        Op::And => ("AND", Precedence::And, a.ty.repr().mask()),
        Op::Or => ("OR", Precedence::Or, 0),
        _ => ("XOR", Precedence::Xor, 0),
    };
    match [&a, &b].map(|operand| operand.value.map(Value::bits)) {
        [_, Some(bits)] if bits == neutral => a,
        [Some(bits), _] if bits == neutral => b,
        [Some(bits), _] if op != Op::Xor && bits == neutral ^ a.ty.repr().mask() => a,
        [_, Some(bits)] if op != Op::Xor && bits == neutral ^ a.ty.repr().mask() => b,
        _ => Code::infix(&a, operator, precedence, &b, a.ty),
    }
}

fn arithmetic(op: Op, a: &Code, b: &Code) -> Code {
    let (operator, precedence) = match op {
        Op::Add => ("+", Precedence::Sum),
        Op::Sub => ("-", Precedence::Sum),
        Op::Mul => ("*", Precedence::Product),
        Op::Div => ("/", Precedence::Product),
        _ => ("MOD", Precedence::Product),
    };
    Code::infix(a, operator, precedence, b, a.ty)
}
