//! Finds the selections that nearly every turn of a loop can skip.
//!
//! A selection by a constant mask, such as the one that mends a grid's edge, tends to go the same way
//! for long stretches. In AVX2 it costs two instructions, so the loop has a second body without it.

use rustc_hash::FxHashMap;

use super::run::Run;
use crate::engine::graph::{Kind, Var};
use crate::engine::kernel::{CHUNK, Operand};
use crate::engine::machine::link::Linker;
use crate::engine::machine::link_pass::whole_array;
use crate::value::Repr;

/// At most one turn in so many may be unusual, since the branch to it is hard to foresee.
const RARITY: usize = 4;

pub struct Shortcut {
    /// Conditions, each with the value that it has in all the cells of most turns.
    pub usual: FxHashMap<Var, bool>,
    /// The cells in which any of them has the other, packed.
    unusual: Vec<u64>,
}

impl Shortcut {
    /// For a loop that does `turn` cells at a time.
    pub fn find(linker: &Linker, run: &Run, turn: usize) -> Option<Shortcut> {
        let graph = linker.graph;
        let mut shortcut = Shortcut { usual: FxHashMap::default(), unusual: Vec::new() };
        for &var in &run.vars {
            let Kind::Select([condition, ..]) = graph[var].kind else { continue };
            let Some(place) = linker.places[condition].filter(|_| !graph[condition].varies) else { continue };
            let Some(words) = linker.storage.words(place) else { continue };
            let usual = words.iter().map(|word| word.count_ones() as usize).sum::<usize>() > graph[condition].cells / 2;
            let so_far = shortcut.unusual.iter().chain(std::iter::repeat(&0));
            let unusual: Vec<u64> =
                words.iter().zip(so_far).map(|(&word, so_far)| so_far | if usual { !word } else { word }).collect();
            if turns_with_any(&unusual, turn) * RARITY <= words.len() * CHUNK / turn {
                shortcut.usual.insert(condition, usual);
                shortcut.unusual = unusual;
            }
        }
        (!shortcut.usual.is_empty()).then_some(shortcut)
    }

    /// Puts the mask of unusual cells where a loop can read it.
    pub fn store(&self, linker: &mut Linker) -> Operand {
        let strip = linker.storage.arena.strip(Repr::Bool, self.unusual.len() * CHUNK, 0);
        // SAFETY: the strip was just made with that many words.
        unsafe { strip.at.cast::<u64>().copy_from_nonoverlapping(self.unusual.as_ptr(), self.unusual.len()) };
        whole_array(strip)
    }
}

fn turns_with_any(words: &[u64], turn: usize) -> usize {
    let in_word = |word: &u64| (0..CHUNK).step_by(turn).filter(|first| word >> first << (CHUNK - turn) != 0).count();
    words.iter().map(in_word).sum()
}
