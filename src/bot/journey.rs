//! The errand of a route: a far goal, and what the bot remembers from one plan to the next.

use std::fmt;
use std::str::FromStr;

use super::path::{self, MOST_NODES, Node};
use super::planner::Surcharges;
use super::rulebook::Hooks;
use super::whereabouts::AreaFinder;
use super::{Planner, Probes};
use crate::geometry::Vec3;
use crate::mesh::{AreaIndex, Link};
use crate::words;

/// The default route's random factor changes this often, in seconds.
const FACTOR_PERIOD: f32 = 10.0;

/// How the planner prices a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RouteType {
    /// With a random factor, and keeping off its own last plan and the places where it stuck.
    Default,
    /// By distance alone.
    Fastest,
}

impl RouteType {
    pub fn name(self) -> &'static str {
        ["default", "fastest"][self as usize]
    }
}

impl fmt::Display for RouteType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for RouteType {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        words::choose("route type", text, [Self::Default, Self::Fastest], Self::name)
    }
}

pub struct Journey<'a> {
    pub(super) planner: &'a Planner<'a>,
    pub(super) goal: Vec3,
    goal_area: Option<AreaIndex>,
    route_type: RouteType,
    /// The bot's entity index, which sets its random factor.
    pub(super) entity: u32,
    /// The areas of the latest plan that succeeded. They count against the next.
    areas: Vec<AreaIndex>,
    /// The links between them.
    links: Vec<Link>,
    /// An area is here once for each penalty.
    penalised: Vec<AreaIndex>,
    has_failed: bool,
}

impl<'a> Journey<'a> {
    pub fn new(
        planner: &'a Planner<'a>,
        probes: &Probes,
        goal: Vec3,
        route_type: RouteType,
        entity: u32,
    ) -> Self {
        Self {
            planner,
            goal,
            goal_area: AreaFinder::new(probes, Some(planner)).goal_area(goal),
            route_type,
            entity,
            areas: Vec::new(),
            links: Vec::new(),
            penalised: Vec::new(),
            has_failed: false,
        }
    }

    /// The areas of the latest plan that succeeded, in order.
    pub fn areas(&self) -> &[AreaIndex] {
        &self.areas
    }

    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// Whether any plan found no way to the goal.
    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    /// The area that a bot put down at `feet` finds itself in.
    pub fn area_at(&self, probes: &Probes, feet: Vec3) -> Option<AreaIndex> {
        AreaFinder::new(probes, Some(self.planner)).area_at(feet)
    }

    pub(super) fn penalise(&mut self, area: AreaIndex) {
        self.penalised.push(area);
    }

    /// Plans from an area when the game's clock shows `seconds`. Returns whether there is a way.
    pub fn plan(&mut self, probes: &Probes, from: AreaIndex, seconds: f32) -> bool {
        let mesh = probes.terrain.mesh;
        let surcharges = (self.route_type == RouteType::Default).then(|| Surcharges {
            entity_times_period: self.entity.wrapping_mul((seconds / FACTOR_PERIOD) as u32 + 1),
            reserved: &self.areas,
            penalised: &self.penalised,
        });
        let is_the_end = |area| match self.goal_area {
            Some(goal_area) => area == goal_area,
            None => path::stands_in(mesh, &mesh[area], self.goal),
        };
        let Some(mut links) = self.planner.search(probes, from, self.goal, surcharges, is_the_end)
        else {
            self.has_failed = true;
            return false;
        };
        links.drain(..links.len().saturating_sub(MOST_NODES - 1));
        let first = links.first().map_or(from, |link| link.from);
        self.areas = std::iter::once(first).chain(links.iter().map(|link| link.to)).collect();
        self.links = links;
        true
    }

    /// The path of the latest plan.
    pub(super) fn nodes(&self, probes: &Probes, hooks: &Hooks, feet: Vec3) -> Vec<Node> {
        if !self.links.is_empty() {
            return path::along(probes, hooks, &self.links, (feet, self.goal));
        }
        let end = |point: Vec3| {
            let nearest = AreaFinder::new(probes, Some(self.planner)).nearest_area(point);
            let area = nearest.unwrap_or(self.areas[0]);
            Node::end(probes.terrain.mesh[area].level(point), area)
        };
        vec![end(feet), end(self.goal)]
    }
}
