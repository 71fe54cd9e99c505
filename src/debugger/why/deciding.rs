//! Within one scan: which signals decided a value, and which made no difference to it.

use rustc_hash::FxHashSet;

use crate::debugger::Past;
use crate::netlist::{Netlist, NodeId, NodeKind, Read};
use crate::runtime::Runtime;
use crate::value::{Bits, Op, Reduction, Type};

/// A node and one of its cells.
pub type NodePlace = (NodeId, usize);

/// The most signals listed under one value.
pub const MAX_LISTED: usize = 64;
/// The most cells of a grid that those are chosen from.
const MAX_RANKED: usize = 1 << 18;

/// The named signals, delays and built-in values that decided a value, as the expression has them.
/// One more than [`MAX_LISTED`] means that there are more.
pub fn deciding_signals(runtime: &Runtime, past: &Past, place: NodePlace) -> Vec<NodePlace> {
    let netlist = runtime.netlist();
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    let mut stack: Vec<NodePlace> = deciding_operands(runtime, past, place).into_iter().rev().collect();
    while let Some(place) = stack.pop().filter(|_| found.len() <= MAX_LISTED) {
        if !seen.insert(place) {
            continue;
        }
        match netlist.nodes[place.0].kind {
            NodeKind::Wire(_, Some(_)) | NodeKind::Delay(_) | NodeKind::Input(_) | NodeKind::Now | NodeKind::Seed => {
                found.push(place);
            }
            _ => stack.extend(deciding_operands(runtime, past, place).into_iter().rev()),
        }
    }
    found
}

fn deciding_operands(runtime: &Runtime, past: &Past, place: NodePlace) -> Vec<NodePlace> {
    let netlist = runtime.netlist();
    let operand = |node| operand_of(netlist, place, node);
    let read = |(node, cell): NodePlace| runtime.read(node, cell);
    let node = &netlist.nodes[place.0];
    match node.kind {
        NodeKind::Binary(op, a, b) => {
            let result = read(place);
            // Then only an operand that equals the result had a say in it.
            let one_decides = match op {
                Op::And => !result.is_true(),
                Op::Or => node.ty == Type::Bool && result.is_true(),
                Op::Mul => !result.is_true() && [a, b].iter().any(|&factor| read(operand(factor)) == result),
                Op::Min | Op::Max => true,
                _ => false,
            };
            let both = [operand(a), operand(b)];
            let alone: Vec<NodePlace> = both.into_iter().filter(|&it| one_decides && read(it) == result).collect();
            if alone.is_empty() { both.into() } else { alone }
        }
        NodeKind::Select { condition, .. } => {
            [Some(operand(condition)), copied_from(runtime, place)].into_iter().flatten().collect()
        }
        NodeKind::Read(ref from) => {
            copied_from(runtime, place).into_iter().chain(from.indices.iter().map(|&index| operand(index))).collect()
        }
        NodeKind::Reduce(reduction, source) => deciding_cells(runtime, past, place, reduction, source),
        _ => netlist.operands(place.0).map(operand).collect(),
    }
}

/// The cells that changed come first, then those that are not zero.
fn deciding_cells(
    runtime: &Runtime,
    past: &Past,
    place: NodePlace,
    reduction: Reduction,
    source: NodeId,
) -> Vec<NodePlace> {
    let netlist = runtime.netlist();
    let (result, len) = (runtime.read(place.0, place.1), netlist.cells(source) / netlist.cells(place.0));
    let first = place.1 * len;
    let decides = |&cell: &usize| match reduction {
        Reduction::All | Reduction::Any | Reduction::Least | Reduction::Greatest => {
            runtime.read(source, cell) == result
        }
        Reduction::First => result.as_integer() < 0 || (cell - first) as i128 == result.as_integer(),
        Reduction::Count | Reduction::Sum => true,
    };
    let mut cells: Vec<usize> = (first..first + len).filter(decides).take(MAX_RANKED).collect();
    cells.sort_by_cached_key(|&cell| (!past.changed(runtime, source, cell), !runtime.read(source, cell).is_true()));
    cells.into_iter().take(MAX_LISTED + 1).map(|cell| (source, cell)).collect()
}

/// Where a wire, a selection or a read of a grid takes its value from, unchanged.
pub fn copied_from(runtime: &Runtime, place: NodePlace) -> Option<NodePlace> {
    let netlist = runtime.netlist();
    let operand = |node| operand_of(netlist, place, node);
    let value = |node| runtime.read(node, operand(node).1);
    match netlist.nodes[place.0].kind {
        NodeKind::Wire(source, _) if !runtime.is_forced(place.0, place.1) => Some(operand(source)),
        NodeKind::Select { condition, if_false, if_true } => {
            Some(operand(if value(condition).is_true() { if_true } else { if_false }))
        }
        NodeKind::Read(ref read) => {
            let Read { source, indices, .. } = &**read;
            let indices: Vec<Bits> = indices.iter().map(|&index| value(index).bits()).collect();
            netlist.read_cell(place.0, place.1, read, &indices).map(|cell| (*source, cell))
        }
        _ => None,
    }
}

pub fn operand_of(netlist: &Netlist, (node, cell): NodePlace, operand: NodeId) -> NodePlace {
    (operand, netlist.operand_cell(node, cell, operand))
}
