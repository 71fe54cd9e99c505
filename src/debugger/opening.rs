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
        let _ = document;
        Ok(Opening { level: Level::main(runtime.netlist()), after: None, waves: Vec::new() })
    }
}
