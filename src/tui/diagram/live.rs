//! The values on the wires, in the scan and the cells that are shown.

use ratatui::style::{Modifier, Style};
use rustc_hash::FxHashMap;

use super::brief;
use super::sheet::Tap;

use super::canvas::{Pen, Weight};
use crate::netlist::{AxisId, Netlist, NodeId};
use crate::tui::pane::View;
use crate::tui::theme::Theme;
use crate::value::{Shape, Type, Value};

/// Twice the rows that a board has.
const MAX_SMALL_SIDE: u32 = 18;

/// The cell at hand in each grid: the one that is open, or was last selected.
pub struct Cursors(FxHashMap<AxisId, usize>);

#[derive(Clone, Copy)]
pub struct Live<'a> {
    pub view: View<'a>,
    pub cursors: &'a Cursors,
    /// FALSE in a drawing for a file, where nothing is selected.
    pub has_cursor: bool,
}

#[derive(Clone, Copy)]
pub struct Reading {
    pub value: Value,
    pub changed: bool,
    pub forced: bool,
}

impl Cursors {
    /// At the first cell; or of a board too large to show, in the middle, where most is likely to happen.
    pub fn new(netlist: &Netlist) -> Cursors {
        let axes =
            netlist.blocks.iter().map(|block| block.axis).chain(netlist.signals.iter().map(|signal| signal.axis));
        let large = axes.flatten().map(|axis| (axis, netlist.spaces.shape(axis))).filter(|&(_, shape)| is_large(shape));
        Cursors(large.map(|(axis, shape)| (axis, (shape.rows / 2 * shape.cols + shape.cols / 2) as usize)).collect())
    }
    pub fn get(&self, axis: AxisId) -> usize {
        self.0.get(&axis).copied().unwrap_or(0)
    }

    pub fn set(&mut self, axis: AxisId, place: usize) {
        self.0.insert(axis, place);
    }

    /// The cell of a node that lies at every cursor.
    pub fn cell(&self, netlist: &Netlist, node: NodeId) -> usize {
        netlist.spaces.cell_at(netlist.nodes[node].space, |axis| self.get(axis))
    }

    /// Like [`Cursors::cell`], but at `place` along `axis`.
    pub fn cell_at(&self, netlist: &Netlist, node: NodeId, axis: AxisId, place: usize) -> usize {
        netlist.spaces.cell_at(netlist.nodes[node].space, |along| if along == axis { place } else { self.get(along) })
    }
}

impl<'a> Live<'a> {
    pub fn netlist(&self) -> &'a Netlist {
        self.view.netlist()
    }

    pub fn theme(&self) -> Theme {
        self.view.theme
    }

    pub fn read(&self, node: NodeId, cell: usize) -> Reading {
        let changed = self.view.changed(node, cell);
        Reading { value: self.view.read(node, cell), changed, forced: self.view.runtime.is_forced(node, cell) }
    }

    pub fn read_at(&self, node: NodeId, axis: AxisId, place: usize) -> Reading {
        self.read(node, self.cursors.cell_at(self.netlist(), node, axis, place))
    }

    /// `None` for a whole grid.
    pub fn tap(&self, tap: Tap) -> Option<Reading> {
        (!tap.whole).then(|| self.read(tap.node, self.cursors.cell(self.netlist(), tap.node)))
    }

    /// A cell of a rule's `broken` within the cells at hand: one in which it is broken, if there is one.
    pub fn rule_cell(&self, rule: usize) -> usize {
        let (netlist, rule) = (self.netlist(), &self.netlist().rules[rule]);
        let enclosing = netlist.scopes[rule.scope].space;
        let count = netlist.cells(rule.broken) / netlist.spaces.cells(enclosing);
        let first = count * netlist.spaces.cell_at(enclosing, |axis| self.cursors.get(axis));
        let is_any_broken = netlist.broken.is_some_and(|broken| self.view.read(broken, 0).is_true());
        let mut cells = (first..first + count).take_while(|_| is_any_broken);
        cells.find(|&cell| self.view.read(rule.broken, cell).is_true()).unwrap_or(first)
    }

    pub fn is_broken(&self, rule: usize) -> bool {
        self.view.read(self.netlist().rules[rule].broken, self.rule_cell(rule)).is_true()
    }

    /// A rule's label, marked as kept or broken.
    pub fn verdict(&self, rule: usize) -> (String, Style) {
        let (mark, style) = self.theme().verdict(self.is_broken(rule));
        (format!("{mark} {}", self.netlist().rules[rule].label), style)
    }

    /// How to draw the wire that carries a tap.
    pub fn pen(&self, tap: Tap) -> Pen {
        match self.tap(tap) {
            Some(reading) => reading.pen(self.theme(), tap.delayed),
            None => {
                let style = if tap.delayed { self.theme().delayed() } else { Style::new() };
                Pen { weight: Weight::Double, dashed: false, style }
            }
        }
    }
}

impl Reading {
    pub fn is_bool(self) -> bool {
        self.value.ty() == Type::Bool
    }

    pub fn is_on(self) -> bool {
        self.is_bool() && self.value.is_true()
    }

    /// How to write the value.
    pub fn style(self, theme: Theme) -> Style {
        match self {
            Reading { forced: true, .. } => theme.forced(),
            Reading { changed: true, .. } => theme.changed(),
            _ => theme.value(self.value),
        }
    }

    /// As one of many side by side: a BOOL is a dot, and a zero is faint.
    pub fn in_brief(self, theme: Theme, columns: i32) -> (String, Style) {
        let text = match self.is_bool() {
            true => if self.is_on() { "■" } else { "·" }.into(),
            false => brief::value(self.value, columns),
        };
        (text, if self.value.is_true() || self.changed || self.forced { self.style(theme) } else { theme.faint() })
    }

    pub fn pen(self, theme: Theme, delayed: bool) -> Pen {
        let style = match self {
            _ if self.forced || (self.changed && self.is_bool()) => {
                self.style(theme).remove_modifier(Modifier::UNDERLINED)
            }
            _ if self.is_on() => theme.on(),
            _ if delayed => theme.delayed(),
            _ if self.is_bool() => theme.faint(),
            _ => Style::new(),
        };
        Pen { weight: if self.is_on() { Weight::Heavy } else { Weight::Light }, dashed: delayed, style }
    }

    /// What tells a force or an edge without colour.
    pub fn mark(self) -> Option<&'static str> {
        match self {
            Reading { forced: true, .. } => Some("F"),
            Reading { changed: true, .. } if self.is_bool() => Some(if self.is_on() { "↑" } else { "↓" }),
            _ => None,
        }
    }
}

pub fn is_large(shape: Shape) -> bool {
    shape.two_d && shape.rows.max(shape.cols) > MAX_SMALL_SIDE
}
