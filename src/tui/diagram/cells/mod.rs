//! An opened grid: its cells as blocks, with live wires to their neighbours.

mod fields;
mod links;
mod paint;
mod plan;
mod wires;

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::describe::{self, Description};
use super::live::Live;
use super::paint::Canvas;
use super::scope::bring;
use crate::netlist::{AxisId, BlockId, Netlist, SignalId};
use crate::value::Shape;
use fields::Field;
use links::Links;
use plan::Plan;

#[derive(Clone, Copy)]
pub enum Grid {
    Block(BlockId),
    /// An input, wire or output.
    Signal(SignalId),
}

pub struct GridView {
    pub grid: Grid,
    pub axis: AxisId,
    pub shape: Shape,
    fields: Vec<Field>,
    /// The field that is selected in the cell at hand.
    field: usize,
    links: Links,
    /// `None` until it is first drawn.
    plan: Option<Plan>,
    corner: (i32, i32),
    /// The cell at hand is yet to be brought into sight.
    follows: bool,
}

impl Grid {
    pub fn name(self, netlist: &Netlist) -> &str {
        match self {
            Grid::Block(block) => &netlist.blocks[block].decl.name.text,
            Grid::Signal(signal) => &netlist.signals[signal].name,
        }
    }
}

impl GridView {
    /// `None` for what is no grid.
    pub fn new(netlist: &Netlist, grid: Grid) -> Option<GridView> {
        let axis = match grid {
            Grid::Block(block) => netlist.blocks[block].axis,
            Grid::Signal(signal) => netlist.signals[signal].axis,
        }?;
        let (fields, links) = (fields::of(netlist, grid), Links::new(netlist, grid, axis));
        let shape = netlist.spaces.shape(axis);
        Some(GridView { grid, axis, shape, fields, field: 0, links, plan: None, corner: (0, 0), follows: true })
    }

    pub fn signal(&self) -> Option<SignalId> {
        self.fields.get(self.field).map(|field| field.signal)
    }

    pub fn next_field(&mut self) {
        self.field = (self.field + 1) % self.fields.len().max(1);
    }

    /// The cell that lies in a direction from the one at hand, or at the edge that one itself.
    pub fn step(&mut self, live: &Live, (dx, dy): (i32, i32)) -> usize {
        let (from, stride) =
            (live.cursors.get(self.axis), self.plan.as_ref().map_or(self.shape.cols as i32, |plan| plan.cols));
        let leaves_row = self.shape.two_d && !(0..stride).contains(&(from as i32 % stride + dx));
        self.follows = true;
        let to = from.checked_add_signed((dy * stride + dx) as isize);
        to.filter(|&to| to < self.shape.cells() && !leaves_row).unwrap_or(from)
    }

    /// The cell a pane's height away, or at an end of the grid.
    pub fn leap(&mut self, live: &Live, forward: bool, to_end: bool) -> usize {
        let (from, last) = (live.cursors.get(self.axis), self.shape.cells() - 1);
        let page = self.plan.as_ref().map_or(1, |plan| (plan.pane.1 / plan.pitch().1).max(1) * plan.cols) as usize;
        let by = if to_end { last } else { page };
        self.follows = true;
        if forward { last.min(from + by) } else { from.saturating_sub(by) }
    }

    pub fn scroll(&mut self, (columns, rows): (i32, i32)) {
        self.corner = (self.corner.0 + columns, self.corner.1 + rows);
    }

    /// The cell at a point of the pane. It selects the field on that row.
    pub fn hit(&mut self, x: i32, y: i32) -> Option<usize> {
        let (plan, x, y) = (self.plan.as_ref()?, x + self.corner.0, y + self.corner.1);
        let place = plan.place_at(x, y)?;
        let row = y - plan.area(place).ys.start - 1;
        if (0..plan.lines.min(self.fields.len() as i32)).contains(&row) {
            self.field = row as usize;
        }
        Some(place)
    }

    /// Gives the part of the grid's height that shows, from 0 to 1.
    pub fn draw(&mut self, live: &Live, area: Rect, buffer: &mut Buffer) -> Range<f64> {
        let pane = (i32::from(area.width), i32::from(area.height));
        let kept = self.plan.take().filter(|plan| plan.pane == pane);
        self.follows |= kept.is_none();
        let plan = kept.unwrap_or_else(|| self.plan_for(live, pane));
        if std::mem::take(&mut self.follows) {
            // With its neighbours, if there is room for them.
            let (cell, (across, down)) = (plan.area(live.cursors.get(self.axis)), plan.pitch());
            let around = |start, length, cell: Range<i32>, pitch: i32| {
                bring(bring(start, length, cell.start - pitch..cell.end + pitch), length, cell)
            };
            self.corner =
                (around(self.corner.0, pane.0, cell.xs, across), around(self.corner.1, pane.1, cell.ys, down));
        }
        // A grid that fits stands in the middle.
        let keep = |start: i32, length: i32, all: i32| {
            if all <= length { (all - length) / 2 } else { start.clamp(0, all - length) }
        };
        let (width, height) = plan.size();
        self.corner = (keep(self.corner.0, pane.0, width), keep(self.corner.1, pane.1, height));
        paint::cells(&mut Canvas::new(buffer, area, self.corner), live, self, &plan);
        self.plan = Some(plan);
        f64::from(self.corner.1) / f64::from(height)..f64::from(self.corner.1 + pane.1) / f64::from(height)
    }

    fn plan_for(&mut self, live: &Live, pane: (i32, i32)) -> Plan {
        let Shape { rows, cols, .. } = self.shape;
        let samples = [0, (rows / 2 * cols + cols / 2) as usize, self.shape.cells() - 1, live.cursors.get(self.axis)];
        let mut links = Vec::new();
        for place in samples {
            links.extend(self.links.read_by(live, place).iter().map(|&link| (place, link)));
        }
        // Where cells read each other, the inputs that matter here are those that they do it by.
        if !links.is_empty() && self.fields.len() > 1 {
            self.fields.retain(|field| !field.is_input || links.iter().any(|(_, link)| link.pin == field.node));
            self.field = self.field.min(self.fields.len().saturating_sub(1));
        }
        Plan::new(live, self, &links, pane)
    }

    pub fn describe(&mut self, live: &Live) -> Description {
        let Some(field) = self.fields.get(self.field) else { return Description::default() };
        let (netlist, place) = (live.netlist(), live.cursors.get(self.axis));
        let mut description = describe::signal(live, field.signal, field.is_grid);
        let within = if matches!(self.grid, Grid::Block(_)) { format!(".{}", field.name) } else { String::new() };
        description.summary[0].0 = format!("{}{}{within}", self.grid.name(netlist), self.shape.subscript(place));
        if field.is_delayed {
            description.summary.insert(1, (format!(" {} DELAY", paint::DELAY), live.theme().delayed()));
        }
        let links = self.links.read_by(live, place);
        let reads = links.chunk_by(|a, b| a.signal == b.signal).map(|links| {
            let cells: Vec<String> = links.iter().map(|link| self.shape.subscript(link.from)).collect();
            format!("{} of {}", self.links.name(netlist, links[0].signal), cells.join(" "))
        });
        if let Some(reads) = reads.reduce(|all, next| format!("{all}; {next}")) {
            description.source = format!("reads {reads}");
        }
        description
    }
}
