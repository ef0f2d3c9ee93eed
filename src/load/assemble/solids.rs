//! Adds solids to a world, and refuses a map that would need too much memory or time.

use anyhow::{Result, ensure};

use crate::formats::bsp::{Brush, Displacement, Side};
use crate::geometry::Bounds;
use crate::world::{
    Body, BodyId, Contents, Convex, Placement, Plane, Source, Traits, Volume, WorldBuilder,
};

const MOST_SOLIDS: usize = 1_500_000;
/// Not counting those of displacements, which have a fixed number to a triangle.
const MOST_PLANES: usize = 16_000_000;
/// The limit on the tests of a point against a plane that placing shapes may take.
const MOST_EFFORT: usize = 2_000_000_000;

pub(super) fn plane(side: &Side) -> Plane {
    Plane { normal: side.normal, distance: side.distance }
}

#[derive(Default)]
pub(super) struct Solids {
    pub world: WorldBuilder,
    planes: usize,
    effort: usize,
}

impl Solids {
    pub fn body(&mut self, body: Body) -> BodyId {
        self.world.add_body(body)
    }

    pub fn brush(
        &mut self,
        body: BodyId,
        contents: Contents,
        sides: &[Side],
        placement: &Placement,
    ) -> Result<()> {
        if placement.only_moves() {
            let moved = |plane: Plane| Plane {
                distance: plane.distance + plane.normal.dot(placement.origin),
                ..plane
            };
            let planes: Vec<Plane> = sides.iter().map(plane).map(moved).collect();
            return self.convex(body, contents, &planes);
        }
        // The compiler's bevels fit only the angles at which the brush was built.
        let faces: Vec<Plane> = sides.iter().filter(|side| !side.is_bevel).map(plane).collect();
        self.spend(faces.len().pow(3))?;
        self.shape(body, contents, &Convex::from_planes(&faces), placement)
    }

    /// The space that some brushes fill. They count toward the limits, but stay out of the world.
    pub fn volume<'b>(
        &mut self,
        source: Source,
        mut brushes: impl Iterator<Item = &'b Brush>,
        placement: &Placement,
    ) -> Result<Option<Volume>> {
        let world = std::mem::take(&mut self.world);
        let body = self.body(Body::new(source, Traits::ENTITY));
        let added = brushes
            .try_for_each(|brush| self.brush(body, Contents::SOLID, &brush.sides, placement));
        let pieces = std::mem::replace(&mut self.world, world);
        added.map(|()| Volume::new(pieces))
    }

    pub fn shape(
        &mut self,
        body: BodyId,
        contents: Contents,
        shape: &Convex,
        placement: &Placement,
    ) -> Result<()> {
        self.spend(shape.effort())?;
        self.convex(body, contents, &shape.planes(placement))
    }

    pub fn block(&mut self, body: BodyId, contents: Contents, bounds: Bounds) -> Result<()> {
        self.convex(body, contents, &Plane::of_box(bounds))
    }

    pub fn displacement(&mut self, body: BodyId, displacement: &Displacement) -> Result<()> {
        let contents = Contents::from_bits_retain(displacement.contents);
        displacement
            .triangles()
            .for_each(|corners| self.world.add_triangle(body, contents, corners));
        self.check_count()
    }

    fn convex(&mut self, body: BodyId, contents: Contents, planes: &[Plane]) -> Result<()> {
        self.planes += planes.len().max(1);
        ensure!(
            self.planes <= MOST_PLANES,
            "the map has more planes than the limit of {MOST_PLANES}"
        );
        // With no planes it would fill all of space.
        if !planes.is_empty() {
            self.world.add_convex(body, contents, planes);
        }
        self.check_count()
    }

    fn check_count(&self) -> Result<()> {
        let count = self.world.solid_count();
        ensure!(count <= MOST_SOLIDS, "the map has more solids than the limit of {MOST_SOLIDS}");
        Ok(())
    }

    /// Counts work toward [`MOST_EFFORT`], before it is done.
    pub fn spend(&mut self, effort: usize) -> Result<()> {
        self.effort = self.effort.saturating_add(effort);
        ensure!(
            self.effort <= MOST_EFFORT,
            "the map's shapes are beyond the limit on their detail"
        );
        Ok(())
    }
}
