//! A mesh's areas joined by some of its links: what leads where.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::{Area, AreaIndex, Link, Mesh};
use crate::geometry::Vec3;

/// The part of a mesh's graph that some of its links make.
#[derive(Clone)]
pub struct Network<'m> {
    mesh: &'m Mesh,
    /// By link index: whether it may be taken.
    open: Vec<bool>,
    is_reversed: bool,
}

/// Some of a mesh's areas.
pub struct AreaSet(Vec<bool>);

impl AreaSet {
    pub fn of(mesh: &Mesh, is_in: impl Fn(&Area) -> bool) -> Self {
        Self(mesh.areas().iter().map(is_in).collect())
    }

    pub fn has(&self, area: AreaIndex) -> bool {
        self.0[area.get()]
    }
}

/// The areas in groups, within each of which every area leads to every other.
pub struct Regions {
    pub members: Vec<Vec<AreaIndex>>,
    numbers: Vec<usize>,
}

impl Regions {
    /// Each step leads from its first area to its second.
    fn new(mesh: &Mesh, steps: impl Iterator<Item = (AreaIndex, AreaIndex)>) -> Self {
        let mut graph = DiGraph::<(), ()>::with_capacity(mesh.areas().len(), 0);
        for _ in mesh.areas() {
            graph.add_node(());
        }
        graph.extend_with_edges(steps.map(|(from, to)| (from.0, to.0)));
        let area = |node: NodeIndex| mesh.areas()[node.index()].index;
        let groups = kosaraju_scc(&graph).into_iter();
        let members: Vec<Vec<_>> = groups.map(|g| g.into_iter().map(area).collect()).collect();
        let mut numbers = vec![0; mesh.areas().len()];
        for (number, region) in members.iter().enumerate() {
            region.iter().for_each(|area| numbers[area.get()] = number);
        }
        Self { members, numbers }
    }

    /// The index in `members` of an area's region.
    pub fn of(&self, area: AreaIndex) -> usize {
        self.numbers[area.get()]
    }
}

impl<'m> Network<'m> {
    /// The network of the links that pass a test.
    pub fn of(mesh: &'m Mesh, is_open: impl FnMut(&Link) -> bool) -> Self {
        Self { mesh, open: mesh.all_links().iter().map(is_open).collect(), is_reversed: false }
    }

    /// The same areas, with every step turned round.
    pub fn reversed(&self) -> Self {
        Self { is_reversed: !self.is_reversed, ..self.clone() }
    }

    /// The areas that can be got to from any of `origins`, and those themselves.
    pub fn reach(&self, origins: impl IntoIterator<Item = AreaIndex>) -> AreaSet {
        let mut reached = vec![false; self.mesh.areas().len()];
        let mut waiting: Vec<AreaIndex> = origins.into_iter().collect();
        let is_open = |link: &&Link| self.open[link.index.get()];
        while let Some(area) = waiting.pop() {
            if std::mem::replace(&mut reached[area.get()], true) {
                continue;
            }
            if self.is_reversed {
                waiting.extend(self.mesh.links_into(area).filter(is_open).map(|link| link.from));
            } else {
                let leaving = self.mesh.links_from(&self.mesh[area]).iter();
                waiting.extend(leaving.filter(is_open).map(|link| link.to));
            }
        }
        AreaSet(reached)
    }

    pub fn regions(&self) -> Regions {
        let open = self.mesh.all_links().iter().filter(|link| self.open[link.index.get()]);
        Regions::new(self.mesh, open.map(|link| (link.from, link.to)))
    }
}

/// The areas of a set in patches: those that links within the set join, whichever way they run.
pub fn patches(mesh: &Mesh, links: &[Link], set: &AreaSet) -> Regions {
    let inner = links.iter().filter(|link| set.has(link.from) && set.has(link.to));
    Regions::new(mesh, inner.flat_map(|link| [(link.from, link.to), (link.to, link.from)]))
}

/// An order of points that does not depend on ids or on a file's order.
pub fn by_position(a: Vec3, b: Vec3) -> std::cmp::Ordering {
    a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)).then(a.z.total_cmp(&b.z))
}

/// In square units.
pub fn floor_size(area: &Area) -> f64 {
    f64::from(area.size().x) * f64::from(area.size().y)
}
