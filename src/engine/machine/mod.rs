//! The fast engine: a linked program and the memory that it runs in.

mod arena;
mod delays;
mod forecast;
mod fuse;
mod idle;
mod job;
mod link;
mod link_pass;
#[cfg(feature = "jit")]
mod native;
mod pass;
mod ring;
mod shortcut;
mod storage;
#[cfg(test)]
mod tests;
mod trend;
mod updates;
mod verify;

use rustc_hash::FxHashMap;

use super::graph::{Kind, Var};
use super::kernel::Compiled;
use super::lower::lower;
use super::schedule::{Work, schedule};
use super::{Context, DelayState, Engine, Tuning};
use crate::netlist::{DelayId, InputId, NodeId, Table};
use crate::value::{Bits, Column, Repr};
use delays::Delays;
use forecast::Forecast;
use idle::Idle;
use job::Job;
use link::Linker;
use storage::{Place, Storage};
use updates::Updates;

/// The scans that repay making a list of the functions to call.
const MIN_BARE_STRETCH: u64 = 16;

pub struct Machine {
    storage: Storage,
    jobs: Vec<Job>,
    delays: Delays,
    updates: Updates,
    /// What steps do to end a scan: write cells in place, and then give each scalar `previous` its `next`.
    stores: [Job; 2],
    /// Slots that hold the address of an array with two buffers, and the bits in which those differ.
    addresses: Vec<(u32, Bits)>,
    /// The arrays that are written between scans, and whose changes matter.
    externals: Vec<usize>,
    now: usize,
    inputs: Table<InputId, Place>,
    observed: FxHashMap<NodeId, (Var, Place)>,
    /// Whether the last thing done was to store a scan, so that idle tiles can be told.
    continuing: bool,
    idle: Idle,
    #[cfg(feature = "jit")]
    native: native::Native,
}

// SAFETY: its raw pointers lead only into memory that it owns.
unsafe impl Send for Machine {}

impl Machine {
    /// It has yet to be given its delays and inputs by [`Engine::restore`].
    pub fn new(context: Context, observed: &[NodeId], tuning: Tuning) -> Machine {
        let interpreted = || Machine::link(context, observed, Tuning { compile_after: None, ..tuning });
        Machine::link(context, observed, tuning).or_else(interpreted).expect("only machine code can be refused")
    }

    fn link(context: Context, observed: &[NodeId], tuning: Tuning) -> Option<Machine> {
        let lowered = lower(context, observed, tuning);
        let (graph, kept) = (&lowered.graph, lowered.kept());
        let schedule = schedule(graph, &kept);
        let mut linker = Linker::new(graph, &schedule, tuning);
        let (mut jobs, mut varying) = (Vec::new(), Vec::new());
        // What never varies comes first and is done at once, so the linker can look at its values.
        for (turn, vars) in &schedule.jobs {
            let mut job = match turn.work {
                Work::Scalars => Job::Scalars(linker.scalars(vars)),
                Work::Pass(cells) => Job::Pass(Box::new(link_pass::link(&mut linker, cells, vars))),
            };
            if turn.varies {
                jobs.push(job);
                varying.extend(vars);
            } else {
                job.run(&mut linker.storage, true);
            }
        }
        jobs.iter_mut().for_each(|job| job.drop_needless_work(&linker.storage));
        let (updates, puts) = Updates::link(&mut linker);
        #[cfg_attr(not(feature = "jit"), allow(unused_mut))]
        let mut stores = [puts, linker.latch()].map(Job::Scalars);
        let delays = Delays::link(context.netlist, &lowered.delays, &mut linker);
        let externals = graph.defs.entries().filter(|(_, def)| def.kind == Kind::External && def.cells > 1);
        let externals = externals.map(|(var, _)| linker.array(var).0);
        Some(Machine {
            #[cfg(feature = "jit")]
            native: {
                let mut jobs: Vec<&mut Job> = jobs.iter_mut().chain(&mut stores).collect();
                let slots = native::slot_facts(&linker, &schedule, &kept, &jobs);
                native::Native::new(&linker, &mut jobs, slots)?
            },
            jobs,
            stores,
            updates,
            addresses: linker.changing_addresses(),
            externals: externals.filter(|&array| linker.storage.arrays[array].needs_settling()).collect(),
            now: linker.slot(lowered.now) as usize,
            inputs: lowered.inputs.iter().map(|&var| linker.place(var)).collect(),
            observed: lowered.observed.iter().map(|&(node, var)| (node, (var, linker.place(var)))).collect(),
            continuing: false,
            storage: linker.storage,
            idle: {
                let places = linker.places;
                Idle::new(Forecast::new(lowered.graph, places, lowered.now, varying, &delays.rings), tuning.is_eager)
            },
            delays,
        })
    }

    #[inline(always)]
    fn work_out(&mut self, now: i64) {
        #[cfg(feature = "jit")]
        self.native.before_scan([&mut self.jobs, &mut self.stores]);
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

    /// Whatever is stored is read before anything that it may be is overwritten.
    #[inline(always)]
    fn move_on(&mut self) {
        let storage = &mut self.storage;
        for ring in &mut self.delays.rings {
            ring.push(storage);
        }
        storage.parity ^= 1;
        self.addresses.iter().for_each(|&(slot, difference)| storage.slots[slot as usize] ^= difference);
        self.externals.iter().for_each(|&array| storage.arrays[array].changed[storage.parity].clear());
        self.updates.apply(storage);
        for job in &mut self.stores {
            job.run(storage, false);
        }
        for ring in &mut self.delays.rings {
            ring.publish(storage);
        }
        self.continuing = true;
    }

    /// Runs up to `scans` from the time `now`, and gives how many. It stops after one in which a slot of `stops` holds.
    fn run_stretch(&mut self, mut now: i64, cycle: i64, scans: u64, stops: &[u32]) -> u64 {
        let functions = (scans > MIN_BARE_STRETCH).then(|| self.bare_functions()).flatten();
        let mut done = 0;
        while done < scans && (done == 0 || !self.storage.any_holds(stops)) {
            (now, done) = (now.wrapping_add(cycle), done + 1);
            let Some([stores, jobs]) = &functions else {
                self.move_on();
                self.work_out(now);
                continue;
            };
            let slots = &mut self.storage.slots[..];
            // SAFETY: they were linked for this storage.
            let call = |code: &Compiled, slots: &mut [Bits]| unsafe { code(slots.as_mut_ptr(), 0, 0) };
            stores.iter().for_each(|code| call(code, slots));
            slots[self.now] = now.cast_unsigned();
            jobs.iter().for_each(|code| call(code, slots));
        }
        self.note_scans(done);
        done
    }

    /// What ends a scan and what works out the next, if that is all machine code on scalars. Such scans are so
    /// short that looking for other work would show.
    fn bare_functions(&self) -> Option<[Vec<Compiled>; 2]> {
        let is_bare = self.delays.rings.is_empty() && self.addresses.is_empty() && self.externals.is_empty();
        if !is_bare || !self.updates.is_empty() {
            return None;
        }
        let functions = |jobs: &[Job]| Some(jobs.iter().map(Job::bare_functions).collect::<Option<Vec<_>>>()?.concat());
        Some([functions(&self.stores)?, functions(&self.jobs)?])
    }

    fn note_scans(&mut self, scans: u64) {
        self.delays.stores = self.delays.stores.saturating_add(scans);
        self.idle.note_scans(scans);
    }

    fn idle_scans(&mut self, cycle: i64, limit: u64, steady: &[NodeId]) -> u64 {
        let vars = || steady.iter().map(|node| Some(self.observed.get(node)?.0)).collect::<Option<Vec<Var>>>();
        let Some(vars) = self.idle.is_due(limit).then(vars).flatten() else { return 0 };
        self.idle.scans(&self.storage, &self.delays.rings, cycle, limit, &vars)
    }
}

impl Engine for Machine {
    fn restore(&mut self, context: Context, delays: &[DelayState]) {
        for (&place, column) in self.inputs.iter().zip(context.inputs.iter()) {
            self.storage.load(place, column);
        }
        self.delays.load(&mut self.storage, delays);
        self.idle.note_scans(0);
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
        self.note_scans(1);
    }

    fn run(&mut self, context: Context, scans: u64, stops: &[NodeId]) -> u64 {
        let slot = |stop| match self.observed[stop].1 {
            Place::Slot(slot) => slot,
            Place::Array { .. } => unreachable!("a stop is one BOOL"),
        };
        let slots: Vec<u32> = stops.iter().map(slot).collect();
        let (cycle, mut done) = (context.netlist.cycle, 0);
        let time = |scans: u64| context.now.wrapping_add(cycle.wrapping_mul(scans.cast_signed()));
        while done < scans && (done == 0 || !self.storage.any_holds(&slots)) {
            let leap = if self.storage.any_holds(&slots) { 0 } else { self.idle_scans(cycle, scans - done, stops) };
            if leap == 0 {
                done += self.run_stretch(time(done), cycle, self.idle.stretch(scans - done), &slots);
                continue;
            }
            self.idle.leap(&mut self.storage, leap);
            self.delays.stores = self.delays.stores.saturating_add(leap);
            done += leap;
            self.work_out(time(done));
        }
        done
    }

    fn steady_scans(&mut self, context: Context, limit: u64, nodes: &[NodeId]) -> u64 {
        self.idle_scans(context.netlist.cycle, limit, nodes)
    }

    fn peek(&self, node: NodeId, cell: usize) -> Option<Bits> {
        self.observed.get(&node).map(|&(_, place)| self.storage.get(place, cell))
    }

    fn peek_all(&self, node: NodeId, repr: Repr, cells: usize) -> Option<Column> {
        self.observed.get(&node).map(|&(_, place)| self.storage.column(place, repr, cells))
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
