//! The places where a program keeps its values.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::iec::model::Role;
use crate::value::Value;

/// A place in a flow's graph.
pub type NodeId = usize;

/// A place among a flow's slots.
pub type SlotId = usize;

#[derive(Clone, PartialEq)]
pub enum SlotOrigin {
    /// The POU's own variable, with its place among those declared.
    Own(Role, usize),
    /// With the key that every POU knows it by.
    Global(String),
    /// A member of an instance, or a memory that the editor keeps unseen.
    Inner,
}

/// One subscript of an array.
#[derive(Clone, Copy, PartialEq)]
pub struct Dimension {
    pub low: i64,
    pub length: usize,
    /// How many names of a path come before it.
    pub after: usize,
}

impl Dimension {
    pub fn high(self) -> i64 {
        self.low + self.length as i64 - 1
    }
}

/// A place where the program keeps a value, or one for each cell of the arrays that it lies in.
#[derive(Clone)]
pub struct Slot {
    pub name: String,
    /// What to call it if its name is taken.
    pub full_name: String,
    pub origin: SlotOrigin,
    pub init: Value,
    pub dimensions: Vec<Dimension>,
    /// The initial value of each cell, unless that is `init` for all.
    pub inits: Rc<[Value]>,
    pub constant: bool,
    pub retain: bool,
    /// Whether it starts each scan from `init`, not from where it ended.
    pub forgets: bool,
    /// Whether it is an input if nothing writes it, even as a member of an instance.
    pub is_setting: bool,
    /// Whether its name is written with its dots and subscripts.
    pub is_path: bool,
    pub is_long_time: bool,
    pub subrange: Option<(i128, i128)>,
    pub address: Option<String>,
    pub about: Option<String>,
}

impl Slot {
    pub fn inner(name: String, init: Value) -> Slot {
        Slot {
            full_name: name.clone(),
            name,
            origin: SlotOrigin::Inner,
            init,
            dimensions: Vec::new(),
            inits: Rc::default(),
            constant: false,
            retain: false,
            forgets: false,
            is_setting: false,
            is_path: false,
            is_long_time: false,
            subrange: None,
            address: None,
            about: None,
        }
    }

    pub fn is_grid(&self) -> bool {
        !self.dimensions.is_empty()
    }

    pub fn cells(&self) -> usize {
        self.dimensions.iter().map(|dimension| dimension.length).product()
    }

    pub fn init_of(&self, cell: usize) -> Value {
        self.inits.get(cell).copied().unwrap_or(self.init)
    }
}

/// What a slot held after a statement of the outermost body.
pub struct Version {
    pub value: NodeId,
    pub comments: Vec<String>,
}

/// A slot, and what the scan has done with it.
pub struct Tracked {
    pub slot: Slot,
    pub start: NodeId,
    pub value: NodeId,
    /// The cells of a grid that have been written since `value` was made.
    pub patches: BTreeMap<usize, NodeId>,
    pub is_read: bool,
    /// Whether its start is known to be its initial value, which nothing may then change.
    pub is_fixed: bool,
    /// Whether it deserves a line even if nothing reads it.
    pub is_shown: bool,
    /// Whether the project declares it, and not the editor or the standard.
    pub is_declared: bool,
    /// How large the graph was at the last write, which orders the lines of the diagram.
    pub written: Option<usize>,
    pub versions: Vec<Version>,
}

/// What a slot's value at the start of the scan is written as.
#[derive(Clone, Copy, PartialEq)]
pub enum SlotSource {
    Input,
    Param,
    Delay,
    Literal,
}

impl Tracked {
    pub fn new(slot: Slot, start: NodeId) -> Tracked {
        let (patches, is_read, is_fixed, is_declared, written, versions) = Default::default();
        let is_shown = slot.origin != SlotOrigin::Inner;
        Tracked { slot, start, value: start, patches, is_read, is_fixed, is_shown, is_declared, written, versions }
    }

    pub fn source(&self, is_top: bool) -> SlotSource {
        let slot = &self.slot;
        let is_changed = self.written.is_some();
        match slot.origin {
            _ if self.is_fixed && !is_changed => SlotSource::Literal,
            SlotOrigin::Inner if !is_changed && (!slot.is_setting || slot.constant) => SlotSource::Literal,
            _ if slot.constant => SlotSource::Param,
            SlotOrigin::Own(Role::Input, _) => SlotSource::Input,
            SlotOrigin::Own(Role::InOut, _) | SlotOrigin::Global(_) if !is_top => SlotSource::Input,
            SlotOrigin::Own(Role::InOut, _) if slot.forgets || !is_changed => SlotSource::Input,
            _ if is_changed => {
                if slot.forgets {
                    SlotSource::Literal
                } else {
                    SlotSource::Delay
                }
            }
            SlotOrigin::Own(Role::Temporary | Role::Result, _) => SlotSource::Literal,
            SlotOrigin::Own(Role::Output, _) if !is_top || slot.forgets => SlotSource::Literal,
            SlotOrigin::Own(..) if is_top && slot.address.as_ref().is_some_and(|address| address.starts_with("%I")) => {
                SlotSource::Input
            }
            _ if self.is_read => SlotSource::Input,
            _ => SlotSource::Literal,
        }
    }
}
