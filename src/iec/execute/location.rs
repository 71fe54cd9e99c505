//! Where a variable is: in a slot, a scope of members or an array, and at which cell of the arrays round it.
//!
//! An array of structures or blocks is kept as one scope, each of whose slots has a cell for each element.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::iec::code::{Code, TermId};
use crate::iec::flow::{Dimension, NodeId, Slot, SlotId};
use crate::iec::symbols::PouId;
use crate::value::Value;

pub type ScopeId = usize;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Member {
    Slot(SlotId),
    Scope(ScopeId),
    /// A place among the executor's arrays.
    Array(usize),
    /// A variable of an interface type, by its place among the executor's references.
    Reference(usize),
    /// It has been reported.
    #[default]
    Invalid,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Cell {
    /// A DINT, from 0 in reading order.
    pub offset: NodeId,
    /// Holds if each subscript is within its bounds.
    pub is_valid: NodeId,
    /// Whether the offset is off the grid whenever it is not valid.
    pub is_exact: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Location {
    pub member: Member,
    pub cell: Option<Cell>,
}

impl From<Member> for Location {
    fn from(member: Member) -> Location {
        Location { member, cell: None }
    }
}

/// One block, structure, call or list of globals.
#[derive(Clone, Copy, PartialEq)]
pub struct Instance {
    pub scope: ScopeId,
    pub cell: Option<Cell>,
}

impl From<ScopeId> for Instance {
    fn from(scope: ScopeId) -> Instance {
        Instance { scope, cell: None }
    }
}

impl From<Instance> for Location {
    fn from(Instance { scope, cell }: Instance) -> Location {
        Location { member: Member::Scope(scope), cell }
    }
}

impl Location {
    pub fn instance(self) -> Option<Instance> {
        if let Member::Scope(scope) = self.member { Some(Instance { scope, cell: self.cell }) } else { None }
    }
}

#[derive(Clone)]
pub struct Array {
    pub name: String,
    pub dimensions: Vec<Dimension>,
    pub element: Member,
}

impl Array {
    pub fn cells(&self) -> usize {
        self.dimensions.iter().map(|dimension| dimension.length).product()
    }
}

/// An initial value for some cells of the arrays round a variable.
#[derive(Clone)]
pub struct Preset {
    pub value: PresetValue,
    pub cells: Range<usize>,
}

#[derive(Clone)]
pub enum PresetValue {
    /// With the scope whose names it uses.
    Term(Rc<Code>, TermId, ScopeId),
    /// That of another variable.
    Like(Location),
}

pub struct Scope {
    pub pou: PouId,
    /// What its members' slots take after: its names, qualifiers and dimensions.
    pub template: Slot,
    /// The outermost instance or call that it is a part of.
    pub root: ScopeId,
    /// Later ones override earlier ones.
    pub presets: Vec<Preset>,
    pub members: FxHashMap<usize, Member>,
    /// What each in-out stands for.
    pub bound: FxHashMap<usize, Location>,
    /// In a call of a method, the instance that it runs on.
    pub host: Option<Instance>,
    pub eno: Option<SlotId>,
    pub is_called: bool,
    pub is_running: bool,
    pub is_placed: bool,
    /// Whether it is called from within its own type, which has been reported.
    pub is_recursive: bool,
    /// In a root, the slots and blocks of all its parts, and whether they go by their paths.
    pub slots: Vec<SlotId>,
    pub blocks: Vec<usize>,
    pub has_paths: bool,
}

impl Scope {
    pub fn new(pou: PouId, path: &str, root: ScopeId) -> Scope {
        let template = Slot::inner(path.into(), Value::boolean(false));
        let (presets, members, bound, host, eno, slots, blocks) = Default::default();
        let (is_called, is_running, is_placed, is_recursive, has_paths) = Default::default();
        Scope {
            pou,
            template,
            root,
            presets,
            members,
            bound,
            host,
            eno,
            is_called,
            is_running,
            is_placed,
            is_recursive,
            slots,
            blocks,
            has_paths,
        }
    }

    /// A slot that the editor keeps unseen in each instance.
    pub fn hidden_slot(&self, name: &str, init: Value) -> Slot {
        Slot { dimensions: self.template.dimensions.clone(), ..Slot::inner(joined(&self.template.name, name), init) }
    }
}

pub fn joined(path: &str, member: &str) -> String {
    if path.is_empty() { member.into() } else { format!("{path}.{member}") }
}
