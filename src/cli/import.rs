//! `scanloop import`: PLCopen XML to a diagram.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{Status, console};
use crate::diagnostic::Result;
use crate::elaborate::Options;
use crate::iec::ImportOptions;
use crate::iec::model::Order;
use crate::load::{Document, text};
use crate::readers;
use crate::trace::{refuse_overwriting, write_file};

/// Turn a program in PLCopen XML into a diagram
#[derive(clap::Args)]
pub struct Args {
    /// A project saved by Beremiz or the OpenPLC Editor, or exported from CODESYS or TwinCAT
    #[arg(value_name = "FILE.xml")]
    file: PathBuf,
    #[command(flatten)]
    xml: XmlArgs,
    /// Write the YAML here, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

// Every command that takes a diagram has these.
#[derive(clap::Args, Clone, Default)]
pub struct XmlArgs {
    /// The POU to take from PLCopen XML [default: the program of the first task]
    #[arg(long, value_name = "NAME")]
    pou: Option<String>,
    /// The order in which drawn bodies in PLCopen XML run [default: their editor's]
    #[arg(long, value_parser = PossibleValuesParser::new(["position", "document"]).map(order_named))]
    order: Option<Order>,
}

fn order_named(name: String) -> Order {
    if name == "position" { Order::Position } else { Order::Document }
}

impl XmlArgs {
    pub fn options(&self) -> ImportOptions {
        ImportOptions { pou: self.pou.clone(), order: self.order }
    }
}

pub fn run(args: Args) -> Result<Status> {
    let source = text::read_source(&args.file)?;
    if let Some(output) = &args.output {
        refuse_overwriting(output, [&args.file])?;
    }
    let imported = readers::import(&source, &args.xml.options())?;
    // What is written must load: a program can be beyond the limits of a diagram.
    Document::from_text(&format!("{} (as imported)", source.name), &imported.yaml)?.netlist(&Options::default())?;
    console::diagnose(&imported.warnings);
    match &args.output {
        Some(path) => write_file(path, imported.yaml.as_bytes())?,
        None => console::print(&imported.yaml)?,
    }
    Ok(Status::Success)
}
