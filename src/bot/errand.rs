//! What a bot is sent to do: take one link whatever the planner says, or plan its way to a goal.

use super::path::{self, Node, Path};
use super::{Bot, Deadline, DropSearch, Events, Journey, Probes, Terrain};
use crate::geometry::Vec3;
use crate::mesh::{Area, Link, Way};
use crate::movement::STEP_HEIGHT;

/// Feet are at an area's level within this of its height, in units.
const LEVEL_TOLERANCE: f32 = 36.0;

pub(super) enum Errand<'a> {
    Crossing(Crossing<'a>),
    Journey(Journey<'a>),
}

/// The errand of a trial: from one area to the next by one link, to a goal there.
#[derive(Clone, Copy)]
pub struct Crossing<'a> {
    link: Link,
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
        Self { link: *link, from, to, way: link.way, goal, from_height, to_height }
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
        Some(path::crossing(terrain.mesh, (self.from, self.to), direction, feet))
    }

    /// Whether a bot at `feet` would find a free column straight ahead to drop down.
    pub fn has_free_column(&self, probes: &Probes, feet: Vec3) -> bool {
        let Way::Floor(direction) = self.way else { return false };
        let search = DropSearch::new(probes, (self.from, self.to), direction, feet);
        search.free_column(search.crossing).is_some()
    }
}

impl<'a> Bot<'a> {
    /// What it has planned so far, if it plans its own way.
    pub fn journey(&self) -> Option<&Journey<'a>> {
        if let Errand::Journey(journey) = &self.errand { Some(journey) } else { None }
    }

    pub(super) fn journey_mut(&mut self) -> Option<&mut Journey<'a>> {
        if let Errand::Journey(journey) = &mut self.errand { Some(journey) } else { None }
    }

    /// Builds a new path from where the bot is.
    pub(super) fn replan(&mut self) {
        let (probes, feet, area) = (&self.probes, self.player.feet, self.whereabouts.area);
        let nodes = match &mut self.errand {
            Errand::Crossing(crossing) => {
                let came_down_there = crossing.is_stepped()
                    && self.player.on_ground
                    && crossing.is_at_far_level(feet);
                // A bot that has got across heads for the goal, as a real route would go on from there.
                if area == crossing.to.index || came_down_there {
                    let ends = [feet, crossing.to.level(crossing.goal)];
                    ends.map(|point| Node::end(point, crossing.to.index)).to_vec()
                } else {
                    path::along(probes, &self.hooks, &[crossing.link], (feet, crossing.goal))
                }
            }
            Errand::Journey(journey) => {
                if !journey.plan(probes, area, self.head.clock.at(self.now)) {
                    self.path.target = None;
                    return;
                }
                journey.nodes(probes, &self.hooks, feet)
            }
        };
        self.follow(nodes);
    }

    pub(super) fn set_out_across(&mut self, crossing: &Crossing) {
        let ends = (self.feet(), crossing.goal);
        self.follow(path::along(&self.probes, &self.hooks, &[crossing.link], ends));
    }

    fn follow(&mut self, nodes: Vec<Node>) {
        self.path = Path::new(nodes);
        self.plans += 1;
        self.feelers_due = Deadline::PAST;
        self.events |= Events::PLANNED;
    }
}
