//! A program organisation unit, apart from the format that it is saved in.

use crate::value::{Address, Type};

/// Statements, already indented relative to each other.
pub type Lines = Vec<String>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Unit {
    pub kind: UnitKind,
    pub name: String,
    pub about: String,
    pub variables: Vec<Declaration>,
    pub body: Lines,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum UnitKind {
    Function(DataType),
    FunctionBlock,
    Program,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum DataType {
    Elementary(Type),
    /// An enumeration or a function block.
    Derived(String),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Section {
    Input,
    Output,
    Constant,
    Local,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Declaration {
    pub section: Section,
    pub retain: bool,
    pub name: String,
    pub at: Option<Address>,
    pub ty: DataType,
    /// The length of each dimension of an array.
    pub lengths: Vec<u32>,
    /// Literals, each with the number of cells in a row that have it. Empty for zero.
    pub initial: Vec<(usize, String)>,
    pub about: String,
}

impl Declaration {
    pub fn new(section: Section, name: &str, ty: DataType) -> Declaration {
        let (lengths, initial, about) = Default::default();
        Declaration { section, retain: false, name: name.into(), at: None, ty, lengths, initial, about }
    }

    /// The section that it is written in. A located variable is always in a plain `VAR`.
    pub fn written_section(&self) -> Section {
        if self.at.is_some() { Section::Local } else { self.section }
    }
}

impl Unit {
    /// The runs of variables that can share a `VAR`. matiec takes no located variable beside others.
    pub fn sections(&self) -> impl Iterator<Item = &[Declaration]> {
        let key = |variable: &Declaration| (variable.written_section(), variable.retain, variable.at.is_some());
        self.variables.chunk_by(move |a, b| key(a) == key(b))
    }
}

impl DataType {
    pub fn name(&self) -> &str {
        match self {
            DataType::Elementary(ty) => ty.name(),
            DataType::Derived(name) => name,
        }
    }
}

pub fn indented(lines: Lines) -> impl Iterator<Item = String> {
    lines.into_iter().map(|line| if line.is_empty() { line } else { format!("  {line}") })
}

/// An `IF` with an `ELSIF` for each arm after the first.
pub fn branches(arms: Vec<(String, Lines)>, otherwise: Lines) -> Lines {
    if arms.is_empty() {
        return otherwise;
    }
    let mut lines = Vec::new();
    for (condition, body) in arms {
        lines.push(format!("{} {condition} THEN", if lines.is_empty() { "IF" } else { "ELSIF" }));
        lines.extend(indented(body));
    }
    if !otherwise.is_empty() {
        lines.push("ELSE".into());
        lines.extend(indented(otherwise));
    }
    lines.push("END_IF;".into());
    lines
}

pub fn comment(text: &str) -> String {
    format!("(* {} *)", comment_text(text))
}

/// Any text on one line, with nothing that can end a comment, or open another or a pragma.
pub fn comment_text(text: &str) -> String {
    let words: Vec<&str> =
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|w| !w.is_empty()).collect();
    words.join(" ").replace('{', "(").replace('}', ")").replace("(*", "( *").replace("*)", "* )")
}
