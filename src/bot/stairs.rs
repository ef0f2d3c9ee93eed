//! The test by which the game marks areas as stairs each time it loads a mesh.

use super::probes::SOLID;
use crate::geometry::{Flat, Vec3, cross, unit};
use crate::mesh::Area;
use crate::movement::STEP_HEIGHT;
use crate::world::{Hull, Tracer, Traits};

// Distances, in units.
const LEAST_LENGTH: f32 = 20.0;
const INSET: f32 = 5.0;
const SAMPLE_SPACING: f32 = 5.0;
const SAMPLE_REACH: f32 = 59.0;
const SAMPLE_HALF_LENGTH: f32 = 8.0;
const SAMPLE_HALF_WIDTH: f32 = 2.5;
const LEAST_RISER: f32 = 5.101;
/// The least cosine between the normals of an area's two halves.
const LEAST_PLANARITY: f32 = 0.95;
const LEAST_TREAD_NORMAL_Z: f32 = 0.97;

enum Line {
    Smooth,
    Stepped,
    NotStairs,
}

pub(super) fn is_stairs(area: &Area, tracer: &Tracer) -> bool {
    let [nw, ne, se, sw] = area.corners();
    let other_half = unit(cross(sw - se, ne - se));
    if area.size().max_element() <= LEAST_LENGTH || area.normal().dot(other_half) < LEAST_PLANARITY
    {
        return false;
    }
    let (east, south) = (Vec3::X * INSET, Vec3::Y * INSET);
    let inner = [nw + east + south, ne - east + south, se - east - south, sw + east - south];
    let lines = [
        (inner[0], inner[1]),
        (inner[3], inner[2]),
        (inner[0], inner[3]),
        (inner[1], inner[2]),
        (nw.midpoint(ne) + south, sw.midpoint(se) - south),
        (ne.midpoint(se) - east, nw.midpoint(sw) + east),
    ];
    let mut has_steps = false;
    for (start, end) in lines {
        match examine(start, end, tracer) {
            Line::Smooth => {}
            Line::Stepped => has_steps = true,
            Line::NotStairs => return false,
        }
    }
    has_steps
}

fn examine(start: Vec3, end: Vec3, tracer: &Tracer) -> Line {
    if (end.z - start.z).abs() <= STEP_HEIGHT {
        return Line::Smooth;
    }
    let (long, wide) = (SAMPLE_HALF_LENGTH, SAMPLE_HALF_WIDTH);
    let runs_along_x = (end.x - start.x).abs() > (end.y - start.y).abs();
    let half = if runs_along_x { Vec3::new(long, wide, 0.0) } else { Vec3::new(wide, long, 0.0) };
    let hull = Hull::between(-half, half.with_z(1.0));
    let length = start.flat_distance(end);

    let (mut verdict, mut last_tread) = (Line::Smooth, start.z);
    for sample in 0..=(length / SAMPLE_SPACING) as u32 {
        let distance = sample as f32 * SAMPLE_SPACING;
        let point = if sample == 0 { start } else { start.lerp(end, distance / length) };
        let sweep =
            tracer.sweep(hull, point.raised(SAMPLE_REACH), point.raised(-SAMPLE_REACH), SOLID);
        let is_built = |solid| !tracer.world().solid(solid).traits.contains(Traits::SURFACE);
        let riser = (sweep.end.z - last_tread).abs();
        let is_tread = sweep.landed()
            && sweep.solid.is_some_and(is_built)
            && sweep.normal.z >= LEAST_TREAD_NORMAL_Z
            && riser <= STEP_HEIGHT
            && (distance != length || (sweep.end.z - end.z).abs() <= STEP_HEIGHT);
        if !is_tread {
            return Line::NotStairs;
        }
        if sample > 0 && riser >= LEAST_RISER {
            verdict = Line::Stepped;
        }
        last_tread = sweep.end.z;
    }
    verdict
}
