//! Whether a class still gets from each spawn to each objective and to the other team, about as fast.
//!
//! A *trip* is a start and a goal between which a route of the fastest type was walked. That type
//! takes no account of ids. Even so, one route can go wrong by luck, so a trip that got worse is harm
//! only where the change explains it.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::routes::{RouteRecord, Routes};
use super::{BASE, Change, ChangeKind, Effect, HEAD, SAME_PLACE, Side, gather};
use crate::bot::RouteType;
use crate::geometry::{Flat, Vec3};
use crate::mesh::locator::Locator;
use crate::mesh::{AreaIndex, Mesh};
use crate::movement::TICK;
use crate::walk::RouteOutcome;

/// A trip is slower if its delay is over this share of its time, and also over so many seconds.
const MOST_DELAY_SHARE: f32 = 0.2;
const MOST_DELAY_SECONDS: f32 = 1.0;
/// In an area's tally, a trip counts as worse or better if its time changed by more than this.
const TALLIED_SECONDS: f32 = MOST_DELAY_SECONDS / 2.0;
/// A plan that is longer by this share explains a delay.
const LONGER_PLAN: f32 = 0.1;
/// A route ends up to this far from its objective, flat, in units.
const LANDMARK_RANGE: f32 = 128.0;
/// A bot further than this from every area, in units, has left the mesh.
const MESH_RANGE: f32 = 128.0;
/// The indices of the two ends of a trip.
const START: usize = 0;
const GOAL: usize = 1;

/// A trip that got worse.
#[derive(Clone, Debug, PartialEq)]
pub struct TripChange {
    /// The entity class and the position of the spawn and of the goal.
    pub ends: [(String, Vec3); 2],
    /// Of the base's fastest clean route. None if the base had none between these ends.
    pub base_seconds: Option<f32>,
    /// Of the head's fastest route that arrives, or else how its first ended.
    pub head: Result<f32, RouteOutcome>,
    /// How many other trips got worse in the same way at the same place.
    pub others: usize,
}

/// The routes of one class between two ends on one side, those of the fastest type first.
struct Trip<'a>(Vec<&'a RouteRecord>);

impl<'a> Trip<'a> {
    fn all(side: &'a Side, routes: &Routes) -> Vec<Self> {
        let mut by_ends: BTreeMap<_, Vec<&RouteRecord>> = BTreeMap::new();
        for route in side.routes.iter().filter(|route| route.spec.class == routes.links.class) {
            let ends = [route.spec.start, route.spec.goal].map(rounded);
            by_ends.entry(ends).or_default().push(route);
        }
        by_ends.values_mut().for_each(|routes| routes.sort_by_key(|route| !is_fastest(route)));
        by_ends.into_values().filter(|routes| is_fastest(routes[0])).map(Self).collect()
    }

    fn first(&self) -> &'a RouteRecord {
        self.0[0]
    }

    fn ends(&self) -> [Vec3; 2] {
        [self.first().spec.start, self.first().spec.goal]
    }

    fn least_seconds(&self, counts: impl Fn(&RouteRecord) -> bool) -> Option<f32> {
        let ticks = self.0.iter().filter(|route| counts(route)).map(|route| route.ticks).min();
        ticks.map(|ticks| ticks as f32 * TICK)
    }

    /// Of routes of any type that arrive, stuck on the way or not.
    fn best_seconds(&self) -> Option<f32> {
        self.least_seconds(|route| route.outcome.has_arrived())
    }

    /// The time that the head has to match. Only the fastest type is sure to go the same way again.
    fn clean_seconds(&self) -> Option<f32> {
        self.least_seconds(|route| is_fastest(route) && route.outcome.is_clean())
    }

    fn surely_arrives(&self) -> bool {
        self.0.iter().any(|route| is_fastest(route) && route.outcome.has_arrived())
    }
}

fn is_fastest(route: &RouteRecord) -> bool {
    route.spec.route_type == RouteType::Fastest
}

/// How the trips through one edited area of the head have fared.
#[derive(Clone, Copy, Default)]
struct Tally {
    trips: usize,
    worse: usize,
    better: usize,
}

struct Judge<'a> {
    routes: &'a Routes<'a>,
    tallies: HashMap<AreaIndex, Tally>,
}

pub(super) fn changes(routes: &Routes) -> Vec<Change> {
    let pair = routes.links.pair;
    let (old, new) = (Trip::all(pair.base, routes), Trip::all(pair.head, routes));
    let starts = Locator::of_points(old.iter().map(|trip| trip.ends()[START]));
    let counterpart = |trip: &Trip| {
        let gap =
            |other: &Trip| [START, GOAL].map(|end| other.ends()[end].distance(trip.ends()[end]));
        let near = starts.near(trip.ends()[START], SAME_PLACE).map(|index| &old[index]);
        let near = near.filter(|other| gap(other)[GOAL] <= SAME_PLACE);
        near.min_by(|a, b| gap(a).iter().sum::<f32>().total_cmp(&gap(b).iter().sum()))
    };
    let matched: Vec<(Option<&Trip>, &Trip)> = new.iter().map(|t| (counterpart(t), t)).collect();
    let mut judge = Judge { routes, tallies: HashMap::new() };
    matched.iter().filter_map(|&(old, new)| Some([old?, new])).for_each(|trips| judge.count(trips));
    let dead_ends = DeadEnds::new(&old, &new);
    let changes = matched.iter().filter_map(|&(old, new)| match old {
        Some(old) => judge.change([old, new]),
        None => judge.change_of_new(new, &dead_ends),
    });
    merged(changes.collect(), pair.head)
}

impl Judge<'_> {
    /// The head's edited areas on the floor of either side's plan.
    fn edits_along(&self, [old, new]: [&Trip; 2]) -> HashSet<AreaIndex> {
        let (forward, edited) = (self.routes.links.pair.matching.forward(), &self.routes.edited);
        let before = old.first().planned.iter().filter(|&&area| edited.has(BASE, area));
        let before = before.flat_map(|&area| forward.same_floor(&forward.mesh()[area]));
        let stuck = new.first().stuck.iter().map(|&(_, area)| area);
        let now = new.first().planned.iter().copied().chain(stuck);
        before.chain(now).filter(|&area| edited.has(HEAD, area)).collect()
    }

    fn count(&mut self, trips @ [old, new]: [&Trip; 2]) {
        let seconds = |trip: &Trip| trip.best_seconds().unwrap_or(f32::INFINITY);
        let delay = seconds(new) - seconds(old);
        for area in self.edits_along(trips).into_iter().filter(|_| !delay.is_nan()) {
            let tally = self.tallies.entry(area).or_default();
            tally.trips += 1;
            tally.worse += usize::from(delay > TALLIED_SECONDS);
            tally.better += usize::from(delay < -TALLIED_SECONDS);
        }
    }

    fn change(&self, trips @ [old, new]: [&Trip; 2]) -> Option<Change> {
        let is_worse = match (old.clean_seconds(), new.best_seconds()) {
            (_, None) => old.surely_arrives(),
            (Some(before), Some(now)) => {
                now - before > MOST_DELAY_SECONDS.max(before * MOST_DELAY_SHARE)
            }
            (None, Some(_)) => false,
        };
        if !is_worse || !self.routes.is_touched([old.first(), new.first()]) {
            return None;
        }
        let position = trouble(new.first(), self.routes.links.pair.head.mesh)
            .unwrap_or_else(|| self.parting(trips));
        let change = self.harm(new, old.clean_seconds(), position);
        if self.is_explained(trips) {
            return Some(change);
        }
        Some(change.unsure("other routes this way are no worse, so it may be luck"))
    }

    /// Whether the change, and not luck, is why a trip got worse.
    fn is_explained(&self, trips @ [old, new]: [&Trip; 2]) -> bool {
        let (pair, route) = (self.routes.links.pair, new.first());
        let longest = plan_length(pair.base.mesh, old.first()) * (1.0 + LONGER_PLAN);
        if route.planned.is_empty() || plan_length(pair.head.mesh, route) > longest {
            return true;
        }
        let tally = |area: &AreaIndex| self.tallies.get(area).copied().unwrap_or_default();
        let troubled = self.troubled_areas(route);
        // Under another bot every area counts as edited, so only a tally beyond chance can blame one.
        if !pair.terms.is_same_bot {
            let is_sure = |t: Tally| pair.terms.chance.is_a_sure_rise(t.worse, t.better, 1);
            let is_blamed = |t: Tally| is_sure(t) && t.worse * 2 > t.trips;
            return troubled.iter().map(tally).any(is_sure)
                || self.edits_along(trips).iter().map(tally).any(is_blamed);
        }
        let backward = pair.matching.backward();
        let is_newly_sent = |area: &AreaIndex| {
            let floor = backward.same_floor(&pair.head.mesh[*area]);
            route.planned.contains(area)
                && !floor.iter().any(|was| old.first().planned.contains(was))
        };
        troubled.iter().map(tally).any(|t| t.worse > t.better)
            || troubled.iter().any(is_newly_sent)
            || self.edits_along(trips).iter().map(tally).any(|t| t.worse * 2 > t.trips)
    }

    /// Where a route of the head stuck, and where it ended if it did not arrive.
    fn troubled_areas(&self, route: &RouteRecord) -> Vec<AreaIndex> {
        let end = self.routes.links.pair.head.mesh.area_of(route.end);
        let end = end.filter(|_| !route.outcome.has_arrived());
        route.stuck.iter().map(|&(_, area)| area).chain(end).collect()
    }

    /// The first edited area of the base's plan from which the head's goes another way, or else its
    /// first edited area, or else its start.
    fn parting(&self, [old, new]: [&Trip; 2]) -> Vec3 {
        let forward = self.routes.links.pair.matching.forward();
        let (mesh, planned) = (forward.mesh(), &old.first().planned);
        let is_edited = |area: AreaIndex| self.routes.edited.has(BASE, area);
        let is_kept = |area: AreaIndex| {
            forward.same_floor(&mesh[area]).iter().any(|now| new.first().planned.contains(now))
        };
        let mut steps = planned.windows(2).filter(|step| is_edited(step[0]) && is_edited(step[1]));
        let step =
            steps.clone().find(|step| !is_kept(step[0]) || !is_kept(step[1])).or(steps.next());
        let area =
            || planned.iter().find(|&&area| is_edited(area)).map(|&area| mesh[area].centre());
        step.and_then(|step| portal_of(mesh, step)).or_else(area).unwrap_or(new.ends()[START])
    }

    /// A trip that the base did not walk is harm if an end of it has become a dead end.
    fn change_of_new(&self, trip: &Trip, dead_ends: &DeadEnds) -> Option<Change> {
        let (route, base) = (trip.first(), self.routes.links.pair.base);
        let (end, routes) = dead_ends.of(trip)?;
        let has_moved = landmark_at(base, end).is_none();
        let is_at_an_edit =
            self.troubled_areas(route).iter().any(|&a| self.routes.edited.has(HEAD, a));
        let is_sure = has_moved && (routes > 1 || route.planned.is_empty());
        (is_sure || (is_at_an_edit && routes > 1)).then(|| {
            self.harm(trip, None, trouble(route, self.routes.links.pair.head.mesh).unwrap_or(end))
        })
    }

    fn harm(&self, trip: &Trip, base_seconds: Option<f32>, position: Vec3) -> Change {
        let head = trip.best_seconds().ok_or(trip.first().outcome);
        let ends = trip.ends().map(|end| (String::new(), end));
        let what = ChangeKind::Trip(TripChange { ends, base_seconds, head, others: 0 });
        Change::new(Effect::Harm, Some(self.routes.links.class), position, what)
    }
}

/// Where a route came to a bad end or first stuck, if it set out at all and is still near the mesh there.
fn trouble(route: &RouteRecord, mesh: &Mesh) -> Option<Vec3> {
    let end = (!route.outcome.has_arrived() && !route.planned.is_empty()).then_some(route.end);
    let mut places = end.into_iter().chain(route.stuck.iter().map(|&(position, _)| position));
    places.find(|&place| mesh.area_within(place, MESH_RANGE).is_some())
}

/// The middle of the portal between two consecutive areas of a plan.
fn portal_of(mesh: &Mesh, step: &[AreaIndex]) -> Option<Vec3> {
    mesh.links_from(&mesh[step[0]]).iter().find(|link| link.to == step[1]).map(|link| link.point)
}

/// In units, from the start to the goal by the middles of the links' portals.
fn plan_length(mesh: &Mesh, route: &RouteRecord) -> f32 {
    let points =
        route.planned.windows(2).filter_map(|step| portal_of(mesh, step)).chain([route.spec.goal]);
    points.fold((0.0, route.spec.start), |(sum, last), next| (sum + last.distance(next), next)).0
}

/// A point in whole units, by which routes with the same end are gathered.
fn rounded(point: Vec3) -> [i32; 3] {
    point.round().as_ivec3().to_array()
}

/// A start or a goal, and how the routes that have it fared.
struct End {
    position: Vec3,
    routes: usize,
    has_arrival: bool,
}

impl End {
    /// `end` is [`START`] or [`GOAL`].
    fn all(trips: &[Trip], end: usize) -> BTreeMap<[i32; 3], Self> {
        let mut ends = BTreeMap::new();
        for trip in trips {
            let position = trip.ends()[end];
            let blank = Self { position, routes: 0, has_arrival: false };
            let end = ends.entry(rounded(position)).or_insert(blank);
            end.routes += trip.0.len();
            end.has_arrival |= trip.best_seconds().is_some();
        }
        ends
    }
}

/// The head's starts, and its goals, by which no route arrives, though some did by the base's nearest.
struct DeadEnds([BTreeMap<[i32; 3], End>; 2]);

impl DeadEnds {
    fn new(old: &[Trip], new: &[Trip]) -> Self {
        Self([START, GOAL].map(|end| {
            let (before, mut now) = (End::all(old, end), End::all(new, end));
            now.retain(|_, end| {
                let distance = |other: &End| other.position.distance(end.position);
                let nearest = before.values().min_by(|a, b| distance(a).total_cmp(&distance(b)));
                !end.has_arrival && nearest.is_some_and(|nearest| nearest.has_arrival)
            });
            now
        }))
    }

    /// A trip's dead end, and how many routes have it.
    fn of(&self, trip: &Trip) -> Option<(Vec3, usize)> {
        let ends = trip.ends().into_iter().zip(&self.0);
        ends.filter_map(|(at, dead)| Some((at, dead.get(&rounded(at))?.routes)))
            .max_by_key(|&(_, routes)| routes)
    }
}

/// The class of the spawn or objective that a route's end stands for.
fn landmark_at<'a>(side: &Side<'a>, end: Vec3) -> Option<&'a str> {
    let near = side.landmarks().filter(|mark| mark.position.flat_distance(end) <= LANDMARK_RANGE);
    let nearest = near.min_by(|a, b| a.position.distance(end).total_cmp(&b.position.distance(end)));
    nearest.map(|mark| mark.class.as_str())
}

/// One change for each place, effect and sort of worsening, with its ends named.
fn merged(changes: Vec<Change>, head: &Side) -> Vec<Change> {
    let mut sorts: BTreeMap<_, Vec<Change>> = BTreeMap::new();
    for change in changes {
        let arrives = matches!(&change.what, ChangeKind::Trip(trip) if trip.head.is_ok());
        sorts.entry((change.effect, arrives)).or_default().push(change);
    }
    let mut merged = Vec::new();
    for changes in sorts.into_values() {
        let positions: Vec<Vec3> = changes.iter().map(|change| change.position).collect();
        for members in gather(&positions, SAME_PLACE) {
            let mut change = changes[members[0]].clone();
            if let ChangeKind::Trip(trip) = &mut change.what {
                trip.others = members.len() - 1;
                for (name, at) in &mut trip.ends {
                    *name = landmark_at(head, *at).unwrap_or("a start").to_owned();
                }
            }
            merged.push(change);
        }
    }
    merged
}
