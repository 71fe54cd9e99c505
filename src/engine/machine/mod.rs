//! The fast engine: a linked program and the memory that it runs in.

mod arena;
mod delays;
#[cfg(all(feature = "jit", target_arch = "x86_64"))]
mod fuse;
#[cfg(feature = "jit")]
mod jit;
mod link;
mod link_pass;
mod pass;
mod ring;
mod singles;
mod storage;
#[cfg(test)]
mod tests;
mod verify;

use rustc_hash::FxHashMap;

use super::graph::{Graph, Kind};
use super::lower::lower;
use super::schedule::schedule;
use super::{Context, DelayState, Engine, Tuning};
use crate::netlist::{DelayId, InputId, NodeId, Table};
use crate::value::{Bits, Column, Repr};
use delays::Delays;
use link::Linker;
use pass::Pass;
use singles::Singles;
use storage::{Place, Storage};

pub struct Machine {
    storage: Storage,
    jobs: Vec<Job>,
    delays: Delays,
    /// The first slots are this many registers' `previous`, and then as many of their `next`.
    single_registers: usize,
    /// Slots that hold the address of a place.
    addresses: Vec<(Place, u32)>,
    /// The arrays that are written between scans.
    externals: Vec<usize>,
    now: usize,
    inputs: Table<InputId, Place>,
    observed: FxHashMap<NodeId, Place>,
    /// Whether the last thing done was to store a scan, so that idle tiles can be told.
    continuing: bool,
    #[cfg(feature = "jit")]
    jit: jit::Jit,
}

// SAFETY: its raw pointers lead only into memory that it owns.
unsafe impl Send for Machine {}

pub enum Job {
    Singles(Singles),
    /// Arrays, each with the slots of its cells.
    Assemble(Vec<(usize, Vec<u32>)>),
    Pass(Box<Pass>),
}

impl Machine {
    /// It has yet to be given its delays and inputs by [`Engine::restore`].
    pub fn new(context: Context, observed: &[NodeId], tuning: Tuning) -> Machine {
        let lowered = lower(context, observed, Graph::new(tuning.planes_from));
        let graph = &lowered.graph;
        let kept = lowered.kept();
        let schedule = schedule(graph, &kept);
        let mut linker = Linker::new(graph, &schedule, tuning);
        let mut jobs = Vec::new();
        // What never varies comes first and is done at once, so the linker can look at its values.
        for (turn, vars) in &schedule.jobs {
            let mut job = linker.job(turn.work, vars);
            if turn.varies { jobs.push(job) } else { job.run(&mut linker.storage, true) }
        }
        let externals = graph.defs.entries().filter(|(_, def)| def.kind == Kind::External && def.cells > 1);
        Machine {
            jobs,
            #[cfg(feature = "jit")]
            jit: jit::Jit::new(&linker, &schedule, &kept, tuning.compile_after),
            delays: Delays::link(context.netlist, lowered.delays.entries(), &mut linker),
            single_registers: linker.single_registers,
            externals: externals.map(|(var, _)| linker.array(var).0).collect(),
            now: linker.slot(lowered.now) as usize,
            inputs: lowered.inputs.iter().map(|&var| linker.place(var)).collect(),
            observed: lowered.observed.iter().map(|&(node, var)| (node, linker.place(var))).collect(),
            continuing: false,
            addresses: linker.addresses.into_iter().collect(),
            storage: linker.storage,
        }
    }

    #[inline(always)]
    fn refresh_addresses(&mut self) {
        for &(place, slot) in &self.addresses {
            self.storage.slots[slot as usize] = self.storage.address(place);
        }
    }

    #[inline(always)]
    fn work_out(&mut self, now: i64) {
        #[cfg(feature = "jit")]
        self.jit.before_scan(&mut self.jobs, &self.storage.slots);
        let storage = &mut self.storage;
        storage.slots[self.now] = now.cast_unsigned();
        for &array in &self.externals {
            let array = &mut storage.arrays[array];
            if !array.changed[storage.parity].is_empty() {
                array.mend_margins(storage.parity);
            }
        }
        let afresh = !std::mem::take(&mut self.continuing);
        for job in &mut self.jobs {
            job.run(storage, afresh);
        }
    }

    #[inline(always)]
    fn move_on(&mut self) {
        for ring in &mut self.delays.rings {
            ring.push(&self.storage);
        }
        self.storage.slots.copy_within(self.single_registers..2 * self.single_registers, 0);
        self.storage.parity ^= 1;
        self.refresh_addresses();
        for &array in &self.externals {
            self.storage.arrays[array].changed[self.storage.parity].clear();
        }
        for ring in &self.delays.rings {
            ring.publish(&mut self.storage);
        }
        self.delays.stores += 1;
        self.continuing = true;
    }

    /// [`Engine::run`] for a diagram that is all machine code on single values, whose scans are so
    /// short that looking for other work would show.
    #[inline(always)]
    fn run_compiled(&mut self, mut now: i64, cycle: i64, scans: u64, stops: &[Place]) -> Option<u64> {
        let [Job::Singles(singles)] = &self.jobs[..] else { return None };
        if !singles.is_compiled() || !self.storage.arrays.is_empty() || !self.delays.rings.is_empty() {
            return None;
        }
        let (storage, registers, mut done) = (&mut self.storage, self.single_registers, 0);
        while done < scans && (done == 0 || stops.iter().all(|&stop| storage.get(stop, 0) == 0)) {
            (now, done) = (now.wrapping_add(cycle), done + 1);
            storage.slots.copy_within(registers..2 * registers, 0);
            storage.slots[self.now] = now.cast_unsigned();
            // SAFETY: the job was linked for this storage.
            unsafe { singles.run(&mut storage.slots) };
        }
        self.delays.stores += done;
        Some(done)
    }
}

impl Job {
    #[inline(always)]
    fn run(&mut self, storage: &mut Storage, afresh: bool) {
        match self {
            // SAFETY: a machine has one storage, for which all its jobs were linked.
            Job::Singles(singles) => unsafe { singles.run(&mut storage.slots) },
            Job::Assemble(arrays) => arrays.iter().for_each(|(array, slots)| storage.assemble(*array, slots, afresh)),
            Job::Pass(pass) => pass.run(storage, afresh),
        }
    }
}

impl Engine for Machine {
    fn restore(&mut self, context: Context, delays: &[DelayState]) {
        for (&place, column) in self.inputs.iter().zip(context.inputs.iter()) {
            self.storage.load(place, column);
        }
        self.delays.load(&mut self.storage, delays);
        self.continuing = false;
    }

    fn set_input(&mut self, input: InputId, cell: usize, bits: Bits) {
        self.storage.set(self.inputs[input], cell, bits);
    }

    fn evaluate(&mut self, context: Context) {
        self.work_out(context.now);
    }

    fn store(&mut self, _: Context) {
        self.move_on();
    }

    fn run(&mut self, context: Context, scans: u64, stops: &[NodeId]) -> u64 {
        let stops: Vec<Place> = stops.iter().map(|stop| self.observed[stop]).collect();
        let mut now = context.now;
        for done in 0..scans {
            if let Some(more) = self.run_compiled(now, context.netlist.cycle, scans - done, &stops) {
                return done + more;
            }
            now = now.wrapping_add(context.netlist.cycle);
            self.move_on();
            self.work_out(now);
            if stops.iter().any(|&stop| self.storage.get(stop, 0) != 0) {
                return done + 1;
            }
        }
        scans
    }

    fn peek(&self, node: NodeId, cell: usize) -> Option<Bits> {
        self.observed.get(&node).map(|&place| self.storage.get(place, cell))
    }

    fn peek_all(&self, node: NodeId, repr: Repr, cells: usize) -> Option<Column> {
        self.observed.get(&node).map(|&place| self.storage.column(place, repr, cells))
    }

    fn stored(&self, delay: DelayId, cell: usize) -> Option<Bits> {
        self.delays.oldest(&self.storage, delay, cell)
    }

    fn save(&self, delay: DelayId) -> DelayState {
        let mut state = self.delays.save(&self.storage, delay);
        state.settle_nans();
        state
    }
}
