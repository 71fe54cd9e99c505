//! Makes each statement's tree of gates fit the pane: by a tighter look, and then by cutting it.

use super::{Divider, MAX_ITEMS, Network, place};
use crate::tui::diagram::face::FaceForm;
use crate::tui::diagram::layout::Wire;
use crate::tui::diagram::sheet::Feed;

impl Divider<'_> {
    pub(super) fn statements(&mut self) -> Vec<Network> {
        let items: Vec<usize> = self.page.clone().collect();
        let is_one = |&a: &usize, &b: &usize| self.sheet.items[a].statement == self.sheet.items[b].statement;
        let mut pending: Vec<Vec<usize>> = items.chunk_by(is_one).map(<[usize]>::to_vec).collect();
        let mut networks = Vec::new();
        while let Some(items) = pending.pop() {
            let wires = self.gate_wires(&items);
            // A statement that spans pages may leave several trees on one.
            let stray =
                items[..items.len() - 1].iter().copied().find(|&item| wires.iter().all(|wire| wire.from.0 != item));
            let whole = (stray.is_none() && items.len() <= MAX_ITEMS)
                .then(|| self.lay_out(items.clone(), &wires, true).expect("a tree always has a layout"));
            let fits = |network: &Network| network.layout.width <= self.width && network.layout.height < self.height;
            if !whole.as_ref().is_some_and(fits) && self.tighten(&items) {
                pending.push(items);
                continue;
            }
            let cut = match whole {
                Some(network) if network.layout.width <= self.width || items.len() == 1 => {
                    networks.push(network);
                    continue;
                }
                Some(network) => self.narrowing(&network),
                None => stray.unwrap_or_else(|| self.halving(&items, &wires)),
            };
            let branch = self.first_below(cut)..=cut;
            let (branch, rest) = items.iter().partition(|&item| branch.contains(item));
            pending.extend([rest, branch]);
        }
        networks
    }

    /// Gives whether any of them was not tight already.
    fn tighten(&mut self, items: &[usize]) -> bool {
        items.iter().filter(|&&item| self.faces[item - self.page.start].tighten(&self.sheet.items[item])).count() > 0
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

    /// The gate that ends the largest branch that will fit, on the longest way through the tree.
    fn narrowing(&self, network: &Network) -> usize {
        let Network { items, layout, outlines, wires, .. } = network;
        let left = |&block: &usize| layout.blocks[block].x - outlines[block].inputs.iter().max().unwrap_or(&0);
        let reader = |&block: &usize| wires.iter().find(|wire| wire.from.0 == block).map(|wire| wire.to.0);
        let root = items.len() - 1;
        let first = (0..root).min_by_key(left).unwrap_or(0);
        let fits = |&block: &usize| {
            let face = &self.faces[items[block] - self.page.start];
            // A name that is left with nothing but a label would be a network that says nothing.
            let is_last =
                reader(&block) == Some(root) && self.faces[items[root] - self.page.start].form == FaceForm::Name;
            block != root && !is_last && layout.blocks[block].x + face.width + face.outputs[0].end_room() <= self.width
        };
        items[std::iter::successors(Some(first), reader).take_while(fits).last().unwrap_or(first)]
    }
}
