//! A folder of copied game files, which can stand in for the game.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::files::{self, about};
use super::game::is_mod_folder;
use super::paths;

pub struct Collection {
    folder: PathBuf,
    /// The hash of each file that has been added, by name.
    added: HashMap<String, String>,
    bytes: u64,
}

impl Collection {
    /// Makes the folder if need be. A mod's own is refused, since copies could replace its models.
    pub fn open(folder: &Path) -> Result<Self> {
        about(folder, || {
            ensure!(!is_mod_folder(folder), "it is a game's own folder; copy into another");
            ensure!(!folder.is_file(), "it is a file, not a folder");
            Ok(fs::create_dir_all(folder)?)
        })?;
        Ok(Self { folder: folder.to_owned(), added: HashMap::new(), bytes: 0 })
    }

    /// `name` is relative, with forward slashes, and does not climb.
    pub fn add(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let (path, hash) = (self.path_of(name), files::hash(bytes));
        if let Some(earlier) = self.added.get(name) {
            ensure!(
                *earlier == hash,
                "{}: two maps need different files of this name; give each game its own folder",
                path.display()
            );
            return Ok(());
        }
        about(&path, || replace(&path, bytes))?;
        self.added.insert(name.to_owned(), hash);
        self.bytes += bytes.len() as u64;
        Ok(())
    }

    /// Keeps the letter case of what is there already, so that an older copy is replaced.
    fn path_of(&self, name: &str) -> PathBuf {
        name.split('/').fold(self.folder.clone(), |path, part| paths::local_path(&path.join(part)))
    }

    pub fn files(&self) -> usize {
        self.added.len()
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }
}

/// Writes a file whole or not at all.
fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = path.parent().context("it has no folder")?;
    fs::create_dir_all(folder)?;
    // A plain temporary file could be read by its owner alone.
    let mut partial = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    partial.write_all(bytes)?;
    Ok(partial.into_temp_path().persist(path).map_err(|failure| failure.error)?)
}
