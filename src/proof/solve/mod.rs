//! The fewest moves to a goal.
//!
//! A [`Puzzle`] is lowered from its `start` to a system that holds only the `position`. Each of the
//! `moves` gets a `cofactor` of its circuit, and the `game` plays them on 256 positions at once. The `search`
//! goes breadth first, and then by beam. Whatever it finds, the diagram itself replays.

mod cofactor;
mod game;
mod moves;
mod position;
mod program;
mod puzzle;
mod search;
mod solver;
mod start;
mod store;
#[cfg(test)]
mod tests;
mod turns;

pub use moves::{Solution, choose_moves};
pub use puzzle::Puzzle;
pub use solver::{Knowledge, Outcome, SolveReport};
