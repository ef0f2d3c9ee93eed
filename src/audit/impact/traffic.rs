//! One class's routes under one rule set, and what each failing link does to them.

use super::journeys::{Journey, Journeys};
use super::roads::{Access, ClassGraph};
use crate::mesh::AreaIndex;
use crate::mesh::regions::Network;

/// The routes that run into one site.
#[derive(Clone, Copy, Debug, Default)]
pub struct Load {
    /// Their share of all routes.
    pub share: f32,
    /// The same, with each counted by the chance that it fails there.
    pub failing: f32,
}

/// For each link that fails, its site and the share of its trials that are not clean.
pub type Hazards = Vec<Option<(usize, f32)>>;

pub struct Traffic {
    /// By site, on routes between spawns and objectives. Empty if the planner finds none.
    pub play: Vec<Load>,
    /// By site, on routes between seeded pairs of areas.
    pub seeded: Vec<Load>,
    /// By link: how many routes of either sort take it.
    pub uses: Vec<u32>,
    /// The links that keep the class from an objective which the planner thinks it can reach. Sorted.
    pub cuts: Vec<usize>,
    /// The links that the planner thinks lead out of a place which the class cannot leave. Sorted.
    pub traps: Vec<usize>,
}

impl Traffic {
    pub fn new(roads: &ClassGraph, journeys: &Journeys, hazards: &Hazards, sites: usize) -> Self {
        let mut uses = vec![0; hazards.len()];
        let mut load = |journeys: &mut dyn Iterator<Item = &Journey>| {
            loads(roads, journeys, hazards, sites, &mut uses)
        };
        let play = load(&mut journeys.outward.iter().chain(&journeys.homeward));
        let seeded = load(&mut journeys.seeded.iter());
        let busiest = (0..uses.len()).max_by_key(|&place| uses[place]);
        let hub = busiest.map(|place| roads.links.all[place].from);
        let onward = roads.network(Access::Passable);
        let passable = Passable { back: onward.reversed(), onward };
        let traps = hub.map_or_else(Vec::new, |hub| traps(roads, &passable, &journeys.spawns, hub));
        Self { play, seeded, uses, cuts: cuts(roads, &passable, &journeys.outward), traps }
    }

    /// Whether a link cuts off an objective or makes a trap.
    pub fn is_fatal(&self, place: usize) -> bool {
        [&self.cuts, &self.traps].iter().any(|links| links.binary_search(&place).is_ok())
    }
}

fn loads(
    roads: &ClassGraph,
    journeys: &mut dyn Iterator<Item = &Journey>,
    hazards: &Hazards,
    sites: usize,
    uses: &mut [u32],
) -> Vec<Load> {
    let (mut loads, mut routes, mut met) = (vec![Load::default(); sites], 0.0, Vec::new());
    for journey in journeys {
        let tree = roads.plan_from(journey.from);
        for &to in journey.to.iter().filter(|&&to| roads.route(&tree, to).next().is_some()) {
            routes += 1.0;
            met.clear();
            for place in roads.route(&tree, to) {
                uses[place] += 1;
                met.extend(hazards[place]);
            }
            met.sort_by(|a: &(usize, f32), b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
            met.dedup_by_key(|&mut (site, _)| site);
            for &(site, rate) in &met {
                loads[site].share += 1.0;
                loads[site].failing += rate;
            }
        }
    }
    let share = |load: Load| Load { share: load.share / routes, failing: load.failing / routes };
    if routes > 0.0 { loads.into_iter().map(share).collect() } else { Vec::new() }
}

/// What leads where by passable links, and the same turned round.
struct Passable<'a> {
    onward: Network<'a>,
    back: Network<'a>,
}

fn cuts(roads: &ClassGraph, passable: &Passable, outward: &[Journey]) -> Vec<usize> {
    let mut cuts = Vec::new();
    for journey in outward {
        let reached = passable.onward.reach([journey.from]);
        let mut tree = None;
        for &to in journey.to.iter().filter(|&&to| !reached.has(to)) {
            let tree = tree.get_or_insert_with(|| roads.plan_from(journey.from));
            let leads_there = passable.back.reach([to]);
            cuts.extend(roads.route(tree, to).filter(|&place| {
                let link = &roads.links.all[place];
                roads.access[place] == Access::Allowed
                    && !reached.has(link.to)
                    && !leads_there.has(link.from)
            }));
        }
    }
    cuts.sort_unstable();
    cuts
}

/// Home is the spawns. Where nothing leads back into them, or there are none, `hub` counts too.
fn traps(
    roads: &ClassGraph,
    passable: &Passable,
    spawns: &[AreaIndex],
    hub: AreaIndex,
) -> Vec<usize> {
    let from_hub = roads.network(Access::Allowed).reach([hub]);
    let needs_hub = !spawns.iter().any(|&spawn| from_hub.has(spawn));
    let homes = spawns.iter().copied().chain(needs_hub.then_some(hub));
    let (entered, gets_home) = (passable.onward.reach(homes.clone()), passable.back.reach(homes));
    let is_trap = |&place: &usize| {
        let link = &roads.links.all[place];
        roads.access[place] == Access::Allowed
            && entered.has(link.from)
            && !gets_home.has(link.from)
            && gets_home.has(link.to)
    };
    (0..roads.access.len()).filter(is_trap).collect()
}
