//! Builds the programs that scanloop is measured against, for this machine's processor.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::measure::{self, scratch};
use crate::workloads::{Workload, in_benches};

pub struct Rivals {
    by_hand: PathBuf,
    /// Its version, if it is installed and wanted.
    verilator: Option<String>,
}

/// A workload as Verilator compiled it.
pub struct Model(PathBuf);

impl Rivals {
    pub fn build(with_verilator: bool) -> Rivals {
        let by_hand = scratch("by_hand");
        let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
        rustc.args(["--edition", "2021", "-C", "opt-level=3", "-C", "target-cpu=native", "-o"]);
        rustc.arg(&by_hand).arg(in_benches("baselines/by_hand.rs"));
        measure::time(rustc);
        let version = with_verilator.then(|| Command::new("verilator").arg("--version").output().ok()).flatten();
        let verilator = version.map(|output| String::from_utf8_lossy(&output.stdout).trim().to_string());
        println!("{}\n", verilator.as_deref().unwrap_or("Without Verilator"));
        Rivals { by_hand, verilator }
    }

    pub fn by_hand(&self, workload: &Workload, scans: u64) -> Command {
        let mut command = Command::new(&self.by_hand);
        command.args([workload.name, &workload.size.map_or(1, |(_, size)| size).to_string(), &scans.to_string()]);
        command
    }

    pub fn table_reader(&self, table: &Path) -> Command {
        let mut command = Command::new(&self.by_hand);
        command.arg("table").arg(table);
        command
    }

    /// The plain model, and for Life then the bit-sliced one. Each is built once and kept.
    pub fn models(&self, workload: &Workload) -> Vec<Model> {
        let sources: &[&str] = match workload.name {
            _ if self.verilator.is_none() => &[],
            "life" | "glider" => &["life.sv", "life_rows.sv"],
            "motors" => &["motors.sv"],
            "logic" => &["plant_logic.sv"],
            _ => &[],
        };
        let size = workload.size.map(|(_, size)| format!("-GSIZE={size}"));
        let params: Vec<String> =
            size.into_iter().chain((workload.name == "glider").then(|| "-GGLIDER=1'b1".into())).collect();
        sources.iter().map(|source| self.model(source, &params)).collect()
    }

    fn model(&self, source: &str, params: &[String]) -> Model {
        let baselines = in_benches("baselines");
        let mut hasher = DefaultHasher::new();
        let texts = [source, "driver.cpp", "f32.svh"].map(|file| fs::read(baselines.join(file)).expect("a baseline"));
        (texts, params, &self.verilator, measure::machine()).hash(&mut hasher);
        let model = Model(scratch(&format!("verilator-{:016x}", hasher.finish())));
        if !model.record().exists() {
            eprintln!("building {source} {}", params.join(" "));
            let mut command = Command::new("verilator");
            command
                .args("--cc --exe --build -O3 --x-assign fast --x-initial fast --noassert --unroll-count 8".split(' '));
            command.args(["-MAKEFLAGS", "OPT_FAST=-O3 OPT_GLOBAL=-O3", "-CFLAGS", "-march=native -ffp-contract=off"]);
            command.args(["--prefix", "Vbench", "--Mdir"]).arg(&model.0).arg(source).args(params);
            command.arg(baselines.join("driver.cpp")).current_dir(baselines);
            fs::write(model.record(), measure::work_time(command).to_string()).expect("a writable folder");
        }
        model
    }
}

impl Model {
    pub fn command(&self, scans: u64) -> Command {
        let mut command = Command::new(self.0.join("Vbench"));
        command.arg(scans.to_string());
        command
    }

    /// In seconds.
    pub fn build_time(&self) -> f64 {
        fs::read_to_string(self.record()).ok().and_then(|text| text.parse().ok()).expect("a recorded time")
    }

    fn record(&self) -> PathBuf {
        self.0.join("build-time")
    }
}
