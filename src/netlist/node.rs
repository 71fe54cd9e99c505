//! The operations that a netlist is made of.

use std::sync::Arc;

use super::{AxisId, DelayId, InputId, NodeId, SignalId, SpaceId};
use crate::value::{Bits, Column, Op, Reduction, Type, Value};

/// One operation, for every cell of its space. An operand that ranges over fewer axes is repeated
/// along the others.
#[derive(Clone, Debug)]
pub struct Node {
    pub kind: NodeKind,
    pub ty: Type,
    pub space: SpaceId,
}

#[derive(Clone, Debug)]
pub enum NodeKind {
    Constant(Bits),
    /// A constant for each cell.
    Table(Arc<Column>),
    /// The cell's place along the node's one axis, as a DINT.
    Position(Coordinate),
    Input(InputId),
    Now,
    Seed,
    /// Repeats its source. A named signal is one of these, over every axis that encloses it, and
    /// is the only thing that can be forced.
    Wire(NodeId, Option<SignalId>),
    Unary(Op, NodeId),
    Binary(Op, NodeId, NodeId),
    Select {
        condition: NodeId,
        if_false: NodeId,
        if_true: NodeId,
    },
    Read(Box<Read>),
    /// Folds the last axis of its source away.
    Reduce(Reduction, NodeId),
    /// What the delay stored, or its `init` until it has filled.
    Delay(DelayId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Coordinate {
    Row,
    Col,
    Index,
}

/// The source at a chosen place along one of its axes; along the others, at the reader's own.
///
/// The reader ranges over the source's other axes and those of the indices, which may include
/// `axis` again: that is a cell reading its neighbour. A whole grid enters an expression as a read
/// at the `Index` of another axis of the same shape.
#[derive(Clone, Debug)]
pub struct Read {
    pub source: NodeId,
    pub axis: AxisId,
    /// An index, or a row and a column; each is a DINT.
    pub indices: Vec<NodeId>,
    pub outside: Outside,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outside {
    Wrap,
    Value(Bits),
}

/// The only state there is. It has a history for each cell of `node`.
#[derive(Clone, Debug)]
pub struct Delay {
    /// Its [`NodeKind::Delay`].
    pub node: NodeId,
    pub input: NodeId,
    /// Whether a cell stores in this scan, enclosing blocks' `EN` included. `None` is always.
    pub enable: Option<NodeId>,
    /// `None` is zero.
    pub init: Option<NodeId>,
    pub scans: u32,
    pub retain: bool,
    /// Its `OUT`, or for a hidden delay the output that it holds while `EN` is FALSE.
    pub signal: SignalId,
    pub hidden: bool,
}

/// An input of the diagram itself.
#[derive(Clone, Debug)]
pub struct Input {
    pub signal: SignalId,
    /// A value for each cell.
    pub init: Arc<Column>,
    pub pulse: bool,
    pub retain: bool,
    pub range: Option<[Value; 2]>,
}
