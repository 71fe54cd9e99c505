//! PLCopen XML to the text of a diagram.
//!
//! `project` lists the file's POUs and their variables. `st` and `network` turn each kind of body
//! into the statements of `code`. `execute` runs those once, on symbols, which leaves the dataflow
//! of a scan in a `flow` graph. `write` names its nodes and prints them as YAML.

mod code;
mod declare;
mod execute;
mod flow;
mod network;
mod project;
mod report;
mod st;
mod standard;
mod tasks;
mod translate;
mod write;
mod xml;

use std::sync::Arc;

use crate::diagnostic::{Diagnostics, Result, Source};

/// The order in which the elements of a drawn body run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Top to bottom, then left to right.
    Position,
    /// As the file lists them.
    Document,
}

#[derive(Clone, Debug, Default)]
pub struct ImportOptions {
    /// By default, the program of the first task.
    pub pou: Option<String>,
    /// By default, that of the editor which saved the file.
    pub order: Option<Order>,
}

pub struct Imported {
    pub yaml: String,
    pub warnings: Diagnostics,
}

/// Whether a file is meant as XML. A diagram can start with a `<` only in YAML's merge key.
pub fn is_xml(source: &Source) -> bool {
    let text = source.text.trim_start();
    source.name.to_ascii_lowercase().ends_with(".xml") || (text.starts_with('<') && !text.starts_with("<<"))
}

pub fn import(source: &Arc<Source>, options: &ImportOptions) -> Result<Imported> {
    let document = xml::parse(source)?;
    let project = project::Project::read(document.root_element());
    let choice = tasks::choose(&project, source, options.pou.as_deref())?;
    translate::translate(&project, source, &choice, options.order)
}
