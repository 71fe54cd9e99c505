//! What `--coverage` adds to the time of a test run.

use std::path::Path;
use std::process::Command;

use crate::measure::{duration, print_table, ratio, saved, time};
use crate::workloads::{Workload, in_benches};

const ROUNDS: usize = 7;

pub fn coverage(workloads: &[&Workload]) {
    let mut rows: Vec<_> = ["blocks", "diagrams"]
        .map(|folder| row(&format!("the tests in `{folder}`"), &in_benches(&format!("../{folder}"))))
        .into();
    for workload in workloads {
        let diagram = std::fs::read_to_string(workload.diagram()).expect("a workload");
        let diagram = diagram.replace("parts/", &in_benches("workloads/parts/").to_string_lossy());
        let params = workload.size.map(|(param, size)| format!("{param}: {size}")).unwrap_or_default();
        let test = format!("tests: {{long: {{params: {{{params}}}, steps: [{{run: {}}}]}}}}", workload.scans * 5);
        rows.push(row(workload.title, &saved("covered.yaml", &format!("{diagram}\n{test}\n"))));
    }
    print_table(&["tests", "plain", "`--coverage`", "ratio"], &rows);
}

fn row(title: &str, path: &Path) -> Vec<String> {
    let run = |options: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_scanloop"));
        command.args(["test", "--jobs", "1"]).arg(path).args(options);
        time(command)
    };
    let rounds = (0..ROUNDS).map(|_| (run(&[]), run(&["--coverage"])));
    let (plain, covered) = rounds.reduce(|best, new| (best.0.min(new.0), best.1.min(new.1))).expect("a round");
    vec![title.into(), duration(plain), duration(covered), ratio(covered / plain)]
}
