//! The questions that a bot asks of the geometry. Its probes are smaller than its hull.

use super::{Beliefs, Terrain};
use crate::geometry::{Flat, Vec3, unit};
use crate::mesh::{AreaFlags, AreaIndex};
use crate::movement::{Build, Class, HULL_HALF_WIDTH, STEP_HEIGHT, Stance};
use crate::world::{Body, Filter, Hull, Sweep, Tracer, Traits};

/// All that stops a player.
pub const SOLID: Filter = Filter::PLAYER;
/// Brushes, displacements and static props, but no entity.
pub const WORLD_ONLY: Filter = SOLID.ignoring(Traits::ENTITY);
/// A bot expects doors to open and breakables to break.
pub(super) const PASSABLE: Filter = SOLID.ignoring(Traits::DOOR.union(Traits::BREAKABLE));
pub(super) const SIGHT: Filter = SOLID.ignoring(Traits::MODEL_ENTITY);
pub(super) const WALKABLE: Filter = PASSABLE.ignoring(Traits::MODEL_ENTITY);
const GROUND: Filter = WALKABLE.ignoring(Traits::TOGGLED);

/// The upward part of a unit direction beyond which it is too steep to walk.
pub(super) const STEEP: f32 = 0.6;
// Distances, in units.
pub(super) const PROBE_HALF_WIDTH: f32 = 8.0;
/// Added to a height so that a probe clears a surface of exactly that height.
pub(super) const CLEARANCE: f32 = 0.1;
const HOLE_SPACING: f32 = 16.0;
/// Ground counts only with this much room over it.
const GROUND_ROOM: f32 = 35.5;
const GROUND_RAY_LIFT: f32 = 35.501;
const GROUND_RAY_DEPTH: f32 = 10_000.0;
const GROUND_SEARCH_RISE: f32 = 100.0;
const MOST_GROUND_RAYS: usize = 16;

/// One class's senses on one map, for one thread.
#[derive(Clone, Copy)]
pub struct Probes<'a> {
    pub terrain: &'a Terrain<'a>,
    pub tracer: &'a Tracer<'a>,
    pub class: Class,
    pub build: &'a Build,
    pub beliefs: Beliefs,
}

impl<'a> Probes<'a> {
    /// With the stock bot's sizes and beliefs.
    pub fn new(terrain: &'a Terrain<'a>, tracer: &'a Tracer<'a>, class: Class) -> Self {
        Self { terrain, tracer, class, build: class.build(), beliefs: Beliefs::of(class) }
    }

    pub fn flags(&self, area: AreaIndex) -> AreaFlags {
        self.terrain.flags(area)
    }

    /// The hull's height, in units.
    pub fn height(&self, stance: Stance) -> f32 {
        self.build.height(stance)
    }

    pub fn hull(&self, stance: Stance) -> Hull {
        self.build.hull(stance)
    }

    pub fn fits(&self, stance: Stance, feet: Vec3) -> bool {
        self.tracer.fits(self.hull(stance), feet, SOLID)
    }

    pub fn ducked_height(&self) -> f32 {
        self.build.height(Stance::Ducked)
    }

    /// The hull from step height up, which passes over whatever can be stepped on.
    pub fn hull_above_step(&self, stance: Stance) -> Hull {
        Hull::column(HULL_HALF_WIDTH, STEP_HEIGHT, self.build.height(stance))
    }

    /// What a sweep hit or began inside.
    pub fn body(&self, sweep: &Sweep) -> Option<&'a Body> {
        Some(self.terrain.map.level.world.body_of(sweep.solid?))
    }

    pub fn met(&self, sweep: &Sweep, traits: Traits) -> bool {
        self.body(sweep).is_some_and(|body| body.traits.contains(traits))
    }

    /// Lowers a thin plate as wide as a hull, from a step above a point to a step below.
    /// A whole hull would start inside a low roof.
    pub fn lower_plate(&self, point: Vec3, filter: Filter) -> Sweep {
        let plate = Hull::column(HULL_HALF_WIDTH, 0.0, 1.0);
        self.tracer.sweep(plate, point.raised(STEP_HEIGHT), point.raised(-STEP_HEIGHT), filter)
    }

    pub fn is_clear_line(&self, from: Vec3, to: Vec3) -> bool {
        if to.z - from.z > self.beliefs.jump_limit + CLEARANCE && unit(to - from).z > STEEP {
            return false;
        }
        let hull = Hull::column(PROBE_HALF_WIDTH, STEP_HEIGHT, self.ducked_height());
        self.tracer.sweep(hull, from, to, PASSABLE).is_clear()
    }

    pub(super) fn is_over_hole(&self, point: Vec3) -> bool {
        let (top, bottom) = (point.raised(STEP_HEIGHT), point.raised(-self.beliefs.jump_limit));
        self.tracer.is_clear(Hull::column(1.0, 0.0, 1.0), top, bottom, SOLID)
    }

    /// A clear line with no hole under it.
    pub fn is_safe_line(&self, from: Vec3, to: Vec3) -> bool {
        let stride = unit(to - from) * HOLE_SPACING;
        let strides = (from.distance(to) / HOLE_SPACING).ceil() as u32;
        self.is_clear_line(from, to)
            && !(0..=strides).any(|count| self.is_over_hole(from + stride * count as f32))
    }

    /// The height of the ground at a point, which may be somewhat above it if the point is buried.
    pub fn ground_height(&self, point: Vec3) -> Option<f32> {
        let (mut top, mut bottom) = (point.z + GROUND_RAY_LIFT, point.z - GROUND_RAY_DEPTH);
        for _ in 0..MOST_GROUND_RAYS {
            let ray = self.tracer.sweep(Hull::RAY, point.with_z(top), point.with_z(bottom), GROUND);
            if !ray.start_solid && (!ray.hit() || top - ray.end.z >= GROUND_ROOM) {
                return Some(ray.end.z);
            }
            bottom = if ray.start_solid { top } else { ray.end.z };
            top = bottom + GROUND_RAY_LIFT;
            if bottom - point.z >= GROUND_SEARCH_RISE {
                break;
            }
        }
        None
    }
}
