//! The random numbers of a search. They are our own, so that a seed never changes what it gives.

/// The SplitMix64 generator.
pub struct Random(u64);

impl Random {
    /// One of a seed's independent streams.
    pub fn new(seed: u64, stream: u64) -> Random {
        Random(Random(Random(seed).bits() ^ stream).bits())
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.bits()) * u128::from(bound)) >> 64) as u64
    }

    /// Both ends included. They are less than 2^64 apart.
    pub fn between(&mut self, low: i128, high: i128) -> i128 {
        low + ((u128::from(self.bits()) * (high - low + 1) as u128) >> 64) as i128
    }

    pub fn one_in(&mut self, odds: u64) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u64) as usize]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u64 + 1) as usize);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_the_published_splitmix64_sequence() {
        let mut random = Random(0);
        assert_eq!([random.bits(), random.bits()], [0xE220_A839_7B1D_CDAF, 0x6E78_9E6A_A1B9_65F4]);
    }

    #[test]
    fn ranges_include_both_ends() {
        let mut random = Random::new(1, 2);
        let drawn: std::collections::BTreeSet<i128> = (0..100).map(|_| random.between(-1, 2)).collect();
        assert!(drawn.into_iter().eq(-1..=2));
        assert!((0..=u64::MAX.into()).contains(&random.between(0, u64::MAX.into())));
    }
}
