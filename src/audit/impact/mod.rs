//! What the game's planner says of each site: how many routes lead through it, whether there is a
//! way round, and whether it cuts anything off. None of this needs routes to be walked.

mod class_graph;
mod traffic;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

pub use class_graph::Detour;

use super::causes::Cause;
use super::sites::{Failure, Gathered, Site, Source, Witness, lost_in_a_trial};
use crate::mesh::{LinkIndex, Search};
use crate::movement::Class;
use crate::pool::Pool;
use crate::walk::{LinkResult, SetIndex, Walker, journeys};
use class_graph::ClassGraph;
use traffic::Traffic;

/// So many routes are planned for each class.
const PLANNED_ROUTES: u32 = 200;
/// Fewer will do where routes are walked too, since the planned ones then only break ties.
const PLANNED_BESIDE_WALKED: u32 = 50;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Impact {
    /// The share of planned routes that take a failing link here, for the class that does so most.
    pub planned_share: f32,
    /// The seconds that 100 routes of each playing class would lose, if they fared as trials do.
    pub expected_loss: f32,
    /// The way round the witness's link, for its class. There is none where only routes fail.
    pub detour: Option<Detour>,
    /// The classes that it keeps from an objective.
    pub cuts_off: Vec<Class>,
    /// The classes that can get in and not out.
    pub traps: Vec<Class>,
}

/// What the planner makes of one class under one rule set.
struct Outlook<'a> {
    graph: ClassGraph<'a>,
    traffic: Traffic,
    /// By a site's index.
    loads: HashMap<usize, Load>,
}

/// How the planned routes meet one site.
#[derive(Clone, Copy, Default)]
struct Load {
    /// The share of them that take one of its failing links.
    share: f32,
    /// The mean over all of them of the time that they can expect to lose there.
    lost_seconds: f32,
}

/// The sites in the same order, each with its impact and with its witnesses sorted.
pub fn assess<'a>(
    walker: &Walker,
    results: &[LinkResult],
    mut sites: Vec<Gathered<'a>>,
    pool: &Pool,
) -> Vec<Site<'a>> {
    let mut failing: BTreeMap<(SetIndex, Class), Vec<(usize, &Failure)>> = BTreeMap::new();
    for (index, site) in sites.iter().enumerate() {
        for failure in under_first_set(site) {
            let bot = (failure.result.set, failure.result.class);
            failing.entry(bot).or_default().push((index, failure));
        }
    }
    let failing: Vec<_> = failing.into_iter().collect();
    let outlook = |(): &mut (), (bot, failures): &(_, Vec<_>)| {
        (*bot, Outlook::new(walker, results, *bot, failures))
    };
    let outlooks: BTreeMap<_, _> = pool.map(&failing, || (), outlook).into_iter().collect();

    let plays = |class| journeys::plays(walker.terrain.map, walker.plan, class);
    let playing: BTreeSet<Class> =
        walker.plan.classes.iter().copied().filter(|&c| plays(c)).collect();
    for site in &mut sites {
        site.witnesses.sort_by_cached_key(|witness| {
            let outlook = outlooks.get(&(witness.set, witness.class));
            (witness.set, Reverse(how_telling(witness, playing.contains(&witness.class), outlook)))
        });
    }
    let indexed: Vec<_> = sites.iter().enumerate().collect();
    let impacts = pool.map(&indexed, Search::default, |search, &(index, site)| {
        impact(index, site, &outlooks, &playing, search)
    });
    let site = |(Gathered { failures, holdups, witnesses }, impact)| Site {
        number: 0,
        failures,
        holdups,
        witnesses,
        impact,
        seen_in_logs: 0,
        folded: None,
    };
    sites.into_iter().zip(impacts).map(site).collect()
}

fn under_first_set<'s, 'a>(site: &'s Gathered<'a>) -> impl Iterator<Item = &'s Failure<'a>> {
    let first = site.witnesses.iter().map(|witness| witness.set).min();
    site.failures.iter().filter(move |failure| Some(failure.result.set) == first)
}

/// A witness with a cause is best, then one whose class plays, then one that costs walked routes
/// most, then a failing link that is fatal, that routes are planned over, and that fails most often.
fn how_telling(witness: &Witness, plays: bool, outlook: Option<&Outlook>) -> impl Ord + use<> {
    let on_link = match witness.source {
        Source::Link(result) => {
            let (link, counts) = (result.link.index, result.counts());
            let uses = outlook.map_or(0, |outlook| outlook.traffic.uses[link.get()]);
            let is_fatal = outlook.is_some_and(|outlook| outlook.traffic.is_fatal(link));
            let failed = (counts.trials - counts.clean) as f32 / counts.trials.max(1) as f32;
            Some((
                is_fatal,
                uses > 0,
                counts.arrived == 0,
                failed.to_bits(),
                Reverse(result.class),
                uses,
            ))
        }
        Source::Route(..) => None,
    };
    (witness.diagnosis.cause() != Cause::Unknown, plays, witness.lost_seconds.to_bits(), on_link)
}

fn impact(
    index: usize,
    site: &Gathered,
    outlooks: &BTreeMap<(SetIndex, Class), Outlook>,
    playing: &BTreeSet<Class>,
    search: &mut Search,
) -> Impact {
    let mut links: BTreeMap<Class, Vec<LinkIndex>> = BTreeMap::new();
    for failure in under_first_set(site) {
        links.entry(failure.result.class).or_default().push(failure.result.link.index);
    }
    let (witness, mut impact) = (&site.witnesses[0], Impact::default());
    for (class, links) in links {
        let Outlook { graph, traffic, loads } = &outlooks[&(witness.set, class)];
        let has_any = |fatal: &BTreeSet<_>| links.iter().any(|link| fatal.contains(link));
        impact.cuts_off.extend(has_any(&traffic.cuts).then_some(class));
        impact.traps.extend(has_any(&traffic.traps).then_some(class));
        if playing.contains(&class) || !playing.contains(&witness.class) {
            let load = loads.get(&index).copied().unwrap_or_default();
            impact.planned_share = impact.planned_share.max(load.share);
            impact.expected_loss += 100.0 * load.lost_seconds;
        }
        if let Source::Link(result) = witness.source
            && class == witness.class
        {
            impact.detour = Some(graph.detour(search, &result.link, &links));
        }
    }
    impact
}

impl<'a> Outlook<'a> {
    /// Each failure comes with the index of its site.
    fn new(
        walker: &Walker<'a>,
        results: &[LinkResult],
        (set, class): (SetIndex, Class),
        failures: &[(usize, &Failure)],
    ) -> Self {
        let graph = ClassGraph::new(walker, results, set, class);
        let count = if walker.plan.routes > 0 { PLANNED_BESIDE_WALKED } else { PLANNED_ROUTES };
        let journeys = journeys::draw_for(walker.terrain, class, count, walker.plan.seed);
        let traffic = Traffic::new(walker, &graph, set, &journeys);
        let mut losses = vec![None; traffic.uses.len()];
        for &(site, failure) in failures {
            losses[failure.result.link.index.get()] = Some((site, lost_in_a_trial(failure.result)));
        }
        let (mut loads, share) = (HashMap::<_, Load>::new(), 1.0 / traffic.routes.len() as f32);
        for route in &traffic.routes {
            // A route that takes several links of one site counts once there, by the worst.
            let mut met: Vec<_> =
                route.links.iter().filter_map(|link| losses[link.get()]).collect();
            met.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
            met.dedup_by_key(|&mut (site, _)| site);
            for (site, loss) in met {
                let load = loads.entry(site).or_default();
                load.share = (load.share + share).min(1.0);
                load.lost_seconds += share * loss;
            }
        }
        Self { graph, traffic, loads }
    }
}
