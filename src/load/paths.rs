//! Paths as Windows takes them, on any system: either slash, any letter case.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

/// What a folder holds, by lower-case name. Names that differ only in case are in byte order.
#[derive(Default)]
pub(super) struct Listing(BTreeMap<String, Vec<PathBuf>>);

impl Listing {
    pub fn read(folder: &Path) -> io::Result<Self> {
        let mut listing = Self::default();
        let is_here = folder.as_os_str().is_empty();
        for entry in fs::read_dir(if is_here { Path::new(".") } else { folder })? {
            let name = entry?.file_name();
            let spellings = listing.0.entry(name.to_string_lossy().to_lowercase()).or_default();
            spellings.push(folder.join(name));
            spellings.sort();
        }
        Ok(listing)
    }

    /// Every entry that has this name in some letter case.
    pub fn spellings(&self, name: &str) -> &[PathBuf] {
        self.0.get(&name.to_lowercase()).map_or(&[], Vec::as_slice)
    }

    /// The entry of exactly this name, or else the first in another case.
    pub fn find(&self, name: &str) -> Option<&PathBuf> {
        let spellings = self.spellings(name);
        spellings.iter().find(|path| path.ends_with(name)).or(spellings.first())
    }

    /// In alphabetical order.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.values().flatten()
    }
}

/// As [`existing`], but a path that leads nowhere comes back as it is.
pub fn local_path(path: &Path) -> PathBuf {
    existing(path).unwrap_or_else(|| path.to_owned())
}

#[derive(Debug, thiserror::Error)]
pub enum NotFound {
    #[error("no such file or folder")]
    Path,
    #[error("no such file or folder; this system has no drive letters")]
    Drive,
}

/// As [`existing`], but a path that leads nowhere is an error.
pub(super) fn required(path: &Path) -> Result<PathBuf, NotFound> {
    let lacks_drive = || !cfg!(windows) && names_a_drive(path);
    existing(path).ok_or_else(|| if lacks_drive() { NotFound::Drive } else { NotFound::Path })
}

/// The file or folder that Windows would find at `path`, if any.
pub(super) fn existing(path: &Path) -> Option<PathBuf> {
    if path.exists() {
        return Some(path.to_owned());
    }
    // A Windows shell leaves the closing quote on a folder typed as "C:\maps\".
    let slashed = path.to_str()?.trim_end_matches('"').replace('\\', "/");
    let mut found = PathBuf::new();
    for part in Path::new(&slashed).components() {
        found = match part {
            Component::Normal(name) if !found.join(name).exists() => {
                Listing::read(&found).ok()?.find(name.to_str()?)?.clone()
            }
            _ => found.join(part),
        };
    }
    found.exists().then_some(found)
}

/// The path from the root, with no `.` or `..` in it. Links are followed only where `..` needs it.
pub(super) fn absolute(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(Path::new(".").join(path)).ok()?;
    if path.components().any(|part| part == Component::ParentDir) {
        path.canonicalize().ok()
    } else {
        Some(path.components().collect())
    }
}

pub(super) fn is_named(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

fn names_a_drive(path: &Path) -> bool {
    let is_drive =
        |part: &str| matches!(part.as_bytes(), [letter, b':'] if letter.is_ascii_alphabetic());
    path.to_string_lossy().split(['/', '\\']).any(is_drive)
}

/// A file's name less an ending, if it has that ending in any case and something before it.
pub(super) fn stem(path: &Path, ending: &str) -> Option<String> {
    super::names::stem(&path.file_name()?.to_string_lossy(), ending).map(str::to_owned)
}
