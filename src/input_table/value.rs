//! The text of one cell as a value of its column's type.

use super::number::{self, Mark};
use super::units;
use crate::diagnostic::did_you_mean;
use crate::value::literal::{self, MILLISECOND};
use crate::value::{Bits, EnumType, Lane, Type, Value, fold_case};

/// With the words that spreadsheets save in German, French, Spanish and Italian.
const TRUE_WORDS: [&str; 10] = ["1", "true", "on", "yes", "y", "1.0", "wahr", "vrai", "verdadero", "vero"];
const FALSE_WORDS: [&str; 9] = ["0", "false", "off", "no", "n", "0.0", "falsch", "faux", "falso"];

const TOO_LONG: &str = "it is too large: TIME holds about 292 years";

/// What would have been right.
type Help = String;

pub fn parse_bool(text: &str) -> Option<bool> {
    let among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    if among(&TRUE_WORDS) { Some(true) } else { among(&FALSE_WORDS).then_some(false) }
}

/// The commonest cells, which need no thought: TRUE or FALSE, and a plain number that fits, read with a decimal point.
#[inline(always)]
pub fn parse_simple(text: &str, ty: Type) -> Option<Bits> {
    match ty {
        Type::Bool => match text {
            "1" | "true" | "TRUE" | "True" => Some(1),
            "0" | "false" | "FALSE" | "False" => Some(0),
            _ => None,
        },
        Type::Real => text.parse::<f32>().ok().filter(|real| real.is_finite()).map(Lane::pack),
        Type::Lreal => text.parse::<f64>().ok().filter(|real| real.is_finite()).map(Lane::pack),
        Type::Time => text.parse::<i64>().ok()?.checked_mul(MILLISECOND).map(Lane::pack),
        Type::Enum(_) => None,
        _ => {
            let (number, [min, max]) = (text.parse::<i64>().ok()?, ty.repr().limits());
            (min..=max).contains(&number.into()).then_some(number.pack() & ty.repr().mask())
        }
    }
}

/// `mark` is the decimal mark of any number in it.
pub fn parse(text: &str, ty: Type, mark: Mark) -> Result<Value, Help> {
    // `INT#5` and `Phase#idle` may be pasted from a diagram.
    let typed = text.split_once('#').filter(|(name, _)| ty != Type::Time && fold_case(name) == fold_case(ty.name()));
    let text = typed.map_or(text, |(_, rest)| rest);
    match ty {
        Type::Bool => (parse_bool(text).map(Value::boolean).or_else(|| integer(text, ty, mark).ok()))
            .ok_or_else(|| "a BOOL is 1, true, on or yes, or else 0, false, off or no".into()),
        Type::Real | Type::Lreal => real(text, ty, mark),
        Type::Time => time(text, mark).map(Value::time),
        Type::Enum(declared) => enum_value(text, declared),
        _ => integer(text, ty, mark),
    }
}

fn integer(text: &str, ty: Type, mark: Mark) -> Result<Value, Help> {
    let hexadecimal = text.strip_prefix("0x").or(text.strip_prefix("0X")).map(|digits| format!("16#{digits}"));
    let number = if text.contains('#') || hexadecimal.is_some() {
        literal::parse_integer(hexadecimal.as_deref().unwrap_or(text))?
    } else {
        match number::plain(text, mark).and_then(|plain| number::scaled(&plain, 0)) {
            Some((number, true)) => number,
            Some(_) => return Err(format!("{ty} holds whole numbers only")),
            None => return Err("write a whole number, such as 42 or 16#FF".into()),
        }
    };
    Value::from_integer(ty, number).ok_or_else(|| format!("{ty} holds {} to {}", ty.range().start(), ty.range().end()))
}

fn real(text: &str, ty: Type, mark: Mark) -> Result<Value, Help> {
    // Reading it as an LREAL first would round a REAL twice.
    let read = |text: &str| match ty {
        Type::Real => text.parse::<f32>().ok().map(Lane::pack),
        _ => text.parse::<f64>().ok().map(Lane::pack),
    };
    let bits = if mark == Mark::Point { read(text) } else { None };
    let bits = bits.or_else(|| read(&number::plain(text, mark)?)).ok_or("write a number, such as 2.5 or 1e-3")?;
    let value = Value::new(ty, bits);
    if value.as_real().is_infinite() && text.contains(|c: char| c.is_ascii_digit()) {
        return Err(format!("it is too large for {ty}"));
    }
    Ok(value)
}

/// A bare number as a TIME, in a column that states its unit.
pub fn time_in(text: &str, unit: &str, mark: Mark) -> Result<Value, Help> {
    const DIGITS: u32 = 12;
    let length =
        units::nanoseconds(unit).ok_or_else(|| format!("`{unit}` is not one of ns, us, ms, s, min, h and d"))?;
    let number = number::plain(text, mark).and_then(|plain| number::scaled(&plain, DIGITS.cast_signed()));
    let (scaled, one) = (number.ok_or("write a number")?.0.saturating_mul(length.into()), 10_i128.pow(DIGITS));
    i64::try_from(scaled.saturating_add(scaled.signum() * one / 2) / one).map(Value::time).map_err(|_| TOO_LONG.into())
}

fn time(text: &str, mark: Mark) -> Result<i64, Help> {
    const FORMS: &str = "write milliseconds, a duration such as 1.5s or T#2m30s, or h:mm:ss";
    if let Some((nanoseconds, _)) = number::plain(text, mark).and_then(|plain| number::scaled(&plain, 6)) {
        return i64::try_from(nanoseconds).map_err(|_| TOO_LONG.into());
    }
    let duration = match text.split(':').collect::<Vec<_>>()[..] {
        [hours, minutes, seconds] if minutes.len() == 2 => format!("{hours}h{minutes}m{seconds}s"),
        [_] if text.starts_with(|c: char| c.is_ascii_digit() || c == '-') || text.contains('#') => text.into(),
        _ => return Err(FORMS.into()),
    };
    // The comma of `1,500ms` is more likely between thousands, and that of `1,5s` cannot be.
    let is_grouped = |after: &str| after.bytes().take_while(u8::is_ascii_digit).count() == 3;
    if !text.contains(':') && text.split(',').skip(1).any(is_grouped) {
        return Err("its comma could be a decimal comma or between thousands: write a point, or leave it out".into());
    }
    let duration = duration.replace(' ', "").replace(',', ".").replace(['µ', 'μ'], "u");
    literal::parse_time(&duration).map_err(|cause| format!("{cause}; {FORMS}"))
}

fn enum_value(text: &str, declared: EnumType) -> Result<Value, Help> {
    let values = declared.values();
    let shown = || values.iter().take(12).map(|value| if value.is_empty() { "''" } else { value }).collect::<Vec<_>>();
    let listing = || format!("its values are {}{}", shown().join(", "), ellipsis(values.len()));
    let place = declared.position(text).ok_or_else(|| did_you_mean(text, values).unwrap_or_else(listing))?;
    Ok(Value::new(Type::Enum(declared), place as u64))
}

fn ellipsis(values: usize) -> &'static str {
    if values > 12 { ", ..." } else { "" }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str, ty: Type) -> Option<String> {
        parse(text, ty, Mark::Point).ok().map(|value| value.to_string())
    }

    #[test]
    fn each_type_has_its_spellings() {
        let phase = Type::Enum(EnumType::new("Phase".into(), vec!["idle".into(), "filling".into()]));
        let cases: [(Type, &str, &[&str]); 6] = [
            (Type::Bool, "TRUE", &["1", "True", "ON", "yes", "1.00", "WAHR", "BOOL#1"]),
            (Type::Int, "255", &["255", "+255", "255.0", "16#FF", "0xff", "2.55E+02", "INT#255", "0255", "2_55"]),
            (Type::Real, "-1500.0", &["-1500", "-1.5e3", "-1,500.0", "−1 500"]),
            (Type::Time, "1.5s", &["1500", "1500.0", "T#1.5S", "1s500ms", "1,5 s", "0:00:01.500", "1.5e3"]),
            (Type::Time, "0.25ms", &["0.25", "250us", "250 µs"]),
            (phase, "filling", &["FILLING", "phase#Filling"]),
        ];
        for (ty, value, spellings) in cases {
            spellings.iter().for_each(|text| assert_eq!(shown(text, ty).as_deref(), Some(value), "{text}"));
        }
    }

    #[test]
    fn what_does_not_fit_is_refused() {
        let cases: [(Type, &[&str]); 5] = [
            (Type::Bool, &["2", "-1", "0.5", "maybe"]),
            (Type::Int, &["32768", "5.5", "1e99", "NaN", "5%", "1 2", "16#"]),
            (Type::Usint, &["-1", "256"]),
            (Type::Real, &["1e39", "1.2.3", "#N/A", "5 V"]),
            (Type::Time, &["1:30", "1,500ms", "1e300", "T#999999d", "soon"]),
        ];
        for (ty, texts) in cases {
            texts.iter().for_each(|text| assert_eq!(shown(text, ty), None, "{text}"));
        }
    }

    #[test]
    fn a_real_is_rounded_once() {
        assert_eq!(shown("1.00000005960464477539062500001", Type::Real).as_deref(), Some("1.0000001"));
    }
}
