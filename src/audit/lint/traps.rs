//! Areas that a class can enter and, by its planner's verdicts, never leave.

use std::collections::BTreeMap;

use super::plans::Plans;
use super::{Facts, Fault};
use crate::mesh::regions::{AreaSet, Network, by_position, patches};
use crate::mesh::{AreaIndex, Link, Mesh};
use crate::movement::Class;

/// A region with a spawn and an objective is only a spawn room if another has this many times its areas.
const SMALLEST_BODY_SHARE: usize = 8;

/// The areas of the spawns and of the objectives. A mesh alone has neither.
#[derive(Default)]
pub(super) struct Anchors {
    pub spawns: Vec<AreaIndex>,
    pub objectives: Vec<AreaIndex>,
}

/// One patch of trapped areas, for all the classes that it holds.
#[derive(Default)]
struct Trap<'a> {
    classes: Vec<Class>,
    ways_in: Vec<&'a Link>,
}

/// One fault for each patch of trapped areas, at an area by which it is entered.
pub(super) fn find(mesh: &Mesh, plans: &[Plans], anchors: &Anchors) -> Vec<Fault> {
    let (links, every_link) = (mesh.all_links(), Network::of(mesh, |_| true));
    let mut traps: BTreeMap<Vec<AreaIndex>, Trap> = BTreeMap::new();
    for plans in plans {
        let Some((entered, trapped)) = trapped_areas(&every_link, plans, anchors) else {
            continue;
        };
        let enters = |link: &&Link| {
            let is_outside = entered.has(link.from) && !trapped.has(link.from);
            is_outside && trapped.has(link.to) && plans.allows(link)
        };
        let ways_in: Vec<&Link> = links.iter().filter(enters).collect();
        if ways_in.is_empty() {
            continue;
        }
        let patches = patches(mesh, links, &trapped);
        let mut by_patch: BTreeMap<usize, Vec<&Link>> = BTreeMap::new();
        for link in ways_in {
            by_patch.entry(patches.of(link.to)).or_default().push(link);
        }
        for (patch, ways_in) in by_patch {
            let mut areas = patches.members[patch].clone();
            areas.sort();
            let trap = traps.entry(areas).or_default();
            trap.classes.push(plans.class);
            trap.ways_in.extend(ways_in);
        }
    }
    traps.into_iter().filter_map(|(areas, trap)| fault(mesh, plans, &areas, trap)).collect()
}

fn fault(mesh: &Mesh, plans: &[Plans], areas: &[AreaIndex], mut trap: Trap) -> Option<Fault> {
    trap.ways_in.sort_by(|a, b| {
        let entries = by_position(mesh[a.to].centre(), mesh[b.to].centre());
        entries.then(by_position(a.point, b.point)).then(a.id.cmp(&b.id))
    });
    trap.ways_in.dedup_by_key(|link| link.id);
    let plans = plans.iter().find(|plans| plans.class == trap.classes[0])?;
    let leaving = areas.iter().flat_map(|&area| mesh.links_from(&mesh[area]));
    let way_out = (leaving.filter(|link| areas.binary_search(&link.to).is_err()))
        .filter_map(|link| Some((link.id, plans.refusal(link)?, link.rise)))
        .min_by(|a, b| a.2.total_cmp(&b.2));
    let facts = Facts::Trap {
        areas: areas.iter().map(|&area| mesh[area].id).collect(),
        ways_in: trap.ways_in.iter().map(|link| link.id).collect(),
        way_out,
    };
    let fault = Fault::on_area(facts, &mesh[trap.ways_in.first()?.to]);
    Some(fault.over(areas.iter().map(|&area| mesh[area].bounds())).affecting(trap.classes))
}

/// The areas that a class can get to, and those of them from which it cannot get back to the body of
/// the mesh. Where bots start on an island, only a region that nothing leads out of is trapped.
fn trapped_areas(
    every_link: &Network,
    plans: &Plans,
    anchors: &Anchors,
) -> Option<(AreaSet, AreaSet)> {
    let (mesh, body) = (plans.mesh, body(plans, anchors)?);
    let areas = || mesh.areas().iter().map(|area| area.index);
    let mut starts = anchors.spawns.clone();
    if starts.is_empty() {
        // Any area that the mesh does not lead to may be there because bots start on it.
        let linked = every_link.reach([body]);
        starts.extend(areas().filter(|&area| !linked.has(area)).chain([body]));
    }
    let entered = plans.network.reach(starts);
    let returning = plans.network.reversed().reach([body]);
    let past = plans.network.reach(areas().filter(|&a| entered.has(a) && returning.has(a)));
    let trapped = AreaSet::of(mesh, |area| {
        let is_shut_in = past.has(area.index) || !plans.has_exit[plans.regions.of(area.index)];
        entered.has(area.index) && !returning.has(area.index) && is_shut_in
    });
    Some((entered, trapped))
}

/// An area of the region where the match is played: one with a spawn and an objective, or else the one
/// with the most areas. Of equals, one with an exit is taken, so that what lies past the exit is a
/// trap; but where every area stands alone, the one at the bottom is the body.
fn body(plans: &Plans, anchors: &Anchors) -> Option<AreaIndex> {
    let regions = &plans.regions;
    let holding = |areas: &[AreaIndex]| {
        let mut holds = vec![false; regions.members.len()];
        areas.iter().for_each(|&area| holds[regions.of(area)] = true);
        holds
    };
    let (has_spawn, has_objective) = (holding(&anchors.spawns), holding(&anchors.objectives));
    let most = regions.members.iter().map(Vec::len).max()?;
    let rank = |&region: &usize| {
        let (members, spawn, objective) =
            (&regions.members[region], has_spawn[region], has_objective[region]);
        let is_played = spawn && objective && members.len() * SMALLEST_BODY_SHARE >= most;
        let suits_its_exits = plans.has_exit[region] == (members.len() > 1);
        (
            is_played,
            members.len(),
            objective,
            spawn,
            suits_its_exits,
            plans.floor_size(region).round() as u64,
        )
    };
    (0..regions.members.len()).max_by_key(rank).map(|region| regions.members[region][0])
}
