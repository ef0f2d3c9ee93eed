//! The paths that a command is given, and the maps that it chooses among them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use globset::{GlobBuilder, GlobSetBuilder};

use super::walk_file::{self, WalkFile};
use crate::load::{self, Discovery, MapSource, Need, names};

const BUILT_IN_NAME: &str = "built-in";

/// A command's inputs: at most one walk file, and any maps or folders, which take the place of its maps.
#[derive(Clone)]
pub struct Inputs {
    /// After the walk file or the first input.
    pub name: String,
    /// Empty if there is none.
    pub file: WalkFile,
    /// The maps and folders.
    given: Vec<PathBuf>,
    /// All of them, as the user wrote them.
    pub written: Vec<PathBuf>,
}

impl Inputs {
    pub fn read(inputs: &[PathBuf]) -> Result<Self> {
        let (files, given): (Vec<_>, Vec<_>) =
            inputs.iter().cloned().partition(|path| WalkFile::is_named_by(path));
        let file = match &files[..] {
            [] => WalkFile::default(),
            [path] => WalkFile::read(&load::local_path(path))?,
            [_, second, ..] => {
                bail!("{}: only one walk file can be given at a time", second.display())
            }
        };
        let first = files.first().or(given.first());
        Ok(Self {
            name: first.map_or(BUILT_IN_NAME.to_owned(), |path| name_of(path)),
            file,
            given,
            written: inputs.to_vec(),
        })
    }

    /// With none, the built-in maps are meant.
    pub fn paths(&self) -> &[PathBuf] {
        or(&self.given, &self.file.maps)
    }

    /// The maps that a walk would choose. Any `patterns` take the place of the walk file's.
    pub fn choose(&self, patterns: &[String], need: Need) -> Result<Discovery> {
        let mut found = find_maps(self.paths(), need);
        keep_matching(&mut found.maps, or(patterns, &self.file.only))?;
        Ok(found)
    }
}

/// The first of two lists, unless it is empty.
pub(super) fn or<'a, T>(preferred: &'a [T], otherwise: &'a [T]) -> &'a [T] {
    if preferred.is_empty() { otherwise } else { preferred }
}

/// The maps at some paths or, with no path, the built-in ones.
pub fn find_maps(paths: &[PathBuf], need: Need) -> Discovery {
    if paths.is_empty() {
        return Discovery { maps: load::builtin_maps(), ..Discovery::default() };
    }
    load::discover(paths, need)
}

/// Whether a map's name matches one of some patterns, in any letter case. With none, every name does.
pub fn matcher(patterns: &[String]) -> Result<impl Fn(&str) -> bool + '_> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        let glob = GlobBuilder::new(pattern).case_insensitive(true).build();
        set.add(glob.with_context(|| format!("--map {pattern}"))?);
    }
    let set = set.build()?;
    Ok(move |name: &str| set.is_empty() || set.is_match(name) || patterns.iter().any(|p| p == name))
}

pub(super) fn keep_matching(maps: &mut Vec<MapSource>, patterns: &[String]) -> Result<()> {
    let matches = matcher(patterns)?;
    maps.retain(|map| matches(map.name()));
    Ok(())
}

/// A file's name less its endings, or a folder's name.
fn name_of(path: &Path) -> String {
    let path = load::local_path(path);
    let whole = if path.file_name().is_some() {
        path.clone()
    } else {
        path.canonicalize().unwrap_or_default()
    };
    let file = whole.file_name().unwrap_or_default().to_string_lossy();
    let name = match names::map_file(&whole) {
        _ if path.is_dir() => file.into_owned(),
        Some((_, map)) => map,
        None => names::stem(&file, walk_file::ENDING).unwrap_or(&file).to_owned(),
    };
    if name.trim_matches('.').is_empty() { "maps".to_owned() } else { name }
}
