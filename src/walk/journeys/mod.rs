//! Which routes are walked. They go where bots go in a match, and are drawn from the seed and from
//! positions, never from ids, so that two versions of a mesh or two rule sets walk the same ones.

mod floor_samples;
mod trips;

use super::routes::route_random;
use super::{Plan, RouteSpec, RouteType, round, rounded};
use crate::bot::{Clock, SOLID, THINK_INTERVAL, Terrain};
use crate::geometry::{Flat, Vec3, yaw_of};
use crate::load::Map;
use crate::movement::{Class, STEP_HEIGHT, Stance};
use crate::world::Tracer;
use floor_samples::FloorSamples;
use trips::Trips;

/// The most routes of one class on one map.
pub const MOST_ROUTES: u32 = 20_000;
/// A server's players have the entity indices from 1 to this.
const MOST_PLAYERS: usize = 32;
/// A route starts up to so many ticks later in a map than a trial does: a quarter of an hour.
const CLOCK_RANGE: usize = 60_000;
/// A bot starts facing within this of its goal, in degrees.
const YAW_SPREAD: f32 = 90.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// From a spawn to an objective or the other team, by the one kind of plan that ids do not sway.
    Fastest,
    ToObjective,
    FromObjective,
    ToEnemy,
    /// Between two far spots of the mesh.
    Roaming,
}

/// The purposes of every ten routes, mixed so that a few routes have some of each.
const CYCLE: [Purpose; 10] = {
    use Purpose::{Fastest, FromObjective, Roaming, ToEnemy, ToObjective};
    [
        Fastest,
        ToObjective,
        Roaming,
        FromObjective,
        ToEnemy,
        Fastest,
        ToObjective,
        Roaming,
        Fastest,
        ToEnemy,
    ]
};

#[derive(Clone, Copy)]
pub struct DrawnRoute {
    pub spec: RouteSpec,
    pub purpose: Purpose,
}

/// The Juggernaut plays only on a map that has him, or when the user names him.
pub fn plays(map: &Map, plan: &Plan, class: Class) -> bool {
    class != Class::Juggernaut || plan.are_classes_named || map.level.features.has_juggernaut()
}

/// `count` routes for each class of the plan that plays the map, by class and then by number.
pub fn draw(terrain: &Terrain, plan: &Plan, count: u32) -> Vec<DrawnRoute> {
    let playing = plan.classes.iter().filter(|&&class| plays(terrain.map, plan, class));
    playing.flat_map(|&class| draw_for(terrain, class, count, plan.seed)).collect()
}

/// A roaming route is left out if the class finds nowhere to stand for it.
pub fn draw_for(terrain: &Terrain, class: Class, count: u32, seed: u64) -> Vec<DrawnRoute> {
    let tracer = Tracer::new(&terrain.map.level.world);
    let trips = Trips::new(terrain.map, &tracer, class);
    let cycle = CYCLE.map(|wanted| trips.nearest_purpose(wanted));
    let purposes: Vec<Purpose> = cycle.into_iter().cycle().take(count as usize).collect();
    let roaming = purposes.iter().filter(|&&purpose| purpose == Purpose::Roaming).count();
    let samples = FloorSamples::new(terrain.mesh, roaming, seed);
    let mut dealt = [0; Purpose::Roaming as usize + 1];
    let journey = |(number, purpose): (u32, Purpose)| {
        let next_turn = || {
            dealt[purpose as usize] += 1;
            dealt[purpose as usize] - 1
        };
        let mut turns = std::iter::repeat_with(next_turn);
        let ends = match purpose {
            Purpose::Roaming => samples.far_pair(turns.next()?, &tracer, class)?,
            // A spawn that stands on its only goal passes its turn to the next.
            _ => turns.find_map(|turn| trips.deal(purpose, turn))?,
        };
        Some(DrawnRoute { spec: spec(number, class, purpose, ends, seed), purpose })
    };
    (0..).zip(purposes).filter_map(journey).collect()
}

fn spec(
    number: u32,
    class: Class,
    purpose: Purpose,
    [start, goal]: [Vec3; 2],
    seed: u64,
) -> RouteSpec {
    let mut random = route_random(seed, class, number);
    let yaw = yaw_of(goal - start) + random.spread(YAW_SPREAD);
    RouteSpec {
        number,
        class,
        start: rounded(start),
        yaw: round((yaw + 180.0).rem_euclid(360.0) - 180.0),
        think_phase: random.below(THINK_INTERVAL as usize) as u32,
        entity: 1 + random.below(MOST_PLAYERS) as u32,
        clock: Clock::OF_A_TRIAL.0 + random.below(CLOCK_RANGE) as u32,
        route_type: if purpose == Purpose::Fastest {
            RouteType::Fastest
        } else {
            RouteType::Default
        },
        goal: rounded(goal),
    }
}

/// The feet of a standing hull on the floor within a step of a point.
fn standing_spot(tracer: &Tracer, class: Class, point: Vec3) -> Option<Vec3> {
    // The sweep starts at a whole unit, so that the last bits of an area's height do not move its end.
    let point = point.with_z(point.z.round());
    let drop = |lift: f32| {
        tracer.sweep(
            class.hull(Stance::Standing),
            point.raised(lift),
            point.raised(-STEP_HEIGHT),
            SOLID,
        )
    };
    let landing = [STEP_HEIGHT, 1.0].into_iter().map(drop).find(|drop| drop.landed())?;
    landing.hit_floor().then_some(landing.end)
}
