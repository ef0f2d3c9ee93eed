//! The compiled map (.bsp), versions 19 to 21. Only the lumps that bear on collision are read.

mod brushes;
mod displacements;
mod lumps;
mod materials;
mod pak;
mod static_props;

use std::io::{Read, Seek};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};

pub use brushes::{Brush, BrushModel, Side};
pub use displacements::Displacement;
pub use lumps::{START_BYTES, check_start};
pub use pak::Pak;
pub use static_props::{LARGEST_SCALE, StaticProp};

use super::bytes::until_nul;
use super::keyvalues::{self, Block};
use super::text;
use lumps::{Kind, Lumps};

const MOST_ENTITIES: usize = 65_536;

pub struct Bsp {
    /// The file's length in bytes.
    pub size: u64,
    /// One block for each entity.
    pub entities: Block,
    pub brushes: Vec<Brush>,
    /// In lower case. [`Side::material`] is an index into these.
    pub materials: Vec<Rc<str>>,
    /// The first is the world.
    pub models: Vec<BrushModel>,
    pub displacements: Vec<Displacement>,
    pub static_props: Vec<StaticProp>,
    /// SHA-256 of the file's length, its header and the lumps that were read.
    pub digest: [u8; 32],
}

/// Reads all but the pakfile, for which there is [`Pak`].
pub fn read(file: &mut (impl Read + Seek)) -> Result<Bsp> {
    let mut lumps = Lumps::open(file)?;
    let entities = text::decode(until_nul(lumps.read(Kind::ENTITIES)?.bytes()));
    let entities = keyvalues::parse(&entities).context("the entities")?;
    let count = entities.blocks().count();
    ensure!(count <= MOST_ENTITIES, "it has {count} entities; the limit is {MOST_ENTITIES}");
    let (brushes, materials) = brushes::read(&mut lumps)?;
    let models = brushes::read_models(&mut lumps, brushes.len())?;
    let displacements = displacements::read(&mut lumps)?;
    let static_props = static_props::read(&mut lumps).context("the static props")?;
    let (size, digest) = (lumps.file_size(), lumps.digest());
    Ok(Bsp { size, entities, brushes, materials, models, displacements, static_props, digest })
}
