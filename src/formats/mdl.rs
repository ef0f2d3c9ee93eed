//! The header of a model (.mdl). Its meshes and animations do not bear on collision.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};

use super::bytes::{Cursor, slice, until_nul};
use super::keyvalues::{self, Block};
use super::text;
use crate::geometry::Bounds;

const VERSIONS: RangeInclusive<u32> = 44..=49;
/// As far as the last field that is read.
const HEADER_BYTES: usize = 336;

pub struct Mdl {
    /// The box round both what is seen and what collides.
    pub hull: Bounds,
    pub contents: u32,
    /// A model that is meant to be a physics prop has a block `prop_data` among these.
    pub keys: Block,
}

pub fn read(bytes: &[u8]) -> Result<Mdl> {
    ensure!(bytes.starts_with(b"IDST"), "not a Source model: it lacks the mark IDST");
    let header = Cursor::new(bytes).record(HEADER_BYTES)?;
    let version = header.u32(4);
    ensure!(
        VERSIONS.contains(&version),
        "the model is of version {version}; only {} to {} can be read",
        VERSIONS.start(),
        VERSIONS.end()
    );
    let keys = match header.index(316) {
        0 => &[],
        length => slice(bytes, header.index(312), length).context("its keys lie outside it")?,
    };
    // Like the game, ignore keys that cannot be parsed.
    let keys = keyvalues::parse(&text::decode(until_nul(keys))).unwrap_or_default();
    Ok(Mdl {
        hull: Bounds::between(header.point(104)?, header.point(116)?),
        contents: header.u32(332),
        keys,
    })
}
