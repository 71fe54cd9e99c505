//! The rules of the language, each shown on a small diagram.

mod errors;
mod expressions;
mod forms;
mod grids;
mod machines;
mod macros;
mod paths;
mod probes;
mod slips;
mod state;
mod wiring;

use crate::diagnostic::{Code, Diagnostics};
use crate::engine::EngineKind;
use crate::load::Document;
use crate::netlist::{Netlist, Probe};
use crate::runtime::Runtime;
use crate::syntax::{Expr, Text};

fn load(yaml: &str) -> Result<(Netlist, Diagnostics), Diagnostics> {
    Document::from_text("test.yaml", yaml)?.netlist(&Default::default())
}

fn start(yaml: &str) -> Runtime {
    Runtime::new(load(yaml).unwrap_or_else(|errors| panic!("{errors}")).0, 0, EngineKind::Reference)
}

fn parse(text: &str) -> Expr {
    Expr::parse(Text::standalone("test", text)).unwrap()
}

fn shown(runtime: &Runtime, probe: &Probe) -> String {
    runtime.values(probe).map(|value| value.to_string()).collect::<Vec<_>>().join(" ")
}

/// The first output in each scan, with ` | ` between scans.
fn trace(yaml: &str, scans: usize) -> String {
    let mut runtime = start(yaml);
    let output = runtime.netlist().outputs().remove(0);
    let scan = |_| {
        runtime.scan();
        shown(&runtime, &output)
    };
    (0..scans).map(scan).collect::<Vec<_>>().join(" | ")
}

/// The type of the first output, and its cells in scan 1.
fn first(yaml: &str) -> String {
    format!("{} {}", start(yaml).netlist().outputs()[0].ty, trace(yaml, 1))
}

fn found(yaml: &str) -> Diagnostics {
    load(yaml).map_or_else(|errors| errors, |(_, warnings)| warnings)
}

/// The codes of the errors, without warnings.
fn errors(yaml: &str) -> Vec<Code> {
    found(yaml).0.iter().map(|found| found.code).filter(|code| !code.is_warning()).collect()
}
