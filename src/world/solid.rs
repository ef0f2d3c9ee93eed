//! How a solid is stored: its bounds, which are six of its planes, and its slanted planes in fours.

use std::ops::Range;

use glam::Vec4;

use super::{BodyId, Contents, Filter, Traits};
use crate::geometry::{Bounds, Vec3, cross, unit};

/// How far a solid reaches along an axis on which no plane bounds it, in units.
const UNBOUNDED: f32 = 1.0e7;

/// The points x with `normal` · x ≤ `distance`. The normal has length 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub normal: Vec3,
    pub distance: f32,
}

impl Plane {
    pub fn through(point: Vec3, normal: Vec3) -> Self {
        Self { normal, distance: normal.dot(point) }
    }

    /// The faces of a box: −x, +x, −y, +y, −z, +z.
    pub fn of_box(bounds: Bounds) -> [Self; 6] {
        std::array::from_fn(|side| {
            let axis = Vec3::AXES[side / 2];
            if side % 2 == 0 {
                Self { normal: Vec3::ZERO - axis, distance: -bounds.min[side / 2] }
            } else {
                Self { normal: axis, distance: bounds.max[side / 2] }
            }
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SolidId(pub(super) u32);

impl SolidId {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A convex volume, or a triangle of a displacement.
#[derive(Clone, Copy, Debug)]
pub struct Solid {
    pub(super) bounds: Bounds,
    pub body: BodyId,
    pub contents: Contents,
    pub traits: Traits,
    block_count: u16,
    first_block: u32,
}

impl Solid {
    pub(super) fn new(
        body: BodyId,
        contents: Contents,
        traits: Traits,
        bounds: Bounds,
        blocks: Range<usize>,
    ) -> Self {
        Self {
            bounds,
            body,
            contents,
            traits,
            block_count: u16::try_from(blocks.len()).unwrap_or(u16::MAX),
            first_block: blocks.start as u32,
        }
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub fn passes(&self, filter: Filter) -> bool {
        self.contents.intersects(filter.contents) && !self.traits.intersects(filter.ignored)
    }

    /// It has no slanted plane.
    pub(super) fn is_its_bounds(&self) -> bool {
        self.block_count == 0
    }

    pub(super) fn blocks(&self) -> Range<usize> {
        let first = self.first_block as usize;
        first..first + usize::from(self.block_count)
    }
}

/// Four planes, a component to a vector. A spare lane holds a plane that every point is behind.
#[derive(Clone, Copy, Debug)]
pub(super) struct PlaneBlock {
    pub x: Vec4,
    pub y: Vec4,
    pub z: Vec4,
    pub distance: Vec4,
}

impl PlaneBlock {
    pub const LANES: usize = 4;
    const SPARE: Plane = Plane { normal: Vec3::ZERO, distance: 1.0 };

    pub fn new(planes: &[Plane]) -> Self {
        let lanes = |part: fn(&Plane) -> f32| {
            Vec4::from_array(std::array::from_fn(|i| part(planes.get(i).unwrap_or(&Self::SPARE))))
        };
        Self {
            x: lanes(|plane| plane.normal.x),
            y: lanes(|plane| plane.normal.y),
            z: lanes(|plane| plane.normal.z),
            distance: lanes(|plane| plane.distance),
        }
    }

    #[inline]
    pub fn normal(&self, lane: usize) -> Vec3 {
        Vec3::new(self.x[lane], self.y[lane], self.z[lane])
    }

    pub fn planes(&self) -> impl Iterator<Item = Plane> {
        (0..Self::LANES)
            .map(|lane| Plane { normal: self.normal(lane), distance: self.distance[lane] })
            .filter(|plane| *plane != Self::SPARE)
    }
}

/// Separates the planes that are square to an axis, as bounds, from the rest.
pub(super) fn split_axial(planes: &[Plane]) -> (Bounds, Vec<Plane>) {
    let mut bounds = Bounds { min: Vec3::splat(-UNBOUNDED), max: Vec3::splat(UNBOUNDED) };
    let mut slanted = Vec::new();
    for plane in planes {
        match Vec3::AXES.iter().position(|&axis| plane.normal.abs() == axis) {
            Some(i) if plane.normal[i] > 0.0 => bounds.max[i] = bounds.max[i].min(plane.distance),
            Some(i) => bounds.min[i] = bounds.min[i].max(-plane.distance),
            None => slanted.push(*plane),
        }
    }
    (bounds, slanted)
}

/// A triangle's face, then the planes that hold one of its edges and run parallel to an axis.
pub(super) fn triangle_planes([a, b, c]: [Vec3; 3]) -> Option<Vec<Plane>> {
    let front = unit(cross(c - a, b - a));
    if front == Vec3::ZERO || !front.is_finite() {
        return None;
    }
    let mut planes = Vec::with_capacity(10);
    planes.push(Plane::through(a, front));
    for axis in Vec3::AXES {
        for (start, end, third) in [(a, b, c), (b, c, a), (c, a, b)] {
            let across = cross(end - start, axis);
            let repeats_the_bounds = across.cmpne(Vec3::ZERO).bitmask().count_ones() < 2;
            if !repeats_the_bounds {
                let outward = if across.dot(third - start) > 0.0 { -across } else { across };
                planes.push(Plane::through(start, unit(outward)));
            }
        }
    }
    Some(planes)
}
