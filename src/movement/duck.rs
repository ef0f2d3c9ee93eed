//! Ducking and standing up.

use super::{Build, Buttons, Move, Stance};
use crate::geometry::{Flat, Limited};
use crate::world::{Filter, Patch};

// Times, in milliseconds.
const TICK_MS: f32 = 15.0;
const DUCKING_MS: f32 = 400.0;
const RISING_MS: f32 = 200.0;
const CLOCK_LIMIT_MS: f32 = 1000.0;
/// How many whole units a newly ducked hull may be lifted to get it out of a solid.
const MOST_RESCUE_LIFT: u8 = 36;

#[derive(Clone, Debug)]
pub(super) struct Duck {
    /// Which hull the player has. It changes only at the end of a transition.
    pub stance: Stance,
    pub eye_height: f32,
    in_transition: bool,
    clock_ms: f32,
}

impl Duck {
    pub fn settled(build: &Build, stance: Stance) -> Self {
        Self { stance, eye_height: build.eye_height(stance), in_transition: false, clock_ms: 0.0 }
    }

    pub fn advance_clock(&mut self) {
        self.clock_ms = (self.clock_ms + TICK_MS).at_most(CLOCK_LIMIT_MS);
    }

    pub fn is_upright(&self) -> bool {
        self.stance == Stance::Standing && !self.in_transition
    }

    pub fn is_rising(&self) -> bool {
        self.stance == Stance::Ducked && self.in_transition
    }

    /// Eases the eye to `share` of the way down.
    fn lower_eye(&mut self, build: &Build, share: f32) {
        let eased = share * share * (3.0 - 2.0 * share);
        self.eye_height = build.eye_height(Stance::Ducked) * eased
            + build.eye_height(Stance::Standing) * (1.0 - eased);
    }
}

impl Move<'_> {
    pub(super) fn duck(&mut self) {
        if self.holds(Buttons::DUCK) {
            self.go_down();
        } else if !self.player.duck.is_upright() {
            self.come_up();
        }
    }

    fn go_down(&mut self) {
        let player = &mut *self.player;
        let duck = &mut player.duck;
        if self.fresh.contains(Buttons::DUCK) && duck.stance == Stance::Standing {
            (duck.in_transition, duck.clock_ms) = (true, 0.0);
        }
        if !duck.in_transition {
            return;
        }
        if duck.clock_ms <= DUCKING_MS && player.on_ground && duck.stance == Stance::Standing {
            return duck.lower_eye(&player.build, duck.clock_ms / DUCKING_MS);
        }
        if !player.on_ground {
            player.feet.z += player.build.duck_lift;
        }
        self.settle(Stance::Ducked);
        let mut heights = (0..=MOST_RESCUE_LIFT).map(|lift| self.player.feet.raised(lift.into()));
        if let Some(free) = heights.find(|&feet| self.fits(feet)) {
            self.player.feet = free;
        }
        self.categorise();
    }

    fn come_up(&mut self) {
        let player = &mut *self.player;
        let duck = &mut player.duck;
        if self.released.contains(Buttons::DUCK) {
            duck.clock_ms = match duck.stance {
                Stance::Ducked => 0.0,
                Stance::Standing => RISING_MS * (1.0 - duck.clock_ms / DUCKING_MS).max(0.0),
            };
        }
        let drop = if player.on_ground { 0.0 } else { player.build.unduck_drop };
        let (hull, upright_feet) = (player.build.hull(Stance::Standing), player.feet.raised(-drop));
        if !self.tracer.sweep(hull, player.feet, upright_feet, Filter::PLAYER).is_clear() {
            self.settle(Stance::Ducked);
        } else if player.on_ground && duck.clock_ms < RISING_MS {
            duck.in_transition = true;
            duck.lower_eye(&player.build, 1.0 - duck.clock_ms / RISING_MS);
        } else {
            player.feet = upright_feet;
            self.settle(Stance::Standing);
            self.categorise();
        }
    }

    fn settle(&mut self, stance: Stance) {
        let player = &mut *self.player;
        if stance != player.stance() {
            (player.hull, player.patch) = (player.build.hull(stance), Patch::NONE);
        }
        player.duck = Duck::settled(&player.build, stance);
    }
}
