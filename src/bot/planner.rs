//! The planner: which links it refuses, what it charges for the others, and its search.

use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, OnceLock};

use super::probes::WALKABLE;
use super::{Beliefs, Probes, Rule, Terrain};
use crate::geometry::Vec3;
use crate::mesh::{Area, AreaId, AreaIndex, Link, LinkIndex, Mesh, Search, Way};
use crate::movement::{Class, STEP_HEIGHT};
use crate::world::{Hull, Tracer};

// The box that decides at round start whether an area is blocked, in units.
const BLOCK_TEST_BOTTOM: f32 = 35.5;
const BLOCK_TEST_TOP: f32 = 59.0;
const BLOCK_TEST_INSET: f32 = 5.0;
const BLOCK_TEST_HALF_WIDTH: (f32, f32) = (1.0, 16.0);
/// The planner takes no deeper drop, in units.
pub const DEEPEST_DROP: f32 = 1000.0;
const LADDER_COST_FACTOR: f32 = 3.0;
const CLIMB_COST_FACTOR: f32 = 100_000.0;
/// The default route's random factor runs from 1 to 1 plus twice this.
const RANDOM_FACTOR_SWING: f32 = 50.0;
// In units of distance.
const RESERVATION_COST: f32 = 10_000.0;
const PENALTY: f32 = 1000.0;
/// The bits of a cost that has not been worked out. They are no number's.
const UNKNOWN_COST: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    BlockedArea,
    TooHigh,
    TooDeep,
    /// By the rule of this name.
    Rule(&'static str),
}

impl Refusal {
    pub fn name(self) -> &'static str {
        match self {
            Self::BlockedArea => "blocked-area",
            Self::TooHigh => "too-high",
            Self::TooDeep => "too-deep",
            Self::Rule(name) => name,
        }
    }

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
        f.pad(self.name())
    }
}

/// What the default route type adds to the cost of entering an area.
pub(super) struct Surcharges<'a> {
    /// With the area's id, it sets the random factor.
    pub entity_times_period: u32,
    pub reserved: &'a [AreaIndex],
    /// An area is here once for each penalty.
    pub penalised: &'a [AreaIndex],
}

/// The memory that one search works in.
struct Workspace {
    search: Search,
    /// By area. A search reads these and not the areas themselves, which would not fit the cache.
    tolls: Vec<Toll>,
    centres: Vec<Vec3>,
}

impl Workspace {
    fn new(mesh: &Mesh) -> Self {
        let toll = |area: &Area| Toll {
            id: area.id,
            reservation: 0.0,
            penalty: 0.0,
            angle: 0,
            factor: random_factor(0),
        };
        Self {
            search: Search::default(),
            tolls: mesh.areas().iter().map(toll).collect(),
            centres: mesh.areas().iter().map(Area::centre).collect(),
        }
    }
}

/// What the default route type charges for entering one area.
struct Toll {
    id: AreaId,
    /// Both are zero between searches.
    reservation: f32,
    penalty: f32,
    /// The latest angle and its random factor, since a large angle's cosine is slow.
    angle: u32,
    factor: f32,
}

impl Toll {
    fn charge(&mut self, cost: f32, entity_times_period: u32) -> f32 {
        let angle = entity_times_period.wrapping_mul(self.id.0);
        if angle != self.angle {
            (self.angle, self.factor) = (angle, random_factor(angle));
        }
        cost * self.factor + self.reservation + self.penalty
    }
}

fn random_factor(radians: u32) -> f32 {
    1.0 + RANDOM_FACTOR_SWING * (1.0 + libm::cosf(radians as f32))
}

/// The planner on one map under one rule set.
pub struct Planner<'a> {
    terrain: &'a Terrain<'a>,
    /// Each with its name.
    rules: Vec<(&'static str, &'a dyn Rule)>,
    block_test_top: f32,
    climb_cost_factor: f32,
    blocked: Vec<OnceLock<bool>>,
    /// By class and link, the bits of its cost, which is infinite if it is refused.
    costs: [OnceLock<Vec<AtomicU32>>; Class::ALL.len()],
    idle: Mutex<Vec<Workspace>>,
}

impl<'a> Planner<'a> {
    pub fn new(
        terrain: &'a Terrain<'a>,
        rules: impl IntoIterator<Item = (&'static str, &'a dyn Rule)>,
    ) -> Self {
        let rules = Vec::from_iter(rules);
        let climb_cost_factor = rules
            .iter()
            .find_map(|(_, rule)| rule.climb_cost_factor())
            .unwrap_or(CLIMB_COST_FACTOR);
        let top =
            rules.iter().find_map(|(_, rule)| rule.block_test_top()).unwrap_or(BLOCK_TEST_TOP);
        let blocked = vec![OnceLock::new(); terrain.mesh.areas().len()];
        Self {
            terrain,
            rules,
            block_test_top: top,
            climb_cost_factor,
            blocked,
            costs: Default::default(),
            idle: Mutex::default(),
        }
    }

    /// The first reason not to take a link. Headroom, width and gaps are none to the stock planner.
    pub fn refusal(&self, probes: &Probes, link: &Link) -> Option<Refusal> {
        if self.is_blocked(link.from, probes.tracer) || self.is_blocked(link.to, probes.tracer) {
            Some(Refusal::BlockedArea)
        } else if let Some(refusal) = Refusal::by_height(link, &probes.beliefs) {
            Some(refusal)
        } else {
            let (name, _) = self.rules.iter().find(|(_, rule)| rule.refuses(probes, link))?;
            Some(Refusal::Rule(name))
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

    /// The game's A*: the links from an area to the first that is taken and `is_the_end`.
    pub(super) fn search(
        &self,
        probes: &Probes,
        from: AreaIndex,
        goal: Vec3,
        surcharges: Option<Surcharges>,
        is_the_end: impl Fn(AreaIndex) -> bool,
    ) -> Option<Vec<Link>> {
        let mesh = self.terrain.mesh;
        let idle = self.idle.lock().ok().and_then(|mut idle| idle.pop());
        let mut space = idle.unwrap_or_else(|| Workspace::new(mesh));
        let Workspace { search, tolls, centres } = &mut space;
        let (reserved, penalised) =
            surcharges.as_ref().map_or((&[][..], &[][..]), |on| (on.reserved, on.penalised));
        reserved.iter().for_each(|area| tolls[area.get()].reservation = RESERVATION_COST);
        penalised.iter().for_each(|area| tolls[area.get()].penalty += PENALTY);
        let costs = self.costs[probes.class as usize]
            .get_or_init(|| mesh.all_links().iter().map(|_| UNKNOWN_COST.into()).collect());
        let cost = |link: LinkIndex, to: AreaIndex| {
            let cost = self.known_cost(probes, link, &costs[link.get()])?;
            let charged = |on: &Surcharges| tolls[to.get()].charge(cost, on.entity_times_period);
            Some(surcharges.as_ref().map_or(cost, charged))
        };
        let estimate = |area: AreaIndex| centres[area.get()].distance(goal);
        let end = search.run(mesh, from, cost, estimate, |area, _| is_the_end(area));
        let links = end.map(|end| {
            let path = search.path_to(mesh, end);
            path.into_iter().map(|link| by_first_ladder(mesh, &mesh[link])).collect()
        });
        for area in reserved.iter().chain(penalised) {
            let toll = &mut tolls[area.get()];
            (toll.reservation, toll.penalty) = (0.0, 0.0);
        }
        if let Ok(mut idle) = self.idle.lock() {
            idle.push(space);
        }
        links
    }

    fn known_cost(&self, probes: &Probes, link: LinkIndex, known: &AtomicU32) -> Option<f32> {
        let mut bits = known.load(Ordering::Relaxed);
        if bits == UNKNOWN_COST {
            bits =
                self.step_cost(probes, &self.terrain.mesh[link]).unwrap_or(f32::INFINITY).to_bits();
            known.store(bits, Ordering::Relaxed);
        }
        Some(f32::from_bits(bits)).filter(|cost| cost.is_finite())
    }

    /// What the fastest route type charges for a link, in units of distance, unless it is refused.
    fn step_cost(&self, probes: &Probes, link: &Link) -> Option<f32> {
        if self.refusal(probes, link).is_some() {
            return None;
        }
        let mesh = self.terrain.mesh;
        let factor: f32 =
            self.rules.iter().map(|(_, rule)| rule.cost_factor(probes, link)).product();
        if let Some(ladder) = link.way.ladder() {
            return Some(mesh[ladder].length * LADDER_COST_FACTOR * factor);
        }
        let distance = mesh[link.from].centre().distance(mesh[link.to].centre());
        let effort = link.rise / probes.beliefs.jump_limit;
        let toil =
            if link.rise >= STEP_HEIGHT { self.climb_cost_factor * (effort * effort) } else { 1.0 };
        Some(distance * toil * factor)
    }
}

/// A path takes the source's first ladder that joins two areas, whichever the search came by.
fn by_first_ladder(mesh: &Mesh, link: &Link) -> Link {
    if link.way.ladder().is_none() {
        return *link;
    }
    let is_alike = |other: &&Link| {
        other.to == link.to
            && std::mem::discriminant(&other.way) == std::mem::discriminant(&link.way)
    };
    *mesh.links_from(&mesh[link.from]).iter().find(is_alike).unwrap_or(link)
}
