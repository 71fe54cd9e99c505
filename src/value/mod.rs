//! Types, values, and what each operation means.

mod address;
mod column;
mod constant;
mod enums;
pub mod exact;
mod function;
mod lane;
pub mod literal;
mod op;
mod reduction;
mod scalar;
mod shape;
mod subscripts;
mod types;

use std::fmt::{self, Write};

pub use address::{Address, AddressBook, ModbusTable};
pub use column::Column;
pub use constant::Constant;
pub use enums::EnumType;
pub use function::Function;
pub use lane::{Bits, Lane, Repr};
pub use op::{Op, OpVisitor};
pub use reduction::Reduction;
pub use scalar::Scalar;
pub use shape::Shape;
pub use subscripts::{SplitPath, Subscripts};
pub use types::Type;

/// One value with its type. Two are equal when their bits are; every NaN has the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    ty: Type,
    bits: Bits,
}

impl Value {
    pub fn new(ty: Type, bits: Bits) -> Value {
        // Processors differ in which NaN they produce, and no diagram can tell them apart.
        let bits = match ty {
            Type::Real if f32::unpack(bits).is_nan() => f32::NAN.pack(),
            Type::Lreal if f64::unpack(bits).is_nan() => f64::NAN.pack(),
            _ => bits,
        };
        Value { ty, bits }
    }

    pub fn zero(ty: Type) -> Value {
        Value { ty, bits: 0 }
    }

    pub fn boolean(value: bool) -> Value {
        Value::new(Type::Bool, value.pack())
    }

    pub fn dint(value: i32) -> Value {
        Value::new(Type::Dint, value.pack())
    }

    pub fn time(nanoseconds: i64) -> Value {
        Value::new(Type::Time, nanoseconds.pack())
    }

    /// `None` outside [`Type::range`], except that a real rounds.
    pub fn from_integer(ty: Type, value: i128) -> Option<Value> {
        match ty {
            Type::Real => Some(Value::new(ty, (value as f32).pack())),
            Type::Lreal => Some(Value::new(ty, (value as f64).pack())),
            _ => ty.range().contains(&value).then(|| Value::new(ty, value as Bits & ty.repr().mask())),
        }
    }

    /// `None` unless `ty` is a real that is large enough.
    pub fn from_real(ty: Type, value: f64) -> Option<Value> {
        match ty {
            Type::Real if value.is_finite() && (value as f32).is_infinite() => None,
            Type::Real => Some(Value::new(ty, (value as f32).pack())),
            Type::Lreal => Some(Value::new(ty, value.pack())),
            _ => None,
        }
    }

    pub fn ty(self) -> Type {
        self.ty
    }

    pub fn bits(self) -> Bits {
        self.bits
    }

    pub fn is_true(self) -> bool {
        self.bits != 0
    }

    /// TIME gives nanoseconds, an enum its place, and a real truncates.
    pub fn as_integer(self) -> i128 {
        let repr = self.ty.repr();
        match repr {
            Repr::F32 | Repr::F64 => self.as_real() as i128,
            _ if repr.is_signed() => repr.sign_extend(self.bits).into(),
            _ => self.bits.into(),
        }
    }

    /// TIME gives nanoseconds.
    pub fn as_real(self) -> f64 {
        match self.ty {
            Type::Real => f32::unpack(self.bits).into(),
            Type::Lreal => f64::unpack(self.bits),
            _ => self.as_integer() as f64,
        }
    }

    /// Adds it to a text as people read it: `TRUE`, `-5`, `3.0`, `1m30s`, `idle`.
    pub fn push_to(self, text: &mut String) {
        // Writing to a `String` cannot fail.
        match self.ty {
            Type::Bool => text.push_str(if self.is_true() { "TRUE" } else { "FALSE" }),
            Type::Real => _ = write!(text, "{:?}", f32::unpack(self.bits)),
            Type::Lreal => _ = write!(text, "{:?}", f64::unpack(self.bits)),
            Type::Time => literal::push_time(text, i64::unpack(self.bits)),
            Type::Enum(declared) => {
                text.push_str(declared.values().get(self.bits as usize).map_or("?", String::as_str))
            }
            ty if ty.repr().is_signed() => text.push_str(itoa::Buffer::new().format(self.as_integer() as i64)),
            _ => text.push_str(itoa::Buffer::new().format(self.bits)),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = String::new();
        self.push_to(&mut text);
        f.pad(&text)
    }
}

/// The form in which names are compared, since the language ignores letter case.
pub fn fold_case(name: &str) -> String {
    if name.is_ascii() {
        name.to_ascii_lowercase()
    } else {
        // By way of upper case, so that both Greek sigmas, and ß and SS, compare equal.
        name.to_uppercase().to_lowercase()
    }
}
