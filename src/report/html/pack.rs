//! Geometry as short text, which `unpack.js` reads.
//!
//! A number is written five bits to a base-64 digit, lowest first, with the sixth bit set on all
//! but the last. Coordinates are differences from the point before, in half units.

use glam::IVec3;
use serde_json::{Value, json};

use crate::audit::picture::{Path, Picture, Shape, Trip};
use crate::geometry::Vec3;
use crate::mesh::{AreaFlags, Mesh};
use crate::movement::Stance;
use crate::report::wording::size;

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const STEPS_A_UNIT: f32 = 2.0;

#[derive(Default)]
struct Packer {
    text: String,
    last: IVec3,
}

impl Packer {
    fn count(&mut self, mut number: u32) {
        while number >= 32 {
            self.text.push(DIGITS[(number & 31 | 32) as usize].into());
            number >>= 5;
        }
        self.text.push(DIGITS[number as usize].into());
    }

    /// The first `axes` coordinates of a point.
    fn point(&mut self, point: Vec3, axes: usize) {
        let steps = (point * STEPS_A_UNIT).round().as_ivec3();
        for axis in 0..axes {
            let change = steps[axis].wrapping_sub(self.last[axis]);
            // The sign goes in the lowest bit.
            self.count((change << 1 ^ change >> 31) as u32);
        }
        self.last = steps;
    }
}

/// Each area: whether it is CROUCH, and two opposite corners.
pub fn plan(mesh: &Mesh) -> String {
    let mut packer = Packer::default();
    for area in mesh.areas() {
        packer.count(area.flags.contains(AreaFlags::CROUCH).into());
        packer.point(area.north_west, 3);
        packer.point(area.south_east, 3);
    }
    packer.text
}

/// Each shape: its layer, its kind, the number of its corners, and those.
fn shapes(shapes: &[Shape]) -> String {
    let mut packer = Packer::default();
    for shape in shapes {
        packer.count(shape.layer as u32 * 8 + shape.kind as u32);
        packer.count(shape.outline.len() as u32);
        shape.outline.iter().for_each(|&corner| packer.point(corner.extend(0.0).into(), 2));
    }
    packer.text
}

fn points(points: impl IntoIterator<Item = Vec3>) -> String {
    let mut packer = Packer::default();
    points.into_iter().for_each(|point| packer.point(point, 3));
    packer.text
}

/// Each flow: its number of routes, and its two ends.
pub fn flows(flows: impl Iterator<Item = (u32, [Vec3; 2])>) -> String {
    let mut packer = Packer::default();
    for (routes, ends) in flows {
        packer.count(routes);
        ends.into_iter().for_each(|end| packer.point(end, 3));
    }
    packer.text
}

/// Each spot: its weight and its position.
pub fn spots(spots: impl Iterator<Item = (u32, Vec3)>) -> String {
    let mut packer = Packer::default();
    for (weight, position) in spots {
        packer.count(weight);
        packer.point(position, 3);
    }
    packer.text
}

/// Each sample: the ticks since the last, whether it is ducked and stuck, and the feet.
fn path(path: &Path) -> Value {
    let (mut packer, mut tick) = (Packer::default(), path.samples[0].tick);
    for sample in &path.samples {
        let is_ducked = sample.stance == Stance::Ducked;
        packer.count(
            (sample.tick - tick) << 2 | u32::from(is_ducked) << 1 | u32::from(sample.is_stuck),
        );
        packer.point(sample.feet, 3);
        tick = sample.tick;
    }
    let (sort, number, outcome) = match path.trip {
        Trip::Trial(number, outcome) => ("trial", number, outcome.name()),
        Trip::Route(number, outcome) => ("route", number, outcome.name()),
    };
    json!({
        "name": format!("{sort} {number}: {outcome}"),
        "ending": if path.is_to_the_end { format!("ended: {outcome}") } else { "goes on".to_owned() },
        "samples": packer.text,
    })
}

pub fn picture(picture: &Picture) -> Value {
    let first_tick = picture.paths[0].samples[0].tick;
    let roles = if picture.areas.len() > 1 { ["from", "to"] } else { ["area"; 2] };
    let areas = picture.areas.iter().zip(roles).map(|((id, corners), role)| {
        json!({ "name": format!("{role} {id}"), "corners": points(*corners) })
    });
    json!({
        "ahead": picture.frame.ahead.as_ivec3().to_array(),
        "hull": { "standing": picture.standing_height, "ducked": picture.ducked_height },
        "height": picture.measured_height.map(|height| size(height).to_string()),
        "marks": points([picture.window.min, picture.window.max].into_iter().chain(picture.goal)),
        "areas": areas.collect::<Value>(),
        "ladder": points(picture.ladder.into_iter().flatten()),
        "side": shapes(&picture.side),
        "top": shapes(&picture.top),
        "paths": picture.paths.iter().map(path).collect::<Value>(),
        "firstTick": first_tick,
        "moment": picture.moment - first_tick,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_steps_take_one_digit_and_large_ones_carry_on() {
        assert_eq!(points([Vec3::new(0.0, 0.5, -0.5), Vec3::new(8.0, 0.5, -0.5)]), "ACBgBAA");
    }
}
