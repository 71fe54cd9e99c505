//! Adds nodes, each over the axes that its operands imply.

use super::{AxisId, Netlist, Node, NodeId, NodeKind, Read, SpaceId};
use crate::value::{Reduction, Type};

impl Netlist {
    pub fn add(&mut self, kind: NodeKind, ty: Type, space: SpaceId) -> NodeId {
        self.nodes.push(Node { kind, ty, space })
    }

    /// A node over every axis of `operands`.
    pub fn add_over(&mut self, kind: NodeKind, ty: Type, operands: &[NodeId]) -> NodeId {
        let space = self.spanning(SpaceId::SINGLE, operands);
        self.add(kind, ty, space)
    }

    /// A node over one axis, or none.
    pub fn add_along(&mut self, kind: NodeKind, ty: Type, axis: Option<AxisId>) -> NodeId {
        let space = self.spaces.with(SpaceId::SINGLE, axis);
        self.add(kind, ty, space)
    }

    pub fn add_read(&mut self, read: Read) -> NodeId {
        let Node { ty, space, .. } = self.nodes[read.source];
        let others = self.spaces.without(space, read.axis);
        let space = self.spanning(others, &read.indices);
        self.add(NodeKind::Read(Box::new(read)), ty, space)
    }

    /// Folds away the last axis of `source`, which has one.
    pub fn add_reduction(&mut self, reduction: Reduction, source: NodeId, ty: Type) -> NodeId {
        let kept = self.axes(source).split_last().map_or(Vec::new(), |(_, kept)| kept.to_vec());
        let space = self.spaces.of(kept);
        self.add(NodeKind::Reduce(reduction, source), ty, space)
    }

    /// An unnamed wire that repeats `source` over all of `space`.
    pub fn add_wire(&mut self, source: NodeId, space: SpaceId) -> NodeId {
        self.add(NodeKind::Wire(source, None), self.nodes[source].ty, space)
    }

    fn spanning(&mut self, space: SpaceId, operands: &[NodeId]) -> SpaceId {
        operands.iter().fold(space, |space, &operand| self.spaces.union(space, self.nodes[operand].space))
    }
}
