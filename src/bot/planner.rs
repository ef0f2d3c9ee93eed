//! Which links the planner refuses, and what it charges for the others.

use std::fmt;
use std::sync::OnceLock;

use super::probes::WALKABLE;
use super::{Beliefs, Probes, Rule, Terrain};
use crate::geometry::Vec3;
use crate::mesh::{Area, AreaIndex, Link, Mesh, Way};
use crate::movement::{Class, STEP_HEIGHT};
use crate::world::{Hull, Tracer};

// The box that decides at round start whether an area is blocked, in units.
const BLOCK_TEST_BOTTOM: f32 = 35.5;
const BLOCK_TEST_TOP: f32 = 59.0;
const BLOCK_TEST_INSET: f32 = 5.0;
const BLOCK_TEST_HALF_WIDTH: (f32, f32) = (1.0, 16.0);
/// The planner takes no deeper drop, in units.
const DEEPEST_DROP: f32 = 1000.0;
const LADDER_COST_FACTOR: f32 = 3.0;
const CLIMB_COST_FACTOR: f32 = 100_000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    BlockedArea,
    TooHigh,
    TooDeep,
    /// By the rule of this name.
    Rule(&'static str),
}

impl Refusal {
    /// The refusals that the mesh alone decides.
    pub fn by_height(link: &Link, beliefs: &Beliefs) -> Option<Self> {
        match link.way {
            Way::Floor(_) if link.rise >= beliefs.jump_limit => Some(Self::TooHigh),
            Way::Floor(_) if link.rise < -DEEPEST_DROP => Some(Self::TooDeep),
            _ => None,
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::BlockedArea => "blocked-area",
            Self::TooHigh => "too-high",
            Self::TooDeep => "too-deep",
            Self::Rule(name) => name,
        })
    }
}

/// The planner on one map under one rule set.
pub struct Planner<'a> {
    terrain: &'a Terrain<'a>,
    rules: Vec<&'a dyn Rule>,
    block_test_top: f32,
    blocked: Vec<OnceLock<bool>>,
}

impl<'a> Planner<'a> {
    pub fn new(terrain: &'a Terrain<'a>, rules: impl IntoIterator<Item = &'a dyn Rule>) -> Self {
        let rules: Vec<_> = rules.into_iter().collect();
        let top = rules.iter().find_map(|rule| rule.block_test_top()).unwrap_or(BLOCK_TEST_TOP);
        let blocked = vec![OnceLock::new(); terrain.mesh.areas().len()];
        Self { terrain, rules, block_test_top: top, blocked }
    }

    /// The first reason not to take a link. Headroom, width and gaps are none to the stock planner.
    pub fn refusal(&self, probes: &Probes, link: &Link) -> Option<Refusal> {
        if self.is_blocked(link.from, probes.tracer) || self.is_blocked(link.to, probes.tracer) {
            Some(Refusal::BlockedArea)
        } else if let Some(refusal) = Refusal::by_height(link, &probes.beliefs) {
            Some(refusal)
        } else {
            let rule = self.rules.iter().find(|rule| rule.refuses(probes, link))?;
            Some(Refusal::Rule(rule.name()))
        }
    }

    /// Whether the round-start test, or a `func_nav_blocker`, shuts an area to every class.
    pub fn is_blocked(&self, area: AreaIndex, tracer: &Tracer) -> bool {
        *self.blocked[area.get()].get_or_init(|| {
            let area = &self.terrain.mesh[area];
            let blockers = &self.terrain.map.level.features.nav_blockers;
            blockers.iter().any(|blocker| blocker.overlaps(area.bounds()))
                || !tracer.fits(self.block_test_box(area), area.centre(), WALKABLE)
        })
    }

    fn block_test_box(&self, area: &Area) -> Hull {
        let (least, most) = BLOCK_TEST_HALF_WIDTH;
        let half =
            (area.size() * 0.5 - BLOCK_TEST_INSET).clamp(Vec3::splat(least), Vec3::splat(most));
        Hull::between((-half).with_z(BLOCK_TEST_BOTTOM), half.with_z(self.block_test_top))
    }

    /// What the planner charges for a link that it allows, in units of distance.
    pub fn cost(mesh: &Mesh, link: &Link, class: Class) -> f32 {
        if let Some(ladder) = link.way.ladder() {
            return mesh[ladder].length * LADDER_COST_FACTOR;
        }
        let distance = mesh[link.from].centre().distance(mesh[link.to].centre());
        let effort = link.rise / Beliefs::of(class).jump_limit;
        if link.rise >= STEP_HEIGHT {
            distance * CLIMB_COST_FACTOR * effort * effort
        } else {
            distance
        }
    }
}
