//! From a link to the nodes that a bot steers at.

use super::hooks::Hooks;
use super::probes::SOLID;
use super::{Crossing, Probes};
use crate::geometry::{Flat, Vec3, unit};
use crate::mesh::{Area, AreaIndex, Direction, Mesh, Way};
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
    /// The unit vector to the next node, and the distance. Both are zero on the last.
    pub(super) direction: Vec3,
    pub(super) length: f32,
}

impl Node {
    pub(super) fn new(kind: NodeKind, position: Vec3, area: &Area) -> Self {
        Self { kind, position, area: area.index, direction: Vec3::ZERO, length: 0.0 }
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

/// The nodes from a bot's feet, over the route's link, to its goal.
pub(super) fn over_link(probes: &Probes, hooks: &Hooks, route: &Crossing, feet: Vec3) -> Vec<Node> {
    let mesh = probes.terrain.mesh;
    let first = if stands_in(mesh, route.from, feet) { feet } else { route.from.centre() };
    let mut nodes = Vec::with_capacity(4);
    nodes.push(Node::new(NodeKind::Ground, first, route.from));
    match route.way {
        Way::Up(ladder) => {
            let rungs = probes.terrain.rungs(ladder);
            let position = rungs.bottom + rungs.normal * LADDER_NODE_OFFSET;
            nodes.push(Node::new(NodeKind::LadderUp, position, route.to));
        }
        Way::Down(ladder) => {
            let rungs = probes.terrain.rungs(ladder);
            let position = rungs.top - rungs.normal * LADDER_NODE_OFFSET;
            nodes.push(Node::new(NodeKind::LadderDown, position, route.to));
        }
        Way::Floor(direction) => {
            let crossing = crossing(mesh, route, direction, first);
            let mut search = DropSearch { probes, route, direction, crossing };
            let drop = search.is_needed(first).then(|| search.nodes(hooks)).flatten();
            match drop.or_else(|| jump_nodes(route, first, search.crossing)) {
                Some(pair) => nodes.extend(pair),
                None => nodes.push(Node::new(NodeKind::Ground, search.crossing, route.to)),
            }
        }
    }
    nodes.push(Node::new(NodeKind::Ground, route.to.level(route.goal), route.to));
    nodes
}

/// Whether feet are on an area, with no other area between.
fn stands_in(mesh: &Mesh, area: &Area, feet: Vec3) -> bool {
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
    route: &Crossing,
    direction: Direction,
    previous: Vec3,
) -> Vec3 {
    let (from, to, along) = (route.from, route.to, direction.edge_axis());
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
    pub route: &'a Crossing<'a>,
    pub direction: Direction,
    /// At the source's height.
    pub crossing: Vec3,
}

impl DropSearch<'_> {
    /// Whether the destination lies more than a step under the source's plane.
    fn is_needed(&self, previous: Vec3) -> bool {
        let (from, to) = (self.route.from, self.route.to);
        (from.level(previous) - to.level(self.crossing)).dot(from.normal()) > STEP_HEIGHT
    }

    /// The first free column straight on from a point. Its two heights are always the crossing's.
    pub fn free_column(&self, crossing: Vec3) -> Option<Column> {
        let hull = Hull::column(BERTH, STEP_HEIGHT, self.probes.ducked_height());
        let (top, bottom) = (self.crossing.z, self.route.to.height_at(self.crossing));
        let mut offsets = (0..COLUMNS).map(|count| f32::from(count) * COLUMN_SPACING);
        let offset = offsets.find(|&offset| {
            let point = crossing + self.direction.vector() * offset;
            !self.probes.tracer.sweep(hull, point.with_z(top), point.with_z(bottom), SOLID).hit()
        })?;
        Some(Column { crossing, offset })
    }

    /// The drop and its landing, if there is ground over a step down. With no free column the
    /// stock bot takes the next one untested.
    fn nodes(&mut self, hooks: &Hooks) -> Option<[Node; 2]> {
        let untested =
            Column { crossing: self.crossing, offset: f32::from(COLUMNS) * COLUMN_SPACING };
        let column = self
            .free_column(self.crossing)
            .or_else(|| hooks.ask(|rule, _| rule.drop_column(self)))
            .unwrap_or(untested);
        self.crossing = column.crossing;
        let to = self.route.to;
        let top = column.crossing + self.direction.vector() * column.offset;
        let ground = self.probes.ground_height(top.with_z(to.height_at(column.crossing)))?;
        (top.z > ground + STEP_HEIGHT).then(|| {
            [
                Node::new(NodeKind::Drop, top, to),
                Node::new(NodeKind::Ground, top.with_z(ground), to),
            ]
        })
    }
}

/// The take-off and landing of a jump across a gap or up a ledge, if the link needs one.
fn jump_nodes(route: &Crossing, previous: Vec3, crossing: Vec3) -> Option<[Node; 2]> {
    let (from, to) = (route.from, route.to);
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
    Some([Node::new(kind, take_off, from), Node::new(NodeKind::Ground, landing, to)])
}
