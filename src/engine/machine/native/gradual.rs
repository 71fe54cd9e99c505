//! Cranelift is slow enough to wait until a run has lasted. It then goes a piece a scan, so that no scan of a
//! large diagram is held up for long.

use crate::engine::jit::SlotFacts;
use crate::engine::jit::cranelift::Compiler;
use crate::engine::machine::job::Job;
use crate::engine::machine::link::Linker;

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
    pub fn before_scan(&mut self, jobs: [&mut [Job]; 2]) {
        match self.countdown {
            0 => self.advance(jobs),
            _ => self.countdown -= 1,
        }
    }

    #[cold]
    fn advance(&mut self, jobs: [&mut [Job]; 2]) {
        for job in jobs.into_iter().flatten() {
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
