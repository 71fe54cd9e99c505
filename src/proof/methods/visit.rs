//! Visits every state, breadth first. So what it finds is the earliest, and if it ends there is nothing to find.

use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::FxBuildHasher;

use super::choices::choices;
use super::{Advance, Method};
use crate::proof::meter::MAX_MEMORY;
use crate::proof::model::Model;
use crate::proof::trace::Trace;
use crate::proof::words::Lanes;
use crate::value::Bits;

const MAX_CHOICES: usize = 1 << 14;
const LANES: usize = 128;
/// In a large system, a batch of lanes would not fit the memory budget.
const MAX_TERMS: usize = 100_000;
const VACANT: u32 = u32::MAX;

pub struct Visit {
    model: Rc<Model>,
    lanes: Lanes,
    /// By input, and then by choice.
    choices: Vec<Vec<Bits>>,
    choice_count: usize,
    fields: Vec<Field>,
    /// The words of each state in turn, in the order found.
    states: Vec<u64>,
    words: usize,
    /// For each state, the one before it and the choice between them.
    parents: Vec<(u32, u16)>,
    /// Numbers of states, by open addressing.
    table: Vec<u32>,
    /// The next state to leave, and by which choice.
    cursor: (usize, usize),
    /// The scans before that state, and the first state that needs more.
    depth: (u64, usize),
    /// The states of a batch, and their choices; and the words of those after them.
    batch: Vec<(usize, usize)>,
    successors: Vec<u64>,
}

/// Where a latch lies in a state: it is held as its distance from the low end of its range.
#[derive(Clone, Copy)]
struct Field {
    word: usize,
    shift: u32,
    mask: u64,
    low: u64,
}

impl Visit {
    /// `None` if the inputs are too many.
    pub fn new(model: &Rc<Model>) -> Option<Visit> {
        let (system, choices) = (&model.system, choices(model, MAX_CHOICES).filter(|_| model.scan_terms <= MAX_TERMS)?);
        let (mut fields, mut word, mut shift) = (Vec::new(), 0, 0);
        for latch in &system.latches {
            let (repr, range) = (system.terms.repr(latch.term), model.ranges[latch.term]);
            let (low, span) =
                if repr.is_float() { (0, repr.mask()) } else { (range.low, (range.high - range.low) as u64) };
            let width = span.max(1).ilog2() + 1;
            if shift + width > 64 {
                (word, shift) = (word + 1, 0);
            }
            fields.push(Field { word, shift, mask: u64::MAX >> (64 - width), low: low as u64 });
            shift += width;
        }
        let mut visit = Visit {
            model: Rc::clone(model),
            lanes: Lanes::new(system, model.scan_terms, LANES),
            choice_count: choices.first().map_or(1, Vec::len),
            choices,
            states: Vec::new(),
            words: word + 1,
            parents: Vec::new(),
            table: vec![VACANT; 1024],
            cursor: (0, 0),
            depth: (0, 1),
            batch: Vec::new(),
            successors: vec![0; word + 1],
            fields,
        };
        for (field, latch) in visit.fields.iter().zip(&system.latches) {
            visit.successors[field.word] |= field.pack(latch.init);
        }
        visit.insert(0, (0, 0));
        Some(visit)
    }

    /// Where a state is in the table, or would go.
    fn slot(&self, state: &[u64]) -> usize {
        let mut slot = (FxBuildHasher.hash_one(state).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as usize;
        loop {
            slot &= self.table.len() - 1;
            if self.table[slot] == VACANT || self.state(self.table[slot] as usize).iter().eq(state) {
                return slot;
            }
            slot += 1;
        }
    }

    fn state(&self, number: usize) -> &[u64] {
        &self.states[number * self.words..][..self.words]
    }

    fn insert(&mut self, lane: usize, (parent, choice): (usize, usize)) {
        let state = &self.successors[lane * self.words..][..self.words];
        let slot = self.slot(state);
        // A large table is not in the cache.
        self.model.meter.spend(if self.table.len() > 1 << 18 { 120 } else { 10 });
        if self.table[slot] != VACANT {
            return;
        }
        self.table[slot] = self.parents.len() as u32;
        self.states.extend_from_slice(state);
        self.parents.push((parent as u32, choice as u16));
        self.model.meter.spend(100);
        if 2 * self.parents.len() > self.table.len() {
            self.table = vec![VACANT; 2 * self.table.len()];
            for number in 0..self.parents.len() {
                let slot = self.slot(self.state(number));
                self.table[slot] = number as u32;
            }
        }
    }

    /// Puts the next states and choices of this depth into the lanes.
    fn load(&mut self) {
        self.batch.clear();
        while self.batch.len() < LANES && self.cursor.0 < self.depth.1 {
            self.batch.push(self.cursor);
            let (state, choice) = self.cursor;
            self.cursor = if choice + 1 < self.choice_count { (state, choice + 1) } else { (state + 1, 0) };
        }
        for (field, latch) in self.fields.iter().zip(&self.model.system.latches) {
            let mask = self.model.system.terms.repr(latch.term).mask();
            for (bits, &(state, _)) in self.lanes.of_mut(latch.term).iter_mut().zip(&self.batch) {
                let held = self.states[state * self.words + field.word] >> field.shift & field.mask;
                *bits = held.wrapping_add(field.low) & mask;
            }
        }
        for (values, &(_, term)) in self.choices.iter().zip(&self.model.inputs) {
            self.lanes.of_mut(term).iter_mut().zip(&self.batch).for_each(|(bits, &(_, choice))| *bits = values[choice]);
        }
    }

    fn trace(&self, (mut state, last): (usize, usize)) -> Trace {
        let mut path = vec![last as u16];
        while state > 0 {
            path.push(self.parents[state].1);
            state = self.parents[state].0 as usize;
        }
        let mut trace = Trace::default();
        for alike in path.chunk_by(|a, b| a == b).rev() {
            let mut row = self.model.system.resting_inputs();
            for (values, &(place, _)) in self.choices.iter().zip(&self.model.inputs) {
                row[place] = values[usize::from(alike[0])];
            }
            trace.push(&[row], alike.len() as u64);
        }
        trace
    }
}

impl Field {
    fn pack(self, bits: Bits) -> u64 {
        (bits.wrapping_sub(self.low) & self.mask) << self.shift
    }
}

impl Method for Visit {
    fn step(&mut self, _: u64) -> Advance {
        if self.cursor.0 == self.parents.len() {
            return Advance::Proved;
        }
        // Its lists double as they grow.
        if self.bytes() > MAX_MEMORY / 2 {
            return Advance::GaveUp;
        }
        if self.cursor.0 == self.depth.1 {
            self.depth = (self.depth.0 + 1, self.parents.len());
        }
        self.load();
        let (model, count, words) = (Rc::clone(&self.model), self.batch.len(), self.words);
        model.meter.spend(self.lanes.evaluate(count) + (count * (15 + 3 * self.fields.len())) as u64 + 50);
        self.successors.clear();
        self.successors.resize(count * words, 0);
        for (field, latch) in self.fields.iter().zip(&model.system.latches) {
            for (state, &bits) in self.successors.chunks_exact_mut(words).zip(&*self.lanes.of_mut(latch.next)) {
                state[field.word] |= field.pack(bits);
            }
        }
        let mut last: Option<usize> = None;
        for lane in 0..count {
            if self.lanes.get(model.system.assumed, lane) == 0 {
                continue;
            }
            if self.lanes.get(model.trouble, lane) != 0 {
                self.cursor = self.batch[lane];
                return Advance::Found(self.trace(self.cursor));
            }
            let successor = |lane: usize| &self.successors[lane * words..][..words];
            if last.replace(lane).is_none_or(|last| successor(last).iter().ne(successor(lane))) {
                self.insert(lane, self.batch[lane]);
            }
        }
        Advance::Working
    }

    fn safe_scans(&self) -> u64 {
        self.depth.0
    }

    fn bytes(&self) -> usize {
        8 * (self.states.capacity() + self.parents.capacity() + self.model.scan_terms * LANES) + 4 * self.table.len()
    }
}
