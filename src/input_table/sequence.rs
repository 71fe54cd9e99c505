//! Gives each row its scan, and sees that the rows are in order.

use super::columns::Role;
use super::records::Records;
use crate::diagnostic::{Code, Diagnostic, Result};

pub struct Sequence {
    cycle: u64,
    /// The scan, time and line of the row before.
    previous: (u64, i64, usize),
    /// Its number in an index column.
    index: Option<u64>,
    warned: bool,
}

impl Sequence {
    pub fn new(cycle: i64) -> Sequence {
        Sequence { cycle: cycle.unsigned_abs(), previous: (0, 0, 0), index: None, warned: false }
    }

    /// In nanoseconds.
    pub fn time_of(&self, scan: u64) -> i128 {
        i128::from(scan.saturating_sub(1)) * i128::from(self.cycle)
    }

    /// Whether a cell is the row's number. Where each row is a scan, one that skips might be meant as a scan.
    pub fn takes_index(&mut self, records: &Records, place: usize) -> bool {
        let Some(index) = row_number(records.text(place)) else { return false };
        let follows = self.index.replace(index).is_none_or(|before| before.checked_add(1) == Some(index));
        follows || timing_column(records).is_some()
    }

    /// Each of `scan` and `time` comes with its column.
    pub fn scan_of(
        &mut self,
        records: &mut Records,
        scan: Option<(u64, usize)>,
        time: Option<(i64, usize)>,
    ) -> Result<u64> {
        let (last_scan, last_time, last_line) = self.previous;
        let error = |place, message: String| Err(records.error(Code::TableRow, place, message).into());
        let scan_at = |time: i64| time.unsigned_abs().div_ceil(self.cycle) + 1;
        let scan = match (scan, time) {
            (Some((0, place)), _) => return error(place, "there is no scan 0: scans count from 1".into()),
            (_, Some((..0, place))) if last_scan == 0 => {
                return error(place, "this time is negative, and scan 1 is at time 0".into());
            }
            (Some((scan, place)), _) if scan < last_scan => {
                return error(place, format!("scan {scan} is out of order: line {last_line} is for scan {last_scan}"));
            }
            (Some((scan, _)), Some((time @ 0.., place))) if scan != scan_at(time) => {
                return error(place, format!("this is the time of scan {}, in the row of scan {scan}", scan_at(time)));
            }
            (Some((scan, _)), None | Some((0.., _))) => scan,
            (_, Some((time, place))) if time < last_time || scan_at(time) < last_scan => {
                return error(place, format!("this time is out of order: line {last_line} has a later one"));
            }
            (_, Some((time, _))) => scan_at(time),
            (None, None) => match timing_column(records) {
                Some(place) => return error(place, format!("this row has no `{}`", records.columns[place].name)),
                None => {
                    self.warn_of_empty_row(records);
                    last_scan + 1
                }
            },
        };
        self.previous = (scan, time.map_or(last_time, |(time, _)| time), records.line.number);
        Ok(scan)
    }

    /// Where rows are counted, an empty one might have been meant as a scan.
    fn warn_of_empty_row(&mut self, records: &mut Records) {
        if let Some(line) = records.empty_row.as_ref().filter(|_| !self.warned) {
            let warning = Diagnostic::new(Code::EmptyRow, "empty rows are passed over, and do not count as scans")
                .at(&records.lines.span(line, 0..line.text.len()))
                .help("for a scan in which nothing changes, add a `scan` column");
            records.warnings.push(warning);
            self.warned = true;
        }
    }
}

/// pandas writes `1.0` once its index has held a gap.
pub fn row_number(text: &str) -> Option<u64> {
    text.strip_suffix(".0").unwrap_or(text).parse().ok()
}

/// A column that says when each row takes effect. Without one, each row is a scan.
pub fn timing_column(records: &Records) -> Option<usize> {
    records.columns.iter().position(|column| matches!(column.role, Role::Scan | Role::Time))
}
