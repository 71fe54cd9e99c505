//! Values that are known before the first scan.

use std::fmt;
use std::sync::Arc;

use super::{Op, Shape, Type, Value};

/// One constant. A number has no type until it meets one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    Integer(i128),
    Real(f64),
    Typed(Value),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    One(Scalar),
    /// Every cell is of one kind: integers, reals, or one type.
    Grid(Shape, Arc<[Scalar]>),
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

impl Constant {
    pub fn shape(&self) -> Option<Shape> {
        match self {
            Constant::One(_) => None,
            Constant::Grid(shape, _) => Some(*shape),
        }
    }

    pub fn cells(&self) -> &[Scalar] {
        match self {
            Constant::One(scalar) => std::slice::from_ref(scalar),
            Constant::Grid(_, cells) => cells,
        }
    }

    /// One value stands for every cell.
    pub fn cell(&self, index: usize) -> Scalar {
        match self {
            Constant::One(scalar) => *scalar,
            Constant::Grid(_, cells) => cells[index],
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
