//! Has a linked program compiled, and puts the machine code in its place.

#[cfg(target_arch = "x86_64")]
mod at_once;
#[cfg(not(target_arch = "x86_64"))]
mod gradual;

#[cfg(target_arch = "x86_64")]
pub use at_once::Native;
#[cfg(not(target_arch = "x86_64"))]
pub use gradual::Native;

use super::job::Job;
use super::link::Linker;
use super::storage::Place;
use crate::engine::graph::Var;
use crate::engine::jit::SlotFacts;
use crate::engine::kernel::Step;
use crate::engine::schedule::{Schedule, Work};
use crate::value::Repr;

/// What never varies has been worked out by now. `kept` is what is read between scans.
pub fn slot_facts(linker: &Linker, schedule: &Schedule, kept: &[Var], jobs: &[&mut Job]) -> Vec<SlotFacts> {
    let (graph, values) = (linker.graph, &linker.storage.slots);
    let mut slots = vec![SlotFacts { repr: Repr::U64, constant: None, readers: 0 }; values.len()];
    linker.numbers.iter().for_each(|(&bits, &slot)| slots[slot as usize].constant = Some(bits));
    for (var, place) in linker.places.entries() {
        if let &Some(Place::Slot(slot)) = place {
            let constant = (!graph[var].varies).then_some(values[slot as usize]);
            slots[slot as usize] = SlotFacts { repr: graph[var].repr, constant, readers: 0 };
        }
    }
    for job in jobs {
        if let Job::Scalars(scalars) = job {
            scalars.steps.iter().flat_map(Step::operands).for_each(|slot| slots[slot as usize].readers += 1);
        }
    }
    let mut expose = |var: Var| {
        if let Some(Place::Slot(slot)) = linker.places[var] {
            slots[slot as usize].readers = u32::MAX;
        }
    };
    kept.iter().copied().for_each(&mut expose);
    for (_, vars) in schedule.jobs.iter().filter(|(turn, _)| turn.work != Work::Scalars) {
        vars.iter().for_each(|&var| graph.operands(graph[var].kind, |operand, _| expose(operand)));
    }
    slots
}
