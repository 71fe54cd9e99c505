//! What the screen may know of earlier scans without going back to them.

use std::ops::RangeInclusive;

use super::frozen::Frozen;
use super::samples::Samples;
use crate::netlist::{NodeId, NodeKind};
use crate::runtime::Runtime;
use crate::value::Value;

/// A reduction of more cells than this is left to the engine, and not worked out for a frame.
const LARGE_GRID: usize = 4096;

#[derive(Default)]
pub struct Past {
    /// The last scan that has run.
    pub latest: u64,
    before: Option<Frozen>,
    recorded: Vec<Samples>,
    /// Reductions of large grids to one value.
    summaries: Vec<NodeId>,
}

impl Past {
    pub fn new(runtime: &mut Runtime) -> Past {
        let netlist = runtime.netlist();
        let is_summary = |&node: &NodeId| match netlist.nodes[node].kind {
            NodeKind::Reduce(_, source) => netlist.cells(node) == 1 && netlist.cells(source) > LARGE_GRID,
            _ => false,
        };
        let summaries: Vec<NodeId> = netlist.nodes.ids().filter(is_summary).collect();
        summaries.iter().for_each(|&node| runtime.observe(node));
        if !summaries.is_empty() {
            // Builds the engine now: until the next scan they would be worked out cell by cell.
            runtime.restore(&runtime.checkpoint());
        }
        Past { latest: runtime.scan_number(), summaries, ..Past::default() }
    }

    /// Keeps the scan in which the runtime rests, to compare the next one with.
    pub fn freeze(&mut self, runtime: &Runtime) {
        self.before = (runtime.scan_number() > 0).then(|| Frozen::new(runtime, &self.summaries));
    }

    pub fn has_frozen(&self, scan: u64) -> bool {
        self.before.as_ref().is_some_and(|before| before.scan() == scan)
    }

    /// A cell's value in the scan before the runtime's, if that scan was kept.
    pub fn before(&self, runtime: &Runtime, node: NodeId, cell: usize) -> Option<Value> {
        let before = self.before.as_ref().filter(|before| before.scan() + 1 == runtime.scan_number())?;
        Some(before.read(runtime.netlist(), node, cell))
    }

    pub fn changed(&self, runtime: &Runtime, node: NodeId, cell: usize) -> bool {
        self.before(runtime, node, cell).is_some_and(|before| before != runtime.read(node, cell))
    }

    /// Records a cell from the next scan on.
    pub fn track(&mut self, runtime: &mut Runtime, node: NodeId, cell: usize) {
        if self.samples(node, cell).is_none() {
            runtime.observe(node);
            self.recorded.push(Samples::new(node, cell, runtime.scan_number()));
        }
    }

    /// Call after each scan.
    pub fn record(&mut self, runtime: &Runtime) {
        self.latest = self.latest.max(runtime.scan_number());
        for samples in &mut self.recorded {
            samples.record(runtime);
        }
    }

    pub fn samples(&self, node: NodeId, cell: usize) -> Option<&Samples> {
        self.recorded.iter().find(|samples| (samples.node, samples.cell) == (node, cell))
    }

    pub(super) fn forget_after(&mut self, scan: u64) {
        self.latest = scan;
        self.before.take_if(|before| before.scan() > scan);
        self.recorded.iter_mut().for_each(|samples| samples.forget_after(scan));
    }

    /// Empties the samples that lack any of `needed`, to go on after `start`. Tells if there were any.
    pub(super) fn restart_lacking(&mut self, needed: RangeInclusive<u64>, start: u64) -> bool {
        let lacking = self.recorded.iter_mut().filter(|samples| !samples.covers(&needed));
        lacking.map(|samples| *samples = Samples::new(samples.node, samples.cell, start)).count() > 0
    }
}
