//! Static props: where the game lump places each model.

use std::io::{Read, Seek};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};

use super::lumps::{Kind, Lumps};
use crate::formats::bytes::{Cursor, Record, read_each, until_nul};
use crate::formats::text;
use crate::geometry::Vec3;

/// `sprp`, as a little-endian number.
const ID: &[u8] = b"prps";
const ENTRY_BYTES: usize = 16;
const COMPRESSED: u16 = 0x1;
const NAME_BYTES: usize = 128;
/// The length of a prop in version 4. Later versions add to its end.
const SHORTEST_PROP_BYTES: usize = 56;
const SCALED_VERSION: u16 = 11;
const SCALE_OFFSET: usize = 76;
pub const LARGEST_SCALE: f32 = 1000.0;
const MOST_PROPS: usize = 262_144;

pub struct StaticProp {
    /// In lower case, with forward slashes.
    pub model: Rc<str>,
    pub origin: Vec3,
    /// Pitch, yaw and roll in degrees.
    pub angles: Vec3,
    pub scale: f32,
    /// How it collides, in the numbers of an entity's `solid` key.
    pub solid: u8,
}

pub(super) fn read(lumps: &mut Lumps<impl Read + Seek>) -> Result<Vec<StaticProp>> {
    let directory = lumps.read(Kind::GAME)?;
    if directory.len() == 0 {
        return Ok(Vec::new());
    }
    let mut cursor = Cursor::new(directory.bytes());
    let count = cursor.count()?;
    let entry = cursor.records(count, ENTRY_BYTES)?.find(|entry| entry.0.starts_with(ID));
    let Some(entry) = entry.filter(|entry| entry.u32(12) > 0) else { return Ok(Vec::new()) };
    let offset = entry.u32(8).into();
    let bytes = if entry.u16(4) & COMPRESSED == 0 {
        lumps.bytes_at(offset, entry.index(12))?
    } else {
        lumps.unpacked_at(offset)?
    };
    parse(&bytes, entry.u16(6))
}

fn parse(bytes: &[u8], version: u16) -> Result<Vec<StaticProp>> {
    let mut cursor = Cursor::new(bytes);
    let count = cursor.count()?;
    let name = |name: Record| text::game_name(&text::decode(until_nul(name.0))).into();
    let names: Vec<Rc<str>> = cursor.records(count, NAME_BYTES)?.map(name).collect();
    let leaves = cursor.count()?;
    cursor.skip(leaves, 2)?;
    let count = cursor.count()?;
    ensure!(count <= MOST_PROPS, "it claims {count}; the limit is {MOST_PROPS}");
    // Games disagree on the length of a prop within one version.
    let Some(stride) = cursor.rest().len().checked_div(count) else { return Ok(Vec::new()) };
    ensure!(stride >= SHORTEST_PROP_BYTES, "there is no room for the {count} that it claims");
    let is_scaled = version >= SCALED_VERSION && stride >= SCALE_OFFSET + 4;
    let one = |prop: Record| {
        let scale = if is_scaled { prop.f32(SCALE_OFFSET) } else { 1.0 };
        ensure!(
            (0.0..=LARGEST_SCALE).contains(&scale),
            "its scale is {scale}; the limit is {LARGEST_SCALE}"
        );
        let model = names.get(usize::from(prop.u16(24))).context("it names no model")?;
        Ok(StaticProp {
            model: Rc::clone(model),
            origin: prop.point(0)?,
            angles: prop.point(12)?,
            scale,
            solid: prop.u8(30),
        })
    };
    read_each("prop", cursor.records(count, stride)?, one)
}
