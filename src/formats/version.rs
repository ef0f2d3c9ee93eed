//! The one check of a stored file's `format` number.

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::settings;

/// Refuses a format after `newest`, which is the latest that the caller knows.
pub fn check(format: u32, newest: u32) -> Result<()> {
    ensure!(format <= newest, "format {format} is newer than this linkwalk reads ({newest})");
    Ok(())
}

/// The same for TOML, where the number may be left out. Call it before reading the rest, since a
/// newer format's keys would be refused as unknown.
pub fn check_toml(text: &str, newest: u32) -> Result<()> {
    #[derive(Deserialize)]
    struct Stamp {
        format: Option<u32>,
    }
    settings::parse::<Stamp>(text)?.format.map_or(Ok(()), |format| check(format, newest))
}
