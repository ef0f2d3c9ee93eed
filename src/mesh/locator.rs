//! Finds which of many boxes lie near a place, without looking at them all.

use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};

use crate::geometry::{Bounds, Vec3};

pub struct Locator {
    boxes: Vec<Bounds>,
    tree: Bvh,
}

impl Locator {
    pub fn new(boxes: impl IntoIterator<Item = Bounds>) -> Self {
        let boxes: Vec<Bounds> = boxes.into_iter().collect();
        let leaves: Vec<Aabb> = boxes.iter().map(|&bounds| bounds.into()).collect();
        Self { tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves), boxes }
    }

    pub fn of_points(points: impl IntoIterator<Item = Vec3>) -> Self {
        Self::new(points.into_iter().map(Bounds::at))
    }

    /// The indices, in the order given, of the boxes that touch a region.
    pub fn touching(&self, region: Bounds) -> Vec<usize> {
        let region = Aabb::from(region);
        let mut found: Vec<usize> = self.tree.intersect_aabb(&region).map(|i| i as usize).collect();
        found.sort_unstable();
        found
    }

    /// The same for the boxes that come within `range` of a point.
    pub fn near(&self, point: Vec3, range: f32) -> impl Iterator<Item = usize> {
        let found = self.touching(Bounds::at(point).grown(Vec3::splat(range)));
        found.into_iter().filter(move |&i| self.boxes[i].nearest(point).distance(point) <= range)
    }

    pub fn has_near(&self, point: Vec3, range: f32) -> bool {
        self.near(point, range).next().is_some()
    }
}
