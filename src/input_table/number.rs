//! Numbers as people and spreadsheets write them, and which of them can be read in two ways.

/// What parts the whole number from its fraction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Point,
    Comma,
}

impl Mark {
    pub fn symbol(self) -> char {
        if self == Mark::Point { '.' } else { ',' }
    }

    pub fn other(self) -> Mark {
        if self == Mark::Point { Mark::Comma } else { Mark::Point }
    }

    pub fn name(self) -> &'static str {
        if self == Mark::Point { "point" } else { "comma" }
    }
}

/// What a number shows of the decimal mark in its table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Evidence {
    Nothing,
    Shows(Mark),
    /// `1,234` or `1.234`: this is either the decimal mark or between thousands.
    Ambiguous(Mark),
}

pub fn evidence(text: &str) -> Evidence {
    let bytes = text.as_bytes();
    let Some(at) = bytes.iter().rposition(|byte| matches!(byte, b'.' | b',')) else { return Evidence::Nothing };
    let mark = if bytes[at] == b'.' { Mark::Point } else { Mark::Comma };
    let (whole, fraction) = (text[..at].trim_start_matches(['+', '-', '−']), &text[at + 1..]);
    if whole.as_bytes().contains(&bytes[at]) {
        Evidence::Shows(mark.other())
    } else if is_first_group(whole) && fraction.len() == 3 && is_digits(fraction) {
        Evidence::Ambiguous(mark)
    } else {
        Evidence::Shows(mark)
    }
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_first_group(text: &str) -> bool {
    (1..=3).contains(&text.len()) && !text.starts_with('0') && is_digits(text)
}

/// The number as Rust reads it, given its decimal mark. `None` if its groups are not thousands.
pub fn plain(text: &str, mark: Mark) -> Option<String> {
    let text = text.replace('−', "-").replace('_', "");
    let (sign, unsigned) = text.split_at(usize::from(text.starts_with(['+', '-'])));
    let (whole, fraction) = unsigned.split_at(unsigned.find(mark.symbol()).unwrap_or(unsigned.len()));
    let groups: Vec<&str> = whole.split([mark.other().symbol(), ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
    let thousands = is_first_group(groups[0]) && groups[1..].iter().all(|group| group.len() == 3 && is_digits(group));
    let fraction = fraction.replacen(mark.symbol(), ".", 1);
    (groups.len() == 1 || thousands).then(|| format!("{sign}{}{fraction}", groups.concat()))
}

/// A plain number times ten to the `shift`, exactly: the nearest integer, which saturates, and
/// whether that is all of it.
pub fn scaled(text: &str, shift: i32) -> Option<(i128, bool)> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (sign, unsigned) = mantissa.split_at(usize::from(mantissa.starts_with(['+', '-'])));
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    if !is_digits(whole) || !is_digits(fraction) || whole.len() + fraction.len() == 0 {
        return None;
    }
    let point = whole.len() as i64 + i64::from(exponent.parse::<i16>().ok()?) + i64::from(shift);
    let mut digits = whole.bytes().chain(fraction.bytes()).map(|digit| i128::from(digit - b'0'));
    let kept = (0..point).fold(0_i128, |kept, _| kept.saturating_mul(10).saturating_add(digits.next().unwrap_or(0)));
    let first_lost = if point < 0 { 0 } else { digits.next().unwrap_or(0) };
    let rounded = kept.saturating_add(i128::from(first_lost >= 5));
    Some((if sign == "-" { -rounded } else { rounded }, first_lost == 0 && digits.all(|digit| digit == 0)))
}

#[cfg(test)]
mod tests {
    use super::Evidence::*;
    use super::Mark::*;
    use super::*;

    #[test]
    fn only_three_digits_after_a_short_whole_are_ambiguous() {
        assert_eq!(["1,234", "-12.500", "12"].map(evidence), [Ambiguous(Comma), Ambiguous(Point), Nothing]);
        for text in ["0,234", "1234,567", "1,23", "1,2345", "1.234,567", "1.234.567", "1 234,567", "1,234e3"] {
            assert_eq!(evidence(text), Shows(Comma), "{text}");
        }
    }

    #[test]
    fn groups_must_be_thousands() {
        assert_eq!(plain("−1.234.567,5", Comma).as_deref(), Some("-1234567.5"));
        assert_eq!(plain("1'234.5", Point).as_deref(), Some("1234.5"));
        assert!(["1,2,3", "1 2", "12,34.5", ",123"].iter().all(|text| plain(text, Point).is_none()));
    }

    #[test]
    fn scaling_is_exact() {
        assert_eq!(scaled("18446744073709551615.0", 0), Some((u64::MAX.into(), true)));
        assert_eq!(scaled("-1.5E+03", 0), Some((-1500, true)));
        assert_eq!(scaled("0.0000015", 6), Some((2, false)));
        assert_eq!(scaled("5e-9", 0), Some((0, false)));
        assert!(["", ".", "1e", "--1", "1.2.3"].iter().all(|text| scaled(text, 0).is_none()));
    }
}
