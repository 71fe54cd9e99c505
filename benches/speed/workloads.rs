//! The benchmark diagrams, with the checksums that every program must give for them.

use std::path::{Path, PathBuf};

pub struct Workload {
    pub title: &'static str,
    /// Of its diagram, and to `by_hand`.
    pub name: &'static str,
    /// The param that sets its size, with its value.
    pub size: Option<(&'static str, u32)>,
    pub scans: u64,
    /// In the last of those scans.
    pub checksum: u32,
    /// The most time that a scan should take, as a ratio to `by_hand`.
    pub target: f64,
}

const fn workload(
    title: &'static str,
    name: &'static str,
    size: Option<(&'static str, u32)>,
    scans: u64,
    checksum: u32,
    target: f64,
) -> Workload {
    Workload { title, name, size, scans, checksum, target }
}

pub const WORKLOADS: [Workload; 16] = [
    workload("Life, 64 x 64", "life", Some(("size", 64)), 100_000, 3_489_256_711, 0.7),
    workload("Life, 512 x 512", "life", Some(("size", 512)), 2000, 1_604_963_834, 0.6),
    workload("one glider, 512 x 512", "glider", Some(("size", 512)), 2000, 317_281_832, 0.025),
    workload("1,000 motors", "motors", Some(("count", 1000)), 20_000, 7_073_617, 0.7),
    workload("700 scalar operations", "logic", None, 1_000_000, 742_434_201, 1.1),
    workload("Wireworld, 256 x 256", "wireworld", Some(("size", 256)), 2000, 3_340_743_002, 1.0),
    workload("heat flow, 256 x 256", "heat", Some(("size", 256)), 2000, 2_075_398_036, 1.0),
    workload("a sandpile of INTs, 256 x 256", "sandpile", Some(("size", 256)), 2000, 2_621_708_301, 1.5),
    workload("ripples in DINTs, 256 x 256", "ripples", Some(("size", 256)), 2000, 2_110_903_461, 1.5),
    workload("a ring buffer of 1,000, and a table", "ring", None, 10_000, 3_245_790_344, 6.0),
    workload("a `FIFO` of 100,000", "queue", Some(("count", 100_000)), 2000, 1_920_761_781, 6.0),
    workload("100 PID loops with dead time", "loops", None, 10_000, 1_803_955_692, 1.5),
    workload("Fifteen, clicked at random", "clicks", None, 10_000, 1_434_911_021, 3.0),
    workload("a chain of 1,000 loads", "priority", None, 10_000, 4_061_504_460, 2.5),
    workload("200 valves, each placed by itself", "valves", None, 10_000, 2_298_542_342, 1.5),
    workload("a conveyor of 500 zones with timers", "conveyor", None, 10_000, 1_247_227_916, 3.0),
];

pub fn in_benches(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches").join(path)
}

impl Workload {
    pub fn diagram(&self) -> PathBuf {
        in_benches(&format!("workloads/{}.yaml", self.name))
    }

    /// Arguments for `scanloop run`.
    pub fn settings(&self) -> Option<String> {
        self.size.map(|(param, size)| format!("--set={param}={size}"))
    }
}
