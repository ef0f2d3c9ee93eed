//! What each site costs in play, and the order that follows.

mod journeys;
mod roads;
mod traffic;

use std::cmp::Reverse;
use std::collections::BTreeMap;

pub use roads::Detour;

pub use super::sites::Site;
use super::sites::{Failure, Witness};
use crate::movement::Class;
use crate::pool::Pool;
use crate::walk::{LinkResult, SetIndex, Walker};
use journeys::Journeys;
use roads::{Access, ClassGraph, LONGEST_DETOUR, Links};
use traffic::{Hazards, Load, Traffic};

/// What a route between seeded areas is worth, against one between a spawn and an objective.
const SEEDED_WEIGHT: f32 = 0.25;
/// A trap costs as much as failing this share of a class's routes.
const TRAP_COST: f32 = 0.02;

/// Shares are those of the class that meets the site most.
#[derive(Clone, Debug, PartialEq)]
pub struct Impact {
    /// Of the routes between spawns and objectives, if the map has any.
    pub play_share: Option<f32>,
    /// Of the routes between seeded pairs of areas.
    pub seeded_share: f32,
    /// Round the lead's link, for its class.
    pub detour: Detour,
    /// The classes that it keeps from an objective.
    pub cuts_off: Vec<Class>,
    /// The classes that can get in and not out.
    pub traps: Vec<Class>,
    /// The routes that fail here, summed over the classes, and up to twice that for a long detour.
    cost: f32,
}

/// The roads that a map's sites lie on.
struct ClassGraphs<'a> {
    links: &'a Links<'a>,
    by_class: BTreeMap<(SetIndex, Class), (ClassGraph<'a>, Traffic)>,
}

/// The sure sites first, then those that cut off an objective, then the costliest.
pub fn rank<'a>(
    walker: &Walker,
    results: &[LinkResult],
    sites: Vec<Vec<Failure<'a>>>,
    pool: &Pool,
) -> Vec<Site<'a>> {
    if sites.is_empty() {
        return Vec::new();
    }
    let links = Links::new(walker.terrain.mesh);
    let journeys = Journeys::new(walker.terrain.map, walker.plan.seed);
    let mut hazards: BTreeMap<(SetIndex, Class), Vec<(usize, &Failure)>> = BTreeMap::new();
    for (site, failures) in sites.iter().enumerate() {
        for failure in under_first_set(failures) {
            let key = (failure.result.set, failure.result.class);
            hazards.entry(key).or_default().push((site, failure));
        }
    }
    let hazards: Vec<_> = hazards.into_iter().collect();
    let by_class = pool.map(
        &hazards,
        || (),
        |(), &(key, ref failures)| {
            let roads = ClassGraph::new(&links, key.1, access(walker, &links, results, key));
            let mut by_link: Hazards = vec![None; links.all.len()];
            for &(site, failure) in failures {
                if let Some(place) = links.place(&failure.result.link) {
                    by_link[place] = Some((site, failure.rate()));
                }
            }
            let traffic = Traffic::new(&roads, &journeys, &by_link, sites.len());
            (key, (roads, traffic))
        },
    );
    let atlas = ClassGraphs { links: &links, by_class: by_class.into_iter().collect() };
    let numbered: Vec<_> = sites.iter().enumerate().collect();
    let assessed = pool.map(&numbered, || (), |(), &(site, failures)| atlas.assess(site, failures));
    let mut ranked: Vec<Site> = assessed.into_iter().flatten().collect();
    ranked.sort_by_cached_key(|site| {
        let failing: f32 = under_first_set(&site.failures).map(Failure::rate).sum();
        let cuts_off = !site.impact.cuts_off.is_empty();
        Reverse((site.is_sure(), cuts_off, site.impact.cost.to_bits(), failing.to_bits()))
    });
    (1..).zip(&mut ranked).for_each(|(number, site)| site.number = number);
    ranked
}

fn under_first_set<'s, 'a>(failures: &'s [Failure<'a>]) -> impl Iterator<Item = &'s Failure<'a>> {
    let first = failures.iter().map(|failure| failure.result.set).min();
    failures.iter().filter(move |failure| Some(failure.result.set) == first)
}

/// A link that was not walked is passable if the planner allows it.
fn access(
    walker: &Walker,
    links: &Links,
    results: &[LinkResult],
    (set, class): (SetIndex, Class),
) -> Vec<Access> {
    let mut walked = vec![None; links.all.len()];
    for result in results.iter().filter(|result| result.set == set && result.class == class) {
        if let Some(place) = links.place(&result.link) {
            walked[place] = Some(result);
        }
    }
    let tracer = walker.tracer();
    let access = |(link, result): (_, Option<&LinkResult>)| match result {
        Some(result) if result.verdict().is_passable(result.counts()) => Access::Passable,
        Some(result) if result.refusal.is_none() => Access::Allowed,
        None if walker.refusal(&tracer, link, class, set).is_none() => Access::Passable,
        _ => Access::Refused,
    };
    links.all.iter().zip(walked).map(access).collect()
}

impl ClassGraphs<'_> {
    fn of(&self, failure: &Failure) -> &(ClassGraph<'_>, Traffic) {
        &self.by_class[&(failure.result.set, failure.result.class)]
    }

    fn assess<'a>(&self, site: usize, failures: &[Failure<'a>]) -> Option<Site<'a>> {
        let place = |failure: &Failure| self.links.place(&failure.result.link);
        let uses = |failure: &Failure| place(failure).map(|place| self.of(failure).1.uses[place]);
        let lead = under_first_set(failures).min_by_key(|failure| {
            let is_used = uses(failure) > Some(0);
            let is_fatal = place(failure).is_some_and(|place| self.of(failure).1.is_fatal(place));
            let telling =
                (is_fatal, is_used, failure.rate().to_bits(), Reverse(failure.result.class));
            Reverse((telling, uses(failure)))
        })?;
        let mut by_class: BTreeMap<Class, Vec<usize>> = BTreeMap::new();
        for failure in under_first_set(failures) {
            by_class.entry(failure.result.class).or_default().extend(place(failure));
        }
        let detour = self.of(lead).0.detour(&lead.result.link, &by_class[&lead.result.class]);
        let mut impact = Impact {
            play_share: None,
            seeded_share: 0.0,
            detour,
            cuts_off: Vec::new(),
            traps: Vec::new(),
            cost: 0.0,
        };
        for (class, places) in by_class {
            let traffic = &self.by_class[&(lead.result.set, class)].1;
            let has_any = |sorted: &[usize]| places.iter().any(|p| sorted.binary_search(p).is_ok());
            impact.cuts_off.extend(has_any(&traffic.cuts).then_some(class));
            impact.traps.extend(has_any(&traffic.traps).then_some(class));
            impact
                .add(traffic.play.get(site), traffic.seeded.get(site).copied().unwrap_or_default());
        }
        let way_round =
            if let Detour::Extra(extra) = detour { extra / LONGEST_DETOUR } else { 1.0 };
        impact.cost = impact.cost * (1.0 + way_round) + TRAP_COST * impact.traps.len() as f32;
        Some(Site {
            number: 0,
            failures: failures.to_vec(),
            lead: lead.clone(),
            witness: Witness::of(lead),
            impact,
        })
    }
}

impl Impact {
    fn add(&mut self, play: Option<&Load>, seeded: Load) {
        self.seeded_share = self.seeded_share.max(seeded.share);
        self.cost += match play {
            Some(play) => {
                self.play_share = Some(self.play_share.unwrap_or(0.0).max(play.share));
                play.failing + SEEDED_WEIGHT * seeded.failing
            }
            None => seeded.failing,
        };
    }
}
