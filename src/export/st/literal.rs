//! Constants, in the forms that every target reads as the same value.

use super::code::{Code, Precedence};
use super::library::Library;
use crate::iec::model::Dialect;
use crate::value::literal::{MILLISECOND, format_time};
use crate::value::{Type, Value};

/// matiec takes no LREAL literal beyond about the range of a REAL.
const LREAL_LITERALS: std::ops::RangeInclusive<f64> = 1e-37..=1e38;
/// 2^64, the factor by which others are brought into that range.
pub(super) const SCALE: f64 = 18_446_744_073_709_551_616.0;

impl Library {
    /// Whether a TIME has this many nanoseconds when it comes back from a pin.
    pub fn holds_time(&self, nanoseconds: i64) -> bool {
        match self.dialect {
            Dialect::Codesys => nanoseconds % MILLISECOND == 0 && u32::try_from(nanoseconds / MILLISECOND).is_ok(),
            // The seconds are a 32-bit number on some PLCs.
            _ => nanoseconds % 1000 == 0 && i32::try_from(nanoseconds / (1000 * MILLISECOND)).is_ok(),
        }
    }

    /// As it follows `:=` in a declaration. `None` for the reals that have no literal.
    pub fn initial_value(&mut self, value: Value) -> Option<String> {
        Some(match value.ty() {
            Type::Bool => value.to_string(),
            Type::Time => time_literal(value.as_integer() as i64),
            Type::Enum(declared) => {
                let mark = if self.dialect == Dialect::Codesys { '.' } else { '#' };
                let enumeration = self.enumeration(declared);
                format!("{}{mark}{}", enumeration.name, enumeration.values[value.bits() as usize])
            }
            _ if !Library::has_literal(value) => return None,
            ty if ty.is_real() => match value.to_string().split_once('e') {
                Some((digits, exponent)) if digits.contains('.') => format!("{digits}E{exponent}"),
                Some((digits, exponent)) => format!("{digits}.0E{exponent}"),
                None => value.to_string(),
            },
            ty if ty.is_bit_string() => format!("16#{}", grouped(&format!("{:X}", value.bits()), 4)),
            _ if value.as_integer().abs() < 100_000 => value.to_string(),
            _ => {
                let sign = if value.as_integer() < 0 { "-" } else { "" };
                format!("{sign}{}", grouped(&value.as_integer().abs().to_string(), 3))
            }
        })
    }

    pub fn has_literal(value: Value) -> bool {
        match value.ty() {
            Type::Real => value.as_real().is_finite(),
            Type::Lreal => value.as_real() == 0.0 || LREAL_LITERALS.contains(&value.as_real().abs()),
            _ => true,
        }
    }

    pub fn constant(&mut self, value: Value) -> Code {
        let ty = value.ty();
        if ty == Type::Time {
            if value.bits() == 0 || !self.holds_time(value.as_integer() as i64) {
                return self.constant(Value::new(Type::Lint, value.bits()));
            }
            return self.named_constant(time_literal(value.as_integer() as i64), value);
        }
        let Some(text) = self.initial_value(value) else { return self.real_without_literal(value) };
        let precedence = if text.starts_with('-') { Precedence::Prefix } else { Precedence::Atom };
        let is_untyped = ty.is_number() || ty.is_bit_string();
        let code = Code { precedence, is_untyped, ..self.named_constant(text, value) };
        // A bare real is an LREAL, and in C a bare integer is as wide as it needs to be.
        let is_plain = ty == Type::Lreal || (ty.is_integer() && value.as_integer().abs() <= i32::MAX.into());
        if is_plain { code } else { code.typed() }
    }

    pub fn dint(&mut self, value: i128) -> Code {
        self.constant(Value::dint(value as i32))
    }

    /// A constant that was declared under this name.
    pub fn named_constant(&mut self, name: String, value: Value) -> Code {
        let code = self.variable(name, value.ty());
        let range = value.as_integer()..=value.as_integer();
        Code { value: Some(Value::new(code.ty, value.bits())), range, ..code }
    }

    /// NaN, an infinity or an extreme, as a call that no compiler works out in advance.
    fn real_without_literal(&mut self, value: Value) -> Code {
        let (ty, mut real, mut steps) = (value.ty(), value.as_real(), 0);
        let of_type = |real| Value::from_real(ty, real).expect("it is in range");
        let call = if real.is_finite() {
            while !LREAL_LITERALS.contains(&real.abs()) {
                (real, steps) = if real.abs() > 1.0 { (real / SCALE, steps + 1) } else { (real * SCALE, steps - 1) };
            }
            Code::call(&self.scaling(), [self.constant(of_type(real)), self.dint(steps)], ty)
        } else {
            let operands =
                [if real.is_nan() { 0.0 } else { real.signum() }, 0.0].map(|real| self.constant(of_type(real)));
            Code::call(&self.real_quotient(ty), operands, ty)
        };
        Code { value: Some(value), ..call }
    }
}

/// matiec refuses a duration that leaves a unit out, as `T#1h30s` does.
pub fn time_literal(nanoseconds: i64) -> String {
    let usual = format_time(nanoseconds);
    if usual.split(|c: char| c.is_ascii_alphabetic()).filter(|number| !number.is_empty()).count() == 1 {
        return format!("T#{usual}");
    }
    let (sign, length) = (if nanoseconds < 0 { "-" } else { "" }, nanoseconds.unsigned_abs());
    let seconds = format!("{}.{:09}", length / 1_000_000_000, length % 1_000_000_000);
    format!("T#{sign}{}s", seconds.trim_end_matches('0').trim_end_matches('.'))
}

fn grouped(digits: &str, size: usize) -> String {
    let groups = digits.as_bytes().rchunks(size).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join("_")
}
