//! The terrain and brush entities, with the faces that their material makes climbable.

use anyhow::Result;

use super::classes::Presence;
use super::entity::Entity;
use super::{Assembler, brush_model, doors};
use crate::formats::bsp::{Brush, Side};
use crate::geometry::{Bounds, Vec3};
use crate::load::game::Surface;
use crate::world::{Body, BodyId, Contents, Convex, Placement, Source, Traits, World};

/// A climbable face is given a slice of its brush this deep, in units.
const SLICE_DEPTH: f32 = 0.25;
/// A brush that looks like a ladder is mere decoration if a real ladder is this near, in units.
const DECORATION_RANGE: f32 = 16.0;

impl Assembler<'_, '_> {
    /// The world's own brushes and displacements.
    pub(super) fn terrain(&mut self) -> Result<()> {
        let as_built = Placement::new(Vec3::ZERO, Vec3::ZERO, 1.0);
        for &number in &self.bsp.models[0].brushes {
            let brush = &self.bsp.brushes[number];
            let source =
                Source::Brush { number: number as u32, material: brush.material.to_string() };
            let body = self.solids.body(Body::new(source, Traits::empty()));
            self.brush(body, Contents::all(), brush, &as_built)?;
        }
        for (number, displacement) in (0..).zip(&self.bsp.displacements) {
            let mut traits = Traits::empty();
            traits.set(Traits::NO_HULL, !displacement.stops_hulls);
            traits.set(Traits::NO_RAY, !displacement.stops_rays);
            let body = self.solids.body(Body::new(Source::Displacement { number }, traits));
            self.solids.displacement(body, displacement)?;
        }
        Ok(())
    }

    pub(super) fn brush_entity(
        &mut self,
        entity: &Entity,
        number: usize,
        presence: Presence,
    ) -> Result<()> {
        let model = brush_model(self.bsp, number)?;
        let mut placement = entity.placement()?;
        let built = placement.bounds(model.bounds);
        placement.origin += doors::slide_at_spawn(entity, self.states[entity.index], built)?;
        let bounds = placement.bounds(model.bounds);
        let Some(traits) = self.admit(presence, bounds.union(built)) else { return Ok(()) };
        let mut body = Body { centre: bounds.centre(), ..Body::new(entity.source(), traits) };
        if let Some(health) = self.brush_health(entity) {
            (body.health, body.traits) = (health, traits | Traits::BREAKABLE);
        }
        let body = self.solids.body(body);
        let kept = if presence == Presence::Liquid { Contents::LIQUID } else { Contents::all() };
        for brush in model.brushes.iter().map(|&number| &self.bsp.brushes[number]) {
            self.brush(body, kept, brush, &placement)?;
        }
        Ok(())
    }

    /// Of the brush's contents, only those in `kept` count.
    fn brush(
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
    let near = world.solids_in(brush.grown(Vec3::splat(DECORATION_RANGE)));
    near.into_iter().any(|solid| world.solid(solid).contents.contains(Contents::LADDER))
}
