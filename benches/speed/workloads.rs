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

pub const WORKLOADS: [Workload; 7] = [
    workload("Life, 64 x 64", "life", Some(("size", 64)), 100_000, 3_489_256_711, 0.7),
    workload("Life, 512 x 512", "life", Some(("size", 512)), 2000, 1_604_963_834, 0.6),
    workload("one glider, 512 x 512", "glider", Some(("size", 512)), 2000, 317_281_832, 0.025),
    workload("1,000 motors", "motors", Some(("count", 1000)), 20_000, 7_073_617, 0.7),
    workload("700 scalar operations", "logic", None, 1_000_000, 742_434_201, 1.3),
    workload("Wireworld, 256 x 256", "wireworld", Some(("size", 256)), 2000, 3_340_743_002, 1.0),
    workload("heat flow, 256 x 256", "heat", Some(("size", 256)), 2000, 2_075_398_036, 1.0),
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
