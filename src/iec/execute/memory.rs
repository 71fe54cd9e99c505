//! Reads and writes of slots and their cells.
//!
//! A single value is written as if its arm ran, and merged when the arm closes. A cell is written for
//! good, under the path condition (predication), so that no grid is ever merged.

use rustc_hash::FxHashSet;

use super::executor::Executor;
use super::location::{Cell, Location, Member};
use super::operand::Operand;
use crate::diagnostic::Code;
use crate::iec::flow::{FlowKind, NodeId, SlotId, SlotOrigin};
use crate::iec::model::SourcePlace;
use crate::value::{Type, Value};

impl Executor<'_, '_> {
    pub(super) fn set(&mut self, slot: SlotId, value: NodeId) {
        self.state.undo.push((slot, self.flow.slots[slot].value));
        self.overwrite(slot, value);
    }

    /// Writes a slot for good, whichever arm is being run.
    pub(super) fn overwrite(&mut self, slot: SlotId, value: NodeId) {
        self.flow.slots[slot].written = Some(self.flow.graph.len());
        self.replace(slot, value);
    }

    pub(super) fn replace(&mut self, slot: SlotId, value: NodeId) -> NodeId {
        if self.state.read_in_epoch.contains(&slot) {
            self.state.epoch += 1;
            self.state.read_in_epoch = FxHashSet::default();
        }
        std::mem::replace(&mut self.flow.slots[slot].value, value)
    }

    fn note_read(&mut self, slot: SlotId) {
        self.state.read_in_epoch.insert(slot);
        self.state.unread.remove(&slot);
        self.flow.slots[slot].is_read = true;
    }

    pub(super) fn read(&mut self, slot: SlotId) -> NodeId {
        let tracked = &self.flow.slots[slot];
        if self.state.is_initialising && self.is_lax() && !tracked.slot.constant {
            return self.flow.graph.literal(tracked.slot.init);
        }
        let (value, is_inner, is_start) =
            (tracked.value, tracked.slot.origin == SlotOrigin::Inner, tracked.value == tracked.start);
        if let Some((_, since)) = self.state.loops.within {
            let is_count =
                tracked.written >= Some(since) || (tracked.slot.constant && tracked.slot.init.ty().is_integer());
            self.state.loops.reads.push(slot);
            if is_count && self.flow.graph.known(value).is_some() {
                self.note_read(slot);
                return self.decided(value);
            }
        }
        self.note_read(slot);
        let graph = &mut self.flow.graph;
        let is_plain = matches!(
            graph.kind(value),
            FlowKind::Literal(_) | FlowKind::Output(..) | FlowKind::Named(..) | FlowKind::Start(_)
        );
        if is_start || (is_plain && is_inner) { value } else { graph.named(slot, value) }
    }

    /// The node as a literal, if it is the same in every scan. The constants in it are then params no more.
    pub(super) fn decided(&mut self, node: NodeId) -> NodeId {
        let Some(value) = self.flow.graph.known(node) else { return node };
        let mut waiting = vec![node];
        while let Some(node) = waiting.pop() {
            match self.flow.graph.kind(node) {
                FlowKind::Start(slot) => self.flow.slots[*slot].is_fixed = true,
                FlowKind::Literal(_) => {}
                kind if self.state.fixed.insert(node) => waiting.extend(kind.operands()),
                _ => {}
            }
        }
        self.flow.graph.literal(value)
    }

    /// A grid with all that has been written to it.
    pub(super) fn whole(&mut self, slot: SlotId) -> NodeId {
        let tracked = &mut self.flow.slots[slot];
        if !tracked.patches.is_empty() {
            tracked.value = self.flow.graph.patch(tracked.value, std::mem::take(&mut tracked.patches));
            self.flow.hints.insert(tracked.value, tracked.slot.name.clone());
        }
        tracked.value
    }

    /// The place of a cell: fixed, or else a node that is off the grid unless the cell is valid.
    fn place_of(&mut self, cell: Cell) -> Result<usize, NodeId> {
        let off = self.flow.graph.literal(Value::dint(-1));
        match self.flow.graph.as_literal(cell.offset) {
            Some(place) if self.flow.graph.truth(cell.is_valid) == Some(true) => Ok(place.bits() as usize),
            None if cell.is_exact => Err(cell.offset),
            _ => Err(self.flow.graph.choose(cell.is_valid, cell.offset, off)),
        }
    }

    fn fixed_cell(&mut self, slot: SlotId, place: usize) -> NodeId {
        let tracked = &self.flow.slots[slot];
        let found =
            tracked.patches.get(&place).map_or_else(|| self.flow.graph.find_cell(tracked.value, place), |&new| Ok(new));
        found.unwrap_or_else(|grid| match *self.flow.graph.kind(grid) {
            FlowKind::Start(from) if self.flow.slots[from].is_fixed => {
                self.flow.graph.literal(self.flow.slots[from].slot.init_of(place))
            }
            _ => {
                let place = self.flow.graph.dint(place);
                self.flow.graph.load(grid, place)
            }
        })
    }

    pub(super) fn load(&mut self, slot: SlotId, cell: Option<Cell>) -> NodeId {
        let Some(cell) = cell else { return self.read(slot) };
        let place = self.place_of(cell);
        if let (Ok(place), true) = (place, self.state.is_initialising && self.is_lax()) {
            return self.flow.graph.literal(self.flow.slots[slot].slot.init_of(place));
        }
        self.note_read(slot);
        match place {
            Ok(place) => {
                let value = self.fixed_cell(slot, place);
                let here = self.flow.graph.given(value, self.path);
                // It holds on this path alone, so no term may keep it.
                self.state.epoch += usize::from(here != value);
                here
            }
            Err(place) if self.flow.graph.known(place).is_some() => {
                self.flow.graph.literal(Value::zero(self.flow.slots[slot].slot.init.ty()))
            }
            Err(place) => {
                let grid = self.whole(slot);
                self.flow.graph.load(grid, place)
            }
        }
    }

    pub(super) fn store(&mut self, slot: SlotId, cell: Option<Cell>, value: NodeId) {
        let Some(cell) = cell else { return self.set(slot, value) };
        let grid = match self.place_of(cell) {
            Ok(place) => {
                let is_certain = self.flow.graph.truth(self.path) == Some(true);
                let before = if is_certain { value } else { self.fixed_cell(slot, place) };
                let after = self.flow.graph.choose(self.path, value, before);
                self.flow.hints.entry(after).or_insert_with(|| self.flow.slots[slot].slot.name.clone());
                self.flow.slots[slot].patches.insert(place, after);
                self.flow.slots[slot].value
            }
            Err(place) if self.flow.graph.known(place).is_some() => self.flow.slots[slot].value,
            Err(place) => {
                let before = self.whole(slot);
                let after = self.flow.graph.store(before, self.path, place, value);
                self.flow.hints.insert(after, self.flow.slots[slot].slot.name.clone());
                after
            }
        };
        self.overwrite(slot, grid);
    }

    pub(super) fn store_whole(&mut self, slot: SlotId, grid: NodeId) {
        let before = self.whole(slot);
        let after = self.flow.graph.either(self.path, grid, before);
        self.flow.hints.entry(after).or_insert_with(|| self.flow.slots[slot].slot.name.clone());
        self.overwrite(slot, after);
    }

    pub(super) fn value_at(&mut self, location: Location) -> Operand {
        match location.member {
            Member::Invalid => Operand::Invalid,
            Member::Slot(slot) if self.flow.slots[slot].slot.is_long_time && self.is_lax() => {
                Operand::LongTime(self.load(slot, location.cell))
            }
            Member::Slot(slot) => Operand::Node(self.load(slot, location.cell)),
            _ => Operand::Object(location),
        }
    }

    pub(super) fn type_at(&self, location: Location) -> Option<Type> {
        if let Member::Slot(slot) = location.member { Some(self.flow.slots[slot].slot.init.ty()) } else { None }
    }

    /// Copies an array or a structure. With `is_whole`, all cells of every slot in it go at once.
    pub(super) fn copy(&mut self, to: Location, from: Location, is_whole: bool, place: SourcePlace) {
        match (to.member, from.member) {
            (Member::Invalid, _) | (_, Member::Invalid) => {}
            (Member::Slot(target), Member::Slot(source)) if self.type_at(to) == self.type_at(from) => {
                let [is_grid, has_grid] = [target, source].map(|slot| self.flow.slots[slot].slot.is_grid());
                if is_whole && is_grid && has_grid {
                    self.note_read(source);
                    let grid = self.whole(source);
                    self.store_whole(target, grid);
                } else {
                    let value = self.load(source, from.cell);
                    self.store(target, to.cell, value);
                }
                self.note_write(target);
            }
            (Member::Array(target), Member::Array(source))
                if self.state.arrays[target].cells() == self.state.arrays[source].cells() =>
            {
                let [into, out_of] = [target, source].map(|array| self.state.arrays[array].clone());
                if is_whole {
                    return self.copy(into.element.into(), out_of.element.into(), true, place);
                }
                let budget = self.session.budget;
                for cell in 0..into.cells() {
                    let (to, from) =
                        (self.nth_element(&into, to.cell, cell), self.nth_element(&out_of, from.cell, cell));
                    if !self.count_unrolled(1) {
                        return;
                    }
                    self.copy(to, from, false, place);
                    self.refund(budget);
                }
            }
            _ if let (Some(to), Some(from)) = (to.instance(), from.instance())
                && self.symbols.lineage(self.scopes[from.scope].pou).any(|pou| pou == self.scopes[to.scope].pou) =>
            {
                if !self.pou_of(to.scope).is_structure() {
                    return self.refuse(place, "a block that is copied, or passed by value");
                }
                for variable in 0..self.pou_of(to.scope).variables.len() {
                    let (to, from) = (self.child(to, variable, place), self.child(from, variable, place));
                    self.deeper(|executor| executor.copy(to, from, is_whole, place));
                }
            }
            _ => self.fail(Code::WrongWire, place, "an array or a structure is given a value of another type"),
        }
    }
}
