//! One cell of a constant, which may have no type yet.

use std::fmt;

use super::{Op, Type, Value};

/// One constant. A number has no type until it meets one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    Integer(i128),
    Real(f64),
    Typed(Value),
}

impl Scalar {
    /// The constant as a `ty`, if it fits or widens to that.
    pub fn fit(self, ty: Type) -> Option<Value> {
        match self {
            Scalar::Integer(_) if matches!(ty, Type::Time | Type::Enum(_)) => None,
            Scalar::Integer(value) => Value::from_integer(ty, value),
            Scalar::Real(value) => Value::from_real(ty, value),
            Scalar::Typed(value) => {
                let widen = || Op::Convert(ty.repr()).apply(value.ty().repr(), value.bits(), 0);
                value.ty().widens_to(ty).then(|| Value::new(ty, widen()))
            }
        }
    }

    pub fn as_integer(self) -> Option<i128> {
        match self {
            Scalar::Integer(value) => Some(value),
            Scalar::Typed(value) if value.ty().is_integer() => Some(value.as_integer()),
            _ => None,
        }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Scalar::Integer(value) => value.fmt(f),
            Scalar::Real(value) => write!(f, "{value:?}"),
            Scalar::Typed(value) => value.fmt(f),
        }
    }
}
