//! Which sides of a mesh's ladder can be climbed in the map.

use crate::bot::SOLID;
use crate::geometry::{Bounds, Vec3};
use crate::mesh::Ladder;
use crate::movement::HULL_HALF_WIDTH;
use crate::world::{Contents, Hull, SolidId, Sweep, Tracer, World};

/// With nothing climbable this close, in units, a bot that goes to the mesh's ladder finds none.
pub const FACE_REACH: Vec3 = Vec3::new(32.0, 32.0, 0.0);
/// Each side is tried at these shares of the ladder's height.
const HEIGHTS: [f32; 5] = [0.1, 0.3, 0.5, 0.7, 0.9];
/// Narrower than a climber, so that it passes between a ladder's rails.
const PROBE: Hull = Hull::column(HULL_HALF_WIDTH / 4.0, 0.0, 1.0);

pub fn is_climbable(world: &World, solid: SolidId) -> bool {
    world.solid(solid).contents.contains(Contents::LADDER)
}

/// The climbable solids that a ladder may stand for.
pub fn faces(world: &World, ladder: &Ladder) -> Vec<SolidId> {
    let mut near = world.solids_in(Bounds::between(ladder.bottom, ladder.top).grown(FACE_REACH));
    near.retain(|&solid| is_climbable(world, solid));
    near
}

/// The solid that a ladder faces into, if it can be climbed only from the other side.
pub fn wall_faced(tracer: &Tracer, ladder: &Ladder) -> Option<SolidId> {
    let front = ladder.facing.vector();
    let is_shut = !approaches(tracer, ladder, front).any(|way| meets_a_face(tracer, &way));
    let wall = approaches(tracer, ladder, front).find_map(|way| way.solid);
    wall.filter(|_| is_shut && has_a_face_behind(tracer, ladder))
}

pub fn has_a_face_behind(tracer: &Tracer, ladder: &Ladder) -> bool {
    let ways = approaches(tracer, ladder, -ladder.facing.vector());
    2 * ways.filter(|way| meets_a_face(tracer, way)).count() > HEIGHTS.len()
}

/// Probes that go at a ladder from where a climber on one side would be.
fn approaches(tracer: &Tracer, ladder: &Ladder, side: Vec3) -> impl Iterator<Item = Sweep> {
    HEIGHTS.into_iter().map(move |share| {
        let rung = ladder.bottom.lerp(ladder.top, share);
        tracer.sweep(PROBE, rung + side * FACE_REACH, rung - side * FACE_REACH, SOLID)
    })
}

fn meets_a_face(tracer: &Tracer, way: &Sweep) -> bool {
    way.landed() && way.solid.is_some_and(|solid| is_climbable(tracer.world(), solid))
}
