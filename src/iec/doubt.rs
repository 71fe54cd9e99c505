//! Warns where a guess about the toolchain can change a result, by compiling with the other guesses too.

use rustc_hash::FxHashSet;

use super::execute;
use super::flow::{Flow, Program};
use super::model::Order;
use super::report::{Report, listing};
use super::symbols::Symbols;
use crate::diagnostic::Code;

pub fn of_order(symbols: &Symbols, program: &Program, used: Order, report: &mut Report) {
    if !program.depends_on_order {
        return;
    }
    let (how, other) = match used {
        Order::Document => ("in document order", Order::Position),
        _ => ("by position", Order::Document),
    };
    let rival = execute::run(symbols, program.top, other, &mut report.draft(""));
    for (&pou, unit) in &program.units {
        let differing = rival.units.get(&pou).map(|other| differences(&unit.flow, &other.flow)).unwrap_or_default();
        if !differing.is_empty() {
            let message =
                format!("the order of execution can change {}; the body runs {how} here", listing(&differing, 4));
            let help = format!("editors differ in this: `--order {}` chooses the other order", other.name());
            let mut about_it = report.draft(&symbols.pous[pou].name);
            about_it.add_with_help(Code::OrderMatters, symbols.pous[pou].place, message, Some(help));
            report.absorb(about_it);
        }
    }
}

/// The names of the results that the other flow does not agree on.
fn differences<'f>(flow: &'f Flow, other: &Flow) -> Vec<&'f str> {
    let agreed: FxHashSet<(&str, u64)> = other.results().collect();
    flow.results().filter(|result| !agreed.contains(result)).map(|(name, _)| name).collect()
}
