//! A mod's gameinfo.txt, and the folders and archives that its search paths stand for.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::mount::{self, Mount};
use super::steam::Libraries;
use crate::formats::keyvalues;
use crate::load::files::{self, about};
use crate::load::paths::{self, Listing};

const FILE_NAME: &str = "gameinfo.txt";
/// Source SDK Base 2013 Multiplayer, on which NT;RE runs.
const USUAL_ENGINE_APP: u32 = 243_750;
/// How many folders are tried, from a map's own upward. `neo/custom/NAME/maps` needs four.
const FOLDERS_TRIED: usize = 5;

pub(super) fn file_in(folder: &Path) -> Option<PathBuf> {
    paths::existing(&folder.join(FILE_NAME)).filter(|path| path.is_file())
}

pub(super) fn is_one(path: &Path) -> bool {
    paths::is_named(path, FILE_NAME)
}

pub fn is_mod_folder(folder: &Path) -> bool {
    file_in(folder).is_some()
}

/// Whether a mod's gameinfo.txt gives it NT;RE's name, or mounts the original NEOTOKYO.
pub fn is_ntre(folder: &Path) -> bool {
    let keys =
        file_in(folder).and_then(|info| keyvalues::parse(&files::read_text(&info).ok()?).ok());
    let keys = keys.unwrap_or_default();
    let blocks = ["gameinfo", "searchpaths"].into_iter().filter_map(|name| keys.find(name));
    let mut values = blocks.flat_map(|block| block.texts()).map(|(_, value)| value.to_lowercase());
    values.any(|value| value.contains("neotokyo") || value.contains("nt;re"))
}

/// The nearest folder at or above this one that has a gameinfo.txt.
pub fn mod_folder_above(folder: &Path) -> Option<PathBuf> {
    let folder = paths::absolute(folder)?;
    let mut nearest = folder.ancestors().take(FOLDERS_TRIED);
    nearest.find(|above| is_mod_folder(above)).map(Path::to_owned)
}

/// Where the game looks for models, in order.
pub(super) fn mounts(gameinfo: &Path) -> Result<Vec<Mount>> {
    let text = files::read_text(gameinfo)?;
    let keys = about(gameinfo, || keyvalues::parse(&text))?;
    let search_paths = about(gameinfo, || keys.find("searchpaths").context("no SearchPaths"))?;
    let home = gameinfo.parent().and_then(paths::absolute).unwrap_or_default();
    let engine_app = keys.find("filesystem").and_then(|system| system.text("steamappid"));
    let engine_app = engine_app.and_then(|app| app.parse().ok()).unwrap_or(USUAL_ENGINE_APP);
    let steam = LazyCell::new(|| Libraries::around(&home));
    let mut mounts = Vec::new();
    for (roles, written) in search_paths.texts() {
        if !roles.split('+').any(|role| role.trim() == "game") {
            continue;
        }
        let (root, rest) = split(written);
        let roots: Vec<PathBuf> = match root {
            Root::Mod => vec![home.clone()],
            Root::App(app) => steam.app_folder(app).into_iter().collect(),
            Root::Absolute => vec![PathBuf::new()],
            // A dedicated server keeps the mod inside the engine's folder; Steam keeps them apart.
            Root::Engine => home
                .parent()
                .map(Path::to_owned)
                .into_iter()
                .chain(steam.app_folder(engine_app))
                .collect(),
        };
        let found: Vec<Mount> =
            roots.iter().filter_map(|root| expand(root, &rest)).flatten().collect();
        if found.is_empty() && !rest.ends_with('*') {
            mounts.push(Mount::Absent(written.to_owned()));
        }
        mounts.extend(found);
    }
    Ok(mounts)
}

/// What a search path starts from.
#[derive(Debug, PartialEq)]
enum Root {
    Mod,
    App(u32),
    Engine,
    Absolute,
}

/// A search path as its root and the rest, with forward slashes.
fn split(written: &str) -> (Root, String) {
    let written = written.trim().replace('\\', "/");
    let Some((token, rest)) = written.strip_prefix('|').and_then(|rest| rest.split_once('|'))
    else {
        let is_absolute = written.starts_with('/') || written.get(1..2) == Some(":");
        return (if is_absolute { Root::Absolute } else { Root::Engine }, written);
    };
    let token = token.to_lowercase();
    let root = match token.strip_prefix("appid_").map(str::parse) {
        Some(Ok(app)) => Root::App(app),
        _ if token == "gameinfo_path" => Root::Mod,
        _ => Root::Engine,
    };
    (root, rest.trim_start_matches('/').to_owned())
}

/// What a search path mounts under one root. Nothing if it is not there.
fn expand(root: &Path, rest: &str) -> Option<Vec<Mount>> {
    let find =
        |rest: &str| paths::existing(&root.join(rest)).and_then(|path| paths::absolute(&path));
    if let Some(folder) = rest.strip_suffix('*') {
        let listing = Listing::read(&find(folder)?).ok()?;
        let mount = |path: &PathBuf| match path.is_dir() {
            true => Some(Mount::folder(path.clone())),
            false => mount::is_archive(path).then(|| Mount::archive(path.clone())),
        };
        Some(listing.paths().filter_map(mount).collect())
    } else if paths::stem(Path::new(rest), ".vpk").is_some() {
        let directory = format!("{}_dir.vpk", rest.rsplit_once('.')?.0);
        Some(vec![Mount::archive(find(&directory).or_else(|| find(rest))?)])
    } else {
        Some(vec![Mount::folder(find(rest)?)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_path_is_split_from_its_root_in_any_case_and_with_either_slash() {
        for (written, root, rest) in [
            ("|GameInfo_Path|.", Root::Mod, "."),
            (r"|gameinfo_path|\custom\*", Root::Mod, "custom/*"),
            ("|AppID_244630|NeotokyoSource", Root::App(244_630), "NeotokyoSource"),
            ("|all_source_engine_paths|hl2/hl2_misc.vpk", Root::Engine, "hl2/hl2_misc.vpk"),
            (r"..\NEOTOKYO", Root::Engine, "../NEOTOKYO"),
            (r"D:\Games\neo", Root::Absolute, "D:/Games/neo"),
        ] {
            assert_eq!(split(written), (root, rest.to_owned()));
        }
    }
}
