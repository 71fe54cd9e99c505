//! On x86-64, all the code is made before the first scan.

use crate::engine::jit::SlotFacts;
use crate::engine::jit::x86::{Executable, Program};
use crate::engine::machine::job::Job;
use crate::engine::machine::link::Linker;
use crate::engine::machine::pass::Task;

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
    pub fn before_scan(&mut self, _: [&mut [Job]; 2]) {}
}
