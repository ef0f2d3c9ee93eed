//! One folder or VPK on a search path. Names ignore case, on any file system.

use std::collections::HashMap;
use std::fmt;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use anyhow::{Context, Result, anyhow, ensure};

use super::lock;
use crate::formats::{check_size, vpk};
use crate::load::files::{self, about};
use crate::load::paths::{self, Listing};

/// The kinds of file that are ever sought: models, their shapes, materials and the table of prop types.
const EXTENSIONS: [&str; 4] = ["mdl", "phy", "vmt", "txt"];

pub(super) enum Mount {
    Folder(Folder),
    Archive(Archive),
    /// A search path that leads nowhere on this machine, as it was written.
    Absent(String),
}

impl Mount {
    pub fn folder(root: PathBuf) -> Self {
        Self::Folder(Folder { root, listings: Mutex::default() })
    }

    /// Its directory is read when a file is first sought in it.
    pub fn archive(path: PathBuf) -> Self {
        Self::Archive(Archive { path, entries: OnceLock::new() })
    }

    pub fn opened_archive(path: PathBuf) -> Result<Self> {
        ensure!(
            is_archive(&path),
            "{}: not a folder, a gameinfo.txt or a VPK (of a VPK in parts, name the _dir.vpk)",
            path.display()
        );
        let archive = Archive { path, entries: OnceLock::new() };
        archive.entries()?;
        Ok(Self::Archive(archive))
    }

    pub fn folder_and_its_archives(root: PathBuf) -> Vec<Self> {
        let listing = Listing::read(&root).unwrap_or_default();
        let archives = listing.paths().filter(|path| is_archive(path)).cloned().map(Self::archive);
        [Self::folder(root)].into_iter().chain(archives).collect()
    }

    /// A file of at most `limit` bytes, if it is here. `name` is in lower case, with forward slashes.
    pub fn read(&self, name: &str, limit: u64) -> Result<Option<Vec<u8>>> {
        match self {
            Self::Folder(folder) => {
                folder.find(name).map(|path| about(&path, || files::read(&path, limit))).transpose()
            }
            Self::Archive(archive) => archive.read(name, limit),
            Self::Absent(_) => Ok(None),
        }
    }

    /// Why it seemed empty, if it was looked in and could not be read.
    pub fn fault(&self) -> Option<&str> {
        let Self::Archive(archive) = self else { return None };
        archive.entries.get()?.as_ref().err().map(String::as_str)
    }
}

impl fmt::Display for Mount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(Folder { root: path, .. }) | Self::Archive(Archive { path, .. }) => {
                path.display().fmt(f)
            }
            Self::Absent(written) => write!(f, "{written} (not found)"),
        }
    }
}

/// Whether a file is named as a VPK, and is not one of the numbered parts of another.
pub(super) fn is_archive(path: &Path) -> bool {
    let Some(stem) = paths::stem(path, ".vpk") else { return false };
    let is_part = stem.rsplit_once('_').is_some_and(|(whole, number)| {
        let directory = path.with_file_name(format!("{whole}_dir.vpk"));
        number.parse::<u16>().is_ok() && paths::existing(&directory).is_some()
    });
    !is_part
}

pub(super) struct Folder {
    root: PathBuf,
    listings: Mutex<HashMap<PathBuf, Listing>>,
}

impl Folder {
    fn find(&self, name: &str) -> Option<PathBuf> {
        // A user may as well name the `models` folder as the one that holds it.
        let within = name.strip_prefix("models/").filter(|_| paths::is_named(&self.root, "models"));
        self.walk(name).or_else(|| self.walk(within?))
    }

    /// Only listed names are followed, so nothing in `name` can lead out of the folder.
    fn walk(&self, name: &str) -> Option<PathBuf> {
        let mut listings = lock(&self.listings);
        let mut reached = vec![self.root.clone()];
        for part in name.split('/') {
            for folder in std::mem::take(&mut reached) {
                let read = |folder: &PathBuf| Listing::read(folder).unwrap_or_default();
                reached.extend_from_slice(
                    listings.entry(folder).or_insert_with_key(read).spellings(part),
                );
            }
        }
        reached.into_iter().find(|path| path.is_file())
    }
}

pub(super) struct Archive {
    path: PathBuf,
    entries: OnceLock<Result<HashMap<String, vpk::Entry>, String>>,
}

impl Archive {
    fn entries(&self) -> Result<&HashMap<String, vpk::Entry>> {
        let read = || vpk::read(BufReader::new(files::open(&self.path)?), &EXTENSIONS);
        let entries =
            self.entries.get_or_init(|| about(&self.path, read).map_err(|e| format!("{e:#}")));
        entries.as_ref().map_err(|fault| anyhow!("{fault}"))
    }

    fn read(&self, name: &str, limit: u64) -> Result<Option<Vec<u8>>> {
        let Some(entry) = self.entries().ok().and_then(|entries| entries.get(name)) else {
            return Ok(None);
        };
        let path = match entry.part {
            Some(part) if entry.length > 0 => about(&self.path, || self.part(part))?,
            _ => self.path.clone(),
        };
        about(&path, || {
            let length = entry.length;
            check_size(length, limit)?;
            let mut file = files::open(&path)?;
            file.seek(SeekFrom::Start(entry.offset))?;
            let mut bytes = entry.preload.clone();
            ensure!(file.take(length).read_to_end(&mut bytes)? as u64 == length, "it is cut short");
            Ok(Some(bytes))
        })
    }

    fn part(&self, number: u16) -> Result<PathBuf> {
        let whole = paths::stem(&self.path, "_dir.vpk");
        let whole = whole.context("it has parts, but its name does not end in _dir.vpk")?;
        Ok(paths::local_path(&self.path.with_file_name(format!("{whole}_{number:03}.vpk"))))
    }
}
