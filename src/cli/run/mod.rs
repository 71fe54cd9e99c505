//! `scanloop run`: scans without a screen, and prints the trace.

mod progress;
mod scanning;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ValueEnum;

use rustc_hash::FxHashSet;

use super::diagram::{DiagramArgs, Loaded};
use super::length::LengthArgs;
use super::{Status, console};
use crate::diagnostic::{Code, Diagnostics, Result, printable};
use crate::elaborate::ProbeOptions;
use crate::input_table::{InputTable, TableOptions};
use crate::netlist::Probe;
use crate::output::{OutputFile, refuse_overwriting};
use crate::retain::RetainFile;
use crate::runtime::{Interrupt, Runtime};
use crate::syntax::{Expr, Text};
use crate::testing::{self, Replay};
use crate::trace::{Format, TraceWriter};
use scanning::{End, Length, Printing, Scanner};

const DEFAULT_UNTIL_LIMIT: u64 = 1_000_000;
const DEFAULT_SCANS: u64 = 20;
/// How long to wait for another run to finish with the retain file.
const RETAIN_PATIENCE: Duration = Duration::from_secs(10);

/// Scan a diagram as fast as possible, and print the trace
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    length: LengthArgs,
    /// Take input values by scan from this table; `-` is standard input
    #[arg(long, value_name = "FILE.csv")]
    inputs: Option<PathBuf>,
    /// Go through the steps and vectors of this test of the file
    #[arg(long, value_name = "NAME")]
    #[arg(conflicts_with_all = ["scans", "duration", "until", "inputs", "retain", "set", "block", "seed"])]
    test: Option<String>,
    /// Pass over this column of the table (repeatable)
    #[arg(long, value_name = "NAME", requires = "inputs")]
    ignore_column: Vec<String>,
    /// Print this signal or expression (repeatable) [default: the outputs]
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    watch: Vec<String>,
    /// The form of the trace [default: by the extension of -o, else table]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
    /// Print only the scans in which a watched value changed
    #[arg(long)]
    changes: bool,
    /// Print only the last scan
    #[arg(long, conflicts_with = "changes")]
    last: bool,
    /// Load retained values from this file if it is there, and save them at the end
    #[arg(long, value_name = "FILE")]
    retain: Option<PathBuf>,
    /// Write the trace to this file
    #[arg(short, long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    output: PathBuf,
    #[command(flatten)]
    diagram: DiagramArgs,
}

pub fn run(args: Args) -> Result<Status> {
    let (Loaded { document, mut runtime, mut warnings, .. }, replay) = args.load()?;
    refuse_overwriting(&args.output, document.paths.iter().chain(&args.inputs).chain(&args.retain))?;
    if let Some(retain) = &args.retain {
        refuse_overwriting(retain, document.paths.iter().chain(&args.inputs))?;
    }
    warnings.0.retain(|warning| warning.code != Code::Unused);
    console::diagnose(&warnings);
    let probes = args.probes(&mut runtime)?;
    if probes.is_empty() {
        console::report("the diagram has no outputs: choose what to print with --watch, or a macro with --block");
    }
    let until = args.length.condition(&mut runtime)?;
    let mut retain = args.retain.as_deref().map(|path| restore(path, &mut runtime)).transpose()?;
    let interrupt = Interrupt::default();
    let table =
        args.inputs.as_deref().map(|path| open_table(path, &args.ignore_column, &runtime, &interrupt)).transpose()?;
    let output = OutputFile::create(&args.output)?;

    interrupt.listen();
    let length = replay.as_ref().map_or(args.length(runtime.netlist().cycle), |test| Length::Scans(test.scans));
    let script = replay.iter().flat_map(|test| test.events.iter().rev().copied()).collect();
    let printing = args.printing();
    let writer = TraceWriter::new(output, args.format(), runtime.netlist(), probes);
    let end = Scanner { runtime: &mut runtime, table, script, until, length, printing, interrupt }.run(writer)?;
    if let Some(retain) = &mut retain {
        retain.save(&runtime)?;
    }
    Ok(match replay.filter(|_| end != End::Interrupted) {
        Some(test) => conclude_test(&test),
        None => args.conclude(end, &mut runtime, document.dialect().is_some()),
    })
}

fn conclude_test(test: &Replay) -> Status {
    test.report.lines().for_each(|line| console::report(printable(line)));
    if test.scans == 0 {
        console::report("the test has no steps or vectors to trace; `scanloop test` runs its search");
    }
    if test.failure.is_some() { Status::Failed } else { Status::Success }
}

impl Args {
    fn load(&self) -> Result<(Loaded, Option<Replay>)> {
        let DiagramArgs { diagram, build, engine, .. } = &self.diagram;
        let Some(name) = &self.test else { return Ok((self.diagram.load()?, None)) };
        let (document, _) = build.find(diagram)?;
        let replay = testing::replay_script(&document, name, super::test::settings(*engine))?;
        let (netlist, warnings) = document.netlist(&replay.options)?;
        let (runtime, options) = (Runtime::new(netlist, replay.seed, engine.kind), replay.options.clone());
        Ok((Loaded { document, options, runtime, inputs: Vec::new(), warnings }, Some(replay)))
    }

    fn probes(&self, runtime: &mut Runtime) -> Result<Vec<Probe>> {
        if self.watch.is_empty() {
            return Ok(runtime.netlist().outputs());
        }
        let (mut probes, mut errors) = (Vec::<Probe>::new(), Diagnostics::default());
        let parts = |text: &String| runtime.netlist().parts(text).unwrap_or_else(|| vec![text.clone()]);
        let (texts, mut labels) = (self.watch.iter().flat_map(parts).collect::<Vec<_>>(), FxHashSet::default());
        for text in &texts {
            match compile(runtime, Text::standalone("--watch", text)) {
                Ok(mut probe) => {
                    probe.label = probe.label.split_whitespace().collect::<Vec<_>>().join(" ");
                    if labels.insert(probe.label.clone()) {
                        probes.push(probe);
                    }
                }
                Err(found) => errors.append(found),
            }
        }
        if errors.has_errors() { Err(errors) } else { Ok(probes) }
    }

    fn format(&self) -> Format {
        let by_extension = || Format::from_str(self.output.extension()?.to_str()?, true).ok();
        self.format.or_else(by_extension).unwrap_or(Format::Table)
    }

    fn length(&self, cycle: i64) -> Length {
        match self.length.limit(cycle) {
            Some(scans) => Length::Scans(scans),
            None if self.length.until.is_some() => Length::Scans(DEFAULT_UNTIL_LIMIT),
            None => Length::ToLastRow { or_else: DEFAULT_SCANS },
        }
    }

    fn printing(&self) -> Printing {
        match (self.changes, self.last) {
            (true, _) => Printing::Changes,
            (_, true) => Printing::Last,
            _ => Printing::All,
        }
    }

    /// The rules of a PLC program judge an index, whose value `shows_values` adds.
    fn conclude(&self, end: End, runtime: &mut Runtime, shows_values: bool) -> Status {
        let scan = runtime.scan_number();
        let violations = runtime.violations();
        for violation in &violations {
            let index = shows_values.then(|| judged_index(runtime, violation.rule)).flatten();
            let index = index.map(|index| format!(": it is {index}")).unwrap_or_default();
            console::report(printable(&format!("{violation}{index}")));
        }
        match (end, &self.length.until) {
            _ if !violations.is_empty() => Status::Failed,
            (End::Interrupted, _) => {
                console::report(format_args!("interrupted after scan {scan}"));
                Status::Interrupted
            }
            (End::Length, Some(until)) => {
                console::report(format_args!("--until `{}` did not hold within {scan} scans", printable(until)));
                Status::Failed
            }
            _ => Status::Success,
        }
    }
}

/// The value that a rule such as `k >= 1 AND k <= 3` judges.
fn judged_index(runtime: &mut Runtime, rule: usize) -> Option<String> {
    let rule = &runtime.netlist().rules[rule];
    let (index, _) = rule.expr.text.value.split_once(" >= ").filter(|_| rule.label.text.contains("the index of"))?;
    let index = Text::standalone("always", index);
    let probe = compile(runtime, index).ok()?;
    runtime.values(&probe).next().map(|value| value.to_string())
}

fn compile(runtime: &mut Runtime, text: Text) -> Result<Probe> {
    runtime.probe(&Expr::parse(text)?, &ProbeOptions::default())
}

pub fn restore(path: &Path, runtime: &mut Runtime) -> Result<RetainFile> {
    let mut file = RetainFile::open(path, RETAIN_PATIENCE)?;
    file.require_ownership()?;
    console::diagnose(&file.restore(runtime)?);
    Ok(file)
}

fn open_table(path: &Path, ignored: &[String], runtime: &Runtime, interrupt: &Interrupt) -> Result<InputTable> {
    let (netlist, options) = (runtime.netlist(), TableOptions::for_inputs(ignored));
    if path == Path::new("-") {
        InputTable::from_reader("standard input", interrupt.guard(std::io::stdin()), netlist, options)
    } else if !path.is_file()
        && let Ok(pipe) = std::fs::File::open(path)
    {
        InputTable::from_reader(&path.display().to_string(), interrupt.guard(pipe), netlist, options)
    } else {
        InputTable::open(path, netlist, options)
    }
}
