//! What the screen may know of earlier scans without going back to them.

use super::frozen::Frozen;
use super::samples::Samples;
use crate::netlist::NodeId;
use crate::runtime::Runtime;
use crate::value::Value;

#[derive(Default)]
pub struct Past {
    pub(super) before: Option<Frozen>,
    pub(super) recorded: Vec<Samples>,
}

impl Past {
    /// Keeps the scan in which the runtime rests, to compare the next one with.
    pub fn freeze(&mut self, runtime: &Runtime) {
        self.before = (runtime.scan_number() > 0).then(|| Frozen::new(runtime));
    }

    /// A cell's value in the scan before the runtime's, if that scan was kept.
    pub fn before(&self, runtime: &Runtime, node: NodeId, cell: usize) -> Option<Value> {
        let before = self.before.as_ref().filter(|before| before.scan() + 1 == runtime.scan_number())?;
        Some(before.read(runtime.netlist(), node, cell))
    }

    /// Records a cell from the next scan on.
    pub fn track(&mut self, runtime: &mut Runtime, node: NodeId, cell: usize) {
        if self.samples(node, cell).is_none() {
            runtime.observe(node);
            self.recorded.push(Samples::new(node, cell));
        }
    }

    /// Call after each scan.
    pub fn record(&mut self, runtime: &Runtime) {
        for samples in &mut self.recorded {
            samples.record(runtime);
        }
    }

    pub fn samples(&self, node: NodeId, cell: usize) -> Option<&Samples> {
        self.recorded.iter().find(|samples| (samples.node, samples.cell) == (node, cell))
    }
}
