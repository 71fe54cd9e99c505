//! One scan of a POU as dataflow: what each variable ends as, in terms of what each began as.

mod graph;
mod simplify;

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::declare::Role;
use super::project::PouId;
use crate::value::{Type, Value};
pub use graph::{Graph, Kind, NodeId, control_pin};

/// A place in [`Flow::slots`].
pub type SlotId = usize;

#[derive(Clone, PartialEq)]
pub enum Origin {
    /// The POU's own variable, with its place among those declared.
    Own(Role, usize),
    /// With the key that every POU knows it by.
    Global(String),
    /// A member of an instance, or a memory that the editor keeps unseen.
    Inner,
}

/// A place where the program keeps a value.
#[derive(Clone)]
pub struct Slot {
    pub name: String,
    /// What to call it if its name is taken.
    pub full_name: String,
    pub origin: Origin,
    pub init: Value,
    pub constant: bool,
    pub retain: bool,
    /// Whether it starts each scan from `init`, not from where it ended.
    pub forgets: bool,
    pub address: Option<String>,
    pub about: Option<String>,
}

impl Slot {
    pub fn inner(name: String, init: Value) -> Slot {
        let (constant, retain, forgets, address, about) = Default::default();
        Slot { full_name: name.clone(), name, origin: Origin::Inner, init, constant, retain, forgets, address, about }
    }
}

/// A slot, and what the scan has done with it.
pub struct Tracked {
    pub slot: Slot,
    pub start: NodeId,
    pub value: NodeId,
    pub is_read: bool,
    /// Whether it deserves a line even if nothing reads it.
    pub is_shown: bool,
    /// How large the graph was at the last write, which orders the lines of the diagram.
    pub written: Option<usize>,
    pub comments: Vec<String>,
}

/// What a slot's value at the start of the scan is written as.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Input,
    Param,
    Delay,
    Literal,
}

impl Tracked {
    pub fn source(&self, is_top: bool) -> Source {
        let slot = &self.slot;
        let is_changed = self.written.is_some();
        match slot.origin {
            Origin::Inner if !is_changed => Source::Literal,
            _ if slot.constant => Source::Param,
            Origin::Own(Role::Input, _) => Source::Input,
            Origin::Own(Role::InOut, _) | Origin::Global(_) if !is_top => Source::Input,
            Origin::Own(Role::InOut, _) if slot.forgets || !is_changed => Source::Input,
            _ if is_changed => {
                if slot.forgets {
                    Source::Literal
                } else {
                    Source::Delay
                }
            }
            Origin::Own(Role::Temporary | Role::Result, _) => Source::Literal,
            Origin::Own(Role::Output, _) if !is_top || slot.forgets => Source::Literal,
            _ if self.is_read => Source::Input,
            _ => Source::Literal,
        }
    }
}

pub struct Block {
    pub name: String,
    pub type_name: String,
    /// The file's own POU that it places.
    pub pou: Option<PouId>,
    /// Whether the program declares it, so that it stays even if nothing reads it.
    pub is_declared: bool,
    pub counts: Option<Type>,
    /// Each pin with its value, and the value that it has if it is left out.
    pub pins: Vec<(String, NodeId, Value)>,
    pub enable: NodeId,
    pub retain: bool,
    pub about: Option<String>,
    pub comments: Vec<String>,
    /// How large the graph was when it was placed.
    pub placed: usize,
}

#[derive(Default)]
pub struct Flow {
    pub graph: Graph,
    pub slots: Vec<Tracked>,
    pub blocks: Vec<Block>,
    /// What to call a node, should it need a name.
    pub hints: FxHashMap<NodeId, String>,
    /// Comments on the whole body.
    pub preface: Vec<String>,
    /// Comments that come after every statement.
    pub notes: Vec<String>,
    /// The POU's variables that its body never mentions.
    pub unused: Vec<String>,
    /// Whether it does what a macro cannot, so that each call must be written out in the caller.
    pub must_inline: bool,
}

impl Flow {
    /// Stands for all that decides what a block gives.
    pub fn digest(&self, block: &Block) -> u64 {
        let inputs = block.pins.iter().map(|&(_, value, _)| value).chain([block.enable]);
        let inputs: Vec<u64> = inputs.map(|node| self.graph.digest(node)).collect();
        FxBuildHasher.hash_one((if block.is_declared { &block.name } else { &block.type_name }, inputs))
    }

    /// The name and digest of each thing that the scan changes. Flows that agree on these behave alike.
    pub fn results(&self) -> impl Iterator<Item = (&str, u64)> {
        let written = self.slots.iter().filter(|tracked| tracked.written.is_some());
        let kept = written.filter(|tracked| tracked.is_shown || tracked.is_read);
        let slots = kept.map(|tracked| (&*tracked.slot.name, self.graph.digest(tracked.value)));
        slots
            .chain(self.blocks.iter().filter(|block| block.is_declared).map(|block| (&*block.name, self.digest(block))))
    }
}
