//! Tree to netlist: names, params, types, macros and grids.
//!
//! The `catalogue` lists every macro, and `size` refuses what would expand too far. Then each
//! `scope` is built in turn: its `params`, its signals and blocks (`declare`), their types (`infer`)
//! and their wires (`connect`). Last come the limits, the order and the loops (`finish`).

mod addresses;
mod border;
mod catalogue;
mod connect;
mod declare;
mod elaborator;
mod expr;
mod finish;
mod infer;
mod lists;
mod names;
mod params;
mod pins;
mod place;
mod probe;
mod settings;
mod size;
mod states;
mod tables;
mod type_kind;
mod unused;
mod workspace;

#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use expr::{Primitives, Values};
pub use probe::{ProbeOptions, constant, probe, target};

use crate::diagnostic::{Diagnostics, Result};
use crate::netlist::Netlist;
use crate::syntax::{File, Name, Setting};
use crate::value::literal::MILLISECOND;
use catalogue::Catalogue;
use elaborator::Elaborator;

const DEFAULT_CYCLE: i64 = 10 * MILLISECOND;

/// A diagram's file with all that it needs.
#[derive(Clone)]
pub struct Project {
    /// The diagram's own file is the first.
    pub units: Vec<Unit>,
}

#[derive(Clone)]
pub struct Unit {
    pub file: Arc<File>,
    /// The block type that the file's diagram is to those who use it: `TANK_CONTROL`.
    pub type_name: String,
    /// The files under its `use`, as places in [`Project::units`].
    pub uses: Vec<usize>,
    /// Part of the built-in library, whose macros and enums every other file sees.
    pub in_library: bool,
}

#[derive(Clone, Default)]
pub struct Options {
    /// A macro to run as the diagram.
    pub block: Option<Name>,
    /// Values for params of whatever is run.
    pub params: Vec<(Name, Setting)>,
}

/// The netlist with its warnings, or every error and warning.
pub fn elaborate(project: &Project, options: &Options) -> Result<(Netlist, Diagnostics)> {
    let mut found = Diagnostics::default();
    let netlist = build(project, options, &mut found).map_err(|fatal| found.append(fatal));
    // Sources keep the order in which they first came up, so the diagram's own file tends to lead.
    let mut sources = Vec::new();
    found.0.sort_by_cached_key(|diagnostic| {
        let span = diagnostic.span.as_ref()?;
        let known = sources.iter().position(|source| Arc::ptr_eq(source, &span.source));
        let source = known.unwrap_or_else(|| {
            sources.push(Arc::clone(&span.source));
            sources.len() - 1
        });
        Some((source, span.range().start))
    });
    match netlist {
        Ok(netlist) if !found.has_errors() => Ok((netlist, found)),
        _ => Err(found),
    }
}

fn build(project: &Project, options: &Options, found: &mut Diagnostics) -> Result<Netlist> {
    let file = &project.units[0].file;
    let catalogue = Catalogue::new(project, found);
    let top = catalogue.top(options.block.as_ref())?;
    let sizes = size::measure(&catalogue)?;
    let name = |number: usize| &catalogue.entries[number].definition.decl.name.span;
    size::check_memory(sizes[top], name(top))?;
    let mut elaborator = Elaborator::new(&catalogue, file.cycle.as_ref().map_or(DEFAULT_CYCLE, |(cycle, _)| *cycle));
    let netlist = elaborator.diagram(top, &options.params, found);
    if !found.has_errors() {
        addresses::check(&netlist, found);
    }
    if options.block.is_some() {
        return Ok(netlist);
    }
    // Macros that are never placed are checked too. The larger go first, as they place the smaller.
    let mut unplaced: Vec<usize> = catalogue.own_macros().collect();
    unplaced.sort_by_key(|&number| std::cmp::Reverse(sizes[number]));
    let mut total = sizes[top];
    for number in unplaced {
        if !elaborator.has_built(number) && !elaborator.workspace.halted {
            total += sizes[number];
            size::check(total, name(number))?;
            size::check_memory(sizes[number], name(number))?;
            elaborator.diagram(number, &[], found);
        }
    }
    // What looks unread is often just the other end of an error.
    if !found.has_errors() {
        unused::warn(file, &catalogue, found);
    }
    Ok(netlist)
}
