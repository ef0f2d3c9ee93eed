//! Where the game's planner sends one class under one rule set, and which failing links are fatal.

use std::collections::{BTreeMap, BTreeSet};

use super::class_graph::{Access, ClassGraph};
use crate::mesh::regions::Network;
use crate::mesh::{AreaIndex, LinkIndex};
use crate::walk::journeys::{DrawnRoute, Purpose};
use crate::walk::{SetIndex, Walker};

/// The first plan of one route.
pub struct Planned {
    pub links: Vec<LinkIndex>,
    /// It leads from a spawn to an objective or to the other team.
    is_outward: bool,
}

pub struct Traffic {
    /// Those for which there is a plan.
    pub routes: Vec<Planned>,
    /// By link, how many of them take it.
    pub uses: Vec<u32>,
    /// The links that keep the class from an objective which the planner thinks it can reach.
    pub cuts: BTreeSet<LinkIndex>,
    /// The links that the planner thinks lead out of a place which the class cannot leave.
    pub traps: BTreeSet<LinkIndex>,
}

impl Traffic {
    pub fn new(
        walker: &Walker,
        graph: &ClassGraph,
        set: SetIndex,
        journeys: &[DrawnRoute],
    ) -> Self {
        let (mesh, tracer) = (graph.mesh, walker.tracer());
        let router = walker.router(&tracer, set);
        let plan = |journey: &DrawnRoute| {
            let is_outward = !matches!(journey.purpose, Purpose::FromObjective | Purpose::Roaming);
            Some(Planned { links: router.plan(&journey.spec)?.links, is_outward })
        };
        let routes: Vec<Planned> = journeys.iter().filter_map(plan).collect();
        let mut uses = vec![0; mesh.all_links().len()];
        routes.iter().flat_map(|route| &route.links).for_each(|link| uses[link.get()] += 1);

        let onward = graph.network(Access::Passable);
        let passable = Passable { back: onward.reversed(), onward };
        let spawns = walker.terrain.map.level.features.spawns.iter();
        let spawns: Vec<_> = spawns.filter_map(|spawn| mesh.area_of(spawn.position)).collect();
        let hub = mesh.all_links().iter().max_by_key(|link| uses[link.index.get()]);
        let traps = hub.map(|hub| traps(graph, &passable, &spawns, hub.from)).unwrap_or_default();
        Self { cuts: cuts(graph, &passable, &routes), traps, routes, uses }
    }

    /// Whether a link cuts off an objective or makes a trap.
    pub fn is_fatal(&self, link: LinkIndex) -> bool {
        self.cuts.contains(&link) || self.traps.contains(&link)
    }
}

/// What leads where by passable links, and the same turned round.
struct Passable<'a> {
    onward: Network<'a>,
    back: Network<'a>,
}

/// On each outward route whose goal cannot really be reached, the failing links that nothing leads
/// round: their destination cannot be reached, and the goal cannot be from their source.
fn cuts(graph: &ClassGraph, passable: &Passable, routes: &[Planned]) -> BTreeSet<LinkIndex> {
    let (mut reach_from, mut reach_to, mut cuts) =
        (BTreeMap::new(), BTreeMap::new(), BTreeSet::new());
    for route in routes.iter().filter(|route| route.is_outward) {
        for &shut in route.links.iter().filter(|&&link| graph.access(link) == Access::Allowed) {
            let start = graph.mesh[route.links[0]].from;
            let goal = graph.mesh[route.links[route.links.len() - 1]].to;
            let reached = reach_from.entry(start).or_insert_with(|| passable.onward.reach([start]));
            let link = &graph.mesh[shut];
            if !reached.has(goal) && !reached.has(link.to) {
                let leads_there =
                    reach_to.entry(goal).or_insert_with(|| passable.back.reach([goal]));
                cuts.extend((!leads_there.has(link.from)).then_some(shut));
            }
        }
    }
    cuts
}

/// The failing links that would lead home from areas that have no other way there. Home is the spawns.
/// Where nothing leads back into them, or there are none, `hub`, the busiest area, counts too.
fn traps(
    graph: &ClassGraph,
    passable: &Passable,
    spawns: &[AreaIndex],
    hub: AreaIndex,
) -> BTreeSet<LinkIndex> {
    let from_hub = graph.network(Access::Allowed).reach([hub]);
    let needs_hub = !spawns.iter().any(|&spawn| from_hub.has(spawn));
    let homes = spawns.iter().copied().chain(needs_hub.then_some(hub));
    let (entered, gets_home) = (passable.onward.reach(homes.clone()), passable.back.reach(homes));
    let traps = graph.mesh.all_links().iter().filter(|link| {
        graph.access(link.index) == Access::Allowed
            && entered.has(link.from)
            && !gets_home.has(link.from)
            && gets_home.has(link.to)
    });
    traps.map(|link| link.index).collect()
}
