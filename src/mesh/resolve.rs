//! From a file's records, which name each other by id, to areas and ladders that use indices.

use std::collections::HashMap;

use anyhow::{Result, bail};

use super::{Area, AreaFlags, AreaId, AreaIndex, Direction, Ladder, LadderId, LadderIndex};
use crate::formats::nav::{NavArea, NavFile, NavLadder};

/// A reference to something that the file does not hold. The id 0 is such a reference in an area's
/// lists, but in a ladder's slot it means that the slot is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dangling {
    AreaToArea(AreaIndex, AreaId),
    AreaToLadder(AreaIndex, LadderId),
    LadderToArea(LadderIndex, AreaId),
}

impl NavArea {
    /// Its surface and attributes, as an area with no index, links or ladders.
    pub(super) fn shape(&self) -> Area {
        Area {
            index: AreaIndex(u32::MAX),
            id: AreaId(self.id),
            flags: AreaFlags::from_bits_retain(self.attributes),
            north_west: self.north_west,
            south_east: self.south_east,
            north_east_z: self.north_east_z,
            south_west_z: self.south_west_z,
            links: Default::default(),
            ladders_up: Vec::new(),
            ladders_down: Vec::new(),
        }
    }
}

impl NavLadder {
    /// The way its face looks, toward the climber.
    pub fn facing(&self) -> Direction {
        Direction::ALL[self.direction as usize % Direction::ALL.len()]
    }
}

/// Turns ids into indices, and notes those that name nothing.
pub(super) struct Resolver {
    pub areas: HashMap<AreaId, AreaIndex>,
    ladders: HashMap<LadderId, LadderIndex>,
    pub dangling: Vec<Dangling>,
}

impl Resolver {
    pub fn new(file: &NavFile) -> Result<Self> {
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

    pub fn area(&mut self, index: AreaIndex, area: &NavArea) -> Area {
        let links = area.links.each_ref().map(|ids| {
            let others = ids.iter().filter(|&&id| id != area.id);
            others
                .filter_map(|&id| self.find_area(id, |id| Dangling::AreaToArea(index, id)))
                .collect()
        });
        Area {
            index,
            links,
            ladders_up: self.find_ladders(index, &area.ladders_up),
            ladders_down: self.find_ladders(index, &area.ladders_down),
            ..area.shape()
        }
    }

    pub fn ladder(&mut self, index: LadderIndex, ladder: &NavLadder) -> Ladder {
        let fault = |id| Dangling::LadderToArea(index, id);
        let mut find = |id| if id == 0 { None } else { self.find_area(id, fault) };
        Ladder {
            index,
            id: LadderId(ladder.id),
            width: ladder.width,
            top: ladder.top,
            bottom: ladder.bottom,
            length: ladder.length,
            facing: ladder.facing(),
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
