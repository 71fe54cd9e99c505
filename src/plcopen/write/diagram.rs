//! A flow as the params, inputs, blocks and outputs of a diagram or macro.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Port;
use super::expression::Phrase;
use super::names::Names;
use super::plan::Plan;
use super::yaml::{Entry, Page};
use crate::plcopen::declare::Role;
use crate::plcopen::flow::{Flow, Kind, NodeId, Origin, Slot, SlotId, Source};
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

pub struct Diagram<'f> {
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
    pub fn new(flow: &'f Flow, is_top: bool) -> Diagram<'f> {
        let (plan, unnamed) = (Plan::new(flow, is_top), vec![String::new(); flow.slots.len()]);
        let (block_names, phrases, parts) = Default::default();
        let (names, start_names, end_names) = (Names::of_values(), unnamed.clone(), unnamed);
        let mut diagram = Diagram { plan, is_top, names, start_names, end_names, block_names, phrases, parts };
        diagram.name_everything();
        diagram.phrase_everything();
        diagram
    }

    /// The POU's own variables as they are declared, then the others as they were met.
    fn slots(&self) -> Vec<(SlotId, &'f Slot)> {
        let mut slots: Vec<_> = self.plan.flow.slots.iter().map(|tracked| &tracked.slot).enumerate().collect();
        slots.sort_by_key(|(_, slot)| match slot.origin {
            Origin::Own(_, place) => (0, place),
            Origin::Global(_) => (1, 0),
            Origin::Inner => (2, 0),
        });
        slots
    }

    fn has_start(&self, slot: SlotId) -> bool {
        let tracked = &self.plan.flow.slots[slot];
        let is_pin = matches!(tracked.slot.origin, Origin::Own(Role::Input, _)) || tracked.written.is_none();
        let is_needed = self.plan.uses[tracked.start] > 0;
        match self.plan.sources[slot] {
            Source::Literal => false,
            Source::Input => is_needed || is_pin,
            Source::Param | Source::Delay => is_needed,
        }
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
            } else if self.has_start(id) && self.start_names[id].is_empty() {
                self.start_names[id] = self.names.claim(&format!("{}_before", slot.name));
            }
        }
    }

    /// A variable's name goes to its last value, but a declared input keeps its own.
    fn name_slot(&mut self, id: SlotId) {
        let slot = &self.plan.flow.slots[id].slot;
        let names_end = self.plan.has_line[id] && !matches!(slot.origin, Origin::Own(Role::Input, _));
        if !names_end && (!self.has_start(id) || self.plan.sources[id] == Source::Delay) {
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
            Kind::Output(block, pin) => Phrase::name(format!("{}.{pin}", self.block_names[*block]), ty),
            Kind::Now => Phrase::name("NOW".into(), ty),
            Kind::Bit(whole, bit) => self.phrase(*whole).bit(*bit),
            Kind::Apply(function, operands) => {
                Phrase::apply(*function, &operands.iter().map(|&operand| self.phrase(operand)).collect::<Vec<_>>(), ty)
            }
        }
    }

    fn starts(&self, source: Source) -> impl Iterator<Item = (SlotId, &'f Slot)> {
        self.slots().into_iter().filter(move |&(id, _)| self.plan.sources[id] == source && self.has_start(id))
    }

    fn outputs(&self) -> impl Iterator<Item = (SlotId, &'f Slot)> {
        self.slots().into_iter().filter(|&(id, _)| self.plan.is_output[id])
    }

    /// The inputs that a caller may wire, and the outputs.
    pub fn ports(&self) -> (Vec<Port>, Vec<Port>) {
        let port = |names: &[String], (id, slot): (SlotId, &Slot)| Port { name: names[id].clone(), slot: slot.clone() };
        let inputs = self.starts(Source::Input).filter(|(_, slot)| !matches!(slot.origin, Origin::Own(Role::Local, _)));
        (
            inputs.map(|slot| port(&self.start_names, slot)).collect(),
            self.outputs().map(|slot| port(&self.end_names, slot)).collect(),
        )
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
        let entry = Entry::new(&self.block_names[place], "type", block.type_name.clone());
        let entry = Entry { is_block: true, comments: block.comments.clone(), ..entry };
        let entry =
            entry.with("of", block.counts.map(|ty| ty.to_string())).with("EN", pin(block.enable, Value::boolean(true)));
        let entry =
            block.pins.iter().fold(entry, |entry, (name, node, default)| entry.with(name, pin(*node, *default)));
        entry.with("retain", block.retain.then(|| "true".into())).with("about", block.about.clone())
    }
}

fn described(entry: Entry, slot: &Slot) -> Entry {
    Entry { remark: slot.address.clone(), ..entry.with("about", slot.about.clone()) }
}
