//! Gathers failing links and held-up routes into sites.
//!
//! A hold-up belongs to a failing link of its class and rule set if one is near. The others are
//! grouped by place and diagnosed from a route. All the witnesses then join by place and cause.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use super::{Failure, Holdup, Source, Witness, total_lost};
use crate::audit::causes::{Cause, Diagnoser};
use crate::geometry::Vec3;
use crate::mesh::locator::Locator;
use crate::mesh::{AreaId, LadderId};
use crate::pool::Pool;
use crate::world::{BodyId, Tracer, World};

// Distances, in units.
/// Bots on the two sides of a thick beam are this far apart.
const SAME_SPOT: f32 = 64.0;
/// Failures at one body, or between the same two areas, may be further apart.
const SAME_THING: f32 = 160.0;
/// A row of failures along a long railing breaks into sites no longer than this each way.
const WIDEST_SITE: f32 = 256.0;
/// A failure this near an earlier one of its site is not kept for later ones to be compared with.
/// That bounds the work where thousands of routes stick at one spot.
const SAME_ANCHOR: f32 = 8.0;

/// A site that has not been ranked.
#[derive(Default)]
pub struct Gathered<'a> {
    pub failures: Vec<Failure<'a>>,
    pub holdups: Vec<Holdup<'a>>,
    pub witnesses: Vec<Witness<'a>>,
}

/// A witness and the hold-ups that it explains.
struct Case<'a> {
    witness: Witness<'a>,
    /// The witness's own or, where that is unknown, that of another class at the same place.
    cause: Cause,
    holdups: Vec<Holdup<'a>>,
}

/// The sites are in the order of their first failures, and then come those that only routes show.
pub fn gather<'a>(
    failures: Vec<Failure<'a>>,
    holdups: Vec<Holdup<'a>>,
    diagnoser: &Diagnoser,
    pool: &Pool,
) -> Vec<Gathered<'a>> {
    let mut cases: Vec<Case> = failures.into_iter().map(Case::of_link).collect();
    let locator = Locator::of_points(cases.iter().map(|case| case.witness.position));
    let mut unexplained = Vec::new();
    for holdup in holdups {
        match explanation(&holdup, &cases, &locator) {
            Some(index) => cases[index].holdups.push(holdup),
            None => unexplained.push(holdup),
        }
    }
    cases.extend(diagnose(unexplained, diagnoser, pool));

    let world = &diagnoser.walker.terrain.map.level.world;
    let mut sites = Vec::new();
    for group in groups(cases, |case| case.anchor(world)) {
        let mut site = Gathered::default();
        for Case { mut witness, holdups, .. } in group {
            if let Source::Link(result) = witness.source {
                site.failures.push(Failure { result, diagnosis: witness.diagnosis.clone() });
            }
            witness.lost_seconds = total_lost(&holdups);
            site.witnesses.push(witness);
            site.holdups.extend(holdups);
        }
        sites.push(site);
    }
    sites
}

/// The index of the failing link, of the same class and rule set, that explains a hold-up. Best is
/// the link that the bot was taking if it fails at the same spot, then the nearest other one there,
/// and last the bot's own link further off.
fn explanation(holdup: &Holdup, cases: &[Case], locator: &Locator) -> Option<usize> {
    let (route, position) = (holdup.route, holdup.position());
    let fit = |index: usize| {
        let witness = &cases[index].witness;
        let is_its_link = witness.link.map(|link| link.index) == holdup.link();
        let distance = witness.position.distance(position);
        let is_its_bot = witness.set == route.set && witness.class == route.spec.class;
        let fits = is_its_bot && (is_its_link || distance <= SAME_SPOT);
        fits.then_some((distance > SAME_SPOT, !is_its_link, distance.to_bits(), index))
    };
    locator.near(position, WIDEST_SITE).filter_map(fit).min().map(|(.., index)| index)
}

/// A case for each place, rule set and class, the costliest places first.
fn diagnose<'a>(holdups: Vec<Holdup<'a>>, diagnoser: &Diagnoser, pool: &Pool) -> Vec<Case<'a>> {
    let anchor = |holdup: &Holdup| Anchor {
        kind: holdup.is_death(),
        position: holdup.position(),
        body: None,
        ends: None,
    };
    let mut places = groups(holdups, anchor);
    places.sort_by_cached_key(|place| Reverse(total_lost(place).to_bits()));
    let cases_at = |tracer: &mut Tracer, place: &Vec<Holdup<'a>>| {
        let mut by_bot: BTreeMap<_, Vec<Holdup>> = BTreeMap::new();
        for holdup in place {
            let bot = (holdup.route.set, holdup.route.spec.class);
            by_bot.entry(bot).or_default().push(holdup.clone());
        }
        let mut cases: Vec<Case> =
            by_bot.into_values().map(|same| Case::of_routes(same, diagnoser, tracer)).collect();
        for same_set in cases.chunk_by_mut(|a, b| a.witness.set == b.witness.set) {
            let known = same_set.iter().map(|case| case.cause).find(|&c| c != Cause::Unknown);
            let unknown = same_set.iter_mut().filter(|case| case.cause == Cause::Unknown);
            unknown.for_each(|case| case.cause = known.unwrap_or(Cause::Unknown));
        }
        cases
    };
    pool.map(&places, || diagnoser.walker.tracer(), cases_at).into_iter().flatten().collect()
}

impl<'a> Case<'a> {
    fn of_link(failure: Failure<'a>) -> Self {
        let result = failure.result;
        let witness = Witness {
            source: Source::Link(result),
            class: result.class,
            set: result.set,
            link: Some(result.link),
            position: failure.position(),
            diagnosis: failure.diagnosis,
            doubts: result.confidence,
            lost_seconds: 0.0,
        };
        Self { cause: witness.diagnosis.cause(), witness, holdups: Vec::new() }
    }

    /// The hold-ups are of one class and rule set, and the one nearest their middle is diagnosed.
    fn of_routes(holdups: Vec<Holdup<'a>>, diagnoser: &Diagnoser, tracer: &Tracer) -> Self {
        let middle = holdups.iter().map(Holdup::position).sum::<Vec3>() / holdups.len() as f32;
        let off = |holdup: &&Holdup| holdup.position().distance(middle).to_bits();
        let typical = holdups.iter().min_by_key(off).unwrap_or(&holdups[0]);
        let (route, tick) = (typical.route, typical.tick());
        let witness = Witness {
            source: Source::Route(route, tick),
            class: route.spec.class,
            set: route.set,
            diagnosis: diagnoser.of_route(tracer, route, tick),
            link: typical.link().map(|link| diagnoser.walker.terrain.mesh[link]),
            position: typical.position(),
            doubts: typical.doubts(),
            lost_seconds: 0.0,
        };
        Self { cause: witness.diagnosis.cause(), witness, holdups }
    }

    /// One site has one cause, and its geometry is either complete or in doubt.
    fn anchor(&self, world: &World) -> Anchor<(Cause, bool)> {
        let Witness { link, position, doubts, ref diagnosis, .. } = self.witness;
        Anchor {
            kind: (self.cause, doubts.is_full()),
            position,
            body: diagnosis.measurement().blocker.map(|solid| world.solid(solid).body),
            ends: link
                .map(|link| link.id)
                .map(|id| (id.from.min(id.to), id.from.max(id.to), id.ladder)),
        }
    }
}

/// What decides whether two failures or hold-ups are at one place. They must be of one `kind`.
struct Anchor<K> {
    kind: K,
    position: Vec3,
    /// The blocker's.
    body: Option<BodyId>,
    /// The link's two areas, whichever way it runs, and its ladder.
    ends: Option<(AreaId, AreaId, Option<LadderId>)>,
}

impl<K> Anchor<K> {
    fn is_at_same_place(&self, other: &Self) -> bool {
        let is_one_thing = (self.ends.is_some() && self.ends == other.ends)
            || (self.body.is_some() && self.body == other.body);
        self.position.distance(other.position) <= if is_one_thing { SAME_THING } else { SAME_SPOT }
    }
}

/// Each item joins the group of the nearest earlier one at the same place. The order is kept.
fn groups<T, K: Copy + Eq + Hash>(items: Vec<T>, anchor: impl Fn(&T) -> Anchor<K>) -> Vec<Vec<T>> {
    let (mut groups, mut origins) = (Vec::<Vec<T>>::new(), Vec::<Vec3>::new());
    let mut cells: HashMap<_, Vec<(Anchor<K>, usize)>> = HashMap::new();
    for item in items {
        let anchor = anchor(&item);
        let (kind, cell) = (anchor.kind, (anchor.position / SAME_THING).floor().as_ivec3());
        let around = (-1..=1).flat_map(|x| (-1..=1).map(move |y| (kind, cell.x + x, cell.y + y)));
        let distance = |other: &Anchor<K>| other.position.distance(anchor.position);
        let nearest = (around.filter_map(|key| cells.get(&key)).flatten())
            .filter(|(other, _)| anchor.is_at_same_place(other))
            .filter(|&&(_, group)| origins[group].distance(anchor.position) <= WIDEST_SITE)
            .min_by(|a, b| distance(&a.0).total_cmp(&distance(&b.0)));
        let is_new_ground = nearest
            .is_none_or(|(other, _)| other.ends != anchor.ends || distance(other) > SAME_ANCHOR);
        let group = nearest.map_or(groups.len(), |&(_, group)| group);
        if group == groups.len() {
            groups.push(Vec::new());
            origins.push(anchor.position);
        }
        groups[group].push(item);
        if is_new_ground {
            cells.entry((kind, cell.x, cell.y)).or_default().push((anchor, group));
        }
    }
    groups
}
