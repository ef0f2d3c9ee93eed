//! What a file of a repository is to a walk, by its name.

use std::path::{Path, PathBuf};

use crate::load;

const MESH_ENDINGS: [&str; 2] = [".nav", ".nav.bz2"];
const WORLD_ENDINGS: [&str; 3] = [".bsp", ".bsp.bz2", ".scene.toml"];
const MODEL_ENDINGS: [&str; 3] = [".mdl", ".phy", ".vpk"];
/// It says where models and meshes are.
const GAME_INFO: &str = "gameinfo.txt";
/// These say where models are, and which of them break.
const GAME_FILES: [&str; 2] = [GAME_INFO, "propdata.txt"];

fn lower_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The name, in lower case, of the map that a .bsp, a .nav or a scene belongs to.
pub fn map_of(path: &Path) -> Option<String> {
    let name = lower_name(path);
    let stem = MESH_ENDINGS.iter().chain(&WORLD_ENDINGS).find_map(|end| name.strip_suffix(end));
    stem.filter(|_| !name.starts_with('.')).map(str::to_owned)
}

pub fn is_mesh(path: &Path) -> bool {
    MESH_ENDINGS.iter().any(|ending| lower_name(path).ends_with(ending))
}

pub fn is_model(path: &Path) -> bool {
    let name = lower_name(path);
    MODEL_ENDINGS.iter().any(|ending| name.ends_with(ending)) || GAME_FILES.contains(&&*name)
}

pub fn is_game_info(path: &Path) -> bool {
    lower_name(path) == GAME_INFO
}

/// The path from the system's root, with no link among its folders. It need not exist.
pub fn settled(path: &Path) -> PathBuf {
    let path = load::local_path(path);
    let whole = std::path::absolute(Path::new(".").join(&path)).unwrap_or(path);
    let settled_from = |folder: &Path| {
        let (real, rest) = (folder.canonicalize().ok()?, whole.strip_prefix(folder).ok()?);
        Some(real.components().chain(rest.components()).collect())
    };
    whole
        .ancestors()
        .filter(|folder| folder.is_dir())
        .find_map(settled_from)
        .unwrap_or(whole.clone())
}
