//! Layer assignment: puts blocks in columns, and cuts each wire into hops between neighbouring columns.

use super::{MAX_BLOCKS, Outline, Pin, Wire};

/// A place in a column: a block, under its own number, or a lane that a wire passes along.
pub type Slot = usize;

pub struct LayeredGraph {
    /// The slots of each column, from the top.
    pub layers: Vec<Vec<Slot>>,
    /// The hops to the left of each column, and to the right of the last.
    pub channels: Vec<Vec<Hop>>,
    pub blocks: usize,
    /// For each slot, whether it is the lane of a wire that runs backward.
    pub backward: Vec<bool>,
}

/// The part of one output's wire that lies between two columns.
pub struct Hop {
    pub net: Pin,
    /// What it joins in the column to its left: an output, or lanes.
    pub left: Vec<(Slot, usize)>,
    /// What it joins in the column to its right: inputs, or a lane.
    pub right: Vec<(Slot, usize)>,
}

pub fn assign(blocks: &[Outline], wires: &[Wire]) -> LayeredGraph {
    assert!(blocks.len() <= MAX_BLOCKS);
    let layer_of = layer_of_each(blocks.len(), wires);
    let count = layer_of.iter().max().map_or(0, |last| last + 1);
    let mut graph = LayeredGraph {
        layers: vec![Vec::new(); count],
        channels: (0..=count).map(|_| Vec::new()).collect(),
        blocks: blocks.len(),
        backward: vec![false; blocks.len()],
    };
    for (block, &layer) in layer_of.iter().enumerate() {
        graph.layers[layer].push(block);
    }
    let mut wires = wires.to_vec();
    wires.sort_by_key(|wire| (wire.from, wire.to));
    for net in wires.chunk_by(|a, b| a.from == b.from) {
        graph.add_net(net, &layer_of);
    }
    graph
}

/// Each block as near as can be to those that read it; one that nothing reads, to its sources.
fn layer_of_each(blocks: usize, wires: &[Wire]) -> Vec<usize> {
    let (forward, downstream) = forward_wires(blocks, wires);
    let mut sources_first: Vec<usize> = (0..blocks).collect();
    sources_first.sort_by_key(|&block| downstream[block].count_zeros());
    let mut readers = vec![Vec::new(); blocks];
    for (from, to) in forward {
        readers[from].push(to);
    }
    let mut layer = vec![0; blocks];
    for &block in &sources_first {
        for &reader in &readers[block] {
            layer[reader] = layer[reader].max(layer[block] + 1);
        }
    }
    for &block in sources_first.iter().rev() {
        layer[block] = readers[block].iter().map(|&reader| layer[reader] - 1).min().unwrap_or(layer[block]);
    }
    layer
}

/// The wires that close no loop, and for each block the set of those that they lead to, itself included.
fn forward_wires(blocks: usize, wires: &[Wire]) -> (Vec<(usize, usize)>, Vec<u64>) {
    let mut wires = wires.to_vec();
    wires.sort_by_key(|wire| (wire.delayed, wire.from.0 > wire.to.0));
    let mut downstream: Vec<u64> = (0..blocks).map(|block| 1 << block).collect();
    let mut forward = Vec::new();
    for Wire { from: (from, _), to: (to, _), .. } in wires {
        let beyond = downstream[to];
        if beyond >> from & 1 == 0 {
            downstream.iter_mut().filter(|set| **set >> from & 1 == 1).for_each(|set| *set |= beyond);
            forward.push((from, to));
        }
    }
    (forward, downstream)
}

impl LayeredGraph {
    pub fn is_lane(&self, slot: Slot) -> bool {
        slot >= self.blocks
    }

    /// All wires from one output share their lanes.
    fn add_net(&mut self, wires: &[Wire], layer_of: &[usize]) {
        let net = wires[0].from;
        let start = layer_of[net.0] + 1;
        let ends = wires.iter().map(|wire| layer_of[wire.to.0]);
        let (first, last) = ends.fold((start, start), |(first, last), end| (first.min(end), last.max(end)));
        let mut lane = None;
        for channel in first..=last {
            let left = (channel == start).then_some(net).into_iter().chain(lane).collect();
            lane = (channel < last).then(|| {
                self.layers[channel].push(self.backward.len());
                self.backward.push(channel < start);
                (self.backward.len() - 1, 0)
            });
            let inputs = wires.iter().map(|wire| wire.to).filter(|to| layer_of[to.0] == channel);
            self.channels[channel].push(Hop { net, left, right: inputs.chain(lane).collect() });
        }
    }
}
