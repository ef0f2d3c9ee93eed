//! Where a link's trials start and where they are bound.

use std::cell::LazyCell;
use std::sync::LazyLock;

use super::Attempt;
use crate::bot::{Crossing, NODE_TOLERANCE, Probes, Rules, SOLID, Start, THINK_INTERVAL, Terrain};
use crate::geometry::{Bounds, Flat, Vec3, yaw_of};
use crate::mesh::{Area, Link, Way};
use crate::movement::{Class, Stance};
use crate::random::Random;
use crate::world::Tracer;

// Distances, in units.
const SEARCH_SPACING: f32 = 4.0;
const SEARCH_STEPS: i8 = 16;
const GOAL_DEPTH: f32 = 32.0;
const RUN_UP: f32 = 48.0;
/// To the left, for the first three trials.
const SIDEWAYS: [f32; 3] = [0.0, 24.0, -24.0];
const JITTER: f32 = 8.0;
/// Round numbers would sit exactly on the follower's tolerance, and in the creases of displacements.
const START_INSET: f32 = 1.5;
const START_NUDGE: Vec3 = Vec3::new(0.1, 0.2, 0.0);
/// With no room over the source, a start may be this far outside it.
const OUTSIDE_REACH: f32 = 15.0;
const LEAST_FACING_DISTANCE: f32 = 1.0;
const THINK_PHASES: [u32; 3] = [0, 2, 5];
/// Keeps the start's random numbers apart from the bot's.
const JITTER_STREAM: u64 = 1;

/// The offsets of a search, nearest first.
static OFFSETS: LazyLock<Vec<Vec3>> = LazyLock::new(|| {
    let steps = || (-SEARCH_STEPS..=SEARCH_STEPS).map(i16::from);
    let mut cells: Vec<_> = steps().flat_map(|i| steps().map(move |j| (i, j))).collect();
    cells.sort_by_key(|&(i, j)| (i * i + j * j, i, j));
    cells.into_iter().map(|(i, j)| Vec3::new(i.into(), j.into(), 0.0) * SEARCH_SPACING).collect()
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal {
    /// At the destination's height, not the floor's.
    pub point: Vec3,
    /// Nobody can rest in the destination, so coming near the goal counts as being there.
    pub is_sliver: bool,
}

impl Goal {
    pub fn of(terrain: &Terrain, tracer: &Tracer, link: &Link) -> Self {
        let area = &terrain.mesh[link.to];
        let aim = rounded(match link.way {
            Way::Floor(direction) => {
                let depth = GOAL_DEPTH.min(area.size()[direction.axis()] / 2.0);
                area.nearest(area.nearest(link.point) + direction.vector() * depth)
            }
            _ => area.centre(),
        });
        let probes = Probes::new(terrain, tracer, Class::Recon);
        let found =
            search(aim, area, 0.0).find(|&spot| resting_spot(&probes, area, spot).is_some());
        Self { point: rounded(area.level(found.unwrap_or(aim))), is_sliver: found.is_none() }
    }

    #[inline]
    pub(super) fn is_sliver_near(&self, feet: Vec3) -> bool {
        self.is_sliver && feet.flat_distance(self.point) < NODE_TOLERANCE
    }
}

/// The feet of a ducked hull that rests at a point's x and y, within a step of an area's height.
pub fn resting_spot(probes: &Probes, area: &Area, point: Vec3) -> Option<Vec3> {
    floor_at(probes, area, point).filter(|&feet| probes.fits(Stance::Ducked, feet))
}

fn floor_at(probes: &Probes, area: &Area, point: Vec3) -> Option<Vec3> {
    let plate = probes.lower_plate(area.level(point), SOLID);
    (plate.landed() && plate.hit_floor()).then(|| point.with_z(round(plate.end.z)))
}

impl Attempt<'_> {
    /// The start of one trial for each class, where it has one. Classes that aim alike share a search.
    pub fn starts(
        &self,
        rules: Rules,
        classes: &[Class],
        number: u32,
        seed: u64,
    ) -> Vec<Option<Start>> {
        let crossing = Crossing::new(self.terrain, self.link, self.goal.point);
        let index = number as usize % SIDEWAYS.len();
        let onward = self.direction();
        let aim = self.link.point - onward * RUN_UP + onward.left() * SIDEWAYS[index];
        let aim = crossing.from.nearest_inside(aim, START_INSET) + START_NUDGE;
        if number as usize == index {
            return self.search_starts(rules, &crossing, classes, aim, THINK_PHASES[index]);
        }
        let start = |&class: &Class| {
            let mut random = Random::new(&[seed, class as u64, number.into(), JITTER_STREAM]);
            let jitter = Vec3::new(random.spread(JITTER), random.spread(JITTER), 0.0);
            self.search_starts(rules, &crossing, &[class], aim + jitter, number % THINK_INTERVAL)[0]
        };
        classes.iter().map(start).collect()
    }

    /// The level direction in which the link is taken.
    pub fn direction(&self) -> Vec3 {
        match self.link.way {
            Way::Floor(direction) => direction.vector(),
            Way::Up(ladder) => -self.terrain.rungs(ladder).normal.heading(),
            Way::Down(ladder) => self.terrain.rungs(ladder).normal.heading(),
        }
    }

    fn search_starts(
        &self,
        rules: Rules,
        crossing: &Crossing,
        classes: &[Class],
        aim: Vec3,
        think_phase: u32,
    ) -> Vec<Option<Start>> {
        let (probes, area) = (Probes::new(self.terrain, self.tracer, Class::Recon), crossing.from);
        let outside = search(aim, area, OUTSIDE_REACH).filter(|&spot| !area.covers(spot));
        let mut starts = vec![None; classes.len()];
        for feet in
            search(aim, area, 0.0).chain(outside).filter_map(|spot| floor_at(&probes, area, spot))
        {
            if crossing.is_at_far_level(feet) && self.is_in_place(feet) {
                continue;
            }
            let yaw = LazyCell::new(|| self.yaw_from(crossing, feet));
            for (start, &class) in starts.iter_mut().zip(classes) {
                let probes = rules.probes(self.terrain, self.tracer, class);
                if start.is_none() && probes.fits(Stance::Ducked, feet) {
                    *start = Some(Start::at(&probes, feet, *yaw, think_phase));
                }
            }
            if starts.iter().all(Option::is_some) {
                break;
            }
        }
        starts
    }

    fn yaw_from(&self, crossing: &Crossing, feet: Vec3) -> f32 {
        let ahead = crossing.crossing(self.terrain, feet).unwrap_or(self.link.point) - feet;
        round(yaw_of(if ahead.flat_length() < LEAST_FACING_DISTANCE {
            self.direction()
        } else {
            ahead
        }))
    }
}

/// The spots round an aim that lie within `reach` of an area on both axes, nearest first.
fn search(aim: Vec3, area: &Area, reach: f32) -> impl Iterator<Item = Vec3> {
    let region = area.bounds().grown(Vec3::splat(reach));
    let is_in = |region: Bounds, spot: Vec3| region.nearest(spot).flat() == spot.flat();
    let roughly = region.grown(Vec3::ONE);
    (OFFSETS.iter())
        .filter(move |&&offset| is_in(roughly, aim + offset))
        .map(move |&offset| rounded(aim + offset))
        .filter(move |&spot| is_in(region, spot))
}

/// To three decimals, so that a trial or a route can be run again exactly from what a CSV file says of it.
pub fn round(value: f32) -> f32 {
    // The cast rounds without the call into the C library that `round` makes.
    let scaled = f64::from(value) * 1000.0;
    ((scaled + 0.5f64.copysign(scaled)) as i64 as f64 / 1000.0) as f32
}

pub fn rounded(point: Vec3) -> Vec3 {
    point.map(round)
}
