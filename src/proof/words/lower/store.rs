//! A cell of a `DELAY` as latches: one for each scan that it holds, and a count of those filled.

use super::{Lowering, MAX_TERMS, TooLarge};
use crate::netlist::{DelayId, Id};
use crate::proof::words::stamp::Stamped;
use crate::proof::words::system::LatchRole;
use crate::proof::words::term::{Term, canonical};
use crate::value::{Bits, Op, Repr, Type};

pub struct Store {
    side: usize,
    delay: DelayId,
    cell: usize,
    /// Oldest first.
    slots: Vec<DelaySlot>,
    /// The latch that counts its stores, and its value in this scan. A constant `INIT` needs none:
    /// the slots start with it.
    filled: Option<(usize, Term)>,
}

struct DelaySlot {
    /// The latches of the value's two parts.
    is_stamp: Option<usize>,
    offset: usize,
    /// What it holds in this scan, after any restart.
    value: Stamped,
}

impl Lowering<'_> {
    /// The delay's output.
    pub(super) fn delay(&mut self, side: usize, id: DelayId, cell: usize, init: Stamped) -> Stamped {
        let (start, drifts) = &self.sides[side];
        let (delay, state, later) = (&start.netlist.delays[id], &start.delays[id.index()], start.delays_if_later);
        let (ty, drift) = (start.netlist.nodes[delay.node].ty, drifts[delay.node]);
        let may_stamp = drift.stamp;
        let (repr, scans, stored) = (ty.repr(), delay.scans as usize, state.filled.get(cell));
        let role = if matches!(ty, Type::Bool | Type::Enum(_)) { LatchRole::Mode } else { LatchRole::Number };
        let fixed_init = self.terms.value(init.offset).filter(|_| init.is_stamp == Term::FALSE);
        let (empty, restart) = (fixed_init.unwrap_or(0), if delay.retain { Term::FALSE } else { self.restart });
        let now = self.latches[0].init;
        let mut latch = |repr, first, role, after_restart| {
            let (place, after_restart) = (self.latch(repr, first, role), self.terms.constant(repr, after_restart));
            (place, self.terms.select(restart, after_restart, self.latches[place].term))
        };

        let mut slots = Vec::new();
        for age in 0..scans.min(MAX_TERMS) {
            let (place, is_filled) = (cell * scans + age, age + stored as usize >= scans);
            let bits = if is_filled { canonical(repr, state.history.get(place)) } else { empty };
            let has_moved = is_filled && later[id.index()].history.get(place) != bits;
            let was_stamp = may_stamp && (has_moved || (!drift.duration && (is_filled || fixed_init.is_some())));
            let is_stamp = may_stamp.then(|| latch(Repr::Bool, was_stamp.into(), LatchRole::Mode, 0));
            let offset = latch(repr, if was_stamp { bits.wrapping_sub(now) } else { bits }, role, empty);
            let value = Stamped { is_stamp: is_stamp.map_or(Term::FALSE, |(_, term)| term), offset: offset.1 };
            slots.push(DelaySlot { is_stamp: is_stamp.map(|(place, _)| place), offset: offset.0, value });
        }
        let (counter, role) = if scans == 1 { (Repr::Bool, LatchRole::Mode) } else { (Repr::U32, LatchRole::Number) };
        let filled = fixed_init.is_none().then(|| latch(counter, stored, role, 0));
        let is_full = filled.map_or(Term::TRUE, |(_, count)| self.terms.equals(count, scans as Bits));
        let output = Stamped::select(&mut self.terms, is_full, slots[0].value, init);
        self.stores.push(Store { side, delay: id, cell, slots, filled });
        output
    }

    /// Gives the latches their next values.
    pub(super) fn connect(&mut self, store: Store) -> Result<(), TooLarge> {
        let Store { side, cell, slots, .. } = store;
        let netlist = self.sides[side].0.netlist;
        let delay = &netlist.delays[store.delay];
        let origin = Some((side as u8, delay.signal));
        let mut pin = |node| self.stamped(side, node, netlist.operand_cell(delay.node, cell, node), origin);
        let enable = delay.enable.map(&mut pin).transpose()?.map_or(Term::TRUE, |enable| enable.offset);
        let mut incoming = pin(delay.input)?;
        let terms = &mut self.terms;
        if slots[0].is_stamp.is_none() {
            incoming = incoming.whole(terms, self.now).into();
        }
        for slot in slots.iter().rev() {
            let next = Stamped::select(terms, enable, incoming, slot.value).aged(terms, self.cycle);
            self.latches[slot.offset].next = next.offset;
            if let Some(place) = slot.is_stamp {
                self.latches[place].next = next.is_stamp;
            }
            incoming = slot.value;
        }
        if let Some((place, count)) = store.filled {
            self.latches[place].next = if delay.scans == 1 {
                terms.or(count, enable)
            } else {
                let (one, is_full) = (terms.constant(Repr::U32, 1), terms.equals(count, delay.scans.into()));
                let (grows, more) = (terms.and_not(enable, is_full), terms.binary(Op::Add, count, one));
                terms.select(grows, more, count)
            };
        }
        Ok(())
    }
}
