//! Tree to netlist: names, params, types, macros and grids.

use std::sync::Arc;

use crate::diagnostic::{Diagnostics, Result};
use crate::netlist::{AxisId, Netlist, Probe, Target};
use crate::syntax::{Expr, File, Name, Setting};
use crate::value::{Type, Value};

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

#[derive(Default)]
pub struct ProbeOptions<'a> {
    /// The type to give it; `None` leaves it its own.
    pub ty: Option<Type>,
    /// Compiles it as a pin of a grid on this axis, with `row`, `col` and `index`. A whole grid of
    /// that shape is then taken cell by cell.
    pub grid: Option<AxisId>,
    /// More names, by folded key, which hide the diagram's. Each probe is a single value or was
    /// compiled for the same `grid`, and stands for its value in the cell at hand.
    pub bindings: &'a [(&'a str, &'a Probe)],
}

/// The netlist with its warnings, or every error and warning.
pub fn elaborate(_project: &Project, _options: &Options) -> Result<(Netlist, Diagnostics)> {
    Err(Diagnostics::default())
}

/// Adds an expression to a netlist. Its paths may go into macros and name input pins.
pub fn probe(_netlist: &mut Netlist, _expr: &Expr, _options: &ProbeOptions) -> Result<Probe> {
    Err(Diagnostics::default())
}

/// The signal and cells that a path with constant indices names.
pub fn target(_netlist: &Netlist, _path: &Expr) -> Result<Target> {
    Err(Diagnostics::default())
}

/// A constant for `cells` cells: one value for them all, or a list (of lists) that long. It may
/// use the diagram's params, and an enum's value may go without its type.
pub fn constant(_netlist: &Netlist, _setting: &Setting, _ty: Type, _cells: usize) -> Result<Vec<Value>> {
    Err(Diagnostics::default())
}
