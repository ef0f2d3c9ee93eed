//! Finding a ledge to jump onto.

use super::probes::{CLEARANCE, PASSABLE, STEEP};
use super::{Bot, Hook, NodeKind, Probes};
use crate::geometry::{Bounds, Flat, Vec3, unit};
use crate::mesh::{Area, AreaFlags};
use crate::movement::{HULL_HALF_WIDTH, STEP_HEIGHT};
use crate::world::{Hull, Sweep, Traits};

// Distances, in units.
/// A climb node this near along the path permits a jump.
const PLANNED_RANGE: f32 = 75.0;
/// A climb node this near, flat, keeps the scan going over open air.
const EXPECTED_RANGE: f32 = 150.0;
const OBSTACLE_RANGE: f32 = 62.0;
const WALL_RANGE: f32 = 31.0;
const STEP_BACK: f32 = 8.0;
const LOWEST_LEDGE: f32 = STEP_HEIGHT + CLEARANCE;
const SCAN_SPACING: f32 = 9.0;
const LEDGE_DEPTH: f32 = 16.0;
const EDGE_SEARCH_STRIDE: f32 = 4.0;
const EDGE_SEARCH_STRIDES: u8 = 7;
/// No sweep of the search goes further from the feet than this, flat.
const SEARCH_REACH: f32 = STEP_BACK + WALL_RANGE + HULL_HALF_WIDTH;

impl Bot<'_> {
    /// Jumps if there is a ledge ahead and a reason to. A bot that did not plan a climb walks into
    /// a fixed obstacle until it is stuck.
    pub(super) fn try_ledge_jump(&mut self, target: usize) -> bool {
        if self.is_jumping() || !self.player.on_ground {
            return false;
        }
        let (node, feet) = (self.path.nodes[target], self.feet());
        let to_node = node.position - feet;
        let is_permitted = self.stuck.is_stuck
            || self.path.find_along(to_node.length(), PLANNED_RANGE, NodeKind::Climb).is_some();
        if is_permitted
            && node.kind == NodeKind::Climb
            && let Some(landing) =
                self.hooks.ask(Hook::Ledge, |rule, memory| rule.ledge(self, memory))
        {
            self.jump_onto(landing);
            return true;
        }
        let surroundings = Bounds::between(feet, feet.raised(self.probes.beliefs.jump_limit));
        if !is_permitted
            && !self
                .probes
                .tracer
                .may_meet(surroundings.grown(Vec3::splat(SEARCH_REACH + 1.0)), Traits::MOVABLE)
        {
            return false;
        }
        if (self.area_flags() | self.probes.flags(node.area)).contains(AreaFlags::STAIRS) {
            return false;
        }
        let has_cause = node.kind == NodeKind::Climb
            || self.stuck.is_stuck
            || unit(to_node).z >= STEEP
            || !self.probes.is_clear_line(feet, feet + unit(to_node) * OBSTACLE_RANGE);
        if !has_cause {
            return false;
        }
        let mesh = self.probes.terrain.mesh;
        let upper = (node.kind == NodeKind::Climb).then(|| &mesh[self.path.nodes[target + 1].area]);
        let mut nearby = self.path.near(feet, EXPECTED_RANGE);
        let search = Search {
            probes: &self.probes,
            feet,
            forward: upper.map_or(to_node, |area| area.nearest(feet) - feet).heading(),
            upper,
            expects_climb: nearby.any(|index| self.path.nodes[index].kind == NodeKind::Climb),
            is_permitted,
        };
        drop(nearby);
        let Some(landing) = search.landing() else { return false };
        self.jump_onto(landing);
        true
    }
}

struct Search<'a> {
    probes: &'a Probes<'a>,
    feet: Vec3,
    forward: Vec3,
    /// The area to get onto, when the target is a climb node.
    upper: Option<&'a Area>,
    expects_climb: bool,
    /// Whether any obstacle may be jumped, or only one that can be pushed about.
    is_permitted: bool,
}

impl Search<'_> {
    fn landing(&self) -> Option<Vec3> {
        let (origin, headroom) = self.headroom();
        if headroom <= STEP_HEIGHT {
            return None;
        }
        let wall = self.sweep(LOWEST_LEDGE, headroom, origin, self.forward * WALL_RANGE);
        let may_jump = self.is_permitted || self.probes.met(&wall, Traits::MOVABLE);
        if !wall.landed() || self.probes.met(&wall, Traits::DOOR) || !may_jump {
            return None;
        }
        let spot = self.scan(origin, headroom, wall.fraction * WALL_RANGE)?;
        let behind = |strides: u8| spot - self.forward * (EDGE_SEARCH_STRIDE * f32::from(strides));
        let supported = (1..=EDGE_SEARCH_STRIDES)
            .map(behind)
            .take_while(|&at| self.floor_under(at).hit_floor());
        let edge = supported.last().unwrap_or(spot);
        Some(self.sweep_ducked(spot, edge + self.forward * HULL_HALF_WIDTH - spot).end)
    }

    /// Where to jump from, which may be a little way back, and how high the bot can rise there.
    fn headroom(&self) -> (Vec3, f32) {
        let (top, rise) = (self.probes.ducked_height() + CLEARANCE, self.probes.beliefs.jump_limit);
        let upward = |from| self.sweep(LOWEST_LEDGE, top, from, Vec3::Z * rise);
        let here = upward(self.feet);
        if !here.is_clear() {
            let back = self.feet - self.forward * STEP_BACK;
            let there = upward(back);
            if !there.start_solid && there.fraction > here.fraction {
                return (back, there.fraction * rise);
            }
        }
        (self.feet, here.fraction * rise)
    }

    /// Sweeps ahead at rising heights for the first that gets well past the wall, over a floor.
    fn scan(&self, origin: Vec3, headroom: f32, wall_distance: f32) -> Option<Vec3> {
        let depth = match self.upper {
            Some(area) => (self.forward * LEDGE_DEPTH).abs().min(area.size()).length(),
            None => LEDGE_DEPTH,
        };
        let heights = (0u8..).map(|count| LOWEST_LEDGE + SCAN_SPACING * f32::from(count));
        let (mut reach, mut has_met_wall) = (WALL_RANGE, false);
        for height in heights.take_while(|&height| height < headroom).chain([headroom]) {
            let sweep = self.sweep_ducked(origin.raised(height), self.forward * reach);
            let distance = sweep.fraction * reach;
            if sweep.start_solid {
                continue;
            }
            if has_met_wall {
                let floor = (distance - wall_distance > depth).then(|| self.floor_under(sweep.end));
                if let Some(floor) = floor.filter(|floor| self.is_wanted(floor)) {
                    return Some(floor.end);
                }
            } else if sweep.hit() {
                (reach, has_met_wall) = (reach.max(distance + depth + CLEARANCE), true);
            } else if height > self.probes.ducked_height() && !self.expects_climb {
                break;
            }
        }
        None
    }

    /// Whether a surface can be stood on, and is not part of the world far from a planned ledge.
    fn is_wanted(&self, floor: &Sweep) -> bool {
        let planned = self.upper.map(|area| area.height_at(self.feet)).filter(|&z| z > self.feet.z);
        let is_elsewhere = |z: f32| (floor.end.z - z).abs() > self.probes.ducked_height();
        floor.hit_floor()
            && (self.probes.met(floor, Traits::ENTITY) || !planned.is_some_and(is_elsewhere))
    }

    fn floor_under(&self, point: Vec3) -> Sweep {
        self.sweep_ducked(point, Vec3::NEG_Z * SCAN_SPACING)
    }

    fn sweep_ducked(&self, from: Vec3, travel: Vec3) -> Sweep {
        self.sweep(0.0, self.probes.ducked_height(), from, travel)
    }

    fn sweep(&self, bottom: f32, top: f32, from: Vec3, travel: Vec3) -> Sweep {
        let hull = Hull::column(HULL_HALF_WIDTH, bottom.min(top), top);
        self.probes.tracer.sweep(hull, from, from + travel, PASSABLE)
    }
}
