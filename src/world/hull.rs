//! Convex shapes that can be placed at any angle, with the bevels that a swept box needs there.
//!
//! A box touches a convex shape across a face of either, or across an edge of each. So the planes
//! are the shape's bounds, its faces, and those that hold an edge and run along an axis. Each is
//! put against the shape's outermost point, so a poorly chosen one can never cut the shape.

use glam::{DVec3, Mat3A};

use super::Plane;
use crate::geometry::{Bounds, Vec3, cross, sin_cos, unit};

/// An edge gets a bevel if no point stands further than this out of it, in units.
const BEVEL_TOLERANCE: f32 = 0.1;
/// Two normals count as one if no component differs by more.
const SAME_NORMAL: f32 = 1.0e-4;
/// Half the side of the square from which a face is cut, in units: larger than any map.
const FACE_REACH: f64 = 4.0e6;

/// Where a shape stands: scaled, then turned, then moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub origin: Vec3,
    rotation: Mat3A,
    scale: f32,
}

impl Placement {
    /// `angles` are pitch, yaw and roll in degrees.
    pub fn new(origin: Vec3, angles: Vec3, scale: f32) -> Self {
        let [(sp, cp), (sy, cy), (sr, cr)] = angles.to_array().map(exact_sin_cos);
        let roll = Mat3A::from_cols(Vec3::X, Vec3::new(0.0, cr, sr), Vec3::new(0.0, -sr, cr));
        let pitch = Mat3A::from_cols(Vec3::new(cp, 0.0, -sp), Vec3::Y, Vec3::new(sp, 0.0, cp));
        let yaw = Mat3A::from_cols(Vec3::new(cy, sy, 0.0), Vec3::new(-sy, cy, 0.0), Vec3::Z);
        Self { origin, rotation: yaw * pitch * roll, scale }
    }

    /// It does no more than move a shape.
    pub fn only_moves(&self) -> bool {
        self.rotation == Mat3A::IDENTITY && self.scale == 1.0
    }

    pub fn direction(&self, direction: Vec3) -> Vec3 {
        self.rotation * direction
    }

    pub fn point(&self, point: Vec3) -> Vec3 {
        self.offset(point) + self.origin
    }

    /// The upright box round a placed one.
    pub fn bounds(&self, bounds: Bounds) -> Bounds {
        let half = self.rotation.abs() * bounds.size() * (0.5 * self.scale);
        let centre = self.point(bounds.centre());
        Bounds::between(centre - half, centre + half)
    }

    fn offset(&self, point: Vec3) -> Vec3 {
        self.rotation * point * self.scale
    }
}

/// Quarter turns are exact, so that a box turned by one is still a box.
fn exact_sin_cos(degrees: f32) -> (f32, f32) {
    let (sin, cos) = sin_cos(degrees % 360.0);
    if degrees % 90.0 == 0.0 { (sin.round(), cos.round()) } else { (sin, cos) }
}

/// A convex shape in its own space. It may be flat.
#[derive(Clone, Debug, Default)]
pub struct Convex {
    points: Vec<Vec3>,
    normals: Vec<Vec3>,
    edges: Vec<[usize; 2]>,
}

impl Convex {
    /// From the triangles of its surface, anticlockwise from outside, as indices into `points`.
    pub fn from_triangles(points: Vec<Vec3>, triangles: &[[usize; 3]]) -> Self {
        let (mut normals, mut edges) = (Vec::new(), Vec::new());
        for &[a, b, c] in triangles {
            let normal = unit(cross(points[b] - points[a], points[c] - points[a]));
            if normal != Vec3::ZERO && !normals.iter().any(|&known| is_same(known, normal)) {
                normals.push(normal);
            }
            edges.extend([[a, b], [b, c], [c, a]].map(|[i, j]| [i.min(j), i.max(j)]));
        }
        edges.sort_unstable();
        edges.dedup();
        Self { points, normals, edges }
    }

    /// The space behind all of `planes`.
    pub fn from_planes(planes: &[Plane]) -> Self {
        let mut shape = Self::default();
        for (index, plane) in planes.iter().enumerate() {
            let others = planes.iter().enumerate().filter(|&(other, _)| other != index);
            let face = others.fold(square_on(plane), |face, (_, other)| cut(&face, other));
            let first = shape.points.len();
            shape.points.extend(face.iter().map(|corner| corner.as_vec3a()));
            shape.edges.extend((0..face.len()).map(|i| [first + i, first + (i + 1) % face.len()]));
            shape.normals.push(plane.normal);
        }
        shape
    }

    /// The upright box round it where it is placed, if it has any points.
    pub fn bounds(&self, placement: &Placement) -> Option<Bounds> {
        Bounds::around(self.points.iter().map(|&point| placement.point(point)))
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + size_of_val(&*self.points)
            + size_of_val(&*self.normals)
            + size_of_val(&*self.edges)
    }

    /// A measure of the work that [`Self::planes`] does.
    pub fn effort(&self) -> usize {
        self.points.len() * (self.edges.len() + self.normals.len())
    }

    /// Its planes where it is placed, the six of its bounds first. None if it has no points.
    pub fn planes(&self, placement: &Placement) -> Vec<Plane> {
        // Working round the shape's own origin keeps far-off props as exact as near ones.
        let points: Vec<Vec3> = self.points.iter().map(|&point| placement.offset(point)).collect();
        let Some(bounds) = Bounds::around(points.iter().copied()) else { return Vec::new() };
        let mut planes = Plane::of_box(bounds).to_vec();
        let mut add = |normal: Vec3| {
            if !planes.iter().any(|known| is_same(known.normal, normal)) {
                let reach = points.iter().map(|&point| normal.dot(point));
                planes.push(Plane { normal, distance: reach.fold(f32::MIN, f32::max) });
            }
        };
        self.normals.iter().for_each(|&normal| add(placement.direction(normal)));
        for &[start, end] in &self.edges {
            for axis in Vec3::AXES {
                let across = unit(cross(points[end] - points[start], axis));
                let is_outermost = |normal: Vec3| {
                    let limit = normal.dot(points[start]) + BEVEL_TOLERANCE;
                    normal != Vec3::ZERO && points.iter().all(|&point| normal.dot(point) <= limit)
                };
                [across, -across].into_iter().filter(|&n| is_outermost(n)).for_each(&mut add);
            }
        }
        for plane in &mut planes {
            plane.distance += plane.normal.dot(placement.origin);
        }
        planes
    }
}

fn is_same(a: Vec3, b: Vec3) -> bool {
    a.abs_diff_eq(b, SAME_NORMAL)
}

fn square_on(plane: &Plane) -> Vec<DVec3> {
    let normal = plane.normal.as_dvec3();
    let centre = normal * (f64::from(plane.distance) / normal.length_squared());
    let u = normal.any_orthogonal_vector().normalize_or_zero() * FACE_REACH;
    let v = normal.cross(u);
    vec![centre + u + v, centre - u + v, centre - u - v, centre + u - v]
}

/// The part of a polygon that is behind a plane.
fn cut(polygon: &[DVec3], plane: &Plane) -> Vec<DVec3> {
    let height = |point: DVec3| plane.normal.as_dvec3().dot(point) - f64::from(plane.distance);
    let mut kept = Vec::with_capacity(polygon.len() + 1);
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (a, b) = (height(from), height(to));
        if a <= 0.0 {
            kept.push(from);
        }
        if a * b < 0.0 {
            kept.push(from + (to - from) * (a / (a - b)));
        }
    }
    kept
}
