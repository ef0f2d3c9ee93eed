//! The navigation mesh: areas, ladders and the links between them.

mod area;
pub mod edit;
mod graph;
mod grid;
mod ladder;
mod link;
mod locate;
pub mod locator;
pub mod regions;
mod resolve;
mod search;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::ops::Index;

use anyhow::Result;

pub use area::{Area, AreaFlags, AreaId, AreaIndex, Direction};
pub use ladder::{Ladder, LadderId, LadderIndex};
pub use link::{Kinds, Link, LinkId, LinkIndex, Way};
pub use locate::{GOAL_REACH, SENSED_BESIDE, SENSED_FROM_ABOVE};
pub use resolve::Dangling;
pub use search::Search;

use crate::formats::nav::NavFile;
use crate::geometry::{Bounds, Vec3};
use graph::Graph;
use grid::Grid;
use resolve::Resolver;

pub struct Mesh {
    areas: Vec<Area>,
    ladders: Vec<Ladder>,
    dangling: Vec<Dangling>,
    by_id: HashMap<AreaId, AreaIndex>,
    grid: Grid,
    graph: Graph,
}

impl Mesh {
    /// Resolves a file's ids. Its coordinates must be finite.
    pub fn new(file: &NavFile) -> Result<Self> {
        let mut resolver = Resolver::new(file)?;
        let areas: Vec<Area> =
            (0..).zip(&file.areas).map(|(i, area)| resolver.area(AreaIndex(i), area)).collect();
        let ladders: Vec<Ladder> = (0..)
            .zip(&file.ladders)
            .map(|(i, ladder)| resolver.ladder(LadderIndex(i), ladder))
            .collect();
        let (grid, graph) = (Grid::new(&areas), Graph::new(&areas, &ladders));
        Ok(Self { areas, ladders, dangling: resolver.dangling, by_id: resolver.areas, grid, graph })
    }

    /// In file order, so an [`AreaIndex`] is an index into these.
    pub fn areas(&self) -> &[Area] {
        &self.areas
    }

    /// In file order, so a [`LadderIndex`] is an index into these.
    pub fn ladders(&self) -> &[Ladder] {
        &self.ladders
    }

    pub fn dangling(&self) -> &[Dangling] {
        &self.dangling
    }

    pub fn area_by_id(&self, id: AreaId) -> Option<&Area> {
        self.by_id.get(&id).map(|&index| &self[index])
    }

    /// The areas whose rectangle comes within `reach` of a point on both x and y, at any height.
    /// Each comes once, in no promised order.
    #[inline]
    pub fn areas_near(&self, point: Vec3, reach: f32) -> impl Iterator<Item = &Area> {
        let region = Bounds::at(point).grown(Vec3::splat(reach));
        self.grid.touching(region).map(|area| &self[area])
    }
}

impl Index<AreaIndex> for Mesh {
    type Output = Area;

    fn index(&self, index: AreaIndex) -> &Area {
        &self.areas[index.get()]
    }
}

impl Index<LadderIndex> for Mesh {
    type Output = Ladder;

    fn index(&self, index: LadderIndex) -> &Ladder {
        &self.ladders[index.get()]
    }
}
