//! Where the real maps are, if they are at hand.

use std::path::PathBuf;

pub fn folder() -> Option<PathBuf> {
    let beside = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared");
    let shared = std::env::var_os("LINKWALK_SHARED").map_or(beside.into(), PathBuf::from);
    Some(shared.join("corpus/maps")).filter(|maps| maps.is_dir())
}
