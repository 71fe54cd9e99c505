//! What runs when, and the variables that programs share.

use super::source::{Passage, SourcePlace};
use super::variable::Variable;

pub struct GlobalList {
    /// What may qualify its variables, as in `GVL.speed`.
    pub name: String,
    pub owner: Owner,
    pub variables: Vec<Variable>,
    pub place: SourcePlace,
}

/// Whose externals a list of globals is for.
#[derive(Clone, PartialEq)]
pub enum Owner {
    Project,
    Resource(String),
    Program(String),
}

pub struct Task {
    pub name: String,
    /// In nanoseconds, above zero.
    pub interval: Option<i64>,
    pub priority: i64,
    /// The variable whose rise runs it, if it is an event task.
    pub single: Option<String>,
    pub place: SourcePlace,
}

pub struct ProgramInstance {
    pub name: String,
    pub program: String,
    pub resource: String,
    /// A place among the project's tasks.
    pub task: Option<usize>,
    /// What the configuration wires to its pins, as in a call.
    pub arguments: Option<Passage>,
    pub place: SourcePlace,
}

impl ProgramInstance {
    /// One that has no name but its program's.
    pub fn alone(program: &str, task: Option<usize>, place: SourcePlace) -> ProgramInstance {
        ProgramInstance {
            name: program.into(),
            program: program.into(),
            resource: String::new(),
            task,
            arguments: None,
            place,
        }
    }
}
