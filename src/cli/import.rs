//! `scanloop import`: a PLC project to a diagram.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{Status, console};
use crate::diagnostic::Result;
use crate::elaborate::Options;
use crate::iec::model::{Dialect, Order};
use crate::iec::{ImportOptions, OutOfBounds};
use crate::load::{self, Document};
use crate::output::{refuse_overwriting, write_file};

/// Turn a PLC project into a diagram
#[derive(clap::Args)]
pub struct Args {
    /// PLCopen XML, a `.st` file or a folder of them, or a project of TwinCAT or OpenPLC Editor 4
    #[arg(value_name = "PROJECT")]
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
    /// The POU to take from a PLC project [default: the program of the first task]
    #[arg(long, value_name = "NAME")]
    pou: Option<String>,
    /// The order in which drawn bodies in a PLC project run [default: their editor's]
    #[arg(long, value_parser = one_of(Order::ALL, Order::name))]
    order: Option<Order>,
    /// The toolchain whose results a PLC project is to give [default: the one that saved it]
    #[arg(long, value_parser = one_of(Dialect::ALL, Dialect::name))]
    pub dialect: Option<Dialect>,
    /// The passes that a PLC program's loop gets at least, if its bounds are not constant [default: 64]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    loop_limit: Option<u32>,
    /// What an index outside its array does in a PLC program [default: stop]
    #[arg(long, value_parser = one_of(OutOfBounds::ALL, OutOfBounds::name))]
    bounds: Option<OutOfBounds>,
    /// Run every program of a PLC project, each in its task
    #[arg(long, conflicts_with = "pou")]
    all_programs: bool,
    /// Mocks for what a PLC project lacks, in Structured Text or YAML (repeatable)
    #[arg(long, value_name = "FILE")]
    with: Vec<PathBuf>,
}

fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    all: [T; N],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.map(name))
        .try_map(move |given| all.into_iter().find(|&one| name(one) == given).ok_or("no such value"))
}

impl XmlArgs {
    pub fn options(&self) -> ImportOptions {
        let XmlArgs { order, dialect, bounds, all_programs, .. } = *self;
        let loop_limit = self.loop_limit.map(|limit| limit as usize);
        ImportOptions {
            pou: self.pou.clone(),
            order,
            dialect,
            loop_limit,
            bounds,
            all_programs,
            with: self.with.clone(),
        }
    }
}

pub fn run(args: Args) -> Result<Status> {
    let mut sources = Vec::new();
    let imported = load::import(&args.file, None, &args.xml.options(), &mut sources);
    if let Some(output) = &args.output {
        refuse_overwriting(output, &sources)?;
    }
    let imported = imported?;
    // What is written must load: a program can be beyond the limits of a diagram.
    Document::from_text(&format!("{} (as imported)", args.file.display()), &imported.yaml)?
        .netlist(&Options::default())?;
    console::diagnose(&imported.warnings);
    match &args.output {
        Some(path) => write_file(path, imported.yaml.as_bytes())?,
        None => console::print(&imported.yaml)?,
    }
    Ok(Status::Success)
}
