//! Writes to the arrays that are updated in place: as steps, or here if the changes must be noted.

use super::job::Scalars;
use super::link::Linker;
use super::storage::Storage;
use crate::engine::graph::Update;

/// Each pair is of slots: whether or where to write, and what.
#[derive(Default)]
pub struct Updates {
    fills: Vec<(usize, [u32; 2])>,
    writes: Vec<(usize, [u32; 2])>,
}

impl Updates {
    /// Call once it is known which arrays are watched. The steps come after [`Updates::apply`].
    pub fn link(linker: &mut Linker) -> (Updates, Scalars) {
        let (graph, mut updates, mut puts) = (linker.graph, Updates::default(), Scalars::default());
        for &Update { array, ref fill, ref writes } in &graph.updates {
            let (id, slots) =
                (linker.array(array).0, |linker: &Linker, pair: &[_; 2]| pair.map(|var| linker.slot(var)));
            updates.fills.extend(fill.iter().map(|pair| (id, slots(linker, pair))));
            for pair in writes {
                match linker.storage.arrays[id].needs_settling() {
                    true => updates.writes.push((id, slots(linker, pair))),
                    // A strip has room for a cell after its last.
                    false => puts.steps.push(linker.put(array, slots(linker, pair))),
                }
            }
        }
        (updates, puts)
    }

    pub fn is_empty(&self) -> bool {
        self.fills.is_empty() && self.writes.is_empty()
    }

    #[inline(always)]
    pub fn apply(&self, Storage { slots, arrays, parity, .. }: &mut Storage) {
        for &(array, [when, value]) in &self.fills {
            if slots[when as usize] != 0 {
                arrays[array].fill(*parity, slots[value as usize]);
            }
        }
        for &(array, [index, value]) in &self.writes {
            let (array, cell) = (&mut arrays[array], slots[index as usize] as usize);
            if cell < array.cells {
                array.set(*parity, cell, slots[value as usize]);
            }
        }
    }
}
