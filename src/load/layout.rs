//! Where NT;RE keeps maps and meshes, and which meshes it would read.

use std::path::{Path, PathBuf};

use super::game::{is_ntre, mod_folder_above};
use super::{MeshOrigin, names, paths};
use crate::formats::text;

pub(super) const MAP_FOLDER: &str = "maps";
/// The folder, beside the maps, in which NT;RE keeps their meshes.
pub(super) const MESH_FOLDER: &str = "nav";
/// The folder in a mod that holds what came from servers.
pub(super) const DOWNLOAD_FOLDER: &str = "download";
/// NT;RE's mod folder.
const NEO: &str = "neo";
/// Where the mod lies in the game's source repository, and in its asset repository.
const CHECKOUTS: [&str; 2] = ["game/neo", NEO];

/// The mod's folder, if this is the root of one of the game's repositories.
pub(super) fn mod_in_checkout(root: &Path) -> Option<PathBuf> {
    CHECKOUTS.iter().find_map(|inner| paths::existing(&root.join(inner)).filter(|p| p.is_dir()))
}

/// The folder that holds this one, if this one is named `maps`.
pub(super) fn home_of_maps(maps: &Path) -> Option<PathBuf> {
    parent_if_named(&paths::absolute(maps)?, MAP_FOLDER)
}

/// The mod whose `download/maps` this folder is.
pub(super) fn mod_of_downloads(maps: &Path) -> Option<PathBuf> {
    parent_if_named(&home_of_maps(maps)?, DOWNLOAD_FOLDER)
}

fn parent_if_named(folder: &Path, name: &str) -> Option<PathBuf> {
    folder.parent().filter(|_| paths::is_named(folder, name)).map(Path::to_owned)
}

/// NT;RE's mod folder, if a folder of maps is in it. The asset repository has no gameinfo.txt.
fn ntre_above(maps: &Path) -> Option<PathBuf> {
    let home = mod_folder_above(maps).or_else(|| mod_of_downloads(maps));
    home.or_else(|| home_of_maps(maps)).filter(|home| paths::is_named(home, NEO) || is_ntre(home))
}

/// The names under which NT;RE seeks a map's mesh in its pakfile, and then other games' name for it.
pub(super) fn packed_mesh_names(map: &str) -> [String; 3] {
    let map = text::game_name(map);
    [format!("maps/nav/{map}.nav"), "maps/embed.nav".into(), format!("maps/{map}.nav")]
}

/// A warning, if a map lies in NT;RE and the game would not read its mesh.
pub(super) fn unread_mesh(bsp: &Path, map: &str, mesh: &MeshOrigin) -> Option<String> {
    let home = ntre_above(bsp.parent()?)?;
    let [usual, _, foreign] = packed_mesh_names(map);
    let found = match mesh {
        MeshOrigin::Packed(name) if *name == foreign => {
            format!("the packed {name}")
        }
        MeshOrigin::Loose(path) => {
            let whole = paths::absolute(path)?;
            let within = whole.strip_prefix(&home).unwrap_or(&whole);
            let within = within.to_string_lossy().replace('\\', "/");
            if names::key(&within) == usual {
                return None;
            }
            within
        }
        MeshOrigin::Packed(_) | MeshOrigin::Scene => return None,
    };
    Some(format!(
        "NT;RE would not read its mesh, {found}; save it as maps/nav/{map}.nav in the mod"
    ))
}
