//! Turns labels into wires, one at a time, as long as each network stays easy to read.

use rustc_hash::FxHashMap;

use super::{Divider, MAX_ITEMS, Network};
use crate::tui::diagram::layout::{Layout, Pin, Wire};
use crate::tui::diagram::sheet::ItemKind;

/// The most that one more wire may add to the length of those in a network; twice that for feedback.
const MAX_WIRE: i32 = 60;
/// The most rows that it may stretch blocks by.
const MAX_STRETCH: i32 = 7;
const MAX_CROSSINGS: usize = 2;
/// More than this is not taken in at a glance, however tall the pane.
const MAX_HEIGHT: i32 = 22;
/// A name with more readers says little about which of them belongs beside it.
const FEW_READERS: usize = 3;

impl Divider<'_> {
    pub(super) fn join_all(&self, mut networks: Vec<Network>) -> Vec<Network> {
        let mut home = vec![0; self.page.len()];
        for (number, network) in networks.iter().enumerate() {
            network.items.iter().for_each(|&item| home[item - self.page.start] = number);
        }
        let wires = self.named_wires();
        // The second time round, a wire that could not bring two networks together may find them so.
        for (round, &(wire, may_join)) in (0..2).flat_map(|round| wires.iter().map(move |wire| (round, wire))) {
            let home_of = |item: usize| home[item - self.page.start];
            let (from, to) = (home_of(wire.from.0), home_of(wire.to.0));
            let reader = self.sheet.items[wire.to.0].statement.end - 1;
            // A piece that was cut off stays next to the rest of its statement.
            let is_piece = !self.page.contains(&reader) || home_of(reader) != to;
            let parts = match from == to {
                true if networks[to].sheet_wires().all(|other| other.to != wire.to) => vec![&networks[to]],
                false if may_join && !is_piece && round == 0 => vec![&networks[from], &networks[to]],
                _ => continue,
            };
            if let Some(joined) = self.join(&parts, wire) {
                joined.items.iter().for_each(|&item| home[item - self.page.start] = to);
                networks[from] = Network::default();
                networks[to] = joined;
            }
        }
        networks.retain(|network| !network.items.is_empty());
        networks
    }

    /// The most telling first, each with whether it tells enough to bring two networks together.
    fn named_wires(&self) -> Vec<(Wire, bool)> {
        let mut wires = Vec::new();
        let mut readers: FxHashMap<Pin, usize> = FxHashMap::default();
        for item in self.page.clone() {
            for (pin, inlet) in self.sheet.items[item].inputs.iter().enumerate() {
                if let Some(from) = self.sheet.source(inlet).filter(|from| self.page.contains(&from.0)) {
                    wires.push(Wire { from, to: (item, pin), delayed: inlet.tap.is_some_and(|tap| tap.delayed) });
                    *readers.entry(from).or_default() += 1;
                }
            }
        }
        let statement = |(item, _): Pin| self.sheet.items[item].statement.clone();
        let is_alias = |wire: &Wire| {
            statement(wire.to).len() == 1 && matches!(self.sheet.items[wire.to.0].kind, ItemKind::Name(_))
        };
        let is_next = |wire: &Wire| statement(wire.from).end == statement(wire.to).start;
        wires.sort_by_cached_key(|wire| {
            let is_feedback = wire.delayed && wire.from.0 >= wire.to.0;
            (!is_alias(wire), is_feedback, readers[&wire.from].div_ceil(2), wire.from.0.abs_diff(wire.to.0))
        });
        // Bounds the work on a page where everything reads everything.
        wires.truncate(2 * self.page.len() + 16);
        wires
            .iter()
            .map(|wire| (*wire, readers[&wire.from] <= FEW_READERS || is_alias(wire) || is_next(wire)))
            .collect()
    }

    /// One or two networks with one more wire, if that is still easy to read.
    fn join(&self, parts: &[&Network], wire: Wire) -> Option<Network> {
        let mut items: Vec<usize> = parts.iter().flat_map(|part| &part.items).copied().collect();
        if items.len() > MAX_ITEMS {
            return None;
        }
        items.sort_unstable();
        let wires: Vec<Wire> = parts.iter().flat_map(|part| part.sheet_wires()).chain([wire]).collect();
        let joined = self.lay_out(items, &wires, parts.iter().any(|part| part.is_narrowed))?;
        let (new, old) = (&joined.layout, || parts.iter().map(|part| &part.layout));
        let fits = new.width <= old().map(|old| old.width).fold(self.width, i32::max)
            && new.height <= old().map(|old| old.height + 2).fold(self.height.min(MAX_HEIGHT), i32::max)
            && new.height <= old().map(|old| old.height).sum::<i32>() + 3;
        // A crossing is a price for completing a picture, but not for making a larger one.
        let crossings = old().map(|old| old.crossings).sum::<usize>() + usize::from(parts.len() == 1);
        let runs_back =
            parts.len() == 1 && new.runs.iter().any(|run| run.backward && joined.items[run.net.0] == wire.from.0);
        let is_clear = new.crossings <= crossings.min(MAX_CROSSINGS)
            && new.block_rows() <= old().map(Layout::block_rows).sum::<i32>() + MAX_STRETCH
            && new.wire_length() <= old().map(Layout::wire_length).sum::<i32>() + MAX_WIRE * (1 + i32::from(runs_back));
        (fits && is_clear).then_some(joined)
    }
}
