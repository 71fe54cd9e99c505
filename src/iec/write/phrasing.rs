//! Spells each node that a diagram needs, and gives a line of its own to what is long, shared or commented.
//! Such a line is named for what it feeds.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::expression::Phrase;
use super::naming::Naming;
use super::signature::Signatures;
use super::yaml::YamlEntry;
use crate::iec::flow::{FlowKind, FlowPlan, NodeId};
use crate::value::Type;

/// Text that is used again is repeated up to this many bytes, and beyond that gets a name.
const MAX_REPEATED: usize = 40;
/// The same for a value that the program itself has a name for.
const MAX_REPEATED_STEP: usize = 24;
/// Such a value gets a name beyond this length, even if it is used once.
const MAX_STEP: usize = 100;
/// So does any text beyond this length, or nested deeper than this.
const MAX_LENGTH: usize = 800;
const MAX_DEPTH: usize = 12;
/// A BOOL that this many rungs or statements change has a line for each.
const MIN_RUNGS: usize = 3;

pub struct NamedPart {
    pub node: NodeId,
    pub entry: YamlEntry,
    /// The node of the line that it is a part of.
    pub owner: Option<NodeId>,
}

pub struct Phrasing<'f> {
    pub plan: FlowPlan<'f>,
    pub naming: Naming,
    pub signatures: &'f Signatures,
    phrases: FxHashMap<NodeId, Phrase>,
    /// The wires for parts of expressions.
    pub parts: Vec<NamedPart>,
    /// The grids that are written on the line of the slot whose last value they are.
    pub grids: FxHashMap<NodeId, YamlEntry>,
    /// The comments for each slot's own line.
    pub comments: Vec<Vec<String>>,
    /// For each node, the name and the node of the line that it first feeds.
    feeds: Vec<Option<(Rc<str>, NodeId)>>,
}

impl<'f> Phrasing<'f> {
    pub fn new(plan: FlowPlan<'f>, is_top: bool, signatures: &'f Signatures) -> Phrasing<'f> {
        let (naming, (phrases, parts, grids, comments, feeds)) = (Naming::new(&plan, is_top), Default::default());
        let mut phrasing = Phrasing { plan, naming, signatures, phrases, parts, grids, comments, feeds };
        phrasing.trace_feeds();
        phrasing.phrase_everything();
        phrasing
    }

    pub fn phrase(&self, node: NodeId) -> &Phrase {
        &self.phrases[&self.plan.written_as[node]]
    }

    pub fn rename(&mut self, node: NodeId, phrase: Phrase) {
        self.phrases.insert(self.plan.written_as[node], phrase);
    }

    fn trace_feeds(&mut self) {
        let (flow, plan) = (self.plan.flow, &self.plan);
        self.feeds = vec![None; flow.graph.len()];
        for (place, block) in flow.blocks.iter().enumerate().filter(|(place, _)| plan.is_placed[*place]) {
            let pins = block.pins.iter().map(|&(pin, value, _)| (&*self.signatures[&block.pou].inputs[pin], value));
            for (pin, value) in pins.chain([("EN", block.enable)]) {
                self.feeds[value].get_or_insert((format!("{}_{pin}", self.naming.blocks[place]).into(), value));
            }
        }
        for node in (0..flow.graph.len()).rev() {
            if let Some(hint) = flow.hints.get(&node).filter(|hint| !hint.starts_with('_') && plan.uses[node] > 0) {
                self.feeds[node] = Some((hint.as_str().into(), node));
            }
            if self.feeds[node].is_some() && (plan.uses[node] > 0 || plan.written_as[node] != node) {
                for &operand in flow.graph.kind(node).operands() {
                    self.feeds[operand] = self.feeds[node].clone();
                }
            }
        }
    }

    /// The values of variables on the way that get a line whatever their length, with their comments.
    fn steps(&mut self, last_values: &FxHashSet<NodeId>) -> FxHashMap<NodeId, Vec<String>> {
        let (flow, mut steps) = (self.plan.flow, FxHashMap::default());
        for (id, tracked) in flow.slots.iter().enumerate() {
            let is_shown =
                |value: NodeId| self.plan.uses[value] > 0 && matches!(flow.graph.kind(value), FlowKind::Apply(..));
            let count = tracked.versions.iter().filter(|version| is_shown(version.value)).count();
            let is_ladder = count >= MIN_RUNGS && tracked.slot.init.ty() == Type::Bool;
            let (mut comments, mut has_steps) = (Vec::new(), false);
            for version in &tracked.versions {
                comments.extend_from_slice(&version.comments);
                comments.dedup();
                // The last of an output's steps stays with the others, since outputs are listed apart.
                let is_apart = !last_values.contains(&version.value) || (has_steps && self.plan.is_output[id]);
                if is_shown(version.value)
                    && is_apart
                    && (is_ladder || !comments.is_empty())
                    && !steps.contains_key(&version.value)
                {
                    steps.insert(version.value, std::mem::take(&mut comments));
                    has_steps = true;
                }
            }
            self.comments.push(comments);
        }
        steps
    }

    /// A shared part never goes by the name of a variable that happens to equal it, since forcing that
    /// variable would then change what the program does not compute from it.
    fn phrase_everything(&mut self) {
        let flow = self.plan.flow;
        let with_line = (0..flow.slots.len()).filter(|&slot| self.plan.has_line[slot]);
        let last_values: FxHashSet<NodeId> =
            with_line.map(|slot| self.plan.written_as[flow.slots[slot].value]).collect();
        let (mut steps, read_whole) = (self.steps(&last_values), self.grids_read_whole());
        let subjects = flow.rules.iter().filter_map(|rule| rule.subject.as_ref());
        let subjects: FxHashMap<NodeId, &String> =
            subjects.map(|(node, name)| (self.plan.written_as[*node], name)).collect();
        for node in (0..flow.graph.len()).filter(|&node| self.plan.uses[node] > 0).collect::<Vec<_>>() {
            let (uses, ty, is_last) = (self.plan.uses[node], flow.graph.ty(node), last_values.contains(&node));
            if flow.graph.cells(node) > 0 {
                let phrase = self.grid(node, is_last && uses == 1, read_whole.contains(&node));
                self.phrases.insert(node, phrase);
                continue;
            }
            let mut phrase = self.spell(node);
            let longest = match (uses > 1, flow.hints.contains_key(&node) && !is_last) {
                (true, true) => MAX_REPEATED_STEP,
                (true, false) => MAX_REPEATED,
                (false, true) => MAX_STEP,
                (false, false) => MAX_LENGTH,
            };
            let is_long = !(is_last && uses == 1) && (phrase.text.len() > longest || phrase.depth > MAX_DEPTH);
            let (comments, subject) = (steps.remove(&node), subjects.get(&node));
            if phrase.depth > 0 && (is_long || comments.is_some() || subject.is_some()) {
                let name = match subject {
                    Some(name) => self.naming.names.claim(name),
                    None => self.name_part(node),
                };
                let entry = YamlEntry::new(&name, "from", phrase.alone().into());
                self.add_part(node, YamlEntry { comments: comments.unwrap_or_default(), ..entry });
                phrase = Phrase::name(name, ty);
            }
            self.phrases.insert(node, phrase);
        }
    }

    pub fn add_part(&mut self, node: NodeId, entry: YamlEntry) {
        let owner = self.feeds[node].as_ref().map(|&(_, owner)| owner).filter(|&owner| owner != node);
        self.parts.push(NamedPart { node, entry, owner });
    }

    pub fn name_part(&mut self, node: NodeId) -> String {
        let (flow, names) = (self.plan.flow, &mut self.naming.names);
        let (fed, owner) = self.feeds[node].as_ref().map_or(("check", usize::MAX), |(name, owner)| (name, *owner));
        match flow.hints.get(&node) {
            Some(hint) if hint.starts_with('_') => names.claim(&format!("{fed}{hint}")),
            Some(hint) if hint.ends_with("_set") || hint.ends_with("_reset") => names.claim(hint),
            Some(hint) => names.numbered(&format!("{hint}_step")),
            None if owner == node => names.claim(fed),
            None => names.claim(&format!("{fed}_{}", if flow.graph.ty(node) == Type::Bool { "when" } else { "part" })),
        }
    }

    fn spell(&self, node: NodeId) -> Phrase {
        let (flow, ty) = (self.plan.flow, self.plan.flow.graph.ty(node));
        match flow.graph.kind(node) {
            _ if let Some(value) = self.plan.literal(node) => Phrase::literal(value),
            FlowKind::Start(slot) => Phrase::name(self.naming.starts[*slot].text.clone(), ty),
            FlowKind::Named(slot, _) => Phrase::name(self.naming.ends[*slot].text.clone(), ty),
            FlowKind::Output(block, pin) => {
                let pin = &self.signatures[&flow.blocks[*block].pou].outputs[*pin];
                Phrase::name(format!("{}.{pin}", self.naming.blocks[*block]), ty)
            }
            FlowKind::Bit(whole, bit) => self.phrase(*whole).bit(*bit),
            FlowKind::Apply(function, operands) => {
                Phrase::apply(*function, &operands.iter().map(|&operand| self.phrase(operand)).collect::<Vec<_>>(), ty)
            }
            FlowKind::Load([grid, place]) => self.cell(*grid, *place),
            _ => Phrase::name("NOW".into(), ty),
        }
    }
}
