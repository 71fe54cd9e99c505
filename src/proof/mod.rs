//! Can any inputs lead to a scan in which a condition holds?
//!
//! A [`Question`] says where a search starts and what it may change. It is lowered to a transition
//! system over `words`, of which each [`Claim`] takes the part that it reads. That is made smaller,
//! and is a `model` for the `methods`, most of which work on its `bits`. They take turns in a `search`.
//!
//! No verdict rests on a method alone. The diagram itself replays every counterexample, and a fresh
//! solver checks every invariant.

mod bits;
mod claim;
mod meter;
mod methods;
mod model;
mod player;
mod question;
mod replay;
mod search;
mod settle;
pub mod solve;
mod tables;
#[cfg(test)]
mod tests;
mod tidy;
mod trace;
mod variables;
mod words;
mod workers;

pub use claim::Claim;
pub use meter::Meter;
pub use question::{Change, Question, Side};
pub use replay::Finding;
pub use settle::{DEFAULT_TIMEOUT, Progress, Verdict, Wish};
