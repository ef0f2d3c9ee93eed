//! Which area a bot believes that it is in.

use std::cmp::Ordering;

use super::probes::SIGHT;
use super::{Bot, Planner, Probes};
use crate::geometry::{Flat, Vec3};
use crate::mesh::{Area, AreaIndex, GOAL_REACH, SENSED_BESIDE, SENSED_FROM_ABOVE};
use crate::movement::STEP_HEIGHT;
use crate::world::Hull;

/// A bot looks for its area again once it has moved this far, in units.
const REFRESH_DISTANCE: f32 = 4.0;

#[derive(Clone, Copy)]
pub(super) struct Whereabouts {
    pub area: AreaIndex,
    refreshed_at: Vec3,
}

impl Whereabouts {
    pub fn new(area: AreaIndex, feet: Vec3) -> Self {
        Self { area, refreshed_at: feet }
    }
}

impl Bot<'_> {
    #[inline(always)]
    pub(super) fn refresh_area(&mut self) {
        let (feet, Whereabouts { area, refreshed_at }) = (self.feet(), self.whereabouts);
        if feet.distance_squared(refreshed_at) <= REFRESH_DISTANCE * REFRESH_DISTANCE {
            return;
        }
        self.whereabouts.refreshed_at = feet;
        let area = &self.probes.terrain.mesh[area];
        if !area.covers(feet) || (area.height_at(feet) - feet.z).abs() > STEP_HEIGHT {
            self.whereabouts.area = self.area_finder().area_after(area.index, feet);
        }
    }
}

/// Finds the area of a point as the game does.
pub struct AreaFinder<'a> {
    probes: &'a Probes<'a>,
    /// Its blocked areas are passed over. In a trial no area is blocked.
    planner: Option<&'a Planner<'a>>,
}

impl<'a> AreaFinder<'a> {
    pub fn new(probes: &'a Probes<'a>, planner: Option<&'a Planner<'a>>) -> Self {
        Self { probes, planner }
    }

    /// The area under a point or, failing that, the nearest one in sight.
    pub fn area_at(&self, feet: Vec3) -> Option<AreaIndex> {
        let beside = || self.area_beside(feet).filter(|_| self.has_ground(feet));
        self.area_under(feet).or_else(beside)
    }

    /// The same, or else the area that the bot was in. That saves seeking ground to no purpose.
    #[inline(never)]
    fn area_after(&self, last: AreaIndex, feet: Vec3) -> AreaIndex {
        let beside =
            || self.area_beside(feet).filter(|&area| area != last && self.has_ground(feet));
        self.area_under(feet).or_else(beside).unwrap_or(last)
    }

    /// Where a search for a goal ends. Of areas that are as near, it is the first in the file.
    pub fn goal_area(&self, goal: Vec3) -> Option<AreaIndex> {
        let order = |a: &Ranked, b: &Ranked| a.0.total_cmp(&b.0).then(a.1.index.cmp(&b.1.index));
        self.nearest_in_sight(goal, GOAL_REACH, order).filter(|_| self.has_ground(goal))
    }

    /// The nearest area, in sight or not.
    pub(super) fn nearest_area(&self, point: Vec3) -> Option<AreaIndex> {
        let areas = self.by_distance(point, GOAL_REACH);
        areas.filter(|(_, area)| self.is_open(area)).min_by(ranking).map(|(_, area)| area.index)
    }

    fn is_open(&self, area: &Area) -> bool {
        self.planner.is_none_or(|planner| !planner.is_blocked(area.index, self.probes.tracer))
    }

    fn area_under(&self, feet: Vec3) -> Option<AreaIndex> {
        let (height, area) = (self.probes.terrain.mesh.areas_near(feet, 0.0))
            .map(|area| (area.height_at(feet), area))
            .filter(|(height, _)| {
                (feet.z - SENSED_FROM_ABOVE..=feet.z + STEP_HEIGHT).contains(height)
            })
            .filter(|(_, area)| self.is_open(area))
            .max_by(ranking)?;
        let is_hidden = height < feet.z - STEP_HEIGHT && {
            let ray = self.probes.tracer.sweep(Hull::RAY, feet, feet.with_z(height), SIGHT);
            (ray.end.z - height).abs() > STEP_HEIGHT
        };
        (!is_hidden).then_some(area.index)
    }

    fn area_beside(&self, feet: Vec3) -> Option<AreaIndex> {
        self.nearest_in_sight(feet, SENSED_BESIDE, ranking)
    }

    fn has_ground(&self, point: Vec3) -> bool {
        self.probes.ground_height(point).is_some()
    }

    /// The areas under `reach` from a point, each with the square of its distance.
    fn by_distance(&self, point: Vec3, reach: f32) -> impl Iterator<Item = Ranked<'a>> + use<'a> {
        (self.probes.terrain.mesh.areas_near(point, reach))
            .map(move |area| (area.nearest(point).distance_squared(point), area))
            .filter(move |&(distance, _)| distance < reach * reach)
    }

    fn nearest_in_sight(
        &self,
        feet: Vec3,
        reach: f32,
        order: impl Fn(&Ranked, &Ranked) -> Ordering,
    ) -> Option<AreaIndex> {
        let is_fit =
            |(_, area): &Ranked| self.is_open(area) && self.can_see(feet, area.nearest(feet));
        // The nearest is nearly always in sight, so the others are sorted only if it is not.
        let nearest = self.by_distance(feet, reach).min_by(&order)?;
        if is_fit(&nearest) {
            return Some(nearest.1.index);
        }
        let mut near: Vec<Ranked> = self.by_distance(feet, reach).collect();
        near.sort_by(order);
        near.into_iter().skip(1).find(is_fit).map(|(_, area)| area.index)
    }

    fn can_see(&self, feet: Vec3, point: Vec3) -> bool {
        let is_open = |from, to| !self.probes.tracer.sweep(Hull::RAY, from, to, SIGHT).hit();
        is_open(feet, point.with_z(feet.z + STEP_HEIGHT))
            && ((point.z - feet.z).abs() <= STEP_HEIGHT
                || is_open(point.raised(STEP_HEIGHT), point.with_z(feet.z)))
    }
}

/// An area with a measure of it.
type Ranked<'a> = (f32, &'a Area);

/// Orders areas by a measure, and ties by place, so that renumbering a mesh changes nothing.
fn ranking(a: &Ranked, b: &Ranked) -> Ordering {
    let place = |area: &Area| [area.north_west.to_array(), area.south_east.to_array()];
    a.0.total_cmp(&b.0).then_with(|| place(a.1).partial_cmp(&place(b.1)).unwrap_or(Ordering::Equal))
}
