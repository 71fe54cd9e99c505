//! Turns what a table's `time` column says into the time since scan 1.

use std::ops::Range;

use super::stamp::Stamp;
use crate::diagnostic::{Code, Diagnostic};

const MILLISECOND: i128 = 1_000_000;
const SECOND: i128 = 1_000 * MILLISECOND;
const DAY: i128 = 86_400 * SECOND;
/// A first row later than this is a Unix stamp.
const THIRTY_YEARS: i128 = 10_950 * DAY;
/// A first row `h:mm:ss` later than this is more likely a time of day than a duration.
const LATE_START: i128 = 600 * SECOND;

/// Those that spreadsheets give the years from about 1990 to 2090.
const DAY_NUMBERS: Range<i128> = 33_000..69_000;

/// One cell of the column, in nanoseconds.
#[derive(Clone, Copy)]
pub enum Reading {
    Duration(i128),
    /// A number with no unit anywhere, which is taken for milliseconds.
    Bare(i128),
    /// `h:mm:ss`, where it is a duration.
    Hours(i128),
    /// `h:mm:ss`, where it cannot be one.
    TimeOfDay(i128),
    Dated(Stamp),
}

#[derive(Default)]
pub struct Clock {
    /// What the first row's reading has to lose, for each order of day and month that still makes sense.
    origin: Option<Stamp>,
    is_dated: bool,
    /// The last `h:mm:ss`, and the midnights that have passed.
    time_of_day: i128,
    days: i128,
}

impl Clock {
    /// Advice on a first row that is read as documented, and hardly as it was meant.
    pub fn doubt(reading: Reading) -> Option<Diagnostic> {
        let (message, help) = match reading {
            Reading::Hours(time) if time >= LATE_START => (
                "this is read as a duration, so the table starts that long after scan 1",
                "if it is a time of day, name the column `timestamp`, and times count from the first row",
            ),
            Reading::Bare(time) if (THIRTY_YEARS..5 * THIRTY_YEARS).contains(&(time * 1_000)) => (
                "this looks like a Unix stamp in seconds, but a bare time is milliseconds",
                "with the header `time (s)`, it is read as one and times count from the first row",
            ),
            Reading::Bare(time) if DAY_NUMBERS.contains(&(time / MILLISECOND)) && time % MILLISECOND != 0 => (
                "this looks like a spreadsheet's day number, but a bare time is milliseconds",
                "format the column as a date and time before saving, and times count from the first row",
            ),
            _ => return None,
        };
        Some(Diagnostic::new(Code::LateTable, message).help(help))
    }

    /// `start` is the time of the row's scan, if the table gives that too, and else zero.
    pub fn elapsed(&mut self, reading: Reading, start: i128) -> Result<i64, Diagnostic> {
        let is_dated = matches!(reading, Reading::Dated(_));
        let (stamp, counts_from_first) = match reading {
            Reading::Duration(time) | Reading::Bare(time) => ([Some(time); 2], time - start > THIRTY_YEARS),
            Reading::Hours(time) => ([Some(self.past_midnights(time)); 2], false),
            Reading::TimeOfDay(time) => ([Some(self.past_midnights(time)); 2], true),
            Reading::Dated(stamp) => (stamp, true),
        };
        let origin = self.origin.get_or_insert_with(|| {
            self.is_dated = is_dated;
            stamp.map(|first| Some(if counts_from_first { first? - start } else { 0 }))
        });
        let error = |code, message: &str| Diagnostic::new(code, message);
        if is_dated != self.is_dated {
            return Err(error(Code::TableValue, "some times of this table have a date, and others none"));
        }
        let elapsed = [0, 1].map(|order| Some(stamp[order]? - origin[order]?));
        *origin = [0, 1].map(|order| elapsed[order].and(origin[order]));
        let elapsed = match elapsed {
            [Some(a), Some(b)] if a != b && a.min(b) >= 0 => {
                let doubt = error(Code::AmbiguousNumber, "this date may have its day or its month first");
                return Err(doubt.help("write dates as in 2026-03-01"));
            }
            [Some(a), Some(b)] => a.max(b),
            [Some(only), None] | [None, Some(only)] => only,
            [None, None] => {
                return Err(error(Code::TableValue, "this date has day and month in another order than those above"));
            }
        };
        i64::try_from(elapsed).map_err(|_| error(Code::TableValue, "this time is too late: TIME holds about 292 years"))
    }

    /// A clock that falls back by more than half a day has passed midnight.
    fn past_midnights(&mut self, time: i128) -> i128 {
        let before = std::mem::replace(&mut self.time_of_day, time);
        self.days += i128::from(before < DAY && time >= 0 && before - time > DAY / 2);
        time + self.days * DAY
    }
}
