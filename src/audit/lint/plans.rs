//! Where each class can plan to go.

use crate::bot::Refusal;
use crate::mesh::regions::{AreaSet, Network, Regions};
use crate::mesh::{AreaIndex, Link, Mesh};
use crate::movement::Class;

/// The mesh as one class's planner sees it.
pub(super) struct Plans<'a> {
    mesh: &'a Mesh,
    pub class: Class,
    pub network: Network<'a>,
    pub regions: Regions,
    /// For each link of the mesh.
    refusals: Vec<Option<Refusal>>,
}

impl<'a> Plans<'a> {
    pub fn new(mesh: &'a Mesh, class: Class, refusal: impl Fn(&Link) -> Option<Refusal>) -> Self {
        let refusals: Vec<_> = mesh.all_links().iter().map(refusal).collect();
        let network = Network::of(mesh, |link| refusals[link.index.get()].is_none());
        Self { mesh, class, regions: network.regions(), network, refusals }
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
