//! The parts of a scan, in the order that the schedule gave them.

use super::pass::Pass;
use super::storage::Storage;
use crate::engine::kernel::{Compiled, Step};

pub enum Job {
    Scalars(Scalars),
    Pass(Box<Pass>),
}

/// Operations on scalars, one slot to another.
#[derive(Default)]
pub struct Scalars {
    /// It does the steps that came before those that are left.
    pub compiled: Vec<Compiled>,
    pub steps: Vec<Step>,
    /// The arrays that it fills.
    pub assembled: Vec<usize>,
}

impl Job {
    /// With `afresh`, nothing is assumed of earlier scans.
    #[inline(always)]
    pub fn run(&mut self, storage: &mut Storage, afresh: bool) {
        match self {
            Job::Scalars(scalars) => {
                for code in &scalars.compiled {
                    // SAFETY: a machine has one storage, for which all its jobs were linked.
                    unsafe { code(storage.slots.as_mut_ptr(), 0, 0) };
                }
                let slots = &mut storage.slots[..];
                for &Step { function, out, inputs: [a, b, c], .. } in &scalars.steps {
                    // SAFETY: the machine keeps the addresses in the slots true.
                    slots[out as usize] = unsafe { function(slots[a as usize], slots[b as usize], slots[c as usize]) };
                }
                scalars.assembled.iter().for_each(|&array| storage.arrays[array].settle(storage.parity, afresh));
            }
            Job::Pass(pass) => pass.run(storage, afresh),
        }
    }

    /// If calling them is all that it takes.
    pub fn bare_functions(&self) -> Option<&[Compiled]> {
        match self {
            Job::Scalars(Scalars { compiled, steps, assembled }) if steps.is_empty() && assembled.is_empty() => {
                Some(compiled)
            }
            _ => None,
        }
    }

    /// Call once it is known which arrays are watched.
    pub fn drop_needless_work(&mut self, storage: &Storage) {
        let needs_settling = |&array: &usize| storage.arrays[array].needs_settling();
        match self {
            Job::Scalars(scalars) => scalars.assembled.retain(needs_settling),
            Job::Pass(pass) => pass.streamed.retain(needs_settling),
        }
    }
}
