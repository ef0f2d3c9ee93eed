//! What is swept, and what comes of it.

use super::clip::{Contact, Course};
use super::{Filter, SolidId};
use crate::geometry::{Bounds, Limited, Vec3};

/// The least upward part of the normal of a surface that can be stood on.
const WALKABLE_NORMAL_Z: f32 = 0.7;

/// A box to sweep, placed relative to the point that travels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hull {
    pub(super) centre: Vec3,
    pub(super) half: Vec3,
}

impl Hull {
    pub const RAY: Self = Self { centre: Vec3::ZERO, half: Vec3::ZERO };

    /// A square column round the point, from `bottom` to `top` above it.
    pub const fn column(half_width: f32, bottom: f32, top: f32) -> Self {
        Self {
            centre: Vec3::new(0.0, 0.0, (bottom + top) * 0.5),
            half: Vec3::new(half_width, half_width, (top - bottom) * 0.5),
        }
    }

    pub fn between(min: Vec3, max: Vec3) -> Self {
        Self { centre: ((min + max) * 0.5), half: ((max - min) * 0.5) }
    }

    /// The space that it fills at a point.
    pub fn at(self, point: Vec3) -> Bounds {
        let centre = point + self.centre;
        Bounds { min: (centre - self.half), max: (centre + self.half) }
    }
}

/// The arguments of one sweep.
#[derive(Clone, Copy, Debug)]
pub struct Query {
    pub hull: Hull,
    pub from: Vec3,
    pub to: Vec3,
    pub filter: Filter,
}

impl Query {
    #[inline(always)]
    pub(super) fn course(&self) -> Course {
        let Self { hull: Hull { centre, half }, from, to, .. } = *self;
        Course { from: from + centre, to: to + centre, half }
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
    /// If nothing stopped it: it may have touched a displacement all the same, as from behind.
    pub grazed: bool,
    /// What stopped the box or, failing that, what it began inside.
    pub solid: Option<SolidId>,
}

impl Sweep {
    /// One that met nothing on its way to `end`.
    pub fn unhindered(end: Vec3) -> Self {
        Self {
            fraction: 1.0,
            end,
            normal: Vec3::ZERO,
            start_solid: false,
            all_solid: false,
            grazed: false,
            solid: None,
        }
    }

    /// Takes in one solid's contact. An entry counts as no earlier than `earliest` when it is weighed
    /// against the hit so far. `end` is left as it is.
    #[inline(always)]
    pub(super) fn meet(&mut self, id: SolidId, contact: Contact, earliest: f32) {
        match contact {
            Contact::Clear => {}
            Contact::Grazes => self.grazed = true,
            Contact::Hit { entry, normal } => {
                if entry < self.fraction && earliest < self.fraction {
                    (self.fraction, self.normal) = (entry.at_least(0.0), normal);
                    self.solid = Some(id);
                }
            }
            Contact::StartsInside => {
                (self.start_solid, self.solid) = (true, self.solid.or(Some(id)))
            }
            Contact::StaysInside => {
                (self.fraction, self.normal) = (0.0, Vec3::ZERO);
                (self.start_solid, self.all_solid, self.solid) = (true, true, Some(id));
            }
        }
    }

    /// With its end where the contacts so far leave it.
    #[inline(always)]
    pub(super) fn ended(self, query: &Query) -> Self {
        let Query { from, to, .. } = *query;
        Self { end: if self.hit() { from + (to - from) * self.fraction } else { to }, ..self }
    }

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
