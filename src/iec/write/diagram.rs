//! A flow as the params, inputs, blocks, outputs and rules of a diagram or macro.

use rustc_hash::FxHashMap;

use super::addresses::Addresses;
use super::expression::Phrase;
use super::grid::with_inits;
use super::naming::{SlotName, subscripted};
use super::phrasing::Phrasing;
use super::yaml::{YamlEntry, YamlWriter};
use crate::iec::flow::{NodeId, Rule, Slot, SlotId, SlotSource};
use crate::iec::model::Sources;
use crate::value::Value;

/// A line among the blocks: where it goes, the node that it gives, and that of the line which it is a part of.
struct BlockLine {
    order: (usize, u8),
    node: Option<NodeId>,
    owner: Option<NodeId>,
    entry: YamlEntry,
}

impl<'f> Phrasing<'f> {
    fn slots(&self) -> impl Iterator<Item = (SlotId, &'f Slot)> + use<'f> {
        let flow = self.plan.flow;
        flow.in_order().into_iter().map(|id| (id, &flow.slots[id].slot))
    }

    fn starts(&self, source: SlotSource) -> impl Iterator<Item = (SlotId, &'f Slot)> {
        self.slots().filter(move |&(id, _)| self.plan.sources[id] == source && self.plan.has_start(id))
    }

    pub fn write(mut self, page: &mut YamlWriter, is_top: bool, sources: &Sources) {
        let param = |(id, slot): (SlotId, &Slot)| {
            described(
                YamlEntry::new(&self.naming.starts[id].text, "value", Phrase::literal(slot.init).alone().into()),
                slot,
            )
        };
        page.section("params", &self.starts(SlotSource::Param).map(param).collect::<Vec<_>>());
        let mut addresses = Addresses::new(self.slots().map(|(_, slot)| slot).filter(|_| is_top));
        let inputs =
            self.starts(SlotSource::Input).map(|(id, slot)| addresses.locate(self.input(id, slot, is_top), slot, true));
        page.section("inputs", &inputs.collect::<Vec<_>>());
        page.section("blocks", &self.blocks());
        let outputs = self.slots().filter(|&(id, _)| self.plan.is_output[id]);
        page.section(
            "outputs",
            &outputs.map(|(id, slot)| addresses.locate(self.wire(id), slot, false)).collect::<Vec<_>>(),
        );
        page.section("always", &self.rules(sources));
    }

    /// In the order of the program: what was made at a size of the graph comes before the node of that number.
    fn blocks(&mut self) -> Vec<YamlEntry> {
        let (flow, line) = (self.plan.flow, |order, node, entry| BlockLine { order, node, owner: None, entry });
        let parts = std::mem::take(&mut self.parts).into_iter();
        let mut lines: Vec<BlockLine> = parts
            .map(|part| BlockLine { owner: part.owner, ..line((part.node, 2), Some(part.node), part.entry) })
            .collect();
        lines.extend(
            self.starts(SlotSource::Delay)
                .map(|(id, slot)| line((flow.slots[id].start, 2), None, self.delay(id, slot))),
        );
        let placed = (0..flow.blocks.len()).filter(|&block| self.plan.is_placed[block]);
        lines.extend(placed.map(|block| line((flow.blocks[block].placed, 1), None, self.block(block))));
        // The parts of a structure are listed together, as they are declared.
        let mut ends = FxHashMap::default();
        let root =
            |slot: &'f Slot| slot.full_name.rsplit_once('.').filter(|_| slot.is_path).and(slot.name.split('.').next());
        for tracked in &flow.slots {
            if let Some(root) = root(&tracked.slot) {
                ends.insert(root, tracked.written.max(ends.get(root).copied().flatten()));
            }
        }
        for (id, tracked) in
            flow.slots.iter().enumerate().filter(|&(id, _)| self.plan.has_line[id] && !self.plan.is_output[id])
        {
            let written = root(&tracked.slot).map_or(tracked.written, |root| ends[root]);
            lines.push(line((written.unwrap_or(0), 0), Some(tracked.value), self.wire(id)));
            if let Some(path) = self.naming.aliases.get(&id) {
                lines.push(line(
                    (written.unwrap_or(0), 0),
                    None,
                    YamlEntry::new(path, "from", self.naming.ends[id].text.clone()),
                ));
            }
        }
        lines.sort_by_key(|line| line.order);
        // A rung's comment goes above its parts.
        for at in (1..lines.len()).rev() {
            let owner = lines[at].owner.or(lines[at].node);
            if owner.is_some() && lines[at - 1].owner == owner && lines[at - 1].entry.comments.is_empty() {
                lines[at - 1].entry.comments = std::mem::take(&mut lines[at].entry.comments);
            }
        }
        lines.into_iter().map(|line| line.entry).collect()
    }

    fn input(&self, id: SlotId, slot: &Slot, is_top: bool) -> YamlEntry {
        let mut entry = YamlEntry::new("", "type", slot.init.ty().to_string())
            .with("grid", slot.is_grid().then(|| slot.cells().to_string()));
        entry = match slot.inits.is_empty() {
            true => entry.with("init", (slot.init.bits() != 0).then(|| Phrase::literal(slot.init).text)),
            false => entry.with_list("init", slot.inits.iter().map(|&init| Phrase::literal(init).text).collect()),
        };
        let entry = entry.with("retain", (slot.retain && is_top).then(|| "true".into()));
        described(named(entry, &self.naming.starts[id], slot), slot)
    }

    fn delay(&self, id: SlotId, slot: &Slot) -> YamlEntry {
        let stored = match self.plan.has_line[id] {
            true => &self.naming.ends[id].text,
            false => &self.phrase(self.plan.flow.slots[id].value).text,
        };
        let mut entry = YamlEntry::new(&self.naming.starts[id].text, "type", "DELAY".into());
        entry.needs_format_2 = slot.is_grid();
        let entry =
            entry.with("grid", slot.is_grid().then(|| slot.cells().to_string())).with("IN", Some(stored.clone()));
        with_inits(entry, "INIT", slot).with("retain", slot.retain.then(|| "true".into()))
    }

    fn wire(&self, id: SlotId) -> YamlEntry {
        let tracked = &self.plan.flow.slots[id];
        let whole = || YamlEntry::new("", "from", self.phrase(tracked.value).alone().into());
        let entry = YamlEntry {
            comments: self.comments[id].clone(),
            ..self.grids.get(&tracked.value).cloned().unwrap_or_else(whole)
        };
        described(named(entry, &self.naming.ends[id], &tracked.slot), &tracked.slot)
    }

    fn block(&self, place: usize) -> YamlEntry {
        let block = &self.plan.flow.blocks[place];
        let pin = |node: NodeId, default: Value| {
            (self.plan.literal(node) != Some(default)).then(|| self.phrase(node).text.clone())
        };
        let signature = &self.signatures[&block.pou];
        let entry =
            YamlEntry::new(&self.naming.blocks[place], "type", block.dialect_block.unwrap_or(&signature.name).into());
        let entry = YamlEntry { is_block: true, comments: block.comments.clone(), ..entry };
        let entry =
            entry.with("of", block.counts.map(|ty| ty.to_string())).with("EN", pin(block.enable, Value::boolean(true)));
        let entry = block
            .pins
            .iter()
            .fold(entry, |entry, &(slot, node, default)| entry.with(&signature.inputs[slot], pin(node, default)));
        entry.with("retain", block.retain.then(|| "true".into())).with("about", block.about.clone())
    }

    /// Each is labelled with its file and line. They come in the order of their places.
    fn rules(&self, sources: &Sources) -> Vec<YamlEntry> {
        let (mut seen, mut counted) = (FxHashMap::<String, Vec<NodeId>>::default(), (usize::MAX, 0, 0));
        let rule = |rule: &Rule| {
            let span = sources.span(rule.place);
            let (start, (file, from, line)) = (span.range().start, counted);
            let line = if file == rule.place.file {
                line + span.source.text[from..start].matches('\n').count()
            } else {
                span.line_column().0
            };
            counted = (rule.place.file, start, line);
            let label = format!("{}:{line}: {}", span.source.name, rule.label);
            let same = seen.entry(label.to_lowercase()).or_default();
            if same.contains(&rule.holds) {
                return None;
            }
            same.push(rule.holds);
            let label = if same.len() > 1 { format!("{label} ({})", same.len()) } else { label };
            Some(YamlEntry::new(&label, "from", self.phrase(rule.holds).text.clone()))
        };
        self.plan.flow.rules.iter().filter_map(rule).collect()
    }
}

/// Ranges in a key take the place of `grid`.
fn named(mut entry: YamlEntry, name: &SlotName, slot: &Slot) -> YamlEntry {
    entry.name = name.text.clone();
    if name.is_ranged {
        let range = |at: usize| format!("{}..{}", slot.dimensions[at].low, slot.dimensions[at].high());
        entry.name = subscripted(&name.text, &slot.dimensions, range);
        entry.fields.retain(|(key, _)| key != "grid");
    }
    entry
}

fn described(entry: YamlEntry, slot: &Slot) -> YamlEntry {
    YamlEntry { remark: slot.address.clone(), ..entry.with("about", slot.about.clone()) }
}
