//! Scenes of rooms, doorways and clutter, drawn from a seed.

use linkwalk::unstable::Vec3;
use linkwalk::unstable::formats::nav::{NavArea, NavFile};

use crate::edits::CROUCH;
use crate::forge::{Block, Dice};

const SIDES: [&str; 4] = ["north", "east", "south", "west"];
const WALL: f32 = 32.0;
const HEIGHT: f32 = 200.0;

pub struct Town {
    pub mesh: NavFile,
    boxes: Vec<Block>,
    landmarks: String,
}

impl Town {
    /// Every room has a doorway to the east or the south, and some have both. A doorway may be a low
    /// duct, and a room may hold a crate that the mesh knows nothing of.
    pub fn new(dice: &mut Dice) -> Self {
        let (columns, rows) = (2 + dice.below(3), 2 + dice.below(2));
        let pitch = dice.between(260.0, 480.0).round();
        let room = |column: usize, row: usize| {
            let min = Vec3::new(column as f32, row as f32, 0.0) * pitch;
            [min, min + Vec3::new(pitch - WALL, pitch - WALL, 0.0)]
        };
        let far = room(columns - 1, rows - 1)[1] + WALL;
        let floor = [[-WALL, -WALL, -16.0], [far.x, far.y, 0.0]];
        let mut town =
            Self { mesh: NavFile::default(), boxes: vec![floor], landmarks: String::new() };
        let cells = || (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row)));
        cells().for_each(|(column, row)| _ = town.add_area(room(column, row), 0));
        for (index, (column, row)) in cells().enumerate() {
            let [min, max] = room(column, row);
            let has_next = [column + 1 < columns, row + 1 < rows];
            let sure = if has_next == [true; 2] { dice.below(2) } else { usize::from(has_next[1]) };
            for axis in (0..2).filter(|&axis| has_next[axis]) {
                let is_open = axis == sure || dice.below(2) == 0;
                let rooms = [index, index + [1, columns][axis]].map(|index| index as u32 + 1);
                town.add_wall([min, max], axis, is_open.then_some(rooms), dice);
            }
            if dice.below(3) == 0 {
                let at = min + Vec3::new(dice.between(30.0, 50.0), dice.between(30.0, 180.0), 0.0);
                town.boxes.push([at.into(), (at + Vec3::new(24.0, 24.0, 90.0)).into()]);
            }
        }
        let mut spot = |column, row| {
            let [min, max] = room(column, row);
            let at = min.midpoint(max)
                + Vec3::new(dice.between(0.0, 40.0), dice.between(-40.0, 40.0), 0.0);
            format!("at = [{:.0}, {:.0}, 0]", at.x, at.y)
        };
        let (first, second) = (spot(0, 0), spot(columns - 1, rows - 1));
        town.landmarks = format!(
            "spawns = [{{ {first}, class = 'info_player_attacker' }}, \
             {{ {second}, class = 'info_player_defender' }}]\nobjectives = [{{ {} }}]\n",
            spot(columns - 1, 0)
        );
        town
    }

    fn add_area(&mut self, [north_west, south_east]: [Vec3; 2], attributes: u32) -> u32 {
        let id = self.mesh.areas.len() as u32 + 1;
        self.mesh.areas.push(NavArea {
            id,
            attributes,
            north_west,
            south_east,
            ..Default::default()
        });
        id
    }

    /// The wall beyond a room along an axis, with a doorway if it joins two rooms.
    fn add_wall(
        &mut self,
        [min, max]: [Vec3; 2],
        axis: usize,
        joins: Option<[u32; 2]>,
        dice: &mut Dice,
    ) {
        let stretch = |from: f32, to: f32, bottom: f32, top: f32| {
            let mut ends = [Vec3::Z * bottom, Vec3::Z * top];
            (ends[0][axis], ends[1][axis]) = (max[axis], max[axis] + WALL);
            (ends[0][1 - axis], ends[1][1 - axis]) = (from, to);
            ends
        };
        let (from, to) = (min[1 - axis] - WALL, max[1 - axis] + WALL);
        let Some(rooms) = joins else {
            return self.boxes.push(stretch(from, to, 0.0, HEIGHT).map(Into::into));
        };
        let width = dice.between(48.0, 96.0).round();
        let start = dice.between(min[1 - axis], max[1 - axis] - width).round();
        let is_duct = dice.below(5) == 0;
        let lintel = stretch(start, start + width, if is_duct { 62.0 } else { 120.0 }, HEIGHT);
        let parts =
            [stretch(from, start, 0.0, HEIGHT), stretch(start + width, to, 0.0, HEIGHT), lintel];
        self.boxes.extend(parts.map(|part| part.map(Into::into)));
        let door = self
            .add_area(stretch(start, start + width, 0.0, 0.0), if is_duct { CROUCH } else { 0 });
        let onward = 1 + axis;
        for (from, to) in [(rooms[0], door), (door, rooms[1])] {
            self.mesh.areas[from as usize - 1].links[onward].push(to);
            self.mesh.areas[to as usize - 1].links[(onward + 2) % 4].push(from);
        }
    }

    /// The scene with some mesh in it, and some more walls.
    pub fn text(&self, mesh: &NavFile, walls: &[Block]) -> String {
        let mut text = self.landmarks.clone() + "boxes = [\n";
        for [min, max] in self.boxes.iter().chain(walls) {
            text += &format!("{{ min = {min:?}, max = {max:?} }},\n");
        }
        let (mut areas, mut links) = (String::new(), String::new());
        for area in &mesh.areas {
            let (id, nw, se) = (area.id, area.north_west, area.south_east);
            let z = [nw.z, area.north_east_z, se.z, area.south_west_z];
            let flags = if area.attributes & CROUCH == 0 { "" } else { ", flags = ['crouch']" };
            let (min, max) = ([nw.x, nw.y], [se.x, se.y]);
            areas += &format!("{{ id = {id}, min = {min:?}, max = {max:?}, z = {z:?}{flags} }},\n");
            for (side, others) in SIDES.iter().zip(&area.links) {
                links.extend(others.iter().map(|to| format!("'{id}>{to} {side}',\n")));
            }
        }
        format!("{text}]\nareas = [\n{areas}]\nlinks = [\n{links}]\n")
    }
}
