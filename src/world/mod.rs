//! Solids, and the swept box against them. A world never changes and knows no bot.

mod body;
mod clip;
mod hull;
mod nearby;
mod patch;
mod solid;
mod sweep;
#[cfg(test)]
mod tests;
mod tracer;
mod volume;

use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};

pub use body::{Body, BodyId, Contents, Filter, Source, Traits};
pub use clip::SKIN;
pub use hull::{Convex, Placement};
pub use patch::Patch;
pub use solid::{Plane, Solid, SolidId};
pub use sweep::{Hull, Query, Sweep};
pub use tracer::Tracer;
pub use volume::Volume;

use crate::geometry::{Bounds, Vec3};
use solid::PlaneBlock;

/// Everything in a map that a hull can hit, swim in or climb.
pub struct World {
    bodies: Vec<Body>,
    /// Convex solids, then triangles: the order in which ties between hits are settled.
    solids: Vec<Solid>,
    planes: Vec<PlaneBlock>,
    triangles: Vec<[Vec3; 3]>,
    /// Of all its solids together.
    contents: Contents,
    traits: Traits,
    tree: Bvh,
    /// The solids with any of [`Traits::LOOSE`], and a tree over those alone.
    loose: (Vec<SolidId>, Bvh),
}

impl World {
    pub fn solid(&self, id: SolidId) -> &Solid {
        &self.solids[id.index()]
    }

    pub fn solids(&self) -> impl Iterator<Item = SolidId> + use<> {
        (0..self.solids.len() as u32).map(SolidId)
    }

    pub fn body(&self, id: BodyId) -> &Body {
        &self.bodies[id.index()]
    }

    /// The brush, displacement, prop or entity that a solid is part of.
    pub fn body_of(&self, id: SolidId) -> &Body {
        self.body(self.solid(id).body)
    }

    /// The solids whose bounds touch `region`, in the order of their ids.
    pub fn solids_in(&self, region: Bounds) -> Vec<SolidId> {
        let mut found = Vec::new();
        self.gather(region, &mut found);
        found
    }

    fn gather(&self, region: Bounds, found: &mut Vec<SolidId>) {
        found.clear();
        found.extend(self.tree.intersect_aabb(&region.into()).map(SolidId));
        found.sort_unstable();
    }

    fn has_loose_in(&self, region: Bounds, traits: Traits) -> bool {
        let ((ids, tree), region) = (&self.loose, region.into());
        tree.intersect_aabb(&region).any(|i| self.solid(ids[i as usize]).traits.intersects(traits))
    }

    /// All that its solids are made of.
    pub fn contents(&self) -> Contents {
        self.contents
    }

    /// The corners of a solid that is a displacement triangle.
    pub fn triangle(&self, id: SolidId) -> Option<[Vec3; 3]> {
        let first = self.solids.len() - self.triangles.len();
        Some(self.triangles[id.index().checked_sub(first)?])
    }

    /// Every plane of a convex solid, its six bounding planes first. The solid lies behind them all.
    pub fn planes(&self, id: SolidId) -> Vec<Plane> {
        let solid = self.solid(id);
        let slanted = self.planes[solid.blocks()].iter().flat_map(PlaneBlock::planes);
        Plane::of_box(solid.bounds()).into_iter().chain(slanted).collect()
    }
}

/// Collects solids for a [`World`]. Of two convex solids hit at once, the one added first counts.
#[derive(Default)]
pub struct WorldBuilder {
    bodies: Vec<Body>,
    convex: Vec<Solid>,
    surfaces: Vec<Solid>,
    planes: Vec<PlaneBlock>,
    triangles: Vec<[Vec3; 3]>,
}

impl WorldBuilder {
    pub fn add_body(&mut self, body: Body) -> BodyId {
        self.bodies.push(body);
        BodyId(self.bodies.len() as u32 - 1)
    }

    /// Adds the space behind all of `planes`, which must include the bevels that a swept box needs.
    /// Planes square to an axis give its bounds. A solid that they leave empty is dropped.
    pub fn add_convex(&mut self, body: BodyId, contents: Contents, planes: &[Plane]) {
        let (bounds, slanted) = solid::split_axial(planes);
        if bounds.min.cmple(bounds.max).all() {
            let mut solid = self.pack(body, contents, bounds, &slanted);
            solid.traits.set(Traits::UPRIGHT, slanted.iter().all(|plane| plane.normal.z == 0.0));
            self.convex.push(solid);
        }
    }

    /// Adds a one-sided surface whose front normal is (c − a) × (b − a). One with no area is dropped.
    pub fn add_triangle(&mut self, body: BodyId, contents: Contents, corners: [Vec3; 3]) {
        let Some(planes) = solid::triangle_planes(corners) else { return };
        let [a, b, c] = corners;
        let bounds = Bounds { min: a.min(b).min(c), max: a.max(b).max(c) };
        let mut solid = self.pack(body, contents, bounds, &planes);
        solid.traits |= Traits::SURFACE;
        solid.traits.set(Traits::FACES_UP, planes[0].normal.z > 2.0 * SKIN);
        self.surfaces.push(solid);
        self.triangles.push(corners);
    }

    /// How many solids there are so far.
    pub fn solid_count(&self) -> usize {
        self.convex.len() + self.surfaces.len()
    }

    fn pack(
        &mut self,
        body: BodyId,
        contents: Contents,
        bounds: Bounds,
        planes: &[Plane],
    ) -> Solid {
        let first = self.planes.len();
        self.planes.extend(planes.chunks(PlaneBlock::LANES).map(PlaneBlock::new));
        let traits = self.bodies[body.index()].traits;
        Solid::new(body, contents, traits, bounds, first..self.planes.len())
    }

    pub fn build(self) -> World {
        let mut solids = self.convex;
        solids.extend(self.surfaces);
        let tree = tree_over(solids.iter());
        let is_loose = |id: &SolidId| solids[id.index()].traits.intersects(Traits::LOOSE);
        let loose: Vec<SolidId> = (0..solids.len() as u32).map(SolidId).filter(is_loose).collect();
        let loose_tree = tree_over(loose.iter().map(|id| &solids[id.index()]));
        let contents = solids.iter().map(|solid| solid.contents).collect();
        let traits = solids.iter().map(|solid| solid.traits).collect();
        let Self { bodies, planes, triangles, .. } = self;
        World {
            bodies,
            solids,
            planes,
            triangles,
            contents,
            traits,
            tree,
            loose: (loose, loose_tree),
        }
    }
}

fn tree_over<'a>(solids: impl Iterator<Item = &'a Solid>) -> Bvh {
    let leaves: Vec<Aabb> = solids.map(Solid::bounds).map(Aabb::from).collect();
    Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves)
}
