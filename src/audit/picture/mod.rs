//! Cuts the collision geometry round a site into a side view and a top view, with the trials' paths.

mod cut;
mod paths;

pub use cut::Shape;
pub use paths::Path;

use super::causes::Evidence;
use super::sites::Failure;
use crate::geometry::{Bounds, Flat, Vec3};
use crate::mesh::Area;
use crate::movement::{HULL_HALF_WIDTH, STEP_HEIGHT, Stance};
use crate::walk::Walker;
use crate::world::{Plane, Tracer};
use cut::{Cutter, INSET};
use paths::paths;

/// Width over height of both views.
const ASPECT: f32 = 1.4;
// Distances, in units.
const MARGIN: f32 = 40.0;
/// The top view cuts no higher, so that a low ceiling does not hide the floor.
const WAIST_HEIGHT: f32 = 40.0;
/// A view takes in no path further than this from the site.
const FURTHEST: f32 = 320.0;
/// Coordinates are the site's own: x ahead, y to the left and z up, mostly from the failing hull's feet.
pub struct Picture {
    pub frame: Frame,
    pub window: Bounds,
    /// In x and z.
    pub side: Vec<Shape>,
    /// In x and y.
    pub top: Vec<Shape>,
    /// The corners of the link's source, then of its destination.
    pub areas: [[Vec3; 4]; 2],
    /// The foot and the top of the mesh's ladder.
    pub ladder: Option<[Vec3; 2]>,
    pub goal: Vec3,
    /// Where the cause was measured.
    pub spot: Vec3,
    /// The trial that the cause is of comes first.
    pub paths: Vec<Path>,
}

#[derive(Clone, Copy)]
pub struct Frame {
    pub origin: Vec3,
    pub ahead: Vec3,
}

impl Frame {
    fn turn(self, vector: Vec3) -> Vec3 {
        Vec3::new(vector.dot(self.ahead), vector.dot(self.ahead.left()), vector.z)
    }

    fn point(self, point: Vec3) -> Vec3 {
        self.turn(point - self.origin)
    }

    fn plane(self, plane: Plane) -> Plane {
        let distance = plane.distance - plane.normal.dot(self.origin);
        Plane { normal: self.turn(plane.normal), distance }
    }

    fn bounds(self, bounds: Bounds) -> Bounds {
        Bounds::between(self.point(bounds.min), self.point(bounds.max))
    }

    fn world_bounds(self, bounds: Bounds) -> Bounds {
        let back =
            |p: Vec3| self.origin + self.ahead * p.x + self.ahead.left() * p.y + Vec3::Z * p.z;
        Bounds::between(back(bounds.min), back(bounds.max))
    }
}

impl Picture {
    pub fn of(walker: &Walker, tracer: &Tracer, failure: &Failure) -> Self {
        let (result, finding) = (failure.result, failure.diagnosis.measurement());
        // Hulls are square to the world's axes, so only a view along one shows them to scale.
        let axis = usize::from(finding.facing.y.abs() > finding.facing.x.abs());
        let ahead = Vec3::AXES[axis] * finding.facing[axis].signum();
        // A missed landing is seen from where the bot should have come down, and has no blocker.
        let is_miss = matches!(finding.evidence, Evidence::LandedElsewhere { .. });
        let frame = Frame { origin: if is_miss { result.goal } else { finding.spot }, ahead };
        let blocker = finding.blocker.filter(|_| !is_miss);
        let paths = paths(walker, tracer, failure, frame);
        let ladder = result.link.way.ladder().map(|index| &walker.terrain.mesh[index]);
        let ladder = ladder.map(|ladder| [ladder.bottom, ladder.top].map(|end| frame.point(end)));
        let goal = frame.point(result.goal);
        let trail = paths.iter().flat_map(|path| &path.samples).map(|sample| sample.feet);
        let standing = result.class.height(Stance::Standing);
        let window = window(trail.chain([goal, frame.point(result.link.point)]), standing);
        let corners = |area: &Area| area.corners().map(|corner| frame.point(corner));
        let areas =
            [result.link.from, result.link.to].map(|area| corners(&walker.terrain.mesh[area]));
        let cutter = Cutter { world: tracer.world(), frame, window, blocker };
        let lane = HULL_HALF_WIDTH - INSET;
        let side = cutter.view(1, [(-lane, lane), (0.0, 0.0), (-lane, lane)]);
        let top = cutter.view(
            2,
            [
                (-STEP_HEIGHT, STEP_HEIGHT),
                (STEP_HEIGHT + INSET, WAIST_HEIGHT),
                (-STEP_HEIGHT, standing),
            ],
        );
        Self {
            frame,
            window,
            side,
            top,
            areas,
            ladder,
            goal,
            spot: frame.point(finding.spot),
            paths,
        }
    }
}

/// Round the points, with room for a hull at each, and of the same shape in both views.
fn window(points: impl Iterator<Item = Vec3>, hull_height: f32) -> Bounds {
    let near = points.map(|point| point.clamp(Vec3::splat(-FURTHEST), Vec3::splat(FURTHEST)));
    let mut bounds = near.fold(Bounds::between(Vec3::ZERO, Vec3::ZERO), |bounds, point| {
        bounds.union(Bounds::between(point, point))
    });
    bounds.max.z += hull_height;
    let size = bounds.size() + Vec3::new(3.0, 2.0, 1.5) * MARGIN;
    let height = size.y.max(size.z).max(size.x / ASPECT);
    let (centre, half) =
        (bounds.centre().round(), (Vec3::new(ASPECT, 1.0, 1.0) * height / 2.0).round());
    Bounds::between(centre - half, centre + half)
}
