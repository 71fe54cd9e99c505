//! Gives each stored variable its place, and links the operations on scalars.

use rustc_hash::FxHashMap;

use super::job::Scalars;
use super::storage::{Array, Margins, Place, Storage};
use crate::engine::Tuning;
use crate::engine::graph::{Ends, Graph, Kind, Register, Var};
use crate::engine::kernel::{Meaning, Step, Strip};
use crate::engine::schedule::Schedule;
use crate::netlist::Table;
use crate::value::{Bits, Repr};

/// The slot for results that are of no use.
const NOWHERE: u32 = 0;

pub struct Linker<'a> {
    pub graph: &'a Graph,
    pub tuning: Tuning,
    pub storage: Storage,
    pub places: Table<Var, Option<Place>>,
    /// Slots that hold the address of an array's place, by that place.
    addresses: FxHashMap<Place, u32>,
    /// Tile buffers, by representation and length. Passes share them.
    pub scratch: FxHashMap<(Repr, usize), Vec<Strip>>,
    pub constant_chunks: FxHashMap<Var, Strip>,
    /// Slots that hold a length or an index, by that number.
    pub numbers: FxHashMap<Bits, u32>,
}

impl<'a> Linker<'a> {
    pub fn new(graph: &'a Graph, schedule: &Schedule, tuning: Tuning) -> Linker<'a> {
        let (storage, addresses, scratch, constant_chunks, numbers) = Default::default();
        let places = graph.defs.iter().map(|_| None).collect();
        let mut linker = Linker { graph, tuning, storage, places, addresses, scratch, constant_chunks, numbers };
        assert_eq!(linker.new_slot(0), NOWHERE);
        let margins = margins(graph, schedule);
        let margin = |var| margins.get(&var).copied().unwrap_or_default();
        for &Register { previous, next } in graph.registers.iter().filter(|register| graph[register.next].cells > 1) {
            let [a, b] = [previous, next].map(margin);
            let id = linker.new_array(next, Margins { read: a.read.max(b.read), joined: a.joined.max(b.joined) });
            linker.places[next] = Some(Place::Array { id, lag: false });
            linker.places[previous] = Some(Place::Array { id, lag: true });
        }
        for var in graph.defs.ids().filter(|&var| schedule.stored[var]) {
            if linker.places[var].is_none() {
                linker.places[var] = Some(linker.new_place(var, margin(var)));
            }
        }
        linker
    }

    fn new_place(&mut self, var: Var, margins: Margins) -> Place {
        if self.graph[var].cells == 1 {
            return Place::Slot(self.new_slot(self.graph.as_constant(var).unwrap_or(0)));
        }
        let place = Place::Array { id: self.new_array(var, margins), lag: false };
        if let Kind::Table(table) = self.graph[var].kind {
            self.storage.load(place, &self.graph.tables[table as usize]);
        }
        place
    }

    fn new_slot(&mut self, bits: Bits) -> u32 {
        self.storage.slots.push(bits);
        self.storage.slots.len() as u32 - 1
    }

    fn new_array(&mut self, var: Var, margins: Margins) -> u32 {
        let def = &self.graph[var];
        let array =
            Array::new(&mut self.storage.arena, def.repr, def.cells, margins, def.varies && !def.kind.is_given());
        self.storage.arrays.push(array);
        self.storage.arrays.len() as u32 - 1
    }

    pub fn place(&self, var: Var) -> Place {
        self.places[var].expect("the schedule stores it")
    }

    pub fn slot(&self, var: Var) -> u32 {
        match self.place(var) {
            Place::Slot(slot) => slot,
            Place::Array { .. } => unreachable!("a scalar has a slot"),
        }
    }

    /// The array of a stored variable, and whether it is that of the scan before.
    pub fn array(&self, var: Var) -> (usize, bool) {
        match self.place(var) {
            Place::Array { id, lag } => (id as usize, lag),
            Place::Slot(_) => unreachable!("a grid has an array"),
        }
    }

    pub fn scalars(&mut self, vars: &[Var]) -> Scalars {
        let (graph, mut scalars) = (self.graph, Scalars::default());
        for &var in vars {
            let Kind::Assemble(list) = graph[var].kind else {
                scalars.steps.push(self.step(var));
                continue;
            };
            for (index, &cell) in (0..).zip(graph.lists[list as usize].iter()) {
                let slots = [self.number(index), self.slot(cell)];
                scalars.steps.push(self.put(var, slots));
            }
            scalars.assembled.push(self.array(var).0);
        }
        scalars
    }

    /// Takes the slots of an index and a value.
    pub fn put(&mut self, array: Var, [index, value]: [u32; 2]) -> Step {
        Step::new(Meaning::Put(self.graph[array].repr), NOWHERE, [self.address(array), index, value])
    }

    /// What ends a scan for the scalar registers.
    pub fn latch(&self) -> Scalars {
        let registers = self.graph.registers.iter().filter(|register| self.graph[register.next].cells == 1);
        let copy = |&Register { previous, next }| Step::new(Meaning::Copy, self.slot(previous), [self.slot(next); 3]);
        Scalars { steps: registers.map(copy).collect(), ..Scalars::default() }
    }

    /// The slots whose address differs with the parity, and the bits in which it does.
    pub fn changing_addresses(&self) -> Vec<(u32, Bits)> {
        let difference = |(&place, &slot): (&Place, &u32)| {
            let Place::Array { id, .. } = place else { return None };
            let [a, b] = self.storage.arrays[id as usize].buffers.map(|strip| strip.at.expose_provenance() as Bits);
            (a != b).then_some((slot, a ^ b))
        };
        self.addresses.iter().filter_map(difference).collect()
    }

    fn step(&mut self, var: Var) -> Step {
        let slots = |vars: [Var; 3]| vars.map(|var| self.slot(var));
        let (meaning, inputs) = match self.graph[var].kind {
            Kind::Copy(source) => (Meaning::Copy, slots([source; 3])),
            Kind::Apply(op, repr, [a, b]) => (Meaning::Apply(op, repr), slots([a, b, b])),
            Kind::Logic(gate, operands) => (Meaning::Logic(gate), slots(operands)),
            Kind::Select(operands) => (Meaning::Select, slots(operands)),
            Kind::Gather(source, index) => {
                let def = self.graph[source];
                let len = if self.graph[index].max < def.cells as Bits { Bits::MAX } else { def.cells as Bits };
                (Meaning::Pick(def.repr), [self.address(source), self.slot(index), self.number(len)])
            }
            kind => unreachable!("{kind:?} is no operation on scalars"),
        };
        Step::new(meaning, self.slot(var), inputs)
    }

    fn address(&mut self, array: Var) -> u32 {
        let place = self.place(array);
        let slot = self.addresses.get(&place).copied().unwrap_or_else(|| self.new_slot(self.storage.address(place)));
        *self.addresses.entry(place).or_insert(slot)
    }

    fn number(&mut self, bits: Bits) -> u32 {
        let slot = self.numbers.get(&bits).copied().unwrap_or_else(|| self.new_slot(bits));
        *self.numbers.entry(bits).or_insert(slot)
    }
}

fn margins(graph: &Graph, schedule: &Schedule) -> FxHashMap<Var, Margins> {
    let mut all = FxHashMap::default();
    for &var in schedule.jobs.iter().flat_map(|(_, vars)| vars) {
        if let Kind::Rotate(source, offset, ends) = graph[var].kind {
            let (margins, reach): (&mut Margins, _) = (all.entry(source).or_default(), offset.unsigned_abs() as usize);
            margins.read = margins.read.max(reach);
            if ends == Ends::Joined {
                margins.joined = margins.joined.max(reach);
            }
        }
    }
    all
}
