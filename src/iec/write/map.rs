//! The source map: what the diagram calls each slot, block and node of a flow.

use super::naming::SlotName;
use super::phrasing::Phrasing;
use crate::iec::flow::{FlowKind, NodeId, Rule, SlotOrigin, SlotSource};
use crate::iec::model::{Body, PouKind};
use crate::iec::rewrite::{ALL_PROGRAMS, is_made_up};
use crate::iec::source_map::{BodyText, MappedTerm, MappedVariable, UnitMap};
use crate::iec::symbols::Definition;
use crate::value::fold_case;

fn key(name: &str) -> Option<String> {
    (!name.is_empty()).then(|| fold_case(name))
}

impl Phrasing<'_> {
    pub fn map(&self) -> UnitMap {
        let (flow, naming) = (self.plan.flow, &self.naming);
        let name = |names: &[SlotName], slot: usize| key(&names[slot].text);
        let variables: Vec<MappedVariable> = (flow.slots.iter().enumerate())
            .map(|(slot, tracked)| MappedVariable {
                path: tracked.slot.name.clone(),
                start: name(&naming.starts, slot),
                end: name(&naming.ends, slot),
                value: tracked.value,
            })
            .collect();
        let mut is_users: Vec<bool> =
            flow.slots.iter().map(|it| it.slot.origin != SlotOrigin::Inner || it.slot.is_path).collect();
        for access in &flow.record.accesses {
            is_users[access.slot] = !is_made_up(&flow.slots[access.slot].slot.name, access.place);
        }
        let users = variables.iter().enumerate().filter(|&(slot, _)| is_users[slot]);
        let names =
            users.flat_map(|(slot, it)| it.start.iter().chain(&it.end).map(move |name| (name.clone(), slot))).collect();
        let blocks =
            flow.blocks.iter().zip(&naming.blocks).map(|(block, name)| Some((key(name)?, block.is_declared))).collect();
        let terms = (0..flow.graph.len()).map(|node| (self.term(node), flow.graph.ty(node))).collect();
        let rule = |rule: &Rule| (rule.place, rule.label.clone(), rule.subject.as_ref().map(|(index, _)| *index));
        UnitMap {
            rules: flow.rules.iter().map(rule).collect(),
            record: flow.record.clone(),
            terms,
            variables,
            names,
            blocks,
        }
    }

    fn term(&self, node: NodeId) -> MappedTerm {
        let (flow, naming) = (self.plan.flow, &self.naming);
        match *flow.graph.kind(node) {
            FlowKind::Literal(value) => MappedTerm::Literal(value),
            FlowKind::Start(id) => match (key(&naming.starts[id].text), self.plan.sources[id], &flow.slots[id].slot) {
                (Some(name), ..) => MappedTerm::Name(name),
                (None, SlotSource::Literal | SlotSource::Param, slot) if slot.inits.is_empty() => {
                    MappedTerm::Literal(slot.init)
                }
                (None, SlotSource::Literal | SlotSource::Param, slot) => MappedTerm::Table(slot.inits.to_vec()),
                _ => MappedTerm::Unknown,
            },
            // By its name, so that a force on it shows.
            FlowKind::Named(slot, _) if self.plan.written_as[node] == node && self.plan.has_line[slot] => {
                MappedTerm::Name(fold_case(&naming.ends[slot].text))
            }
            FlowKind::Named(_, inner) => MappedTerm::Same(inner),
            FlowKind::Output(block, pin) => match key(&naming.blocks[block]) {
                Some(name) => MappedTerm::Pin(name, fold_case(&self.signatures[&flow.blocks[block].pou].outputs[pin])),
                None => MappedTerm::Unknown,
            },
            FlowKind::Now => MappedTerm::Now,
            FlowKind::Apply(function, ref operands) => MappedTerm::Apply(function, operands.clone()),
            FlowKind::Bit(whole, bit) => MappedTerm::Bit(whole, bit),
            FlowKind::Load(operands) => MappedTerm::Load(operands, flow.graph.cells(operands[0])),
            FlowKind::Store(operands) => MappedTerm::Store(operands),
            FlowKind::Patch(ref cells, ref values) => MappedTerm::Patch(cells.clone(), values.clone()),
            FlowKind::Either(operands) => MappedTerm::Either(operands),
        }
    }
}

pub fn body_text(definition: &Definition) -> Option<BodyText> {
    let pou = definition.pou().filter(|pou| !pou.is_built_in)?;
    let is_routine = !matches!(pou.kind, PouKind::Program | PouKind::Block);
    let (passages, steps, transitions) = Default::default();
    let is_drawn = pou.bodies.iter().any(|body| matches!(body, Body::Drawing(_)));
    let mut text = BodyText { name: pou.name.clone(), is_routine, is_drawn, passages, steps, transitions };
    for body in &pou.bodies {
        match body {
            Body::Text(passage) if pou.name != ALL_PROGRAMS => text.passages.push(passage.clone()),
            Body::Chart(chart) => {
                text.steps.extend(chart.steps.iter().map(|step| step.name.clone()));
                for way in chart.transitions.iter().filter(|way| way.wired.is_none()) {
                    text.transitions
                        .push((format!("{} → {}", way.from.join(", "), way.to.join(", ")), way.condition.clone()));
                }
            }
            _ => {}
        }
    }
    Some(text)
}
