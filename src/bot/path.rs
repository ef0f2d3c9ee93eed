//! From a list of links to the nodes that a bot steers at.

use super::probes::SOLID;
use super::rulebook::Hooks;
use super::{Hook, Probes};
use crate::geometry::{Flat, Vec3, unit};
use crate::mesh::{Area, AreaIndex, Direction, Link, LinkIndex, Mesh, Way};
use crate::movement::STEP_HEIGHT;
use crate::world::Hull;

// Distances, in units.
/// How far a crossing keeps from a side of the destination that leads nowhere.
const EDGE_MARGIN: f32 = 20.0;
/// Half the width that a path allows for a hull.
const BERTH: f32 = 18.5;
const COLUMN_SPACING: f32 = 10.0;
const COLUMNS: u8 = 8;
const WIDEST_WALKED_GAP: f32 = 38.0;
const LADDER_NODE_OFFSET: f32 = 32.0;
/// A path keeps this many of its areas, the last ones, and gains no node once it has so many.
pub(super) const MOST_NODES: usize = 255;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    Ground,
    /// The top of a drop. The next node is where it lands.
    Drop,
    /// The foot of a jump up.
    Climb,
    /// The take-off of a jump across.
    Gap,
    LadderUp,
    LadderDown,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Node {
    pub kind: NodeKind,
    pub position: Vec3,
    pub area: AreaIndex,
    /// The link that it is a part of, and how that is taken. A path's first and last nodes have none.
    pub link: Option<(LinkIndex, Way)>,
    /// The unit vector to the next node, and the distance. Both are zero on the last.
    pub direction: Vec3,
    pub length: f32,
}

impl Node {
    /// The start or the end of a path.
    pub(super) fn end(position: Vec3, area: AreaIndex) -> Self {
        let kind = NodeKind::Ground;
        Self { kind, position, area, link: None, direction: Vec3::ZERO, length: 0.0 }
    }

    fn on(link: &Link, kind: NodeKind, position: Vec3) -> Self {
        let area =
            if matches!(kind, NodeKind::Gap | NodeKind::Climb) { link.from } else { link.to };
        Self { kind, link: Some((link.index, link.way)), ..Self::end(position, area) }
    }

    pub fn is_ladder(&self) -> bool {
        matches!(self.kind, NodeKind::LadderUp | NodeKind::LadderDown)
    }
}

#[derive(Default)]
pub(super) struct Path {
    pub nodes: Vec<Node>,
    /// None once the path is complete.
    pub target: Option<usize>,
}

impl Path {
    pub fn new(mut nodes: Vec<Node>) -> Self {
        for next in 1..nodes.len() {
            let leg = nodes[next].position - nodes[next - 1].position;
            (nodes[next - 1].direction, nodes[next - 1].length) = (unit(leg), leg.length());
        }
        Self { nodes, target: Some(0) }
    }

    pub fn target_node(&self) -> Option<Node> {
        self.nodes.get(self.target?).copied()
    }

    /// The first node that `wanted` accepts, of the one before the target and those after it that
    /// lie within `range` along the path. The target itself is `to_target` away.
    pub fn find_along(&self, to_target: f32, range: f32, wanted: NodeKind) -> Option<usize> {
        let target = self.target?;
        let mut distance = to_target;
        let ahead = (target..self.nodes.len()).take_while(|&index| {
            let is_near = distance < range;
            distance += self.nodes[index].length;
            is_near
        });
        target
            .checked_sub(1)
            .into_iter()
            .chain(ahead)
            .find(|&index| self.nodes[index].kind == wanted)
    }

    /// The node before the target, then those after it up to the first that is over `range` away, flat.
    pub fn near(&self, feet: Vec3, range: f32) -> impl Iterator<Item = usize> {
        let target = self.target.unwrap_or(self.nodes.len());
        let is_near = move |&index: &usize| self.nodes[index].position.flat_distance(feet) <= range;
        target.checked_sub(1).into_iter().chain((target..self.nodes.len()).take_while(is_near))
    }
}

/// The nodes from a bot's feet, over one or more links in a row, to its goal.
pub(super) fn along(
    probes: &Probes,
    hooks: &Hooks,
    links: &[Link],
    (feet, goal): (Vec3, Vec3),
) -> Vec<Node> {
    let mesh = probes.terrain.mesh;
    let (first, last) = (&mesh[links[0].from], &mesh[links[links.len() - 1].to]);
    let start = if stands_in(mesh, first, feet) { feet } else { first.centre() };
    let mut spare = MOST_NODES.saturating_sub(links.len() + 2);
    let mut take_spare = || spare.checked_sub(1).map(|left| spare = left).is_some();
    let mut nodes = Vec::with_capacity(links.len() + 3);
    nodes.push(Node::end(start, first.index));
    for link in links {
        let (node, landing) = enter(probes, hooks, link, nodes[nodes.len() - 1].position);
        nodes.push(node);
        nodes.extend(landing.filter(|_| take_spare()));
    }
    // Jumps come second, so a node that one moves has not moved the crossings after it.
    let mut index = 1;
    for link in links {
        let (previous, node) = (nodes[index - 1], nodes[index]);
        if node.kind == NodeKind::Ground
            && !previous.is_ladder()
            && let Some([take_off, landing]) = jump(mesh, link, previous.position, node.position)
        {
            nodes[index] = landing;
            if take_spare() {
                nodes.insert(index, take_off);
            }
        }
        index += nodes[index..].iter().take_while(|later| later.link == node.link).count();
    }
    nodes.push(Node::end(last.level(goal), last.index));
    nodes
}

/// The node by which a link enters its area and, if that is a drop, the landing.
fn enter(probes: &Probes, hooks: &Hooks, link: &Link, previous: Vec3) -> (Node, Option<Node>) {
    let terrain = probes.terrain;
    let (kind, position) = match link.way {
        Way::Up(ladder) => {
            let rungs = terrain.rungs(ladder);
            (NodeKind::LadderUp, rungs.bottom + rungs.normal * LADDER_NODE_OFFSET)
        }
        Way::Down(ladder) => {
            let rungs = terrain.rungs(ladder);
            (NodeKind::LadderDown, rungs.top - rungs.normal * LADDER_NODE_OFFSET)
        }
        Way::Floor(direction) => {
            let areas = (&terrain.mesh[link.from], &terrain.mesh[link.to]);
            let mut search = DropSearch::new(probes, areas, direction, previous);
            if search.is_needed(previous)
                && let Some((top, ground)) = search.fall(hooks)
            {
                let landing = Node::on(link, NodeKind::Ground, ground);
                return (Node::on(link, NodeKind::Drop, top), Some(landing));
            }
            (NodeKind::Ground, search.crossing)
        }
    };
    (Node::on(link, kind, position), None)
}

/// Whether feet are on an area, with no other area between.
pub(super) fn stands_in(mesh: &Mesh, area: &Area, feet: Vec3) -> bool {
    let height = area.height_at(feet);
    let lies_between = |other: &Area| {
        let other_height = other.height_at(feet);
        other_height > height && other_height <= feet.z
    };
    area.covers(feet)
        && height - STEP_HEIGHT <= feet.z
        && !mesh.areas_near(feet, 0.0).any(lies_between)
}

/// The point of the portal nearest to `previous`. The hull's width plays no part.
pub(super) fn crossing(
    mesh: &Mesh,
    (from, to): (&Area, &Area),
    direction: Direction,
    previous: Vec3,
) -> Vec3 {
    let along = direction.edge_axis();
    let margin = |side: Direction| {
        let links_back =
            |&other: &AreaIndex| mesh[other].neighbours(side.opposite()).contains(&to.index);
        if to.neighbours(side).iter().any(links_back) { 0.0 } else { EDGE_MARGIN }
    };
    let low_side = if along == 0 { Direction::West } else { Direction::North };
    let low = from.north_west[along].max(to.north_west[along]);
    let high = from.south_east[along].min(to.south_east[along]);
    let (least, most) = (low + margin(low_side), high - margin(low_side.opposite()));
    let mut point = Vec3::ZERO;
    point[direction.axis()] = from.edge(direction);
    point[along] =
        if least > most { (low + high) * 0.5 } else { previous[along].clamp(least, most) };
    from.level(point)
}

/// Where a drop is made: `offset` units past `crossing` in the link's direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Column {
    pub crossing: Vec3,
    pub offset: f32,
}

/// The search for a free column to drop down.
pub struct DropSearch<'a> {
    pub probes: &'a Probes<'a>,
    pub from: &'a Area,
    pub to: &'a Area,
    pub direction: Direction,
    /// At the source's height.
    pub crossing: Vec3,
}

impl<'a> DropSearch<'a> {
    pub(super) fn new(
        probes: &'a Probes<'a>,
        (from, to): (&'a Area, &'a Area),
        direction: Direction,
        previous: Vec3,
    ) -> Self {
        let crossing = crossing(probes.terrain.mesh, (from, to), direction, previous);
        Self { probes, from, to, direction, crossing }
    }

    /// Whether the destination lies more than a step under the source's plane.
    fn is_needed(&self, previous: Vec3) -> bool {
        let (from, to) = (self.from, self.to);
        (from.level(previous) - to.level(self.crossing)).dot(from.normal()) > STEP_HEIGHT
    }

    /// The first free column straight on from a point. Its two heights are always the crossing's.
    pub fn free_column(&self, crossing: Vec3) -> Option<Column> {
        let hull = Hull::column(BERTH, STEP_HEIGHT, self.probes.ducked_height());
        let (top, bottom) = (self.crossing.z, self.to.height_at(self.crossing));
        let mut offsets = (0..COLUMNS).map(|count| f32::from(count) * COLUMN_SPACING);
        let offset = offsets.find(|&offset| {
            let point = crossing + self.direction.vector() * offset;
            !self.probes.tracer.sweep(hull, point.with_z(top), point.with_z(bottom), SOLID).hit()
        })?;
        Some(Column { crossing, offset })
    }

    /// The drop and its landing, if there is ground over a step down. With no free column the
    /// stock bot takes the next one untested.
    fn fall(&mut self, hooks: &Hooks) -> Option<(Vec3, Vec3)> {
        let untested =
            Column { crossing: self.crossing, offset: f32::from(COLUMNS) * COLUMN_SPACING };
        let column = self
            .free_column(self.crossing)
            .or_else(|| hooks.ask(Hook::DropColumn, |rule, _| rule.drop_column(self)))
            .unwrap_or(untested);
        self.crossing = column.crossing;
        let top = column.crossing + self.direction.vector() * column.offset;
        let ground = self.probes.ground_height(top.with_z(self.to.height_at(column.crossing)))?;
        (top.z > ground + STEP_HEIGHT).then(|| (top, top.with_z(ground)))
    }
}

/// The take-off and landing of a jump across a gap or up a ledge, if the link needs one.
fn jump(mesh: &Mesh, link: &Link, previous: Vec3, crossing: Vec3) -> Option<[Node; 2]> {
    let (from, to) = (&mesh[link.from], &mesh[link.to]);
    let far = to.nearest(previous);
    let near = from.nearest(far);
    let (width, rise) = (near.flat_distance(far), far.z - near.z);
    let (kind, take_off, landing) = if width > WIDEST_WALKED_GAP && width > rise.abs() * 0.5 {
        let landing = to.nearest(crossing);
        let launch = from.nearest(landing);
        let margin = unit(landing - launch) * BERTH;
        (NodeKind::Gap, launch - margin, landing + margin)
    } else if rise > STEP_HEIGHT {
        (NodeKind::Climb, from.nearest(to.centre()), to.centre())
    } else {
        return None;
    };
    Some([Node::on(link, kind, take_off), Node::on(link, NodeKind::Ground, landing)])
}
