//! How large a grid's cells are drawn, and where each stands.

use super::GridView;
use super::fields::Field;
use super::links::Link;
use crate::netlist::{NodeId, NodeKind};
use crate::tui::diagram::brief::{self, width};
use crate::tui::diagram::live::Live;
use crate::tui::diagram::page::Area;
use crate::value::{Shape, Type};

/// The fields that a cell shows if the grid has to scroll anyway.
const FEW_LINES: i32 = 4;
const MAX_LANES: usize = 4;

pub struct Plan {
    /// The pane that it was made for.
    pub pane: (i32, i32),
    shape: Shape,
    /// Cells side by side; a 1-D grid is folded.
    pub cols: i32,
    /// The rows inside a cell, one for each field that shows.
    pub lines: i32,
    pub cell_width: i32,
    /// Between two cells, across and down.
    pub gap: (i32, i32),
    /// Whether there is a gap round the edge too, for wires that wrap.
    margin: bool,
    /// The signals that cells read of each other, each with the line that its wires take.
    pub lanes: Vec<(NodeId, i32)>,
    /// The columns of a value on a wire.
    pub digits: i32,
}

impl Plan {
    /// The roomiest way to show the whole grid in the pane, or if there is none, a good one to scroll.
    /// `links` are some cells with a link that each has.
    pub fn new(live: &Live, view: &GridView, links: &[(usize, Link)], pane: (i32, i32)) -> Plan {
        let shape = view.shape;
        let mut signals: Vec<NodeId> = links.iter().map(|(_, link)| link.signal).collect();
        signals.sort_unstable();
        signals.dedup();
        signals.truncate(MAX_LANES);
        let digits = signals.iter().map(|&signal| wire_digits(live, view, signal)).max().unwrap_or(0);
        let wraps = |&(place, link): &(usize, Link)| {
            let (a, b) = (shape.row_col(place), shape.row_col(link.from));
            !shape.two_d || a.0.abs_diff(b.0).max(a.1.abs_diff(b.1)) > 1
        };
        let near: Vec<_> = links.iter().filter(|(place, link)| direction(shape, *place, link.from).is_some()).collect();
        let margin = near.iter().copied().any(wraps);
        let widths: Vec<i32> = view.fields.iter().map(|field| line_width(live, view, field)).collect();
        let title = width(&shape.subscript(shape.cells() - 1));
        let plan = |lines: i32, gap: (i32, i32)| {
            let cell_width = 2 + widths.iter().copied().take(lines as usize).fold(title, i32::max);
            let mut plan = Plan {
                pane,
                shape,
                cols: shape.cols as i32,
                lines,
                cell_width,
                gap,
                margin,
                lanes: Vec::new(),
                digits,
            };
            if !shape.two_d {
                plan.cols = ((pane.0 - 2 * plan.origin().0 + gap.0) / plan.pitch().0).clamp(1, plan.cols);
            }
            plan
        };
        let (roomy, tight) = if near.is_empty() { (1, 0) } else { (2 * digits + 3, 3) };
        let down = i32::from(!near.is_empty() && shape.two_d);
        let all = (widths.len() as i32).max(1);
        let gaps = [(roomy, down), (tight, down), (roomy, 0), (tight, 0)];
        let mut candidates = gaps.into_iter().flat_map(|gap| (1..=all).rev().map(move |lines| plan(lines, gap)));
        let whole = candidates.find(|plan| plan.size().0 <= pane.0 && plan.size().1 <= pane.1);
        let chosen = whole.unwrap_or_else(|| plan(all.min(FEW_LINES).min((pane.1 + 1) / 3 - 2 - down).max(1), gaps[0]));
        Plan { lanes: lanes(live, &view.fields, signals, chosen.lines), ..chosen }
    }

    /// Whether a level wire has room for a value each way.
    pub fn has_room_for_values(&self) -> bool {
        self.gap.0 >= 2 * self.digits + 3
    }

    /// From one cell to the next, across and down.
    pub fn pitch(&self) -> (i32, i32) {
        (self.cell_width + self.gap.0, self.lines + 2 + self.gap.1)
    }

    pub fn size(&self) -> (i32, i32) {
        let ((across, down), (left, top)) = (self.pitch(), self.origin());
        (self.cols * across - self.gap.0 + 2 * left, self.rows() * down - self.gap.1 + 2 * top)
    }

    pub fn area(&self, place: usize) -> Area {
        let ((across, down), (left, top)) = (self.pitch(), self.origin());
        let (x, y) = (left + place as i32 % self.cols * across, top + place as i32 / self.cols * down);
        Area { xs: x..x + self.cell_width, ys: y..y + self.lines + 2 }
    }

    pub fn place_at(&self, x: i32, y: i32) -> Option<usize> {
        self.places_in(&Area { xs: x..x + 1, ys: y..y + 1 }).find(|&place| self.area(place).contains(x, y))
    }

    /// The cells that are in an area or border on it.
    pub fn places_in(&self, Area { xs, ys }: &Area) -> impl Iterator<Item = usize> + use<> {
        let ((across, down), stride, cells) = (self.pitch(), self.cols, self.shape.cells());
        let cols = (xs.start / across - 1).max(0)..(xs.end / across + 2).min(stride);
        let rows = (ys.start / down - 1).max(0)..(ys.end / down + 2).min(self.rows());
        rows.flat_map(move |row| cols.clone().map(move |col| (row * stride + col) as usize))
            .filter(move |&place| place < cells)
    }

    fn rows(&self) -> i32 {
        self.shape.cells().div_ceil(self.cols as usize) as i32
    }

    fn origin(&self) -> (i32, i32) {
        if self.margin { (self.gap.0, self.gap.1) } else { (0, 0) }
    }
}

/// The way from a cell to another that is next to it, perhaps round the edge of the grid.
pub fn direction(shape: Shape, place: usize, other: usize) -> Option<(i32, i32)> {
    let along = |from: usize, to: usize, length: u32| match to as i64 - from as i64 {
        near @ -1..=1 => Some(near as i32),
        far => (far.abs() == i64::from(length) - 1).then_some(-far.signum() as i32),
    };
    let (from, to) = (shape.row_col(place), shape.row_col(other));
    along(from.1, to.1, shape.cols).zip(along(from.0, to.0, shape.rows))
}

/// A mark, the name, a space and the value.
fn line_width(live: &Live, view: &GridView, field: &Field) -> i32 {
    let values = (0..view.shape.cells().min(64)).map(|place| live.read_at(field.node, view.axis, place).value);
    let digits = values.map(|value| match value.ty() {
        Type::Bool => 1,
        Type::Enum(_) | Type::Real | Type::Lreal | Type::Time => brief::slot(value),
        _ => (brief::slot(value) - 1).max(width(&value.to_string()).min(10)),
    });
    2 + width(&field.name) + if field.is_grid { 4 } else { digits.max().unwrap_or(0) }
}

fn wire_digits(live: &Live, view: &GridView, signal: NodeId) -> i32 {
    let netlist = live.netlist();
    let Some(&axis) = netlist.axes(signal).iter().rfind(|&&axis| netlist.spaces.shape(axis) == view.shape) else {
        return 2;
    };
    match live.read_at(signal, axis, 0) {
        reading if reading.is_bool() => 0,
        reading => (brief::slot(reading.value) - 1).min(4),
    }
}

/// Each signal beside the field that it repeats, or else on a line that is free.
fn lanes(live: &Live, fields: &[Field], signals: Vec<NodeId>, lines: i32) -> Vec<(NodeId, i32)> {
    let netlist = live.netlist();
    let repeated = |&node: &NodeId| match &netlist.nodes[node].kind {
        &NodeKind::Wire(source, _) => Some(source),
        &NodeKind::Delay(delay) => Some(netlist.delays[delay].input),
        NodeKind::Read(read) => Some(read.source),
        _ => None,
    };
    let field_of = |signal| {
        std::iter::successors(Some(signal), repeated)
            .take(16)
            .find_map(|node| fields.iter().position(|field| field.node == node))
    };
    let mut wishes: Vec<_> =
        signals.into_iter().map(|signal| (field_of(signal).map_or(i32::MAX, |line| line as i32), signal)).collect();
    wishes.sort_unstable();
    let mut lanes: Vec<(NodeId, i32)> = Vec::new();
    for (wish, signal) in wishes {
        let is_free = |line: &i32| *line < lines && lanes.iter().all(|lane| lane.1 != *line);
        lanes.push((signal, std::iter::once(wish).chain(0..lines).find(is_free).unwrap_or(lines - 1)));
    }
    lanes
}
