//! Open, level floor, on which the answers to a walker's sweeps are known without making them.

use super::clip::{self, SKIN};
use super::nearby::Surroundings;
use super::tracer::ROUNDING_MARGIN;
use super::{Filter, Hull, Solid, SolidId, Traits, World};
use crate::geometry::{Bounds, Vec3, X_AND_Y};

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
pub struct Patch(Bounds);

impl Patch {
    pub const NONE: Self = Self(Bounds::EMPTY);

    #[inline(always)]
    pub fn holds(&self, feet: Vec3) -> bool {
        self.0.contains(feet)
    }

    /// Whether a sweep from one point to another is known to meet nothing.
    #[inline(always)]
    pub fn spans(&self, from: Vec3, to: Vec3) -> bool {
        self.0.encloses(Bounds::between(from, to))
    }

    pub(super) fn find(
        world: &World,
        surroundings: &mut Surroundings,
        hull: Hull,
        feet: Vec3,
        floor: SolidId,
        filter: Filter,
    ) -> Self {
        let floor = world.solid(floor);
        let (low, high) = (hull.centre - hull.half, hull.centre + hull.half);
        let is_settled = (feet.z + low.z - floor.bounds.max.z - SKIN).abs() <= SETTLED;
        let is_lasting = !floor.traits.contains(Traits::BREAKABLE);
        let is_fine = feet.abs().max_element() < FINE_COORDINATES;
        if !(floor.traits.contains(Traits::UPRIGHT) && is_settled && is_lasting && is_fine) {
            return Self::NONE;
        }
        let (below, above) = (low - BERTH, high + BERTH + Vec3::Z * HEADROOM);
        let list =
            surroundings.round(world, Bounds { min: feet + below - SKIN, max: feet + above });
        let mut patch = Self(Bounds {
            min: (floor.bounds.min - high + SKIN).max(list.region.min - below).with_z(feet.z),
            max: (floor.bounds.max - low - SKIN).min(list.region.max - above).with_z(feet.z),
        });
        let (centre, planes) = (feet + hull.centre, |solid: &Solid| &world.planes[solid.blocks()]);
        let mut is_over_floor = true;
        clip::each_upright_gap(planes(floor), centre, hull.half, |normal, gap| {
            is_over_floor &= gap <= -SKIN;
            patch.keep_within(-normal, -gap - SKIN, feet);
        });
        if !(is_over_floor && patch.holds(feet)) {
            return Self::NONE;
        }
        let (min, max) =
            ((patch.0.min + below).with_z(floor.bounds.max.z - SKIN), patch.0.max + above);
        let is_open = list.all_touching(Bounds { min, max }, |_, solid| {
            // What is no higher than the floor is never hit first, unless it is a triangle.
            let is_surface = solid.traits.contains(Traits::SURFACE);
            if (solid.bounds.max.z <= floor.bounds.max.z && !is_surface) || !solid.passes(filter) {
                return true;
            }
            let (min, max) = (solid.bounds.min - above, solid.bounds.max - below);
            if (feet.cmple(min) | feet.cmpge(max)).bitmask() & X_AND_Y != 0 {
                patch.leave_out(min, max, feet);
                return true;
            }
            // The hull is within its bounds, but may be in front of a wall that runs across them.
            let mut furthest = (Vec3::ZERO, 0.0);
            clip::each_upright_gap(planes(solid), centre, hull.half, |normal, gap| {
                furthest = if gap > furthest.1 { (normal, gap) } else { furthest };
            });
            let (normal, gap) = furthest;
            patch.keep_within(normal, gap - BERTH, feet);
            gap > 0.0 && !is_surface
        });
        if is_open { patch } else { Self::NONE }
    }

    /// Shrinks until none of it lies more than `slack` behind the feet, against a level direction.
    #[inline(always)]
    fn keep_within(&mut self, direction: Vec3, slack: f32, feet: Vec3) {
        let reach = slack.max(0.0) / (direction.x.abs() + direction.y.abs());
        self.0.min =
            Vec3::select(direction.cmpgt(Vec3::ZERO), self.0.min.max(feet - reach), self.0.min);
        self.0.max =
            Vec3::select(direction.cmplt(Vec3::ZERO), self.0.max.min(feet + reach), self.0.max);
    }

    /// Cuts off the side on which the feet are furthest from a rectangle that they are outside.
    fn leave_out(&mut self, min: Vec3, max: Vec3, feet: Vec3) {
        let is_apart = |axis: usize| max[axis] <= self.0.min[axis] || min[axis] >= self.0.max[axis];
        if is_apart(0) || is_apart(1) {
            return;
        }
        let (before, beyond) = (min - feet, feet - max);
        let gaps = before.max(beyond);
        let axis = usize::from(gaps.y > gaps.x);
        if before[axis] > beyond[axis] {
            self.0.max[axis] = min[axis];
        } else {
            self.0.min[axis] = max[axis];
        }
    }
}
