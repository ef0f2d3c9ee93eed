//! Seeded random numbers that are the same on every system and in every release (SplitMix64).

#[derive(Clone, Debug)]
pub struct Random(u64);

impl Random {
    /// A stream that depends on each of `keys` and on their order.
    pub fn new(keys: &[u64]) -> Self {
        keys.iter().fold(Self(0), |mut random, key| Self(random.next() ^ key))
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    /// A whole number under `limit`, which must not be zero.
    pub fn below(&mut self, limit: usize) -> usize {
        (self.next() % limit as u64) as usize
    }

    /// A number from −`reach` to `reach`.
    pub fn spread(&mut self, reach: f32) -> f32 {
        const STEPS: usize = 1 << 24;
        (self.below(STEPS + 1) as f32 / STEPS as f32 * 2.0 - 1.0) * reach
    }
}
