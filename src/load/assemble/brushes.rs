//! Brushes in the world, with the faces that their material makes climbable.

use anyhow::Result;

use super::Assembler;
use crate::formats::bsp::{Brush, Side};
use crate::geometry::{Bounds, Vec3};
use crate::load::game::Surface;
use crate::world::{BodyId, Contents, Convex, Placement, World};

/// A climbable face is given a slice of its brush this deep, in units.
const SLICE_DEPTH: f32 = 0.25;
/// What looks like a ladder is only its picture if a real one is this near, in units.
const LADDER_PICTURE_RANGE: f32 = 16.0;

impl Assembler<'_, '_> {
    /// `kept` are the contents that count.
    pub(super) fn brush(
        &mut self,
        body: BodyId,
        kept: Contents,
        brush: &Brush,
        placement: &Placement,
    ) -> Result<()> {
        let contents = Contents::from_bits_retain(brush.contents) & kept;
        let surface = |side: &&Side| self.surfaces[side.material];
        let faces = || brush.sides.iter().filter(|side| !side.is_bevel);
        let is_plain = faces().all(|side| surface(&side) == Surface::Plain);
        if is_plain
            || contents.contains(Contents::LADDER)
            || !contents.intersects(Contents::BLOCKS_PLAYERS)
        {
            return self.solids.brush(body, contents, &brush.sides, placement);
        }
        if faces().any(|side| surface(&side) == Surface::Unsure) {
            let planes: Vec<_> = faces().map(super::solids::plane).collect();
            self.solids.spend(planes.len().pow(3))?;
            self.features.unsure_ladders.extend(Convex::from_planes(&planes).bounds(placement));
        }
        // A slice lies inside its brush and comes before it, so it takes over the hits on that face.
        for face in faces().filter(|side| surface(side) == Surface::Climbable) {
            let back =
                Side { normal: -face.normal, distance: SLICE_DEPTH - face.distance, ..*face };
            let sides = [&brush.sides[..], &[back]].concat();
            self.solids.brush(body, contents | Contents::LADDER, &sides, placement)?;
        }
        self.solids.brush(body, contents, &brush.sides, placement)
    }
}

/// Whether something climbable stands at a brush.
pub(super) fn has_ladder(world: &World, brush: Bounds) -> bool {
    let near = world.solids_in(brush.grown(Vec3::splat(LADDER_PICTURE_RANGE)));
    near.into_iter().any(|solid| world.solid(solid).contents.contains(Contents::LADDER))
}
