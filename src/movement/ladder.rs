//! Catching a ladder, and the velocity on one.

use super::{Amounts, Buttons, Move};
use crate::geometry::{Flat, Vec3, cross, unit};
use crate::world::Contents;

/// How near a ladder must be to be caught, in units.
const REACH: f32 = 2.0;
// Speeds, in units a second.
const CLIMB_SPEED: f32 = 200.0;
const JUMP_OFF_SPEED: f32 = 270.0;

impl Move<'_> {
    /// Attaches the player to a ladder that they are on or moving at, or else detaches them.
    pub(super) fn seek_ladder(&mut self) {
        self.player.ladder = self.ladder_ahead();
        let Some(normal) = self.player.ladder else { return };
        if self.holds(Buttons::JUMP) {
            (self.player.ladder, self.player.velocity) = (None, normal * JUMP_OFF_SPEED);
        } else {
            self.player.velocity = self.climbing_velocity(normal);
        }
    }

    fn ladder_ahead(&mut self) -> Option<Vec3> {
        let feet = self.player.feet;
        if !self.player.ladderless.contains(feet) {
            self.player.ladderless = self.clear_of(Contents::LADDER);
        }
        if self.player.ladderless.contains(feet) {
            return None;
        }
        let Amounts { forward, side, .. } = self.amounts;
        let direction = match self.player.ladder {
            Some(normal) => -normal,
            None if forward == 0.0 && side == 0.0 => return None,
            None => unit(self.view.forward() * forward + self.view.right() * side),
        };
        let sweep = self.sweep(feet, feet + direction * REACH);
        let contents = self.tracer.world().solid(sweep.solid?).contents;
        (sweep.hit() && contents.contains(Contents::LADDER)).then_some(sweep.normal)
    }

    /// The part of the player's intent that points into the face is turned up it.
    fn climbing_velocity(&self, normal: Vec3) -> Vec3 {
        let (view, buttons, up) = (self.view, self.buttons, self.amounts.up);
        let intent = if up == 0.0 {
            view.forward() * (CLIMB_SPEED * buttons.axis(Buttons::FORWARD, Buttons::BACK))
                + view.right() * (CLIMB_SPEED * buttons.axis(Buttons::RIGHT, Buttons::LEFT))
        } else {
            normal * (-CLIMB_SPEED * up.signum())
        };
        let outward = intent.dot(normal);
        let up_the_face = cross(normal, unit(cross(Vec3::Z, normal)));
        let velocity = intent - normal * outward - up_the_face * outward;
        if outward > 0.0 && self.is_at_the_foot() {
            velocity + normal * CLIMB_SPEED
        } else {
            velocity
        }
    }

    fn is_at_the_foot(&self) -> bool {
        self.player.on_ground
            || self.tracer.contents_at(self.player.feet.raised(-1.0)) == Contents::SOLID
    }
}
