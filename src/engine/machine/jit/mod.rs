//! Compiles operations on single values to machine code, once a run has lasted long enough to
//! repay it. It goes a piece a scan, so that no scan of a large diagram is held up for long.

mod emit;
mod order;

use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::FunctionBuilderContext;
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::Job;
use super::link::Linker;
use super::singles::{Compiled, Step};
use super::storage::Place;
use crate::engine::graph::Var;
use crate::engine::schedule::{Schedule, Work};
use crate::value::{Bits, Repr};

/// The steps in one function. Cranelift's time for each grows with their number.
const PIECE: usize = 1024;

pub struct Jit {
    /// Scans until the next piece is compiled.
    countdown: u64,
    all_at_once: bool,
    slots: Vec<Slot>,
    /// The jobs before this one are done.
    job: usize,
    module: Option<JITModule>,
}

/// What the compiler needs to know of a slot.
#[derive(Clone, Copy)]
struct Slot {
    repr: Repr,
    constant: bool,
    /// How many operands of steps name it; `u32::MAX` if anything else reads it.
    reads: u32,
}

impl Jit {
    pub fn new(linker: &Linker, schedule: &Schedule, kept: &[Var], after: u64) -> Jit {
        let graph = linker.graph;
        let mut slots = vec![Slot { repr: Repr::U64, constant: false, reads: 0 }; linker.storage.slots.len()];
        for (var, place) in linker.places.entries() {
            if let &Some(Place::Slot(slot)) = place {
                slots[slot as usize] =
                    Slot { repr: graph[var].repr, constant: graph.as_constant(var).is_some(), reads: 0 };
            }
        }
        let mut expose = |var: Var| {
            if let Some(Place::Slot(slot)) = linker.places[var] {
                slots[slot as usize].reads = u32::MAX;
            }
        };
        kept.iter().copied().for_each(&mut expose);
        for (_, vars) in schedule.jobs.iter().filter(|(turn, _)| turn.work != Work::Singles) {
            vars.iter().for_each(|&var| graph.operands(graph[var].kind, |operand, _| expose(operand)));
        }
        Jit { countdown: after, all_at_once: after == 0, slots, job: 0, module: None }
    }

    #[inline(always)]
    pub fn before_scan(&mut self, jobs: &mut [Job], values: &[Bits]) {
        match self.countdown {
            0 => self.advance(jobs, values),
            _ => self.countdown -= 1,
        }
    }

    #[cold]
    fn advance(&mut self, jobs: &mut [Job], values: &[Bits]) {
        if self.module.is_none() {
            self.count_reads(jobs);
            self.module = new_module();
        }
        while self.compile_piece(jobs, values).is_some() {
            if !self.all_at_once {
                return;
            }
        }
        // All is compiled; or this system cannot run made code, and the interpreter carries on.
        (self.countdown, self.slots) = (u64::MAX, Vec::new());
    }

    fn count_reads(&mut self, jobs: &[Job]) {
        for job in jobs {
            let Job::Singles(singles) = job else { continue };
            for slot in singles.steps.iter().flat_map(|step| step.inputs) {
                let reads = &mut self.slots[slot as usize].reads;
                *reads = reads.saturating_add(1);
            }
        }
    }

    fn compile_piece(&mut self, jobs: &mut [Job], values: &[Bits]) -> Option<()> {
        loop {
            match jobs.get_mut(self.job)? {
                Job::Singles(singles) if singles.interpreted_from < singles.steps.len() => {
                    let end = singles.steps.len().min(singles.interpreted_from + PIECE);
                    singles.compiled.push(self.compile(&singles.steps[singles.interpreted_from..end], values)?);
                    singles.interpreted_from = end;
                    return Some(());
                }
                _ => self.job += 1,
            }
        }
    }

    fn compile(&mut self, steps: &[Step], values: &[Bits]) -> Option<Compiled> {
        let steps = &order::order(steps);
        let module = self.module.as_mut()?;
        let mut context = module.make_context();
        let target = module.target_config();
        emit::function(&mut context.func, &mut FunctionBuilderContext::new(), target, steps, &self.slots, values);
        let id = module.declare_anonymous_function(&context.func.signature).ok()?;
        module.define_function(id, &mut context).ok()?;
        module.finalize_definitions().ok()?;
        // SAFETY: the function takes one pointer, by the platform's C convention.
        Some(unsafe { std::mem::transmute::<*const u8, Compiled>(module.get_finalized_function(id)) })
    }
}

impl Drop for Jit {
    fn drop(&mut self) {
        if let Some(module) = self.module.take() {
            // SAFETY: only the jobs of the machine that is being dropped point to the code.
            unsafe { module.free_memory() }
        }
    }
}

fn new_module() -> Option<JITModule> {
    // The graph is simplified already, and Cranelift's optimiser would undo the order of the steps.
    let mut flags = settings::builder();
    let verify = if cfg!(test) { "true" } else { "false" };
    for (name, value) in [("opt_level", "none"), ("is_pic", "false"), ("enable_verifier", verify)] {
        flags.set(name, value).ok()?;
    }
    let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
    Some(JITModule::new(JITBuilder::with_isa(isa, default_libcall_names())))
}
