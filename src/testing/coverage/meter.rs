//! Measures the coverage of one test.

use super::Coverage;
use super::goals::Goals;
use super::survey::{Survey, list_goals};
use crate::netlist::NodeId;
use crate::runtime::{Latches, Runtime};

/// Most goals are reached early, and the rest of a long test need not pay for them. Compiling
/// again costs about as much as this many scans of single values, or the second number of large grids.
const FIRST_PRUNING: [u64; 2] = [1024, 8];
const LARGE_GRID: usize = 4096;
const PRUNING_BACKOFF: u64 = 4;

pub struct Meter {
    goals: Goals,
    pub conditions: Vec<NodeId>,
    /// By condition. It lags while there are latches.
    pub held: Vec<bool>,
    latches: Option<Latches>,
    /// The scan after which to stop watching what has been reached.
    next_pruning: u64,
}

impl Meter {
    pub fn new(survey: Survey, runtime: &mut Runtime) -> Meter {
        let goals = list_goals(survey, runtime);
        let netlist = runtime.netlist();
        let is_large = netlist.nodes.ids().any(|node| netlist.cells(node) > LARGE_GRID);
        let conditions = goals.compile(runtime);
        let held = vec![false; conditions.len()];
        Meter { goals, conditions, held, latches: None, next_pruning: FIRST_PRUNING[usize::from(is_large)] }
    }

    /// Runs `scans` scans by way of `run`, which gives `true` if it stopped early.
    pub fn run(&mut self, runtime: &mut Runtime, scans: u64, mut run: impl FnMut(&mut Runtime, u64) -> bool) -> bool {
        let end = runtime.scan_number().saturating_add(scans);
        while runtime.scan_number() < end {
            let latches =
                self.latches.get_or_insert_with(|| Latches::new(runtime, self.conditions.clone(), self.held.clone()));
            if runtime.scan_number() >= self.next_pruning {
                latches.prune(runtime);
                self.next_pruning = runtime.scan_number().saturating_mul(PRUNING_BACKOFF);
            }
            let stretch = end.min(self.next_pruning) - runtime.scan_number();
            if run(runtime, stretch) {
                return true;
            }
        }
        false
    }

    /// Takes its latches out of the runtime until it next runs, and brings `held` up to date.
    pub fn detach(&mut self, runtime: &mut Runtime) {
        if let Some(latches) = self.latches.take() {
            self.held = latches.remove(runtime);
        }
    }

    pub fn finish(mut self, runtime: &Runtime) -> Coverage {
        if let Some(mut latches) = self.latches {
            latches.read(runtime);
            self.held = latches.held;
        }
        Coverage::new(runtime.netlist(), &self.goals, &self.held)
    }
}
