//! Numbers and durations as text.

use std::fmt::Write;

pub const MILLISECOND: i64 = 1_000_000;
const SECOND: i64 = 1_000 * MILLISECOND;
const UNITS: [(&str, i64); 7] = [
    ("d", 86_400 * SECOND),
    ("h", 3_600 * SECOND),
    ("m", 60 * SECOND),
    ("s", SECOND),
    ("ms", MILLISECOND),
    ("us", 1_000),
    ("ns", 1),
];

fn split_sign(text: &str) -> (i128, &str) {
    match text.strip_prefix('-') {
        Some(rest) => (-1, rest),
        None => (1, text.strip_prefix('+').unwrap_or(text)),
    }
}

/// Reads `-42`, `1_000` or `16#FF`. The error gives the cause.
pub fn parse_integer(text: &str) -> Result<i128, &'static str> {
    let (sign, unsigned) = split_sign(text);
    let (radix, digits) = match unsigned.split_once('#') {
        Some(("2", digits)) => (2, digits),
        Some(("8", digits)) => (8, digits),
        Some(("10", digits)) => (10, digits),
        Some(("16", digits)) => (16, digits),
        Some(_) => return Err("the base must be 2, 8, 10 or 16"),
        None => (10, unsigned),
    };
    let mut value = None;
    for digit in digits.chars().filter(|&c| c != '_') {
        let digit = digit.to_digit(radix).ok_or("it holds a character that is not a digit")?;
        let next = value.unwrap_or(0_i128).checked_mul(radix.into()).and_then(|v| v.checked_add(digit.into()));
        value = Some(next.ok_or("it is too large")?);
    }
    Ok(sign * value.ok_or("it has no digits")?)
}

/// Reads `T#1m30s`, `TIME#1.5s` or `250ms` as nanoseconds. The error gives the cause.
pub fn parse_time(text: &str) -> Result<i64, &'static str> {
    const TOO_LARGE: &str = "it is too large: TIME holds about 292 years";
    let body = match text.split_once('#') {
        Some((prefix, body)) if is_time_prefix(prefix) => body,
        Some(_) => return Err("a duration starts with T# or TIME#"),
        None => text,
    };
    let (sign, body) = split_sign(body);
    let body = body.replace('_', "").to_ascii_lowercase();
    let (mut rest, mut total, mut allowed) = (body.as_str(), 0_i128, &UNITS[..]);
    loop {
        let (number, tail) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(rest.len()));
        let (unit, tail) = tail.split_at(tail.find(|c: char| c.is_ascii_digit()).unwrap_or(tail.len()));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        if whole.is_empty() || fraction.contains('.') {
            return Err("each unit needs a number before it");
        }
        let place = allowed.iter().position(|&(name, _)| name == unit);
        let place = place.ok_or("the units are d, h, m, s, ms, us and ns, in that order")?;
        let size = i128::from(allowed[place].1);
        total += i128::from(whole.parse::<u64>().map_err(|_| TOO_LARGE)?) * size;
        // Eighteen digits are finer than a nanosecond in every unit.
        let fraction = &fraction[..fraction.len().min(18)];
        let scale = 10_i128.pow(fraction.len() as u32);
        total += (fraction.parse::<i128>().unwrap_or(0) * size + scale / 2) / scale;
        if tail.is_empty() {
            return i64::try_from(sign * total).map_err(|_| TOO_LARGE);
        }
        (rest, allowed) = (tail, &allowed[place + 1..]);
    }
}

/// Whether `word#` starts a duration.
pub fn is_time_prefix(word: &str) -> bool {
    ["T", "TIME", "LT", "LTIME"].iter().any(|prefix| prefix.eq_ignore_ascii_case(word))
}

/// The length of the string literal that starts the text, if one does and it ends.
pub fn text_length(text: &str) -> Option<usize> {
    let (quote, mut at) = (text.bytes().next().filter(|first| b"'\"".contains(first))?, 1);
    loop {
        match *text.as_bytes().get(at)? {
            b'$' => at += 2,
            byte if byte == quote => return Some(at + 1),
            _ => at += 1,
        }
    }
}

/// The text of a string literal, given with its quotes. `$` escapes as in IEC 61131-3.
pub fn parse_text(quoted: &str) -> String {
    let digits = if quoted.starts_with('"') { 4 } else { 2 };
    let (mut text, mut rest) = (String::new(), quoted.get(1..quoted.len().saturating_sub(1)).unwrap_or_default());
    while let Some((before, escaped)) = rest.split_once('$') {
        text += before;
        let code = escaped.get(..digits).and_then(|code| char::from_u32(u32::from_str_radix(code, 16).ok()?));
        let Some(first) = escaped.chars().next() else { return text };
        text.push(code.unwrap_or(match first.to_ascii_uppercase() {
            'L' | 'N' => '\n',
            'R' => '\r',
            'T' => '\t',
            'P' => '\x0C',
            _ => first,
        }));
        rest = &escaped[if code.is_some() { digits } else { first.len_utf8() }..];
    }
    text + rest
}

/// A string literal that [`parse_text`] reads back, even after YAML has folded its line.
pub fn format_text(text: &str) -> String {
    let is_hidden = |c: char| c.is_control() || c.is_whitespace() || matches!(c, '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}');
    let is_wide = text.chars().any(|c| is_hidden(c) && u32::from(c) > 0xFF);
    let (quote, digits) = if is_wide { ('"', 4) } else { ('\'', 2) };
    let mut quoted = String::from(quote);
    for c in text.chars() {
        let _ = match c {
            _ if c == '$' || c == quote => write!(quoted, "${c}"),
            _ if is_hidden(c) && (c != ' ' || quoted.ends_with(' ')) => write!(quoted, "${:0digits$X}", u32::from(c)),
            _ => write!(quoted, "{c}"),
        };
    }
    quoted.push(quote);
    quoted
}

/// A duration as [`parse_time`] reads it back: `0s`, `250ms`, `1.4s`, `1h30m`.
pub fn format_time(nanoseconds: i64) -> String {
    let mut text = String::new();
    push_time(&mut text, nanoseconds);
    text
}

/// [`format_time`], onto the end of a text.
pub fn push_time(text: &mut String, nanoseconds: i64) {
    if nanoseconds < 0 {
        text.push('-');
    }
    let (mut rest, mut digits) = (nanoseconds.unsigned_abs(), itoa::Buffer::new());
    let small = (1..SECOND as u64).contains(&rest);
    for &(name, size) in &UNITS[..3] {
        if rest >= size as u64 {
            text.extend([digits.format(rest / size as u64), name]);
            rest %= size as u64;
        }
    }
    if rest > 0 || nanoseconds == 0 {
        let (name, size) = if small { ("ms", MILLISECOND as u64) } else { ("s", SECOND as u64) };
        text.push_str(digits.format(rest / size));
        if !rest.is_multiple_of(size) {
            // The leading 1 keeps the fraction's zeros.
            text.extend([".", digits.format(size + rest % size)[1..].trim_end_matches('0')]);
        }
        text.push_str(name);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_read_as_the_standard_writes_them() {
        for (text, ms) in
            [("T#5S", 5_000), ("t#0.1s", 100), ("T#1d_2h_30m", 95_400_000), ("-250ms", -250), ("T#-1m", -60_000)]
        {
            assert_eq!(parse_time(text), Ok(ms * MILLISECOND), "{text}");
        }
        for text in ["T#", "T#5", "T#1s1m", "T#1.2.3s", "T#s", "T#999999d", "X#1s", "T#99999999999999999999999s"] {
            assert!(parse_time(text).is_err(), "{text}");
        }
    }

    #[test]
    fn durations_read_back_the_same() {
        for time in [0, 1, -1, 1_400 * MILLISECOND, 90 * SECOND, 60 * SECOND + 1, i64::MAX, i64::MIN] {
            assert_eq!(parse_time(&format_time(time)), Ok(time));
        }
        assert_eq!([0, 250, 1_400, 90_000].map(|ms| format_time(ms * MILLISECOND)), ["0s", "250ms", "1.4s", "1m30s"]);
    }

    #[test]
    fn integers_take_bases_and_separators() {
        assert_eq!(["1_000", "16#FF", "2#1010", "-010"].map(parse_integer), [Ok(1000), Ok(255), Ok(10), Ok(-10)]);
        assert!(["", "3#1", "2#2", "16#", &"9".repeat(40)].iter().all(|text| parse_integer(text).is_err()));
    }
}
