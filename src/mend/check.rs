//! The last check: the whole mended mesh against the original, by the gate's policy and more.

use std::collections::{HashMap, HashSet};

use super::{Remedy, Step};
use crate::audit::lint::Fault;
use crate::compare::{self, Change, Side};
use crate::geometry::{Bounds, Vec3};
use crate::mesh::LinkId;
use crate::movement::Class;
use crate::pool::Pool;
use crate::walk::{LinkResult, MapResults, RouteResult, SetIndex, Verdict, Walker, journeys};

/// With fewer routes for each class, a rise in stuck events is mostly luck, and only the gate judges it.
const LEAST_ROUTES: u32 = 100;
/// One unlucky route can give this many stuck events, so a map with no more has not got worse.
const FEW_EVENTS: usize = 10;
// Distances, in units.
/// A route that comes this near the links of an edit has met it.
const MEETS_EDIT: f32 = 64.0;
/// An edit that only changes how bots move can do no harm further off than this.
const LOCAL_EFFECT: f32 = 256.0;

/// One version of a map, walked whole.
pub struct Walked<'a> {
    pub walker: &'a Walker<'a>,
    pub results: &'a MapResults,
    pub faults: &'a [Fault],
}

#[derive(Clone)]
pub struct Harm {
    pub position: Vec3,
    pub kind: HarmKind,
}

#[derive(Clone)]
pub enum HarmKind {
    Gate(Box<Change>),
    /// The class crossed the link in every trial, and does not now. The gate would allow for luck.
    Spoilt {
        link: LinkId,
        class: Class,
    },
    /// There are more stuck events on the map's routes. The position is on the worst of them.
    MoreStuck(Vec<ChangedRoute>),
}

/// A route that sticks more or less often on the mended mesh.
#[derive(Clone)]
pub struct ChangedRoute {
    rise: i32,
    /// Where its bot went, on either mesh.
    trails: Vec<Vec3>,
    last_stuck: Vec3,
}

/// For the classes that play the map, under one rule set.
#[derive(Clone, Copy, Default)]
pub struct Totals {
    /// On links of full confidence.
    pub failing_trials: u32,
    pub failing_links: usize,
    pub routes: usize,
    pub stuck_events: usize,
}

impl Harm {
    /// The lower, the likelier a step is to blame. Far from every edit, suspect those that reroute bots.
    pub(super) fn remoteness(&self, step: &Step) -> f32 {
        if let (HarmKind::MoreStuck(routes), Some(bounds)) =
            (&self.kind, Bounds::around(step.places.clone()))
        {
            // Bots that an edit sends another way can stick anywhere, so go by the routes that meet it.
            let meets = |&point: &Vec3| bounds.nearest(point).distance(point) <= MEETS_EDIT;
            let meeting = routes.iter().filter(|route| route.trails.iter().any(meets));
            let rise: i32 = meeting.map(|route| route.rise).sum();
            if rise > 0 {
                return -(rise as f32);
            }
        }
        let distances = step.places.iter().map(|place| place.distance(self.position));
        let distance = distances.fold(step.position.distance(self.position), f32::min);
        let reroutes = !matches!(step.remedy, Remedy::Crouch | Remedy::MoveLadder | Remedy::FitRim);
        if reroutes || distance <= LOCAL_EFFECT { distance } else { distance * LOCAL_EFFECT }
    }
}

impl Walked<'_> {
    pub fn totals(&self, set: SetIndex) -> Totals {
        let (map, plan) = (self.walker.terrain.map, self.walker.plan);
        let counts = |result: &&LinkResult| {
            result.set == set
                && result.verdict().is_failing()
                && result.confidence.is_full()
                && journeys::plays(map, plan, result.class)
        };
        let failing = || self.results.links.iter().filter(counts);
        Totals {
            failing_trials: failing().map(|r| r.counts().trials - r.counts().clean).sum(),
            failing_links: failing().map(|result| result.link.id).collect::<HashSet<_>>().len(),
            routes: self.routes(set).count(),
            stuck_events: self.routes(set).map(|route| route.stuck.len()).sum(),
        }
    }

    /// What is worse in a mended mesh, under any rule set. Both were walked by one plan.
    pub fn harms_in(&self, mended: &Walked, pool: &Pool) -> Vec<Harm> {
        let plan = self.walker.plan;
        let mut harms = self.spoilt_in(mended);
        for set in plan.roster.indices() {
            let changes =
                compare::harms(&self.side(set, pool), &mended.side(set, pool), &plan.classes);
            let harm = |change: Change| Harm {
                position: change.position,
                kind: HarmKind::Gate(change.into()),
            };
            harms.extend(changes.into_iter().map(harm));
        }
        if harms.is_empty() && plan.routes >= LEAST_ROUTES {
            harms.extend(plan.roster.indices().filter_map(|set| self.more_stuck_in(mended, set)));
        }
        harms
    }

    fn side(&self, set: SetIndex, pool: &Pool) -> Side<'_> {
        let side = Side::of_walk(self.walker, set, &self.results.links, Some(self.faults), pool);
        side.with_routes(set, &self.results.routes)
    }

    fn spoilt_in(&self, mended: &Walked) -> Vec<Harm> {
        let key = |result: &LinkResult| (result.link.id, result.class, result.set);
        let is_crossed = |result: &&LinkResult| result.verdict() == Verdict::Crossed;
        let crossed: HashSet<_> = self.results.links.iter().filter(is_crossed).map(key).collect();
        let spoilt =
            mended.results.links.iter().filter(|r| !is_crossed(r) && crossed.contains(&key(r)));
        let harm = |result: &LinkResult| Harm {
            position: result.link.point,
            kind: HarmKind::Spoilt { link: result.link.id, class: result.class },
        };
        spoilt.map(harm).collect()
    }

    fn routes(&self, set: SetIndex) -> impl Iterator<Item = &RouteResult> {
        self.results.routes.iter().filter(move |route| route.set == set)
    }

    fn more_stuck_in(&self, mended: &Walked, set: SetIndex) -> Option<Harm> {
        let key = |route: &RouteResult| (route.spec.class, route.spec.number);
        let originals: HashMap<_, _> = self.routes(set).map(|route| (key(route), route)).collect();
        let (mut changed, mut events) = (Vec::new(), 0);
        for after in mended.routes(set) {
            // A route that had no plan could not stick, so it is no worse for having one.
            let before = originals.get(&key(after)).filter(|before| !before.planned.is_empty());
            let Some(before) = before else { continue };
            events += after.stuck.len();
            let rise = after.stuck.len() as i32 - before.stuck.len() as i32;
            if rise != 0 {
                let trails = [&before.trail[..], &after.trail[..]].concat();
                let last_stuck = after.stuck.last().map_or(after.end, |event| event.position);
                changed.push(ChangedRoute { rise, trails, last_stuck });
            }
        }
        let position = changed.iter().max_by_key(|route| route.rise)?.last_stuck;
        let has_risen =
            events > FEW_EVENTS && changed.iter().map(|route| route.rise).sum::<i32>() > 0;
        has_risen.then_some(Harm { position, kind: HarmKind::MoreStuck(changed) })
    }
}
