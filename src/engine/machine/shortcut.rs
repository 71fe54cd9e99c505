//! Finds the selections that nearly every turn of a fused loop can skip.
//!
//! A selection by a constant mask, such as the one that mends a grid's edge, tends to go the same way
//! for long stretches. In AVX2 it costs two instructions, so the loop has a second body without it.

use rustc_hash::FxHashMap;

use super::link::Linker;
use crate::engine::graph::{Kind, Var};
use crate::engine::kernel::{CHUNK, Operand, Shortcut};
use crate::value::Repr;

/// At most one turn in so many may be unusual, since the branch to it is hard to foresee.
const RARITY: usize = 4;
/// The most that a turn does.
const TURN_BITS: usize = 512;

/// For a loop over lanes of `width` bits.
pub fn find(linker: &mut Linker, vars: &[Var], width: u32) -> Option<Shortcut> {
    let (graph, turn) = (linker.graph, TURN_BITS / width.max(8) as usize);
    let (mut usual, mut unusual) = (FxHashMap::default(), Vec::<u64>::new());
    for &var in vars {
        let Kind::Select([condition, ..]) = graph[var].kind else { continue };
        let Some(place) = linker.places[condition].filter(|_| !graph[condition].varies) else { continue };
        let Some(words) = linker.storage.words(place) else { continue };
        let holds = words.iter().map(|word| word.count_ones() as usize).sum::<usize>() > graph[condition].cells / 2;
        let so_far = unusual.iter().chain(std::iter::repeat(&0));
        let more: Vec<u64> =
            words.iter().zip(so_far).map(|(&word, so_far)| so_far | if holds { !word } else { word }).collect();
        if turns_with_any(&more, turn) * RARITY <= graph[condition].cells / turn {
            usual.insert(condition, holds);
            unusual = more;
        }
    }
    (!usual.is_empty()).then(|| {
        let strip = linker.storage.arena.strip(Repr::Bool, unusual.len() * CHUNK, 0);
        // SAFETY: the strip was just made with that many words.
        unsafe { strip.at.cast::<u64>().copy_from_nonoverlapping(unusual.as_ptr(), unusual.len()) };
        Shortcut { usual, unusual: Operand::whole_array(strip) }
    })
}

fn turns_with_any(words: &[u64], turn: usize) -> usize {
    let in_word = |word: &u64| (0..CHUNK).step_by(turn).filter(|first| word >> first << (CHUNK - turn) != 0).count();
    words.iter().map(in_word).sum()
}
