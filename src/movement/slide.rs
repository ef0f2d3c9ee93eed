//! Sliding along what the hull hits, and stepping up onto it.

use super::{Bump, Move, STEP_HEIGHT, TICK};
use crate::geometry::{Flat, Vec3, cross, unit};
use crate::world::{Filter, SKIN, Sweep};

const MOST_SWEEPS: usize = 4;
/// How far a step lifts the hull, in units: just enough to clear a full step.
const STEP_LIFT: f32 = STEP_HEIGHT + SKIN;

impl Move<'_> {
    /// Sweeps the hull along its velocity for a whole tick.
    pub(super) fn sweep_one_tick(&self) -> Sweep {
        self.sweep(self.player.feet, self.player.feet + self.player.velocity * TICK)
    }

    pub(super) fn slide(&mut self) {
        let sweep = self.sweep_one_tick();
        if sweep.hit() || sweep.grazed || self.player.velocity == Vec3::ZERO {
            self.slide_from(sweep);
        } else {
            self.player.feet = sweep.end;
        }
    }

    /// Spends the tick moving, turning along each surface. `sweep` is from `sweep_one_tick`.
    fn slide_from(&mut self, mut sweep: Sweep) {
        let setting_out = self.player.velocity;
        let airborne = !self.player.on_ground && self.player.ladder.is_none();
        let mut reference = setting_out;
        let mut touching = [Vec3::ZERO; MOST_SWEEPS];
        let (mut touched, mut time_left, mut advanced) = (0, TICK, false);
        for attempt in 0..MOST_SWEEPS {
            let (feet, velocity) = (self.player.feet, self.player.velocity);
            if velocity == Vec3::ZERO {
                break;
            }
            if attempt > 0 {
                let onward = feet + velocity * time_left;
                let is_open = self.player.patch.spans(feet, onward);
                sweep = if is_open { Sweep::unhindered(onward) } else { self.sweep(feet, onward) };
            }
            self.note_bump(&sweep);
            if sweep.all_solid || (!sweep.hit() && self.ends_in_a_surface(&sweep)) {
                self.player.velocity = Vec3::ZERO;
                break;
            }
            if sweep.fraction > 0.0 {
                (self.player.feet, reference, touched, advanced) = (sweep.end, velocity, 0, true);
            }
            if !sweep.hit() {
                break;
            }
            time_left -= time_left * sweep.fraction;
            touching[touched] = sweep.normal;
            touched += 1;
            self.player.velocity = if touched == 1 && airborne {
                reference = clip(reference, sweep.normal);
                reference
            } else {
                let turned = along_all(reference, &touching[..touched]);
                if turned.dot(setting_out) > 0.0 { turned } else { Vec3::ZERO }
            };
        }
        if !advanced {
            self.player.velocity = Vec3::ZERO;
        }
    }

    /// A completed sweep cannot end in a brush, but it can enter a displacement from behind.
    fn ends_in_a_surface(&self, sweep: &Sweep) -> bool {
        sweep.grazed && !self.fits(sweep.end)
    }

    fn note_bump(&mut self, sweep: &Sweep) {
        if self.player.bump.is_none() && sweep.hit() && !sweep.hit_floor() {
            self.player.bump = sweep.solid.map(|solid| Bump { solid, normal: sweep.normal });
        }
    }

    /// Slides at this height and one step higher, and keeps whichever gets further.
    pub(super) fn step_or_slide(&mut self, blocked: Sweep) {
        let (start, velocity) = (self.player.feet, self.player.velocity);
        self.slide_from(blocked);
        // With nothing to come down on, the higher slide would be thrown away.
        let (hull, reach) = (self.player.hull, velocity.length() * TICK);
        if velocity.z == 0.0
            && !blocked.start_solid
            && self.tracer.has_only_walls(hull, start, reach, STEP_LIFT, Filter::PLAYER)
        {
            return;
        }
        let (low_feet, low_velocity) = (self.player.feet, self.player.velocity);
        let low_bump = self.player.bump.take();

        (self.player.feet, self.player.velocity) = (start, velocity);
        self.go_along(self.lift(STEP_LIFT));
        self.slide();
        let landing = self.sweep(self.player.feet, self.player.feet.raised(-STEP_LIFT));
        self.go_along(landing);

        let gained = |end: Vec3| (end - start).flat().length_squared();
        if !landing.hit_floor() || gained(low_feet) > gained(self.player.feet) {
            (self.player.feet, self.player.velocity) = (low_feet, low_velocity);
            self.player.bump = low_bump;
        } else {
            self.player.velocity.z = low_velocity.z;
        }
    }

    fn go_along(&mut self, sweep: Sweep) {
        if !sweep.start_solid {
            self.player.feet = sweep.end;
        }
    }
}

/// A velocity without its part into a plane. Rounding can leave a trace of it, which goes too.
fn clip(velocity: Vec3, normal: Vec3) -> Vec3 {
    let along = velocity - normal * velocity.dot(normal);
    along - normal * along.dot(normal).min(0.0)
}

/// A velocity turned so that it enters none of the planes.
#[inline(always)]
fn along_all(velocity: Vec3, normals: &[Vec3]) -> Vec3 {
    if let [only] = *normals {
        return clip(velocity, only);
    }
    for (index, &normal) in normals.iter().enumerate() {
        let turned = clip(velocity, normal);
        if normals.iter().enumerate().all(|(i, other)| i == index || turned.dot(*other) >= 0.0) {
            return turned;
        }
    }
    match *normals {
        [first, second] => {
            let crease = unit(cross(first, second));
            crease * crease.dot(velocity)
        }
        _ => Vec3::ZERO,
    }
}
