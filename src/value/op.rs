//! The primitive operations. [`Op::visit`] is the one place that says what each means.

use super::{Bits, Lane, Repr};

/// An operation on one or two values. Both operands have one representation, except that the
/// count of a shift or rotation is always `I32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Not,
    Neg,
    Abs,
    Sqrt,
    Ln,
    Log,
    Exp,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    /// A real to `I32`, toward zero.
    Trunc,
    Convert(Repr),
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Pow,
    Min,
    Max,
    And,
    Or,
    Xor,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    Shl,
    Shr,
    Rol,
    Ror,
}

/// Receives an operation as a plain function, to call once or to build a loop round.
pub trait OpVisitor {
    type Output;
    fn unary<A: Lane, R: Lane>(self, f: impl Fn(A) -> R + Copy + Send + Sync + 'static) -> Self::Output;
    fn binary<A: Lane, B: Lane, R: Lane>(self, f: impl Fn(A, B) -> R + Copy + Send + Sync + 'static) -> Self::Output;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signature {
    /// An operation on one value names it twice.
    pub operands: [Repr; 2],
    pub result: Repr,
}

/// Runs one of three bodies with `$t` naming the Rust type of `$repr`.
macro_rules! by_kind {
    ($repr:expr, $t:ident, bool: $boolean:expr, int: $integer:expr, real: $real:expr) => {
        match $repr {
            Repr::Bool => $boolean,
            Repr::I8 => {
                type $t = i8;
                $integer
            }
            Repr::I16 => {
                type $t = i16;
                $integer
            }
            Repr::I32 => {
                type $t = i32;
                $integer
            }
            Repr::I64 => {
                type $t = i64;
                $integer
            }
            Repr::U8 => {
                type $t = u8;
                $integer
            }
            Repr::U16 => {
                type $t = u16;
                $integer
            }
            Repr::U32 => {
                type $t = u32;
                $integer
            }
            Repr::U64 => {
                type $t = u64;
                $integer
            }
            Repr::F32 => {
                type $t = f32;
                $real
            }
            Repr::F64 => {
                type $t = f64;
                $real
            }
        }
    };
}

impl Op {
    /// Hands the operation, on operands held as `repr`, to the visitor.
    ///
    /// # Panics
    /// If it has no meaning for `repr`, which type checking rules out.
    pub fn visit<V: OpVisitor>(self, repr: Repr, visitor: V) -> V::Output {
        by_kind!(repr, T,
            bool: self.on_bools(visitor),
            int: T::visit(self, visitor),
            real: T::visit(self, visitor))
    }

    /// The result for one cell. An operation on one value ignores `b`.
    pub fn apply(self, repr: Repr, a: Bits, b: Bits) -> Bits {
        self.visit(repr, Once(a, b))
    }

    /// How its operands and its result are held.
    pub fn signature(self, repr: Repr) -> Signature {
        self.visit(repr, SignatureOf)
    }

    fn on_bools<V: OpVisitor>(self, v: V) -> V::Output {
        match self {
            Op::Not => v.unary(|a: bool| !a),
            Op::And => v.binary(|a: bool, b: bool| a & b),
            Op::Or => v.binary(|a: bool, b: bool| a | b),
            Op::Xor => v.binary(|a: bool, b: bool| a ^ b),
            Op::Shl | Op::Shr => v.binary(|a: bool, n: i32| a & (n == 0)),
            Op::Rol | Op::Ror => v.binary(|a: bool, _: i32| a),
            Op::Convert(to) => by_kind!(to, R,
                bool: v.unary(|a: bool| a),
                int: v.unary(|a: bool| R::from(a)),
                real: v.unary(|a: bool| R::from(a))),
            _ => self.on_ordered::<bool, V>(v),
        }
    }

    fn on_ordered<T: Lane, V: OpVisitor>(self, v: V) -> V::Output {
        match self {
            // Written so that the earlier input stays on a tie or a NaN.
            Op::Min => v.binary(|a: T, b: T| if b < a { b } else { a }),
            Op::Max => v.binary(|a: T, b: T| if b > a { b } else { a }),
            Op::Eq => v.binary(|a: T, b: T| a == b),
            Op::Ne => v.binary(|a: T, b: T| a != b),
            Op::Lt => v.binary(|a: T, b: T| a < b),
            Op::Le => v.binary(|a: T, b: T| a <= b),
            Op::Gt => v.binary(|a: T, b: T| a > b),
            Op::Ge => v.binary(|a: T, b: T| a >= b),
            _ => unreachable!("{self:?} has no meaning for {:?}", T::REPR),
        }
    }
}

trait Number {
    fn visit<V: OpVisitor>(op: Op, v: V) -> V::Output;
}

macro_rules! integers {
    ($($t:ty, $unsigned:ty;)*) => {$(
        impl Number for $t {
            fn visit<V: OpVisitor>(op: Op, v: V) -> V::Output {
                type T = $t;
                match op {
                    Op::Not => v.unary(|a: T| !a),
                    Op::Neg => v.unary(T::wrapping_neg),
                    Op::Abs => v.unary(|a: T| a.abs_diff(0) as T),
                    Op::Add => v.binary(T::wrapping_add),
                    Op::Sub => v.binary(T::wrapping_sub),
                    Op::Mul => v.binary(T::wrapping_mul),
                    Op::Div => v.binary(|a: T, b: T| if b == 0 { 0 } else { a.wrapping_div(b) }),
                    Op::Mod => v.binary(|a: T, b: T| if b == 0 { 0 } else { a.wrapping_rem(b) }),
                    Op::Pow => v.binary(|a: T, b: T| wrapping_power(a.into(), b.into()) as T),
                    Op::And => v.binary(|a: T, b: T| a & b),
                    Op::Or => v.binary(|a: T, b: T| a | b),
                    Op::Xor => v.binary(|a: T, b: T| a ^ b),
                    Op::Shl => v.binary(|a: T, n: i32| a.unbounded_shl(n as u32)),
                    Op::Shr => v.binary(|a: T, n: i32| (a as $unsigned).unbounded_shr(n as u32) as T),
                    Op::Rol => v.binary(|a: T, n: i32| a.rotate_left(n as u32)),
                    Op::Ror => v.binary(|a: T, n: i32| a.rotate_right(n as u32)),
                    Op::Convert(to) => by_kind!(to, R,
                        bool: v.unary(|a: T| a != 0),
                        int: v.unary(|a: T| a as R),
                        real: v.unary(|a: T| a as R)),
                    _ => op.on_ordered::<T, V>(v),
                }
            }
        }
    )*};
}

integers! { i8, u8; i16, u16; i32, u32; i64, u64; u8, u8; u16, u16; u32, u32; u64, u64; }

macro_rules! reals {
    ($($t:ty),*) => {$(
        impl Number for $t {
            fn visit<V: OpVisitor>(op: Op, v: V) -> V::Output {
                type T = $t;
                // The bundled library, so that every machine gives the same last bit.
                type Maths = libm::Libm<T>;
                match op {
                    Op::Neg => v.unary(|a: T| -a),
                    Op::Abs => v.unary(T::abs),
                    Op::Sqrt => v.unary(T::sqrt),
                    Op::Ln => v.unary(Maths::log),
                    Op::Log => v.unary(Maths::log10),
                    Op::Exp => v.unary(Maths::exp),
                    Op::Sin => v.unary(Maths::sin),
                    Op::Cos => v.unary(Maths::cos),
                    Op::Tan => v.unary(Maths::tan),
                    Op::Asin => v.unary(Maths::asin),
                    Op::Acos => v.unary(Maths::acos),
                    Op::Atan => v.unary(Maths::atan),
                    Op::Trunc => v.unary(|a: T| a as i32),
                    Op::Add => v.binary(|a: T, b: T| a + b),
                    Op::Sub => v.binary(|a: T, b: T| a - b),
                    Op::Mul => v.binary(|a: T, b: T| a * b),
                    Op::Div => v.binary(|a: T, b: T| a / b),
                    Op::Pow => v.binary(Maths::pow),
                    Op::Convert(to) => by_kind!(to, R,
                        bool: v.unary(|a: T| a != 0.0),
                        int: v.unary(|a: T| a.round_ties_even() as R),
                        real: v.unary(|a: T| a as R)),
                    _ => op.on_ordered::<T, V>(v),
                }
            }
        }
    )*};
}

reals!(f32, f64);

/// A negative exponent divides, and so truncates toward zero.
fn wrapping_power(mut base: i128, exponent: i128) -> i128 {
    if exponent < 0 && base.abs() != 1 {
        return 0;
    }
    let (mut result, mut rest) = (1_i128, exponent.unsigned_abs());
    while rest > 0 {
        if rest & 1 == 1 {
            result = result.wrapping_mul(base);
        }
        base = base.wrapping_mul(base);
        rest >>= 1;
    }
    result
}

struct Once(Bits, Bits);

impl OpVisitor for Once {
    type Output = Bits;

    fn unary<A: Lane, R: Lane>(self, f: impl Fn(A) -> R) -> Bits {
        f(A::unpack(self.0)).pack()
    }

    fn binary<A: Lane, B: Lane, R: Lane>(self, f: impl Fn(A, B) -> R) -> Bits {
        f(A::unpack(self.0), B::unpack(self.1)).pack()
    }
}

struct SignatureOf;

impl OpVisitor for SignatureOf {
    type Output = Signature;

    fn unary<A: Lane, R: Lane>(self, _: impl Fn(A) -> R) -> Signature {
        Signature { operands: [A::REPR; 2], result: R::REPR }
    }

    fn binary<A: Lane, B: Lane, R: Lane>(self, _: impl Fn(A, B) -> R) -> Signature {
        Signature { operands: [A::REPR, B::REPR], result: R::REPR }
    }
}
