//! A Sequential Function Chart.

use super::text::{Passage, Place};

#[derive(Default)]
pub struct Chart {
    pub steps: Vec<Step>,
    pub transitions: Vec<Transition>,
    pub place: Place,
}

pub struct Step {
    pub name: String,
    pub is_initial: bool,
    pub associations: Vec<Association>,
    pub place: Place,
}

/// What a step does with one of its POU's actions, or with a BOOL.
pub struct Association {
    pub action: String,
    pub qualifier: String,
    pub duration: Option<Passage>,
    pub place: Place,
}

pub struct Transition {
    pub from: Vec<String>,
    pub to: Vec<String>,
    pub condition: Passage,
    pub place: Place,
}
