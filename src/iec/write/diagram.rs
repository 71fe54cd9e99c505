//! A flow as the params, inputs, blocks and outputs of a diagram or macro.

use rustc_hash::{FxHashMap, FxHashSet};

use super::expression::Phrase;
use super::yaml::{Entry, Page};
use crate::iec::flow::{Flow, Kind, NodeId, Origin, Plan, Slot, SlotId, Source};
use crate::iec::model::Role;
use crate::iec::names::Names;
use crate::iec::symbols::PouId;
use crate::syntax::RESERVED_PINS;
use crate::value::{Type, Value};

/// Text that is used again is repeated up to this many bytes, and beyond that gets a name.
const LONGEST_REPEATED: usize = 40;
/// The same for a value that the program itself has a name for.
const LONGEST_REPEATED_STEP: usize = 24;
/// Such a value gets a name beyond this length, even if it is used once.
const LONGEST_STEP: usize = 100;
/// So does any text beyond this length, or nested deeper than this.
const LONGEST: usize = 800;
const DEEPEST: usize = 12;

/// What a type of block is called, and its pins, by the slots that they stand for.
pub struct Signature {
    pub name: String,
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
}

pub type Signatures = FxHashMap<PouId, Signature>;

pub struct Diagram<'f> {
    signatures: &'f Signatures,
    pub plan: Plan<'f>,
    is_top: bool,
    names: Names,
    /// What each slot is called at the start of the scan, and at its end.
    start_names: Vec<String>,
    end_names: Vec<String>,
    block_names: Vec<String>,
    phrases: FxHashMap<NodeId, Phrase>,
    /// The wires for parts of expressions, each with its node.
    parts: Vec<(usize, Entry)>,
}

impl<'f> Diagram<'f> {
    pub fn new(flow: &'f Flow, is_top: bool, signatures: &'f Signatures) -> Diagram<'f> {
        let (plan, unnamed) = (Plan::new(flow, is_top), vec![String::new(); flow.slots.len()]);
        let (block_names, phrases, parts) = Default::default();
        let (names, start_names, end_names) = (Names::of_values(), unnamed.clone(), unnamed);
        let mut diagram =
            Diagram { signatures, plan, is_top, names, start_names, end_names, block_names, phrases, parts };
        diagram.name_everything();
        diagram.phrase_everything();
        diagram
    }

    fn slots(&self) -> Vec<(SlotId, &'f Slot)> {
        self.plan.flow.in_order().into_iter().map(|id| (id, &self.plan.flow.slots[id].slot)).collect()
    }

    /// The program's names come first, so that those made up here never displace one.
    fn name_everything(&mut self) {
        let flow = self.plan.flow;
        if (0..flow.graph.len()).any(|node| self.plan.uses[node] > 0 && *flow.graph.kind(node) == Kind::Now) {
            self.names.reserve(&["NOW"]);
        }
        self.block_names = vec![String::new(); flow.blocks.len()];
        let (inner, outer): (Vec<_>, Vec<_>) =
            self.slots().into_iter().partition(|(_, slot)| slot.origin == Origin::Inner);
        outer.iter().for_each(|&(slot, _)| self.name_slot(slot));
        for is_declared in [true, false] {
            for (place, block) in flow.blocks.iter().enumerate() {
                if self.plan.is_placed[place] && block.is_declared == is_declared {
                    self.block_names[place] = self.names.claim(&block.name);
                }
            }
        }
        inner.iter().for_each(|&(slot, _)| self.name_slot(slot));
        for (id, slot) in outer.into_iter().chain(inner) {
            if self.plan.has_line[id] && self.end_names[id].is_empty() {
                self.end_names[id] = self.names.claim(&format!("{}_after", slot.name));
            } else if self.plan.has_start(id) && self.start_names[id].is_empty() {
                self.start_names[id] = self.names.claim(&format!("{}_before", slot.name));
            }
        }
    }

    /// A variable's name goes to its last value, but a declared input keeps its own.
    fn name_slot(&mut self, id: SlotId) {
        let slot = &self.plan.flow.slots[id].slot;
        let names_end = self.plan.has_line[id] && !matches!(slot.origin, Origin::Own(Role::Input, _));
        if !names_end && (!self.plan.has_start(id) || self.plan.sources[id] == Source::Delay) {
            return;
        }
        let is_key = |key: &&str| key.eq_ignore_ascii_case(&slot.name) && (!names_end || *key == "eno");
        let name = match RESERVED_PINS.iter().any(is_key) && !self.is_top {
            true => self.names.claim(&format!("{}_", slot.name)),
            false => self.names.claim(if self.names.is_free(&slot.name) { &slot.name } else { &slot.full_name }),
        };
        (if names_end { &mut self.end_names } else { &mut self.start_names })[id] = name;
    }

    fn phrase(&self, node: NodeId) -> &Phrase {
        &self.phrases[&self.plan.written_as[node]]
    }

    /// A shared part never goes by the name of a variable that happens to equal it, since forcing that
    /// variable would then change what the program does not compute from it.
    fn phrase_everything(&mut self) {
        let flow = self.plan.flow;
        let with_line = (0..flow.slots.len()).filter(|&slot| self.plan.has_line[slot]);
        let last_values: FxHashSet<NodeId> =
            with_line.map(|slot| self.plan.written_as[flow.slots[slot].value]).collect();
        for node in 0..flow.graph.len() {
            let (uses, ty, hint) = (self.plan.uses[node], flow.graph.ty(node), flow.hints.get(&node));
            if uses == 0 {
                continue;
            }
            let (mut phrase, is_last) = (self.spell(node), last_values.contains(&node));
            let longest = match (uses > 1, hint.is_some() && !is_last) {
                (true, true) => LONGEST_REPEATED_STEP,
                (true, false) => LONGEST_REPEATED,
                (false, true) => LONGEST_STEP,
                (false, false) => LONGEST,
            };
            let has_own_line = is_last && uses == 1;
            if phrase.depth > 0 && !has_own_line && (phrase.text.len() > longest || phrase.depth > DEEPEST) {
                let name =
                    self.names.numbered(hint.map_or(if ty == Type::Bool { "condition" } else { "value" }, |hint| hint));
                self.parts.push((node, Entry::new(&name, "from", phrase.alone().into())));
                phrase = Phrase::name(name, ty);
            }
            self.phrases.insert(node, phrase);
        }
    }

    fn spell(&self, node: NodeId) -> Phrase {
        let ty = self.plan.flow.graph.ty(node);
        match self.plan.flow.graph.kind(node) {
            Kind::Literal(value) => Phrase::literal(*value),
            Kind::Start(slot) => self
                .plan
                .literal(node)
                .map_or_else(|| Phrase::name(self.start_names[*slot].clone(), ty), Phrase::literal),
            Kind::Named(slot, _) => Phrase::name(self.end_names[*slot].clone(), ty),
            Kind::Output(block, pin) => {
                let pin = &self.signatures[&self.plan.flow.blocks[*block].pou].outputs[*pin];
                Phrase::name(format!("{}.{pin}", self.block_names[*block]), ty)
            }
            Kind::Now => Phrase::name("NOW".into(), ty),
            Kind::Bit(whole, bit) => self.phrase(*whole).bit(*bit),
            Kind::Apply(function, operands) => {
                Phrase::apply(*function, &operands.iter().map(|&operand| self.phrase(operand)).collect::<Vec<_>>(), ty)
            }
        }
    }

    fn starts(&self, source: Source) -> impl Iterator<Item = (SlotId, &'f Slot)> {
        self.slots().into_iter().filter(move |&(id, _)| self.plan.sources[id] == source && self.plan.has_start(id))
    }

    fn outputs(&self) -> impl Iterator<Item = (SlotId, &'f Slot)> {
        self.slots().into_iter().filter(|&(id, _)| self.plan.is_output[id])
    }

    pub fn signature(&self, name: String) -> Signature {
        Signature { name, inputs: self.start_names.clone(), outputs: self.end_names.clone() }
    }

    pub fn write(mut self, page: &mut Page) {
        let flow = self.plan.flow;
        let param = |(id, slot): (SlotId, &Slot)| {
            described(Entry::new(&self.start_names[id], "value", Phrase::literal(slot.init).alone().into()), slot)
        };
        page.section("params", &self.starts(Source::Param).map(param).collect::<Vec<_>>());
        page.section("inputs", &self.starts(Source::Input).map(|(id, slot)| self.input(id, slot)).collect::<Vec<_>>());
        // In the order of the program: what was made at a size of the graph comes before the node of that number.
        let mut lines: Vec<_> =
            std::mem::take(&mut self.parts).into_iter().map(|(node, entry)| ((node, 2), entry)).collect();
        lines.extend(self.starts(Source::Delay).map(|(id, slot)| ((flow.slots[id].start, 2), self.delay(id, slot))));
        let placed = (0..flow.blocks.len()).filter(|&block| self.plan.is_placed[block]);
        lines.extend(placed.map(|block| ((flow.blocks[block].placed, 1), self.block(block))));
        let wires = (0..flow.slots.len()).filter(|&id| self.plan.has_line[id] && !self.plan.is_output[id]);
        lines.extend(wires.map(|id| ((flow.slots[id].written.unwrap_or(0), 0), self.wire(id))));
        lines.sort_by_key(|(order, _)| *order);
        page.section("blocks", &lines.into_iter().map(|(_, entry)| entry).collect::<Vec<_>>());
        page.section("outputs", &self.outputs().map(|(id, _)| self.wire(id)).collect::<Vec<_>>());
    }

    fn input(&self, id: SlotId, slot: &Slot) -> Entry {
        let init = Some(slot.init).filter(|init| init.bits() != 0).map(|init| Phrase::literal(init).text);
        let entry = Entry::new(&self.start_names[id], "type", slot.init.ty().to_string()).with("init", init);
        described(entry.with("retain", (slot.retain && self.is_top).then(|| "true".into())), slot)
    }

    fn delay(&self, id: SlotId, slot: &Slot) -> Entry {
        let stored = match self.plan.has_line[id] {
            true => &self.end_names[id],
            false => &self.phrase(self.plan.flow.slots[id].value).text,
        };
        let entry = Entry::new(&self.start_names[id], "type", "DELAY".into()).with("IN", Some(stored.clone()));
        entry
            .with("INIT", Some(Phrase::literal(slot.init).alone().into()))
            .with("retain", slot.retain.then(|| "true".into()))
    }

    fn wire(&self, id: SlotId) -> Entry {
        let tracked = &self.plan.flow.slots[id];
        let phrase = self.phrase(tracked.value);
        let entry = Entry {
            comments: tracked.comments.clone(),
            ..Entry::new(&self.end_names[id], "from", phrase.alone().into())
        };
        described(entry, &tracked.slot)
    }

    fn block(&self, place: usize) -> Entry {
        let block = &self.plan.flow.blocks[place];
        let pin = |node: NodeId, default: Value| {
            (self.plan.literal(node) != Some(default)).then(|| self.phrase(node).text.clone())
        };
        let signature = &self.signatures[&block.pou];
        let entry = Entry::new(&self.block_names[place], "type", signature.name.clone());
        let entry = Entry { is_block: true, comments: block.comments.clone(), ..entry };
        let entry =
            entry.with("of", block.counts.map(|ty| ty.to_string())).with("EN", pin(block.enable, Value::boolean(true)));
        let entry = block
            .pins
            .iter()
            .fold(entry, |entry, (slot, node, default)| entry.with(&signature.inputs[*slot], pin(*node, *default)));
        entry.with("retain", block.retain.then(|| "true".into())).with("about", block.about.clone())
    }
}

fn described(entry: Entry, slot: &Slot) -> Entry {
    Entry { remark: slot.address.clone(), ..entry.with("about", slot.about.clone()) }
}
