//! The edges that contacts, coils and pins sense.

use super::executor::Executor;
use crate::iec::code::TermId;
use crate::iec::flow::{Block, FlowKind, NodeId};
use crate::iec::symbols::dialect_block;
use crate::value::{Type, Value};

impl Executor<'_, '_> {
    pub(super) fn edge(&mut self, rises: bool, signal: NodeId, term: TermId) -> NodeId {
        if !self.frame.is_outermost {
            return self.remembered_edge(rises, signal, term);
        }
        let key = (rises, signal, self.path);
        if let Some(&known) = self.state.edges.get(&key) {
            return known;
        }
        let subject = match self.flow.graph.kind(signal) {
            FlowKind::Start(slot) | FlowKind::Named(slot, _) => self.flow.slots[*slot].slot.name.clone(),
            FlowKind::Output(block, pin) => {
                let block = &self.flow.blocks[*block];
                let unit = self.session.unit(block.pou);
                format!("{}.{}", block.name, unit.as_ref().map_or("", |unit| &unit.flow.slots[*pin].slot.name))
            }
            _ => "signal".into(),
        };
        let type_name = if rises { "R_TRIG" } else { "F_TRIG" };
        let pou = self.symbols.standard(type_name);
        let Some(unit) = self.session.unit(pou) else { return signal };
        let block = Block {
            name: format!("{subject}_{}", if rises { "rises" } else { "falls" }),
            type_name: type_name.into(),
            dialect_block: dialect_block(type_name, self.symbols.dialect).map(|(name, _)| name),
            pou,
            is_declared: false,
            is_path: false,
            counts: None,
            pins: vec![(unit.inputs[0], signal, Value::boolean(false))],
            enable: self.path,
            retain: false,
            about: None,
            comments: Vec::new(),
            placed: self.flow.graph.len(),
        };
        let digest = self.flow.digest(&block);
        let node = self.flow.graph.output(self.flow.blocks.len(), unit.outputs[0], Type::Bool, digest);
        self.flow.blocks.push(block);
        self.record_placing();
        self.state.edges.insert(key, node);
        node
    }

    /// An edge in a body that may run more than once a scan.
    fn remembered_edge(&mut self, rises: bool, signal: NodeId, term: TermId) -> NodeId {
        let is_quiet = !rises && dialect_block("F_TRIG", self.symbols.dialect).is_some();
        let memory = self.scopes[self.frame.own.scope].hidden_slot("edge", Value::boolean(is_quiet));
        let (slot, cell) = (self.keyed_slot(&self.hidden_key("edge", term), memory), self.frame.own.cell);
        let before = if cell.is_some() { self.load(slot, cell) } else { self.flow.slots[slot].value };
        self.flow.slots[slot].is_read = true;
        let graph = &mut self.flow.graph;
        let level = if rises { signal } else { graph.not(signal) };
        let is_new = graph.not(before);
        let fires = graph.and(level, is_new);
        self.store(slot, cell, level);
        fires
    }
}
