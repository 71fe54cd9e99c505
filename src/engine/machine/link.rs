//! Gives each stored variable its place, and turns a schedule into jobs that can run.

use rustc_hash::FxHashMap;

use super::Job;
use super::singles::{Singles, Step};
use super::storage::{Array, Place, Storage};
use crate::engine::Tuning;
use crate::engine::graph::{Graph, Kind, Var};
use crate::engine::kernel::{Meaning, Strip};
use crate::engine::schedule::{Schedule, Work};
use crate::netlist::Table;
use crate::value::{Bits, Repr};

pub struct Linker<'a> {
    pub graph: &'a Graph,
    pub tuning: Tuning,
    pub storage: Storage,
    pub places: Table<Var, Option<Place>>,
    /// The first slots are this many registers' `previous`, and then as many of their `next`.
    pub single_registers: usize,
    /// Slots that hold the address of an array's place, by that place.
    pub addresses: FxHashMap<Place, u32>,
    /// Tile buffers, by representation and length. Passes share them.
    pub scratch: FxHashMap<(Repr, usize), Vec<Strip>>,
    pub constant_chunks: FxHashMap<Var, Strip>,
    lengths: FxHashMap<usize, u32>,
}

impl<'a> Linker<'a> {
    pub fn new(graph: &'a Graph, schedule: &Schedule, tuning: Tuning) -> Linker<'a> {
        let (storage, addresses, scratch, constant_chunks, lengths) = Default::default();
        let places = graph.defs.iter().map(|_| None).collect();
        let mut linker = Linker {
            graph,
            tuning,
            storage,
            places,
            single_registers: 0,
            addresses,
            scratch,
            constant_chunks,
            lengths,
        };
        let (singles, arrays): (Vec<_>, Vec<_>) =
            graph.registers.iter().partition::<Vec<&_>, _>(|register| graph[register.next].cells == 1);
        linker.single_registers = singles.len();
        for var in singles.iter().map(|register| register.previous).chain(singles.iter().map(|register| register.next))
        {
            linker.places[var] = Some(Place::Slot(linker.new_slot(0)));
        }
        let margins = margins(graph, schedule);
        let margin = |var| margins.get(&var).copied().unwrap_or(0);
        for register in arrays {
            let id = linker.new_array(register.next, margin(register.next).max(margin(register.previous)));
            linker.places[register.next] = Some(Place::Array { id, lag: false });
            linker.places[register.previous] = Some(Place::Array { id, lag: true });
        }
        for var in graph.defs.ids().filter(|&var| schedule.stored[var]) {
            if linker.places[var].is_none() {
                linker.places[var] = Some(linker.new_place(var, margin(var)));
            }
        }
        linker
    }

    fn new_place(&mut self, var: Var, margin: usize) -> Place {
        if self.graph[var].cells == 1 {
            return Place::Slot(self.new_slot(self.graph.as_constant(var).unwrap_or(0)));
        }
        let place = Place::Array { id: self.new_array(var, margin), lag: false };
        if let Kind::Table(table) = self.graph[var].kind {
            self.storage.load(place, &self.graph.tables[table as usize]);
        }
        place
    }

    fn new_slot(&mut self, bits: Bits) -> u32 {
        self.storage.slots.push(bits);
        self.storage.slots.len() as u32 - 1
    }

    fn new_array(&mut self, var: Var, margin: usize) -> u32 {
        let def = &self.graph[var];
        let array =
            Array::new(&mut self.storage.arena, def.repr, def.cells, margin, def.varies && !def.kind.is_given());
        self.storage.arrays.push(array);
        self.storage.arrays.len() as u32 - 1
    }

    pub fn place(&self, var: Var) -> Place {
        self.places[var].expect("the schedule stores it")
    }

    pub fn slot(&self, var: Var) -> u32 {
        match self.place(var) {
            Place::Slot(slot) => slot,
            Place::Array { .. } => unreachable!("a single value has a slot"),
        }
    }

    /// The array of a stored variable, and whether it is that of the scan before.
    pub fn array(&self, var: Var) -> (usize, bool) {
        match self.place(var) {
            Place::Array { id, lag } => (id as usize, lag),
            Place::Slot(_) => unreachable!("a grid has an array"),
        }
    }

    pub fn job(&mut self, work: Work, vars: &[Var]) -> Job {
        match work {
            Work::Singles => Job::Singles(Singles::new(vars.iter().map(|&var| self.step(var)).collect())),
            Work::Assemble => Job::Assemble(vars.iter().map(|&var| self.assembly(var)).collect()),
            Work::Pass(cells) => Job::Pass(Box::new(self.pass(cells, vars))),
        }
    }

    fn step(&mut self, var: Var) -> Step {
        let slots = |vars: [Var; 3]| vars.map(|var| self.slot(var));
        let (meaning, inputs) = match self.graph[var].kind {
            Kind::Copy(source) => (Meaning::Copy, slots([source; 3])),
            Kind::Apply(op, repr, [a, b]) => (Meaning::Apply(op, repr), slots([a, b, b])),
            Kind::Logic(gate, operands) => (Meaning::Logic(gate), slots(operands)),
            Kind::Select(operands) => (Meaning::Select, slots(operands)),
            Kind::Gather(source, index) => {
                let (place, def) = (self.place(source), &self.graph[source]);
                let known = self.addresses.get(&place).copied();
                let address = known.unwrap_or_else(|| self.new_slot(self.storage.address(place)));
                let cells = self.lengths.get(&def.cells).copied().unwrap_or_else(|| self.new_slot(def.cells as Bits));
                self.addresses.insert(place, address);
                self.lengths.insert(def.cells, cells);
                (Meaning::Pick(def.repr), [address, self.slot(index), cells])
            }
            kind => unreachable!("{kind:?} is no operation on single values"),
        };
        Step {
            function: meaning.function(),
            #[cfg(feature = "jit")]
            meaning,
            out: self.slot(var),
            inputs,
        }
    }

    fn assembly(&self, var: Var) -> (usize, Vec<u32>) {
        let Kind::Assemble(list) = self.graph[var].kind else { unreachable!("the schedule groups them") };
        (self.array(var).0, self.graph.lists[list as usize].iter().map(|&cell| self.slot(cell)).collect())
    }
}

/// How far beyond its ends each array is read.
fn margins(graph: &Graph, schedule: &Schedule) -> FxHashMap<Var, usize> {
    let mut margins = FxHashMap::default();
    for &var in schedule.jobs.iter().flat_map(|(_, vars)| vars) {
        if let Kind::Rotate(source, offset) = graph[var].kind {
            let margin: &mut usize = margins.entry(source).or_default();
            *margin = (*margin).max(offset.unsigned_abs() as usize);
        }
    }
    margins
}
