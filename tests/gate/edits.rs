//! Edits of a mesh for the tests, among them those that the program itself never makes.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use crate::forge::{Dice, put};
use linkwalk::unstable::edit::{self, MeshEdit};
use linkwalk::unstable::formats::nav::{self, NavArea, NavFile};
use linkwalk::unstable::{AreaId, Vec3};

pub const CROUCH: u32 = 0x1;
pub const BLOCKED: u32 = 0x8000_0000;
pub const EAST: usize = 1;
pub const SOUTH: usize = 2;

pub fn read(path: impl AsRef<Path>) -> NavFile {
    nav::read(&fs::read(path).unwrap()).unwrap()
}

/// Writes `from`, edited, to `to`.
pub fn edit(from: impl AsRef<Path>, to: impl AsRef<Path>, change: impl FnOnce(&mut NavFile)) {
    let mut mesh = read(from);
    change(&mut mesh);
    put(to, nav::write(&mesh));
}

pub fn area(mesh: &mut NavFile, id: u32) -> &mut NavArea {
    mesh.areas.iter_mut().find(|area| area.id == id).unwrap()
}

pub fn cut(mesh: &mut NavFile, from: u32, to: u32) {
    area(mesh, from).links.iter_mut().for_each(|links| links.retain(|&id| id != to));
}

pub fn renumber(mesh: &mut NavFile) {
    shuffle(mesh, &mut Dice(1));
}

/// Gives every area and ladder another id and another turn in the file.
pub fn shuffle(mesh: &mut NavFile, dice: &mut Dice) {
    for last in (1..mesh.areas.len()).rev() {
        mesh.areas.swap(last, dice.below(last));
    }
    mesh.ladders.reverse();
    let areas: HashMap<u32, u32> = mesh.areas.iter().map(|area| area.id).zip(1..).collect();
    let ladders: HashMap<u32, u32> = mesh.ladders.iter().map(|l| l.id).zip(1..).collect();
    for area in &mut mesh.areas {
        area.links.iter_mut().flatten().chain([&mut area.id]).for_each(|id| *id = areas[id]);
        area.inherits_from = areas.get(&area.inherits_from).copied().unwrap_or(0);
        let known = area.visible.iter().filter(|seen| areas.contains_key(&seen.id));
        area.visible = known.map(|seen| nav::Visible { id: areas[&seen.id], ..seen }).collect();
        area.encounters = Default::default();
        area.ladders_up.iter_mut().chain(&mut area.ladders_down).for_each(|id| *id = ladders[id]);
    }
    for ladder in &mut mesh.ladders {
        ladder.id = ladders[&ladder.id];
        ends(ladder).into_iter().filter(|id| **id != 0).for_each(|id| *id = areas[id]);
    }
}

fn ends(ladder: &mut nav::NavLadder) -> [&mut u32; 5] {
    let nav::NavLadder { top_forward, top_left, top_right, top_behind, bottom_area, .. } = ladder;
    [top_forward, top_left, top_right, top_behind, bottom_area]
}

pub fn shift(mesh: &mut NavFile, by: Vec3) {
    mesh.areas.iter_mut().for_each(|area| shift_area(area, by));
}

pub fn shift_area(area: &mut NavArea, by: Vec3) {
    area.north_west += by;
    area.south_east += by;
    area.north_east_z += by.z;
    area.south_west_z += by.z;
}

/// Halves so many areas, scattered over the mesh, that are at least 50 units long.
pub fn halve_some(mesh: &mut NavFile, count: usize) {
    /// A prime, so that stepping by it visits every area once.
    const STRIDE: usize = 7919;
    let scattered = (0..mesh.areas.len()).map(|i| &mesh.areas[i * STRIDE % mesh.areas.len()]);
    let halve = |area: &NavArea| {
        let size = area.south_east - area.north_west;
        let axis = usize::from(size.y > size.x);
        let at = area.north_west[axis] + size[axis] / 2.0;
        (size[axis] >= 50.0).then_some(MeshEdit::Split { area: AreaId(area.id), axis, at })
    };
    let edits: Vec<MeshEdit> = scattered.filter_map(halve).take(count).collect();
    assert_eq!(edits.len(), count);
    *mesh = edit::apply(mesh, &edits).unwrap();
}

/// Splits up to so many areas, each across its longer side, into pieces that are at least 25 units long.
pub fn split_some(mesh: &mut NavFile, count: usize, dice: &mut Dice) {
    let size = |area: &NavArea| area.south_east - area.north_west;
    let mut long: Vec<&NavArea> =
        mesh.areas.iter().filter(|a| size(a).truncate().max_element() >= 50.0).collect();
    let count = count.min(long.len());
    let split = |_| {
        let area = long.swap_remove(dice.below(long.len()));
        let axis = usize::from(size(area).y > size(area).x);
        let at = dice.between(area.north_west[axis] + 25.0, area.south_east[axis] - 25.0);
        MeshEdit::Split { area: AreaId(area.id), axis, at }
    };
    *mesh = edit::apply(mesh, &(0..count).map(split).collect::<Vec<_>>()).unwrap();
}

/// As the game's editor does when an area is split or deleted.
pub fn erase_visibility(mesh: &mut NavFile) {
    mesh.areas.iter_mut().for_each(|area| (area.visible, area.inherits_from) = Default::default());
}
