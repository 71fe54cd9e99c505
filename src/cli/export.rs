//! `scanloop export`: a diagram to Structured Text or PLCopen XML.

use std::path::PathBuf;
use std::sync::Arc;

use super::diagram::BuildArgs;
use super::{Status, console};
use crate::diagnostic::Result;
use crate::engine::EngineKind;
use crate::export::StProject;
use crate::iec::model::Dialect;
use crate::output::{refuse_overwriting, write_file};

/// Write a diagram as IEC 61131-3 Structured Text, for a PLC
#[derive(clap::Args)]
#[command(mut_arg("set", |arg| arg.help("Give a param, or an input to start with, this value (repeatable)")))]
#[command(mut_arg("dialect", |arg| arg.help("The toolchain to write for [default: openplc]")))]
pub struct Args {
    /// A YAML file, a PLC project, or the name of a bundled diagram
    diagram: PathBuf,
    #[command(flatten)]
    build: BuildArgs,
    /// The value of SEED
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// What to write [default: st, but plcopen if FILE ends in .xml]
    #[arg(long, value_enum)]
    format: Option<ExportFormat>,
    /// Write here, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ExportFormat {
    /// One file of Structured Text
    St,
    /// PLCopen XML, with bodies in Structured Text
    Plcopen,
}

pub fn run(mut args: Args) -> Result<Status> {
    // Here the option names the target, so a project's own dialect is detected.
    let dialect = args.build.xml.dialect.take().unwrap_or(Dialect::Openplc);
    let loaded = args.build.load(&args.diagram, args.seed, EngineKind::Reference)?;
    if let Some(output) = &args.output {
        refuse_overwriting(output, &loaded.document.paths)?;
    }
    let mut netlist = loaded.runtime.netlist().clone();
    for (input, cell, value) in loaded.inputs {
        Arc::make_mut(&mut netlist.inputs[input].init).set(cell, value.bits());
    }
    let file = args.diagram.file_name().unwrap_or(args.diagram.as_os_str()).to_string_lossy();
    let project = StProject::new(netlist, &file, dialect, args.seed);
    console::diagnose(&loaded.warnings);
    console::diagnose(&project.warnings);

    let is_xml =
        args.output.as_ref().and_then(|path| path.extension()).is_some_and(|end| end.eq_ignore_ascii_case("xml"));
    let text = match args.format.unwrap_or(if is_xml { ExportFormat::Plcopen } else { ExportFormat::St }) {
        ExportFormat::St => project.structured_text(),
        ExportFormat::Plcopen => project.plcopen_xml(),
    };
    match &args.output {
        Some(path) => write_file(path, text.as_bytes())?,
        None => console::print(&text)?,
    }
    Ok(Status::Success)
}
