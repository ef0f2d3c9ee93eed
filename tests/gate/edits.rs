//! Edits of a mesh, as the game's editor would make them.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use crate::forge::put;
use linkwalk::unstable::Vec3;
use linkwalk::unstable::formats::nav::{self, NavArea, NavFile};

pub const CROUCH: u32 = 0x1;
pub const BLOCKED: u32 = 0x8000_0000;
pub const EAST: usize = 1;
/// A prime, so that stepping by it visits every area once in a scattered order.
const STRIDE: usize = 7919;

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

/// Gives every area and ladder another id and another place in the file.
pub fn renumber(mesh: &mut NavFile) {
    let count = mesh.areas.len();
    mesh.areas = (0..count).rev().map(|i| mesh.areas[i * STRIDE % count].clone()).collect();
    mesh.ladders.reverse();
    let areas: HashMap<u32, u32> = mesh.areas.iter().map(|area| area.id).zip(1..).collect();
    let ladders: HashMap<u32, u32> = mesh.ladders.iter().map(|l| l.id).zip(1..).collect();
    for area in &mut mesh.areas {
        area.links.iter_mut().flatten().chain([&mut area.id]).for_each(|id| *id = areas[id]);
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
    for area in &mut mesh.areas {
        area.north_west += by;
        area.south_east += by;
        area.north_east_z += by.z;
        area.south_west_z += by.z;
    }
}

/// Splits so many areas, scattered over the mesh, that are at least 50 units long.
pub fn split_some(mesh: &mut NavFile, count: usize) {
    let scattered = (0..mesh.areas.len()).map(|i| &mesh.areas[i * STRIDE % mesh.areas.len()]);
    let long = scattered.filter(|a| (a.south_east - a.north_west).truncate().max_element() >= 50.0);
    let ids: Vec<u32> = long.map(|area| area.id).take(count).collect();
    assert_eq!(ids.len(), count);
    for id in ids {
        split(mesh, id);
    }
}

/// Halves an area across its longer side. The eastern or southern half gets the id that is returned.
pub fn split(mesh: &mut NavFile, id: u32) -> u32 {
    let new_id = mesh.areas.iter().map(|area| area.id).max().unwrap() + 1;
    let mut near = area(mesh, id).clone();
    let size = near.south_east - near.north_west;
    let (axis, onward, back) = if size.x >= size.y { (0, 1, 3) } else { (1, 2, 0) };
    let mut far = NavArea { id: new_id, ..near.clone() };
    let middle = near.north_west[axis].midpoint(near.south_east[axis]);
    (near.south_east[axis], far.north_west[axis]) = (middle, middle);
    let (nw, ne, se, sw) =
        (near.north_west.z, near.north_east_z, far.south_east.z, far.south_west_z);
    if axis == 0 {
        (near.north_east_z, near.south_east.z) = (nw.midpoint(ne), sw.midpoint(se));
        (far.north_west.z, far.south_west_z) = (near.north_east_z, near.south_east.z);
    } else {
        (near.south_west_z, near.south_east.z) = (nw.midpoint(sw), ne.midpoint(se));
        (far.north_west.z, far.north_east_z) = (near.south_west_z, near.south_east.z);
    }
    for other in mesh.areas.iter_mut().filter(|other| other.id != id) {
        let is_by_near = other.north_west[axis] < middle;
        let is_by_far = other.south_east[axis] > middle || !is_by_near;
        for (side, links) in other.links.iter_mut().enumerate().filter(|(_, l)| l.contains(&id)) {
            let (keeps, gains) = if side % 2 == onward % 2 {
                (side == onward, side == back)
            } else {
                (is_by_near, is_by_far)
            };
            links.retain(|&to| to != id || keeps);
            links.extend(gains.then_some(new_id));
        }
        for side in [(onward + 1) % 4, (onward + 3) % 4] {
            near.links[side].retain(|&to| to != other.id || is_by_near);
            far.links[side].retain(|&to| to != other.id || is_by_far);
        }
    }
    (near.links[onward], far.links[back]) = (vec![new_id], vec![id]);
    for ladder in &mut mesh.ladders {
        let is_at_far = ladder.top[axis] > middle;
        let loser = if is_at_far { &mut near } else { &mut far };
        loser.ladders_up.retain(|&listed| listed != ladder.id);
        loser.ladders_down.retain(|&listed| listed != ladder.id);
        ends(ladder)
            .into_iter()
            .filter(|end| **end == id && is_at_far)
            .for_each(|end| *end = new_id);
    }
    *area(mesh, id) = near;
    mesh.areas.push(far);
    new_id
}
