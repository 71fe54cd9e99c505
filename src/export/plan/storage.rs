//! Decides which nodes get a variable. The others are written out where they are read.

use crate::netlist::{AxisId, BlockKind, Coordinate, Netlist, NodeId, NodeKind, Owner, Read, Role, SignalId, Table};

/// An expression that has more terms than this, and several readers, is worked out once.
const MAX_REPEATED_TERMS: u32 = 3;
/// Keeps brackets within what compilers take, and bounds the recursion over expressions.
const MAX_DEPTH: u32 = 40;

pub struct Storage {
    pub has_variable: Table<NodeId, bool>,
    /// How many operands name it, those of `always` aside.
    pub readers: Table<NodeId, u32>,
    /// The signal that it is part of, which its variable is named for.
    pub owner: Table<NodeId, Option<SignalId>>,
}

/// What a node comes to when it is written out.
#[derive(Clone, Copy)]
struct Extent {
    terms: u32,
    depth: u32,
    has_loop: bool,
}

const ONE_TERM: Extent = Extent { terms: 1, depth: 1, has_loop: false };

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    New,
    Open,
    Done,
}

impl Storage {
    pub fn new(netlist: &Netlist) -> Storage {
        let has_variable = netlist.nodes.ids().map(|node| is_named(netlist, node)).collect();
        let (readers, owner) =
            (netlist.nodes.iter().map(|_| 0).collect(), netlist.nodes.iter().map(|_| None).collect());
        let mut storage = Storage { has_variable, readers, owner };
        let order = storage.visit(netlist);
        let mut extents: Table<NodeId, Extent> = netlist.nodes.iter().map(|_| ONE_TERM).collect();
        for node in order {
            let extent = storage.measure(netlist, node, &extents);
            let is_macro_pin = netlist.signal_at(node).is_some_and(|signal| is_input(netlist, signal));
            let is_shared = storage.readers[node] > 1 && (extent.terms > MAX_REPEATED_TERMS || extent.has_loop);
            storage.has_variable[node] |= is_shared || extent.depth > MAX_DEPTH || (is_macro_pin && extent.terms > 1);
            extents[node] = extent;
        }
        storage
    }

    /// Counts readers and finds owners, depth first. Gives each node after the operands that it may write out.
    fn visit(&mut self, netlist: &Netlist) -> Vec<NodeId> {
        let mut visits: Table<NodeId, Visit> = netlist.nodes.iter().map(|_| Visit::New).collect();
        let signals = netlist.signals.entries().map(|(id, signal)| (signal.node, id));
        let delays = netlist.delays.iter().flat_map(|delay| {
            [delay.node, delay.input].into_iter().chain(delay.enable).map(move |node| (node, delay.signal))
        });
        let mut order = Vec::new();
        for (root, signal) in signals.chain(delays) {
            let mut path = vec![(root, signal)];
            while let Some(&(node, signal)) = path.last().filter(|_| visits[root] != Visit::Done) {
                let signal = netlist.signal_at(node).unwrap_or(signal);
                (visits[node], self.owner[node]) = (Visit::Open, Some(signal));
                let is_next = |&operand: &NodeId| visits[operand] == Visit::New && !self.has_variable[operand];
                if let Some(operand) = netlist.operands(node).find(is_next) {
                    path.push((operand, signal));
                    continue;
                }
                for operand in netlist.operands(node) {
                    self.readers[operand] += 1;
                    // Cells that read each other need an array to do it through.
                    self.has_variable[operand] |= visits[operand] == Visit::Open;
                }
                visits[node] = Visit::Done;
                order.push(node);
                path.pop();
            }
        }
        order
    }

    fn measure(&mut self, netlist: &Netlist, node: NodeId, extents: &Table<NodeId, Extent>) -> Extent {
        let kind = &netlist.nodes[node].kind;
        let mut extent = Extent { terms: 0, depth: 0, has_loop: matches!(kind, NodeKind::Reduce(..)) };
        for operand in netlist.operands(node) {
            // A reduction is not done over again for each cell that reads it.
            let is_repeated = matches!(kind, NodeKind::Read(read) if read.source == operand)
                || netlist.cells(operand) < netlist.cells(node);
            self.has_variable[operand] |= extents[operand].has_loop && is_repeated;
            let part = if self.has_variable[operand] { ONE_TERM } else { extents[operand] };
            extent.terms = extent.terms.saturating_add(part.terms);
            extent.depth = extent.depth.max(part.depth);
            extent.has_loop |= part.has_loop;
        }
        extent.terms = match kind {
            NodeKind::Wire(..) => extent.terms,
            NodeKind::Read(read) if own_cell_axis(netlist, read).is_some() => extent.terms - read.indices.len() as u32,
            _ => extent.terms.saturating_add(1),
        };
        Extent { depth: extent.depth + 1, ..extent }
    }
}

/// Whether an engineer would look for a variable of its name.
fn is_named(netlist: &Netlist, node: NodeId) -> bool {
    let Some(signal) = netlist.signal_at(node).map(|signal| &netlist.signals[signal]) else {
        return matches!(netlist.nodes[node].kind, NodeKind::Delay(_));
    };
    match (signal.owner, signal.role) {
        (_, Role::Input) => false,
        (Owner::Scope(_), _) => true,
        (Owner::Block(block), _) => match (netlist.blocks[block].kind, netlist.blocks[block].enable) {
            (_, Some([_, eno])) if netlist.signals[eno].node == node => false,
            (BlockKind::Delay(_), _) | (BlockKind::Macro(_), None) => false,
            _ => true,
        },
    }
}

fn is_input(netlist: &Netlist, signal: SignalId) -> bool {
    let signal = &netlist.signals[signal];
    signal.role == Role::Input && matches!(signal.owner, Owner::Scope(_))
}

/// The reader's axis, if a read takes just the cell that is at the reader's own place along it.
pub fn own_cell_axis(netlist: &Netlist, read: &Read) -> Option<AxisId> {
    let &axis = netlist.axes(read.indices[0]).first()?;
    let wanted: &[Coordinate] =
        if read.indices.len() == 1 { &[Coordinate::Index] } else { &[Coordinate::Row, Coordinate::Col] };
    let is_own = |(&index, &wanted): (&NodeId, &Coordinate)| {
        matches!(netlist.nodes[index].kind, NodeKind::Position(found) if found == wanted)
            && netlist.axes(index) == [axis]
    };
    let is_alike = netlist.spaces.shape(axis) == netlist.spaces.shape(read.axis);
    (is_alike && read.indices.iter().zip(wanted).all(is_own)).then_some(axis)
}
