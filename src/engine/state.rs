//! What a running diagram holds, in one layout for every engine.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Context, Engine};
use crate::netlist::{DelayId, Evaluator, InputId, Netlist, NodeId, State, Table};
use crate::value::{Bits, Column, Repr, Type, Value};

/// The present value of each input's cells.
pub type Inputs = Table<InputId, Arc<Column>>;

/// Values pinned on cells of signals' wires.
pub type Forces = BTreeMap<(NodeId, usize), Bits>;

#[derive(Clone, Debug, PartialEq)]
pub struct DelayState {
    /// `scans` values for each cell, oldest first. Those not stored yet are zero.
    pub history: Column,
    /// For each cell, how often it has stored, up to `scans`.
    pub filled: Column,
}

impl DelayState {
    /// Before the first scan.
    pub fn empty(netlist: &Netlist, delay: DelayId) -> DelayState {
        let (node, scans) = (netlist.delays[delay].node, netlist.delays[delay].scans as usize);
        DelayState::unfilled(netlist.nodes[node].ty.repr(), netlist.cells(node), scans)
    }

    pub(super) fn unfilled(repr: Repr, cells: usize, scans: usize) -> DelayState {
        DelayState {
            history: Column::zeros(repr, cells * scans),
            filled: Column::zeros(if scans < 256 { Repr::U8 } else { Repr::U32 }, cells),
        }
    }

    pub fn scans(&self) -> usize {
        self.history.cells() / self.filled.cells()
    }

    /// The oldest value of a cell, once it has filled.
    pub fn output(&self, cell: usize) -> Option<Bits> {
        let scans = self.scans();
        (self.filled.get(cell) == scans as Bits).then(|| self.history.get(cell * scans))
    }

    pub fn push(&mut self, cell: usize, bits: Bits) {
        let (scans, width) = (self.scans(), self.history.repr().bytes());
        self.history.bytes_mut()[cell * scans * width..][..scans * width].copy_within(width.., 0);
        self.history.set((cell + 1) * scans - 1, bits);
        self.filled.set(cell, (self.filled.get(cell) + 1).min(scans as Bits));
    }

    /// Gives every NaN the bits that a [`Value`] has for it, so that states can be compared.
    pub(super) fn settle_nans(&mut self) {
        fn settle<const N: usize>(bytes: &mut [u8], ty: Type) {
            for cell in bytes.as_chunks_mut::<N>().0 {
                let mut bits = [0; 8];
                bits[..N].copy_from_slice(cell);
                cell.copy_from_slice(&Value::new(ty, Bits::from_le_bytes(bits)).bits().to_le_bytes()[..N]);
            }
        }
        match self.history.repr() {
            Repr::F32 => settle::<4>(self.history.bytes_mut(), Type::Real),
            Repr::F64 => settle::<8>(self.history.bytes_mut(), Type::Lreal),
            _ => {}
        }
    }
}

/// An engine paused in a scan, from which any cell of any node can be worked out.
pub struct Moment<'a> {
    pub context: Context<'a>,
    pub engine: &'a dyn Engine,
}

impl Moment<'_> {
    /// What a delay will hold once this scan has stored.
    pub fn after_store(&self, evaluator: &mut Evaluator, id: DelayId) -> DelayState {
        let netlist = self.context.netlist;
        let delay = &netlist.delays[id];
        let mut state = self.engine.save(id);
        for cell in 0..netlist.cells(delay.node) {
            let mut pin = |node| evaluator.value(netlist, self, node, netlist.operand_cell(delay.node, cell, node));
            if delay.enable.is_none_or(|enable| pin(enable) != 0) {
                state.push(cell, Value::new(netlist.nodes[delay.node].ty, pin(delay.input)).bits());
            }
        }
        state
    }
}

impl State for Moment<'_> {
    fn input(&self, input: InputId, cell: usize) -> Bits {
        self.context.inputs[input].get(cell)
    }

    fn stored(&self, delay: DelayId, cell: usize) -> Option<Bits> {
        self.engine.stored(delay, cell)
    }

    fn now(&self) -> i64 {
        self.context.now
    }

    fn seed(&self) -> u64 {
        self.context.seed
    }

    fn given(&self, node: NodeId, cell: usize) -> Option<Bits> {
        self.context.forces.get(&(node, cell)).copied().or_else(|| self.engine.peek(node, cell))
    }
}
