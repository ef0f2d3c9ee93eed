//! Vectors, boxes and angles. Distances are game units, z is up and north is −y.
//!
//! Trigonometry comes from `libm`, so that results have the same bits on every system.

/// One register holds it, which makes a tick quicker than three separate numbers do.
pub use glam::Vec3A as Vec3;
use glam::Vec3Swizzles;
use parry3d::bounding_volume::Aabb;

/// The bits of x and y in a mask of axes.
pub const X_AND_Y: u32 = 0b11;

/// The ground-plane view of a vector.
pub trait Flat {
    /// The same vector with no height.
    fn flat(self) -> Vec3;
    /// The length in the ground plane.
    fn flat_length(self) -> f32;
    /// The distance in the ground plane.
    fn flat_distance(self, other: Vec3) -> f32;
    /// The level unit vector that points the same way, or zero for a vertical vector.
    fn heading(self) -> Vec3;
    /// The level vector a quarter turn to the left.
    fn left(self) -> Vec3;
    /// The same point, `height` higher.
    fn raised(self, height: f32) -> Vec3;
}

impl Flat for Vec3 {
    fn flat(self) -> Vec3 {
        self.with_z(0.0)
    }

    fn flat_length(self) -> f32 {
        (self.x * self.x + self.y * self.y).sqrt()
    }

    fn flat_distance(self, other: Vec3) -> f32 {
        (self - other).flat_length()
    }

    fn heading(self) -> Vec3 {
        unit(self.flat())
    }

    fn left(self) -> Vec3 {
        Vec3::new(-self.y, self.x, 0.0)
    }

    fn raised(self, height: f32) -> Vec3 {
        self.with_z(self.z + height)
    }
}

/// `max` and `min` for a tick's inner loop. Those take several instructions to allow for NaN, which
/// never arises there, and these take one.
pub trait Limited {
    fn at_least(self, least: f32) -> f32;
    fn at_most(self, most: f32) -> f32;
}

impl Limited for f32 {
    #[inline(always)]
    fn at_least(self, least: f32) -> f32 {
        if self > least { self } else { least }
    }

    #[inline(always)]
    fn at_most(self, most: f32) -> f32 {
        if self < most { self } else { most }
    }
}

/// The unit vector along `vector`, or zero when it has no length.
pub fn unit(vector: Vec3) -> Vec3 {
    let length = vector.length();
    if length > 0.0 { vector / length } else { Vec3::ZERO }
}

/// The cross product. glam's own fuses a product with a sum on Arm, which rounds differently.
pub fn cross(a: Vec3, b: Vec3) -> Vec3 {
    a.yzx() * b.zxy() - a.zxy() * b.yzx()
}

/// Sine and cosine of an angle in degrees.
#[inline]
pub fn sin_cos(degrees: f32) -> (f32, f32) {
    // A level view is by far the commonest.
    if degrees == 0.0 { (degrees, 1.0) } else { libm::sincosf(degrees.to_radians()) }
}

/// The compass angle of a direction in degrees: 0 along +x, 90 along +y, from −180 to 180.
pub fn yaw_of(direction: Vec3) -> f32 {
    libm::atan2f(direction.y, direction.x).to_degrees()
}

/// A box aligned with the world's axes. Its faces belong to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    /// It contains no point.
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// A box of no size.
    pub fn at(point: Vec3) -> Self {
        Self { min: point, max: point }
    }

    /// The box with these two opposite corners, in any order.
    pub fn between(a: Vec3, b: Vec3) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    /// The smallest box round some points, if there are any.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points.into_iter().map(Self::at).reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// What the two have in common.
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// The same box with each face moved out by that axis of `margin`.
    pub fn grown(self, margin: Vec3) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn centre(self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    #[inline(always)]
    pub fn overlaps(self, other: Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    #[inline(always)]
    pub fn encloses(self, other: Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    #[inline(always)]
    pub fn contains(self, point: Vec3) -> bool {
        self.encloses(Self::at(point))
    }

    /// The point of the box nearest to `point`.
    pub fn nearest(self, point: Vec3) -> Vec3 {
        point.max(self.min).min(self.max)
    }
}

impl From<Bounds> for Aabb {
    fn from(bounds: Bounds) -> Self {
        Self::new(bounds.min.into(), bounds.max.into())
    }
}
