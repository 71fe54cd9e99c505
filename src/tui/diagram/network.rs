//! Divides a page of a sheet into networks that each fit the pane, like the rungs of a ladder.
//!
//! Each statement starts as a network, and is cut if it is too wide. Then each name is tried as a
//! wire, the most telling first; it stays a label if the picture would be hard to follow.

use std::ops::Range;

use super::face::{Exit, Face};
use super::layout::{self, Layout, MAX_BLOCKS, Outline, Pin, Wire};
use super::sheet::{Feed, Item, Kind, Sheet};

/// In a narrower pane it is better to scroll than to cut everything to pieces.
const MIN_WIDTH: i32 = 44;
/// The most that one more wire may add to the length of those in a network.
const MAX_WIRE: i32 = 110;
const MAX_CROSSINGS: usize = 3;

#[derive(Clone, Default)]
pub struct Network {
    /// Items of the sheet, in order. Wires and the layout number them by their places here.
    pub items: Vec<usize>,
    pub wires: Vec<Wire>,
    pub outlines: Vec<Outline>,
    pub layout: Layout,
}

pub struct Divider<'a> {
    pub sheet: &'a Sheet,
    pub page: Range<usize>,
    /// One for each item of the page.
    pub faces: &'a [Face],
    pub width: i32,
    pub height: i32,
}

impl Network {
    pub fn is_wired(&self, input: Pin) -> bool {
        self.wires.iter().any(|wire| wire.to == input)
    }

    pub fn exit(&self, sheet: &Sheet, output: Pin) -> Exit {
        let readers = self.wires.iter().filter(|wire| wire.from == output);
        let exit = |wire: &Wire| match sheet.items[self.items[wire.to.0]].kind {
            Kind::Name(_) if !sheet.items[self.items[wire.to.0]].outputs[0].tap.whole => Exit::WiredToNames,
            _ => Exit::Wired,
        };
        readers.map(exit).reduce(|a, b| if a == Exit::Wired { a } else { b }).unwrap_or(Exit::Loose)
    }

    /// The first block or name that it works out; in a piece of an expression, the last gate.
    pub fn subject(&self, sheet: &Sheet) -> usize {
        let is_named = |item: &Item| !matches!(item.kind, Kind::Gate { .. }) && !item.is_input();
        let last = self.items[self.items.len() - 1];
        self.items.iter().copied().find(|&item| is_named(&sheet.items[item])).unwrap_or(last)
    }

    /// Its wires, between items as the sheet numbers them.
    fn sheet_wires(&self) -> impl Iterator<Item = Wire> + '_ {
        let pin = |(block, pin): Pin| (self.items[block], pin);
        self.wires.iter().map(move |wire| Wire { from: pin(wire.from), to: pin(wire.to), ..*wire })
    }
}

impl Divider<'_> {
    /// In the order of the file.
    pub fn divide(mut self) -> Vec<Network> {
        self.width = self.width.max(MIN_WIDTH);
        let mut networks = self.statements();
        let mut home = vec![0; self.page.len()];
        for (number, network) in networks.iter().enumerate() {
            network.items.iter().for_each(|&item| home[item - self.page.start] = number);
        }
        for wire in self.named_wires() {
            let [from, to] = [wire.from.0, wire.to.0].map(|item| home[item - self.page.start]);
            let parts = if from == to { vec![&networks[to]] } else { vec![&networks[from], &networks[to]] };
            if let Some(joined) = self.join(&parts, wire) {
                joined.items.iter().for_each(|&item| home[item - self.page.start] = to);
                networks[from] = Network::default();
                networks[to] = joined;
            }
        }
        networks.retain(|network| !network.items.is_empty());
        networks.sort_by_cached_key(|network| {
            let subject = network.subject(self.sheet);
            (!self.sheet.items[subject].is_input(), subject)
        });
        networks
    }

    /// Each statement's tree of gates, in as many pieces as it takes to fit.
    fn statements(&self) -> Vec<Network> {
        let items: Vec<usize> = self.page.clone().collect();
        let is_one = |&a: &usize, &b: &usize| self.sheet.items[a].statement == self.sheet.items[b].statement;
        let mut pending: Vec<Vec<usize>> = items.chunk_by(is_one).map(<[usize]>::to_vec).collect();
        let mut networks = Vec::new();
        while let Some(items) = pending.pop() {
            let wires = self.gate_wires(&items);
            let reader = |item: usize| wires.iter().find(|wire| wire.from.0 == item).map(|wire| wire.to.0);
            // A statement that spans pages may leave several trees on one.
            let cut = match items[..items.len() - 1].iter().find(|&&item| reader(item).is_none()) {
                Some(&root) => root,
                None if items.len() > MAX_BLOCKS / 2 => self.halving(&items, &wires),
                None => {
                    let network = self.lay_out(items.clone(), &wires).expect("a tree always has a layout");
                    if network.layout.width <= self.width || items.len() == 1 {
                        networks.push(network);
                        continue;
                    }
                    self.narrowing(&network)
                }
            };
            let (branch, rest) = items.iter().partition(|&&item| (self.first_below(cut)..=cut).contains(&item));
            pending.extend([rest, branch]);
        }
        networks
    }

    fn gate_wires(&self, items: &[usize]) -> Vec<Wire> {
        let wires = items.iter().flat_map(|&item| {
            self.sheet.items[item].inputs.iter().enumerate().filter_map(move |(pin, inlet)| match inlet.feed {
                Feed::Gate(gate) => Some(Wire { from: (gate, 0), to: (item, pin), delayed: false }),
                _ => None,
            })
        });
        wires.filter(|wire| items.binary_search(&wire.from.0).is_ok()).collect()
    }

    /// The gates that feed an item are the items from this one up to it, as far as the page goes.
    fn first_below(&self, item: usize) -> usize {
        let first_gate = |&item: &usize| {
            let feeds = self.sheet.items[item].inputs.iter().map(|inlet| inlet.feed);
            feeds
                .filter_map(|feed| if let Feed::Gate(gate) = feed { Some(gate) } else { None })
                .find(|gate| self.page.contains(gate))
        };
        std::iter::successors(Some(item), first_gate).last().unwrap_or(item)
    }

    /// The gate whose branch is nearest to half the tree.
    fn halving(&self, items: &[usize], wires: &[Wire]) -> usize {
        let mut sizes = vec![1_usize; items.len()];
        for wire in wires {
            sizes[place(items, wire.to.0)] += sizes[place(items, wire.from.0)];
        }
        items[(0..items.len() - 1).min_by_key(|&place| sizes[place].abs_diff(items.len() / 2)).unwrap_or(0)]
    }

    /// The gate nearest to the middle of the longest way through the tree.
    fn narrowing(&self, network: &Network) -> usize {
        let Network { layout, outlines, wires, .. } = network;
        let left = |&block: &usize| layout.blocks[block].x - outlines[block].inputs.iter().max().unwrap_or(&0);
        let reader = |&block: &usize| wires.iter().find(|wire| wire.from.0 == block).map(|wire| wire.to.0);
        let gates = 0..network.items.len() - 1;
        let way = std::iter::successors(gates.clone().min_by_key(left), reader).filter(|block| gates.contains(block));
        let off_centre = |&block: &usize| (layout.blocks[block].x + outlines[block].width - layout.width / 2).abs();
        network.items[way.min_by_key(off_centre).unwrap_or(0)]
    }

    /// Those of a name with few readers first, then those between near neighbours in the file.
    fn named_wires(&self) -> Vec<Wire> {
        let mut wires = Vec::new();
        for item in self.page.clone() {
            for (pin, inlet) in self.sheet.items[item].inputs.iter().enumerate() {
                let from = self
                    .sheet
                    .source(inlet)
                    .filter(|from| inlet.feed.signal().is_some() && self.page.contains(&from.0));
                let delayed = inlet.tap.is_some_and(|tap| tap.delayed);
                wires.extend(from.map(|from| Wire { from, to: (item, pin), delayed }));
            }
        }
        let all = wires.clone();
        wires.sort_by_cached_key(|wire| {
            let readers = all.iter().filter(|other| other.from == wire.from).count();
            let is_feedback = wire.delayed && wire.from.0 >= wire.to.0;
            let is_alias = self.sheet.items[wire.to.0].statement.len() == 1
                && matches!(self.sheet.items[wire.to.0].kind, Kind::Name(_));
            (is_feedback, !is_alias, readers.div_ceil(2), wire.from.0.abs_diff(wire.to.0))
        });
        // Bounds the work on a page where everything reads everything.
        wires.truncate(2 * self.page.len() + 16);
        wires
    }

    /// One or two networks with one more wire, if that is still easy to read.
    fn join(&self, parts: &[&Network], wire: Wire) -> Option<Network> {
        let mut items: Vec<usize> = parts.iter().flat_map(|part| &part.items).copied().collect();
        if items.len() > MAX_BLOCKS / 2 {
            return None;
        }
        items.sort_unstable();
        let wires: Vec<Wire> = parts.iter().flat_map(|part| part.sheet_wires()).chain([wire]).collect();
        let joined = self.lay_out(items, &wires)?;
        let layouts = || parts.iter().map(|part| &part.layout);
        let (new, crossings) = (&joined.layout, layouts().map(|old| old.crossings).sum::<usize>());
        let fits = new.width <= layouts().map(|old| old.width).fold(self.width, i32::max)
            && new.height <= layouts().map(|old| old.height + 2).fold(self.height, i32::max)
            && new.height <= layouts().map(|old| old.height).sum::<i32>() + 3;
        let is_clear = new.crossings <= MAX_CROSSINGS.min(crossings + 1)
            && new.wire_length() <= layouts().map(Layout::wire_length).sum::<i32>() + MAX_WIRE;
        (fits && is_clear).then_some(joined)
    }

    fn lay_out(&self, items: Vec<usize>, wires: &[Wire]) -> Option<Network> {
        let pin = |(item, pin): Pin| (place(&items, item), pin);
        let wires = wires.iter().map(|wire| Wire { from: pin(wire.from), to: pin(wire.to), ..*wire }).collect();
        let mut network = Network { items, wires, ..Network::default() };
        let outline = |(block, &item): (usize, &usize)| {
            let face = &self.faces[item - self.page.start];
            face.outline(|pin| network.is_wired((block, pin)), |pin| network.exit(self.sheet, (block, pin)))
        };
        network.outlines = network.items.iter().enumerate().map(outline).collect();
        network.layout = layout::arrange(&network.outlines, &network.wires)?;
        Some(network)
    }
}

fn place(items: &[usize], item: usize) -> usize {
    items.partition_point(|&other| other < item)
}
