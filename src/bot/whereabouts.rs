//! Which area a bot believes that it is in.

use std::cmp::Ordering;

use super::probes::SIGHT;
use super::{Planner, Probes};
use crate::geometry::{Flat, Vec3};
use crate::mesh::{Area, AreaIndex};
use crate::movement::STEP_HEIGHT;
use crate::world::Hull;

// Distances, in units.
const REFRESH_DISTANCE: f32 = 4.0;
const DEEPEST_BELOW: f32 = 120.0;
const FURTHEST_BESIDE: f32 = 50.0;
const FURTHEST_FROM_GOAL: f32 = 200.0;

pub(super) struct Whereabouts {
    pub area: AreaIndex,
    refreshed_at: Vec3,
}

impl Whereabouts {
    pub fn new(area: AreaIndex, feet: Vec3) -> Self {
        Self { area, refreshed_at: feet }
    }

    pub fn update(&mut self, probes: &Probes, planner: Option<&Planner>, feet: Vec3) {
        if feet.distance_squared(self.refreshed_at) <= REFRESH_DISTANCE * REFRESH_DISTANCE {
            return;
        }
        self.refreshed_at = feet;
        let area = &probes.terrain.mesh[self.area];
        if area.covers(feet) && (area.height_at(feet) - feet.z).abs() <= STEP_HEIGHT {
            return;
        }
        self.area = Locator::new(probes, planner).area_at(feet).unwrap_or(self.area);
    }
}

/// Finds the area of a point as the game does.
pub struct Locator<'a> {
    probes: &'a Probes<'a>,
    /// Its blocked areas are passed over. In a trial no area is blocked.
    planner: Option<&'a Planner<'a>>,
}

impl<'a> Locator<'a> {
    pub fn new(probes: &'a Probes<'a>, planner: Option<&'a Planner<'a>>) -> Self {
        Self { probes, planner }
    }

    /// The area under a point or, failing that, the nearest one in sight.
    pub fn area_at(&self, feet: Vec3) -> Option<AreaIndex> {
        let beside = || self.nearest_in_sight(feet, FURTHEST_BESIDE, ranking);
        self.area_under(feet).or_else(beside).map(|area| area.index)
    }

    /// Where a search for a goal ends. Of areas that are as near, it is the first in the file.
    pub fn goal_area(&self, goal: Vec3) -> Option<AreaIndex> {
        let order = |a: &Ranked, b: &Ranked| a.0.total_cmp(&b.0).then(a.1.index.cmp(&b.1.index));
        self.nearest_in_sight(goal, FURTHEST_FROM_GOAL, order).map(|area| area.index)
    }

    /// The nearest area, in sight or not.
    pub(super) fn nearest_area(&self, point: Vec3) -> Option<AreaIndex> {
        let areas = self.by_distance(point, FURTHEST_FROM_GOAL);
        areas.filter(|(_, area)| self.is_open(area)).min_by(ranking).map(|(_, area)| area.index)
    }

    fn is_open(&self, area: &Area) -> bool {
        self.planner.is_none_or(|planner| !planner.is_blocked(area.index, self.probes.tracer))
    }

    fn area_under(&self, feet: Vec3) -> Option<&'a Area> {
        let (height, area) = (self.probes.terrain.mesh.areas_near(feet, 0.0))
            .map(|area| (area.height_at(feet), area))
            .filter(|(height, _)| (feet.z - DEEPEST_BELOW..=feet.z + STEP_HEIGHT).contains(height))
            .filter(|(_, area)| self.is_open(area))
            .max_by(ranking)?;
        let is_hidden = height < feet.z - STEP_HEIGHT && {
            let ray = self.probes.tracer.sweep(Hull::RAY, feet, feet.with_z(height), SIGHT);
            (ray.end.z - height).abs() > STEP_HEIGHT
        };
        (!is_hidden).then_some(area)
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
    ) -> Option<&'a Area> {
        let mut near: Vec<Ranked> = self.by_distance(feet, reach).collect();
        near.sort_by(order);
        let mut areas = near.into_iter().map(|(_, area)| area);
        let nearest =
            areas.find(|area| self.is_open(area) && self.can_see(feet, area.nearest(feet)));
        nearest.filter(|_| self.probes.ground_height(feet).is_some())
    }

    fn can_see(&self, feet: Vec3, point: Vec3) -> bool {
        let is_open = |from, to| !self.probes.tracer.sweep(Hull::RAY, from, to, SIGHT).hit();
        is_open(feet, point.with_z(feet.z + STEP_HEIGHT))
            && ((point.z - feet.z).abs() <= STEP_HEIGHT
                || is_open(point.raised(STEP_HEIGHT), point.with_z(feet.z)))
    }
}

impl Probes<'_> {
    /// The area under a point or the nearest one in sight, blocked or not.
    pub fn area_at(&self, feet: Vec3) -> Option<AreaIndex> {
        Locator::new(self, None).area_at(feet)
    }
}

/// An area with a measure of it.
type Ranked<'a> = (f32, &'a Area);

/// Orders areas by a measure, and ties by place, so that renumbering a mesh changes nothing.
fn ranking(a: &Ranked, b: &Ranked) -> Ordering {
    let place = |area: &Area| [area.north_west.to_array(), area.south_east.to_array()];
    a.0.total_cmp(&b.0).then_with(|| place(a.1).partial_cmp(&place(b.1)).unwrap_or(Ordering::Equal))
}
