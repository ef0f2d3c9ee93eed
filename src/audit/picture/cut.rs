//! Cuts solids to outlines.

use glam::Vec2;

use super::Frame;
use crate::bot::SOLID;
use crate::geometry::{Bounds, Vec3};
use crate::movement::{HULL_HALF_WIDTH, STEP_HEIGHT};
use crate::world::{Contents, Plane, SolidId, Traits, World};

/// A view keeps so many shapes, the nearest first.
const MOST_SHAPES: usize = 90;
// Distances, in units.
/// A solid is cut this far inside its bounds, where it is sure to have some thickness.
const INSET: f32 = 0.05;
/// A solid that the hull touches counts as in its lane.
const TOUCH: f32 = 1.0;
/// The top view cuts no higher, so that a low ceiling does not hide the floor.
const WAIST_HEIGHT: f32 = 40.0;
// The axes along which the two views look.
const FROM_THE_SIDE: usize = 1;
const FROM_ABOVE: usize = 2;
/// A convex solid's first planes are those of its bounds.
const BOX_PLANES: usize = 6;

/// The least and the greatest coordinate along the axis of a view.
type Depths = (f32, f32);

/// What a shape is in its view, in the order of drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    /// From above, ground within a step of the feet. From the side, what is in the hull's lane.
    Backdrop,
    /// From above, what stands in the hull's way. From the side, what the plane cuts.
    Cut,
    Blocker,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SolidKind {
    Solid,
    Clip,
    Ladder,
    Water,
    /// A displacement, which has no inside.
    Surface,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub layer: Layer,
    pub kind: SolidKind,
    /// Convex. A surface that is seen edge on has two corners.
    pub outline: Vec<Vec2>,
}

impl Shape {
    /// There is none if the outline is a point or nothing.
    fn new(layer: Layer, kind: SolidKind, outline: Vec<Vec2>) -> Option<Self> {
        (outline.len() > 1).then_some(Self { layer, kind, outline })
    }
}

pub(super) struct Cutter<'a> {
    pub world: &'a World,
    pub frame: Frame,
    pub window: Bounds,
    pub blocker: Option<SolidId>,
}

impl Cutter<'_> {
    pub fn side_view(&self) -> Vec<Shape> {
        let lane = (INSET - HULL_HALF_WIDTH, HULL_HALF_WIDTH - INSET);
        self.view(FROM_THE_SIDE, lane, (0.0, 0.0), lane)
    }

    pub fn top_view(&self, hull_height: f32) -> Vec<Shape> {
        let (floor, body) = ((-STEP_HEIGHT, STEP_HEIGHT), (STEP_HEIGHT + INSET, WAIST_HEIGHT));
        self.view(FROM_ABOVE, floor, body, (-STEP_HEIGHT, hull_height))
    }

    /// Looks along an axis. Each layer has its own depths, and the blocker's are `reach`.
    fn view(&self, axis: usize, backdrop: Depths, cut: Depths, reach: Depths) -> Vec<Shape> {
        let slab = |(low, high): Depths| {
            let mut slab = self.window;
            (slab.min[axis], slab.max[axis]) = (low, high);
            slab
        };
        let whole = slab(reach).grown(Vec3::AXES[axis] * TOUCH);
        let mut solids = self.world.solids_in(self.frame.world_bounds(whole));
        let distance = |&id: &SolidId| {
            let nearest = self.world.solid(id).bounds().nearest(self.frame.origin);
            nearest.distance(self.frame.origin).to_bits()
        };
        solids.sort_by_cached_key(distance);
        let mut shapes = Vec::new();
        for id in solids {
            if shapes.len() >= MOST_SHAPES {
                break;
            }
            let Some(kind) = self.kind(id) else { continue };
            let shape = |layer, slab| Shape::new(layer, kind, self.outline(id, slab, axis));
            if self.is_blocker(id) {
                let in_the_way =
                    || shape(Layer::Blocker, slab(cut)).filter(|_| kind == SolidKind::Surface);
                shapes.extend(in_the_way().or_else(|| shape(Layer::Blocker, whole)));
                continue;
            }
            let cut = shape(Layer::Cut, slab(cut));
            let is_hidden = |backdrop: &Shape| {
                cut.as_ref().is_some_and(|cut| cut.outline == backdrop.outline)
                    || (kind == SolidKind::Surface && axis == FROM_THE_SIDE)
            };
            shapes.extend(shape(Layer::Backdrop, slab(backdrop)).filter(|shape| !is_hidden(shape)));
            shapes.extend(cut);
        }
        // A blocker beside the stretch that the view takes in is drawn all the same.
        if let Some(id) = self.blocker.filter(|_| shapes.iter().all(|s| s.layer != Layer::Blocker))
        {
            let kind = self.kind(id).unwrap_or(SolidKind::Solid);
            shapes.extend(Shape::new(Layer::Blocker, kind, self.outline(id, self.window, axis)));
        }
        shapes.sort_by_key(|shape| (shape.layer, shape.kind));
        shapes
    }

    /// All of a prop is picked out, but only one triangle of a displacement.
    fn is_blocker(&self, id: SolidId) -> bool {
        self.blocker.is_some_and(|blocker| {
            let (blocker_solid, solid) = (self.world.solid(blocker), self.world.solid(id));
            id == blocker
                || (solid.body == blocker_solid.body && !solid.traits.contains(Traits::SURFACE))
        })
    }

    fn kind(&self, id: SolidId) -> Option<SolidKind> {
        let solid = self.world.solid(id);
        if solid.contents.intersects(Contents::LIQUID) {
            Some(SolidKind::Water)
        } else if !solid.passes(SOLID.ignoring(Traits::NO_HULL)) {
            None
        } else if solid.traits.contains(Traits::SURFACE) {
            Some(SolidKind::Surface)
        } else if solid.contents.contains(Contents::LADDER) {
            Some(SolidKind::Ladder)
        } else if solid.contents.intersects(Contents::BLOCKS_NPCS - Contents::MONSTER_CLIP) {
            Some(SolidKind::Solid)
        } else {
            Some(SolidKind::Clip)
        }
    }

    /// The part of a solid within a slab, seen along an axis. A slanted solid is sampled by three cuts.
    fn outline(&self, id: SolidId, slab: Bounds, axis: usize) -> Vec<Vec2> {
        let flatten =
            |point: Vec3| Vec2::new(point.x, if axis == FROM_ABOVE { point.y } else { point.z });
        if let Some(corners) = self.world.triangle(id) {
            let corners = corners.map(|corner| self.frame.point(corner)).to_vec();
            let slab = slab.grown(Vec3::AXES[axis] * INSET);
            return convex_outline(
                Plane::of_box(slab).iter().fold(corners, clip).into_iter().map(flatten),
            );
        }
        let bounds = self.frame.bounds(self.world.solid(id).bounds());
        let (min, max) = (bounds.min.max(slab.min), bounds.max.min(slab.max));
        if min.cmpgt(max).any() {
            return Vec::new();
        }
        let planes = self.world.planes(id);
        let slanted: Vec<Plane> =
            planes[BOX_PLANES..].iter().map(|&plane| self.frame.plane(plane)).collect();
        let inset = INSET.min((max[axis] - min[axis]) / 2.0);
        let depths = [min[axis].midpoint(max[axis]), min[axis] + inset, max[axis] - inset];
        let cuts = if slanted.is_empty() || inset == 0.0 { &depths[..1] } else { &depths[..] };
        let cut = |&depth: &f32| {
            let corners = [min, min.with_x(max.x), max, max.with_x(min.x)].map(|mut corner| {
                corner[axis] = depth;
                corner
            });
            slanted.iter().fold(corners.to_vec(), clip)
        };
        convex_outline(cuts.iter().flat_map(cut).map(flatten))
    }
}

/// The part of a convex polygon that is behind a plane.
fn clip(polygon: Vec<Vec3>, plane: &Plane) -> Vec<Vec3> {
    let height = |point: Vec3| plane.normal.dot(point) - plane.distance;
    if polygon.iter().all(|&point| height(point) <= 0.0) {
        return polygon;
    }
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let kept = edges.flat_map(|(&from, &to)| {
        let (a, b) = (height(from), height(to));
        [(a <= 0.0).then_some(from), (a * b < 0.0).then(|| from.lerp(to, a / (a - b)))]
    });
    kept.flatten().collect()
}

/// The convex outline of points rounded to half a unit. Points in a row give its two ends.
fn convex_outline(points: impl Iterator<Item = Vec2>) -> Vec<Vec2> {
    // Adding 0 turns −0 into 0, so that the two sort together.
    let mut points: Vec<Vec2> = points.map(|point| (point * 2.0).round() / 2.0 + 0.0).collect();
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    points.dedup();
    let chain = |points: &mut dyn Iterator<Item = &Vec2>| {
        let mut chain: Vec<Vec2> = Vec::new();
        for &point in points {
            while matches!(chain[..], [.., a, b] if (b - a).perp_dot(point - a) <= 0.0) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    [chain(&mut points.iter()), chain(&mut points.iter().rev())].concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::load::scene_from_text;

    //       ╱│  a ramp from 0 to 32, the plane of the cut along it
    //   ───╱─┘
    #[test]
    fn a_ramp_is_cut_to_a_triangle_whichever_way_the_view_faces() {
        let text = "boxes = [{ min = [0, -32, 0], max = [64, 32, 32], rises = 'east' }]
            areas = [{ min = [-64, -32], max = [0, 32] }]";
        let map = scene_from_text("ramp", text).unwrap();
        let outline = |ahead: Vec3| {
            let window = Bounds::between(Vec3::splat(-100.0), Vec3::splat(100.0));
            let frame = Frame { origin: Vec3::ZERO, ahead };
            let cutter = Cutter { world: &map.level.world, frame, window, blocker: None };
            let shapes = cutter.side_view();
            assert_eq!(shapes.len(), 1);
            shapes[0].outline.iter().map(|corner| corner.to_array()).collect::<Vec<_>>()
        };
        assert_eq!(outline(Vec3::X), [[0.0, 0.0], [64.0, 0.0], [64.0, 32.0]]);
        assert_eq!(outline(Vec3::NEG_X), [[-64.0, 0.0], [0.0, 0.0], [-64.0, 32.0]]);
    }
}
