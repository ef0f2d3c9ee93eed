//! Sweeps through a world, for one thread. No result depends on what was swept before.

use std::cell::RefCell;

use super::clip::{self, Contact, Course, SKIN};
use super::nearby::{List, Picked, Surroundings};
use super::{BodyId, Contents, Filter, Hull, Patch, Query, Solid, SolidId, Sweep, Traits, World};
use crate::geometry::{Bounds, Vec3};

/// A sweep's bounds grow by this, in units, so that rounding hides no solid. It is less than the
/// gap that a hull keeps from a surface, so the floor is not examined when walking along it.
pub(super) const ROUNDING_MARGIN: f32 = 1.0 / 64.0;
/// A box whose half width is less, in units, is a probe: it is swept once, and not tick after tick.
const LEAST_HULL_HALF_WIDTH: f32 = 12.0;

/// A view of a world that remembers which solids are near, and which bodies have been broken.
pub struct Tracer<'w> {
    world: &'w World,
    surroundings: RefCell<Surroundings>,
    /// What stopped the latest sweep that was only asked whether it is clear.
    last_blocker: RefCell<Option<(SolidId, Solid)>>,
    /// Where a benchmark's tracer notes its sweeps.
    log: Option<RefCell<Vec<Query>>>,
}

impl<'w> Tracer<'w> {
    pub fn new(world: &'w World) -> Self {
        Self {
            world,
            surroundings: RefCell::new(Surroundings::new()),
            last_blocker: RefCell::new(None),
            log: None,
        }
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
        self.last_blocker.take();
        self.surroundings.borrow_mut().remove(body);
    }

    /// Puts back every removed body.
    pub fn restore(&self) {
        self.surroundings.borrow_mut().restore();
    }

    /// Moves a hull from one point to another until it hits something.
    #[inline(always)]
    pub fn sweep(&self, hull: Hull, from: Vec3, to: Vec3, filter: Filter) -> Sweep {
        self.trace(&Query { hull, from, to, filter })
    }

    #[inline(never)]
    fn trace(&self, query: &Query) -> Sweep {
        if let Some(log) = &self.log {
            note(log, *query);
        }
        let region = reach_of(&query.course());
        let surroundings = self.surroundings.borrow();
        match surroundings.near(region).and_then(|near| near.few_touching(region)) {
            Some(picked) if picked.is_empty() => Sweep::unhindered(query.to),
            Some(picked) => self.meet(Sweep::unhindered(query.to), picked, query).ended(query),
            None => {
                drop(surroundings);
                self.trace_afar(query)
            }
        }
    }

    #[inline(never)]
    fn trace_afar(&self, query: &Query) -> Sweep {
        let region = reach_of(&query.course());
        let mut surroundings = self.surroundings.borrow_mut();
        let list = if query.hull.half.x < LEAST_HULL_HALF_WIDTH {
            surroundings.round_probe(self.world, region)
        } else {
            surroundings.round(self.world, region)
        };
        let mut sweep = Sweep::unhindered(query.to);
        for picked in list.batches(region) {
            if !sweep.all_solid {
                sweep = self.meet(sweep, picked, query);
            }
        }
        sweep.ended(query)
    }

    /// Takes some solids into a sweep, until it is found to stay inside one.
    #[inline(always)]
    fn meet(&self, mut sweep: Sweep, mut picked: Picked, query: &Query) -> Sweep {
        while let Some((id, solid)) = picked.peek() {
            if solid.traits.contains(Traits::SURFACE) {
                return self.meet_triangles(sweep, picked, query);
            }
            if solid.passes(query.filter) {
                if solid.is_its_bounds() {
                    sweep.meet(*id, clip::aligned_box(solid, &query.course()), 0.0);
                } else {
                    sweep.meet(*id, self.slanted(solid, query), 0.0);
                }
                if sweep.all_solid {
                    break;
                }
            }
            picked.next();
        }
        sweep
    }

    /// This stands apart, so that a sweep among boxes prepares nothing for it.
    #[inline(never)]
    fn slanted(&self, solid: &Solid, query: &Query) -> Contact {
        clip::convex(solid, &self.world.planes[solid.blocks()], &query.course())
    }

    /// Triangles come after every convex solid. One that is already within the skin takes over from
    /// an earlier hit.
    #[inline(never)]
    fn meet_triangles(&self, mut sweep: Sweep, picked: Picked, query: &Query) -> Sweep {
        let (course, is_ray) = (&query.course(), query.hull.half == Vec3::ZERO);
        let filter = query.filter.ignoring(if is_ray { Traits::NO_RAY } else { Traits::NO_HULL });
        let triangles = picked.filter(|(_, solid)| solid.passes(filter));
        let mut triangles =
            triangles.map(|(id, solid)| (*id, solid, &self.world.planes[solid.blocks()]));
        if is_ray {
            for (id, _, blocks) in triangles {
                let corners = self.world.triangle(id).unwrap_or_default();
                sweep.meet(id, clip::triangle_ray(corners, blocks, course), f32::NEG_INFINITY);
            }
        } else if query.from != query.to {
            for (id, solid, blocks) in triangles {
                let contact = clip::triangle(solid, blocks, course, sweep.fraction);
                sweep.meet(id, contact, f32::NEG_INFINITY);
            }
        } else if let Some((id, ..)) =
            triangles.find(|(_, solid, blocks)| clip::overlaps_triangle(solid, blocks, course))
        {
            sweep.meet(id, Contact::StaysInside, 0.0);
        }
        sweep
    }

    /// The same as [`Sweep::is_clear`]. It is quick when one solid stops sweep after sweep, as a
    /// floor does a row of probes for holes.
    pub fn is_clear(&self, hull: Hull, from: Vec3, to: Vec3, filter: Filter) -> bool {
        let query = &Query { hull, from, to, filter };
        if let Some(blocker) = &*self.last_blocker.borrow() {
            let region = reach_of(&query.course());
            let meet = || self.meet(Sweep::unhindered(to), Picked::only(blocker), query);
            if blocker.1.bounds.overlaps(region) && meet().solid.is_some() {
                return false;
            }
        }
        let Some(id) = self.trace(query).solid else { return true };
        self.last_blocker.replace(Some((id, *self.world.solid(id))));
        false
    }

    /// True only if a hull that is inside nothing would meet nothing but upright faces, were it
    /// lifted by `lift`, moved level by up to `reach` on each axis, and lowered by `lift` again.
    pub fn has_only_walls(
        &self,
        hull: Hull,
        at: Vec3,
        reach: f32,
        lift: f32,
        filter: Filter,
    ) -> bool {
        let (centre, half) = (at + hull.centre, hull.half + ROUNDING_MARGIN);
        let (low, high) = (centre - half, centre + half);
        let (aside, up) = (Vec3::new(reach + SKIN, reach + SKIN, 0.0), Vec3::Z * (lift + SKIN));
        let region = Bounds { min: low - aside, max: high + aside + up };
        let lifted = Bounds { min: low, max: high + up };
        let (highest_feet, lowest_head) = (low.z + lift + 2.0 * SKIN, high.z - 2.0 * SKIN);
        let mut surroundings = self.surroundings.borrow_mut();
        surroundings.round(self.world, region).all_touching(region, |_, solid| {
            let is_no_ceiling = solid.bounds.min.z < lowest_head || !solid.bounds.overlaps(lifted);
            let is_upright = solid.traits.contains(Traits::UPRIGHT);
            (is_upright && solid.bounds.max.z > highest_feet && is_no_ceiling)
                || !solid.passes(filter)
        })
    }

    /// The position test: whether a hull at a point touches nothing.
    pub fn fits(&self, hull: Hull, at: Vec3, filter: Filter) -> bool {
        !self.sweep(hull, at, at, filter).start_solid
    }

    /// The open, level floor round a hull that stands on `floor`, if there is any.
    pub fn patch(&self, hull: Hull, feet: Vec3, floor: SolidId, filter: Filter) -> Patch {
        let mut surroundings = self.surroundings.borrow_mut();
        Patch::find(self.world, &mut surroundings, hull, feet, floor, filter)
    }

    /// Places round `at` at which nothing with these contents is within `reach` of a hull. Where
    /// some such thing is nearby, it may give none.
    pub fn clear_of(&self, hull: Hull, at: Vec3, reach: f32, contents: Contents) -> Bounds {
        let region = hull.at(at).grown(Vec3::splat(reach));
        let mut surroundings = self.surroundings.borrow_mut();
        let clear = surroundings.lacking(self.world, region, contents);
        clear.map_or(Bounds::EMPTY, |list| Bounds {
            min: list.region.min + (at - region.min),
            max: list.region.max + (at - region.max),
        })
    }

    /// A quick test that is false only when nothing in a region has any of these traits, which must
    /// be among [`Traits::LOOSE`].
    #[inline]
    pub fn may_meet(&self, region: Bounds, traits: Traits) -> bool {
        let lacks_them = |list: &List| !list.traits.intersects(traits);
        self.world.traits.intersects(traits)
            && !self.surroundings.borrow().at_hand(region).is_some_and(lacks_them)
            && self.world.has_loose_in(region, traits)
    }

    /// The contents of all the convex solids that hold a point.
    pub fn contents_at(&self, point: Vec3) -> Contents {
        let query = Query { hull: Hull::RAY, from: point, to: point, filter: Filter::PLAYER };
        let mut contents = Contents::empty();
        let (mut surroundings, region) = (self.surroundings.borrow_mut(), Bounds::at(point));
        for (_, solid) in surroundings.round(self.world, region).batches(region).flatten() {
            if !solid.traits.contains(Traits::SURFACE)
                && let Contact::StaysInside = self.slanted(solid, &query)
            {
                contents |= solid.contents;
            }
        }
        contents
    }
}

/// All that a course could touch.
#[inline(always)]
fn reach_of(course: &Course) -> Bounds {
    Bounds::between(course.from, course.to).grown(course.half + ROUNDING_MARGIN)
}

#[cold]
fn note(log: &RefCell<Vec<Query>>, query: Query) {
    log.borrow_mut().push(query);
}
