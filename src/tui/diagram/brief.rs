//! Values and expressions cut down to the room that there is for them.

use crate::tui::theme;
use crate::value::{Type, Value};

/// A value in at most `columns`: exact if it fits, else rounded, else cut off with `…`.
pub fn value(value: Value, columns: i32) -> String {
    let columns = columns.max(0) as usize;
    let exact = value.to_string();
    if theme::width(&exact) <= columns {
        return exact;
    }
    const TIME: [(f64, &str); 6] = [(1e3, "us"), (1e6, "ms"), (1e9, "s"), (6e10, "m"), (3.6e12, "h"), (8.64e13, "d")];
    const COUNT: [(f64, &str); 7] =
        [(1.0, ""), (1e3, "k"), (1e6, "M"), (1e9, "G"), (1e12, "T"), (1e15, "P"), (1e18, "E")];
    let number = value.as_real();
    let scientific = || (0..4).rev().map(|digits| format!("{number:.digits$e}")).find(|text| text.len() <= columns);
    let in_unit = |&(size, unit): &(f64, &str)| {
        rounded(number / size, unit, if unit.is_empty() { columns } else { columns.min(7) })
    };
    let short = match value.ty() {
        Type::Bool => Some(exact[..columns.min(1)].to_string()),
        Type::Enum(_) => None,
        Type::Time => TIME.iter().filter(|(size, _)| number.abs() / size < 1000.0).find_map(in_unit),
        ty if ty.is_real() && !(1e-3..1e18).contains(&number.abs()) => scientific(),
        _ => COUNT.iter().filter(|&&(size, _)| size == 1.0 || number.abs() / size < 1e4).find_map(in_unit),
    };
    short.unwrap_or_else(|| theme::fit(&exact, columns).into_owned())
}

/// With as many decimals as fit, unless that leaves nothing but zeros.
fn rounded(number: f64, unit: &str, columns: usize) -> Option<String> {
    let digits =
        (0..6).rev().map(|decimals| format!("{number:.decimals$}")).find(|text| text.len() + unit.len() <= columns)?;
    let digits = if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { &digits };
    digits.contains(|c| ('1'..='9').contains(&c)).then(|| format!("{digits}{unit}"))
}

/// The columns to keep for a value like this one, whatever it goes on to be.
pub fn slot(value: Value) -> i32 {
    let now = width(&value.to_string());
    match value.ty() {
        Type::Bool => 0,
        Type::Enum(declared) => declared.values().iter().take(256).map(|name| width(name)).max().unwrap_or(0).min(10),
        Type::Real | Type::Lreal | Type::Time => 5,
        Type::Sint | Type::Usint | Type::Byte => 2,
        Type::Int | Type::Uint | Type::Dint => now.clamp(3, 10),
        _ => now.clamp(5, 10),
    }
}

/// Text on one line of at most `columns`. It looks no further into the text than it must.
pub fn line(text: &str, columns: i32) -> String {
    let columns = columns.max(0) as usize;
    let words = text.split_whitespace().flat_map(|word| std::iter::once(' ').chain(word.chars()));
    // Twice as many, in case some take no column.
    theme::fit(&words.skip(1).take(2 * columns + 1).collect::<String>(), columns).into_owned()
}

/// An expression in at most `columns`. It loses the spaces round its signs first, and then its
/// middle, since `cell[row, col].value` and its like differ at their ends.
pub fn label(text: &str, columns: i32) -> String {
    let whole = line(text, 8 * columns);
    let is_word = |c: Option<char>| c.is_some_and(|c| c.is_alphanumeric() || c == '_');
    let keeps = |&(at, c): &(usize, char)| {
        c != ' ' || (is_word(whole[..at].chars().last()) && is_word(whole[at + 1..].chars().next()))
    };
    let squeezed: String = whole.char_indices().filter(keeps).map(|(_, c)| c).collect();
    [&whole, &squeezed].into_iter().find(|text| width(text) <= columns).cloned().unwrap_or_else(|| {
        let tails = squeezed.char_indices().map(|(at, _)| &squeezed[at..]);
        let tail = tails.into_iter().find(|tail| width(tail) <= columns / 2).unwrap_or("");
        line(&squeezed, columns - width(tail)) + tail
    })
}

pub fn width(text: &str) -> i32 {
    theme::width(text) as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_rounded_to_fit() {
        let real = |number| Value::from_real(Type::Lreal, number).unwrap();
        let cases = [
            (Value::dint(-1234), 5, "-1234"),
            (Value::dint(123_456), 4, "123k"),
            (Value::dint(1_234_567), 5, "1235k"),
            (Value::dint(2_000_123_456), 9, "2000.1M"),
            (Value::dint(123), 2, "1…"),
            (real(0.1 + 0.2), 5, "0.3"),
            (real(-812.3456), 5, "-812"),
            (real(0.000_012_345), 6, "1.2e-5"),
            (real(f64::NEG_INFINITY), 3, "-i…"),
            (Value::time(1_430_000_000), 5, "1.43s"),
            (Value::time(5_430_000_000_000), 5, "90.5m"),
            (Value::boolean(true), 3, "T"),
        ];
        for (given, columns, expected) in cases {
            assert_eq!(value(given, columns), expected);
        }
    }

    #[test]
    fn a_label_keeps_its_ends() {
        let labels = [30, 24, 15].map(|columns| label("cell[row - 1, n MOD 4].value", columns));
        assert_eq!(labels, ["cell[row - 1, n MOD 4].value", "cell[row-1,…MOD 4].value", "cell[ro…].value"]);
        assert_eq!(label("cell[row - 1, col].value", 22), "cell[row-1,col].value");
    }

    #[test]
    fn text_is_put_on_one_line() {
        assert_eq!(line(" a +\n   b\n", 9), "a + b");
        assert_eq!(line("温度 + \x1b温度", 9), "温度 + ␛…");
    }
}
