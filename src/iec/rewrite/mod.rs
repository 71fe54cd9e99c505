//! Rewrites charts and whole configurations as variables and Structured Text, which the compiler then takes like any.

mod actions;
mod chart;
mod conditions;
mod tasks;
mod text;

pub use chart::charts;
pub use tasks::{ALL_PROGRAMS, all_programs};

/// Whether a variable that is named at a place was declared here. Text that is written here is all at one byte.
pub fn is_made_up(path: &str, place: super::model::SourcePlace) -> bool {
    let name = path.rsplit('.').next().unwrap_or(path);
    place.end == place.start + 1 && ["sfc", "phase_of_"].iter().any(|prefix| name.starts_with(prefix))
}
