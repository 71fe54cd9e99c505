//! Arrays as grids. Each change is a wire that gives every cell in terms of `index`, or a list of all cells.

use rustc_hash::FxHashSet;

use super::expression::Phrase;
use super::naming::subscripted;
use super::phrasing::Phrasing;
use super::yaml::YamlEntry;
use crate::iec::flow::{FlowKind, NodeId, Slot, SlotSource};

/// More fixed cells than this are written as a list, unless they are few among all the grid's.
const MAX_CHAINED_CELLS: usize = 8;
const MAX_CELLS_FOR_EACH_LISTED: usize = 64;

/// Gives an entry a slot's initial values.
pub fn with_inits(entry: YamlEntry, key: &str, slot: &Slot) -> YamlEntry {
    let typed = |value| Phrase::literal(value).alone().to_owned();
    if slot.inits.is_empty() {
        entry.with(key, Some(typed(slot.init)))
    } else {
        entry.with_list(key, slot.inits.iter().copied().map(typed).collect())
    }
}

impl Phrasing<'_> {
    /// The grids that something reads other than at a fixed cell.
    pub fn grids_read_whole(&self) -> FxHashSet<NodeId> {
        let graph = &self.plan.flow.graph;
        let is_fixed_read =
            |node| matches!(graph.kind(node), FlowKind::Load([_, place]) if graph.as_literal(*place).is_some());
        let readers = (0..graph.len()).filter(|&node| self.plan.uses[node] > 0 && !is_fixed_read(node));
        let last_values =
            self.plan.flow.slots.iter().filter(|tracked| tracked.written.is_some()).map(|tracked| tracked.value);
        readers
            .flat_map(|node| graph.kind(node).operands())
            .copied()
            .chain(last_values)
            .filter(|&node| graph.cells(node) > 0)
            .collect()
    }

    /// The name of a grid whose cells count from 0. With `is_in_place`, it needs none.
    pub fn grid(&mut self, node: NodeId, is_in_place: bool, is_read_whole: bool) -> Phrase {
        let (flow, ty) = (self.plan.flow, self.plan.flow.graph.ty(node));
        let mut entry =
            YamlEntry::new("", "type", ty.to_string()).with("grid", Some(flow.graph.cells(node).to_string()));
        let mut wanted = None;
        match *flow.graph.kind(node) {
            FlowKind::Start(slot) if self.plan.sources[slot] == SlotSource::Literal => {
                entry = with_inits(entry, "from", &flow.slots[slot].slot);
                wanted = Some(format!("{}_init", flow.slots[slot].slot.name));
            }
            FlowKind::Start(slot) if self.naming.starts[slot].is_ranged && is_read_whole => {
                let name = self.naming.names.claim(&format!("{}_cells", flow.slots[slot].slot.name));
                self.add_part(node, YamlEntry::new(&name, "from", self.naming.starts[slot].text.clone()));
                return Phrase::name(name, ty);
            }
            FlowKind::Start(slot) => return Phrase::name(self.naming.starts[slot].text.clone(), ty),
            _ => entry = self.with_cells(entry, node),
        }
        if is_in_place {
            self.grids.insert(node, entry);
            return Phrase::name(String::new(), ty);
        }
        entry.name = match wanted {
            Some(wanted) => self.naming.names.claim(&wanted),
            None => self.name_part(node),
        };
        let name = entry.name.clone();
        self.add_part(node, entry);
        Phrase::name(name, ty)
    }

    fn with_cells(&mut self, entry: YamlEntry, node: NodeId) -> YamlEntry {
        let graph = &self.plan.flow.graph;
        let (cells, kind) = (graph.cells(node), graph.kind(node));
        let is_chained = |places: &[usize]| {
            places.len() < cells
                && (places.len() <= MAX_CHAINED_CELLS || places.len() * MAX_CELLS_FOR_EACH_LISTED < cells)
        };
        let texts: Vec<String> = kind.operands().iter().map(|&operand| self.in_a_grid(operand)).collect();
        let from = match kind {
            FlowKind::Store([_, condition, ..]) => {
                let when = if graph.truth(*condition).is_some() { String::new() } else { format!("{} AND ", texts[1]) };
                format!("IF {when}index = {} THEN {} ELSE {}[index]", texts[2], texts[3], texts[0])
            }
            FlowKind::Patch(places, _) if is_chained(places) => {
                let arms: Vec<String> =
                    places.iter().zip(&texts).map(|(place, value)| format!("index = {place} THEN {value}")).collect();
                format!("IF {} ELSE {}[index]", arms.join(" ELSIF "), texts[places.len()])
            }
            FlowKind::Patch(places, _) if places.len() == cells && texts.iter().all(|text| *text == texts[0]) => {
                texts[0].clone()
            }
            FlowKind::Patch(places, _) => {
                let cell = |place| {
                    places
                        .binary_search(&place)
                        .map_or_else(|_| format!("{}[{place}]", texts[places.len()]), |at| texts[at].clone())
                };
                return entry.with_list("from", (0..cells).map(cell).collect());
            }
            _ => format!("IF {} THEN {}[index] ELSE {}[index]", texts[0], texts[1], texts[2]),
        };
        entry.with("from", Some(from))
    }

    /// An operand of a grid's expression. There `index`, `row` and `col` are the cell's, so a value that
    /// reads a variable of such a name gets a line outside.
    fn in_a_grid(&mut self, node: NodeId) -> String {
        let phrase = self.phrase(node).clone();
        let mut words = phrase.text.split(|c: char| !c.is_alphanumeric() && c != '_');
        if !words.any(|word| ["index", "row", "col"].iter().any(|own| own.eq_ignore_ascii_case(word))) {
            return phrase.as_operand();
        }
        let name = self.name_part(node);
        self.add_part(node, YamlEntry::new(&name, "from", phrase.alone().into()));
        self.rename(node, Phrase::name(name.clone(), self.plan.flow.graph.ty(node)));
        name
    }

    /// A read of one cell. A fixed one of an input goes by the program's own subscripts.
    pub fn cell(&self, grid: NodeId, place: NodeId) -> Phrase {
        let (flow, ty) = (self.plan.flow, self.plan.flow.graph.ty(grid));
        let (FlowKind::Start(slot), Some(fixed)) = (flow.graph.kind(grid), flow.graph.as_literal(place)) else {
            return self.phrase(grid).cell(self.phrase(place));
        };
        let (name, dimensions) = (&self.naming.starts[*slot], &flow.slots[*slot].slot.dimensions);
        if !name.is_ranged {
            return self.phrase(grid).cell(self.phrase(place));
        }
        let subscript = |at: usize| {
            let stride: usize = dimensions[at + 1..].iter().map(|inner| inner.length).product();
            (dimensions[at].low + (fixed.bits() as usize / stride % dimensions[at].length) as i64).to_string()
        };
        Phrase::name(subscripted(&name.text, dimensions, subscript), ty)
    }
}
