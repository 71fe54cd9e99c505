//! Values as the plain numbers that programs read.

use std::io::Write;

use crate::value::literal::MILLISECOND;
use crate::value::{Lane, Type, Value};

pub fn push_integer(text: &mut Vec<u8>, number: impl itoa::Integer) {
    text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// BOOL is 0 or 1, TIME is milliseconds, and a real is the shortest text that reads back the same.
pub fn push_number(text: &mut Vec<u8>, value: Value) {
    // Writing to a `Vec` cannot fail.
    match value.ty() {
        Type::Bool => text.push(b'0' + u8::from(value.is_true())),
        Type::Real => drop(write!(text, "{:?}", f32::unpack(value.bits()))),
        Type::Lreal => drop(write!(text, "{:?}", f64::unpack(value.bits()))),
        Type::Time => push_milliseconds(text, i64::unpack(value.bits())),
        ty if ty.repr().is_signed() => push_integer(text, value.as_integer() as i64),
        _ => push_integer(text, value.bits()),
    }
}

fn push_milliseconds(text: &mut Vec<u8>, nanoseconds: i64) {
    if nanoseconds < 0 {
        text.push(b'-');
    }
    push_integer(text, (nanoseconds / MILLISECOND).unsigned_abs());
    let fraction = (nanoseconds % MILLISECOND).unsigned_abs();
    if fraction > 0 {
        text.extend_from_slice(format!(".{fraction:06}").trim_end_matches('0').as_bytes());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(value: Value) -> String {
        let mut text = Vec::new();
        push_number(&mut text, value);
        String::from_utf8(text).unwrap()
    }

    #[test]
    fn times_are_exact_milliseconds() {
        let times = [0, 1, -500_000, 1_500_000, 20_000_000, i64::MIN].map(Value::time).map(shown);
        assert_eq!(times, ["0", "0.000001", "-0.5", "1.5", "20", "-9223372036854.775808"]);
    }

    #[test]
    fn reals_are_shortest_in_their_own_type() {
        let real = |number| shown(Value::from_real(Type::Real, number).unwrap());
        let numbers = [3.0, 0.1, -0.0, 1e-45, f64::NAN, f64::NEG_INFINITY];
        assert_eq!(numbers.map(real), ["3.0", "0.1", "-0.0", "1e-45", "NaN", "-inf"]);
    }
}
