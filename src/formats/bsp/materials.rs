//! The names of brushes' materials. They only label results, so one that is missing is no error.

use std::collections::HashMap;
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
    by_info: HashMap<u16, Rc<str>>,
}

impl Materials {
    pub fn read(lumps: &mut Lumps<impl Read + Seek>) -> Result<Self> {
        Ok(Self {
            info: lumps.read(Kind::TEXTURE_INFO)?,
            textures: lumps.read(Kind::TEXTURES)?,
            offsets: lumps.read(Kind::NAME_OFFSETS)?,
            text: lumps.read(Kind::NAME_TEXT)?,
            by_info: HashMap::new(),
        })
    }

    /// Of the materials on a brush's sides, the first that a mapper would know it by.
    pub fn most_telling(&mut self, sides: impl Iterator<Item = u16>) -> Rc<str> {
        let mut fallback = None;
        for info in sides {
            if !self.by_info.contains_key(&info) {
                self.by_info.insert(info, self.name(info).unwrap_or_default().into());
            }
            let name = Rc::clone(&self.by_info[&info]);
            match &*name {
                "" => {}
                NODRAW => fallback = Some(name),
                _ => return name,
            }
        }
        fallback.unwrap_or_default()
    }

    fn name(&self, info: u16) -> Option<String> {
        let texture = self.textures.get(self.info.get(info.into()).ok()?.index(68)).ok()?;
        let start = self.offsets.get(texture.index(12)).ok()?.index(0);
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
