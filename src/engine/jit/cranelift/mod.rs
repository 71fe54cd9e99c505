//! The back end for scalars on the processors that Cranelift knows.

mod emit;

use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::FunctionBuilderContext;
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::{Piece, SlotFacts};
use crate::engine::kernel::{Compiled, Step};

/// The steps in one function. Cranelift's time for each grows with their number.
const MAX_PIECE: usize = 1024;

/// Owns the code that it makes.
pub struct Compiler {
    slots: Vec<SlotFacts>,
    module: Option<JITModule>,
}

impl Compiler {
    pub fn new(slots: Vec<SlotFacts>) -> Compiler {
        Compiler { slots, module: None }
    }

    /// Takes the first of the steps away, and gives code that does them. `None` if there are none, or no code can
    /// be run here.
    pub fn compile_first(&mut self, steps: &mut Vec<Step>) -> Option<Compiled> {
        let piece = Piece::split(&steps[..steps.len().min(MAX_PIECE)], MAX_PIECE).pop()?;
        self.module = self.module.take().or_else(new_module);
        let module = self.module.as_mut()?;
        let (mut context, target) = (module.make_context(), module.target_config());
        emit::function(&mut context.func, &mut FunctionBuilderContext::new(), target, &piece, &self.slots);
        let id = module.declare_anonymous_function(&context.func.signature).ok()?;
        module.define_function(id, &mut context).ok()?;
        module.finalize_definitions().ok()?;
        steps.drain(..piece.steps.len());
        // SAFETY: the function has that signature, by the platform's C convention.
        Some(unsafe { std::mem::transmute::<*const u8, Compiled>(module.get_finalized_function(id)) })
    }
}

impl Drop for Compiler {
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
