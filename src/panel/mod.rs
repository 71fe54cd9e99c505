//! Operator panels as data: widgets bound to a diagram's signals, and what keys and clicks do to them.
//!
//! `compile` turns a `panel:` section into a [`Panel`], which never changes. An [`Operator`] holds all that does, and
//! a [`Look`] reads the panel in one scan. There is no terminal in it.

mod action;
mod board;
mod cells;
mod compile;
mod control;
mod default;
mod look;
mod operator;
mod presence;
mod showing;
mod style;
#[cfg(test)]
mod tests;
mod text;
mod widget;

pub use action::Gesture;
pub use board::{Area, Board, Lattice};
pub use cells::Cells;
pub use control::Control;
pub use look::Look;
pub use operator::{Effect, Event, Kept, Operator};
pub use style::{Figure, FrameStyle, Paint};
pub use text::{Template, show};
pub use widget::{Group, List, Menu, Series, Trend, Widget, WidgetKind};

use crate::netlist::NodeId;
use crate::syntax::GoalDecl;
use crate::value::{Type, Value};
use action::{KeyBinding, Timer};

/// A place in `Panel::widgets`.
pub type WidgetId = usize;

/// Pairs of sizes are across, then down.
pub const ACROSS: usize = 0;
pub const DOWN: usize = 1;

/// A compiled expression.
#[derive(Clone, Copy, Debug)]
pub struct Binding {
    pub node: NodeId,
    pub ty: Type,
    /// Whether it has a value for each cell of a grid.
    per_cell: bool,
}

/// A value that the panel supplies: one of its `values`, or a name that it gives to expressions.
struct PanelVariable {
    name: String,
    node: NodeId,
    init: Value,
    range: Option<[Value; 2]>,
    /// Whether it is kept between runs.
    retain: bool,
}

/// The variables that every panel starts with, as places in [`Panel::variables`].
const ROOM_ACROSS: usize = 0;
const ROOM_DOWN: usize = 1;
const DRAG_START: usize = 2;
const BUILT_IN_VARIABLES: usize = 3;

#[derive(Default)]
pub struct Panel {
    /// Each comes before those inside it, so the first is the whole.
    pub widgets: Vec<Widget>,
    variables: Vec<PanelVariable>,
    /// Each setting's name and first text.
    pub settings: Vec<(String, String)>,
    keys: Vec<KeyBinding>,
    timers: Vec<Timer>,
    bells: Vec<Binding>,
    /// Scans from one action that sets an input to the next.
    gap: u64,
    /// The queue stands still while any of these holds.
    waits: Vec<Binding>,
    /// What `?` says first.
    pub help: Option<Template>,
    /// While this holds, a run that is left is kept for the next to go on with.
    pub resume: Option<Binding>,
    /// What hints aim for.
    goal: Option<GoalDecl>,
}

impl Panel {
    pub const ROOT: WidgetId = 0;
}
