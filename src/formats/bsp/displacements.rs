//! Displacements: terrain, as square grids of vertices.

use std::io::{Read, Seek};
use std::ops::RangeInclusive;

use anyhow::{Result, ensure};

use super::lumps::{Kind, Lump, Lumps};
use crate::formats::bytes::{Record, in_range, read_each};
use crate::geometry::Vec3;

/// A displacement of power p has 2^p cells along each side.
const POWERS: RangeInclusive<u32> = 1..=4;
const MOST_DISPLACEMENTS: usize = 32_768;
/// Without this bit the field is not flags at all.
const FLAGS_PRESENT: u32 = 0x8000_0000;
const NO_HULL_COLLISION: u32 = 0x4;
const NO_RAY_COLLISION: u32 = 0x8;

pub struct Displacement {
    pub contents: u32,
    pub stops_hulls: bool,
    pub stops_rays: bool,
    /// Vertices to a side.
    width: usize,
    vertices: Vec<Vec3>,
}

impl Displacement {
    /// Two to a cell. The front normal of (a, b, c) is (c − a) × (b − a).
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let width = self.width;
        let cells = (0..width * (width - 1)).filter(move |k| k % width != width - 1);
        cells.flat_map(move |k| {
            let [here, right, below, across] =
                [k, k + 1, k + width, k + width + 1].map(|index| self.vertices[index]);
            if k % 2 == 0 {
                [[here, below, across], [here, across, right]]
            } else {
                [[here, below, right], [right, below, across]]
            }
        })
    }
}

pub(super) fn read(lumps: &mut Lumps<impl Read + Seek>) -> Result<Vec<Displacement>> {
    let records = lumps.read(Kind::DISPLACEMENTS)?;
    let count = records.len();
    if count == 0 {
        return Ok(Vec::new());
    }
    ensure!(
        count <= MOST_DISPLACEMENTS,
        "it has {count} displacements; the limit is {MOST_DISPLACEMENTS}"
    );
    let sources = Sources {
        offsets: lumps.read(Kind::DISPLACEMENT_VERTICES)?,
        faces: lumps.read(Kind::FACES)?,
        face_edges: lumps.read(Kind::FACE_EDGES)?,
        edges: lumps.read(Kind::EDGES)?,
        vertices: lumps.read(Kind::VERTICES)?,
    };
    read_each("displacement", records.records(), |record| sources.displacement(record))
}

/// The lumps that a displacement's record points into.
struct Sources {
    offsets: Lump,
    faces: Lump,
    face_edges: Lump,
    edges: Lump,
    vertices: Lump,
}

impl Sources {
    fn displacement(&self, record: Record) -> Result<Displacement> {
        let power = record.u32(20);
        ensure!(POWERS.contains(&power), "its power is {power}; the limit is {}", POWERS.end());
        let cells = 1_usize << power;
        let width = cells + 1;
        let [c0, c1, c2, c3] = self.corners(record.u16(36), record.point(0)?)?;
        let between = |a: Vec3, b: Vec3, step: usize| a + (b - a) * (step as f32 / cells as f32);
        let vertex = |k: usize| {
            let (row, column) = (k / width, k % width);
            let flat = between(between(c0, c1, row), between(c3, c2, row), column);
            let offset = self.offsets.get(record.index(12).saturating_add(k))?;
            in_range(flat + offset.vector(0) * offset.f32(12))
        };
        let flags = Some(record.u32(24)).filter(|flags| flags & FLAGS_PRESENT != 0).unwrap_or(0);
        Ok(Displacement {
            contents: record.u32(32),
            stops_hulls: flags & NO_HULL_COLLISION == 0,
            stops_rays: flags & NO_RAY_COLLISION == 0,
            width,
            vertices: (0..width * width).map(vertex).collect::<Result<_>>()?,
        })
    }

    /// A face's corners in order, from the one nearest to `start`.
    fn corners(&self, face: u16, start: Vec3) -> Result<[Vec3; 4]> {
        let face = self.faces.get(face.into())?;
        ensure!(face.u16(8) == 4, "its face has {} corners, not 4", face.u16(8));
        let mut corners = [Vec3::ZERO; 4];
        for (i, corner) in corners.iter_mut().enumerate() {
            let signed = self.face_edges.get(face.index(4).saturating_add(i))?.i32(0);
            let edge = self.edges.get(signed.unsigned_abs() as usize)?;
            *corner =
                self.vertices.get(edge.u16(if signed < 0 { 2 } else { 0 }).into())?.point(0)?;
        }
        let distance = |i: &usize| corners[*i].distance_squared(start);
        let nearest = (0..4).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
        corners.rotate_left(nearest);
        Ok(corners)
    }
}
