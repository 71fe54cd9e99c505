//! Rewrites charts and whole configurations as variables and Structured Text, which the compiler then takes like any.

mod actions;
mod chart;
mod conditions;
mod tasks;
mod text;

pub use chart::charts;
pub use tasks::all_programs;
