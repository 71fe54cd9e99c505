//! Units, as logs write them beside a column's name or in a row below it.

use crate::value::fold_case;

/// Each with its length in nanoseconds.
const TIME_UNITS: [(&[&str], i64); 7] = [
    (&["ns", "nsec", "nanoseconds"], 1),
    (&["us", "µs", "μs", "usec", "microseconds"], 1_000),
    (&["ms", "msec", "millis", "milliseconds"], 1_000_000),
    (&["s", "sec", "secs", "second", "seconds"], 1_000_000_000),
    (&["m", "min", "mins", "minute", "minutes"], 60_000_000_000),
    (&["h", "hr", "hrs", "hour", "hours"], 3_600_000_000_000),
    (&["d", "day", "days"], 86_400_000_000_000),
];

/// Enough to tell a row of units from a row of bad values, which is all that they are for.
const COMMON: &str = "% ° °c °f degc degf deg k mm cm km in ft l ml gal m3 m³ m2 m² g kg t lb v mv kv a ma w kw mw wh kwh \
                      hz khz rpm 1/min 1/s bar mbar pa hpa kpa mpa psi n nm kn ph ppm db gpm lpm utc hh:mm:ss";

/// `level (m)` or `level [m]` as a name and a unit. The brackets of `layout[0, 1]` hold none.
pub fn split(text: &str) -> (&str, Option<&str>) {
    let bracketed =
        [('(', ')'), ('[', ']')].into_iter().find_map(|(open, close)| text.strip_suffix(close)?.rsplit_once(open));
    match bracketed {
        Some((name, unit)) if unit.contains(|c: char| !c.is_ascii_digit() && !" ,+-".contains(c)) || unit == "-" => {
            (name.trim_end(), Some(unit.trim()))
        }
        _ => (text, None),
    }
}

/// `time_s`, `time/ms` or `time in min`, likewise.
pub fn split_time(text: &str) -> Option<(&str, &str)> {
    let (name, unit) = text.rsplit_once(['_', '/', ' '])?;
    nanoseconds(unit).map(|_| (name.trim_end().trim_end_matches(" in"), unit))
}

pub fn nanoseconds(unit: &str) -> Option<i64> {
    let unit = unit.to_lowercase();
    TIME_UNITS.iter().find(|(names, _)| names.contains(&&*unit)).map(|&(_, length)| length)
}

/// A cell of a row of units, without any brackets. `None` if it is made like a value, or a failed one.
pub fn in_row(text: &str) -> Option<&str> {
    const MAX_LENGTH: usize = 32;
    let unit = split(text).1.filter(|_| text.starts_with(['(', '['])).unwrap_or(text);
    let is_number = unit.trim_start_matches(['-', '+', '.']).starts_with(|c: char| c.is_ascii_digit());
    let has_failed = (unit.len() > 1 && unit.starts_with('#')) || unit.eq_ignore_ascii_case("n/a");
    (unit.len() <= MAX_LENGTH && !has_failed && (!is_number || unit.starts_with("1/"))).then_some(unit)
}

pub fn is_common(unit: &str) -> bool {
    let is_simple = |unit: &str| nanoseconds(unit).is_some() || COMMON.split(' ').any(|common| common == unit);
    let unit = unit.to_lowercase();
    is_simple(&unit) || unit.split('/').all(is_simple) || unit.contains("mm:ss")
}

/// Whether two units are written alike, letter case and spaces aside.
pub fn same(a: &str, b: &str) -> bool {
    let key =
        |unit: &str| fold_case(unit).replace([' ', '^'], "").replace('³', "3").replace('²', "2").replace("deg", "°");
    key(a) == key(b)
}
