//! How a type of block is written where it is placed.

use rustc_hash::FxHashMap;

use crate::iec::symbols::PouId;

/// Its name, and those of its pins, by the slots that they stand for.
pub struct Signature {
    pub name: String,
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
}

pub type Signatures = FxHashMap<PouId, Signature>;
