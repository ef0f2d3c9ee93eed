//! A bot's time, in whole ticks since it set out.

use crate::movement::TICK;

/// The game's clock, given as the ticks that it has counted when a bot sets out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock(pub u32);

impl Clock {
    /// A trial begins 100 s into a map. Any time would do, but the clock rounds differently at each.
    pub const OF_A_TRIAL: Self = Self(6667);

    /// What it shows, in seconds, with the game's rounding.
    pub fn at(self, now: Tick) -> f32 {
        (i64::from(self.0) + i64::from(now.0)) as f32 * TICK
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tick(i32);

impl Tick {
    pub const ZERO: Self = Self(0);
    pub const LONG_AGO: Self = Self(-1_000_000);

    pub fn get(self) -> u32 {
        self.0.max(0) as u32
    }

    pub fn plus(self, ticks: u32) -> Self {
        Self(self.0 + ticks as i32)
    }

    pub fn previous(self) -> Self {
        Self(self.0 - 1)
    }

    pub fn seconds_since(self, earlier: Self) -> f32 {
        (self.0 - earlier.0) as f32 * TICK
    }

    /// The deadline that passes once more than `seconds` have gone by.
    pub fn after(self, seconds: f32) -> Deadline {
        Deadline(self.0.saturating_add((seconds / TICK + 1e-3) as i32))
    }
}

/// The last tick on which a timer still runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deadline(i32);

impl Deadline {
    pub const PAST: Self = Self(i32::MIN);

    pub fn has_passed(self, now: Tick) -> bool {
        now.0 > self.0
    }
}

impl Default for Deadline {
    fn default() -> Self {
        Self::PAST
    }
}
