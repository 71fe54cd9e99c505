//! One cell's values over a run of scans, kept as its changes.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use crate::netlist::NodeId;
use crate::runtime::Runtime;
use crate::value::Value;

/// Beyond this many changes, the oldest go.
const MOST_CHANGES: usize = 1 << 16;
/// How many changes [`Samples::extremes`] looks at, so that a frame costs the same at any zoom.
const MOST_LOOKED_AT: usize = 256;

pub struct Samples {
    pub node: NodeId,
    pub cell: usize,
    /// Each with the scan in which it began.
    changes: VecDeque<(u64, Value)>,
    last: u64,
}

impl Samples {
    pub fn new(node: NodeId, cell: usize) -> Samples {
        Samples { node, cell, changes: VecDeque::new(), last: 0 }
    }

    /// Adds the runtime's scan if it is the next one. After a gap it starts again.
    pub fn record(&mut self, runtime: &Runtime) {
        let scan = runtime.scan_number();
        if scan > self.last + 1 {
            self.changes.clear();
        } else if scan <= self.last {
            return;
        }
        self.last = scan;
        let value = runtime.read(self.node, self.cell);
        if self.changes.back().is_none_or(|&(_, latest)| latest != value) {
            if self.changes.len() == MOST_CHANGES {
                self.changes.pop_front();
            }
            self.changes.push_back((scan, value));
        }
    }

    /// The least and greatest value, as reals; NaN is passed over.
    pub fn extremes(&self, scans: RangeInclusive<u64>) -> Option<(f64, f64)> {
        if *scans.start() > self.last || scans.is_empty() {
            return None;
        }
        let (first, end) = (self.begun_by(*scans.start()).saturating_sub(1), self.begun_by(*scans.end()));
        // An odd stride sees both levels of a signal that alternates.
        let stride = ((end - first) / MOST_LOOKED_AT) | 1;
        let values = (first..end).step_by(stride).map(|place| self.changes[place].1.as_real());
        values.filter(|value| !value.is_nan()).map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    /// How many changes there are up to and in a scan.
    fn begun_by(&self, scan: u64) -> usize {
        self.changes.partition_point(|&(began, _)| began <= scan)
    }
}
