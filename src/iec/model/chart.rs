//! The steps and transitions of a Sequential Function Chart.

use super::drawing::Wire;
use super::source::{Passage, SourcePlace};

pub struct ChartStep {
    pub name: String,
    pub is_initial: bool,
    pub associations: Vec<Association>,
    pub place: SourcePlace,
}

/// What a step does with one of its POU's actions, or with a BOOL.
pub struct Association {
    pub action: String,
    pub qualifier: String,
    pub duration: Option<Passage>,
    pub place: SourcePlace,
}

/// In place of a qualifier, for the actions that CODESYS attaches to a step itself.
impl Association {
    pub const ON_ENTRY: &str = "on entry";
    pub const WHILE_ACTIVE: &str = "while active";
    pub const ON_EXIT: &str = "on exit";
}

pub struct Transition {
    pub from: Vec<String>,
    pub to: Vec<String>,
    pub condition: Passage,
    /// In its place, until the chart is rewritten: one of the chart's sheets, and wires from elements of that.
    pub wired: Option<(usize, Vec<Wire>)>,
    pub is_negated: bool,
    /// Of alternatives that have one, only the lowest that holds fires.
    pub priority: Option<u32>,
    pub place: SourcePlace,
}
