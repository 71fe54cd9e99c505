//! Delays, to and from the layout that checkpoints have.

use std::ops::Range;

use super::link::Linker;
use super::ring::Ring;
use super::storage::{Place, Storage};
use crate::engine::DelayState;
use crate::engine::lower::{DelayLine, Holding};
use crate::netlist::{DelayId, Id, Netlist, Table};
use crate::value::{Bits, Column, Repr};

pub struct Delays {
    /// Each with the delays that it holds.
    lines: Vec<(Held, Vec<DelayId>)>,
    /// Each delay's line, and its cells there.
    places: Table<DelayId, (usize, Range<usize>)>,
    pub rings: Vec<Ring>,
    /// Since they were loaded.
    pub stores: u64,
}

enum Held {
    Registers(Registers),
    /// By its place in [`Delays::rings`].
    Ring(usize),
}

/// The places of a short delay.
struct Registers {
    repr: Repr,
    stages: Vec<Place>,
    flags: Vec<Place>,
    preload: Option<Place>,
    /// Each cell's count when it was loaded. Without flags, every store since adds one.
    loaded: Column,
}

impl Delays {
    pub fn link(netlist: &Netlist, lines: &[DelayLine], linker: &mut Linker) -> Delays {
        let (mut rings, mut places) = (Vec::new(), netlist.delays.iter().map(|_| (0, 0..0)).collect::<Table<_, _>>());
        let hold = |(line, DelayLine { delays, holding }): (usize, &DelayLine)| {
            let first = &netlist.delays[delays[0]];
            let (repr, cells) = (netlist.nodes[first.node].ty.repr(), netlist.cells(first.node));
            (0..).zip(delays).for_each(|(nth, &delay)| places[delay] = (line, nth * cells..(nth + 1) * cells));
            let held = match holding {
                Holding::Pipeline(pipeline) => Held::Registers(Registers {
                    repr,
                    stages: pipeline.stages.iter().map(|&var| linker.place(var)).collect(),
                    flags: pipeline.filled.iter().map(|&var| linker.place(var)).collect(),
                    preload: pipeline.preload.map(|var| linker.place(var)),
                    loaded: Column::zeros(Repr::U8, 0),
                }),
                &Holding::Ring(pins) => {
                    rings.push(Ring::link(pins, repr, cells * delays.len(), first.scans, linker));
                    Held::Ring(rings.len() - 1)
                }
            };
            (held, delays.clone())
        };
        let lines = lines.iter().enumerate().map(hold).collect();
        Delays { lines, places, rings, stores: 0 }
    }

    pub fn load(&mut self, storage: &mut Storage, states: &[DelayState]) {
        self.stores = 0;
        for (held, delays) in &mut self.lines {
            let joined = |column: fn(&DelayState) -> &Column| {
                let columns = delays.iter().map(|delay| column(&states[delay.index()]));
                Column::collect(column(&states[delays[0].index()]).repr(), columns.flat_map(Column::iter))
            };
            let state = match delays[..] {
                [only] => &states[only.index()],
                _ => &DelayState { history: joined(|state| &state.history), filled: joined(|state| &state.filled) },
            };
            match held {
                Held::Registers(registers) => registers.load(storage, state),
                Held::Ring(ring) => self.rings[*ring].load(storage, state),
            }
        }
    }

    pub fn save(&self, storage: &Storage, id: DelayId) -> DelayState {
        let (line, cells) = self.places[id].clone();
        match &self.lines[line].0 {
            Held::Registers(registers) if cells.len() == 1 => registers.save_cell(storage, self.stores, cells.start),
            Held::Registers(registers) => registers.save(storage, self.stores),
            Held::Ring(ring) => self.rings[*ring].save(cells),
        }
    }

    pub fn oldest(&self, storage: &Storage, id: DelayId, cell: usize) -> Option<Bits> {
        let (line, cell) = (self.places[id].0, self.places[id].1.start + cell);
        match &self.lines[line].0 {
            Held::Registers(registers) => {
                let is_filled = registers.count(storage, self.stores, cell) == registers.stages.len();
                is_filled.then(|| storage.get(registers.stages[0], cell))
            }
            Held::Ring(ring) => self.rings[*ring].oldest(cell),
        }
    }
}

impl Registers {
    fn load(&mut self, storage: &mut Storage, state: &DelayState) {
        let (scans, cells, counts) = (self.stages.len(), state.filled.cells(), state.filled.bytes());
        for (stage, &place) in self.stages.iter().enumerate() {
            let holds = |count: u8| usize::from(count) + stage >= scans;
            let stored = |cell| state.history.get(cell * scans + stage);
            match self.preload.filter(|_| !counts.iter().all(|&count| holds(count))) {
                None if scans == 1 => storage.load(place, &state.history),
                None => storage.load(place, &Column::collect(self.repr, (0..cells).map(stored))),
                Some(init) => {
                    let mut values = storage.column(init, self.repr, cells);
                    (0..cells).filter(|&cell| holds(counts[cell])).for_each(|cell| values.set(cell, stored(cell)));
                    storage.load(place, &values);
                }
            }
            if let Some(&flag) = self.flags.get(stage) {
                let mut flags = Column::zeros(Repr::Bool, cells);
                flags.bytes_mut().iter_mut().zip(counts).for_each(|(flag, &count)| *flag = holds(count).into());
                storage.load(flag, &flags);
            }
        }
        self.loaded.clone_from(&state.filled);
    }

    /// How many values a cell holds.
    fn count(&self, storage: &Storage, stores: u64, cell: usize) -> usize {
        match self.flags[..] {
            [] => self.loaded.get(cell).saturating_add(stores).min(self.stages.len() as u64) as usize,
            _ => self.flags.iter().filter(|&&flag| storage.get(flag, cell) != 0).count(),
        }
    }

    fn save_cell(&self, storage: &Storage, stores: u64, cell: usize) -> DelayState {
        let (scans, count) = (self.stages.len(), self.count(storage, stores, cell));
        let mut state = DelayState::unfilled(self.repr, 1, scans);
        state.filled.set(0, count as Bits);
        (scans - count..scans).for_each(|stage| state.history.set(stage, storage.get(self.stages[stage], cell)));
        state
    }

    /// All the cells, without going through them one by one where it can.
    fn save(&self, storage: &Storage, stores: u64) -> DelayState {
        let (scans, cells) = (self.stages.len(), self.loaded.cells());
        let mut filled = self.loaded.clone();
        if self.flags.is_empty() {
            let stores = stores.min(scans as u64) as u8;
            filled.bytes_mut().iter_mut().for_each(|count| *count = (*count + stores).min(scans as u8));
        } else {
            filled.bytes_mut().fill(0);
            for flags in self.flags.iter().map(|&flag| storage.column(flag, Repr::Bool, cells)) {
                filled.bytes_mut().iter_mut().zip(flags.bytes()).for_each(|(count, flag)| *count += flag);
            }
        }
        let counts = filled.bytes();
        let history = if scans == 1 && !counts.contains(&0) {
            storage.column(self.stages[0], self.repr, cells)
        } else {
            let value = |cell: usize, stage: usize| {
                if usize::from(counts[cell]) + stage >= scans { storage.get(self.stages[stage], cell) } else { 0 }
            };
            Column::collect(self.repr, (0..cells).flat_map(|cell| (0..scans).map(move |stage| value(cell, stage))))
        };
        DelayState { history, filled }
    }
}
