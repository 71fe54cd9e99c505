//! The places where a program keeps its values.

use crate::iec::model::Role;
use crate::value::Value;

/// A place in a flow's graph.
pub type NodeId = usize;

/// A place among a flow's slots.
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
