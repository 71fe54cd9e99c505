//! Writes a run as a snapshot. Users keep these files, so the layout never changes.

use std::fmt::Write;

use crate::netlist::{NodeId, Probe};
use crate::runtime::Runtime;
use crate::trace::draw_board;
use crate::value::{Shape, Value};

pub const HEADER: &str = "# scanloop snapshot, format 1";

/// Recording stops beyond this many bytes.
pub const MAX_BYTES: usize = 64 << 20;

/// Every change of some probes, each with its scan.
pub struct Recorder {
    /// Each with the values that it had when it was last written.
    watched: Vec<(Probe, Vec<Value>)>,
    text: String,
    scan: u64,
}

impl Recorder {
    pub fn new(runtime: &mut Runtime, mut probes: Vec<Probe>) -> Recorder {
        for probe in &mut probes {
            runtime.observe(probe.node);
            probe.label = probe.label.split_whitespace().collect::<Vec<_>>().join(" ");
        }
        let watched = probes.into_iter().map(|probe| (probe, Vec::new())).collect();
        Recorder { watched, text: format!("{HEADER}\n"), scan: 0 }
    }

    /// Runs scans and records them. It stops early, and gives `true`, after one that breaks an `always`.
    pub fn run(&mut self, runtime: &mut Runtime, scans: u64) -> bool {
        let broken = if self.watched.is_empty() {
            runtime.run(scans, None)
        } else {
            let nodes: Vec<NodeId> = self.watched.iter().map(|(probe, _)| probe.node).collect();
            let (end, mut broken) = (runtime.scan_number() + scans, false);
            while !broken && runtime.scan_number() < end {
                let has_row = self.watched.iter().all(|(_, last)| !last.is_empty());
                let steady = if has_row { runtime.steady_scans(end - runtime.scan_number(), &nodes) } else { 0 };
                broken = runtime.run(steady.max(1), None);
                self.record(runtime);
            }
            broken
        };
        self.scan = runtime.scan_number();
        broken
    }

    fn record(&mut self, runtime: &Runtime) {
        for (probe, last) in &mut self.watched {
            if self.text.len() <= MAX_BYTES && !runtime.values(probe).eq(last.iter().copied()) {
                last.clear();
                last.extend(runtime.values(probe));
                let _ = write!(self.text, "scan {}: ", runtime.scan_number());
                write_value(&mut self.text, &probe.label, probe.shape, last);
            }
        }
    }

    pub fn is_cut_short(&self) -> bool {
        self.text.len() > MAX_BYTES
    }

    pub fn text(&self) -> String {
        format!("{}scan {}: {}\n", self.text, self.scan, if self.is_cut_short() { "cut short" } else { "end" })
    }
}

/// `name = value`, a list for a 1-D grid, or a board on the lines below.
pub fn write_value(text: &mut String, name: &str, shape: Option<Shape>, values: &[Value]) {
    let _ = match shape {
        None => writeln!(text, "{name} = {}", values[0]),
        Some(Shape { two_d: false, .. }) => {
            writeln!(text, "{name} = [{}]", values.iter().map(Value::to_string).collect::<Vec<_>>().join(", "))
        }
        Some(shape) => writeln!(text, "{name} =\n    {}", draw_board(shape, values.iter().copied()).join("\n    ")),
    };
}
