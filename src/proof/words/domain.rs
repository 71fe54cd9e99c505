//! The values that an input may take.

use super::interval::{Interval, from_key};
use super::term::canonical;
use crate::value::{Bits, Repr};

#[derive(Clone, Debug)]
pub struct Domain {
    pub repr: Repr,
    /// It may take any value that lies in one of these.
    pub parts: Vec<Interval>,
    /// One of its values: that which it has if a table leaves it alone.
    pub rest: Bits,
    /// Whether it goes back to `rest` after each scan.
    pub pulse: bool,
}

impl Domain {
    pub fn any(repr: Repr) -> Domain {
        Domain { repr, parts: vec![Interval::full(repr)], rest: 0, pulse: false }
    }

    pub fn hull(&self) -> Interval {
        self.parts.iter().fold(Interval::EMPTY, |hull, &part| hull.join(part))
    }

    pub fn contains(&self, bits: Bits) -> bool {
        self.parts.iter().any(|part| part.includes(Interval::of(self.repr, bits)))
    }

    /// Its resting value, the ends of its parts, and those of its values that are at or next to `keys`.
    pub fn landmarks(&self, keys: impl IntoIterator<Item = i128>) -> Vec<Bits> {
        let ends = self.parts.iter().flat_map(|part| [part.low, part.high]);
        let keys = keys.into_iter().flat_map(|key| [key, key - 1, key + 1]).chain(ends);
        let inside = keys.filter(|key| self.parts.iter().any(|part| (part.low..=part.high).contains(key)));
        let nan = self.hull().nan.then(|| canonical(self.repr, self.repr.mask()));
        let mut values: Vec<Bits> = inside.map(|key| from_key(self.repr, key)).chain(nan).collect();
        values.sort_unstable();
        values.dedup();
        values.retain(|&value| value != self.rest);
        values.insert(0, self.rest);
        values
    }

    /// All its values, the resting one first, if it is no real and has at most `limit`.
    pub fn values(&self, limit: usize) -> Option<Vec<Bits>> {
        let count: i128 = self.parts.iter().map(|part| part.high - part.low + 1).sum();
        let few = !self.repr.is_float() && count <= limit as i128;
        few.then(|| self.landmarks(self.parts.iter().flat_map(|part| part.low..=part.high)))
    }
}
