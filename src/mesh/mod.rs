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
mod search;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::ops::Index;

use anyhow::{Result, bail};

pub use area::{Area, AreaFlags, AreaId, AreaIndex, Direction};
pub use ladder::{Ladder, LadderId, LadderIndex};
pub use link::{Kinds, Link, LinkId, LinkIndex, Way};
pub use search::Search;

use crate::formats::nav::{NavArea, NavFile, NavLadder};
use crate::geometry::{Bounds, Vec3};
use graph::Graph;
use grid::Grid;

/// A reference in the file to something that the file does not hold. In an area's lists, 0 is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dangling {
    AreaToArea(AreaIndex, AreaId),
    AreaToLadder(AreaIndex, LadderId),
    LadderToArea(LadderIndex, AreaId),
}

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

    /// In file order, which [`AreaIndex`] counts.
    pub fn areas(&self) -> &[Area] {
        &self.areas
    }

    /// In file order, which [`LadderIndex`] counts.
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
        let region = Bounds::between(point, point).grown(Vec3::splat(reach));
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

/// Turns ids into indices, and notes those that name nothing.
struct Resolver {
    areas: HashMap<AreaId, AreaIndex>,
    ladders: HashMap<LadderId, LadderIndex>,
    dangling: Vec<Dangling>,
}

impl Resolver {
    fn new(file: &NavFile) -> Result<Self> {
        let (mut areas, mut ladders) = (HashMap::new(), HashMap::new());
        for (index, area) in (0..).zip(&file.areas) {
            if areas.insert(AreaId(area.id), AreaIndex(index)).is_some() {
                bail!("two areas have the id {}", area.id);
            }
        }
        for (index, ladder) in (0..).zip(&file.ladders) {
            if ladders.insert(LadderId(ladder.id), LadderIndex(index)).is_some() {
                bail!("two ladders have the id {}", ladder.id);
            }
        }
        Ok(Self { areas, ladders, dangling: Vec::new() })
    }

    fn area(&mut self, index: AreaIndex, area: &NavArea) -> Area {
        let links = area.links.each_ref().map(|ids| {
            let others = ids.iter().filter(|&&id| id != area.id);
            others
                .filter_map(|&id| self.find_area(id, |id| Dangling::AreaToArea(index, id)))
                .collect()
        });
        Area {
            index,
            id: AreaId(area.id),
            flags: AreaFlags::from_bits_retain(area.attributes),
            north_west: area.north_west,
            south_east: area.south_east,
            north_east_z: area.north_east_z,
            south_west_z: area.south_west_z,
            links,
            ladders_up: self.find_ladders(index, &area.ladders_up),
            ladders_down: self.find_ladders(index, &area.ladders_down),
        }
    }

    fn ladder(&mut self, index: LadderIndex, ladder: &NavLadder) -> Ladder {
        let fault = |id| Dangling::LadderToArea(index, id);
        let mut find = |id| if id == 0 { None } else { self.find_area(id, fault) };
        Ladder {
            index,
            id: LadderId(ladder.id),
            width: ladder.width,
            top: ladder.top,
            bottom: ladder.bottom,
            length: ladder.length,
            facing: Direction::ALL[ladder.direction as usize % Direction::ALL.len()],
            top_forward: find(ladder.top_forward),
            top_left: find(ladder.top_left),
            top_right: find(ladder.top_right),
            top_behind: find(ladder.top_behind),
            bottom_area: find(ladder.bottom_area),
        }
    }

    fn find_area(&mut self, id: u32, fault: impl Fn(AreaId) -> Dangling) -> Option<AreaIndex> {
        let found = self.areas.get(&AreaId(id)).copied().filter(|_| id != 0);
        if found.is_none() {
            self.dangling.push(fault(AreaId(id)));
        }
        found
    }

    fn find_ladders(&mut self, area: AreaIndex, ids: &[u32]) -> Vec<LadderIndex> {
        let mut found = Vec::new();
        for &id in ids {
            match self.ladders.get(&LadderId(id)) {
                Some(&ladder) => found.push(ladder),
                None => self.dangling.push(Dangling::AreaToLadder(area, LadderId(id))),
            }
        }
        found
    }
}
