//! Measures the `scanloop` program beside hand-written Rust and Verilator, and prints the tables of
//! `docs/performance.md`.
//!
//! `cargo bench --bench speed` does it all. After `--`, name the tables (`scans`, `start`, `scaling`,
//! `traces`, `waiting`, `coverage`) or the workloads (`life`, `motors`, ...) that you want, or give `no-verilator`.

mod coverage;
mod growth;
mod measure;
mod rivals;
mod waiting;
mod workloads;

use std::process::Command;

use measure::{Contender, duration, figures, mebibytes, peak_memory, print_table, ratio};
use rivals::{Model, Rivals};
use workloads::{WORKLOADS, Workload};

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let named = |name: &str| words.iter().any(|word| word == name);
    let wanted = |name: &str, all: &[&str]| named(name) || !all.iter().any(|other| named(other));
    let table = |name| wanted(name, &["scans", "start", "scaling", "traces", "waiting", "coverage"]);
    let names = WORKLOADS.map(|workload| workload.name);
    let workloads: Vec<&Workload> = WORKLOADS.iter().filter(|workload| wanted(workload.name, &names)).collect();

    println!("{}\n", measure::machine());
    if table("scans") || table("start") || table("waiting") {
        let rivals = Rivals::build(!named("no-verilator"));
        if table("scans") {
            scans(&workloads, &rivals);
        }
        if table("start") {
            start(&workloads, &rivals);
        }
        if table("waiting") {
            waiting::waiting(&rivals);
        }
    }
    if table("scaling") {
        growth::scaling();
    }
    if table("traces") {
        growth::traces();
    }
    if table("coverage") {
        coverage::coverage(&workloads);
    }
}

fn scanloop(workload: &Workload, engine: &str, scans: u64) -> Command {
    let mut command = measure::scanloop(&workload.diagram(), scans);
    command.args(workload.settings()).args(["--last", "--format", "csv", "--engine", engine]);
    command
}

fn scans(workloads: &[&Workload], rivals: &Rivals) {
    let mut rows = Vec::new();
    for &workload in workloads {
        let models = rivals.models(workload);
        let mut contenders = vec![Contender::new(|scans| rivals.by_hand(workload, scans))];
        let engines = ["auto", "portable"];
        contenders.extend(engines.map(|engine| Contender::new(move |scans| scanloop(workload, engine, scans))));
        contenders.extend(models.iter().map(|model| Contender::new(|scans| model.command(scans))));
        for contender in &contenders {
            let command = contender.command(workload.scans);
            let what = format!("{command:?}");
            assert_eq!(measure::checksum(command), workload.checksum, "the checksum of {what}");
        }
        let times = measure::times_per_scan(&contenders);
        let against_hand = |time: &f64| ratio(time / times[0]);
        let verdict = if times[1] / times[0] <= workload.target { "" } else { ", missed" };
        let verilator: Vec<String> = times[3..].iter().map(against_hand).collect();
        rows.push(vec![
            workload.title.into(),
            duration(times[0]),
            duration(times[1]),
            format!("**{}**", figures(times[1] / times[0], 3)),
            format!("{}{verdict}", workload.target),
            against_hand(&times[2]),
            match &verilator[..] {
                [] => "-".into(),
                [plain] => plain.clone(),
                [plain, sliced, ..] => format!("{plain} ({sliced})"),
            },
        ]);
    }
    let header = ["workload", "by hand", "scanloop", "ratio", "target", "`portable`", "Verilator (bit-sliced)"];
    print_table(&header, &rows);
}

fn start(workloads: &[&Workload], rivals: &Rivals) {
    let row = |workload: &&Workload| {
        let first_scan = measure::best_time(10, || scanloop(workload, "auto", 1));
        let build = rivals.models(workload).first().map(Model::build_time);
        vec![
            workload.title.into(),
            duration(first_scan),
            build.map_or("-".into(), duration),
            build.map_or("-".into(), |build| format!("1/{:.0}", build / first_scan)),
            mebibytes(peak_memory(scanloop(workload, "auto", workload.scans * 10))),
        ]
    };
    let rows: Vec<_> = workloads.iter().map(row).collect();
    print_table(&["workload", "command to scan 1", "Verilator's build", "ratio", "peak memory"], &rows);
}
