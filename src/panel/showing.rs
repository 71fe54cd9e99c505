//! Finds the board that shows a grid of the diagram, cell for cell.

use rustc_hash::FxHashSet;

use super::text::Part;
use super::{Board, Panel, WidgetId, WidgetKind};
use crate::netlist::{AxisId, Coordinate, Netlist, NodeId, NodeKind};
use crate::value::Op;

impl Panel {
    /// The first board whose cells read that grid at their own index. One of one row may have more cells after those.
    pub fn board_of(&self, netlist: &Netlist, grid: AxisId) -> Option<(WidgetId, &Board)> {
        let shape = netlist.spaces.shape(grid);
        self.widgets.iter().enumerate().find_map(|(id, widget)| {
            let WidgetKind::Board(board) = &widget.kind else { return None };
            let own = board.cells.shape;
            let fits = own == shape || (!own.two_d && !shape.two_d && own.cols > shape.cols);
            (fits && reads_own_cell(netlist, board, grid)).then_some((id, &**board))
        })
    }

    /// The outermost group that holds nothing but this widget, such as a board's tray; or else the widget.
    pub fn with_surround(&self, widget: WidgetId) -> WidgetId {
        let holder = |&inner: &WidgetId| {
            let holds = |kind: &WidgetKind| matches!(kind, WidgetKind::Group(group) if group.items == [inner]);
            self.widgets.iter().position(|outer| holds(&outer.kind))
        };
        std::iter::successors(Some(widget), holder).last().unwrap_or(widget)
    }
}

fn reads_own_cell(netlist: &Netlist, board: &Board, grid: AxisId) -> bool {
    let mut shown: Vec<_> = board.cells.value.into_iter().chain(board.cells.visible).collect();
    for (when, parts) in board.cells.text.0.iter() {
        shown.extend(*when);
        shown.extend(parts.iter().filter_map(|part| match part {
            Part::Value(value, _) | Part::Entry(_, value, _) => Some(*value),
            _ => None,
        }));
    }
    let (mut pending, mut seen): (Vec<NodeId>, _) = (shown.iter().map(|it| it.node).collect(), FxHashSet::default());
    while let Some(node) = pending.pop() {
        match &netlist.nodes[node].kind {
            _ if netlist.axes(node).contains(&grid) => return true,
            _ if netlist.axes(node).is_empty() || !seen.insert(node) => {}
            NodeKind::Read(read) if is_own_place(netlist, &read.indices) => pending.push(read.source),
            NodeKind::Read(_) | NodeKind::Reduce(..) => {}
            _ => pending.extend(netlist.operands(node)),
        }
    }
    false
}

/// `[index]`, or `[row, col]`.
fn is_own_place(netlist: &Netlist, indices: &[NodeId]) -> bool {
    let coordinate = |mut node: NodeId| loop {
        match netlist.nodes[node].kind {
            NodeKind::Wire(inner, _) | NodeKind::Unary(Op::Convert(_), inner) => node = inner,
            NodeKind::Position(coordinate) => return Some(coordinate),
            _ => return None,
        }
    };
    let coordinates: Vec<_> = indices.iter().map(|&index| coordinate(index)).collect();
    matches!(coordinates[..], [Some(Coordinate::Index)] | [Some(Coordinate::Row), Some(Coordinate::Col)])
}
