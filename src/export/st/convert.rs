//! Conversions between types, every one written out.

use super::code::Code;
use super::library::Library;
use crate::value::{Op, Type, Value};

impl Library {
    /// The type in which a signal is worked out.
    pub fn working_type(ty: Type) -> Type {
        if ty == Type::Time { Type::Lint } else { ty }
    }

    /// The value of a variable that is declared as a `ty`.
    pub fn variable(&mut self, name: String, ty: Type) -> Code {
        let code = Code::atom(name, ty);
        if ty != Type::Time {
            return code;
        }
        let nanoseconds = Code::call(&self.nanoseconds(), [code.clone()], Type::Lint);
        Code { origin: Some(Box::new(code)), ..nanoseconds }
    }

    /// Nanoseconds as a TIME.
    pub fn time(&mut self, nanoseconds: Code) -> Code {
        match nanoseconds.origin {
            Some(origin) if origin.ty == Type::Time => *origin,
            _ => Code::call(&self.duration(), [nanoseconds], Type::Time),
        }
    }

    /// What [`Op::Convert`] does.
    pub fn convert(&mut self, code: Code, to: Type) -> Code {
        let from = code.ty;
        if from == to {
            return code;
        }
        if let Some(origin) = code.origin.as_ref().filter(|origin| origin.ty == to) {
            return (**origin).clone();
        }
        if let Some(value) = code.value {
            return self.constant(Value::new(to, Op::Convert(to.repr()).apply(from.repr(), value.bits(), 0)));
        }
        match (from, to) {
            (Type::Enum(declared), _) => {
                let place = Code::call(&self.place_of(declared), [code], Type::Dint).within(from.range());
                self.convert(place, to)
            }
            (_, Type::Enum(declared)) => {
                let place = self.convert(code, Type::Dint);
                Code::call(&self.value_at(declared), [place], to)
            }
            (_, Type::Bool) => {
                let zero = self.constant(Value::zero(from));
                self.binary(Op::Ne, code, zero)
            }
            _ if (from.is_bit_string() && to.is_real()) || (from.is_real() && to.is_bit_string()) => {
                let number = self.convert(code, unsigned(if from.is_real() { to } else { from }));
                self.convert(number, to)
            }
            _ if from.is_real() && to.is_integer() => Code::call(&self.nearest(from, to), [code], to),
            _ => {
                let fits = |end| !from.is_real() && to.range().contains(end);
                let range =
                    if fits(code.range.start()) && fits(code.range.end()) { code.range.clone() } else { to.range() };
                let is_reversible = !from.is_real() && !to.is_real() && from.repr().width() == to.repr().width();
                let origin = is_reversible.then(|| Box::new(code.clone()));
                // A conversion is passed its operand, and so cuts it.
                Code { origin, range, ..Code::call(&format!("{from}_TO_{to}"), [Code { cut: None, ..code }], to) }
            }
        }
    }
}

/// The bit string as wide as an integer.
pub fn bit_string(ty: Type) -> Type {
    [Type::Byte, Type::Word, Type::Dword, Type::Lword][ty.repr().bytes().ilog2() as usize]
}

/// The unsigned integer as wide as a bit string.
pub fn unsigned(ty: Type) -> Type {
    [Type::Usint, Type::Uint, Type::Udint, Type::Ulint][ty.repr().bytes().ilog2() as usize]
}
