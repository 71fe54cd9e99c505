//! What a pane is, and the read-only view that it draws from.

use std::ops::RangeInclusive;

use crossterm::event::{KeyEvent, MouseEvent};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::action::Action;
use super::selection::Selection;
use super::theme::Theme;
use crate::debugger::Past;
use crate::netlist::{Netlist, NodeId};
use crate::runtime::Runtime;
use crate::value::Value;

/// The scan that is shown.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub runtime: &'a Runtime,
    pub past: &'a Past,
    pub theme: Theme,
    /// Whether the pane has the keys.
    pub focused: bool,
    pub running: bool,
}

/// A key and what it does, in a word or two.
pub type Hint = (String, String);

pub fn hints(list: &[(&str, &str)]) -> Vec<Hint> {
    list.iter().map(|&(key, label)| (key.into(), label.into())).collect()
}

/// The program draws a pane's frame and title, and builds the pane anew after a reload.
pub trait Pane {
    fn title(&self, view: &View) -> String;

    /// For the lower edge of the frame.
    fn footer(&self, _view: &View) -> Option<String> {
        None
    }

    /// `area` is inside the frame, is not empty, and may be 1 x 1.
    fn draw(&mut self, view: &View, area: Rect, buffer: &mut Buffer);

    /// `None` leaves the key to the program. Tab, `?`, `q` and `:` come only while [`Pane::is_typing`].
    fn key(&mut self, view: &View, key: KeyEvent) -> Option<Vec<Action>>;

    /// An event inside the area last drawn, or a drag or release that began there, in screen coordinates.
    fn mouse(&mut self, view: &View, event: MouseEvent) -> Vec<Action>;

    fn selected(&self, _view: &View) -> Option<Selection> {
        None
    }

    /// Brings a signal into sight and selects it.
    fn reveal(&mut self, _view: &View, _selection: Selection) {}

    /// Its own keys, the most useful first, for the bottom line and the help.
    fn hints(&self, _view: &View) -> Vec<Hint> {
        Vec::new()
    }

    /// While TRUE it gets every key but Ctrl-C.
    fn is_typing(&self) -> bool {
        false
    }

    /// The cells whose history it will ask for. Read once, after the pane is built.
    fn trends(&self) -> Vec<(NodeId, usize)> {
        Vec::new()
    }

    /// Called before each scan that is run or stepped, but not for those that a jump replays, so it
    /// must be cheap. What it sets goes into that scan, which has run before if `is_past`.
    fn before_scan(&mut self, _runtime: &Runtime, _is_past: bool, _actions: &mut Vec<Action>) {}

    /// The scan shown has jumped, back or ahead.
    fn jumped(&mut self, _runtime: &Runtime) {}
}

impl<'a> View<'a> {
    pub fn netlist(&self) -> &'a Netlist {
        self.runtime.netlist()
    }

    pub fn read(&self, node: NodeId, cell: usize) -> Value {
        self.runtime.read(node, cell)
    }

    /// The value in the scan before. `None` up to scan 1, and while a very large diagram runs.
    pub fn before(&self, node: NodeId, cell: usize) -> Option<Value> {
        self.past.before(self.runtime, node, cell)
    }

    pub fn changed(&self, node: NodeId, cell: usize) -> bool {
        self.past.changed(self.runtime, node, cell)
    }

    /// How to write a cell's value: as forced, as changed, or plainly.
    pub fn style(&self, node: NodeId, cell: usize) -> Style {
        if self.runtime.is_forced(node, cell) {
            self.theme.forced()
        } else if self.changed(node, cell) {
            self.theme.changed()
        } else {
            self.theme.value(self.read(node, cell))
        }
    }

    /// The least and greatest value over those scans of a cell named by [`Pane::trends`], as
    /// [`Value::as_real`] gives them. `None` where nothing is recorded. Cheap for any range.
    pub fn extremes(&self, node: NodeId, cell: usize, scans: RangeInclusive<u64>) -> Option<(f64, f64)> {
        self.past.samples(node, cell)?.extremes(scans)
    }
}
