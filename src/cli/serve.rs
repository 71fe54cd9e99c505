//! `scanloop serve`: scans in real time, as a Modbus TCP server.

use std::collections::VecDeque;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::diagram::{DiagramArgs, Loaded};
use super::length::LengthArgs;
use super::link::LinkArgs;
use super::run::restore;
use super::{Status, console};
use crate::debugger::Subject;
use crate::diagnostic::{Code, Result, printable};
use crate::input_table::{InputTable, OutputColumns, Row};
use crate::runtime::{Interrupt, Runtime};
use crate::serve::{Map, Modbus, Saver, Timekeeper};

const DEFAULT_ADDRESS: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 5020);

/// Scan a diagram in real time, as a Modbus TCP server
#[derive(clap::Args)]
#[command(
    mut_arg("scans", |arg| arg.help("Stop after this many scans [default: never]")),
    mut_arg("duration", |arg| arg.help("Stop after this much time, such as 90s or 1h30m")),
    mut_arg("until", |arg| arg.help("Stop after the first scan in which this holds; --scans or --for is then the limit"))
)]
pub struct Args {
    #[command(flatten)]
    link: LinkArgs,
    /// Print where each input and output is, and do not listen
    #[arg(long)]
    map: bool,
    /// The form of the map
    #[arg(long, value_enum, ignore_case = true, default_value = "table", requires = "map")]
    format: MapFormat,
    #[command(flatten)]
    length: LengthArgs,
    /// Take input values by scan from this table too; a client's write in the same scan wins
    #[arg(long, value_name = "FILE.csv")]
    inputs: Option<PathBuf>,
    /// Load retained values from this file, and keep it up to date
    #[arg(long, value_name = "FILE")]
    retain: Option<PathBuf>,
    #[command(flatten)]
    diagram: DiagramArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum MapFormat {
    Table,
    Csv,
}

pub fn run(mut args: Args) -> Result<Status> {
    args.diagram.engine.kind = args.diagram.engine.kind.without_pauses();
    let Loaded { document, options, mut runtime, mut warnings, .. } = args.diagram.load()?;
    warnings.0.retain(|warning| warning.code != Code::Unused);
    console::diagnose(&warnings);
    if args.map {
        return print_map(&runtime, args.format);
    }
    let until = args.length.condition(&mut runtime)?;
    until.into_iter().for_each(|node| runtime.observe(node));
    let mut rows = args.inputs.as_deref().map(|path| read_rows(path, &runtime)).transpose()?.unwrap_or_default();
    let address = args.link.modbus.unwrap_or(DEFAULT_ADDRESS);
    let (mut modbus, warnings) = Modbus::bind(address, args.link.word_order, &mut runtime)?;
    console::diagnose(&warnings);
    let retain = args.retain.as_deref().map(|path| restore(path, &mut runtime)).transpose()?;
    let subject = Subject { name: args.diagram.diagram.clone(), document, options, table: args.inputs.clone() };
    let mut record = args.link.start_record(&subject, &runtime, retain.as_ref())?;
    let mut saver = retain.map(|file| Saver::start(file, &runtime, console::diagnose));

    let interrupt = Interrupt::default();
    interrupt.listen();
    let cycle = runtime.netlist().cycle;
    let last = args.length.limit(cycle).unwrap_or(u64::MAX);
    let (mut clock, mut has_stopped) = (Timekeeper::new(cycle, console::diagnose), false);
    while runtime.scan_number() < last && !has_stopped && clock.wait(&interrupt) {
        let row = rows.pop_front_if(|row| row.scan <= runtime.scan_number() + 1).unwrap_or_default();
        for (input, cell, value) in row.inputs.into_iter().chain(modbus.take_writes()) {
            runtime.set_input(input, cell, value);
        }
        has_stopped = runtime.run(1, until);
        record.iter_mut().for_each(|record| record.add(&runtime));
        if (has_stopped && !runtime.violations().is_empty()) || record.as_ref().is_some_and(|it| it.has_failed()) {
            break;
        }
        modbus.publish(&runtime);
        if runtime.scan_number() == 1 {
            console::print(format_args!("listening on {}\n", modbus.address))?;
        }
        saver.iter_mut().for_each(|saver| saver.offer(&runtime, Instant::now()));
        clock.scanned();
    }

    let violations = runtime.violations();
    violations.iter().for_each(|violation| console::report(printable(&violation.to_string())));
    let missed = args.length.until.filter(|_| !has_stopped && runtime.scan_number() == last);
    if let Some(until) = &missed {
        console::report(format_args!("--until `{}` did not hold within {last} scans", printable(until)));
    }
    console::report(clock.summary(runtime.scan_number()));
    let recorded = record.map_or(Ok(()), |record| record.finish());
    saver.map_or(Ok(()), |saver| saver.finish().save(&runtime)).and(recorded)?;
    Ok(if violations.is_empty() && missed.is_none() { Status::Success } else { Status::Failed })
}

fn print_map(runtime: &Runtime, format: MapFormat) -> Result<Status> {
    let (map, warnings) = Map::new(runtime.netlist());
    console::diagnose(&warnings);
    console::print(match format {
        MapFormat::Table => map.table(),
        MapFormat::Csv => map.csv(),
    })?;
    Ok(Status::Success)
}

/// All at once, so that no scan waits for the table.
fn read_rows(path: &Path, runtime: &Runtime) -> Result<VecDeque<Row>> {
    let (netlist, outputs) = (runtime.netlist(), OutputColumns::PassOver);
    let mut table = match path == Path::new("-") {
        true => InputTable::from_reader("standard input", std::io::stdin(), netlist, outputs)?,
        false => InputTable::open(path, netlist, outputs)?,
    };
    let mut rows = VecDeque::new();
    while let Some(row) = table.next_row()? {
        rows.push_back(row.clone());
    }
    console::diagnose(&table.take_warnings());
    Ok(rows)
}
