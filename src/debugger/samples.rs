//! One cell's values over a run of scans, kept as its changes.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use crate::netlist::NodeId;
use crate::runtime::Runtime;
use crate::value::Value;

/// Beyond this many changes, the oldest go.
const MAX_CHANGES: usize = 1 << 16;
/// How many changes [`Samples::extremes`] looks at, so that a frame costs the same at any zoom.
const MAX_LOOKED_AT: usize = 256;

pub struct Samples {
    pub node: NodeId,
    pub cell: usize,
    /// Each with the scan in which it began.
    changes: VecDeque<(u64, Value)>,
    last: u64,
}

impl Samples {
    /// Empty, to start with the scan after `last`.
    pub fn new(node: NodeId, cell: usize, last: u64) -> Samples {
        Samples { node, cell, changes: VecDeque::new(), last }
    }

    /// Adds the runtime's scan if it is the next one.
    pub fn record(&mut self, runtime: &Runtime) {
        let scan = runtime.scan_number();
        if scan != self.last + 1 {
            return;
        }
        self.last = scan;
        let value = runtime.read(self.node, self.cell);
        if self.changes.back().is_none_or(|&(_, latest)| latest != value) {
            if self.changes.len() == MAX_CHANGES {
                self.changes.pop_front();
            }
            self.changes.push_back((scan, value));
        }
    }

    pub fn forget_after(&mut self, scan: u64) {
        self.changes.truncate(self.begun_by(scan));
        self.last = self.last.min(scan);
    }

    /// Whether it has all of those scans; with none, whether it can go on from their end.
    pub fn covers(&self, scans: &RangeInclusive<u64>) -> bool {
        let first = self.changes.front().map_or(self.last + 1, |&(began, _)| began);
        first <= *scans.start() && *scans.end() <= self.last
    }

    #[cfg(test)]
    pub fn at(&self, scan: u64) -> Option<Value> {
        let place = self.begun_by(scan).checked_sub(1).filter(|_| scan <= self.last)?;
        Some(self.changes[place].1)
    }

    /// The nearest scan after or before `scan` in which the value changed.
    pub fn next_change(&self, scan: u64, forward: bool) -> Option<u64> {
        let place = if forward { self.begun_by(scan) } else { self.begun_by(scan.checked_sub(1)?).checked_sub(1)? };
        self.changes.get(place).map(|&(began, _)| began)
    }

    /// The least and greatest value, as reals; NaN is passed over.
    pub fn extremes(&self, scans: RangeInclusive<u64>) -> Option<(f64, f64)> {
        if *scans.start() > self.last || scans.is_empty() {
            return None;
        }
        let (first, end) = (self.begun_by(*scans.start()).saturating_sub(1), self.begun_by(*scans.end()));
        // An odd stride sees both levels of a signal that alternates.
        let stride = ((end - first) / MAX_LOOKED_AT) | 1;
        let values = (first..end).step_by(stride).map(|place| self.changes[place].1.as_real());
        values.filter(|value| !value.is_nan()).map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    /// How many changes there are up to and in a scan.
    fn begun_by(&self, scan: u64) -> usize {
        self.changes.partition_point(|&(began, _)| began <= scan)
    }
}
