//! Dates with times of day, as historians, spreadsheets and pandas write them.

use chrono::{FixedOffset, NaiveDate, NaiveTime, Timelike};

/// Nanoseconds since 1970, if the date is read with its month first and with its day first.
/// The two differ only for a date such as `3/1/2026`.
pub type Stamp = [Option<i128>; 2];

const YEAR_FIRST: [&str; 3] = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d"];
/// With `%y` for the year, of two digits or four.
const YEAR_LAST: [[&str; 2]; 5] =
    [["%m/%d/%y", "%d/%m/%y"], ["%m-%d-%y", "%d-%m-%y"], ["%d.%m.%y"; 2], ["%d-%b-%y"; 2], ["%d %b %y"; 2]];
const TIMES: [&str; 4] = ["%I:%M:%S%.f %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"];
const SECOND: i128 = 1_000_000_000;

pub fn parse(text: &str) -> Option<Stamp> {
    // ISO 8601 allows a decimal comma in the seconds.
    let text = &text.replace(", ", " ").replace(',', ".");
    if text.bytes().take_while(u8::is_ascii_digit).count() == 4 {
        return YEAR_FIRST.iter().find_map(|format| read(text, format)).map(|instant| [Some(instant); 2]);
    }
    let any_year = |format: &str| read(text, format).or_else(|| read(text, &format.replace("%y", "%Y")));
    YEAR_LAST.iter().map(|formats| formats.map(any_year)).find(|stamp| *stamp != [None; 2])
}

/// `8:00:00 AM`, in nanoseconds since midnight.
pub fn twelve_hour_time(text: &str) -> Option<i128> {
    TIMES[..2].iter().find_map(|format| NaiveTime::parse_from_str(text, format).ok()).map(since_midnight)
}

fn read(text: &str, date_format: &str) -> Option<i128> {
    let (date, rest) = NaiveDate::parse_and_remainder(text, date_format).ok()?;
    let midnight = i128::from(date.and_time(NaiveTime::MIN).and_utc().timestamp()) * SECOND;
    if rest.is_empty() {
        return Some(midnight);
    }
    let rest = rest.strip_prefix([' ', 'T', 't', '_', '-'])?.trim_start();
    let (time, zone) = TIMES.iter().find_map(|format| NaiveTime::parse_and_remainder(rest, format).ok())?;
    let offset = match zone.trim_start().trim_start_matches("UTC").trim_start_matches("GMT") {
        "" | "Z" | "z" => 0,
        hours if hours.len() == 3 => format!("{hours}:00").parse::<FixedOffset>().ok()?.local_minus_utc(),
        offset if offset.len() <= "+01:00".len() => offset.parse::<FixedOffset>().ok()?.local_minus_utc(),
        _ => return None,
    };
    Some(midnight + since_midnight(time) - i128::from(offset) * SECOND)
}

fn since_midnight(time: NaiveTime) -> i128 {
    i128::from(time.num_seconds_from_midnight()) * SECOND + i128::from(time.nanosecond())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_instant_has_many_spellings() {
        let spellings = [
            "2026-03-13 08:00:00",
            "2026-03-13T08:00:00.000Z",
            "2026-03-13 09:30:00+01:30",
            "2026-03-13 03:00:00,0 -0500",
            "2026-03-13 10:00:00+02",
            "2026/03/13 08:00 UTC",
            "13.03.2026 08:00:00",
            "13-Mar-26 08:00:00",
            "13/03/2026, 08:00",
            "3/13/26 8:00:00 AM",
        ];
        for text in spellings {
            let instants: Vec<i128> = parse(text).into_iter().flatten().flatten().collect();
            assert!(!instants.is_empty() && instants.iter().all(|&at| at == 1_773_388_800 * SECOND), "{text}");
        }
        for text in ["2026-02-30", "2026-03-13 25:00", "2026-03-13 08:00 CET", "1.5", "2026", "13/13/2026"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
