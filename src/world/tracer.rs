//! Sweeps through a world, for one thread. No result depends on what was swept before.

use std::cell::{RefCell, RefMut};

use glam::Vec3A;

use super::clip::{self, Contact, Course};
use super::nearby::Nearby;
use super::{BodyId, Contents, Filter, SolidId, Traits, World};
use crate::geometry::{Bounds, Vec3};

/// The list of nearby solids reaches this far round the sweep that filled it, in units.
/// Less refills it more often; more makes every sweep look at more solids.
const NEARBY_MARGIN: Vec3A = Vec3A::new(32.0, 32.0, 24.0);
/// A sweep that goes further than this along an axis, in units, leaves that list where it is.
const SHORT_SWEEP: f32 = 24.0;
/// A sweep's bounds grow by this, in units, so that rounding hides no solid. It is less than the
/// gap that a hull keeps from a surface, so the floor is not examined when walking along it.
const ROUNDING_MARGIN: f32 = 1.0 / 64.0;
/// The least upward part of the normal of a surface that can be stood on.
const WALKABLE_NORMAL_Z: f32 = 0.7;

/// A box to sweep, placed relative to the point that travels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hull {
    centre: Vec3A,
    half: Vec3A,
}

impl Hull {
    pub const RAY: Self = Self { centre: Vec3A::ZERO, half: Vec3A::ZERO };

    /// A square column round the point, from `bottom` to `top` above it.
    pub const fn column(half_width: f32, bottom: f32, top: f32) -> Self {
        Self {
            centre: Vec3A::new(0.0, 0.0, (bottom + top) * 0.5),
            half: Vec3A::new(half_width, half_width, (top - bottom) * 0.5),
        }
    }

    pub fn between(min: Vec3, max: Vec3) -> Self {
        Self { centre: ((min + max) * 0.5).into(), half: ((max - min) * 0.5).into() }
    }

    /// The space that it fills at a point.
    pub fn at(self, point: Vec3) -> Bounds {
        let centre = Vec3A::from(point) + self.centre;
        Bounds { min: (centre - self.half).into(), max: (centre + self.half).into() }
    }
}

/// How a sweep ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sweep {
    /// The share of the way that was travelled, from 0 to 1.
    pub fraction: f32,
    pub end: Vec3,
    /// Of the plane that was hit; zero if none was.
    pub normal: Vec3,
    /// The box began inside a solid. That alone does not shorten the sweep.
    pub start_solid: bool,
    /// The box never left that solid.
    pub all_solid: bool,
    /// What stopped the box or, failing that, what it began inside.
    pub solid: Option<SolidId>,
}

impl Sweep {
    /// Something stopped it short.
    pub fn hit(&self) -> bool {
        self.fraction < 1.0
    }

    /// It neither began inside a solid nor hit one.
    pub fn is_clear(&self) -> bool {
        !self.hit() && !self.start_solid
    }

    /// It began free and was stopped.
    pub fn landed(&self) -> bool {
        self.hit() && !self.start_solid
    }

    /// It was stopped by a surface that can be stood on.
    pub fn hit_floor(&self) -> bool {
        self.normal.z >= WALKABLE_NORMAL_Z
    }
}

/// A view of a world that remembers which solids are near, and which bodies have been broken.
pub struct Tracer<'w> {
    world: &'w World,
    nearby: RefCell<Nearby>,
    distant: RefCell<Nearby>,
    broken: RefCell<Vec<BodyId>>,
}

impl<'w> Tracer<'w> {
    pub fn new(world: &'w World) -> Self {
        Self {
            world,
            nearby: RefCell::new(Nearby::new()),
            distant: RefCell::new(Nearby::new()),
            broken: RefCell::default(),
        }
    }

    pub fn world(&self) -> &'w World {
        self.world
    }

    /// Takes a body out of this tracer's later sweeps.
    pub fn remove(&self, body: BodyId) {
        self.broken.borrow_mut().push(body);
    }

    /// Puts back every removed body.
    pub fn restore(&self) {
        self.broken.borrow_mut().clear();
    }

    /// Moves a hull from one point to another until it hits something.
    pub fn sweep(&self, hull: Hull, from: Vec3, to: Vec3, filter: Filter) -> Sweep {
        let course = Course {
            from: Vec3A::from(from) + hull.centre,
            to: Vec3A::from(to) + hull.centre,
            half: hull.half,
        };
        let reach = hull.half + ROUNDING_MARGIN;
        let (min, max) = (course.from.min(course.to) - reach, course.from.max(course.to) + reach);
        let is_ray = hull.half == Vec3A::ZERO;
        let filter = filter.ignoring(if is_ray { Traits::NO_RAY } else { Traits::NO_HULL });
        let broken = self.broken.borrow();
        let mut sweep = Sweep {
            fraction: 1.0,
            end: to,
            normal: Vec3::ZERO,
            start_solid: false,
            all_solid: false,
            solid: None,
        };
        self.solids_round(min, max, course.to - course.from).each_touching(min, max, |id| {
            let solid = self.world.solid(id);
            if !solid.passes(filter) || (!broken.is_empty() && broken.contains(&solid.body)) {
                return true;
            }
            let blocks = &self.world.planes[solid.blocks()];
            let is_surface = solid.traits.contains(Traits::SURFACE);
            let contact = if !is_surface {
                clip::convex(solid, blocks, &course)
            } else if is_ray {
                let corners = self.world.triangle(id).unwrap_or_default();
                clip::triangle_ray(corners, blocks, &course)
            } else if from == to {
                clip::triangle_overlap(solid, blocks, &course)
            } else {
                clip::triangle(solid, blocks, &course)
            };
            match contact {
                Contact::Clear => {}
                Contact::Hit { entry, normal } => {
                    // A triangle already within the skin takes over from an earlier hit.
                    if (if is_surface { entry } else { entry.max(0.0) }) < sweep.fraction {
                        (sweep.fraction, sweep.normal) = (entry.max(0.0), normal);
                        sweep.solid = Some(id);
                    }
                }
                Contact::StartsInside => {
                    sweep.start_solid = true;
                    sweep.solid = sweep.solid.or(Some(id));
                }
                Contact::StaysInside => {
                    (sweep.fraction, sweep.normal) = (0.0, Vec3::ZERO);
                    (sweep.start_solid, sweep.all_solid, sweep.solid) = (true, true, Some(id));
                }
            }
            !sweep.all_solid
        });
        if sweep.hit() {
            sweep.end = from + (to - from) * sweep.fraction;
        }
        sweep
    }

    /// The position test: whether a hull at a point touches nothing.
    pub fn fits(&self, hull: Hull, at: Vec3, filter: Filter) -> bool {
        !self.sweep(hull, at, at, filter).start_solid
    }

    /// A quick test that is false only when nothing in a region has any of these contents.
    pub fn may_hold(&self, region: Bounds, contents: Contents) -> bool {
        let nearby = self.solids_round(region.min.into(), region.max.into(), Vec3A::ZERO);
        nearby.contents.intersects(contents)
    }

    /// The contents of all the convex solids that hold a point.
    pub fn contents_at(&self, point: Vec3) -> Contents {
        let point = Vec3A::from(point);
        let course = Course { from: point, to: point, half: Vec3A::ZERO };
        let broken = self.broken.borrow();
        let mut contents = Contents::empty();
        self.solids_round(point, point, Vec3A::ZERO).each_touching(point, point, |id| {
            let solid = self.world.solid(id);
            if !solid.traits.contains(Traits::SURFACE) && !broken.contains(&solid.body) {
                let blocks = &self.world.planes[solid.blocks()];
                if let Contact::StaysInside = clip::convex(solid, blocks, &course) {
                    contents |= solid.contents;
                }
            }
            true
        });
        contents
    }

    /// A list that holds every solid touching the region from `min` to `max`.
    #[inline(always)]
    fn solids_round(&self, min: Vec3A, max: Vec3A, travel: Vec3A) -> RefMut<'_, Nearby> {
        let mut list = self.nearby.borrow_mut();
        if !list.covers(min, max) {
            if travel.abs().max_element() > SHORT_SWEEP {
                list = self.distant.borrow_mut();
            }
            if !list.covers(min, max) {
                list.refill(self.world, min - NEARBY_MARGIN, max + NEARBY_MARGIN);
            }
        }
        list
    }
}
