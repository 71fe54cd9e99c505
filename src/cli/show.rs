//! `scanloop show`: the description, pins and source of a block or a diagram.

use std::path::PathBuf;
use std::sync::Arc;

use super::diagram::{BuildArgs, chosen_macro};
use super::{Status, console, text};
use crate::diagnostic::{Code, Diagnostic, Result, Span, did_you_mean, printable};
use crate::engine::EngineKind;
use crate::load::{Document, bundled};
use crate::netlist::{Netlist, SignalDecl, SignalId};
use crate::syntax::{Macro, Setting};
use crate::value::Function;

const DELAY: &str = "\
DELAY

The one block with state of its own. Every loop of wires passes through one.

Params
  SCANS  = 1  How many scans the value is delayed.

Inputs
  IN    Stored at the end of each scan.
  INIT  What OUT is until IN has been stored SCANS times. Zero if it is left unwired.
  EN    While it is FALSE, nothing is stored.

Outputs
  OUT  What IN was SCANS scans ago.
";

const STATES: &str = "\
STATES

A state machine. It changes in the scan after a way's condition held.

Keys
  of      The enum whose values are its states.
  INIT    The first state: a constant. By default it is the enum's first value.
  states  Each state's ways out: {target: condition}, or a list of those in order of priority.
  any     Ways out of every state, which beat a state's own.
  RUN     While it is FALSE, only `any` applies, and T stands still.

Outputs
  OUT      The state, which the block's name alone also gives.
  T        The time in this state: 0s in its first scan.
  ENTERED  TRUE in a state's first scan.
  NEXT     The state of the next scan.
";

/// Describe a library block or a diagram: its pins and its source
#[derive(clap::Args)]
pub struct Args {
    /// A name from `scanloop list`, or a diagram file
    name: PathBuf,
    /// Print the source alone
    #[arg(long)]
    source: bool,
    #[command(flatten)]
    build: BuildArgs,
}

pub fn run(args: Args) -> Result<Status> {
    let name = args.name.to_string_lossy();
    let (document, block) = match args.build.find(&args.name) {
        Ok(opened) => opened,
        Err(errors) if args.name.exists() => return Err(errors),
        Err(_) => return console::print(built_in(&name)?).map(|()| Status::Success),
    };
    let runtime = args.build.build(document.clone(), block.clone(), 0, EngineKind::Reference)?.runtime;
    let declared = chosen_macro(&document, block.as_ref()).expect("the block has been built");
    let source = if block.is_some() { macro_source(&document, declared) } else { document.file().source.text.clone() };
    // Tabs and line ends are the only control characters that a source needs.
    let lines = source.lines().map(|line| line.split('\t').map(printable).collect::<Vec<_>>().join("\t") + "\n");
    let source: String = lines.collect();
    if args.source {
        console::print(source)?;
    } else {
        let file = printable(&declared.name.span.source.name);
        console::print(format_args!("{}\nSource, from {file}\n\n{source}", describe(runtime.netlist())))?;
    }
    Ok(Status::Success)
}

/// What the language itself provides.
fn built_in(name: &str) -> Result<String> {
    if name.eq_ignore_ascii_case("DELAY") {
        return Ok(DELAY.into());
    }
    if name.eq_ignore_ascii_case("STATES") {
        return Ok(STATES.into());
    }
    if let Some(function) = Function::named(name) {
        let (pins, extensible) = function.pins();
        let pins = pins.join(", ") + if extensible { ", ..." } else { "" };
        return Ok(format!(
            "{function}({pins})\n\nA function of the language. Placed as a block, its output is OUT.\n"
        ));
    }
    let blocks = bundled::library()?.iter().flat_map(|unit| &unit.file.macros).map(|block| &*block.name.text);
    let guess = did_you_mean(name, bundled::diagrams().map(|diagram| diagram.name()).chain(blocks));
    let error = Diagnostic::new(Code::Usage, format!("`{name}` is no block, bundled diagram or file"));
    Err(error.help("`scanloop list` shows the names").maybe_help(guess).into())
}

fn describe(netlist: &Netlist) -> String {
    let root = netlist.root();
    let declared = &root.definition.decl;
    let mut text = format!("{}\n", printable(netlist.name()));
    text.extend(declared.about.iter().map(|about| format!("\n{}", text::paragraph(about))));
    let params = declared.params.iter().map(|param| {
        let value = param.map.as_ref().map_or_else(|| default(&param.value), |map| format!("= a map of {}", map.shape));
        let range = param.range.as_ref().map(|[low, high]| format!("{} to {}", low.text.value, high.text.value));
        [param.name.to_string(), range.unwrap_or_default(), value, param.about.as_deref().unwrap_or("").into()]
    });
    let sections: [(&str, Vec<[String; 4]>); 3] = [
        ("Params", params.collect()),
        ("Inputs", root.inputs().map(|signal| pin(netlist, signal)).collect()),
        ("Outputs", root.outputs().map(|signal| pin(netlist, signal)).collect()),
    ];
    for (heading, rows) in sections.iter().filter(|(_, rows)| !rows.is_empty()) {
        text += &format!("\n{heading}\n{}", text::columns(rows));
    }
    text
}

fn pin(netlist: &Netlist, id: SignalId) -> [String; 4] {
    let (signal, probe) = (&netlist.signals[id], netlist.top_level_probe(id));
    let mut ty = probe.ty.to_string();
    ty.extend(probe.shape.map(|shape| format!("[{shape}]")));
    ty.extend(signal.unit().map(|unit| format!(", {unit}")));
    let init = match &signal.decl {
        SignalDecl::Input(input) => {
            ty.extend(netlist.input_of(id).filter(|&input| netlist.inputs[input].pulse).map(|_| ", pulse"));
            input.init.as_ref().map(default)
        }
        _ => None,
    };
    [probe.label, ty, init.unwrap_or_default(), signal.about().unwrap_or("").into()]
}

fn default(setting: &Setting) -> String {
    const MAX_LENGTH: usize = 24;
    let lines = text::wrap(setting.span().text(), MAX_LENGTH);
    format!("= {}{}", lines.first().map_or("", String::as_str), if lines.len() > 1 { " ..." } else { "" })
}

/// A macro's lines. One that merges another with `<<` comes after the lines of that one.
fn macro_source(document: &Document, declared: &Macro) -> String {
    let mut files = document.project.units.iter().map(|unit| &unit.file);
    let Some(file) = files.find(|file| Arc::ptr_eq(&file.source, &declared.name.span.source)) else {
        return entry_lines(&declared.name.span);
    };
    if std::ptr::eq(&*file.diagram, declared) {
        return file.source.text.clone();
    }
    let body = |block: &Macro| block.outputs.first().map(|output| output.name.span.range());
    let first = file.macros.iter().find(|block| body(block).is_some() && body(block) == body(declared));
    let merged = first.filter(|first| first.name.key != declared.name.key);
    merged.map(|first| entry_lines(&first.name.span)).unwrap_or_default() + &entry_lines(&declared.name.span)
}

/// The line of a YAML key, and those below that are indented further.
fn entry_lines(key: &Span) -> String {
    let text = &key.source.text;
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut lines = text[text[..key.range().start].rfind('\n').map_or(0, |end| end + 1)..].lines();
    let first = lines.next().unwrap_or_default();
    let inner = lines.take_while(|line| line.trim().is_empty() || indent(line) > indent(first));
    inner.fold(first.to_owned(), |entry, line| entry + "\n" + line).trim_end().to_owned() + "\n"
}
