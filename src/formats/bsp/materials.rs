//! The names of brushes' materials. One that is missing is no error.

use std::io::{Read, Seek};
use std::rc::Rc;

use anyhow::Result;

use super::lumps::{Kind, Lump, Lumps};
use crate::formats::bytes::until_nul;
use crate::formats::text;

const LONGEST_NAME_BYTES: usize = 256;
/// What mappers put on the faces that nobody sees.
const NODRAW: &str = "tools/toolsnodraw";

pub(super) struct Materials {
    info: Lump,
    textures: Lump,
    offsets: Lump,
    text: Lump,
    /// For each texture that has been met, its index in `names`.
    by_texture: Vec<Option<usize>>,
    /// The first is empty, and stands for a material that the map does not name.
    pub names: Vec<Rc<str>>,
}

impl Materials {
    pub fn read(lumps: &mut Lumps<impl Read + Seek>) -> Result<Self> {
        let (info, textures) = (lumps.read(Kind::TEXTURE_INFO)?, lumps.read(Kind::TEXTURES)?);
        Ok(Self {
            by_texture: vec![None; textures.len()],
            info,
            textures,
            offsets: lumps.read(Kind::NAME_OFFSETS)?,
            text: lumps.read(Kind::NAME_TEXT)?,
            names: vec![Rc::default()],
        })
    }

    /// The index in `names` of a side's material.
    pub fn of_side(&mut self, info: u16) -> usize {
        let texture = self.info.find(info.into()).map(|record| record.index(68));
        let Some(texture) = texture.filter(|&texture| texture < self.by_texture.len()) else {
            return 0;
        };
        if let Some(known) = self.by_texture[texture] {
            return known;
        }
        self.names.push(self.name(texture).unwrap_or_default().into());
        *self.by_texture[texture].insert(self.names.len() - 1)
    }

    /// The material that a mapper would know a brush by: of its sides', the first that is drawn.
    pub fn of_brush(&self, materials: impl Iterator<Item = usize> + Clone) -> Rc<str> {
        let mut named = materials.map(|index| &self.names[index]).filter(|name| !name.is_empty());
        let first = named.clone().next();
        named.find(|name| &***name != NODRAW).or(first).cloned().unwrap_or_default()
    }

    fn name(&self, texture: usize) -> Option<String> {
        let texture = self.textures.find(texture)?;
        let start = self.offsets.find(texture.index(12))?.index(0);
        let bytes = self.text.bytes().get(start..)?;
        let bytes = until_nul(&bytes[..bytes.len().min(LONGEST_NAME_BYTES)]);
        let name = text::game_name(&text::decode(bytes));
        Some(without_cubemap(&name).unwrap_or(&name).to_owned())
    }
}

/// The compiler renames a reflective material to `maps/MAP/NAME_X_Y_Z`, after its cubemap.
fn without_cubemap(name: &str) -> Option<&str> {
    let (_map, name) = name.strip_prefix("maps/")?.split_once('/')?;
    (0..3).try_fold(name, |name, _| {
        let (rest, coordinate) = name.rsplit_once('_')?;
        coordinate.parse::<i32>().is_ok().then_some(rest)
    })
}
