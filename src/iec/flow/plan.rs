//! Decides what each slot becomes, and which nodes and blocks the diagram needs.

use super::graph::FlowKind;
use super::scan::Flow;
use super::slot::{NodeId, SlotId, SlotOrigin, SlotSource, Tracked};
use crate::iec::model::Role;
use crate::value::Value;

pub struct FlowPlan<'f> {
    pub flow: &'f Flow,
    pub sources: Vec<SlotSource>,
    pub is_output: Vec<bool>,
    /// Whether each slot's last value has a line of its own.
    pub has_line: Vec<bool>,
    pub is_placed: Vec<bool>,
    /// Each node, or what it stands for if it is a name that is not written.
    pub written_as: Vec<NodeId>,
    /// How often each node is read; 0 if it is not needed.
    pub uses: Vec<u32>,
    waiting: Vec<NodeId>,
}

fn is_declared_output(tracked: &Tracked, source: SlotSource, is_top: bool) -> bool {
    let (slot, is_changed) = (&tracked.slot, tracked.written.is_some());
    let is_located = is_top && slot.address.as_ref().is_some_and(|address| address.starts_with("%Q"));
    match slot.origin {
        SlotOrigin::Own(Role::InOut, _) => is_changed,
        SlotOrigin::Global(_) if !is_top => is_changed,
        SlotOrigin::Own(Role::Output | Role::Result, _) => source != SlotSource::Input,
        _ => is_located && (is_changed || source == SlotSource::Literal),
    }
}

impl<'f> FlowPlan<'f> {
    pub fn new(flow: &'f Flow, is_top: bool) -> FlowPlan<'f> {
        let sources: Vec<SlotSource> = flow.slots.iter().map(|tracked| tracked.source(is_top)).collect();
        let declared =
            flow.slots.iter().zip(&sources).map(|(tracked, &source)| is_declared_output(tracked, source, is_top));
        let mut is_output: Vec<bool> = declared.collect();
        if is_top && !is_output.contains(&true) {
            is_output = flow
                .slots
                .iter()
                .map(|tracked| tracked.written.is_some() && tracked.slot.origin != SlotOrigin::Inner)
                .collect();
        }
        let mut written_as = Vec::new();
        for node in 0..flow.graph.len() {
            written_as.push(match *flow.graph.kind(node) {
                FlowKind::Named(slot, value) if flow.slots[slot].value != value => written_as[value],
                _ => node,
            });
        }
        let (has_line, is_placed) = (vec![false; sources.len()], vec![false; flow.blocks.len()]);
        let uses = vec![0; written_as.len()];
        let mut plan =
            FlowPlan { flow, sources, is_output, has_line, is_placed, written_as, uses, waiting: Vec::new() };
        plan.find_what_is_needed();
        plan
    }

    fn find_what_is_needed(&mut self) {
        let flow = self.flow;
        for (slot, tracked) in flow.slots.iter().enumerate() {
            // A whole structure has a column for each part, even one that the program never changes.
            let is_fixed_part = tracked.slot.is_path && self.sources[slot] == SlotSource::Literal;
            if self.is_output[slot] || (tracked.is_shown && (tracked.written.is_some() || is_fixed_part)) {
                self.need_line(slot);
            }
        }
        (0..flow.blocks.len()).filter(|&block| flow.blocks[block].is_declared).for_each(|block| self.need_block(block));
        self.waiting.extend(flow.rules.iter().map(|rule| rule.holds));
        while let Some(node) = self.waiting.pop() {
            let node = self.written_as[node];
            self.uses[node] += 1;
            match flow.graph.kind(node) {
                _ if self.uses[node] > 1 => {}
                FlowKind::Start(slot)
                    if self.sources[*slot] == SlotSource::Delay && flow.slots[*slot].slot.is_grid() =>
                {
                    self.need_line(*slot)
                }
                FlowKind::Named(slot, _) => self.need_line(*slot),
                FlowKind::Start(slot) if self.sources[*slot] == SlotSource::Delay && !self.has_line[*slot] => {
                    match flow.graph.kind(self.written_as[flow.slots[*slot].value]) {
                        FlowKind::Apply(..) => self.need_line(*slot),
                        _ => self.waiting.push(flow.slots[*slot].value),
                    }
                }
                FlowKind::Output(block, _) => self.need_block(*block),
                kind => self.waiting.extend(kind.operands()),
            }
        }
    }

    fn need_line(&mut self, slot: SlotId) {
        if !std::mem::replace(&mut self.has_line[slot], true) {
            self.waiting.push(self.flow.slots[slot].value);
        }
    }

    fn need_block(&mut self, block: usize) {
        if !std::mem::replace(&mut self.is_placed[block], true) {
            let block = &self.flow.blocks[block];
            self.waiting.extend(block.pins.iter().map(|&(_, value, _)| value).chain([block.enable]));
        }
    }

    /// Whether what a slot starts the scan as has a line.
    pub fn has_start(&self, slot: SlotId) -> bool {
        let tracked = &self.flow.slots[slot];
        let is_pin = matches!(tracked.slot.origin, SlotOrigin::Own(Role::Input, _)) || tracked.written.is_none();
        let is_needed = self.uses[tracked.start] > 0;
        match self.sources[slot] {
            SlotSource::Literal => false,
            SlotSource::Input => is_needed || is_pin,
            SlotSource::Param | SlotSource::Delay => is_needed,
        }
    }

    /// The value of a node that is written as a literal.
    pub fn literal(&self, node: NodeId) -> Option<Value> {
        match *self.flow.graph.kind(self.written_as[node]) {
            FlowKind::Literal(value) => Some(value),
            FlowKind::Start(slot)
                if self.sources[slot] == SlotSource::Literal && !self.flow.slots[slot].slot.is_grid() =>
            {
                Some(self.flow.slots[slot].slot.init)
            }
            _ => None,
        }
    }
}
