//! How large a grid's cells are drawn, and where each stands.

use super::GridView;
use super::fields::Field;
use crate::netlist::{NodeId, NodeKind};
use crate::tui::diagram::brief::{self, width};
use crate::tui::diagram::live::Live;
use crate::tui::diagram::page::Area;
use crate::value::Shape;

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
    pub fn new(live: &Live, view: &mut GridView, pane: (i32, i32)) -> Plan {
        let (shape, cols) = (view.shape, view.shape.cols as usize);
        let middle = shape.rows as usize / 2 * cols + cols / 2;
        let samples = [0, middle, shape.cells() - 1, live.cursors.get(view.axis)];
        let links: Vec<_> = samples
            .iter()
            .flat_map(|&place| view.links.read_by(live, place).to_vec().into_iter().map(move |link| (place, link)))
            .collect();
        let mut signals: Vec<NodeId> = links.iter().map(|(_, link)| link.signal).collect();
        signals.sort_unstable();
        signals.dedup();
        signals.truncate(MAX_LANES);
        let digits = signals.iter().map(|&signal| wire_digits(live, view, signal)).max().unwrap_or(0);
        let mut plan = Plan {
            pane,
            shape,
            cols: shape.cols as i32,
            lines: (view.fields.len() as i32).max(1),
            cell_width: cell_width(live, view),
            gap: if signals.is_empty() { (1, 0) } else { (2 * digits + 3, 1) },
            margin: !shape.two_d && !signals.is_empty(),
            lanes: Vec::new(),
            digits,
        };
        plan.margin |= links.iter().any(|(place, link)| {
            let (a, b) = (shape.row_col(*place), shape.row_col(link.from));
            plan.direction(*place, link.from).is_some() && a.0.abs_diff(b.0).max(a.1.abs_diff(b.1)) > 1
        });
        if !shape.two_d {
            let margins = 2 * plan.origin().0;
            plan.cols = ((pane.0 - margins + plan.gap.0) / plan.pitch().0).clamp(1, plan.cols);
        }
        let all = plan.lines;
        let fitting = (1..=all).rev().find(|&lines| plan.height_with(lines) <= pane.1);
        plan.lines = fitting.unwrap_or(all.min(FEW_LINES).min((pane.1 + 1) / 3 - 2 - plan.gap.1).max(1));
        plan.lanes = lanes(live, &view.fields, signals, plan.lines);
        plan
    }

    /// From one cell to the next, across and down.
    pub fn pitch(&self) -> (i32, i32) {
        (self.cell_width + self.gap.0, self.lines + 2 + self.gap.1)
    }

    pub fn size(&self) -> (i32, i32) {
        (self.cols * self.pitch().0 - self.gap.0 + 2 * self.origin().0, self.height_with(self.lines))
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

    /// The way from a cell to another that is next to it, perhaps round the edge of the grid.
    pub fn direction(&self, place: usize, other: usize) -> Option<(i32, i32)> {
        let along = |from: usize, to: usize, length: u32| match to as i64 - from as i64 {
            near @ -1..=1 => Some(near as i32),
            far => (far.abs() == i64::from(length) - 1).then_some(-far.signum() as i32),
        };
        let (from, to) = (self.shape.row_col(place), self.shape.row_col(other));
        along(from.1, to.1, self.shape.cols).zip(along(from.0, to.0, self.shape.rows))
    }

    fn rows(&self) -> i32 {
        self.shape.cells().div_ceil(self.cols as usize) as i32
    }

    fn height_with(&self, lines: i32) -> i32 {
        self.rows() * (lines + 2 + self.gap.1) - self.gap.1 + 2 * self.origin().1
    }

    fn origin(&self) -> (i32, i32) {
        if self.margin { (self.gap.0, i32::from(self.shape.two_d)) } else { (0, 0) }
    }
}

fn cell_width(live: &Live, view: &GridView) -> i32 {
    let line = |field: &Field| {
        let values = (0..view.shape.cells().min(64)).map(|place| live.read_at(field.node, view.axis, place));
        let value = values.map(|reading| if reading.is_bool() { 1 } else { brief::slot(reading.value) - 1 }).max();
        1 + width(&field.name) + 1 + value.unwrap_or(0).max(2)
    };
    let title = width(&view.shape.subscript(view.shape.cells() - 1));
    2 + view.fields.iter().map(line).fold(title, i32::max)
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
