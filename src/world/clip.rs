//! One box or ray against one solid.
//!
//! The box shrinks to its centre and the solid's planes move out to make up for it. Vector code here
//! only adds, multiplies, divides and compares lane by lane, which gives the same bits on any machine.

use glam::{Vec3A, Vec4};

use super::solid::{PlaneBlock, Solid};
use crate::geometry::Vec3;

/// A sweep stops this far off the surface that it hits, in units.
const SKIN: f32 = 1.0 / 32.0;
/// A triangle is still hit when the box enters this share of the sweep after it has left.
const TRIANGLE_SLACK: f32 = 0.001;
/// A ray may pass outside a triangle by this share of its sides, so that none slips through a seam.
const SEAM: f32 = 0.001;

/// The course of a box's centre, and the box's half size.
#[derive(Clone, Copy)]
pub(super) struct Course {
    pub from: Vec3A,
    pub to: Vec3A,
    pub half: Vec3A,
}

pub(super) enum Contact {
    Clear,
    /// `entry` is the share of the course, which is negative when the start is within the skin.
    Hit {
        entry: f32,
        normal: Vec3,
    },
    StartsInside,
    StaysInside,
}

/// How far in front of four planes a course starts and ends.
#[derive(Clone, Copy)]
struct Gaps {
    start: Vec4,
    end: Vec4,
}

impl Gaps {
    #[inline(always)]
    fn to_block(block: &PlaneBlock, course: &Course) -> Self {
        let Course { from, to, half } = *course;
        let reach = block.x.abs() * half.x + block.y.abs() * half.y + block.z.abs() * half.z;
        let distance = block.distance + reach;
        let gap = |p: Vec3A| block.x * p.x + block.y * p.y + block.z * p.z - distance;
        Self { start: gap(from), end: gap(to) }
    }

    /// To the low and the high faces of a solid's bounds. The fourth lane constrains nothing.
    #[inline(always)]
    fn to_bounds(solid: &Solid, course: &Course) -> [Self; 2] {
        let (low, high) = (solid.min - course.half, solid.max + course.half);
        let lanes = |gaps: Vec3A| gaps.extend(-1.0);
        [
            Self { start: lanes(low - course.from), end: lanes(low - course.to) },
            Self { start: lanes(course.from - high), end: lanes(course.to - high) },
        ]
    }

    #[inline(always)]
    fn stays_outside(self) -> bool {
        self.start.min(self.end).cmpgt(Vec4::ZERO).any()
    }

    /// When each plane that the course starts in front of is entered.
    #[inline(always)]
    fn entries(self) -> Vec4 {
        let share = (self.start - SKIN) / (self.start - self.end);
        Vec4::select(self.start.cmpgt(Vec4::ZERO), share, Vec4::NEG_INFINITY)
    }

    /// As `entries`, but a start exactly on a plane enters it too.
    #[inline(always)]
    fn touching_entries(self) -> Vec4 {
        let travel = self.start - self.end;
        let share =
            Vec4::select(travel.cmpeq(Vec4::ZERO), Vec4::ZERO, (self.start - SKIN) / travel);
        let enters = self.start.cmpge(Vec4::ZERO) & self.end.cmple(Vec4::ZERO);
        Vec4::select(enters, share, Vec4::NEG_INFINITY)
    }

    /// When each plane that the course ends in front of is left.
    #[inline(always)]
    fn exits(self) -> Vec4 {
        let share = (self.start + SKIN) / (self.start - self.end);
        Vec4::select(self.end.cmpgt(Vec4::ZERO), share, Vec4::INFINITY)
    }
}

/// The first lane that holds `value`.
#[inline(always)]
fn lane_of(lanes: Vec4, value: f32) -> usize {
    lanes.cmpeq(Vec4::splat(value)).bitmask().trailing_zeros() as usize % PlaneBlock::LANES
}

/// The normal of the face of the bounds that a course enters along an axis.
#[inline(always)]
fn bounds_normal(axis: usize, low_entries: Vec4, entry: f32) -> Vec3 {
    let mut normal = [0.0; 4];
    normal[axis] = if low_entries[axis] == entry { -1.0 } else { 1.0 };
    Vec3::from_slice(&normal)
}

/// A box, a ray or a point against a convex solid.
#[inline(always)]
pub(super) fn convex(solid: &Solid, blocks: &[PlaneBlock], course: &Course) -> Contact {
    let [low, high] = Gaps::to_bounds(solid, course);
    if low.stays_outside() || high.stays_outside() {
        return Contact::Clear;
    }
    if blocks.iter().any(|block| Gaps::to_block(block, course).stays_outside()) {
        return Contact::Clear;
    }
    let low_entries = low.entries();
    let entries = low_entries.max(high.entries());
    let mut exits = low.exits().min(high.exits());
    let mut entry = entries.max_element();
    let mut normal = bounds_normal(lane_of(entries, entry), low_entries, entry);
    for block in blocks {
        let gaps = Gaps::to_block(block, course);
        let entries = gaps.entries();
        if entries.cmpgt(Vec4::splat(entry)).any() {
            entry = entries.max_element();
            normal = block.normal(lane_of(entries, entry));
        }
        exits = exits.min(gaps.exits());
    }
    let exit = exits.min_element();
    if entry == f32::NEG_INFINITY {
        if exit == f32::INFINITY { Contact::StaysInside } else { Contact::StartsInside }
    } else if entry < exit {
        Contact::Hit { entry, normal }
    } else {
        Contact::Clear
    }
}

/// A moving box against a triangle, whose face is the first plane of `blocks`.
#[inline(always)]
pub(super) fn triangle(solid: &Solid, blocks: &[PlaneBlock], course: &Course) -> Contact {
    if blocks.iter().any(|block| Gaps::to_block(block, course).stays_outside()) {
        return Contact::Clear;
    }
    let front = blocks[0].normal(0);
    let [low, high] = Gaps::to_bounds(solid, course);
    let leaves_the_front = front.dot((course.to - course.from).into()) > SKIN;
    if leaves_the_front || low.stays_outside() || high.stays_outside() {
        return Contact::Clear;
    }
    let low_entries = low.touching_entries();
    let entries = low_entries.max(high.touching_entries());
    let mut exits = low.exits().min(high.exits());
    let mut entry = entries.max_element();
    let axis = (0..3).rev().find(|&axis| entries[axis] == entry).unwrap_or(0);
    let mut normal = bounds_normal(axis, low_entries, entry);
    let mut face_entry = f32::NEG_INFINITY;
    for (index, block) in blocks.iter().enumerate() {
        let gaps = Gaps::to_block(block, course);
        let mut entries = gaps.touching_entries();
        if index == 0 {
            // The face loses a tie to every other plane, so it is weighed last.
            face_entry = entries.x;
            entries = entries.with_x(f32::NEG_INFINITY);
        }
        if entries.cmpgt(Vec4::splat(entry)).any() {
            entry = entries.max_element();
            normal = block.normal(lane_of(entries, entry));
        }
        exits = exits.min(gaps.exits());
    }
    if face_entry > entry {
        (entry, normal) = (face_entry, front);
    }
    if entry > f32::NEG_INFINITY && entry < exits.min_element().min(1.0) + TRIANGLE_SLACK {
        Contact::Hit { entry, normal }
    } else {
        Contact::Clear
    }
}

/// A box at rest against a triangle, which it may touch from either side.
#[inline(always)]
pub(super) fn triangle_overlap(solid: &Solid, blocks: &[PlaneBlock], course: &Course) -> Contact {
    let outside = blocks.iter().any(|block| Gaps::to_block(block, course).stays_outside())
        || Gaps::to_bounds(solid, course).iter().any(|gaps| gaps.stays_outside());
    if outside {
        return Contact::Clear;
    }
    let front = blocks[0].normal(0);
    let height = front.dot(course.from.into()) - blocks[0].distance.x;
    if height < -front.abs().dot(course.half.into()) {
        Contact::Clear
    } else {
        Contact::StaysInside
    }
}

/// A ray against the front of a triangle. It ends on the surface itself.
pub(super) fn triangle_ray(
    [a, b, c]: [Vec3; 3],
    blocks: &[PlaneBlock],
    course: &Course,
) -> Contact {
    let (from, travel) = (Vec3::from(course.from), Vec3::from(course.to - course.from));
    let front = blocks[0].normal(0);
    let (height, descent) = (front.dot(from - a), -front.dot(travel));
    if descent <= 0.0 || height < 0.0 || height > descent {
        return Contact::Clear;
    }
    let entry = height / descent;
    let point = from - a + travel * entry;
    let area = (c - a).cross(b - a).dot(front);
    let toward_b = (c - a).cross(point).dot(front) / area;
    let toward_c = point.cross(b - a).dot(front) / area;
    if toward_b >= -SEAM && toward_c >= -SEAM && toward_b + toward_c <= 1.0 + SEAM {
        Contact::Hit { entry, normal: front }
    } else {
        Contact::Clear
    }
}
