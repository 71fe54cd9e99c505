//! Crossing reduction: sorts each column by barycentre sweeps, and then swaps neighbours.

use super::layers::{Hop, LayeredGraph, Slot};

/// More than any block has pins, so that a slot and a pin make one number.
const PINS: usize = 1 << 10;

/// Gives the number of crossings that are left.
pub fn untangle(graph: &mut LayeredGraph) -> usize {
    let mut best = (usize::MAX, Vec::new());
    for feedback_on_top in [false, true] {
        order_as_trees(graph, feedback_on_top);
        for sweep in 0..3 {
            // Swaps can lead into a dead end, so each sweep starts from the last and not from them.
            let swept = graph.layers.clone();
            let count = swap_neighbours(graph);
            if count == 0 {
                return 0;
            }
            best = best.min((count, std::mem::replace(&mut graph.layers, swept)));
            sort_by_neighbours(graph, sweep % 2 == 0);
        }
        if !graph.backward.contains(&true) {
            break;
        }
    }
    graph.layers = best.1;
    best.0
}

/// Walks from each end toward its sources, pin by pin, which draws a tree without a crossing.
fn order_as_trees(graph: &mut LayeredGraph, feedback_on_top: bool) {
    let slots = graph.backward.len();
    let mut sources = vec![Vec::new(); slots];
    let mut is_read = vec![false; slots];
    for hop in graph.channels.iter().flatten() {
        let Some(&(source, _)) = hop.left.iter().find(|&&(slot, _)| !graph.backward[slot]) else { continue };
        for &(reader, pin) in &hop.right {
            sources[reader].push((pin, source));
            is_read[source] = true;
        }
    }
    let mut visited = vec![None; slots];
    let mut stack: Vec<Slot> = (0..graph.blocks).rev().filter(|&block| !is_read[block]).collect();
    let mut clock = 0;
    while let Some(slot) = stack.pop() {
        if visited[slot].is_none() {
            visited[slot] = Some(clock);
            clock += 1;
            sources[slot].sort_unstable();
            stack.extend(sources[slot].iter().rev().map(|&(_, source)| source));
        }
    }
    for layer in &mut graph.layers {
        layer.sort_by_key(|&slot| (graph.backward[slot] != feedback_on_top, visited[slot], slot));
    }
}

/// Sorts each column by the mean place of what it is wired to in the column before it.
fn sort_by_neighbours(graph: &mut LayeredGraph, rightward: bool) {
    let count = graph.layers.len();
    for step in 1..count {
        let layer = if rightward { step } else { count - 1 - step };
        let rank = ranks(graph);
        let mut pulls = vec![(0, 0); rank.len()];
        for hop in &graph.channels[layer + usize::from(!rightward)] {
            let (near, far) = if rightward { (&hop.right, &hop.left) } else { (&hop.left, &hop.right) };
            for (&(slot, _), &(other, pin)) in near.iter().flat_map(|end| far.iter().map(move |other| (end, other))) {
                pulls[slot] = (pulls[slot].0 + rank[other] * PINS + pin, pulls[slot].1 + 1);
            }
        }
        // A slot with no wire on that side stays where it is.
        let slots = &mut graph.layers[layer];
        let mut moving: Vec<Slot> = slots.iter().copied().filter(|&slot| pulls[slot].1 > 0).collect();
        moving.sort_by_key(|&slot| pulls[slot].0 * 16 / pulls[slot].1);
        slots.iter_mut().filter(|slot| pulls[**slot].1 > 0).zip(moving).for_each(|(slot, moved)| *slot = moved);
    }
}

/// Swaps neighbours in a column wherever that saves a crossing, and counts those that are left.
fn swap_neighbours(graph: &mut LayeredGraph) -> usize {
    let mut rank = ranks(graph);
    let mut counts: Vec<usize> = graph.channels.iter().map(|hops| crossings(hops, &rank)).collect();
    for (layer, slots) in graph.layers.iter_mut().enumerate() {
        for place in 1..slots.len() {
            let before = counts[layer] + counts[layer + 1];
            if before == 0 {
                break;
            }
            rank.swap(slots[place - 1], slots[place]);
            let after = [layer, layer + 1].map(|channel| crossings(&graph.channels[channel], &rank));
            if after[0] + after[1] < before {
                slots.swap(place - 1, place);
                counts[layer..][..2].copy_from_slice(&after);
            } else {
                rank.swap(slots[place - 1], slots[place]);
            }
        }
    }
    counts.iter().sum()
}

/// Each slot's place in its column.
fn ranks(graph: &LayeredGraph) -> Vec<usize> {
    let mut rank = vec![0; graph.backward.len()];
    for (place, &slot) in graph.layers.iter().flat_map(|layer| layer.iter().enumerate()) {
        rank[slot] = place;
    }
    rank
}

/// Going down one side of a channel and up the other, two wires cross where their ends alternate.
fn crossings(hops: &[Hop], rank: &[usize]) -> usize {
    let mut ends: Vec<(usize, usize)> = Vec::new();
    for (number, hop) in hops.iter().enumerate() {
        ends.extend(hop.left.iter().map(|&(slot, pin)| (rank[slot] * PINS + pin, number)));
        ends.extend(hop.right.iter().map(|&(slot, pin)| (usize::MAX - rank[slot] * PINS - pin, number)));
    }
    ends.sort_unstable();
    let mut unseen: Vec<usize> = hops.iter().map(|hop| hop.left.len() + hop.right.len()).collect();
    // Wires with ends still to come, innermost last. Reaching an outer one crosses those inside it.
    let mut open: Vec<usize> = Vec::new();
    let mut count = 0;
    for (_, hop) in ends {
        if let Some(depth) = open.iter().position(|&other| other == hop) {
            open.remove(depth);
            count += open.len() - depth;
        }
        unseen[hop] -= 1;
        if unseen[hop] > 0 {
            open.push(hop);
        }
    }
    count
}
