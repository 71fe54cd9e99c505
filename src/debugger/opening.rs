//! The first screen: what a diagram's `view` asks for, or else where the action is likely to be.

use std::sync::Arc;

use super::Level;
use super::execute::{MAX_LISTED_CELLS, whole_grid};
use crate::diagnostic::{Diagnostics, Result};
use crate::elaborate::ProbeOptions;
use crate::load::Document;
use crate::netlist::Probe;
use crate::runtime::Runtime;
use crate::syntax::Expr;
use crate::value::Type;

pub struct Opening {
    pub level: Level,
    /// One BOOL. Scans run until it holds.
    pub after: Option<Probe>,
    pub waves: Vec<Arc<Expr>>,
}

impl Opening {
    /// A `view` is about its file's own diagram, and so counts for nothing under `--block`.
    pub fn of(document: &Document, runtime: &mut Runtime) -> Result<Opening> {
        let (file, netlist) = (document.file(), runtime.netlist());
        let mut opening = Opening { level: Level::main(netlist), after: None, waves: Vec::new() };
        if !Arc::ptr_eq(&file.diagram, &netlist.root().definition.decl) {
            return Ok(opening);
        }
        let mut found = Diagnostics::default();
        if let Some(path) = &file.view.open {
            opening.level = Level::named(netlist, path).map_err(|errors| found.append(errors)).unwrap_or_default();
        }
        let mut compile = |expr: &Expr, ty, max_cells| {
            let errors = match runtime.probe(expr, &ProbeOptions { ty, ..ProbeOptions::default() }) {
                Ok(probe) if probe.cells() <= max_cells => return Some(probe),
                Ok(probe) => whole_grid(&probe).at(&expr.text.span).into(),
                Err(errors) => errors,
            };
            found.append(errors);
            None
        };
        opening.after = file.view.after.as_ref().and_then(|condition| compile(condition, Some(Type::Bool), 1));
        opening
            .waves
            .extend(file.view.waves.iter().filter(|it| compile(it, None, MAX_LISTED_CELLS).is_some()).cloned());
        if found.has_errors() { Err(found) } else { Ok(opening) }
    }
}
