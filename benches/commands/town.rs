//! A scene of any size: a square of rooms, with the same share of bad doorways however many they are.

use std::fmt::Write;

// Sizes, in units.
const ROOM: i32 = 256;
const WALL: i32 = 32;
const PITCH: i32 = ROOM + WALL;
const HEIGHT: i32 = 200;
const DOOR_HEIGHT: i32 = 120;
const FENCE_HEIGHT: i32 = 30;
/// Thin enough that the game does not block the doorway's area.
const SCREEN: i32 = 4;
/// A doorway leads from the first half of one room's side to the same half of the next room's.
const DOOR_START: i32 = 24;
const DOOR_END: i32 = 104;
/// Each room has four areas, and then one for each of its two doorways.
const IDS_A_ROOM: i32 = 6;

#[derive(Clone, Copy, PartialEq)]
enum Doorway {
    Open,
    /// The mesh knows nothing of a fence across it, which is too high to step over.
    Fenced,
    /// Nor of a screen that shuts half of it.
    HalfShut,
    /// Nor of one that shuts it all.
    Shut,
    /// It is open, and the mesh has no link there.
    Unlinked,
}

impl Doorway {
    /// Four in 23 are bad. A prime keeps them from lining up.
    fn numbered(number: i32) -> Self {
        match number % 23 {
            0 => Self::Fenced,
            5 => Self::HalfShut,
            11 => Self::Shut,
            17 => Self::Unlinked,
            _ => Self::Open,
        }
    }
}

#[derive(Default)]
struct Town {
    boxes: String,
    areas: String,
    links: String,
}

/// The text of a scene with so many rooms along each side.
pub fn scene(side: i32) -> String {
    let (mut town, far) = (Town::default(), side * PITCH - WALL);
    town.add_box([[-WALL, -WALL], [far + WALL, far + WALL]], -16, 0);
    for room in 0..side * side {
        let (cell, first) = ([room % side, room / side], room * IDS_A_ROOM + 1);
        let [x, y] = cell.map(|count| count * PITCH);
        for quarter in 0..4 {
            let min = [x + quarter % 2 * ROOM / 2, y + quarter / 2 * ROOM / 2];
            town.add_area(first + quarter, [min, min.map(|at| at + ROOM / 2)]);
        }
        for (from, to) in [(0, 1), (2, 3), (0, 2), (1, 3)] {
            town.add_link(first + from, first + to);
        }
        for (axis, stride) in [(0, 1), (1, side)].into_iter().filter(|way| cell[way.0] + 1 < side) {
            let ids = [1 + axis as i32, 4 + axis as i32, stride * IDS_A_ROOM].map(|id| first + id);
            town.add_wall([x, y], axis, Doorway::numbered(2 * room + axis as i32), ids);
        }
    }
    let (near, far, middle) = (ROOM / 4, far - ROOM / 4, side / 2 * PITCH + ROOM / 4);
    let Town { boxes, areas, links } = town;
    format!(
        "boxes = [\n{boxes}]\nareas = [\n{areas}]\nlinks = [\n{links}]\n\
         objectives = [{{ at = [{middle}, {middle}, 0] }}]\n\
         spawns = [{{ at = [{near}, {near}, 0], class = 'info_player_attacker' }}, \
         {{ at = [{far}, {far}, 0], class = 'info_player_defender' }}]\n"
    )
}

impl Town {
    /// The wall beyond a room on one axis. `ids` are of the areas before, in and after its doorway.
    fn add_wall(&mut self, corner: [i32; 2], axis: usize, doorway: Doorway, ids: [i32; 3]) {
        let stretch = |from: i32, to: i32, depth: i32| {
            [(ROOM, from), (ROOM + depth, to)].map(|(onward, along)| {
                let mut point = corner.map(|at| at + along);
                point[axis] = corner[axis] + onward;
                point
            })
        };
        let screen = |end: i32| stretch(DOOR_START, end, SCREEN);
        self.add_box(stretch(-WALL, DOOR_START, WALL), 0, HEIGHT);
        self.add_box(stretch(DOOR_START, DOOR_END, WALL), DOOR_HEIGHT, HEIGHT);
        self.add_box(stretch(DOOR_END, ROOM, WALL), 0, HEIGHT);
        match doorway {
            Doorway::Fenced => self.add_box(screen(DOOR_END), 0, FENCE_HEIGHT),
            Doorway::HalfShut => self.add_box(screen(DOOR_START.midpoint(DOOR_END)), 0, HEIGHT),
            Doorway::Shut => self.add_box(screen(DOOR_END), 0, HEIGHT),
            Doorway::Open | Doorway::Unlinked => {}
        }
        self.add_area(ids[1], stretch(DOOR_START, DOOR_END, WALL));
        self.add_link(ids[0], ids[1]);
        if doorway != Doorway::Unlinked {
            self.add_link(ids[1], ids[2]);
        }
    }

    fn add_box(&mut self, [[west, north], [east, south]]: [[i32; 2]; 2], bottom: i32, top: i32) {
        let (min, max) = ([west, north, bottom], [east, south, top]);
        writeln!(self.boxes, "{{ min = {min:?}, max = {max:?} }},").unwrap();
    }

    fn add_area(&mut self, id: i32, [min, max]: [[i32; 2]; 2]) {
        writeln!(self.areas, "{{ id = {id}, min = {min:?}, max = {max:?} }},").unwrap();
    }

    fn add_link(&mut self, from: i32, to: i32) {
        writeln!(self.links, "'{from}<>{to}',").unwrap();
    }
}
