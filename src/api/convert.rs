//! Carries values between Rust and a diagram.

use std::time::Duration;

use super::{Error, parse};
use crate::netlist::Probe;
use crate::runtime::Runtime;
use crate::syntax::{Setting, Text, Yaml};
use crate::value::{Type, Value};

/// A Rust value that an input or a param can take. This trait is sealed.
///
/// | Rust | diagram |
/// | --- | --- |
/// | `bool`, the integers, `f32`, `f64` | Any type that the same literal would fit. |
/// | [`Duration`] | `TIME` |
/// | `&str`, `String` | A constant expression, or an enum's value: `"T#5s"`, `"filling"`. |
/// | arrays, slices and `Vec`s, nested or not | A grid. |
pub trait ToValue: sealed::Write {}

/// A Rust type that a signal can be read as. This trait is sealed.
///
/// | Rust | diagram |
/// | --- | --- |
/// | `bool` | `BOOL` |
/// | the integers | An integer or bit string whose value fits. |
/// | `f64`, `f32` | Any number, rounded to the nearest. |
/// | [`Duration`] | A `TIME` that is not negative. |
/// | `String` | Any one value, as a snapshot shows it. An enum gives its value's name. |
/// | `Vec<T>` | A grid, by `index`. |
pub trait FromValue: sealed::Read {}

impl<T: sealed::Write + ?Sized> ToValue for T {}
impl<T: sealed::Read> FromValue for T {}

mod sealed {
    pub struct Written(pub(super) super::Yaml);
    pub struct Cells<'a>(pub(super) &'a [super::Value]);

    pub trait Write {
        /// Messages call it `origin`.
        fn write(&self, origin: &str) -> Written;
    }

    pub trait Read: Sized {
        fn read(cells: Cells, is_grid: bool) -> Option<Self>;
    }
}

use sealed::{Cells, Read, Write, Written};

pub fn setting(origin: &str, value: &impl ToValue) -> Result<Setting, Error> {
    match value.write(origin).0 {
        Yaml::List(items, span) => Ok(Setting::List(items, span)),
        scalar => Ok(Setting::Expr(parse(origin, scalar.span().text())?)),
    }
}

pub fn read<T: FromValue>(runtime: &Runtime, probe: &Probe) -> Option<T> {
    T::read(Cells(&runtime.values(probe).collect::<Vec<_>>()), probe.shape.is_some())
}

/// Gives a type its text in a diagram, and its reading from one value.
macro_rules! scalars {
    ($($ty:ty),* => $write:expr, $read:expr) => {$(
        impl Write for $ty {
            fn write(&self, origin: &str) -> Written {
                let write: fn(&$ty) -> String = $write;
                write(self).as_str().write(origin)
            }
        }

        impl Read for $ty {
            fn read(Cells(cells): Cells, is_grid: bool) -> Option<$ty> {
                let read: fn(Value) -> Option<$ty> = $read;
                if is_grid { None } else { read(cells[0]) }
            }
        }
    )*};
}

scalars!(bool => ToString::to_string, |value| (value.ty() == Type::Bool).then(|| value.is_true()));
scalars!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize => ToString::to_string, |value| {
    (value.ty().is_integer() || value.ty().is_bit_string()).then(|| value.as_integer().try_into().ok())?
});
scalars!(f32 => |&real| real_text(real.into()), |value| value.ty().is_number().then(|| value.as_real() as f32));
scalars!(f64 => |&real| real_text(real), |value| value.ty().is_number().then(|| value.as_real()));
scalars!(Duration => |time| format!("T#{}ns", time.as_nanos()), |value| {
    (value.ty() == Type::Time).then(|| value.as_integer().try_into().ok().map(Duration::from_nanos))?
});
scalars!(String => Clone::clone, |value| Some(value.to_string()));

/// The language has no literal for what is not finite.
fn real_text(real: f64) -> String {
    match real {
        _ if real.is_nan() => "SQRT(-1.0)".into(),
        f64::INFINITY => "-LN(0.0)".into(),
        f64::NEG_INFINITY => "LN(0.0)".into(),
        _ => format!("{real:?}"),
    }
}

impl Write for str {
    fn write(&self, origin: &str) -> Written {
        Written(Yaml::Scalar(Text::standalone(origin, self)))
    }
}

impl<T: Write> Write for [T] {
    fn write(&self, origin: &str) -> Written {
        let items = self.iter().map(|item| item.write(origin).0).collect();
        Written(Yaml::List(items, Text::standalone(origin, "[...]").span))
    }
}

impl<T: Write, const N: usize> Write for [T; N] {
    fn write(&self, origin: &str) -> Written {
        self.as_slice().write(origin)
    }
}

impl<T: Write> Write for Vec<T> {
    fn write(&self, origin: &str) -> Written {
        self.as_slice().write(origin)
    }
}

impl<T: Write + ?Sized> Write for &T {
    fn write(&self, origin: &str) -> Written {
        T::write(self, origin)
    }
}

impl<T: Read> Read for Vec<T> {
    fn read(Cells(cells): Cells, is_grid: bool) -> Option<Vec<T>> {
        is_grid.then(|| cells.chunks(1).map(|cell| T::read(Cells(cell), false)).collect())?
    }
}
