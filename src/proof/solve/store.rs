//! A set of positions, in the order of their coming. They are compared whole, never by a hash alone.

pub struct PositionSet {
    words: usize,
    rows: Vec<u64>,
    /// Open addressing. Each slot has the top half of a hash, and below it the position's number from 1.
    slots: Vec<u64>,
}

/// The same on every machine, so that it may break ties.
pub fn hash(row: &[u64]) -> u64 {
    let mix = |hash: u64, word: u64| (hash ^ hash >> 29 ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    mix(row.iter().fold(0, |hash, &word| mix(hash, word)), 0)
}

impl PositionSet {
    pub fn new(words: usize) -> PositionSet {
        PositionSet { words, rows: Vec::new(), slots: vec![0; 16] }
    }

    pub fn count(&self) -> usize {
        self.rows.len() / self.words
    }

    pub fn bytes(&self) -> usize {
        (self.rows.capacity() + self.slots.len()) * 8
    }

    pub fn rows(&self, first: usize, count: usize) -> &[u64] {
        &self.rows[first * self.words..][..count * self.words]
    }

    pub fn contains(&self, row: &[u64], hash: u64) -> bool {
        self.vacancy(row, hash).is_none()
    }

    /// Whether it is new.
    pub fn insert(&mut self, row: &[u64], hash: u64) -> bool {
        let Some(place) = self.vacancy(row, hash) else { return false };
        self.rows.extend_from_slice(row);
        self.slots[place] = hash >> 32 << 32 | self.count() as u64;
        if self.count() * 3 > self.slots.len() * 2 {
            self.grow();
        }
        true
    }

    fn home(&self, hash: u64) -> usize {
        (hash >> (64 - self.slots.len().trailing_zeros())) as usize
    }

    /// The slot for a position, unless it is there already.
    fn vacancy(&self, row: &[u64], hash: u64) -> Option<usize> {
        let (slots, mut place) = (&self.slots[..], self.home(hash));
        while slots[place] != 0 {
            if slots[place] >> 32 == hash >> 32 && self.rows(slots[place] as u32 as usize - 1, 1) == row {
                return None;
            }
            place = (place + 1) & (slots.len() - 1);
        }
        Some(place)
    }

    fn grow(&mut self) {
        let larger = vec![0; self.slots.len() * 2];
        for slot in std::mem::replace(&mut self.slots, larger).into_iter().filter(|&slot| slot != 0) {
            let mut place = self.home(slot);
            while self.slots[place] != 0 {
                place = (place + 1) & (self.slots.len() - 1);
            }
            self.slots[place] = slot;
        }
    }
}
