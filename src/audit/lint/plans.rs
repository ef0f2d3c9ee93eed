//! Where each class can plan to go.

use crate::bot::Refusal;
use crate::mesh::regions::{AreaSet, Network, Regions, floor_size};
use crate::mesh::{AreaIndex, Link, Mesh};
use crate::movement::Class;

/// The mesh as one class's planner sees it.
pub(super) struct Plans<'a> {
    pub mesh: &'a Mesh,
    pub class: Class,
    pub network: Network<'a>,
    pub regions: Regions,
    /// For each region, whether an allowed link leads out of it.
    pub has_exit: Vec<bool>,
    /// For each region, whether one leads into it.
    has_entrance: Vec<bool>,
    /// For each link of the mesh.
    refusals: Vec<Option<Refusal>>,
}

impl<'a> Plans<'a> {
    pub fn new(mesh: &'a Mesh, class: Class, refusal: impl Fn(&Link) -> Option<Refusal>) -> Self {
        let refusals: Vec<_> = mesh.all_links().iter().map(refusal).collect();
        let network = Network::of(mesh, |link| refusals[link.index.get()].is_none());
        let regions = network.regions();
        let mut has_exit = vec![false; regions.members.len()];
        let mut has_entrance = has_exit.clone();
        for link in mesh.all_links().iter().filter(|link| refusals[link.index.get()].is_none()) {
            let (from, to) = (regions.of(link.from), regions.of(link.to));
            has_exit[from] |= from != to;
            has_entrance[to] |= from != to;
        }
        Self { mesh, class, network, regions, has_exit, has_entrance, refusals }
    }

    /// False only if no plan leads from one area to the other. It saves a search of the whole mesh.
    pub fn may_lead(&self, from: AreaIndex, to: AreaIndex) -> bool {
        let (from, to) = (self.regions.of(from), self.regions.of(to));
        from == to || (self.has_exit[from] && self.has_entrance[to])
    }

    /// The floor of a region, in square units.
    pub fn floor_size(&self, region: usize) -> f64 {
        self.regions.members[region].iter().map(|&area| floor_size(&self.mesh[area])).sum()
    }

    pub fn refusal(&self, link: &Link) -> Option<Refusal> {
        self.refusals[link.index.get()]
    }

    pub fn allows(&self, link: &Link) -> bool {
        self.refusal(link).is_none()
    }

    /// The areas from which one can get to somewhere that bots from `starts` can get to as well.
    pub fn meeting(&self, starts: &[AreaIndex]) -> AreaSet {
        let theirs = self.network.reach(starts.iter().copied());
        let areas = self.mesh.areas().iter().map(|area| area.index);
        self.network.reversed().reach(areas.filter(|&area| theirs.has(area)))
    }
}
