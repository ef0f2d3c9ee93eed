//! Puts a spawn or an objective on an area. Only positions decide, never ids or the file's order.

use super::regions::by_position;
use super::{Area, AreaIndex, Mesh};
use crate::geometry::Vec3;

// Distances, in units.
/// The game's planner seeks a goal's area within this.
pub const GOAL_REACH: f32 = 200.0;
/// A bot can take itself to be in an area from this far beside or below it.
pub const SENSED_BESIDE: f32 = 50.0;
/// The same from above it.
pub const SENSED_FROM_ABOVE: f32 = 120.0;
/// An area further over a point than this is on the next storey.
const HEADROOM: f32 = 36.0;

impl Mesh {
    /// The area of a spawn or an objective: the nearest within the planner's reach or, for one that
    /// hangs high in the air, the area that it would fall on.
    pub fn area_of(&self, point: Vec3) -> Option<AreaIndex> {
        self.area_within(point, GOAL_REACH).or_else(|| {
            let below = self.areas_near(point, 0.0).filter(|area| area.height_at(point) <= point.z);
            nearest(below, point)
        })
    }

    /// The nearest area within `reach` of a point. One on the storey above is a last resort.
    pub fn area_within(&self, point: Vec3, reach: f32) -> Option<AreaIndex> {
        nearest(self.areas_near(point, reach).filter(|area| distance(area, point) <= reach), point)
    }
}

fn distance(area: &Area, point: Vec3) -> f32 {
    area.nearest(point).distance(point)
}

fn nearest<'a>(areas: impl Iterator<Item = &'a Area>, point: Vec3) -> Option<AreaIndex> {
    let is_overhead = |area: &Area| area.height_at(point) > point.z + HEADROOM;
    let best = areas.min_by(|a, b| {
        (is_overhead(a).cmp(&is_overhead(b)))
            .then(distance(a, point).total_cmp(&distance(b, point)))
            .then(by_position(a.centre(), b.centre()))
            .then(by_position(a.north_west, b.north_west))
    });
    best.map(|area| area.index)
}
