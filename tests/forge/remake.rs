//! A compiled map and its mesh at another size and turn. It needs the crate's own reader of meshes,
//! so a test program includes it beside `forge` and not through it.

use std::fs;
use std::path::Path;

use linkwalk::unstable::Vec3;
use linkwalk::unstable::formats::{keyvalues, nav};

use crate::forge::{floats, ints, lump_at, lump_entry, put};

/// A stretch along each axis, and then some quarter turns to the left about z.
#[derive(Clone, Copy, Debug)]
pub struct Remake {
    pub stretch: [f32; 3],
    pub quarter_turns: usize,
}

impl Remake {
    /// Writes a .bsp, which must not be compressed, and the .nav beside it into a folder. Brushes
    /// and entities are remade; static props and displacements are not. Ids stay as they were.
    pub fn put(self, bsp: &Path, folder: &Path) {
        let map = self.bsp(fs::read(bsp).unwrap());
        let mut mesh = nav::read(&fs::read(bsp.with_extension("nav")).unwrap()).unwrap();
        mesh.bsp_size = map.len() as u32;
        self.mesh(&mut mesh);
        let path = folder.join(bsp.file_name().unwrap());
        put(path.with_extension("nav"), nav::write(&mesh));
        put(path, map);
    }

    pub fn point(self, point: Vec3) -> Vec3 {
        self.turn(point * Vec3::from(self.stretch))
    }

    fn turn(self, vector: Vec3) -> Vec3 {
        (0..self.quarter_turns).fold(vector, |v, _| Vec3::new(0.0 - v.y, v.x, v.z))
    }

    fn bsp(self, mut bytes: Vec<u8>) -> Vec<u8> {
        let [entities, planes, models] = [0, 1, 14].map(|number| lump_at(&bytes, number));
        for plane in bytes[planes].chunks_exact_mut(20) {
            change_floats(plane, |[x, y, z, distance]| {
                let normal = self.turn(Vec3::new(x, y, z) / Vec3::from(self.stretch));
                (normal / normal.length()).extend(distance / normal.length()).into()
            });
        }
        for model in bytes[models].chunks_exact_mut(48) {
            change_floats::<6>(model, |ends| {
                let [a, b] = [0, 3].map(|at| self.point(Vec3::from_slice(&ends[at..])));
                std::array::from_fn(|i| if i < 3 { a.min(b)[i] } else { a.max(b)[i - 3] })
            });
        }
        let text = self.entities(String::from_utf8_lossy(&bytes[entities]).trim_end_matches('\0'));
        let entry = ints(&[bytes.len() as i32, text.len() as i32]);
        bytes[lump_entry(0)..][..entry.len()].copy_from_slice(&entry);
        [bytes, text.into_bytes()].concat()
    }

    fn entities(self, text: &str) -> String {
        let mut remade = String::new();
        for (_, keys) in keyvalues::parse(text).unwrap().blocks() {
            let is_prop = keys.text("model").is_some_and(|model| model.ends_with(".mdl"));
            remade += "{\n";
            for (key, value) in keys.texts() {
                let vector =
                    || Vec3::from_slice(&Vec::from_iter(value.split(' ').flat_map(str::parse)));
                let written = |v: Vec3| format!("{} {} {}", v.x, v.y, v.z);
                let turned = || written(vector() + Vec3::Y * 90.0 * self.quarter_turns as f32);
                let value = match key {
                    "origin" => written(self.point(vector())),
                    "movedir" | "pushdir" => turned(),
                    "angles" if is_prop => turned(),
                    _ => value.to_owned(),
                };
                remade += &format!("\"{key}\" \"{value}\"\n");
            }
            if is_prop {
                remade +=
                    &format!("\"modelscale\" \"{}\"\n", Vec3::from(self.stretch).max_element());
            }
            remade += "}\n";
        }
        remade + "\0"
    }

    /// A quarter turn takes north to east, and each corner to the next in that direction.
    fn mesh(self, mesh: &mut nav::NavFile) {
        let turns = self.quarter_turns % 4;
        for area in &mut mesh.areas {
            let (nw, se) = (area.north_west, area.south_east);
            let ne = Vec3::new(se.x, nw.y, area.north_east_z);
            let sw = Vec3::new(nw.x, se.y, area.south_west_z);
            let mut corners = [nw, ne, se, sw].map(|corner| self.point(corner));
            corners.rotate_right(turns);
            (area.north_west, area.south_east) = (corners[0], corners[2]);
            (area.north_east_z, area.south_west_z) = (corners[1].z, corners[3].z);
            area.links.rotate_right(turns);
        }
        for ladder in &mut mesh.ladders {
            ladder.width *= self.stretch[ladder.direction as usize % 2];
            ladder.length *= self.stretch[2];
            (ladder.top, ladder.bottom) = (self.point(ladder.top), self.point(ladder.bottom));
            ladder.direction = (ladder.direction + turns as u32) % 4;
        }
    }
}

/// Replaces the numbers that a record starts with.
fn change_floats<const N: usize>(record: &mut [u8], change: impl Fn([f32; N]) -> [f32; N]) {
    let old = std::array::from_fn(|i| f32::from_le_bytes(record[4 * i..][..4].try_into().unwrap()));
    record[..4 * N].copy_from_slice(&floats(&change(old)));
}
