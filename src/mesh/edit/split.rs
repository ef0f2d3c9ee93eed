//! Splits an area. Unlike the game's editor, it keeps one-way links, ladder lists and hiding spots.

use anyhow::{Result, ensure};

use super::{Editor, Slot};
use crate::formats::nav::{List, NavArea};
use crate::mesh::{AreaId, Direction};

/// The game's editor refuses a cut nearer to an edge than this, in units.
const LEAST_HALF: f32 = 1.0;

/// Where an area is cut, and the halves that come of it.
struct Halves {
    axis: usize,
    at: f32,
    areas: [NavArea; 2],
}

impl Editor {
    pub(super) fn split(&mut self, id: AreaId, axis: usize, at: f32) -> Result<()> {
        let index = self.index(id)?;
        let whole = &self.nav.areas[index];
        let room = |axis| whole.north_west[axis] + LEAST_HALF..=whole.south_east[axis] - LEAST_HALF;
        ensure!(axis < 2 && room(axis).contains(&at), "the cut at {at} is not inside area {id}");
        let ids = self.take_ids()?;
        let whole = self.nav.areas.remove(index);
        let mut halves = Halves::of(&whole, axis, at, ids);
        for side in Direction::ALL {
            for &to in &whole.links[side as usize] {
                let Ok(other) = self.index(AreaId(to)) else { continue };
                for half in halves.facing(&self.nav.areas[other], side) {
                    halves.areas[half].links[side as usize].push(to);
                }
            }
        }
        self.nav.areas.iter_mut().for_each(|other| halves.redirect(other, &whole));
        for ladder in &mut self.nav.ladders {
            let half = &mut halves.areas[usize::from(ladder.top[axis] >= at)];
            half.ladders_up.extend(whole.ladders_up.contains(&ladder.id).then_some(ladder.id));
            half.ladders_down.extend(whole.ladders_down.contains(&ladder.id).then_some(ladder.id));
            for slot in Slot::ALL {
                if slot.of(ladder) == whole.id {
                    *slot.of_mut(ladder) = half.id;
                }
            }
        }
        self.nav.areas.extend(halves.areas);
        self.upkeep.split(whole.id, ids);
        Ok(())
    }
}

impl Halves {
    /// They are linked to each other and to nothing else.
    fn of(whole: &NavArea, axis: usize, at: f32, ids: [u32; 2]) -> Self {
        let onward = [Direction::East, Direction::South][axis];
        let surface = whole.shape();
        let areas = [0, 1].map(|half| {
            let mut ends = [whole.north_west, whole.south_east];
            ends[1 - half][axis] = at;
            let [nw, se] = ends.map(|end| surface.level(end));
            let mut links: [Vec<u32>; 4] = Default::default();
            links[[onward, onward.opposite()][half] as usize].push(ids[1 - half]);
            let spots = whole.hiding_spots.iter();
            NavArea {
                id: ids[half],
                north_west: nw,
                south_east: se,
                north_east_z: surface.height_at(nw.with_x(se.x)),
                south_west_z: surface.height_at(nw.with_y(se.y)),
                links,
                ladders_up: Vec::new(),
                ladders_down: Vec::new(),
                hiding_spots: spots
                    .filter(|s| usize::from(s.position[axis] >= at) == half)
                    .collect(),
                encounters: List::default(),
                ..whole.clone()
            }
        });
        Self { axis, at, areas }
    }

    /// The halves that face another area across one side of the whole. There is always one.
    fn facing(&self, other: &NavArea, side: Direction) -> std::ops::RangeInclusive<usize> {
        if side.axis() == self.axis {
            let half = usize::from(matches!(side, Direction::East | Direction::South));
            return half..=half;
        }
        let first = usize::from(other.north_west[self.axis] >= self.at);
        first..=first.max(usize::from(other.south_east[self.axis] > self.at))
    }

    /// Makes another area's links to the whole, and its inherited visibility, name the halves.
    fn redirect(&self, other: &mut NavArea, whole: &NavArea) {
        if other.inherits_from == whole.id {
            other.inherits_from = self.areas[0].id;
        }
        for side in Direction::ALL {
            let list = &other.links[side as usize];
            let Some(index) = list.iter().position(|&id| id == whole.id) else { continue };
            let is_one_way = !whole.links[side.opposite() as usize].contains(&other.id);
            let halves = if is_one_way && side.axis() == self.axis {
                // A drop can come down in the middle of the area below.
                let half = usize::from(match side {
                    Direction::East | Direction::South => other.south_east[self.axis] >= self.at,
                    Direction::West | Direction::North => other.north_west[self.axis] > self.at,
                });
                half..=half
            } else {
                self.facing(other, side.opposite())
            };
            let list = &mut other.links[side as usize];
            list.retain(|&id| id != whole.id);
            list.splice(index..index, halves.map(|half| self.areas[half].id));
        }
    }
}
