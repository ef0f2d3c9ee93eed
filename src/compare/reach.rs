//! The places that bots could get to in one version of a mesh and cannot in another.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::unionfind::UnionFind;

use super::matching::View;
use crate::geometry::Vec3;
use crate::mesh::regions::{AreaSet, Network, Regions, by_position};
use crate::mesh::{Area, AreaIndex, Link};

/// With no spawns, bots are taken to start in each region that has one in so many of the areas.
const ORIGIN_SHARE: usize = 10;

/// Some of up to 64 origins, a bit for each. So many are followed in one pass over the mesh.
type Origins = u64;

/// Areas that are joined to each other and are now out of reach.
pub struct Loss {
    /// The links by which they used to be entered: the first by position for each origin.
    pub ways_in: Vec<Link>,
    pub areas: Vec<AreaIndex>,
    /// How many of them the other mesh does not have at all.
    pub deleted: usize,
}

/// Where bots start in one mesh, and what they can get to from there.
pub struct Reach<'a> {
    view: View<'a>,
    network: Network<'a>,
    /// The links that can be taken, by position.
    passable: Vec<&'a Link>,
    regions: Regions,
    /// Empty if the map has none.
    spawns: Vec<AreaIndex>,
}

impl<'a> Reach<'a> {
    /// `is_passable` is asked of the view's own links.
    pub fn new(
        view: View<'a>,
        is_passable: impl Fn(&Link) -> bool,
        spawns: impl IntoIterator<Item = Vec3>,
    ) -> Self {
        let mut passable: Vec<&Link> = view.links().iter().filter(|l| is_passable(l)).collect();
        passable.sort_by(|a, b| by_position(a.point, b.point));
        let network = Network::of(view.mesh(), is_passable);
        let spawns = spawns.into_iter().filter_map(|spawn| view.mesh().area_of(spawn)).collect();
        Self { view, passable, regions: network.regions(), network, spawns }
    }

    /// All that bots can get to, from any of their starts.
    pub fn reached(&self) -> AreaSet {
        let mut starts = self.spawns.clone();
        if starts.is_empty() || self.are_spawns_shut_in() {
            starts.extend(self.large(self.regions.members.clone()).map(|region| region[0]));
        }
        self.network.reach(starts)
    }

    /// What is lost when only some links of the other mesh can be taken. Each spawn counts by
    /// itself, so a cut between two teams is seen though each still has its half.
    pub fn losses(&self, is_passable: impl Fn(&Link) -> bool) -> Vec<Loss> {
        let (mesh, other) = (self.view.mesh(), self.view.reversed().mesh());
        let after = Network::of(other, &is_passable).regions();
        let before = Flow::new(&self.regions, self.passable.iter().copied());
        let now = Flow::new(&after, other.all_links().iter().filter(|link| is_passable(link)));
        let stand_ins: Vec<_> = mesh.areas().iter().map(|area| self.stand_ins(area)).collect();
        let (mut patches, mut is_lost) =
            (UnionFind::new(stand_ins.len()), vec![false; stand_ins.len()]);
        let mut ways_in: BTreeMap<_, &Link> = BTreeMap::new();
        for origins in self.origins(&after).chunks(Origins::BITS as usize) {
            let was_reached = before.spread(origins.iter().map(|&origin| vec![origin]));
            let is_reached = now.spread(origins.iter().map(|&o| self.view.same_floor(&mesh[o])));
            let lost_to = |(area, stand_ins): (&Area, &Vec<AreaIndex>)| {
                stand_ins.iter().fold(was_reached(area.index), |lost, &new| lost & !is_reached(new))
            };
            let lost: Vec<Origins> = mesh.areas().iter().zip(&stand_ins).map(lost_to).collect();
            is_lost.iter_mut().zip(&lost).for_each(|(is_lost, &lost)| *is_lost |= lost != 0);
            for link in
                mesh.all_links().iter().filter(|l| lost[l.from.get()] & lost[l.to.get()] != 0)
            {
                patches.union(link.from.get(), link.to.get());
            }
            let mut entered: BTreeMap<usize, Origins> = BTreeMap::new();
            for &link in self.passable.iter().filter(|link| lost[link.to.get()] != 0) {
                let entering =
                    was_reached(link.from) & !lost[link.from.get()] & lost[link.to.get()];
                let entered = entered.entry(patches.find_mut(link.to.get())).or_default();
                if entering & !*entered != 0 {
                    ways_in.insert(link.id, link);
                }
                *entered |= entering;
            }
        }
        let (patches, mut losses) = (patches.into_labeling(), BTreeMap::new());
        for link in ways_in.into_values() {
            let blank = || Loss { ways_in: Vec::new(), areas: Vec::new(), deleted: 0 };
            losses.entry(patches[link.to.get()]).or_insert_with(blank).ways_in.push(*link);
        }
        for area in mesh.areas().iter().filter(|area| is_lost[area.index.get()]) {
            if let Some(loss) = losses.get_mut(&patches[area.index.get()]) {
                loss.areas.push(area.index);
                loss.deleted += usize::from(self.view.same_floor(area).is_empty());
            }
        }
        let mut losses: Vec<Loss> = losses.into_values().collect();
        losses.sort_by_key(|loss| loss.ways_in[0].id);
        losses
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
            groups.extend(self.large(grouped(&mut areas.iter().map(|area| area.index))));
        }
        groups.iter().map(|group| group[0]).collect()
    }

    /// The groups that hold a good share of the mesh, or else the largest.
    fn large(&self, groups: Vec<Vec<AreaIndex>>) -> impl Iterator<Item = Vec<AreaIndex>> {
        let largest = groups.iter().map(Vec::len).max().unwrap_or(0);
        let least = self.view.mesh().areas().len().div_ceil(ORIGIN_SHARE).min(largest);
        groups.into_iter().filter(move |group| group.len() >= least).take(ORIGIN_SHARE)
    }

    /// Whether most of the mesh is one region that no spawn leads to. In play, a teleporter or a door
    /// that opens at round start must let bots into it.
    fn are_spawns_shut_in(&self) -> bool {
        let most = self.view.mesh().areas().len() / 2;
        let body = self.regions.members.iter().find(|region| region.len() > most);
        body.is_some_and(|body| !self.network.reach(self.spawns.iter().copied()).has(body[0]))
    }

    /// The areas of the other mesh of which a bot must get to one to have got to this area. For one
    /// that was redrawn, it is enough to come near its middle.
    fn stand_ins(&self, area: &Area) -> Vec<AreaIndex> {
        if let Some(twin) = self.view.area_twin(area.index) {
            return vec![twin.index];
        }
        let overlapping = self.view.overlaps(area).map(|(other, _)| other);
        overlapping.chain(self.view.areas_near(area.centre())).map(|other| other.index).collect()
    }
}

/// The steps between regions, ordered so that every step into a region comes before any out of it.
struct Flow<'a> {
    regions: &'a Regions,
    steps: Vec<(usize, usize)>,
}

impl<'a> Flow<'a> {
    /// `links` are those that made the regions, which are numbered so that a link never leads to a higher one.
    fn new<'l>(regions: &'a Regions, links: impl Iterator<Item = &'l Link>) -> Self {
        let steps = links.map(|link| (regions.of(link.from), regions.of(link.to)));
        let steps: BTreeSet<_> = steps.filter(|(from, to)| from != to).collect();
        debug_assert!(steps.iter().all(|(from, to)| from > to));
        Self { regions, steps: steps.into_iter().rev().collect() }
    }

    /// Which origins lead to an area. Each origin is given as the areas that it starts from.
    fn spread(
        &self,
        origins: impl Iterator<Item = Vec<AreaIndex>>,
    ) -> impl Fn(AreaIndex) -> Origins {
        let mut reached: Vec<Origins> = vec![0; self.regions.members.len()];
        for (bit, starts) in origins.enumerate() {
            starts.iter().for_each(|&start| reached[self.regions.of(start)] |= 1 << bit);
        }
        self.steps.iter().for_each(|&(from, to)| reached[to] |= reached[from]);
        move |area| reached[self.regions.of(area)]
    }
}
