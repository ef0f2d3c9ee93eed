//! One box or ray against one solid.
//!
//! The box shrinks to its centre and the solid's planes move out to make up for it. Vector code here
//! only adds, multiplies, divides and compares lane by lane, which gives the same bits on any machine.

use glam::Vec4;

use super::solid::{PlaneBlock, Solid};
use crate::geometry::{Vec3, cross};

/// A sweep stops this far off the surface that it hits, in units.
pub const SKIN: f32 = 1.0 / 32.0;
/// A triangle is still hit when the box enters this share of the sweep after it has left.
const TRIANGLE_SLACK: f32 = 0.001;
/// A ray may pass outside a triangle by this share of its sides, so that none slips through a seam.
const SEAM: f32 = 0.001;

/// The course of a box's centre, and the box's half size.
#[derive(Clone, Copy)]
pub(super) struct Course {
    pub from: Vec3,
    pub to: Vec3,
    pub half: Vec3,
}

pub(super) enum Contact {
    Clear,
    /// `entry` is the share of the course, which is negative when the start is within the skin.
    Hit {
        entry: f32,
        normal: Vec3,
    },
    /// No hit, though no plane of the triangle keeps the box off it.
    Grazes,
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
        let gap = |p: Vec3| block.x * p.x + block.y * p.y + block.z * p.z - distance;
        Self { start: gap(from), end: gap(to) }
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

/// The same for the low and the high faces of a solid's bounds, an axis to a lane.
#[derive(Clone, Copy)]
struct BoxGaps {
    start: [Vec3; 2],
    end: [Vec3; 2],
}

impl BoxGaps {
    #[inline(always)]
    fn new(solid: &Solid, course: &Course) -> Self {
        let (low, high) = (solid.bounds.min - course.half, solid.bounds.max + course.half);
        Self {
            start: [low - course.from, course.from - high],
            end: [low - course.to, course.to - high],
        }
    }

    #[inline(always)]
    fn stays_outside(self) -> bool {
        let nearest = |side: usize| self.start[side].min(self.end[side]);
        nearest(0).max(nearest(1)).cmpgt(Vec3::ZERO).any()
    }

    /// The course is in front of at most one face on an axis, so one division serves both.
    #[inline(always)]
    fn share(self, gaps: [Vec3; 2], skin: f32, otherwise: Vec3) -> Vec3 {
        let is_low = gaps[0].cmpgt(Vec3::ZERO);
        let start = Vec3::select(is_low, self.start[0], self.start[1]);
        let end = Vec3::select(is_low, self.end[0], self.end[1]);
        let is_in_front = gaps[0].max(gaps[1]).cmpgt(Vec3::ZERO);
        Vec3::select(is_in_front, (start + skin) / (start - end), otherwise)
    }

    /// The latest entry and its face. Of two at once, the earlier axis counts.
    #[inline(always)]
    fn entry(self) -> (f32, Vec3) {
        let entries = self.share(self.start, -SKIN, Vec3::NEG_INFINITY);
        let entry = entries.max_element();
        let axis = entries.cmpeq(Vec3::splat(entry)).bitmask().trailing_zeros();
        (entry, face_normal(axis, self.start[0].cmpgt(Vec3::ZERO).bitmask()))
    }

    /// The same for a triangle, where a start on a face enters it and the later axis counts.
    #[inline(always)]
    fn touching_entry(self) -> (f32, Vec3) {
        if !self.start[0].max(self.start[1]).cmpge(Vec3::ZERO).any() {
            return (f32::NEG_INFINITY, Vec3::ZERO);
        }
        let faces = |side: usize| Gaps {
            start: self.start[side].extend(-1.0),
            end: self.end[side].extend(-1.0),
        };
        let (low, high) = (faces(0).touching_entries(), faces(1).touching_entries());
        let entry = Vec4::splat(low.max(high).max_element());
        let axis = (low.max(high).cmpeq(entry).bitmask() & 0b111 | 1).ilog2();
        (entry.x, face_normal(axis, low.cmpeq(entry).bitmask()))
    }

    /// The earliest exit.
    #[inline(always)]
    fn exit(self) -> f32 {
        if self.end[0].max(self.end[1]).cmpgt(Vec3::ZERO).any() {
            self.share(self.end, SKIN, Vec3::INFINITY).min_element()
        } else {
            f32::INFINITY
        }
    }
}

/// The normal of a box's face on an axis. `low_axes` has a bit for each axis entered at its low face.
#[inline(always)]
fn face_normal(axis: u32, low_axes: u32) -> Vec3 {
    const FACES: [[Vec3; 2]; 4] =
        [[Vec3::X, Vec3::NEG_X], [Vec3::Y, Vec3::NEG_Y], [Vec3::Z, Vec3::NEG_Z], [Vec3::ZERO; 2]];
    FACES[axis as usize % 4][(low_axes >> (axis % 4)) as usize & 1]
}

/// The upright slanted planes of a solid, each as its normal and how far a box is in front of it.
/// That distance is the same at any height.
#[inline(always)]
pub(super) fn each_upright_gap(
    blocks: &[PlaneBlock],
    centre: Vec3,
    half: Vec3,
    mut visit: impl FnMut(Vec3, f32),
) {
    for block in blocks {
        let gaps = Gaps::to_block(block, &Course { from: centre, to: centre, half }).start;
        let is_in_use = block.x.cmpne(Vec4::ZERO) | block.y.cmpne(Vec4::ZERO);
        let mut upright = (block.z.cmpeq(Vec4::ZERO) & is_in_use).bitmask();
        while upright != 0 {
            let lane = upright.trailing_zeros() as usize % PlaneBlock::LANES;
            visit(block.normal(lane), gaps[lane]);
            upright &= upright - 1;
        }
    }
}

/// The latest entry and the earliest exit among some slanted planes.
struct Passage<'a> {
    entry: f32,
    /// The block that holds the plane entered last, with its entries.
    entered: Option<(&'a PlaneBlock, Vec4)>,
    exits: Vec4,
}

impl<'a> Passage<'a> {
    const OPEN: Self = Self { entry: f32::NEG_INFINITY, entered: None, exits: Vec4::INFINITY };

    #[inline(always)]
    fn add(&mut self, block: &'a PlaneBlock, gaps: Gaps, entries: Vec4) {
        if entries.cmpgt(Vec4::splat(self.entry)).any() {
            (self.entry, self.entered) = (entries.max_element(), Some((block, entries)));
        }
        self.exits = self.exits.min(gaps.exits());
    }

    /// The later of its own entry and one through the bounds, which wins a tie.
    #[inline(always)]
    fn entry_after(&self, bounds: (f32, Vec3)) -> (f32, Vec3) {
        match self.entered {
            Some((block, entries)) if self.entry > bounds.0 => {
                let lane = entries.cmpeq(Vec4::splat(self.entry)).bitmask().trailing_zeros();
                (self.entry, block.normal(lane as usize % PlaneBlock::LANES))
            }
            _ => bounds,
        }
    }
}

#[inline(always)]
fn convex_contact((entry, normal): (f32, Vec3), exit: f32) -> Contact {
    if entry == f32::NEG_INFINITY {
        if exit == f32::INFINITY { Contact::StaysInside } else { Contact::StartsInside }
    } else if entry < exit {
        Contact::Hit { entry, normal }
    } else {
        Contact::Clear
    }
}

/// A box, a ray or a point against a solid that is its own bounds.
#[inline(always)]
pub(super) fn aligned_box(solid: &Solid, course: &Course) -> Contact {
    let bounds = BoxGaps::new(solid, course);
    if bounds.stays_outside() {
        Contact::Clear
    } else {
        convex_contact(bounds.entry(), bounds.exit())
    }
}

/// The same against any convex solid.
#[inline(always)]
pub(super) fn convex(solid: &Solid, blocks: &[PlaneBlock], course: &Course) -> Contact {
    let mut passage = Passage::OPEN;
    for block in blocks {
        let gaps = Gaps::to_block(block, course);
        if gaps.start.max(gaps.end).cmpgt(Vec4::ZERO).any() {
            if gaps.stays_outside() {
                return Contact::Clear;
            }
            passage.add(block, gaps, gaps.entries());
        }
    }
    let bounds = BoxGaps::new(solid, course);
    if bounds.stays_outside() {
        return Contact::Clear;
    }
    let exit = bounds.exit().min(passage.exits.min_element());
    convex_contact(passage.entry_after(bounds.entry()), exit)
}

/// A moving box against a triangle, whose face is the first plane of `blocks`. Something else stops
/// the box at the share `stopped` of its course, or that is 1; a later contact may be left out.
#[inline(always)]
pub(super) fn triangle(
    solid: &Solid,
    blocks: &[PlaneBlock],
    course: &Course,
    stopped: f32,
) -> Contact {
    let Some((first, others)) = blocks.split_first() else { return Contact::Clear };
    let (gaps, front) = (Gaps::to_block(first, course), first.normal(0));
    if gaps.stays_outside() {
        return Contact::Clear;
    }
    // The face loses a tie to every other plane, so it is weighed last.
    let (mut passage, entries) = (Passage::OPEN, gaps.touching_entries());
    if stopped < 1.0 && entries.cmpge(Vec4::splat(stopped)).any() {
        return Contact::Clear;
    }
    passage.add(first, gaps, entries.with_x(f32::NEG_INFINITY));
    for block in others {
        let gaps = Gaps::to_block(block, course);
        if gaps.start.max(gaps.end).cmpge(Vec4::ZERO).any() {
            if gaps.stays_outside() {
                return Contact::Clear;
            }
            passage.add(block, gaps, gaps.touching_entries());
        }
    }
    let bounds = BoxGaps::new(solid, course);
    if bounds.stays_outside() {
        return Contact::Clear;
    }
    if front.dot(course.to - course.from) > SKIN {
        return Contact::Grazes;
    }
    let (mut entry, mut normal) = passage.entry_after(bounds.touching_entry());
    if entries.x > entry {
        (entry, normal) = (entries.x, front);
    }
    let exit = bounds.exit().min(passage.exits.min_element()).min(1.0);
    if entry > f32::NEG_INFINITY && entry < exit + TRIANGLE_SLACK {
        Contact::Hit { entry, normal }
    } else {
        Contact::Grazes
    }
}

/// Whether a box at rest touches a triangle, from either side.
#[inline(always)]
pub(super) fn overlaps_triangle(solid: &Solid, blocks: &[PlaneBlock], course: &Course) -> bool {
    let outside = blocks.iter().any(|block| Gaps::to_block(block, course).stays_outside())
        || BoxGaps::new(solid, course).stays_outside();
    let front = blocks[0].normal(0);
    !outside && front.dot(course.from) - blocks[0].distance.x >= -front.abs().dot(course.half)
}

/// A ray against the front of a triangle. It ends on the surface itself.
pub(super) fn triangle_ray(
    [a, b, c]: [Vec3; 3],
    blocks: &[PlaneBlock],
    course: &Course,
) -> Contact {
    let (from, travel) = (course.from, course.to - course.from);
    let front = blocks[0].normal(0);
    let (height, descent) = (front.dot(from - a), -front.dot(travel));
    if descent <= 0.0 || height < 0.0 || height > descent {
        return Contact::Clear;
    }
    let entry = height / descent;
    let point = from - a + travel * entry;
    let area = cross(c - a, b - a).dot(front);
    let toward_b = cross(c - a, point).dot(front) / area;
    let toward_c = cross(point, b - a).dot(front) / area;
    if toward_b >= -SEAM && toward_c >= -SEAM && toward_b + toward_c <= 1.0 + SEAM {
        Contact::Hit { entry, normal: front }
    } else {
        Contact::Clear
    }
}
