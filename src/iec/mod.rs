//! The compiler from an IEC 61131-3 project to the text of a diagram.
//!
//! Readers give it a `model`. `symbols` resolves that model's names and types. `lower` turns each body
//! into the statements of `code`, through `st` for text and `network` for drawings. `execute` runs those
//! once, on symbols, which leaves the dataflow of a scan in a `flow` graph. `write` prints that as YAML.

mod choice;
mod code;
mod doubt;
mod execute;
mod flow;
mod labels;
mod lower;
pub mod model;
mod names;
mod network;
mod options;
mod report;
pub mod rewrite;
pub mod source_map;
mod st;
mod symbols;
mod write;

use crate::diagnostic::{Code, Diagnostics, Result};
use execute::ImportJob;
use model::Project;
pub use options::{ImportOptions, OutOfBounds};
use report::Report;
pub use st::tokens;
use symbols::Symbols;
pub use write::imported_dialect;

pub struct Imported {
    pub yaml: String,
    pub map: source_map::SourceMap,
    pub warnings: Diagnostics,
}

/// The scan period that an import will have, if a task gives one.
pub fn cycle(project: &Project, options: &ImportOptions) -> Option<i64> {
    let symbols = Symbols::new(project, options.toolchain(&project.detected).0, Vec::new());
    choice::choose(&symbols, options.pou.as_deref()).ok()?.cycle
}

/// Charts must have been rewritten.
pub fn compile(project: &Project, options: &ImportOptions) -> Result<Imported> {
    let (dialect, order) = options.toolchain(&project.detected);
    let symbols = Symbols::new(project, dialect, labels::literals(project, dialect));
    let choice = choice::choose(&symbols, options.pou.as_deref())?;
    let mut report = Report::new(&project.sources, &symbols.pous[choice.pou].name);
    for (place, message) in &choice.warnings {
        report.add(Code::LeftOut, *place, message);
    }
    let job = ImportJob { symbols: &symbols, choice: &choice, options, order };
    let program = execute::run(job, &mut report);
    if report.errors.is_empty() {
        doubt::of_order(job, &program, &mut report);
        doubt::of_dialect(job, &program, &mut report);
    }
    let warnings = report.finish()?;
    let (yaml, map) = write::file(&symbols, &choice, &program, &warnings);
    Ok(Imported { yaml, map, warnings })
}
