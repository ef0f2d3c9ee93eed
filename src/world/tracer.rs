//! Sweeps through a world, for one thread. No result depends on what was swept before.

use std::cell::{Cell, RefCell};

use glam::Vec3A;

use super::clip::{self, Contact, Course, SKIN};
use super::nearby::{List, Picked, Surroundings};
use super::{BodyId, Contents, Filter, Hull, Patch, Query, Solid, SolidId, Sweep, Traits, World};
use crate::geometry::{Bounds, Vec3};

/// A sweep's bounds grow by this, in units, so that rounding hides no solid. It is less than the
/// gap that a hull keeps from a surface, so the floor is not examined when walking along it.
pub(super) const ROUNDING_MARGIN: f32 = 1.0 / 64.0;
/// A narrower box, in units, is a probe, which is swept once or twice and not tick after tick.
const LEAST_HULL_HALF_WIDTH: f32 = 12.0;

/// A view of a world that remembers which solids are near, and which bodies have been broken.
pub struct Tracer<'w> {
    world: &'w World,
    surroundings: RefCell<Surroundings>,
    /// What stopped the latest sweep that was only asked whether it is clear.
    last_blocker: Cell<Option<SolidId>>,
    /// Where a benchmark's tracer notes its sweeps.
    log: Option<RefCell<Vec<Query>>>,
}

impl<'w> Tracer<'w> {
    pub fn new(world: &'w World) -> Self {
        Self {
            world,
            surroundings: RefCell::new(Surroundings::new()),
            last_blocker: Cell::new(None),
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
        self.last_blocker.set(None);
        self.surroundings.borrow_mut().remove(body);
    }

    /// Puts back every removed body.
    pub fn restore(&self) {
        self.surroundings.borrow_mut().restore();
    }

    /// Moves a hull from one point to another until it hits something.
    ///
    /// Only whole vectors go to and from `trace`: a processor stalls when it reads in one piece
    /// what was just written in several.
    #[inline(always)]
    pub fn sweep(&self, hull: Hull, from: Vec3, to: Vec3, filter: Filter) -> Sweep {
        if let Some(log) = &self.log {
            note(log, Query { hull, from, to, filter });
        }
        let (start, end) = (Vec3A::from(from), Vec3A::from(to));
        let course = hull.course(start, end);
        let Trace { fraction, normal, start_solid, all_solid, grazed, solid } =
            self.trace(&course, start == end, filter);
        let end = if fraction < 1.0 { (start + (end - start) * fraction).into() } else { to };
        Sweep { fraction, end, normal: normal.into(), start_solid, all_solid, grazed, solid }
    }

    /// Many sweeps come near nothing, so this does only what is needed to find that out.
    #[inline(never)]
    fn trace(&self, course: &Course, is_still: bool, filter: Filter) -> Trace {
        let (min, max) = reach_of(course);
        let surroundings = self.surroundings.borrow();
        let Some(picked) = surroundings.near(min, max).and_then(|near| near.few_touching(min, max))
        else {
            drop(surroundings);
            return self.trace_afar(course, is_still, filter);
        };
        let mut trace = Trace::CLEAR;
        if !picked.is_empty() {
            self.meet_all(&mut trace, picked, course, is_still, filter);
        }
        trace
    }

    #[inline(never)]
    fn trace_afar(&self, course: &Course, is_still: bool, filter: Filter) -> Trace {
        let ((min, max), mut trace) = (reach_of(course), Trace::CLEAR);
        let mut surroundings = self.surroundings.borrow_mut();
        let list = if course.half.x < LEAST_HULL_HALF_WIDTH {
            surroundings.round_probe(self.world, min, max)
        } else {
            surroundings.round(self.world, min, max)
        };
        for picked in list.batches(min, max) {
            if !picked.is_empty() && !trace.all_solid {
                self.meet_all(&mut trace, picked, course, is_still, filter);
            }
        }
        trace
    }

    #[inline(never)]
    fn meet_all(
        &self,
        trace: &mut Trace,
        mut picked: Picked,
        course: &Course,
        is_still: bool,
        filter: Filter,
    ) {
        while let Some((id, solid)) = picked.peek() {
            if solid.traits.contains(Traits::SURFACE) && !is_still && course.half != Vec3A::ZERO {
                return self.meet_triangles(trace, picked, course, filter);
            }
            if solid.passes(filter) && !self.meet(trace, *id, solid, course, is_still) {
                return;
            }
            picked.next();
        }
    }

    /// A moving box against the triangles, which come last. On terrain most time is spent here.
    #[inline(never)]
    fn meet_triangles(&self, trace: &mut Trace, picked: Picked, course: &Course, filter: Filter) {
        let filter = filter.ignoring(Traits::NO_HULL);
        for (id, solid) in picked.filter(|(_, solid)| solid.passes(filter)) {
            let blocks = &self.world.planes[solid.blocks()];
            trace.meet(
                *id,
                clip::triangle(solid, blocks, course, trace.fraction),
                f32::NEG_INFINITY,
            );
        }
    }

    /// Takes in one solid, and returns whether another could still matter.
    #[inline(always)]
    fn meet(
        &self,
        trace: &mut Trace,
        id: SolidId,
        solid: &Solid,
        course: &Course,
        is_still: bool,
    ) -> bool {
        if solid.is_its_bounds() {
            trace.meet(id, clip::aligned_box(solid, course), 0.0)
        } else if !solid.traits.contains(Traits::SURFACE) {
            trace.meet(id, self.slanted(solid, course), 0.0)
        } else {
            // A triangle already within the skin takes over from an earlier hit.
            trace.meet(id, self.surface(id, solid, course, is_still), f32::NEG_INFINITY)
        }
    }

    /// The same as [`Sweep::is_clear`]. It is quick when one solid stops sweep after sweep, as a
    /// floor does a row of probes for holes.
    pub fn is_clear(&self, hull: Hull, from: Vec3, to: Vec3, filter: Filter) -> bool {
        let course = &hull.course(from.into(), to.into());
        if let Some(id) = self.last_blocker.get() {
            let (solid, (min, max), mut trace) =
                (self.world.solid(id), reach_of(course), Trace::CLEAR);
            if solid.touches(min, max) && solid.passes(filter) {
                self.meet(&mut trace, id, solid, course, from == to);
                if trace.solid.is_some() {
                    return false;
                }
            }
        }
        let blocker = self.sweep(hull, from, to, filter).solid;
        self.last_blocker.set(blocker.or(self.last_blocker.get()));
        blocker.is_none()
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
        let (centre, half) = (Vec3A::from(at) + hull.centre, hull.half + ROUNDING_MARGIN);
        let (low, high) = (centre - half, centre + half);
        let (aside, up) = (Vec3A::new(reach + SKIN, reach + SKIN, 0.0), Vec3A::Z * (lift + SKIN));
        let (min, max) = (low - aside, high + aside + up);
        let (highest_feet, lowest_head) = (low.z + lift + 2.0 * SKIN, high.z - 2.0 * SKIN);
        let mut surroundings = self.surroundings.borrow_mut();
        surroundings.round(self.world, min, max).each_touching(min, max, |_, solid| {
            let is_no_ceiling = solid.min.z < lowest_head || !solid.touches(low, high + up);
            let is_upright = solid.traits.contains(Traits::UPRIGHT);
            (is_upright && solid.max.z > highest_feet && is_no_ceiling) || !solid.passes(filter)
        })
    }

    /// This and `surface` stand apart, so that a sweep among boxes prepares nothing for them.
    #[inline(never)]
    fn slanted(&self, solid: &Solid, course: &Course) -> Contact {
        clip::convex(solid, &self.world.planes[solid.blocks()], course)
    }

    #[inline(never)]
    fn surface(&self, id: SolidId, solid: &Solid, course: &Course, is_still: bool) -> Contact {
        let (blocks, is_ray) = (&self.world.planes[solid.blocks()], course.half == Vec3A::ZERO);
        if solid.traits.contains(if is_ray { Traits::NO_RAY } else { Traits::NO_HULL }) {
            Contact::Clear
        } else if is_ray {
            clip::triangle_ray(self.world.triangle(id).unwrap_or_default(), blocks, course)
        } else if is_still {
            clip::triangle_overlap(solid, blocks, course)
        } else {
            clip::triangle(solid, blocks, course, 1.0)
        }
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
        let (centre, half) = (Vec3A::from(at) + hull.centre, hull.half + reach);
        let lacks_them = |list: &List| !list.contents.intersects(contents);
        self.world.contents.intersects(contents)
            && !self
                .surroundings
                .borrow()
                .at_hand(centre - half, centre + half)
                .is_some_and(lacks_them)
    }

    /// A quick test that is false only when nothing in a region has any of these traits, which must
    /// be among [`Traits::LOOSE`].
    #[inline]
    pub fn may_meet(&self, region: Bounds, traits: Traits) -> bool {
        let (min, max) = (region.min.into(), region.max.into());
        let lacks_them = |list: &List| !list.traits.intersects(traits);
        self.world.traits.intersects(traits)
            && !self.surroundings.borrow().at_hand(min, max).is_some_and(lacks_them)
            && self.world.has_loose_in(region, traits)
    }

    /// The contents of all the convex solids that hold a point.
    pub fn contents_at(&self, point: Vec3) -> Contents {
        let point = Vec3A::from(point);
        let course = Course { from: point, to: point, half: Vec3A::ZERO };
        let mut contents = Contents::empty();
        self.surroundings.borrow_mut().round(self.world, point, point).each_touching(
            point,
            point,
            |_, solid| {
                if !solid.traits.contains(Traits::SURFACE)
                    && let Contact::StaysInside = self.slanted(solid, &course)
                {
                    contents |= solid.contents;
                }
                true
            },
        );
        contents
    }
}

/// The least and the greatest corner of all that a course could touch.
#[inline(always)]
fn reach_of(course: &Course) -> (Vec3A, Vec3A) {
    let reach = course.half + ROUNDING_MARGIN;
    (course.from.min(course.to) - reach, course.from.max(course.to) + reach)
}

#[cold]
fn note(log: &RefCell<Vec<Query>>, query: Query) {
    log.borrow_mut().push(query);
}

/// A [`Sweep`] in the making.
struct Trace {
    fraction: f32,
    normal: Vec3A,
    start_solid: bool,
    all_solid: bool,
    grazed: bool,
    solid: Option<SolidId>,
}

impl Trace {
    const CLEAR: Self = Self {
        fraction: 1.0,
        normal: Vec3A::ZERO,
        start_solid: false,
        all_solid: false,
        grazed: false,
        solid: None,
    };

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
                    (self.normal, self.solid) = (normal, Some(id));
                }
            }
            Contact::StartsInside => {
                (self.start_solid, self.solid) = (true, self.solid.or(Some(id)))
            }
            Contact::StaysInside => {
                (self.fraction, self.normal) = (0.0, Vec3A::ZERO);
                (self.start_solid, self.all_solid, self.solid) = (true, true, Some(id));
                return false;
            }
        }
        true
    }
}
