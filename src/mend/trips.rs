//! Short routes across an edit. A trial starts at rest beside its link, but a bot on its way comes
//! at speed, cuts corners and goes through the middle of areas.

use std::collections::HashMap;

use super::bench::{Batch, Bench, Score, Tester};
use crate::audit::sites::Holdup;
use crate::bot::{Clock, RouteType, SOLID, THINK_INTERVAL};
use crate::geometry::{Flat, Vec3, yaw_of};
use crate::mesh::{Area, AreaIndex, Link};
use crate::movement::Stance;
use crate::random::Random;
use crate::walk::{RouteOutcome, RouteSpec, UntilStuck, Walker};
use crate::world::Tracer;

// Distances, in units.
/// A trip starts and ends about this far from what it tests, where the areas allow.
const RUN_UP: f32 = 128.0;
const EDGE_CLEARANCE: f32 = 17.0;
/// A trip that is made again starts up to this far off on each axis.
const JITTER: f32 = 8.0;
/// Trips across a link join so many places on each side.
const MOST_ENDS: usize = 3;

/// The trips that were made on one version of a patch, by the bits of their ends and their number.
pub(super) type MadeTrips = HashMap<([[u32; 3]; 2], Tester, Batch, u32), Score>;

#[derive(Clone, Copy)]
pub(super) struct Trip {
    pub tester: Tester,
    pub start: Vec3,
    pub goal: Vec3,
    /// What the bot faces at the start.
    toward: Vec3,
}

impl Trip {
    /// Between places on the two sides of a link, there and back, for each class that plays.
    pub fn across(bench: &Bench, link: &Link) -> Vec<Self> {
        let mut trips = Vec::new();
        for tester in bench.terms.players() {
            let ground = Ground { walker: &bench.walker, tracer: bench.tracer, tester };
            let ends = |end: AreaIndex, other: AreaIndex| -> Vec<Vec3> {
                let beyond = bench.mesh().links_into(end).map(|l| l.from).filter(|&a| a != other);
                let areas = [end].into_iter().chain(beyond).map(|area| &bench.mesh()[area]);
                areas.filter_map(|area| ground.in_area(area, link.point)).take(MOST_ENDS).collect()
            };
            let (near, far) = (ends(link.from, link.to), ends(link.to, link.from));
            let pairs = near.iter().flat_map(|&a| far.iter().flat_map(move |&b| [(a, b), (b, a)]));
            trips.extend(pairs.map(|(start, goal)| Self {
                tester,
                start,
                goal,
                toward: link.point,
            }));
        }
        trips
    }

    /// The stretch of a route from before a hold-up to past it.
    pub fn past(holdup: &Holdup, walker: &Walker, tracer: &Tracer) -> Option<Self> {
        let (route, place, mesh) = (holdup.route, holdup.position(), walker.terrain.mesh);
        let tester = Tester { class: route.spec.class, set: route.set };
        let ground = Ground { walker, tracer, tester };
        let is_far = |point: &Vec3| point.distance(place) >= RUN_UP;
        let before = route.trail.iter().position(|point| !is_far(point))?;
        let (lead_in, toward) = (&route.trail[..before.max(1)], route.trail[before.max(1)]);
        let start = lead_in.iter().rev().take(MOST_ENDS).find_map(|&point| ground.at(point))?;
        let next = mesh[holdup.link()?].to;
        let planned = route.planned.iter().skip_while(|&&area| area != next).skip(1);
        let onward = [&next].into_iter().chain(planned).take(2 * MOST_ENDS);
        let goals: Vec<Vec3> = onward.filter_map(|&a| ground.in_area(&mesh[a], place)).collect();
        let goal = *goals.iter().find(|goal| is_far(goal)).or(goals.last())?;
        Some(Self { tester, start, goal, toward })
    }

    /// Makes it once for each number. A patch may lack the way round, so having no plan is no trial.
    pub fn score(&self, bench: &Bench, batch: Batch, numbers: impl Iterator<Item = u32>) -> Score {
        let Self { tester, start, goal, toward } = *self;
        let ground = Ground { walker: &bench.walker, tracer: bench.tracer, tester };
        let walk = |number: u32| {
            let mut random = Random::new(&[bench.terms.seed(batch), number.into()]);
            let moved = start + Vec3::new(random.spread(JITTER), random.spread(JITTER), 0.0);
            let spec = RouteSpec {
                number,
                class: tester.class,
                start: ground.at(moved).unwrap_or(start),
                yaw: yaw_of(toward - start),
                think_phase: number % THINK_INTERVAL,
                entity: 1,
                clock: Clock::OF_A_TRIAL.0,
                // The default type's plan depends on ids, which a split changes.
                route_type: RouteType::Fastest,
                goal,
            };
            match bench.walker.router(bench.tracer, tester.set).run(&spec, &mut UntilStuck).outcome
            {
                RouteOutcome::NoPath => Score::default(),
                outcome => Score { trials: 1, failing: (!outcome.is_clean()).into() },
            }
        };
        let ends = [start, goal].map(|end| end.to_array().map(f32::to_bits));
        let mut made = bench.trips.borrow_mut();
        numbers
            .map(|number| {
                *made.entry((ends, tester, batch, number)).or_insert_with(|| walk(number))
            })
            .sum()
    }
}

/// Where one tester can stand upright.
struct Ground<'a> {
    walker: &'a Walker<'a>,
    tracer: &'a Tracer<'a>,
    tester: Tester,
}

impl Ground<'_> {
    fn at(&self, point: Vec3) -> Option<Vec3> {
        let rules = self.walker.plan.roster.rules(self.tester.set);
        let probes = rules.probes(self.walker.terrain, self.tracer, self.tester.class);
        let floor = probes.lower_plate(point, SOLID);
        let has_room = || self.tracer.fits(probes.hull(Stance::Standing), floor.end, SOLID);
        (floor.landed() && floor.hit_floor() && has_room()).then_some(floor.end)
    }

    /// A run-up away from a place, if the area reaches so far.
    fn in_area(&self, area: &Area, place: Vec3) -> Option<Vec3> {
        let away = (area.centre() - place).heading();
        self.at(area.nearest_inside(area.nearest(place) + away * RUN_UP, EDGE_CLEARANCE))
    }
}
