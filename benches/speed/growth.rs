//! How time and memory grow with the size of a diagram and the length of a run.

use std::fmt::Write;
use std::path::PathBuf;
use std::process::Command;

use crate::measure::{self, best_time, duration, mebibytes, peak_memory, print_table, ratio, saved};
use crate::workloads::in_benches;

pub fn scaling() {
    let run = |diagram: PathBuf, setting: Option<String>| {
        let mut command = measure::scanloop(&diagram, 1000);
        command.arg("--last").args(setting);
        command
    };
    let sized = |diagram: PathBuf, param, size| run(diagram, Some(format!("--set={param}={size}")));
    let check = |blocks| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_scanloop"));
        command.arg("check").arg(many_blocks(blocks));
        command
    };
    let [life, motors] = ["life", "motors"].map(|name| in_benches(&format!("workloads/{name}.yaml")));
    let rows = [
        series("Life, cells", [205 * 205, 648 * 648, 2048 * 2048], |cells| sized(life.clone(), "size", cells.isqrt())),
        series("motors", [1000, 10_000, 100_000], |count| sized(motors.clone(), "count", count)),
        series("a chain of cells", [2000, 20_000, 200_000], |count| sized(running_sum(), "count", count)),
        series("blocks", [2000, 20_000, 200_000], |blocks| run(many_blocks(blocks), None)),
        series("blocks, `check` alone", [2000, 20_000, 200_000], check),
    ];
    let header = ["diagram", "sizes", "loading and 1,000 scans", "growth", "peak memory of the largest", "bytes each"];
    print_table(&header, &rows);
}

fn series(title: &str, sizes: [u32; 3], command: impl Fn(u32) -> Command) -> Vec<String> {
    let times = sizes.map(|size| best_time(3, || command(size)));
    let memory = peak_memory(command(sizes[2]));
    vec![
        title.into(),
        sizes.map(|size| size.to_string()).join(", "),
        times.map(duration).join(", "),
        format!("x{}, x{}", ratio(times[1] / times[0]), ratio(times[2] / times[1])),
        mebibytes(memory),
        memory.map_or("-".into(), |bytes| ratio(bytes / f64::from(sizes[2]))),
    ]
}

/// Function blocks, each wired to the one before and to another further back.
fn many_blocks(count: u32) -> PathBuf {
    let mut yaml = format!("blocks:\n  b0: {{type: DELAY, INIT: DINT#1, IN: b{} + 1}}\n", count - 1);
    for block in 1..count {
        let function = ["ADD", "XOR", "SUB", "MAX", "MUL"][block as usize % 5];
        writeln!(yaml, "  b{block}: {{type: {function}, IN1: b{}, IN2: b{}}}", block - 1, block.saturating_sub(7))
            .unwrap();
    }
    saved(&format!("blocks-{count}.yaml"), &format!("{yaml}outputs: {{last: b{}}}\n", count - 1))
}

/// Cells that each read the one before within a scan.
fn running_sum() -> PathBuf {
    let yaml = "
params: {count: 1000}
blocks:
  tick: {type: DELAY, INIT: DINT#0, IN: tick + 1}
  sum: {grid: count, type: DINT, from: 'sum[index - 1] + (tick XOR index)'}
outputs:
  total: sum[count - 1]
";
    saved("running-sum.yaml", yaml)
}

pub fn traces() {
    let row = |format: &str| {
        let command = |scans| {
            let mut command = measure::scanloop(&in_benches("workloads/logic.yaml"), scans);
            command.args(["--format", format]);
            command.args(["checksum", "lag_1", "count_1", "latch_1", "rung_48"].map(|name| format!("--watch={name}")));
            command
        };
        let memory = [100_000, 1_000_000, 10_000_000].map(|scans| mebibytes(peak_memory(command(scans))));
        vec![format.into(), duration(best_time(3, || command(1_000_000))), memory.join(", ")]
    };
    let header = ["format", "a million scans", "peak memory at 100,000, 1 million and 10 million scans"];
    print_table(&header, &["csv", "vcd"].map(row));
}
