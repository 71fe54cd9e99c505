//! Delays, to and from the layout that checkpoints have.

use super::link::Linker;
use super::ring::Ring;
use super::storage::{Place, Storage};
use crate::engine::DelayState;
use crate::engine::lower::Line;
use crate::netlist::{DelayId, Id, Netlist};
use crate::value::{Bits, Column, Repr};

pub struct Delays {
    by_id: Vec<Held>,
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
    pub fn link<'a>(
        netlist: &Netlist,
        lines: impl Iterator<Item = (DelayId, &'a Line)>,
        linker: &mut Linker,
    ) -> Delays {
        let mut rings = Vec::new();
        let hold = |(id, line): (DelayId, &Line)| {
            let delay = &netlist.delays[id];
            let (repr, cells) = (netlist.nodes[delay.node].ty.repr(), netlist.cells(delay.node));
            match line {
                Line::Short(pipeline) => Held::Registers(Registers {
                    repr,
                    stages: pipeline.stages.iter().map(|&var| linker.place(var)).collect(),
                    flags: pipeline.filled.iter().map(|&var| linker.place(var)).collect(),
                    preload: pipeline.preload.map(|var| linker.place(var)),
                    loaded: Column::zeros(Repr::U8, 0),
                }),
                Line::Long(pins) => {
                    rings.push(Ring::link(pins, repr, cells, delay.scans, linker));
                    Held::Ring(rings.len() - 1)
                }
            }
        };
        Delays { by_id: lines.map(hold).collect(), rings, stores: 0 }
    }

    pub fn load(&mut self, storage: &mut Storage, states: &[DelayState]) {
        self.stores = 0;
        for (held, state) in self.by_id.iter_mut().zip(states) {
            match held {
                Held::Registers(registers) => registers.load(storage, state),
                Held::Ring(ring) => self.rings[*ring].load(storage, state),
            }
        }
    }

    pub fn save(&self, storage: &Storage, id: DelayId) -> DelayState {
        match &self.by_id[id.index()] {
            Held::Registers(registers) => registers.save(storage, self.stores),
            Held::Ring(ring) => self.rings[*ring].save(),
        }
    }

    pub fn oldest(&self, storage: &Storage, id: DelayId, cell: usize) -> Option<Bits> {
        match &self.by_id[id.index()] {
            Held::Registers(registers) => {
                let filled = match registers.flags.first() {
                    Some(&flag) => storage.get(flag, cell) != 0,
                    None => registers.loaded.get(cell) + self.stores >= registers.stages.len() as u64,
                };
                filled.then(|| storage.get(registers.stages[0], cell))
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
