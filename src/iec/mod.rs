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
mod lower;
pub mod model;
mod names;
mod network;
mod report;
mod st;
mod symbols;
mod write;

use crate::diagnostic::{Code, Diagnostics, Result};
use model::{Dialect, Order, Project};
use report::Report;
use symbols::Symbols;

#[derive(Clone, Debug, Default)]
pub struct ImportOptions {
    /// By default, the program of the first task.
    pub pou: Option<String>,
    /// By default, that of the editor which saved the file.
    pub order: Option<Order>,
}

pub struct Imported {
    pub yaml: String,
    pub dialect: Dialect,
    pub warnings: Diagnostics,
}

pub fn compile(project: &Project, options: &ImportOptions) -> Result<Imported> {
    let (dialect, order) = (project.detected.dialect, options.order.unwrap_or(project.detected.order));
    let symbols = Symbols::new(project, dialect);
    let choice = choice::choose(&symbols, options.pou.as_deref())?;
    let mut report = Report::new(&project.sources, &symbols.pous[choice.pou].name);
    for (place, message) in &choice.warnings {
        report.add(Code::LeftOut, *place, message);
    }
    let program = execute::run(&symbols, choice.pou, order, &mut report);
    if options.order.is_none() && report.errors.is_empty() {
        doubt::of_order(&symbols, &program, order, &mut report);
    }
    let warnings = report.finish()?;
    Ok(Imported { yaml: write::file(&symbols, &choice, &program, &warnings), dialect, warnings })
}
