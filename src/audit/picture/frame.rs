//! A picture's own coordinates.

use crate::geometry::{Bounds, Flat, Vec3};
use crate::world::Plane;

/// Turns the world's coordinates into x ahead, y to the left and z up, all from `origin`.
#[derive(Clone, Copy)]
pub struct Frame {
    pub origin: Vec3,
    /// A level unit vector along one of the world's axes.
    pub ahead: Vec3,
}

impl Frame {
    fn turn(self, vector: Vec3) -> Vec3 {
        Vec3::new(vector.dot(self.ahead), vector.dot(self.ahead.left()), vector.z)
    }

    pub(super) fn point(self, point: Vec3) -> Vec3 {
        self.turn(point - self.origin)
    }

    pub(super) fn plane(self, plane: Plane) -> Plane {
        let distance = plane.distance - plane.normal.dot(self.origin);
        Plane { normal: self.turn(plane.normal), distance }
    }

    pub(super) fn bounds(self, bounds: Bounds) -> Bounds {
        Bounds::between(self.point(bounds.min), self.point(bounds.max))
    }

    /// The other way: from these coordinates to the world's.
    pub(super) fn world_bounds(self, bounds: Bounds) -> Bounds {
        let back =
            |p: Vec3| self.origin + self.ahead * p.x + self.ahead.left() * p.y + Vec3::Z * p.z;
        Bounds::between(back(bounds.min), back(bounds.max))
    }
}
