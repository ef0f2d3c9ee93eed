//! Open, level floor, on which the answers to a walker's sweeps are known without making them.

use glam::Vec3A;

use super::clip::SKIN;
use super::nearby::Surroundings;
use super::tracer::ROUNDING_MARGIN;
use super::{Filter, Hull, SolidId, Traits, World};
use crate::geometry::Vec3;

// Distances, in units.
/// How far above the hull a patch is free.
const HEADROOM: f32 = 2.0;
/// The feet must be this near to where a sweep onto the floor would leave them.
const SETTLED: f32 = 1.0 / 256.0;
/// Beyond this from the origin, coordinates are too coarse for the margins here.
const FINE_COORDINATES: f32 = 16384.0;
/// Obstacles are kept this far off: more than a sweep's own margin, and less than its skin.
const BERTH: f32 = ROUNDING_MARGIN * 1.5;

/// A rectangle of places for the feet, all at one height. At each of them the hull rests on a level
/// floor, and touches nothing when it moves to another or rises by 2 units.
#[derive(Clone, Copy, Debug)]
pub struct Patch {
    min: Vec3A,
    max: Vec3A,
}

impl Patch {
    pub const NONE: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    #[inline(always)]
    pub fn holds(&self, feet: Vec3) -> bool {
        let feet = Vec3A::from(feet);
        (self.min.cmple(feet) & feet.cmple(self.max)).all()
    }

    /// Whether a sweep from one point to another is known to meet nothing.
    #[inline(always)]
    pub fn spans(&self, from: Vec3, to: Vec3) -> bool {
        self.holds(from) && self.holds(to)
    }

    pub(super) fn find(
        world: &World,
        surroundings: &mut Surroundings,
        hull: Hull,
        feet: Vec3A,
        floor: SolidId,
        filter: Filter,
    ) -> Self {
        let floor = world.solid(floor);
        let (low, high) = (hull.centre - hull.half, hull.centre + hull.half);
        let is_settled = (feet.z + low.z - floor.max.z - SKIN).abs() <= SETTLED;
        let is_lasting = !floor.traits.contains(Traits::BREAKABLE);
        let is_fine = feet.abs().max_element() < FINE_COORDINATES;
        if !(floor.is_its_bounds() && is_settled && is_lasting && is_fine) {
            return Self::NONE;
        }
        let (below, above) = (low - BERTH, high + BERTH + Vec3A::Z * HEADROOM);
        let list = surroundings.round(world, feet + below - SKIN, feet + above);
        let mut patch = Self {
            min: (floor.min - high + SKIN).max(list.min - below).with_z(feet.z),
            max: (floor.max - low - SKIN).min(list.max - above).with_z(feet.z),
        };
        let (min, max) = ((patch.min + below).with_z(floor.max.z - SKIN), patch.max + above);
        list.each_touching(min, max, |_, solid| {
            // What is no higher than the floor is never hit first, unless it is a triangle.
            let is_buried = solid.max.z <= floor.max.z && !solid.traits.contains(Traits::SURFACE);
            if !is_buried && solid.passes(filter) {
                patch.leave_out(solid.min - above, solid.max - below, feet);
            }
            true
        });
        patch
    }

    /// Cuts off the side on which the feet are furthest from a rectangle. If they are inside it,
    /// they end up outside the patch.
    fn leave_out(&mut self, min: Vec3A, max: Vec3A, feet: Vec3A) {
        let is_apart = |axis: usize| max[axis] <= self.min[axis] || min[axis] >= self.max[axis];
        if is_apart(0) || is_apart(1) {
            return;
        }
        let (before, beyond) = (min - feet, feet - max);
        let gaps = before.max(beyond);
        let axis = usize::from(gaps.y > gaps.x);
        if before[axis] > beyond[axis] {
            self.max[axis] = min[axis];
        } else {
            self.min[axis] = max[axis];
        }
    }
}
