//! Netlist to IEC 61131-3 Structured Text that gives the same trace.
//!
//! 1. [`plan`] decides what each unit calls and keeps in variables, and puts its work in order.
//! 2. [`write`] turns a plan into declarations and statements, with [`st`] for each operation.
//! 3. [`text`] or [`plcopen`] saves the units.

mod plan;
mod plcopen;
mod st;
#[cfg(test)]
mod tests;
mod text;
mod write;

use rustc_hash::FxHashSet;

use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::iec::model::Dialect;
use crate::netlist::Netlist;
use crate::value::{Type, Value};
use plan::Design;
use st::{Enumeration, Library, Unit, UnitKind};
use write::Export;

pub struct StProject {
    /// Says what it was exported from, and for which dialect.
    origin: String,
    dialect: Dialect,
    cycle: i64,
    enumerations: Vec<Enumeration>,
    /// Each after those that it uses, so the program is last.
    units: Vec<Unit>,
    pub warnings: Diagnostics,
}

impl StProject {
    /// The inputs start at the netlist's `init`.
    pub fn new(netlist: Netlist, file: &str, dialect: Dialect, seed: u64) -> StProject {
        let (design, library) = (Design::new(netlist), Library::new(dialect));
        let warnings = lost_times(&design.netlist, &library);
        let mut export = Export { design: &design, seed, library, warnings };
        let program = export.program();
        let Library { enumerations, mut units, .. } = export.library;
        units.push(program);
        drop_unused_functions(&mut units);
        let origin = format!("Exported by scanloop for {dialect}, from {file}.");
        StProject { origin, dialect, cycle: design.netlist.cycle, enumerations, units, warnings: export.warnings }
    }

    pub fn structured_text(&self) -> String {
        text::write(self)
    }

    pub fn plcopen_xml(&self) -> String {
        plcopen::write(self)
    }

    fn program(&self) -> &Unit {
        self.units.last().expect("a project has its program")
    }
}

/// A function is added as soon as an expression names it, and that may later be folded away.
fn drop_unused_functions(units: &mut Vec<Unit>) {
    let mut called: FxHashSet<String> = FxHashSet::default();
    for place in (0..units.len()).rev() {
        if matches!(units[place].kind, UnitKind::Function(_)) && !called.contains(&units[place].name) {
            units.remove(place);
        } else {
            called.extend(write::words(&units[place].body).into_iter().map(String::from));
        }
    }
}

/// Warns of the first duration in a diagram that the target's TIME cannot hold.
fn lost_times(netlist: &Netlist, library: &Library) -> Diagnostics {
    let constants = netlist.nodes.ids().filter_map(|node| netlist.constant(node));
    let inputs = netlist.inputs.iter().flat_map(|input| {
        let ty = netlist.nodes[netlist.source(input.signal)].ty;
        input.init.iter().map(move |bits| Value::new(ty, bits))
    });
    let mut times = [Value::time(netlist.cycle)]
        .into_iter()
        .chain(inputs)
        .chain(constants)
        .filter(|value| value.ty() == Type::Time);
    let Some(lost) = times.find(|time| !library.holds_time(time.as_integer() as i64)) else {
        return Diagnostics::default();
    };
    let held = if library.dialect == Dialect::Codesys {
        "whole milliseconds from 0 to 49 days"
    } else {
        "whole microseconds up to 68 years"
    };
    Diagnostic::new(Code::NotExported, format!("a TIME in `{}` cannot hold {lost}", library.dialect))
        .note(format!("the task's interval and the program's inputs and outputs are {held}"))
        .note("inside the program, durations are worked out exactly, in nanoseconds")
        .into()
}
