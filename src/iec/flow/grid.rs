//! Arrays as values: a write gives a new grid, and a read of a fixed cell looks through such writes.

use std::collections::BTreeMap;

use super::graph::{FlowGraph, FlowKind};
use super::slot::NodeId;
use crate::value::Value;

/// How many patches a read looks through.
const MAX_LOOKUPS: usize = 32;

impl FlowGraph {
    /// The value of a cell, or the earliest grid that is known to hold it.
    pub fn find_cell(&self, mut grid: NodeId, cell: usize) -> Result<NodeId, NodeId> {
        for _ in 0..MAX_LOOKUPS {
            let FlowKind::Patch(places, values) = self.kind(grid) else { break };
            match places.binary_search(&cell) {
                Ok(found) => return Ok(values[found]),
                Err(_) => grid = values[places.len()],
            }
        }
        Err(grid)
    }

    pub fn dint(&mut self, number: usize) -> NodeId {
        self.literal(Value::dint(number as i32))
    }

    pub fn load(&mut self, grid: NodeId, place: NodeId) -> NodeId {
        self.on_grid(FlowKind::Load([grid, place]), grid)
    }

    pub fn store(&mut self, grid: NodeId, condition: NodeId, place: NodeId, value: NodeId) -> NodeId {
        if self.truth(condition) == Some(false) {
            grid
        } else {
            self.on_grid(FlowKind::Store([grid, condition, place, value]), grid)
        }
    }

    pub fn patch(&mut self, grid: NodeId, patches: BTreeMap<usize, NodeId>) -> NodeId {
        let (places, mut values): (Vec<usize>, Vec<NodeId>) = patches.into_iter().unzip();
        if places.is_empty() {
            return grid;
        } else if places.len() < self.cells(grid) {
            values.push(grid);
        }
        self.on_grid(FlowKind::Patch(places, values), grid)
    }

    pub fn either(&mut self, condition: NodeId, then: NodeId, otherwise: NodeId) -> NodeId {
        match self.truth(condition) {
            Some(false) => otherwise,
            None if then != otherwise => self.on_grid(FlowKind::Either([condition, then, otherwise]), then),
            _ => then,
        }
    }
}
