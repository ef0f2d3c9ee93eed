//! A scene's areas, links and ladders, as the file that the game would have saved for them.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};

use super::form::{Area, Ladder, Link, Scene};
use crate::formats::nav::{NavArea, NavFile, NavLadder};
use crate::geometry::{Bounds, Flat};
use crate::mesh::Direction;

/// How far above its floor the game puts an area, in units.
pub(super) const ABOVE_FLOOR: f32 = 1.0 / 32.0;

pub(super) fn nav_file(scene: &Scene) -> Result<NavFile> {
    let areas = (1..).zip(&scene.areas).map(|(number, written)| area(number, written));
    let areas = areas.collect::<Result<Vec<_>>>()?;
    let indices = areas.iter().enumerate().map(|(index, area)| (area.id, index)).collect();
    let mut areas = Areas { areas, indices };
    for link in &scene.links {
        areas.link(link).with_context(|| format!("the link {}>{}", link.from, link.to))?;
    }
    let mut ladders = Vec::new();
    let written = scene.boxes.iter().filter_map(|block| Some((block.ladder.as_ref()?, block)));
    for (number, (written, block)) in (1..).zip(written) {
        let ladder = ladder(number, written, block.bounds());
        areas.attach(&ladder).with_context(|| format!("ladder {}", ladder.id))?;
        ladders.push(ladder);
    }
    Ok(NavFile { areas: areas.areas, ladders, ..NavFile::default() })
}

fn area(number: u32, written: &Area) -> Result<NavArea> {
    let id = written.id.unwrap_or(number);
    ensure!(id != 0, "an area has the id 0, which stands for none");
    let Bounds { min, max } = Bounds::between(written.min.0, written.max.0);
    let [north_west, north_east_z, south_east, south_west_z] = written.z.0.map(|z| z + ABOVE_FLOOR);
    Ok(NavArea {
        id,
        attributes: written.flags.iter().fold(0, |bits, flag| bits | flag.0.bits()),
        north_west: min.with_z(north_west),
        south_east: max.with_z(south_east),
        north_east_z,
        south_west_z,
        ..NavArea::default()
    })
}

fn ladder(number: u32, written: &Ladder, bounds: Bounds) -> NavLadder {
    let faces = written.faces.0;
    let middle = (bounds.centre() + faces.vector() * bounds.size() * 0.5).flat();
    let top_z = written.top_z.map_or(bounds.max.z, |z| z.0);
    NavLadder {
        id: written.id.unwrap_or(number),
        width: bounds.size()[faces.edge_axis()],
        top: middle.raised(top_z),
        bottom: middle.raised(bounds.min.z),
        length: top_z - bounds.min.z,
        direction: faces as u32,
        top_forward: written.forward,
        top_left: written.left,
        top_right: written.right,
        top_behind: written.behind,
        bottom_area: written.bottom,
        dangling: false,
    }
}

struct Areas {
    areas: Vec<NavArea>,
    indices: HashMap<u32, usize>,
}

impl Areas {
    fn get(&mut self, id: u32) -> Result<&mut NavArea> {
        let index = self.indices.get(&id).with_context(|| format!("there is no area {id}"))?;
        Ok(&mut self.areas[*index])
    }

    fn link(&mut self, link: &Link) -> Result<()> {
        ensure!(link.from != link.to, "it leads from an area to itself");
        let (from, to) = (self.get(link.from)?.extent(), self.get(link.to)?.extent());
        let side = link.side.unwrap_or_else(|| side_toward(from, to));
        self.get(link.from)?.links[side as usize].push(link.to);
        if link.both_ways {
            self.get(link.to)?.links[side.opposite() as usize].push(link.from);
        }
        Ok(())
    }

    fn attach(&mut self, ladder: &NavLadder) -> Result<()> {
        ensure!(ladder.id != 0, "the id 0 stands for none");
        ensure!(ladder.length > 0.0, "its top is not above its foot");
        if ladder.bottom_area != 0 {
            self.get(ladder.bottom_area)?.ladders_up.push(ladder.id);
        }
        let tops = [ladder.top_forward, ladder.top_left, ladder.top_right, ladder.top_behind];
        for top in tops.into_iter().filter(|&id| id != 0) {
            let down = &mut self.get(top)?.ladders_down;
            if down.last() != Some(&ladder.id) {
                down.push(ladder.id);
            }
        }
        Ok(())
    }
}

/// The side of one rectangle beyond which another lies furthest, or overlaps it least.
pub(super) fn side_toward(from: Bounds, to: Bounds) -> Direction {
    let gap = |side: &Direction| match side {
        Direction::East | Direction::South => (to.min - from.max)[side.axis()],
        Direction::West | Direction::North => (from.min - to.max)[side.axis()],
    };
    Direction::ALL.into_iter().max_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(Direction::North)
}
