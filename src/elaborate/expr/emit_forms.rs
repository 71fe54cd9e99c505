//! The nodes of `IN`, `CASE`, lists and neighbours.

use std::sync::Arc;

use super::{Primitives, Stencil};
use crate::netlist::{AxisId, Coordinate, Netlist, NodeId, NodeKind, Outside, Read};
use crate::syntax::{Case, Label, TermId};
use crate::value::{Bits, Column, Lane, Op, Repr, Shape, Type};

/// A long list is joined from this many parts at a time, so that its work grows as n log n.
const FAN_IN: usize = 8;

/// Whether the subject is among the labels. `node` gives that of a term.
pub fn among(netlist: &mut Netlist, subject: NodeId, labels: &[Label], node: &impl Fn(TermId) -> NodeId) -> NodeId {
    let compare = |netlist: &mut Netlist, op, end| {
        let subject = netlist.cast(subject, netlist.type_of(node(end)));
        netlist.binary(op, subject, node(end), Type::Bool)
    };
    let mut any = None;
    for label in labels {
        let holds = match label.high {
            None => compare(netlist, Op::Eq, label.low),
            Some(high) => {
                let (above, below) = (compare(netlist, Op::Ge, label.low), compare(netlist, Op::Le, high));
                netlist.binary(Op::And, above, below, Type::Bool)
            }
        };
        any = Some(any.map_or(holds, |any| netlist.binary(Op::Or, any, holds, Type::Bool)));
    }
    any.expect("there is at least one label")
}

/// A selection for each arm, the first outermost. With no `ELSE`, the last arm stands in for it.
pub fn case(netlist: &mut Netlist, case: &Case, node: &impl Fn(TermId) -> NodeId) -> NodeId {
    let (subject, last) = (node(case.operands[0]), node(case.operands[case.operands.len() - 1]));
    case.arms.iter().rev().fold(last, |rest, arm| {
        let chosen = among(netlist, subject, &arm.labels, node);
        netlist.select(chosen, rest, node(arm.value))
    })
}

/// Some cells of a list, along an axis of their own.
#[derive(Clone, Copy)]
struct ListPart {
    node: NodeId,
    axis: AxisId,
}

/// Single values as the cells along `axis`.
pub fn list(netlist: &mut Netlist, items: &[NodeId], axis: AxisId) -> NodeId {
    let unit = netlist.spaces.new_axis(Shape::line(1));
    let mut parts: Vec<ListPart> = items.iter().map(|&node| ListPart { node, axis: unit }).collect();
    while parts.len() > FAN_IN {
        let joined = parts.chunks(FAN_IN).map(|parts| {
            let cells = parts.iter().map(|part| netlist.spaces.shape(part.axis).cols).sum();
            let axis = netlist.spaces.new_axis(Shape::line(cells));
            ListPart { node: concatenate(netlist, parts, axis), axis }
        });
        parts = joined.collect();
    }
    concatenate(netlist, &parts, axis)
}

/// A read off a part's end depends on nothing, so in a loop each cell depends on its own item alone.
fn concatenate(netlist: &mut Netlist, parts: &[ListPart], axis: AxisId) -> NodeId {
    let position = netlist.add_along(NodeKind::Position(Coordinate::Index), Type::Dint, Some(axis));
    let (mut start, mut joined) = (0, None);
    for part in parts {
        let indices = vec![netlist.with(Op::Sub, position, start, Type::Dint)];
        let read = netlist.add_read(Read { source: part.node, axis: part.axis, indices, outside: Outside::Value(0) });
        joined = Some(joined.map_or(read, |before| {
            let reached = netlist.with(Op::Ge, position, start, Type::Bool);
            netlist.select(reached, before, read)
        }));
        start += Bits::from(netlist.spaces.shape(part.axis).cols);
    }
    joined.expect("a list has at least one item")
}

/// The row and column of each neighbour of a cell of `grid`, along `open`.
pub fn neighbour_indices(
    netlist: &mut Netlist,
    stencil: Stencil,
    grid: Option<AxisId>,
    open: Option<AxisId>,
) -> Vec<NodeId> {
    let index = |coordinate| {
        let step =
            |&(down, right): &(i8, i8)| i32::from(if coordinate == Coordinate::Row { down } else { right }).pack();
        let steps = NodeKind::Table(Arc::new(Column::collect(Repr::I32, stencil.iter().map(step))));
        let steps = netlist.add_along(steps, Type::Dint, open);
        let own = netlist.add_along(NodeKind::Position(coordinate), Type::Dint, grid);
        netlist.binary(Op::Add, own, steps, Type::Dint)
    };
    [Coordinate::Row, Coordinate::Col].map(index).into()
}
