//! An opened grid: its cells as blocks, with live wires to their neighbours.

mod activity;
mod cursor;
mod fields;
mod forms;
mod links;
mod paint;
mod places;
mod plan;
mod wires;

use std::ops::Range;
use std::rc::Rc;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::brief;
use super::canvas::Canvas;
use super::describe::{self, Description};
use super::live::Live;
use super::scope::bring;
use crate::netlist::{AxisId, BlockId, Netlist, SignalId};
use crate::tui::sketch::Sketch;
use crate::value::Shape;
use activity::Organs;
use fields::Field;
use forms::Forms;
use links::Links;
use places::Places;
use plan::CellsPlan;

/// A longer label is cut.
const MAX_LABEL: i32 = 9;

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
    organs: Organs,
    /// How the panel's board shows this grid, with the places and the widest label that it has had.
    sketch: Option<Sketch>,
    places: Option<Rc<Places>>,
    label_width: i32,
    /// Both are `None` until they are needed.
    forms: Option<Forms>,
    plan: Option<CellsPlan>,
    /// The pane that the plan is for.
    pane: (i32, i32),
    /// Cells show all their fields, even if the grid then has to scroll.
    close_up: bool,
    corner: (i32, i32),
    scrolls_to_cursor: bool,
    /// The user has chosen a cell, so the cursor does not follow what happens.
    pub is_pinned: bool,
    /// The last scan in which it did.
    followed: Option<u64>,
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
        Some(GridView {
            grid,
            axis,
            shape: netlist.spaces.shape(axis),
            fields: fields::of(netlist, grid),
            field: 0,
            links: Links::new(netlist, grid, axis),
            organs: Organs::new(netlist, grid, axis),
            sketch: None,
            places: None,
            label_width: 0,
            forms: None,
            plan: None,
            pane: (0, 0),
            close_up: false,
            corner: (0, 0),
            scrolls_to_cursor: true,
            is_pinned: false,
            followed: None,
        })
    }

    /// Call before each frame.
    pub fn set_sketch(&mut self, sketch: Option<Sketch>) {
        let places = sketch.as_ref().and_then(|sketch| Places::new(sketch.places.as_ref()?));
        let labels = sketch.iter().flat_map(|sketch| &sketch.tokens).map(|token| brief::width(&token.label));
        let label_width = labels.fold(self.label_width, i32::max).min(MAX_LABEL);
        if (places.as_ref(), label_width, sketch.is_some())
            != (self.places.as_deref(), self.label_width, self.sketch.is_some())
        {
            (self.places, self.label_width, self.forms, self.plan) = (places.map(Rc::new), label_width, None, None);
        }
        self.sketch = sketch;
    }

    pub fn set_close_up(&mut self, close_up: bool) {
        (self.close_up, self.plan) = (close_up, None);
    }

    /// The least room for all the cells in each of three forms, from the best.
    pub fn least_sizes(&mut self, live: &Live) -> Option<[(i32, i32); 3]> {
        self.measure(live);
        self.forms.as_ref()?.least_sizes()
    }

    /// The room that the cells take in a pane of that size.
    pub fn size_in(&mut self, live: &Live, pane: (i32, i32)) -> (i32, i32) {
        self.plan_for(live, pane).size()
    }

    pub fn signal(&self) -> Option<SignalId> {
        self.fields.get(self.field).map(|field| field.signal)
    }

    pub fn next_field(&mut self) {
        self.field = (self.field + 1) % self.fields.len().max(1);
    }

    pub fn scroll(&mut self, (columns, rows): (i32, i32)) {
        self.corner = (self.corner.0 + columns, self.corner.1 + rows);
    }

    /// Gives the part of the grid's height that shows, from 0 to 1.
    pub fn draw(&mut self, live: &Live, area: Rect, buffer: &mut Buffer) -> Range<f64> {
        let pane = (i32::from(area.width), i32::from(area.height));
        let kept = self.plan.take().filter(|_| self.pane == pane);
        self.scrolls_to_cursor |= kept.is_none();
        let plan = kept.unwrap_or_else(|| self.plan_for(live, pane));
        self.pane = pane;
        if std::mem::take(&mut self.scrolls_to_cursor) {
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

    fn plan_for(&mut self, live: &Live, pane: (i32, i32)) -> CellsPlan {
        self.measure(live);
        self.forms.as_ref().expect("they have been measured").choose(live, &self.fields, pane, self.close_up)
    }

    fn measure(&mut self, live: &Live) {
        if self.forms.is_some() {
            return;
        }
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
        self.forms = Some(Forms::new(live, self, &links));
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
