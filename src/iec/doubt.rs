//! Warns where a guess about the toolchain can change a result, by compiling with the other guesses too.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::execute::{self, ImportJob};
use super::flow::Program;
use super::model::{Dialect, Order};
use super::report::{Report, listing};
use super::symbols::{PouId, Symbols};
use crate::diagnostic::Code;

pub fn of_order(job: ImportJob, program: &Program, report: &mut Report) {
    if job.options.order.is_some() || job.symbols.dialect == Dialect::Codesys || !program.depends_on_order {
        return;
    }
    let how = ["by position", "in document order", "in interleaved order"][job.order as usize];
    let mut warned = BTreeSet::new();
    for order in Order::ALL.into_iter().filter(|&order| order != job.order) {
        for (pou, names) in differences(ImportJob { order, ..job }, program, report) {
            if warned.insert(pou) {
                let message = format!("the order of execution can change {names}; the body runs {how} here");
                let help = format!("editors differ in this: `--order {}` chooses another order", order.name());
                warn(job, pou, Code::OrderMatters, [message, help], report);
            }
        }
    }
}

pub fn of_dialect(job: ImportJob, program: &Program, report: &mut Report) {
    let (project, used) = (job.symbols.project, job.symbols.dialect);
    for &rival in project.detected.rivals.iter().filter(|_| job.options.dialect.is_none()) {
        let symbols = &Symbols::new(project, rival, job.symbols.enums.strings.values().to_vec());
        if let Some((pou, names)) = differences(ImportJob { symbols, ..job }, program, report).pop() {
            let message = format!(
                "the dialect can change {names}; the project does not say which it is, and runs as {used} here"
            );
            let help = format!("`--dialect {rival}` chooses another, and `--dialect {used}` ends this warning");
            return warn(job, pou, Code::DialectMatters, [message, help], report);
        }
    }
}

fn warn(job: ImportJob, pou: PouId, code: Code, [message, help]: [String; 2], report: &mut Report) {
    let mut about_it = report.draft(&job.symbols.pous[pou].name);
    about_it.add_with_help(code, job.symbols.pous[pou].place, message, Some(help));
    report.absorb(about_it);
}

/// Each POU with the results on which another job does not agree. One that fails is not the right guess.
fn differences(other: ImportJob, program: &Program, report: &Report) -> Vec<(PouId, String)> {
    let mut faults = report.draft("");
    let rival = execute::run(other, &mut faults);
    let mut found = Vec::new();
    for (&pou, unit) in program.units.iter().filter(|(pou, _)| other.symbols.pous[**pou].pou().is_some()) {
        let Some(twin) = rival.units.get(&pou).filter(|_| faults.errors.is_empty() && !unit.flow.is_abandoned) else {
            continue;
        };
        let agreed: FxHashSet<(&str, u64)> = twin.flow.results().collect();
        let names: Vec<&str> =
            unit.flow.results().filter(|result| !agreed.contains(result)).map(|(name, _)| name).collect();
        if !names.is_empty() {
            found.push((pou, listing(&names, 4)));
        }
    }
    found
}
