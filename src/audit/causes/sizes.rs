//! How large a class is and how far it jumps, under one rule set.

use crate::bot::Probes;
use crate::movement::{Class, GRAVITY, HULL_WIDTH, Stance, TICK};

/// What gravity has taken from an upright jump before it starts, in units a second.
const HALF_A_TICK_OF_GRAVITY: f32 = GRAVITY * TICK / 2.0;

/// Sizes are in units, and speeds in units a second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sizes {
    pub class: Class,
    pub standing: f32,
    pub ducked: f32,
    jump_speed: f32,
    duck_lift: f32,
    run_speed: f32,
}

impl Sizes {
    pub fn of(probes: &Probes) -> Self {
        let (class, build) = (probes.class, probes.build);
        let walk_speed = build.base_speed * probes.beliefs.weapon_scale;
        Self {
            class,
            standing: probes.height(Stance::Standing),
            ducked: probes.height(Stance::Ducked),
            jump_speed: build.jump_speed - HALF_A_TICK_OF_GRAVITY,
            duck_lift: build.duck_lift,
            run_speed: (walk_speed * build.sprint_factor.unwrap_or(1.0))
                .min(probes.beliefs.run_speed),
        }
    }

    pub fn height(self, stance: Stance) -> f32 {
        if stance == Stance::Standing { self.standing } else { self.ducked }
    }

    /// The highest ledge that it mounts by jumping and then ducking in the air.
    pub fn jump_height(self) -> f32 {
        self.jump_speed * self.jump_speed / (2.0 * GRAVITY) + self.duck_lift
    }

    /// The widest gap that it clears at a run, from the very edge, to a floor that is `rise` higher.
    pub fn jump_length(self, rise: f32) -> f32 {
        let falling = (2.0 * (self.jump_height() - rise).max(0.0) / GRAVITY).sqrt();
        self.run_speed * (self.jump_speed / GRAVITY + falling) + HULL_WIDTH
    }
}
