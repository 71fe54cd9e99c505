//! A signal along one axis, and how a small one is laid out as a board of values.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::tree::{Tree, TreeItem};
use crate::netlist::{AxisId, Netlist, NodeId};
use crate::tui::pane::View;
use crate::tui::theme::{self, put};
use crate::value::{Shape, Type, Value};

/// A grid that needs more lines than this is shown as a picture.
const MAX_BOARD_LINES: usize = 16;
const MAX_VALUE_WIDTH: usize = 9;
/// Cells to a row when a long 1-D grid is shown as a picture.
const FOLD: u32 = 64;

#[derive(Clone, Copy)]
pub struct Grid {
    pub node: NodeId,
    pub axis: AxisId,
    /// The node's cell at place 0 of the axis, and the distance to the next.
    first: usize,
    stride: usize,
    pub shape: Shape,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Board {
    pub per_line: usize,
    pub lines: usize,
    /// Of a value and the space after it.
    pub pitch: usize,
}

impl Grid {
    /// An item's own grid, in the chosen cells of any that enclose it.
    pub fn of(netlist: &Netlist, tree: &Tree, item: TreeItem) -> Option<Grid> {
        let (axis, node) = (item.axis(netlist)?, netlist.signals[item.signal(netlist)?].node);
        let (spaces, space) = (&netlist.spaces, netlist.nodes[node].space);
        let at = |place| spaces.cell_at(space, |along| if along == axis { place } else { tree.place(along) });
        Some(Grid { node, axis, first: at(0), stride: at(1) - at(0), shape: spaces.shape(axis) })
    }

    pub fn cell(self, place: usize) -> usize {
        self.first + place * self.stride
    }

    /// Rows and columns as a picture has them.
    pub fn extent(self) -> (usize, usize) {
        let cols = if self.shape.two_d { self.shape.cols } else { self.shape.cols.min(FOLD) } as usize;
        (self.shape.cells().div_ceil(cols), cols)
    }

    pub fn text(self, view: &View, place: usize) -> String {
        cell_text(view.read(self.node, self.cell(place)))
    }

    pub fn pitch(self, view: &View, places: impl Iterator<Item = usize>) -> usize {
        places.map(|place| theme::width(&self.text(view, place))).max().unwrap_or(1).min(MAX_VALUE_WIDTH) + 1
    }

    /// `None` if it does not fit as a board. The pitch never shrinks below `least_pitch`, so that a board keeps still.
    pub fn board(self, view: &View, width: usize, least_pitch: usize) -> Option<Board> {
        let cells = self.shape.cells();
        if cells > MAX_BOARD_LINES * width / 2 {
            return None;
        }
        let pitch = self.pitch(view, 0..cells).max(least_pitch);
        let per_line = if self.shape.two_d { self.shape.cols as usize } else { (width / pitch).clamp(1, 10) };
        let lines = cells.div_ceil(per_line);
        (per_line * pitch <= width && lines <= MAX_BOARD_LINES).then_some(Board { per_line, lines, pitch })
    }

    /// Writes a cell's value, aligned right in `slot`.
    pub fn draw_cell(self, view: &View, place: usize, is_chosen: bool, slot: Rect, buffer: &mut Buffer) {
        let text = self.text(view, place);
        let x = slot.right().saturating_sub(theme::width(&text) as u16).max(slot.x);
        let style = view.style(self.node, self.cell(place));
        put(buffer, x, slot.y, slot.right(), &text, style);
        if view.runtime.is_forced(self.node, self.cell(place)) {
            put(buffer, x.saturating_sub(1), slot.y, slot.right(), "F", style);
        }
        if is_chosen {
            buffer.set_style(slot, view.theme.selected(view.focused));
        }
    }
}

fn cell_text(value: Value) -> String {
    match value.ty() {
        Type::Bool => if value.is_true() { "█" } else { "·" }.into(),
        _ => theme::brief(value),
    }
}
