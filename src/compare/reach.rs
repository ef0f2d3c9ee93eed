//! The places that bots could get to in one version of a mesh and cannot in another.

use std::collections::{BTreeMap, BTreeSet};

use super::matching::View;
use crate::geometry::Vec3;
use crate::mesh::regions::{AreaSet, Network, Regions, by_position, patches};
use crate::mesh::{Area, AreaIndex, Link};

/// With no spawns, bots are taken to start in each region that has one in so many of the areas.
const ORIGIN_SHARE: usize = 10;

/// Areas that are joined to each other and are now out of reach.
pub struct Loss {
    /// The link by which they used to be entered.
    pub way_in: Link,
    pub areas: Vec<AreaIndex>,
    /// How many of them the other mesh does not have at all.
    pub deleted: usize,
}

/// Where bots start in one mesh, and what they can get to from there.
pub struct Reach<'a> {
    view: View<'a>,
    passable: Vec<&'a Link>,
    network: Network<'a>,
    regions: Regions,
    /// Empty if the map has none.
    spawns: Vec<AreaIndex>,
}

impl<'a> Reach<'a> {
    /// `passable` are links of the view's own mesh.
    pub fn new(view: View<'a>, passable: Vec<&'a Link>, spawns: &[Vec3]) -> Self {
        let network = Network::new(view.mesh(), passable.iter().copied());
        let spawns = spawns.iter().filter_map(|&spawn| view.mesh().area_of(spawn)).collect();
        Self { view, passable, regions: network.regions(), network, spawns }
    }

    /// What is lost when only `passable`, links of the other mesh, can be taken. Each spawn counts
    /// by itself, so a cut between two teams is seen though each still has its half.
    pub fn losses(&self, passable: Vec<&Link>) -> Vec<Loss> {
        let after = Network::new(self.view.reversed().mesh(), passable);
        let mut losses: BTreeMap<_, Loss> = BTreeMap::new();
        for origin in self.origins(&after.regions()) {
            let was_reached = self.network.reach([origin]);
            let is_reached = after.reach(self.view.same_floor(&self.view.mesh()[origin]));
            let lost = AreaSet::of(self.view.mesh(), |area| {
                was_reached.has(area.index) && !self.is_among(area, &is_reached)
            });
            for loss in self.in_patches(&was_reached, &lost) {
                let held = losses.get(&loss.way_in.id).map_or(0, |held| held.areas.len());
                if loss.areas.len() > held {
                    losses.insert(loss.way_in.id, loss);
                }
            }
        }
        losses.into_values().collect()
    }

    /// One area for each set of starts that reach alike, both before and after.
    fn origins(&self, after: &Regions) -> Vec<AreaIndex> {
        let areas = self.view.mesh().areas();
        let grouped = |starts: &mut dyn Iterator<Item = AreaIndex>| {
            let mut groups: BTreeMap<_, Vec<AreaIndex>> = BTreeMap::new();
            for start in starts {
                let there = self.view.same_floor(&areas[start.get()]);
                let there: BTreeSet<usize> = there.into_iter().map(|a| after.of(a)).collect();
                if !there.is_empty() {
                    groups.entry((self.regions.of(start), there)).or_default().push(start);
                }
            }
            groups.into_values().collect::<Vec<_>>()
        };
        let mut groups = grouped(&mut self.spawns.iter().copied());
        if groups.is_empty() || self.are_spawns_shut_in() {
            let mut large = grouped(&mut areas.iter().map(|area| area.index));
            let largest = large.iter().map(Vec::len).max().unwrap_or(0);
            let least = areas.len().div_ceil(ORIGIN_SHARE).min(largest);
            large.retain(|group| group.len() >= least);
            groups.extend(large.into_iter().take(ORIGIN_SHARE));
        }
        groups.iter().map(|group| group[0]).collect()
    }

    /// Whether most of the mesh is one region that no spawn leads to. In play, a teleporter or a door
    /// that opens at round start must let bots into it.
    fn are_spawns_shut_in(&self) -> bool {
        let most = self.view.mesh().areas().len() / 2;
        let body = self.regions.members.iter().find(|region| region.len() > most);
        body.is_some_and(|body| !self.network.reach(self.spawns.iter().copied()).has(body[0]))
    }

    /// Whether an area's place is among some areas of the other mesh. For one that was redrawn,
    /// it is enough to come near its middle.
    fn is_among(&self, area: &Area, others: &AreaSet) -> bool {
        if let Some(twin) = self.view.area_twin(area.index) {
            return others.has(twin.index);
        }
        let overlapping = self.view.overlaps(area).map(|(other, _)| other);
        overlapping.chain(self.view.areas_near(area.centre())).any(|other| others.has(other.index))
    }

    fn in_patches(&self, was_reached: &AreaSet, lost: &AreaSet) -> Vec<Loss> {
        let enters =
            |link: &&&Link| was_reached.has(link.from) && !lost.has(link.from) && lost.has(link.to);
        let mut entries: Vec<&Link> = self.passable.iter().filter(enters).copied().collect();
        if entries.is_empty() {
            return Vec::new();
        }
        entries.sort_by(|a, b| by_position(a.point, b.point));
        let mesh = self.view.mesh();
        let mut patches = patches(mesh, self.view.links(), lost);
        let loss = |way_in: &Link| {
            let patch = patches.of(way_in.to);
            let areas = std::mem::take(&mut patches.members[patch]);
            let is_gone = |area: &&AreaIndex| self.view.same_floor(&mesh[**area]).is_empty();
            let deleted = areas.iter().filter(is_gone).count();
            (!areas.is_empty()).then_some(Loss { way_in: *way_in, areas, deleted })
        };
        entries.into_iter().filter_map(loss).collect()
    }
}
