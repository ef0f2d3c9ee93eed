//! Which area a bot believes that it is in.

use std::cmp::Ordering;

use super::Probes;
use super::probes::SIGHT;
use crate::geometry::{Flat, Vec3};
use crate::mesh::{Area, AreaIndex};
use crate::movement::STEP_HEIGHT;
use crate::world::Hull;

// Distances, in units.
const REFRESH_DISTANCE: f32 = 4.0;
const DEEPEST_BELOW: f32 = 120.0;
const FURTHEST_BESIDE: f32 = 50.0;

pub(super) struct Whereabouts {
    pub area: AreaIndex,
    refreshed_at: Vec3,
}

impl Whereabouts {
    pub fn new(area: AreaIndex, feet: Vec3) -> Self {
        Self { area, refreshed_at: feet }
    }

    pub fn update(&mut self, probes: &Probes, feet: Vec3) {
        if feet.distance_squared(self.refreshed_at) <= REFRESH_DISTANCE * REFRESH_DISTANCE {
            return;
        }
        self.refreshed_at = feet;
        let area = &probes.terrain.mesh[self.area];
        if area.covers(feet) && (area.height_at(feet) - feet.z).abs() <= STEP_HEIGHT {
            return;
        }
        self.area = probes.area_at(feet).unwrap_or(self.area);
    }
}

impl Probes<'_> {
    /// The area under a point or, failing that, the nearest one in sight.
    pub fn area_at(&self, feet: Vec3) -> Option<AreaIndex> {
        self.area_under(feet).or_else(|| self.area_beside(feet)).map(|area| area.index)
    }

    fn area_under(&self, feet: Vec3) -> Option<&Area> {
        let (height, area) = (self.terrain.mesh.areas_near(feet, 0.0))
            .map(|area| (area.height_at(feet), area))
            .filter(|(height, _)| (feet.z - DEEPEST_BELOW..=feet.z + STEP_HEIGHT).contains(height))
            .max_by(ranking)?;
        let is_hidden = height < feet.z - STEP_HEIGHT && {
            let ray = self.tracer.sweep(Hull::RAY, feet, feet.with_z(height), SIGHT);
            (ray.end.z - height).abs() > STEP_HEIGHT
        };
        (!is_hidden).then_some(area)
    }

    fn area_beside(&self, feet: Vec3) -> Option<&Area> {
        let mut best: Option<(f32, &Area)> = None;
        for area in self.terrain.mesh.areas_near(feet, FURTHEST_BESIDE) {
            let point = area.nearest(feet);
            let candidate = (point.distance_squared(feet), area);
            if candidate.0 < FURTHEST_BESIDE * FURTHEST_BESIDE
                && best.is_none_or(|best| ranking(&candidate, &best).is_lt())
                && self.can_see(feet, point)
            {
                best = Some(candidate);
            }
        }
        best.filter(|_| self.ground_height(feet).is_some()).map(|(_, area)| area)
    }

    fn can_see(&self, feet: Vec3, point: Vec3) -> bool {
        let is_open = |from, to| !self.tracer.sweep(Hull::RAY, from, to, SIGHT).hit();
        is_open(feet, point.with_z(feet.z + STEP_HEIGHT))
            && ((point.z - feet.z).abs() <= STEP_HEIGHT
                || is_open(point.raised(STEP_HEIGHT), point.with_z(feet.z)))
    }
}

/// Orders areas by a measure, and ties by place, so that renumbering a mesh changes nothing.
fn ranking(a: &(f32, &Area), b: &(f32, &Area)) -> Ordering {
    let place = |area: &Area| [area.north_west.to_array(), area.south_east.to_array()];
    a.0.total_cmp(&b.0).then_with(|| place(a.1).partial_cmp(&place(b.1)).unwrap_or(Ordering::Equal))
}
