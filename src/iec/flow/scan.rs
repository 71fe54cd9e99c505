//! What one scan of a POU does: its graph, its slots and the blocks that it places.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::graph::FlowGraph;
use super::record::Record;
use super::slot::{NodeId, SlotId, SlotOrigin, Tracked};
use crate::iec::model::SourcePlace;
use crate::iec::symbols::PouId;
use crate::value::{Type, Value};

pub struct Block {
    pub name: String,
    pub type_name: String,
    /// The macro that stands for a standard block, where the dialect differs from the library.
    pub dialect_block: Option<&'static str>,
    /// The POU that it places, whose unit's slots are its pins.
    pub pou: PouId,
    /// Whether the program declares it, so that it stays even if nothing reads it.
    pub is_declared: bool,
    /// Whether its name is written with its dots.
    pub is_path: bool,
    pub counts: Option<Type>,
    /// Each pin with its value, and the value that it has if it is left out.
    pub pins: Vec<(SlotId, NodeId, Value)>,
    pub enable: NodeId,
    pub retain: bool,
    pub about: Option<String>,
    pub comments: Vec<String>,
    /// How large the graph was when it was placed.
    pub placed: usize,
}

/// What must hold in each scan for the diagram to do as the program does.
pub struct Rule {
    pub place: SourcePlace,
    pub label: String,
    pub holds: NodeId,
    /// The value that it judges, with what to call that.
    pub subject: Option<(NodeId, String)>,
}

#[derive(Default)]
pub struct Flow {
    pub graph: FlowGraph,
    pub record: Record,
    pub slots: Vec<Tracked>,
    pub blocks: Vec<Block>,
    pub rules: Vec<Rule>,
    /// What to call a node, should it need a name. One that starts with `_` follows the name of what it feeds.
    pub hints: FxHashMap<NodeId, String>,
    /// Comments on the whole body.
    pub preface: Vec<String>,
    /// Comments that come after every statement.
    pub notes: Vec<String>,
    /// The POU's variables that its body never mentions.
    pub unused: Vec<String>,
    /// Whether it does what a macro cannot, so that each call must be written out in the caller.
    pub must_inline: bool,
    /// Whether the run stopped as soon as that was clear.
    pub is_abandoned: bool,
}

impl Flow {
    /// The POU's own variables as they are declared, then the others as they were met.
    pub fn in_order(&self) -> Vec<SlotId> {
        let mut slots: Vec<SlotId> = (0..self.slots.len()).collect();
        slots.sort_by_key(|&slot| match self.slots[slot].slot.origin {
            SlotOrigin::Own(_, place) => (0, place),
            SlotOrigin::Global(_) => (1, 0),
            SlotOrigin::Inner => (2, 0),
        });
        slots
    }

    /// Stands for all that decides what a block gives.
    pub fn digest(&self, block: &Block) -> u64 {
        let inputs = block.pins.iter().map(|&(_, value, _)| value).chain([block.enable]);
        let inputs: Vec<u64> = inputs.map(|node| self.graph.digest(node)).collect();
        FxBuildHasher.hash_one((
            if block.is_declared { &block.name } else { &block.type_name },
            block.dialect_block,
            inputs,
        ))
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
