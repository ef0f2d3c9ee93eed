//! One bot plans its own way to a far goal and walks it.

use super::{Doubts, RouteOutcome, RouteResult, SetIndex, StuckEvent, Walker, Watcher, reuse};
use crate::bot::{Bot, Clock, Journey, NODE_TOLERANCE, Probes, RouteType, Rules, Start};
use crate::geometry::{Flat, Vec3};
use crate::mesh::LinkIndex;
use crate::movement::{Class, Stance};
use crate::pool::Pool;
use crate::random::Random;
use crate::world::Tracer;

/// Two minutes.
const MOST_TICKS: u32 = 8000;
const MOST_STUCK_EVENTS: usize = 10;
// Distances, in units.
/// A bot at its goal, seen from above, has arrived if it is within this of the goal's height.
const ARRIVAL_HEIGHT: f32 = 36.0;
/// The least distance between the points of a result's trail.
const TRAIL_SPACING: f32 = 48.0;

/// A route's random numbers, which are not those of the trial with its number.
pub(super) fn route_random(seed: u64, class: Class, number: u32) -> Random {
    const ROUTE_STREAM: u64 = 2;
    Random::new(&[seed, class as u64, number.into(), ROUTE_STREAM])
}

/// All that decides a route, apart from the map, the rule set and the seed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RouteSpec {
    /// With the seed and the class, it decides the sidesteps of a stuck bot.
    pub number: u32,
    pub class: Class,
    /// The feet of a standing bot.
    pub start: Vec3,
    /// In degrees.
    pub yaw: f32,
    /// From 0 to 6.
    pub think_phase: u32,
    /// The bot's entity index. With the clock it sets the default route's random factor.
    pub entity: u32,
    /// The ticks that the game's clock has counted at the start.
    pub clock: u32,
    pub route_type: RouteType,
    pub goal: Vec3,
}

/// A bot's first plan.
pub struct PlannedRoute {
    pub links: Vec<LinkIndex>,
}

pub struct MapRoutes {
    /// By route, then by rule set.
    pub routes: Vec<RouteResult>,
    /// The ticks that were really simulated. A shared route counts once.
    pub ticks: u64,
}

/// Sends bots on routes under one rule set, on one thread.
#[derive(Clone, Copy)]
pub struct Router<'a> {
    walker: &'a Walker<'a>,
    tracer: &'a Tracer<'a>,
    set: SetIndex,
    rules: Rules<'a>,
}

impl<'a> Walker<'a> {
    pub fn router(&'a self, tracer: &'a Tracer<'a>, set: SetIndex) -> Router<'a> {
        Router { walker: self, tracer, set, rules: self.plan.roster.rules(set) }
    }

    /// Walks each route under each rule set. `on_route` is called as each is finished, from any thread.
    pub fn walk_routes(
        &self,
        specs: &[RouteSpec],
        pool: &Pool,
        on_route: impl Fn() + Sync,
    ) -> MapRoutes {
        let parts = pool.map(
            specs,
            || self.tracer(),
            |tracer, spec| {
                let results = self.walk_route(tracer, spec);
                on_route();
                results
            },
        );
        let ticks = parts.iter().map(|part| part.ticks).sum();
        MapRoutes { routes: parts.into_iter().flat_map(|part| part.routes).collect(), ticks }
    }

    fn walk_route(&self, tracer: &Tracer, spec: &RouteSpec) -> MapRoutes {
        let (roster, mut done) = (&self.plan.roster, MapRoutes { routes: Vec::new(), ticks: 0 });
        for set in roster.indices() {
            let serves = |known: &&RouteResult| {
                self.plan.reuses_trials
                    && reuse::serves(roster.mask(known.set), known.acted, roster.mask(set))
                    && roster.plan_alike(known.set, set)
            };
            let known = done.routes.iter().find(serves).cloned();
            let result = known.map(|known| RouteResult { set, ..known }).unwrap_or_else(|| {
                let result = self.router(tracer, set).run(spec, &mut ());
                done.ticks += u64::from(result.ticks);
                result
            });
            done.routes.push(result);
        }
        done
    }
}

impl<'a> Router<'a> {
    fn prepare(&self, spec: &RouteSpec) -> (Probes<'a>, Journey<'a>) {
        let probes = self.rules.probes(self.walker.terrain, self.tracer, spec.class);
        let planner = self.walker.planner(self.set);
        (probes, Journey::new(planner, &probes, spec.goal, spec.route_type, spec.entity))
    }

    /// A route's first plan, without walking it.
    pub fn plan(&self, spec: &RouteSpec) -> Option<PlannedRoute> {
        let (probes, mut journey) = self.prepare(spec);
        let from = journey.area_at(&probes, spec.start)?;
        journey.plan(&probes, from, Clock(spec.clock).at(Default::default())).then(|| {
            PlannedRoute { links: journey.links().iter().map(|link| link.index).collect() }
        })
    }

    /// Bodies that the route breaks, and any removed before it, are back in the tracer afterwards.
    pub fn run(&self, spec: &RouteSpec, watcher: &mut impl Watcher) -> RouteResult {
        let RouteSpec { number, class, start: feet, yaw, think_phase, .. } = *spec;
        let (probes, journey) = self.prepare(spec);
        let start = (Start { feet, yaw, stance: Stance::Standing, think_phase }, Clock(spec.clock));
        let random = route_random(self.walker.plan.seed, class, number);
        let mut result = RouteResult {
            spec: *spec,
            set: self.set,
            planned: Vec::new(),
            outcome: RouteOutcome::NoPath,
            ticks: 0,
            end: feet,
            health: class.build().health,
            stuck: Vec::new(),
            doubts: Default::default(),
            hazard: None,
            acted: Default::default(),
            trail: vec![feet],
        };
        if let Some(mut bot) = Bot::on_journey(probes, journey, start, self.rules, random) {
            result.planned.extend(bot.journey().map_or(&[][..], Journey::areas));
            if !result.planned.is_empty() {
                result.outcome = self.follow(&mut bot, &mut result, watcher);
            }
            (result.ticks, result.end) = (bot.now.get(), bot.feet());
            (result.health, result.acted) = (bot.health(), bot.rules_that_acted());
            result.hazard = bot.latest_hazard();
            result.doubts |= Doubts::of_bot(&bot);
        }
        self.tracer.restore();
        result.trail.push(result.end);
        result.doubts |= self.walker.doubts_along(&result.trail, class);
        result.trail = thinned(&result.trail);
        result
    }

    /// Runs the bot until the route ends, and adds its trail and its stuck events to `result`.
    fn follow<W: Watcher>(
        &self,
        bot: &mut Bot,
        result: &mut RouteResult,
        watcher: &mut W,
    ) -> RouteOutcome {
        let (mut charged_until, mut was_stuck) = (0, false);
        loop {
            bot.tick(|bot| {
                let (tick, position) = (bot.now.get(), bot.feet());
                result.trail.push(position);
                if let Some(event) = result.stuck.last_mut().filter(|_| was_stuck) {
                    event.lost += tick - std::mem::replace(&mut charged_until, tick);
                }
                if let Some(report) = bot.stuck_report() {
                    let (area, link, since) = (report.area, report.link, report.since.get());
                    let lost = tick - since.max(std::mem::replace(&mut charged_until, tick));
                    let doubts = self.walker.doubts_at(&bot.probes, position, link);
                    result.doubts |= doubts;
                    result.stuck.push(StuckEvent {
                        tick,
                        position,
                        area,
                        link,
                        since,
                        lost,
                        doubts,
                    });
                }
                was_stuck = bot.is_stuck();
                watcher.thought(bot);
            });
            watcher.moved(bot);
            let events = result.stuck.len();
            if bot.is_dead() {
                return RouteOutcome::Died;
            } else if has_arrived(bot, result.spec.goal) {
                return if events == 0 { RouteOutcome::Clean } else { RouteOutcome::Recovered };
            } else if bot.journey().is_some_and(Journey::has_failed) {
                return RouteOutcome::NoPath;
            } else if events >= if W::STOPS_WHEN_STUCK { 1 } else { MOST_STUCK_EVENTS }
                || bot.now.get() >= MOST_TICKS
                || watcher.has_seen_enough(bot)
            {
                return if events == 0 { RouteOutcome::Timeout } else { RouteOutcome::Stuck };
            }
        }
    }
}

fn has_arrived(bot: &Bot, goal: Vec3) -> bool {
    let to_goal = goal - bot.feet();
    bot.player.on_ground
        && to_goal.z.abs() <= ARRIVAL_HEIGHT
        && to_goal.flat_length() < NODE_TOLERANCE
}

/// Both ends, and the points between that are far enough from the one kept before.
fn thinned(trail: &[Vec3]) -> Vec<Vec3> {
    let mut kept: Vec<Vec3> = Vec::new();
    for (index, &point) in trail.iter().enumerate() {
        let is_far = kept.last().is_none_or(|last| last.distance(point) >= TRAIL_SPACING);
        if is_far || index + 1 == trail.len() {
            kept.push(point);
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::load::{HazardIndex, Map, scene_from_text};
    use crate::walk::testing::route;

    const ENDS: [[f32; 3]; 2] = [[-300.0, 0.0, 0.0], [300.0, 0.0, 0.0]];

    //             ▓  something across the whole way, which the mesh ignores
    //  A →  ──1───▓───2──  the goal
    fn hall(across: &str, links: &str) -> Map {
        let text = format!(
            "boxes = [
                {{ min = [-400, -400, -16], max = [400, 400, 0] }},
                {{ min = [0, -400, 0], max = [16, 400, 200], {across} }},
            ]
            areas = [{{ min = [-400, -64], max = [0, 64] }}, {{ min = [0, -64], max = [400, 64] }}]
            links = ['{links}']"
        );
        scene_from_text("hall", &text).unwrap()
    }

    #[test]
    fn a_wall_gives_ten_events_on_its_link_and_the_time_there_is_charged_once() {
        let map = hall("kind = 'solid'", "1>2");
        let result = route(&map, ENDS, "stock");
        assert_eq!((result.outcome, result.stuck.len()), (RouteOutcome::Stuck, 10));
        let (first, last) = (result.stuck[0], result.stuck[9]);
        assert_eq!(map.mesh[first.link.unwrap()].id.to_string(), "1>2");
        assert!(first.since > 0 && first.position.x > -17.0);
        assert_eq!(
            result.stuck.iter().map(|event| event.lost).sum::<u32>(),
            last.tick - first.since
        );
    }

    #[test]
    fn the_planner_sends_a_bot_through_a_trigger_that_kills_it() {
        let result = route(&hall("kind = 'hurt'", "1>2"), ENDS, "latest");
        assert_eq!((result.outcome, result.hazard), (RouteOutcome::Died, Some(HazardIndex(0))));
        assert!(result.end.x.abs() < 20.0);
    }

    #[test]
    fn a_pane_is_broken_on_the_way_by_every_baseline() {
        let map = hall("kind = 'breakable'", "1>2");
        for baseline in ["stock", "october", "latest"] {
            assert_eq!(route(&map, ENDS, baseline).outcome, RouteOutcome::Clean, "{baseline}");
        }
    }

    #[test]
    fn with_no_way_or_no_area_to_start_in_no_tick_is_run() {
        let map = hall("kind = 'solid'", "2>1");
        for ends in [ENDS, [[-300.0, 300.0, 0.0], ENDS[0]]] {
            let result = route(&map, ends, "stock");
            assert_eq!(
                (result.outcome, result.ticks, result.planned.len()),
                (RouteOutcome::NoPath, 0, 0)
            );
        }
    }
}
