//! What happens in a cell in the scan shown, and which of its wires bring that about.

use rustc_hash::FxHashSet;

use super::Grid;
use super::links::CellLink;
use crate::debugger::{copied_from, operand_of};
use crate::netlist::{AxisId, Delay, Netlist, NodeId, NodeKind};
use crate::tui::diagram::live::Live;
use crate::value::{Op, Type, Value};

/// The most outputs and the most `DELAY`s of a cell that are looked at, and the most nodes behind them.
const MAX_WATCHED: usize = 32;
const MAX_STEPS: usize = 2000;
/// A reduction of up to this many cells is a neighbourhood.
const MAX_NEIGHBOURS: usize = 8;

/// A node and one of its cells.
type Place = (NodeId, usize);

/// The parts of a cell in which something can be seen to happen.
pub struct Organs {
    axis: AxisId,
    outputs: Vec<NodeId>,
    delays: Vec<Delay>,
}

/// In the order of how much there is to see.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Eq, Ord)]
pub enum Activity {
    Still,
    /// An output has gone back to zero.
    Settles,
    /// An output has a new value, or a `DELAY` is about to.
    Changes,
    /// It does so because of something that a neighbour sends.
    Reacts,
}

impl Organs {
    pub fn new(netlist: &Netlist, grid: Grid, axis: AxisId) -> Organs {
        let signals = match &grid {
            Grid::Block(block) => &netlist.blocks[*block].outputs[..],
            Grid::Signal(signal) => std::slice::from_ref(signal),
        };
        let is_own = |node: NodeId| netlist.axes(node).last() == Some(&axis);
        let outputs = signals.iter().map(|&signal| netlist.signals[signal].node).filter(|&node| is_own(node));
        let delays = netlist.delays.iter().filter(|delay| delay.scans == 1 && is_own(delay.node));
        Organs {
            axis,
            outputs: outputs.take(MAX_WATCHED).collect(),
            delays: delays.take(MAX_WATCHED).cloned().collect(),
        }
    }

    pub fn has_changed(&self, live: &Live, place: usize) -> bool {
        self.outputs.iter().any(|&node| live.read_at(node, self.axis, place).changed)
    }

    /// With those of the cell's `links` that it reacts to.
    pub fn activity(&self, live: &Live, place: usize, links: &[CellLink]) -> (Activity, Vec<Place>) {
        let (netlist, view) = (live.netlist(), live.view);
        let own = |node| (node, live.cursors.cell_at(netlist, node, self.axis, place));
        let read = |(node, cell): Place| view.read(node, cell);
        let changed = self.outputs.iter().map(|&node| own(node)).filter(|&(node, cell)| view.changed(node, cell));
        let (mut events, settled): (Vec<Place>, Vec<Place>) = changed.partition(|&output| read(output).is_true());
        for delay in self.delays.iter().filter(|_| view.runtime.scan_number() > 0) {
            let (input, enable) = (own(delay.input), delay.enable.map(own));
            if enable.is_none_or(|enable| read(enable).is_true()) && read(input) != read(own(delay.node)) {
                events.extend(enable.into_iter().chain([input]));
            }
        }
        if events.is_empty() {
            return (if settled.is_empty() { Activity::Still } else { Activity::Settles }, Vec::new());
        }
        let causes = causes(live, events, links);
        (if causes.iter().any(|&cause| read(cause).is_true()) { Activity::Reacts } else { Activity::Changes }, causes)
    }
}

/// Walks back from what happens to the links, by what had a say in it: not by an arm that was not taken, a test that
/// goes on failing, or a zero in a sum.
fn causes(live: &Live, mut pending: Vec<Place>, links: &[CellLink]) -> Vec<Place> {
    let (netlist, runtime) = (live.netlist(), live.view.runtime);
    let read = |(node, cell): Place| runtime.read(node, cell);
    let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
    while let Some(place @ (node, cell)) = pending.pop().filter(|_| seen.len() < MAX_STEPS && !links.is_empty()) {
        let is_idle =
            || netlist.nodes[node].ty == Type::Bool && !read(place).is_true() && !live.view.changed(node, cell);
        if netlist.axes(node).is_empty() || !seen.insert(place) || is_idle() {
            continue;
        }
        let operands = netlist.operands(node).map(|operand| operand_of(netlist, place, operand));
        match netlist.nodes[node].kind {
            NodeKind::Read(_) | NodeKind::Wire(..) => match copied_from(runtime, place) {
                Some(source) if links.iter().any(|link| (link.signal, link.cell) == source) => {
                    // A heavy wire is never one that is FALSE.
                    found.extend(Some(source).filter(|&it| read(it) != Value::boolean(false)));
                }
                source => pending.extend(source),
            },
            NodeKind::Select { .. } => pending.extend(operands.take(1).chain(copied_from(runtime, place))),
            NodeKind::Binary(Op::Add, ..) => pending.extend(operands.filter(|&addend| read(addend).is_true())),
            NodeKind::Binary(Op::Min | Op::Max, ..) => pending.extend(operands.filter(|&it| read(it) == read(place))),
            NodeKind::Reduce(_, source) => {
                let count = netlist.cells(source) / netlist.cells(node);
                let cells = (cell * count..(cell + 1) * count).take_while(|_| count <= MAX_NEIGHBOURS);
                pending.extend(cells.map(|cell| (source, cell)).filter(|&it| read(it).is_true()));
            }
            NodeKind::Delay(_) => {}
            _ => pending.extend(operands),
        }
    }
    found
}
