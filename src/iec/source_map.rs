//! The way back from an imported diagram to the project's own lines and names.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

pub use super::flow::{Access, Executed, Record};
use super::model::{Passage, SourcePlace, Sources};
use crate::value::{Function, Type, Value};

/// A place in [`UnitMap::terms`].
pub type TermId = usize;

#[derive(Default)]
pub struct SourceMap {
    pub sources: Sources,
    /// By the folded name of the macro; the diagram's own is under the empty name.
    pub units: FxHashMap<String, UnitMap>,
    /// By POU. Those that come with the editor have none.
    pub bodies: BTreeMap<usize, BodyText>,
}

pub struct BodyText {
    pub name: String,
    /// Whether it is a function, a method or an action, and so goes by its own name and not by its instance's.
    pub is_routine: bool,
    pub is_drawn: bool,
    /// Its statements; none if it is drawn.
    pub passages: Vec<Passage>,
    pub steps: Vec<String>,
    /// A chart's transitions: `Fill → Heat`, and the condition.
    pub transitions: Vec<(String, Passage)>,
}

/// One macro, or the diagram itself.
pub struct UnitMap {
    pub record: Record,
    /// The record's nodes, each after those that it reads. The diagram keeps only some of them.
    pub terms: Vec<(MappedTerm, Type)>,
    /// By slot.
    pub variables: Vec<MappedVariable>,
    /// The slot that each name of the diagram stands for, by folded name. Any other name is a temporary.
    pub names: FxHashMap<String, usize>,
    /// By block of the flow: its folded name if it is placed, and whether the program gave it that name.
    pub blocks: Vec<Option<(String, bool)>>,
    /// For each `always`: the place that it guards, what it asks, and the index that it judges.
    pub rules: Vec<(SourcePlace, String, Option<TermId>)>,
}

pub struct MappedVariable {
    /// As the program writes it.
    pub path: String,
    /// Its folded names in the diagram, at the start of the scan and at the end.
    pub start: Option<String>,
    pub end: Option<String>,
    /// What it ends the scan as.
    pub value: TermId,
}

pub enum MappedTerm {
    /// Its variable is not in the diagram, since nothing depends on it.
    Unknown,
    Literal(Value),
    Table(Vec<Value>),
    /// A param, signal or delay of the diagram, by folded name.
    Name(String),
    /// An output of a block, by folded names.
    Pin(String, String),
    Same(TermId),
    Now,
    Apply(Function, Vec<TermId>),
    Bit(TermId, u32),
    /// A grid and a place in it, and how many cells it has.
    Load([TermId; 2], usize),
    /// These three are as in a flow's graph.
    Store([TermId; 4]),
    Patch(Vec<usize>, Vec<TermId>),
    Either([TermId; 3]),
}

impl Record {
    pub fn accesses_of(&self, statement: usize) -> impl Iterator<Item = &Access> {
        let own = self.statements[statement];
        let later = self.statements[statement + 1..].iter().find(|later| later.call <= own.call);
        let end = later.map_or(self.accesses.len(), |later| later.first_access);
        self.accesses[own.first_access..end].iter().filter(move |access| access.statement == statement)
    }
}
