//! Programs, function blocks and functions, with their methods, properties and actions.

use super::chart::{ChartStep, Transition};
use super::drawing::Drawing;
use super::source::{Fault, Passage, SourcePlace};
use super::variable::Variable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PouKind {
    Program,
    Block,
    Function,
    Interface,
    Action,
    Method,
    /// Half of a property. It has a result, of the property's name.
    Getter,
    /// The other half. It has an input, of the property's name.
    Setter,
}

pub struct Pou {
    pub name: String,
    pub kind: PouKind,
    pub variables: Vec<Variable>,
    /// They run one after another.
    pub bodies: Vec<Body>,
    /// Its actions, methods, getters and setters.
    pub parts: Vec<Pou>,
    pub extends: Option<(String, SourcePlace)>,
    /// Whether it comes with the editor or a mock, and not with the project.
    pub is_built_in: bool,
    /// What could not be read of it. They stop only a run that uses it.
    pub faults: Vec<Fault>,
    pub about: Option<String>,
    pub place: SourcePlace,
}

impl Pou {
    pub fn new(name: &str, kind: PouKind, place: SourcePlace) -> Pou {
        let (variables, bodies, parts, extends, is_built_in, faults, about) = Default::default();
        Pou { name: name.into(), kind, variables, bodies, parts, extends, is_built_in, faults, about, place }
    }
}

pub enum Body {
    /// Statements of Structured Text.
    Text(Passage),
    Drawing(Drawing),
    Chart(Chart),
    /// With what it would need, such as "IL (Instruction List)".
    Unsupported(SourcePlace, String),
}

/// A Sequential Function Chart.
#[derive(Default)]
pub struct Chart {
    pub steps: Vec<ChartStep>,
    /// Alternatives are from left to right.
    pub transitions: Vec<Transition>,
    /// The actions that are written in its steps.
    pub inline_actions: Vec<Pou>,
    /// The drawings that conditions are wired from.
    pub sheets: Vec<Drawing>,
    /// What one call does, once the chart has been rewritten.
    pub statements: Passage,
    /// Whether actions run as the steps name them, and not as they are declared.
    pub runs_by_first_use: bool,
    pub place: SourcePlace,
}
