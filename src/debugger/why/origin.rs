//! Back through time: the scan in which a delay took in what it now gives.

use super::deciding::{NodePlace, copied_from, operand_of};
use crate::debugger::timeline::Timeline;
use crate::netlist::{Delay, DelayId};
use crate::runtime::Runtime;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// At the end of that scan; any since have merely held it.
    Stored(u64),
    /// It has given nothing but what it began with.
    Start,
    /// It already gave this value in that scan, where the search gave up.
    Before(u64),
}

/// What a cell of a delay does at the end of one scan.
#[derive(Clone, Copy, PartialEq)]
enum DelayStore {
    /// Nothing, or it takes its own output back.
    Holds,
    /// It takes in, from elsewhere, the value that it has.
    Repeats,
    Changes,
}

struct StoreSearch {
    delay: DelayId,
    cell: usize,
    /// In a delay of several scans, the stores that are still on their way through it.
    in_transit: u32,
    origin: Option<Origin>,
}

/// The origin of what each of these cells gives in `scan`. Every look at one of them in one scan is
/// taken from `effort`. It leaves the timeline anywhere.
pub fn origins(timeline: &mut Timeline, cells: &[(DelayId, usize)], scan: u64, effort: &mut u64) -> Vec<Origin> {
    let first = timeline.history.oldest().max(1);
    let in_transit = |delay| timeline.netlist().delays[delay].scans - 1;
    let mut searches: Vec<StoreSearch> = cells
        .iter()
        .map(|&(delay, cell)| StoreSearch { delay, cell, in_transit: in_transit(delay), origin: None })
        .collect();
    // Scans only run forward, so the way back is made of stretches, each longer than the last.
    let (mut end, mut length) = (scan, 4);
    while end > first && (*effort > 0 || end == scan) {
        let mut open: Vec<&mut StoreSearch> = searches.iter_mut().filter(|search| search.origin.is_none()).collect();
        if open.is_empty() {
            break;
        }
        let start = end.saturating_sub(length.min(*effort / open.len() as u64).max(4)).max(first);
        *effort = effort.saturating_sub((end - start) * open.len() as u64);
        let stores = replay(timeline, &open, (start - 1).max(first), end);
        open.iter_mut().zip(stores).for_each(|(search, stores)| search.look_through(&stores, start, end));
        (end, length) = (start, length * 8);
    }
    let unfound = if end <= 1 { Origin::Start } else { Origin::Before(end) };
    let origin = |search: &StoreSearch| match timeline.netlist().delays[search.delay].scans {
        1 => search.origin.unwrap_or(unfound),
        _ => search.origin.unwrap_or(Origin::Before(scan)),
    };
    searches.iter().map(origin).collect()
}

/// For each search, its stores in the scans from `start` up to but without `end`.
fn replay(timeline: &mut Timeline, searches: &[&mut StoreSearch], start: u64, end: u64) -> Vec<Vec<DelayStore>> {
    let mut stores = vec![Vec::new(); searches.len()];
    for scan in start..end {
        timeline.travel(scan);
        stores.iter_mut().zip(searches).for_each(|(stores, search)| stores.push(search.store(&timeline.runtime)));
    }
    stores
}

impl StoreSearch {
    fn store(&self, runtime: &Runtime) -> DelayStore {
        let netlist = runtime.netlist();
        let Delay { node, input, enable, scans, .. } = netlist.delays[self.delay];
        let own: NodePlace = (node, self.cell);
        let pin = |pin| runtime.read(pin, operand_of(netlist, own, pin).1);
        if enable.is_some_and(|enable| !pin(enable).is_true()) {
            return DelayStore::Holds;
        }
        if scans > 1 || pin(input) != runtime.read(node, self.cell) {
            return DelayStore::Changes;
        }
        let source = std::iter::successors(Some(operand_of(netlist, own, input)), |&place| copied_from(runtime, place));
        if source.last() == Some(own) { DelayStore::Holds } else { DelayStore::Repeats }
    }

    /// The write that counts is the last that changed the value or ended a hold. `stores` ends just before `end`.
    fn look_through(&mut self, stores: &[DelayStore], start: u64, end: u64) {
        for (scan, place) in (start..end).rev().zip((0..stores.len()).rev()) {
            let ends_hold = scan == 1 || (place > 0 && stores[place - 1] == DelayStore::Holds);
            match stores[place] {
                DelayStore::Holds => {}
                DelayStore::Repeats if !ends_hold => {}
                _ if self.in_transit > 0 => self.in_transit -= 1,
                _ => return self.origin = Some(Origin::Stored(scan)),
            }
        }
    }
}
