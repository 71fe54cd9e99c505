//! Gives every pin and lane a row, with as many wires straight as the order of the columns allows.
//!
//! Each row is a variable, and each wish is "this one at least so far below that one". Wishes are
//! granted one by one, the most important first, unless they contradict those before.

use std::ops::Range;

use super::Outline;
use super::layers::{LayeredGraph, Slot};

pub struct Rows {
    /// For each slot its variables: one for each input (or one if it has none), then its last row.
    variables: Vec<Range<usize>>,
    row: Vec<i32>,
    /// For each variable, those that must lie at least so far below it.
    below: Vec<Vec<(usize, i32)>>,
}

pub fn assign(graph: &LayeredGraph, blocks: &[Outline]) -> Rows {
    let lane = Outline::default();
    let outline = |slot: Slot| blocks.get(slot).unwrap_or(&lane);
    let mut rows = Rows { variables: Vec::new(), row: Vec::new(), below: Vec::new() };
    for slot in 0..graph.backward.len() {
        rows.add_slot(outline(slot));
    }
    for pair in graph.layers.iter().flat_map(|layer| layer.windows(2)) {
        let gap = outline(pair[0]).below() + outline(pair[1]).above() + 1;
        rows.require(&[(rows.variables[pair[0]].end - 1, rows.variables[pair[1]].start, gap)]);
    }
    rows.straighten(graph);
    (0..blocks.len()).for_each(|block| rows.shrink(block));
    let top = (0..rows.variables.len()).map(|slot| rows.first(slot) - outline(slot).above()).min().unwrap_or(0);
    rows.row.iter_mut().for_each(|row| *row -= top);
    rows
}

impl Rows {
    pub fn first(&self, slot: Slot) -> i32 {
        self.input((slot, 0))
    }

    pub fn last(&self, slot: Slot) -> i32 {
        self.row[self.variables[slot].end - 1]
    }

    pub fn input(&self, (slot, pin): (Slot, usize)) -> i32 {
        self.row[self.variables[slot].start + pin]
    }

    pub fn output(&self, (slot, pin): (Slot, usize)) -> i32 {
        self.first(slot) + pin as i32
    }

    fn add_slot(&mut self, outline: &Outline) {
        let first = self.row.len();
        let last = first + outline.inputs.len().max(1);
        self.variables.push(first..last + 1);
        self.row.resize(last + 1, 0);
        self.below.resize(last + 1, Vec::new());
        self.row[first] = outline.above();
        for pin in first..last {
            self.require(&[(pin, pin + 1, i32::from(pin + 1 < last))]);
        }
        self.require(&[(first, last, outline.rows.max(outline.outputs.len() as i32) - 1)]);
    }

    /// Long wires first, since a bend in the middle of one is the hardest to follow.
    fn straighten(&mut self, graph: &LayeredGraph) {
        let mut pairs = Vec::new();
        for hop in graph.channels.iter().rev().flatten() {
            for (&from, &to) in hop.left.iter().flat_map(|from| hop.right.iter().map(move |to| (from, to))) {
                let is_turn = graph.backward[from.0] != graph.backward[to.0];
                let is_long = graph.is_lane(from.0) && graph.is_lane(to.0);
                let is_branch = hop.right.len() > 1;
                if !is_turn {
                    pairs.push(((!is_long, is_branch, graph.is_lane(to.0), to.1), from, to));
                }
            }
        }
        pairs.sort_by_key(|&(priority, ..)| priority);
        for (_, (source, output), (reader, input)) in pairs {
            let (from, to) = (self.variables[source].start, self.variables[reader].start + input);
            self.require(&[(from, to, output as i32), (to, from, -(output as i32))]);
        }
    }

    /// Takes out the stretch that no straight wire needs.
    fn shrink(&mut self, block: Slot) {
        let Range { start, end } = self.variables[block];
        for pin in start + 1..end - 1 {
            let mut gap = 1;
            while !self.require(&[(pin, pin - 1, -gap)]) {
                gap += 1;
            }
        }
    }

    /// Grants every `(upper, lower, distance)`, or none of them.
    fn require(&mut self, wishes: &[(usize, usize, i32)]) -> bool {
        let mut moved = Vec::new();
        for (granted, &(upper, lower, distance)) in wishes.iter().enumerate() {
            if !self.push_down(lower, self.row[upper] + distance, upper, &mut moved) {
                moved.into_iter().rev().for_each(|(variable, row)| self.row[variable] = row);
                for &(upper, ..) in &wishes[..granted] {
                    self.below[upper].pop();
                }
                return false;
            }
            self.below[upper].push((lower, distance));
        }
        true
    }

    /// Fails if the push comes round to `fixed`.
    fn push_down(&mut self, variable: usize, row: i32, fixed: usize, moved: &mut Vec<(usize, i32)>) -> bool {
        let mut pending = vec![(variable, row)];
        while let Some((variable, row)) = pending.pop() {
            if row > self.row[variable] {
                if variable == fixed {
                    return false;
                }
                moved.push((variable, std::mem::replace(&mut self.row[variable], row)));
                pending.extend(self.below[variable].iter().map(|&(lower, distance)| (lower, row + distance)));
            }
        }
        true
    }
}
