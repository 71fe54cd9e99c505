//! The process image: the newest scan as clients see it, and their writes that wait for the next.
//!
//! One lock guards it, and is held only to copy values: never across a scan, a socket or a file.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use modbus_core::Exception;

use super::map::{Map, Mapped};
use super::registers::{WordOrder, width};
use crate::netlist::InputId;
use crate::runtime::Runtime;
use crate::value::{ModbusTable, Value};

/// How many writes of one pulse can wait, each for a scan of its own. Further ones join the last.
const MAX_WAITING_SCANS: usize = 16;

/// A place in [`Map::signals`], and a cell of that signal.
type Cell = (usize, usize);

pub struct Image {
    order: WordOrder,
    state: Mutex<State>,
}

struct State {
    map: Arc<Map>,
    words: Vec<u16>,
    /// The writes for the next scan, and for those after it if a pulse has been written again.
    waiting: VecDeque<BTreeMap<Cell, Value>>,
}

impl Image {
    pub fn new(map: Map, order: WordOrder) -> Image {
        let state = State { words: vec![0; map.word_count()], map: Arc::new(map), waiting: VecDeque::new() };
        Image { order, state: Mutex::new(state) }
    }

    /// An unmapped place reads as 0.
    pub fn read(&self, table: ModbusTable, start: usize, count: usize) -> Vec<u16> {
        let (mut words, state) = (vec![0; count], self.lock());
        for (place, run) in state.map.touching(table, start..start + count) {
            let first = state.map.signals[place.signal].words.start + run.start - place.addresses.start;
            words[run.start - start..run.end - start].copy_from_slice(&state.words[first..first + run.len()]);
        }
        words
    }

    /// All of it or none. Unmapped places are passed over.
    pub fn write(&self, table: ModbusTable, start: usize, words: &[u16]) -> Result<(), Exception> {
        let mut state = self.lock();
        let mut cells = Vec::new();
        for (place, run) in state.map.touching(table, start..start + words.len()) {
            let Mapped { probe, input, .. } = &state.map.signals[place.signal];
            let (width, offset) = (width(probe.ty), run.start - place.addresses.start);
            if input.is_none() || offset % width != 0 || run.len() % width != 0 {
                return Err(Exception::IllegalDataAddress);
            }
            let values = words[run.start - start..run.end - start].chunks(width).zip(offset / width..);
            cells.extend(values.map(|(words, cell)| Some(((place.signal, cell), self.order.decode(probe.ty, words)?))));
        }
        let cells: Vec<_> = cells.into_iter().collect::<Option<_>>().ok_or(Exception::IllegalDataValue)?;
        if cells.is_empty() {
            return Err(Exception::IllegalDataAddress);
        }
        state.queue(&cells);
        let State { map, words, .. } = &mut *state;
        cells.into_iter().for_each(|(cell, value)| self.put(map, words, cell, value));
        Ok(())
    }

    pub fn take_writes(&self) -> Vec<(InputId, usize, Value)> {
        let mut state = self.lock();
        let writes = state.waiting.pop_front().unwrap_or_default().into_iter();
        writes.filter_map(|((signal, cell), value)| Some((state.map.signals[signal].input?, cell, value))).collect()
    }

    pub fn publish(&self, runtime: &Runtime) {
        let map = Arc::clone(&self.lock().map);
        let words = self.encode(&map, runtime);
        self.show(&mut self.lock(), words);
    }

    /// Waiting writes stay with the inputs that keep their name, type and size.
    pub fn remap(&self, map: Map, runtime: &Runtime) {
        let words = self.encode(&map, runtime);
        let identity = |it: &Mapped| (it.probe.label.clone(), it.probe.ty, it.probe.shape, it.input.is_some());
        let places: rustc_hash::FxHashMap<_, usize> = map.signals.iter().map(identity).zip(0..).collect();
        let mut state = self.lock();
        let old = std::mem::replace(&mut state.map, Arc::new(map));
        for writes in &mut state.waiting {
            let moved = |((signal, cell), value): (Cell, Value)| {
                Some(((*places.get(&identity(&old.signals[signal]))?, cell), value))
            };
            *writes = std::mem::take(writes).into_iter().filter_map(moved).collect();
        }
        self.show(&mut state, words);
    }

    fn encode(&self, map: &Map, runtime: &Runtime) -> Vec<u16> {
        let mut words = Vec::with_capacity(map.word_count());
        for Mapped { probe, input, .. } in &map.signals {
            let column = input.map_or_else(|| Arc::new(runtime.column(probe.node)), |id| runtime.inputs()[id].clone());
            words.extend(column.iter().flat_map(|bits| self.order.encode(Value::new(probe.ty, bits))));
        }
        words
    }

    /// What has been written since the scan began still reads back.
    fn show(&self, state: &mut State, mut words: Vec<u16>) {
        state.waiting.iter().flatten().for_each(|(&cell, &value)| self.put(&state.map, &mut words, cell, value));
        state.words = words;
    }

    fn put(&self, map: &Map, words: &mut [u16], (signal, cell): Cell, value: Value) {
        let first = map.signals[signal].words.start + cell * width(value.ty());
        words[first..].iter_mut().zip(self.order.encode(value)).for_each(|(slot, word)| *slot = word);
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    /// Puts a write, whole, in the first scan after those for which its pulses wait already.
    fn queue(&mut self, cells: &[(Cell, Value)]) {
        let idle = |(signal, cell): Cell| self.map.signals[signal].idle.as_ref().map(|idle| idle.get(cell));
        // A pulse ends by itself, and its release must not cancel a press that waits.
        let cells = cells.iter().filter(|&&(cell, value)| idle(cell) != Some(value.bits()));
        let repeats_pulse = |writes: &BTreeMap<Cell, Value>| {
            cells.clone().any(|(cell, _)| idle(*cell).is_some() && writes.contains_key(cell))
        };
        let turn = self.waiting.iter().rposition(repeats_pulse).map_or(0, |last| (last + 1).min(MAX_WAITING_SCANS - 1));
        if turn == self.waiting.len() {
            self.waiting.push_back(BTreeMap::new());
        }
        for &(cell, value) in cells {
            self.waiting[turn].insert(cell, value);
            self.waiting.iter_mut().skip(turn + 1).for_each(|later| _ = later.remove(&cell));
        }
    }
}
