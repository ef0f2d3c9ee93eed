//! The same sweeps by parry3d, tuned as its user would: a tree over the solids' bounds, cuboids for
//! boxes, the filter before any shape test, a time limit that shrinks with each hit, and the cheaper
//! queries for rays and for boxes at rest.

use glam::{DVec3, Vec3};
use linkwalk::unstable::{PlainSolid, PlainSweep, Shape};
use parry3d::bounding_volume::Aabb;
use parry3d::math::Pose;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::{Ray, ShapeCastOptions, cast_shapes, intersection_test};
use parry3d::shape::{Cuboid, SharedShape};

/// The planes of a solid that is its own bounds.
const BOX_PLANES: usize = 6;

struct Collider {
    pose: Pose,
    /// None for a solid too thin to have a hull.
    shape: Option<SharedShape>,
    contents: u32,
    traits: u16,
}

pub struct World {
    colliders: Vec<Collider>,
    tree: Bvh,
}

impl World {
    pub fn new(solids: &[PlainSolid]) -> Self {
        let leaves: Vec<Aabb> = solids.iter().map(|s| Aabb::new(s.min, s.max)).collect();
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves);
        Self { colliders: solids.iter().map(collider).collect(), tree }
    }

    /// The fraction of a sweep: 0 if it starts in a solid.
    pub fn sweep(&self, sweep: &PlainSweep) -> f32 {
        let PlainSweep { from, to, half, .. } = *sweep;
        let (pose, hull, travel) = (Pose::from_translation(from), Cuboid::new(half), to - from);
        let region = Aabb::new(from.min(to) - half, from.max(to) + half);
        let mut fraction = 1.0;
        for index in self.tree.intersect_aabb(&region) {
            let Collider { pose: place, shape, contents, traits } = &self.colliders[index as usize];
            let is_seen = contents & sweep.contents != 0 && traits & sweep.ignored == 0;
            let Some(shape) = shape.as_deref().filter(|_| is_seen) else { continue };
            let hit = if half == Vec3::ZERO {
                shape.cast_ray(place, &Ray::new(from, travel), fraction, true)
            } else if travel == Vec3::ZERO {
                intersection_test(&pose, &hull, place, shape).unwrap().intersecting.then_some(0.0)
            } else {
                let options = ShapeCastOptions {
                    compute_impact_geometry_on_penetration: false,
                    ..ShapeCastOptions::with_max_time_of_impact(fraction)
                };
                let hit = cast_shapes(&pose, travel, &hull, place, Vec3::ZERO, shape, options);
                hit.unwrap().map(|hit| hit.time_of_impact)
            };
            fraction = hit.unwrap_or(fraction);
            if fraction == 0.0 {
                break;
            }
        }
        fraction
    }
}

/// Shapes are centred on their own origin, where parry's iterations converge soonest.
fn collider(solid: &PlainSolid) -> Collider {
    let (centre, half) = (solid.min.midpoint(solid.max), (solid.max - solid.min) / 2.0);
    let shape = match &solid.shape {
        Shape::Triangle([a, b, c]) => {
            Some(SharedShape::triangle(a - centre, b - centre, c - centre))
        }
        Shape::Convex(planes) if planes.len() == BOX_PLANES => {
            Some(SharedShape::cuboid(half.x, half.y, half.z))
        }
        Shape::Convex(planes) => Some(corners(planes, centre, half))
            .filter(|corners| corners.len() > 3)
            .and_then(|corners| SharedShape::convex_hull(&corners)),
    };
    let PlainSolid { contents, traits, .. } = *solid;
    Collider { pose: Pose::from_translation(centre), shape, contents, traits }
}

/// The corners of the space behind some planes: what is left of a large square on each plane.
fn corners(planes: &[(Vec3, f32)], centre: Vec3, half: Vec3) -> Vec<Vec3> {
    const SAME_CORNER: f32 = 0.05;
    let local = |&(normal, distance): &(Vec3, f32)| {
        (normal.as_dvec3(), f64::from(distance) - normal.as_dvec3().dot(centre.as_dvec3()))
    };
    let planes: Vec<(DVec3, f64)> = planes.iter().map(local).collect();
    let mut corners: Vec<Vec3> = Vec::new();
    for &(normal, distance) in &planes {
        let (u, v) = normal.normalize().any_orthonormal_pair();
        let square =
            [u, v, -u, -v].map(|way| normal * distance + way * f64::from(half.length() * 2.0));
        for corner in planes.iter().fold(square.to_vec(), behind).iter().map(|c| c.as_vec3()) {
            if corners.iter().all(|known| known.distance(corner) > SAME_CORNER) {
                corners.push(corner);
            }
        }
    }
    corners
}

fn behind(polygon: Vec<DVec3>, &(normal, distance): &(DVec3, f64)) -> Vec<DVec3> {
    const SLACK: f64 = 0.001;
    let height = |point: DVec3| normal.dot(point) - distance - SLACK;
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let kept = edges.flat_map(|(&a, &b)| {
        let (over_a, over_b) = (height(a), height(b));
        let crossing = (over_a * over_b < 0.0).then(|| a.lerp(b, over_a / (over_a - over_b)));
        [(over_a <= 0.0).then_some(a), crossing]
    });
    kept.flatten().collect()
}
