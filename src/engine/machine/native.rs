//! Has a linked program compiled, and puts the machine code in its place.

use super::link::Linker;
use super::storage::Place;
use crate::engine::graph::Var;
use crate::engine::jit::SlotFacts;
use crate::engine::kernel::Step;
use crate::engine::schedule::{Schedule, Work};
use crate::value::Repr;

use super::job::Job;
#[cfg(not(target_arch = "x86_64"))]
pub use gradual::Native;
#[cfg(target_arch = "x86_64")]
pub use whole::Native;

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

#[cfg(target_arch = "x86_64")]
mod whole {
    use super::super::pass::Task;
    use super::{Job, Linker, SlotFacts};
    use crate::engine::jit::x86::{Executable, Program};

    /// Owns the code that the jobs point to.
    pub struct Native {
        _code: Option<Executable>,
    }

    impl Native {
        /// `None` if the system forbids machine code. The jobs are then of no use, since they lack their loops.
        pub fn new(linker: &Linker, jobs: &mut [&mut Job], slots: Vec<SlotFacts>) -> Option<Native> {
            if !linker.tuning.compiles_at_once() {
                return Some(Native { _code: None });
            }
            let (mut program, graph) = (Program::default(), linker.graph);
            let compile = |job: &&mut Job| match job {
                Job::Scalars(scalars) => program.scalars(&scalars.steps, &slots),
                Job::Pass(pass) => (pass.loops.iter().rev())
                    .flat_map(|(_, loops)| [0, 1].map(|parity| program.loops(graph, loops, parity)))
                    .collect(),
            };
            let entries: Vec<Vec<_>> = jobs.iter().map(compile).collect::<Option<_>>()?;
            let code = program.map()?;
            for (job, entries) in jobs.iter_mut().zip(entries) {
                let mut functions = entries.into_iter().map(|entry| code.function(entry));
                match job {
                    Job::Scalars(scalars) => (scalars.compiled, scalars.steps) = (functions.collect(), Vec::new()),
                    Job::Pass(pass) => {
                        for (place, _) in pass.loops.drain(..).rev() {
                            let pairs = pass.tasks.iter_mut().zip(&mut functions);
                            pairs.for_each(|(tasks, function)| tasks.insert(place, Task::Compiled(function)));
                        }
                    }
                }
            }
            Some(Native { _code: Some(code) })
        }

        #[inline(always)]
        pub fn before_scan(&mut self, _: &mut [Job]) {}
    }
}

/// Cranelift is slow enough to wait until a run has lasted. It then goes a piece a scan, so that no scan of a
/// large diagram is held up for long.
#[cfg(not(target_arch = "x86_64"))]
mod gradual {
    use super::{Job, Linker, SlotFacts};
    use crate::engine::jit::cranelift::Compiler;

    pub struct Native {
        /// Scans until the next piece is compiled.
        countdown: u64,
        all_at_once: bool,
        compiler: Compiler,
    }

    impl Native {
        pub fn new(linker: &Linker, _: &mut [&mut Job], slots: Vec<SlotFacts>) -> Option<Native> {
            let countdown = linker.tuning.compile_after.unwrap_or(u64::MAX);
            Some(Native { countdown, all_at_once: countdown == 0, compiler: Compiler::new(slots) })
        }

        #[inline(always)]
        pub fn before_scan(&mut self, jobs: &mut [Job]) {
            match self.countdown {
                0 => self.advance(jobs),
                _ => self.countdown -= 1,
            }
        }

        #[cold]
        fn advance(&mut self, jobs: &mut [Job]) {
            for job in jobs {
                let Job::Scalars(scalars) = job else { continue };
                while let Some(function) = self.compiler.compile_first(&mut scalars.steps) {
                    scalars.compiled.push(function);
                    if !self.all_at_once {
                        return;
                    }
                }
            }
            // All is compiled; or this system cannot run made code, and the interpreter carries on.
            self.countdown = u64::MAX;
        }
    }
}
