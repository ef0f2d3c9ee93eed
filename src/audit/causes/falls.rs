//! Why a bot that left the ground did not get to the destination.

use super::evidence::{Evidence, Measurement};
use super::failed_trial::FailedTrial;
use crate::bot::{Events, SOLID};
use crate::geometry::{Flat, Vec3};
use crate::movement::{HULL_HALF_WIDTH, STEP_HEIGHT};
use crate::world::Hull;

// Distances, in units.
/// The destination's floor is sought this far inside its border.
const FLOOR_INSET: f32 = 4.0;
/// A bot that ends this far under where it last stood is still falling.
const STILL_FALLING: f32 = 2.0 * STEP_HEIGHT;
/// A gap is measured in steps of this, unless it is very long.
const GAP_RESOLUTION: f32 = 1.0;
const MOST_GAP_SAMPLES: f32 = 1024.0;

impl FailedTrial<'_> {
    /// If the bot had no landing to make, that is the cause and not the fall, since it is what to mend.
    pub fn died_of_a_fall(&self) -> Option<Measurement> {
        let (height, spot) = (self.summary.fatal_fall?, self.summary.rest);
        self.cannot_land().or(Some(self.at(
            Evidence::Fall { height },
            spot,
            self.ground_under(spot),
        )))
    }

    /// The bot fell to below both areas.
    pub fn came_down_off_both_levels(&self) -> Option<Measurement> {
        let (crossing, summary, rest) = (&self.crossing, self.summary, self.summary.rest);
        let lower =
            crossing.from.height_at(rest).min(crossing.to.height_at(rest)).min(summary.start.z);
        let has_fallen = summary.landing.is_some() && rest.z < lower - STEP_HEIGHT;
        let is_still_falling = summary.end.z < lower - STILL_FALLING;
        (has_fallen || is_still_falling).then(|| self.missed_landing()).flatten()
    }

    pub fn missed_landing(&self) -> Option<Measurement> {
        self.cannot_land().or_else(|| self.landed_elsewhere())
    }

    /// The destination has no floor, or is too far to jump to.
    pub fn cannot_land(&self) -> Option<Measurement> {
        if self.attempt.link.from == self.attempt.link.to {
            None
        } else if !self.has_a_trial_arrived && self.lacks_floor() {
            Some(self.at(Evidence::NoFloor, self.crossing.goal, None))
        } else {
            self.gap_too_wide()
        }
    }

    /// Where the bot came down, unless that is at the level that it set off from.
    fn landed_elsewhere(&self) -> Option<Measurement> {
        let (summary, to) = (self.summary, self.crossing.to);
        let never_landed = summary.end.z < summary.rest.z - STILL_FALLING;
        let spot = if never_landed { summary.end } else { summary.landing? };
        if (spot.z - summary.start.z).abs() <= STEP_HEIGHT {
            return None;
        }
        let (above, aside) = (spot.z - to.height_at(spot), spot.flat_distance(to.nearest(spot)));
        Some(self.at(Evidence::LandedElsewhere { above, aside }, spot, self.ground_under(spot)))
    }

    /// Nothing but air lies within a step of the destination, at the goal and where one enters it.
    fn lacks_floor(&self) -> bool {
        self.is_air(self.crossing.goal)
            && (self.attempt.goal.is_sliver || self.is_air(self.entry()))
    }

    /// The bot walked in under a destination that hangs in the air, where only a jump gets into it.
    pub fn went_under_it(&self) -> Option<Measurement> {
        let (to, end) = (self.crossing.to, self.summary.rest);
        let spot =
            [self.entry(), self.crossing.goal].into_iter().find(|&spot| self.is_air(spot))?;
        (end.z < to.height_at(end) - STEP_HEIGHT).then(|| self.at(Evidence::NoFloor, spot, None))
    }

    fn entry(&self) -> Vec3 {
        self.crossing.to.nearest_inside(self.attempt.link.point, FLOOR_INSET)
    }

    fn is_air(&self, point: Vec3) -> bool {
        let plate = Hull::column(HULL_HALF_WIDTH / 2.0, 0.0, 1.0);
        let (top, bottom) = (point.raised(STEP_HEIGHT), point.raised(-STEP_HEIGHT));
        self.attempt.tracer.sweep(plate, top, bottom, SOLID).is_clear()
    }

    /// The bot went down a gap in the floor that is longer than its class can jump, or than it did jump.
    fn gap_too_wide(&self) -> Option<Measurement> {
        let (summary, goal) = (self.summary, self.crossing.goal);
        let lower = goal.z.min(summary.start.z);
        if self.attempt.link.way.ladder().is_some() || summary.lowest.z > lower - STEP_HEIGHT {
            return None;
        }
        let (edge, width) = self.widest_gap(summary.start, goal)?;
        let facing = (goal - summary.start).heading();
        let mut reach = self.sizes.jump_length(goal.z - summary.start.z);
        if width <= reach && summary.events.contains(Events::GAP_JUMP) {
            let in_time = summary.flight.iter().filter(|feet| feet.z >= goal.z);
            let furthest = in_time.map(|&feet| (feet - edge).dot(facing)).reduce(f32::max)?;
            reach = furthest + HULL_HALF_WIDTH;
        }
        (width > reach && reach > 0.0)
            .then(|| Measurement { facing, ..self.at(Evidence::Gap { width, reach }, edge, None) })
    }

    /// Where the longest stretch with no floor begins on a line, and its length.
    fn widest_gap(&self, from: Vec3, to: Vec3) -> Option<(Vec3, f32)> {
        let (top, bottom) = (from.z.max(to.z) + STEP_HEIGHT, from.z.min(to.z) - STEP_HEIGHT);
        let (length, heading) = (from.flat_distance(to), (to - from).heading());
        let stride = GAP_RESOLUTION.max(length / MOST_GAP_SAMPLES);
        let (mut edge, mut widest) = (from, None::<(Vec3, f32)>);
        for point in (0..=(length / stride) as u32).map(|i| from + heading * (i as f32 * stride)) {
            let ray = self.attempt.tracer.sweep(
                Hull::RAY,
                point.with_z(top),
                point.with_z(bottom),
                SOLID,
            );
            let width = edge.flat_distance(point);
            if !ray.is_clear() {
                edge = point;
            } else if widest.is_none_or(|(_, widest)| width > widest) {
                widest = Some((edge, width.round()));
            }
        }
        widest
    }
}
