//! `NOW` is a TIME, so it has an end. It never wraps.

use super::{Drive, Runtime};
use crate::diagnostic::{Code, Diagnostic};
use crate::netlist::NodeKind;

impl Drive {
    pub(super) fn now(&self, cycle: i64) -> i64 {
        let elapsed = i128::from(cycle) * i128::from(self.scan.saturating_sub(1));
        i64::try_from(i128::from(self.epoch) + elapsed).unwrap_or(i64::MAX)
    }
}

impl Runtime {
    /// How many of the next `scans` have a time that `NOW` can hold; all of them if nothing reads it.
    /// In any later scan it stands still at its end.
    pub fn scans_in_time(&self, scans: u64) -> u64 {
        let (cycle, epoch) = (i128::from(self.netlist.cycle), i128::from(self.drive.epoch));
        let last = i128::from(self.drive.scan) + i128::from(scans);
        let reads_now = || self.netlist.nodes.iter().any(|node| matches!(node.kind, NodeKind::Now));
        if cycle.saturating_mul(last - 1).saturating_add(epoch) <= i128::from(i64::MAX)
            || !*self.reads_now.get_or_init(reads_now)
        {
            return scans;
        }
        u64::try_from((i128::from(i64::MAX) - epoch) / cycle + 1 - i128::from(self.drive.scan)).unwrap_or(0)
    }

    /// The error for going on once [`Runtime::scans_in_time`] gives none.
    pub fn out_of_time(&self) -> Diagnostic {
        let message =
            format!("in scan {}, NOW would be beyond the limit of TIME, about 292 years", self.drive.scan + 1);
        Diagnostic::new(Code::Limit, message).help("run fewer scans, or shorten the `cycle`")
    }
}
