//! Runs operations on single values, one slot to another.

use crate::engine::kernel::Function;
use crate::value::Bits;

#[derive(Clone, Copy)]
pub struct Step {
    pub function: Function,
    #[cfg(feature = "jit")]
    pub meaning: crate::engine::kernel::Meaning,
    pub out: u32,
    pub inputs: [u32; 3],
}

/// Machine code for some steps, given the address of the slots.
pub type Compiled = unsafe extern "C" fn(*mut Bits);

pub struct Singles {
    pub steps: Vec<Step>,
    /// Stands in for the steps before `interpreted_from`.
    pub compiled: Vec<Compiled>,
    pub interpreted_from: usize,
}

impl Singles {
    pub fn new(steps: Vec<Step>) -> Singles {
        Singles { steps, compiled: Vec::new(), interpreted_from: 0 }
    }

    pub fn is_compiled(&self) -> bool {
        self.interpreted_from == self.steps.len()
    }

    /// # Safety
    /// The slots are those that the steps were linked for.
    #[inline(always)]
    pub unsafe fn run(&self, slots: &mut [Bits]) {
        for code in &self.compiled {
            // SAFETY: it does what its steps would.
            unsafe { code(slots.as_mut_ptr()) };
        }
        for &Step { function, out, inputs: [a, b, c], .. } in &self.steps[self.interpreted_from..] {
            // SAFETY: the linker keeps the addresses in the slots true.
            slots[out as usize] = unsafe { function(slots[a as usize], slots[b as usize], slots[c as usize]) };
        }
    }
}
