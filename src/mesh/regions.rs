//! A mesh's areas joined by some of its links: what leads where.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::{Area, AreaIndex, Link, Mesh};
use crate::geometry::Vec3;

pub struct Network<'m> {
    mesh: &'m Mesh,
    graph: DiGraph<(), ()>,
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
    /// The place in `members` of an area's region.
    pub fn of(&self, area: AreaIndex) -> usize {
        self.numbers[area.get()]
    }
}

impl<'m> Network<'m> {
    pub fn new<'l>(mesh: &'m Mesh, links: impl IntoIterator<Item = &'l Link>) -> Self {
        Self::of_steps(mesh, links.into_iter().map(|link| (link.from, link.to)))
    }

    /// Each step leads from its first area to its second.
    pub fn of_steps(mesh: &'m Mesh, steps: impl Iterator<Item = (AreaIndex, AreaIndex)>) -> Self {
        let mut graph = DiGraph::with_capacity(mesh.areas().len(), steps.size_hint().0);
        for _ in mesh.areas() {
            graph.add_node(());
        }
        graph.extend_with_edges(steps.map(|(from, to)| (node(from), node(to))));
        Self { mesh, graph }
    }

    /// The same areas, with every step turned round.
    pub fn reversed(&self) -> Self {
        let mut graph = self.graph.clone();
        graph.reverse();
        Self { mesh: self.mesh, graph }
    }

    /// The areas that can be got to from any of `origins`, and those themselves.
    pub fn reach(&self, origins: impl IntoIterator<Item = AreaIndex>) -> AreaSet {
        let mut reached = vec![false; self.graph.node_count()];
        let mut open: Vec<NodeIndex> = origins.into_iter().map(node).collect();
        while let Some(next) = open.pop() {
            if !std::mem::replace(&mut reached[next.index()], true) {
                open.extend(self.graph.neighbors(next));
            }
        }
        AreaSet(reached)
    }

    pub fn regions(&self) -> Regions {
        let area = |node: NodeIndex| self.mesh.areas()[node.index()].index;
        let groups = kosaraju_scc(&self.graph).into_iter();
        let members: Vec<Vec<_>> = groups.map(|g| g.into_iter().map(area).collect()).collect();
        let mut numbers = vec![0; self.graph.node_count()];
        for (number, region) in members.iter().enumerate() {
            region.iter().for_each(|area| numbers[area.get()] = number);
        }
        Regions { members, numbers }
    }
}

fn node(area: AreaIndex) -> NodeIndex {
    NodeIndex::new(area.get())
}

/// The areas of a set in patches: those that links within the set join, whichever way they run.
pub fn patches(mesh: &Mesh, links: &[Link], set: &AreaSet) -> Regions {
    let inner = links.iter().filter(|link| set.has(link.from) && set.has(link.to));
    Network::of_steps(mesh, inner.flat_map(|l| [(l.from, l.to), (l.to, l.from)])).regions()
}

/// An order of points that does not depend on ids or on a file's order.
pub fn by_position(a: Vec3, b: Vec3) -> std::cmp::Ordering {
    a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)).then(a.z.total_cmp(&b.z))
}

/// In square units.
pub fn floor_size(area: &Area) -> f64 {
    f64::from(area.size().x) * f64::from(area.size().y)
}
