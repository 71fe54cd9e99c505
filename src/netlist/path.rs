//! Names a block or a signal from the top of the diagram.

use std::sync::Arc;

use super::{AxisId, Block, BlockId, BlockKind, Netlist, Owner, ScopeId, SignalId, SpaceId};
use crate::value::Subscripts;

impl Netlist {
    /// `cell.memory.OUT`: the signal in all its cells.
    pub fn signal_path(&self, signal: SignalId) -> String {
        self.path_to_signal(signal, None)
    }

    /// `cell[0, 1].memory.OUT`, for a cell of the signal's node.
    pub fn cell_path(&self, signal: SignalId, cell: usize) -> String {
        self.path_to_signal(signal, Some((self.nodes[self.signals[signal].node].space, cell)))
    }

    /// `cell.memory`, or with a cell of some space inside it, `cell[0, 1].memory`.
    pub fn block_path(&self, block: BlockId, cell: Option<(SpaceId, usize)>) -> String {
        let chain = std::iter::successors(Some(block), |&inner| self.scopes[self.blocks[inner].scope].block);
        let step =
            |block: &Block| self.step(&block.decl.name.text, block.decl.grid.subscripts.as_ref(), block.axis, cell);
        let mut steps: Vec<String> = chain.map(|block| step(&self.blocks[block])).collect();
        steps.reverse();
        steps.join(".")
    }

    /// The path of the block whose inside this is; `None` for the diagram itself.
    pub fn scope_path(&self, scope: ScopeId, cell: Option<(SpaceId, usize)>) -> Option<String> {
        self.scopes[scope].block.map(|block| self.block_path(block, cell))
    }

    /// The block's type, as declared.
    pub fn type_name(&self, block: BlockId) -> String {
        let Block { kind, decl, .. } = &self.blocks[block];
        match *kind {
            BlockKind::Function(function) => function.to_string(),
            BlockKind::Delay(_) => "DELAY".into(),
            BlockKind::States(_) => "STATES".into(),
            BlockKind::Macro(inside) => {
                // A whole file's diagram has a title, and is placed by the name of the file.
                let declared = &self.scopes[inside].definition.decl.name;
                if declared.key == decl.block_type.key { declared } else { &decl.block_type }.to_string()
            }
        }
    }

    fn path_to_signal(&self, signal: SignalId, cell: Option<(SpaceId, usize)>) -> String {
        let signal = &self.signals[signal];
        let last = self.step(&signal.name, signal.subscripts(), signal.axis, cell);
        let before = match signal.owner {
            Owner::Scope(scope) => self.scope_path(scope, cell),
            Owner::Block(block) => Some(self.block_path(block, cell)),
        };
        before.map_or_else(|| last.clone(), |before| format!("{before}.{last}"))
    }

    fn step(
        &self,
        name: &str,
        subscripts: Option<&Arc<Subscripts>>,
        axis: Option<AxisId>,
        cell: Option<(SpaceId, usize)>,
    ) -> String {
        match axis.zip(cell) {
            Some((axis, (space, cell))) => {
                let cell = self.spaces.coordinate(space, cell, axis);
                let by_index = || format!("{name}{}", self.spaces.shape(axis).subscript(cell));
                subscripts.map_or_else(by_index, |subscripts| subscripts.label(name, cell, ", "))
            }
            None => name.into(),
        }
    }
}
