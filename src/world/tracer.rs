//! Sweeps through a world, for one thread. No result depends on what was swept before.

use std::cell::RefCell;

use glam::Vec3A;

use super::clip::{self, Contact, Course};
use super::nearby::Surroundings;
use super::{BodyId, Contents, Filter, Hull, Patch, Query, Solid, SolidId, Sweep, Traits, World};
use crate::geometry::{Bounds, Vec3};

/// A sweep's bounds grow by this, in units, so that rounding hides no solid. It is less than the
/// gap that a hull keeps from a surface, so the floor is not examined when walking along it.
pub(super) const ROUNDING_MARGIN: f32 = 1.0 / 64.0;

/// A view of a world that remembers which solids are near, and which bodies have been broken.
pub struct Tracer<'w> {
    world: &'w World,
    surroundings: RefCell<Surroundings>,
    /// Where a benchmark's tracer notes its sweeps.
    log: Option<RefCell<Vec<Query>>>,
}

impl<'w> Tracer<'w> {
    pub fn new(world: &'w World) -> Self {
        Self { world, surroundings: RefCell::new(Surroundings::new()), log: None }
    }

    /// The sweeps that `work` makes.
    pub fn record(world: &'w World, work: impl FnOnce(&Self)) -> Vec<Query> {
        let tracer = Self { log: Some(RefCell::default()), ..Self::new(world) };
        work(&tracer);
        tracer.log.unwrap_or_default().into_inner()
    }

    pub fn world(&self) -> &'w World {
        self.world
    }

    /// Takes a body out of this tracer's later sweeps.
    pub fn remove(&self, body: BodyId) {
        self.surroundings.borrow_mut().remove(body);
    }

    /// Puts back every removed body.
    pub fn restore(&self) {
        self.surroundings.borrow_mut().restore();
    }

    /// Moves a hull from one point to another until it hits something.
    pub fn sweep(&self, hull: Hull, from: Vec3, to: Vec3, filter: Filter) -> Sweep {
        if let Some(log) = &self.log {
            note(log, &hull, &from, &to, filter);
        }
        let (start, end) = (Vec3A::from(from), Vec3A::from(to));
        let course = Course { from: start + hull.centre, to: end + hull.centre, half: hull.half };
        let reach = hull.half + ROUNDING_MARGIN;
        let (min, max) = (course.from.min(course.to) - reach, course.from.max(course.to) + reach);
        let mut sweep = Sweep::unhindered(to);
        let mut surroundings = self.surroundings.borrow_mut();
        surroundings.round(self.world, min, max).each_touching(min, max, |id| {
            let solid = self.world.solid(id);
            if !solid.passes(filter) {
                return true;
            }
            if solid.is_its_bounds() {
                sweep.meet(id, clip::aligned_box(solid, &course), 0.0)
            } else {
                self.meet_slanted(&mut sweep, id, solid, &course, start == end)
            }
        });
        if sweep.hit() {
            sweep.end = (start + (end - start) * sweep.fraction).into();
        }
        sweep
    }

    /// Apart from `sweep`, so that the common case keeps its values in registers.
    #[inline(never)]
    fn meet_slanted(
        &self,
        sweep: &mut Sweep,
        id: SolidId,
        solid: &Solid,
        course: &Course,
        is_still: bool,
    ) -> bool {
        let blocks = &self.world.planes[solid.blocks()];
        if !solid.traits.contains(Traits::SURFACE) {
            return sweep.meet(id, clip::convex(solid, blocks, course), 0.0);
        }
        let is_ray = course.half == Vec3A::ZERO;
        let contact =
            if solid.traits.contains(if is_ray { Traits::NO_RAY } else { Traits::NO_HULL }) {
                Contact::Clear
            } else if is_ray {
                clip::triangle_ray(self.world.triangle(id).unwrap_or_default(), blocks, course)
            } else if is_still {
                clip::triangle_overlap(solid, blocks, course)
            } else {
                clip::triangle(solid, blocks, course)
            };
        // A triangle already within the skin takes over from an earlier hit.
        sweep.meet(id, contact, f32::NEG_INFINITY)
    }

    /// The position test: whether a hull at a point touches nothing.
    pub fn fits(&self, hull: Hull, at: Vec3, filter: Filter) -> bool {
        !self.sweep(hull, at, at, filter).start_solid
    }

    /// The open, level floor round a hull that stands on `floor`, if there is any.
    pub fn patch(&self, hull: Hull, feet: Vec3, floor: SolidId, filter: Filter) -> Patch {
        let mut surroundings = self.surroundings.borrow_mut();
        Patch::find(self.world, &mut surroundings, hull, feet.into(), floor, filter)
    }

    /// A quick test that is false only when nothing within `reach` of a hull has these contents.
    #[inline]
    pub fn may_touch(&self, hull: Hull, at: Vec3, reach: f32, contents: Contents) -> bool {
        self.world.contents.intersects(contents) && {
            let (centre, half) = (Vec3A::from(at) + hull.centre, hull.half + reach);
            let mut surroundings = self.surroundings.borrow_mut();
            surroundings
                .round(self.world, centre - half, centre + half)
                .contents
                .intersects(contents)
        }
    }

    /// A quick test that is false only when nothing in a region has any of these traits.
    pub fn may_meet(&self, region: Bounds, traits: Traits) -> bool {
        let (min, max) = (region.min.into(), region.max.into());
        self.world.traits.intersects(traits)
            && self.surroundings.borrow_mut().round(self.world, min, max).traits.intersects(traits)
    }

    /// The contents of all the convex solids that hold a point.
    pub fn contents_at(&self, point: Vec3) -> Contents {
        let point = Vec3A::from(point);
        let course = Course { from: point, to: point, half: Vec3A::ZERO };
        let mut contents = Contents::empty();
        self.surroundings.borrow_mut().round(self.world, point, point).each_touching(
            point,
            point,
            |id| {
                let solid = self.world.solid(id);
                if !solid.traits.contains(Traits::SURFACE) {
                    let blocks = &self.world.planes[solid.blocks()];
                    if let Contact::StaysInside = clip::convex(solid, blocks, &course) {
                        contents |= solid.contents;
                    }
                }
                true
            },
        );
        contents
    }
}

#[cold]
fn note(log: &RefCell<Vec<Query>>, &hull: &Hull, &from: &Vec3, &to: &Vec3, filter: Filter) {
    log.borrow_mut().push(Query { hull, from, to, filter });
}

impl Sweep {
    /// Takes in one solid's contact, and returns whether another solid could still matter.
    /// An entry counts as no earlier than `earliest` when it is weighed against the hit so far.
    #[inline(always)]
    fn meet(&mut self, id: SolidId, contact: Contact, earliest: f32) -> bool {
        match contact {
            Contact::Clear => {}
            Contact::Grazes => self.grazed = true,
            Contact::Hit { entry, normal } => {
                if entry < self.fraction && earliest < self.fraction {
                    self.fraction = if entry > 0.0 { entry } else { 0.0 };
                    (self.normal, self.solid) = (normal.into(), Some(id));
                }
            }
            Contact::StartsInside => {
                (self.start_solid, self.solid) = (true, self.solid.or(Some(id)))
            }
            Contact::StaysInside => {
                (self.fraction, self.normal) = (0.0, Vec3::ZERO);
                (self.start_solid, self.all_solid, self.solid) = (true, true, Some(id));
                return false;
            }
        }
        true
    }
}
