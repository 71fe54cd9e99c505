//! Structured Text that is written here, and points back at what it stands for.

use std::fmt::Display;

use crate::iec::model::{Passage, Role, SourcePlace, TypeSpec, Variable};

pub struct StWriter {
    pub text: Passage,
    pub variables: Vec<Variable>,
    /// What the text that comes next stands for.
    pub place: SourcePlace,
}

impl StWriter {
    pub fn new(place: SourcePlace) -> StWriter {
        StWriter { text: Passage::empty(place.file), variables: Vec::new(), place }
    }

    pub fn write(&mut self, text: impl Display) {
        self.text.push(&format!("{text}\n"), self.place.start);
    }

    /// In brackets. It keeps its own places.
    pub fn quote(&mut self, expression: &Passage) {
        self.write("(");
        self.text.append(expression);
        self.write("\n)");
    }

    /// Declares a variable, and gives its name.
    pub fn declare(&mut self, name: String, role: Role, ty: &str) -> String {
        self.variables
            .push(Variable { is_hidden: true, ..Variable::new(&name, role, TypeSpec::Named(ty.into()), self.place) });
        name
    }
}

/// The conditions with `OR` between them.
pub fn any(conditions: &[String]) -> String {
    if conditions.is_empty() { "FALSE".into() } else { conditions.join(" OR ") }
}

/// The names of what one chart needs besides its steps.
pub struct ChartNames<'a> {
    pub prefix: &'a str,
    /// The time since the last call.
    pub elapsed: String,
}

impl ChartNames<'_> {
    /// Whether a step was active before the transitions that were tested last.
    pub fn was_active(&self, step: &str) -> String {
        format!("{}_{step}_was_active", self.prefix)
    }
}
