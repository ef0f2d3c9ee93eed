//! The errand that a trial forces on a bot: from one area to the next by one link, to a goal.

use super::path::{self, Node, NodeKind, Path};
use super::{Bot, Deadline, DropSearch, Events, Probes, Terrain};
use crate::geometry::Vec3;
use crate::mesh::{Area, Link, Way};
use crate::movement::STEP_HEIGHT;

/// Feet are at an area's level within this of its height, in units.
const LEVEL_TOLERANCE: f32 = 36.0;

#[derive(Clone, Copy)]
pub struct Crossing<'a> {
    pub from: &'a Area,
    pub to: &'a Area,
    pub way: Way,
    pub goal: Vec3,
    /// The two areas' heights where the link is.
    pub from_height: f32,
    pub to_height: f32,
}

impl<'a> Crossing<'a> {
    pub fn new(terrain: &Terrain<'a>, link: &Link, goal: Vec3) -> Self {
        let (from, to) = (&terrain.mesh[link.from], &terrain.mesh[link.to]);
        let (from_height, to_height) = (from.height_at(link.point), to.height_at(link.point));
        Self { from, to, way: link.way, goal, from_height, to_height }
    }

    /// Whether the two areas are more than a step apart in height.
    pub fn is_stepped(&self) -> bool {
        (self.to_height - self.from_height).abs() > STEP_HEIGHT
    }

    /// Whether feet are at the destination's height, and on a stepped link nearer it than the source's.
    pub fn is_at_far_level(&self, feet: Vec3) -> bool {
        let off = |area: &Area| (feet.z - area.height_at(feet)).abs();
        off(self.to) <= LEVEL_TOLERANCE && (!self.is_stepped() || off(self.to) < off(self.from))
    }

    /// Where a bot at `feet` would cross from the one area to the other, on a floor link.
    pub fn crossing(&self, terrain: &Terrain, feet: Vec3) -> Option<Vec3> {
        let Way::Floor(direction) = self.way else { return None };
        Some(path::crossing(terrain.mesh, self, direction, feet))
    }

    /// Whether a bot at `feet` would find a free column straight ahead to drop down.
    pub fn has_free_column(&self, probes: &Probes, feet: Vec3) -> bool {
        let Way::Floor(direction) = self.way else { return false };
        let crossing = path::crossing(probes.terrain.mesh, self, direction, feet);
        DropSearch { probes, route: self, direction, crossing }.free_column(crossing).is_some()
    }
}

impl Bot<'_> {
    pub(super) fn plan_link(&mut self) {
        let nodes = path::over_link(&self.probes, &self.hooks, &self.route, self.feet());
        self.follow(nodes);
    }

    /// A bot that has got across heads straight for the goal, as a real route would go on from there.
    pub(super) fn replan(&mut self) {
        let (route, feet) = (self.route, self.feet());
        let came_down_there =
            route.is_stepped() && self.player.on_ground && route.is_at_far_level(feet);
        if self.area() == route.to.index || came_down_there {
            let ends = [feet, route.to.level(route.goal)];
            self.follow(ends.map(|point| Node::new(NodeKind::Ground, point, route.to)).to_vec());
        } else {
            self.plan_link();
        }
    }

    fn follow(&mut self, nodes: Vec<Node>) {
        self.path = Path::new(nodes);
        self.feelers_due = Deadline::PAST;
        self.events |= Events::PLANNED;
    }
}
