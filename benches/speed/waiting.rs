//! What people wait for besides busy scans: idle time, the table format, and long input tables.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use crate::measure::{self, duration, print_table, ratio, saved};
use crate::rivals::Rivals;
use crate::workloads::in_benches;

const ROUNDS: usize = 7;
const ROWS: u64 = 1_000_000;
/// At a cycle of 100 ms.
const MONTH: u64 = 30 * 864_000;

const READER: &str = "
inputs: {start: BOOL, count: DINT, mode: DINT, level: REAL, flow: REAL, stop: BOOL}
outputs:
  checksum: count + mode + TO_DINT(start XOR stop) + TO_DINT(level > flow)
";

pub fn waiting(rivals: &Rivals) {
    let run = |diagram: &Path, scans, options: &[&str]| {
        let mut command = measure::scanloop(diagram, scans);
        command.args(options);
        command
    };
    let pumps = in_benches("workloads/pumps.yaml");
    // A real that keeps changing leaves nothing to leap over.
    let restless = std::fs::read_to_string(&pumps).expect("a workload");
    let restless =
        saved("restless.yaml", &restless.replace("\nblocks:\n", "\nblocks:\n  x: {type: DELAY, INIT: 1.0, IN: -x}\n"));
    let (reader, table) = (saved("reader.yaml", READER), saved("rows.csv", &rows()));
    let read = || run(&reader, ROWS, &["--last", "--format", "csv", "--inputs", &table.to_string_lossy()]);
    assert_eq!(measure::checksum(read()), measure::checksum(rivals.table_reader(&table)));

    let month = |option| {
        let title = format!("a month of ten pumps on timers, with `{option}`");
        compare(&title, "scan by scan", 0.05, [&|| run(&pumps, MONTH, &[option]), &|| run(&restless, MONTH, &[option])])
    };
    let formats = |name: &str| {
        let trace = |format| run(Path::new(name), 200_000, &["--format", format]);
        compare(
            &format!("200,000 scans of `{name}` as a `table`"),
            "as CSV",
            2.0,
            [&|| trace("table"), &|| trace("csv")],
        )
    };
    let inputs =
        compare("a million rows of `--inputs`", "`split` and `parse`", 2.0, [&read, &|| rivals.table_reader(&table)]);
    let rows = [month("--last"), month("--changes"), formats("tank"), formats("fifteen"), inputs];
    print_table(&["what", "time", "against", "its time", "ratio", "target"], &rows);
}

/// The two take turns.
fn compare(title: &str, against: &str, target: f64, commands: [&dyn Fn() -> Command; 2]) -> Vec<String> {
    let rounds = (0..ROUNDS).map(|_| commands.map(|command| measure::time(command())));
    let [ours, theirs] = rounds.fold([f64::INFINITY; 2], |best, times| [best[0].min(times[0]), best[1].min(times[1])]);
    let verdict = if ours / theirs <= target { "" } else { ", missed" };
    let ratio = format!("**{}**", ratio(ours / theirs));
    vec![title.into(), duration(ours), against.into(), duration(theirs), ratio, format!("{target}{verdict}")]
}

fn rows() -> String {
    let (mut text, mut random) = (String::from("start,count,mode,level,flow,stop\n"), fastrand::Rng::with_seed(1));
    for _ in 0..ROWS {
        let (start, count, mode, stop) = (random.bool(), random.i32(0..10_000), random.i32(0..5), random.bool());
        writeln!(text, "{start},{count},{mode},{:.2},{:.1},{stop}", random.f32() * 100.0, random.f32() * 100.0)
            .unwrap();
    }
    text
}
