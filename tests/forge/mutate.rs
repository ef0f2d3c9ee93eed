//! Seeded damage to files.

use std::ops::Range;

/// Values that break readers: the ends of each width, NaN, infinity and the largest float.
const HARMFUL: [u32; 9] =
    [0, 1, 0xFFFF, 0x7FFF_FFFF, 0x8000_0000, 0xFFFF_FFFF, 0x7FC0_0000, 0x7F80_0000, 0x7F7F_FFFF];

/// The same numbers on every system (SplitMix64).
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ (mixed >> 31)) % limit as u64) as usize
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.below(1025) as f32 / 1024.0
    }

    /// A copy with a few changes that start within `region`, or one that is cut short there.
    pub fn mutate(&mut self, original: &[u8], region: Range<usize>) -> Vec<u8> {
        let mut bytes = original.to_vec();
        for _ in 0..=self.below(3) {
            let at = region.start + self.below(region.len());
            let mut overwrite = |at: usize, new: &[u8]| {
                bytes[at..].iter_mut().zip(new).for_each(|(old, new)| *old = *new);
            };
            match self.below(20) {
                0 => return original[..at].to_vec(),
                1..6 => overwrite(at, &[original[at] ^ 1 << self.below(8)]),
                6..9 => overwrite(at, &[self.below(256) as u8]),
                9..11 => {
                    let elsewhere = &original[self.below(original.len())..];
                    overwrite(at, &elsewhere[..elsewhere.len().min(16)]);
                }
                11..14 => overwrite(at, &HARMFUL[self.below(HARMFUL.len())].to_le_bytes()),
                _ => {
                    let field = at - (at - region.start) % 4;
                    overwrite(field, &HARMFUL[self.below(HARMFUL.len())].to_le_bytes());
                }
            }
        }
        bytes
    }
}
