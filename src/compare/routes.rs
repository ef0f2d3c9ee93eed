//! The routes of two sides in pairs, and whether bots stick more on them.

use std::collections::{BTreeSet, HashMap};

use super::edits::EditedAreas;
use super::links::Links;
use super::{BASE, Change, ChangeKind, Effect, HEAD, Pair, SAME_PLACE, gather};
use crate::geometry::Vec3;
use crate::mesh::AreaIndex;
use crate::mesh::locator::Locator;
use crate::walk::{RouteOutcome, RouteSpec};

/// Two sides' stuck events up to this far apart, in units, may be at one place.
const NEARBY: f32 = SAME_PLACE * 1.5;
/// A start or a goal that differs by more than this, in units, has moved.
const END_SLACK: f32 = 8.0;
/// So many routes that come to an end at an edit, where none failed before, are no matter of luck.
const LEAST_STOPPED: usize = 3;

/// What a walk found of one route. Areas are those of its side's mesh.
#[derive(Clone, Debug)]
pub struct RouteRecord {
    pub spec: RouteSpec,
    /// Of the first plan. Empty if there was none.
    pub planned: Vec<AreaIndex>,
    pub outcome: RouteOutcome,
    pub ticks: u32,
    pub end: Vec3,
    /// Where each stuck event was.
    pub stuck: Vec<(Vec3, AreaIndex)>,
}

/// A rise in stuck events, on a whole map or at one place. Each pair is the base's and the head's.
#[derive(Clone, Debug, PartialEq)]
pub struct StuckRise {
    pub is_whole_map: bool,
    pub events: [usize; 2],
    /// The routes that stick more there, and those that stick less.
    pub worse: usize,
    pub better: usize,
    /// Those that stick for good in an edited area there, where nothing failed before.
    stopped: usize,
}

/// How many stuck events, of every class, the base and the head have at one place.
#[derive(Clone, Debug)]
pub struct StuckPlace {
    pub position: Vec3,
    pub events: [usize; 2],
}

/// The same route on the base and on the head.
pub(super) type RoutePair<'a> = [&'a RouteRecord; 2];

/// The routes of one class.
pub(super) struct Routes<'a> {
    pub links: &'a Links<'a>,
    pub edited: EditedAreas,
    pub pairs: Vec<RoutePair<'a>>,
}

/// Pairs routes by class and number. The number decides how a route is drawn, so the two are alike
/// even where an end has moved.
pub(super) fn paired<'a>(pair: &Pair<'a>) -> Vec<RoutePair<'a>> {
    let key = |route: &RouteRecord| (route.spec.class, route.spec.number);
    let base: HashMap<_, _> = pair.base.routes.iter().map(|route| (key(route), route)).collect();
    pair.head.routes.iter().filter_map(|new| Some([*base.get(&key(new))?, new])).collect()
}

/// The places whose counts of stuck events differ.
pub(super) fn stuck_places(pairs: &[RoutePair]) -> Vec<StuckPlace> {
    let of_side = |side: usize| {
        pairs.iter().flat_map(move |pair| &pair[side].stuck).map(move |s| (s.0, side))
    };
    let (points, sides): (Vec<Vec3>, Vec<usize>) = of_side(HEAD).chain(of_side(BASE)).unzip();
    let place = |members: Vec<usize>| StuckPlace {
        position: points[members[0]],
        events: [BASE, HEAD].map(|side| members.iter().filter(|&&i| sides[i] == side).count()),
    };
    let places = gather(&points, NEARBY).into_iter().map(place);
    places.filter(|place| place.events[BASE] != place.events[HEAD]).collect()
}

impl<'a> Routes<'a> {
    pub fn new(links: &'a Links<'a>, edited: &EditedAreas, all: &[RoutePair<'a>]) -> Self {
        let pairs = all.iter().filter(|[_, new]| new.spec.class == links.class).copied().collect();
        Self { links, edited: edited.for_class(links), pairs }
    }

    /// Whether a route of one side was planned through an edited area, or stuck in one.
    fn meets_an_edit(&self, side: usize, route: &RouteRecord) -> bool {
        let mut areas = route.planned.iter().chain(route.stuck.iter().map(|(_, area)| area));
        areas.any(|&area| self.edited.has(side, area))
    }

    /// Whether a difference between a pair's routes can be more than luck.
    pub fn is_touched(&self, [old, new]: RoutePair) -> bool {
        self.meets_an_edit(BASE, old)
            || self.meets_an_edit(HEAD, new)
            || old.spec.start.distance(new.spec.start).max(old.spec.goal.distance(new.spec.goal))
                > END_SLACK
    }

    /// The places at which stuck events rose beyond chance or, with none, a rise on the whole map.
    /// Routes are counted and not events, since a bot that is stuck stays so for several.
    pub fn stuck_rises(&self) -> Vec<Change> {
        let touched: Vec<RoutePair> =
            self.pairs.iter().copied().filter(|&p| self.is_touched(p)).collect();
        let events = [BASE, HEAD].map(|side| Events::of(&touched, side));
        let known = Events::of(&self.pairs, BASE);
        let centres = gather(&events[HEAD].points, SAME_PLACE).into_iter();
        let places: Vec<(Vec3, StuckRise)> = centres
            .map(|members| events[HEAD].points[members[0]])
            .map(|centre| {
                let is_known =
                    known.locator.has_near(centre, NEARBY) || self.links.failed_near(centre);
                (centre, self.rise_at(centre, is_known, &touched, &events))
            })
            .collect();
        let worst = places.iter().max_by_key(|(_, rise)| rise.worse).map(|&(centre, _)| centre);
        let (chance, tests) = (self.links.pair.terms.chance, places.len() + 1);
        let is_sure = |(_, rise): &(Vec3, StuckRise)| {
            rise.stopped >= LEAST_STOPPED || chance.is_a_sure_rise(rise.worse, rise.better, tests)
        };
        let mut rises: Vec<_> = places.into_iter().filter(is_sure).collect();
        if rises.is_empty() {
            rises.extend(worst.map(|centre| (centre, rise_on_the_map(&touched))).filter(is_sure));
        }
        let change = |(position, rise)| {
            Change::new(Effect::Harm, Some(self.links.class), position, ChangeKind::Stuck(rise))
        };
        rises.into_iter().map(change).collect()
    }

    /// `is_known` says that bots already failed there in the base.
    fn rise_at(
        &self,
        centre: Vec3,
        is_known: bool,
        pairs: &[RoutePair],
        events: &[Events; 2],
    ) -> StuckRise {
        let only_on = |side: usize| {
            let other = events[1 - side].routes_near(centre, NEARBY);
            events[side]
                .routes_near(centre, SAME_PLACE)
                .into_iter()
                .filter(move |r| !other.contains(r))
        };
        let is_at_an_edit = |&(at, area): &(Vec3, AreaIndex)| {
            at.distance(centre) <= SAME_PLACE && self.edited.has(HEAD, area)
        };
        // Mending one place sends bots on to the next, which is no harm if they are no worse off.
        let is_worse = |&route: &usize| {
            let [old, new] = pairs[route];
            trend(pairs[route]).is_gt()
                || (!is_known && (old.outcome.has_arrived() || new.stuck.iter().any(is_at_an_edit)))
        };
        let is_stopped = |&route: &usize| {
            let [_, new] = pairs[route];
            let is_new = !is_known && self.links.pair.terms.is_same_bot;
            is_new && !new.outcome.has_arrived() && new.stuck.last().is_some_and(is_at_an_edit)
        };
        StuckRise {
            is_whole_map: false,
            events: events.each_ref().map(|side| side.locator.near(centre, SAME_PLACE).count()),
            worse: only_on(HEAD).filter(is_worse).count(),
            better: only_on(BASE).count(),
            stopped: only_on(HEAD).filter(is_stopped).count(),
        }
    }
}

/// Greater if a route sticks more on the head. One that arrives only there is better for it.
fn trend([old, new]: RoutePair) -> std::cmp::Ordering {
    let by_events = new.stuck.len().cmp(&old.stuck.len());
    let only_now_arrives = new.outcome.has_arrived() && !old.outcome.has_arrived();
    if only_now_arrives { std::cmp::Ordering::Less } else { by_events }
}

fn rise_on_the_map(pairs: &[RoutePair]) -> StuckRise {
    StuckRise {
        is_whole_map: true,
        events: [BASE, HEAD].map(|side| pairs.iter().map(|pair| pair[side].stuck.len()).sum()),
        worse: pairs.iter().filter(|&&pair| trend(pair).is_gt()).count(),
        better: pairs.iter().filter(|&&pair| trend(pair).is_lt()).count(),
        stopped: 0,
    }
}

/// The stuck events on one side of some pairs.
struct Events {
    points: Vec<Vec3>,
    /// The index of each one's pair.
    routes: Vec<usize>,
    locator: Locator,
}

impl Events {
    fn of(pairs: &[RoutePair], side: usize) -> Self {
        let of_route = |(index, pair): (usize, &RoutePair)| {
            pair[side].stuck.iter().map(|&(point, _)| (point, index)).collect::<Vec<_>>()
        };
        let (points, routes): (Vec<Vec3>, _) = pairs.iter().enumerate().flat_map(of_route).unzip();
        Self { locator: Locator::of_points(points.iter().copied()), points, routes }
    }

    fn routes_near(&self, point: Vec3, range: f32) -> BTreeSet<usize> {
        self.locator.near(point, range).map(|event| self.routes[event]).collect()
    }
}
