//! A run while it is being written. It lies in a hidden folder beside its destination and takes
//! that place in one step, so an interruption or a full disk leaves the previous run as it was.

use std::collections::BTreeSet;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::manifest::{self, Manifest};

/// Held locked inside a draft for as long as its writer lives.
const LOCK_FILE: &str = ".writing";

pub struct Draft {
    destination: PathBuf,
    /// Holds the lock, the new run, and for a moment the old one.
    work: tempfile::TempDir,
    lock: Option<File>,
    files: BTreeSet<String>,
}

impl Draft {
    /// Refuses a destination that holds anything but a run.
    pub fn begin(destination: &Path) -> Result<Self> {
        let begin = || {
            let destination = resolve(destination)?;
            let (Some(parent), Some(name)) = (destination.parent(), destination.file_name()) else {
                bail!("a run needs a folder of its own");
            };
            let prefix = format!(".{}.draft-", name.to_string_lossy());
            clear_abandoned(parent, &prefix, &destination);
            previous_run(&destination)?;
            let work = tempfile::Builder::new().prefix(&prefix).tempdir_in(parent)?;
            let lock = File::create(work.path().join(LOCK_FILE))?;
            lock.try_lock().ok();
            fs::create_dir(work.path().join("new"))?;
            Ok(Self { destination, work, lock: Some(lock), files: BTreeSet::new() })
        };
        begin().with_context(|| format!("{}: cannot write a run here", destination.display()))
    }

    /// The hidden folder, for removal if the program is interrupted.
    pub fn folder(&self) -> &Path {
        self.work.path()
    }

    /// Adds to the end of a file of the run. `name` is relative, with forward slashes.
    pub fn append(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let shown = || self.destination.join(name).display().to_string();
        ensure!(stays_inside(name), "{}: not a name inside the run", shown());
        let path = self.work.path().join("new").join(name);
        let write = || {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            OpenOptions::new().create(true).append(true).open(&path)?.write_all(bytes)
        };
        write().with_context(shown)?;
        self.files.insert(name.to_owned());
        Ok(())
    }

    /// Writes `run.json` and puts the run in place. Files that the user added to the old one move over.
    pub fn commit(mut self, manifest: &mut Manifest) -> Result<()> {
        manifest.files = self.files.iter().cloned().collect();
        self.append(manifest::FILE, (serde_json::to_string_pretty(manifest)? + "\n").as_bytes())?;
        let (new, old) = (self.work.path().join("new"), self.work.path().join("old"));
        let place = || -> Result<()> {
            match previous_run(&self.destination)? {
                Some(previous) => {
                    let own = previous.files.iter().map(String::as_str).chain([manifest::FILE]);
                    copy_additions(
                        &self.destination,
                        &new,
                        &own.map(Path::new).collect(),
                        Path::new(""),
                    )?;
                    Ok(swap(&new, &self.destination, &old)?)
                }
                None => {
                    fs::remove_dir(&self.destination).ok();
                    Ok(fs::rename(&new, &self.destination)?)
                }
            }
        };
        place()
            .with_context(|| format!("{}: cannot put the run in place", self.destination.display()))
    }
}

impl Drop for Draft {
    /// Windows cannot remove a folder with an open file in it.
    fn drop(&mut self) {
        self.lock = None;
    }
}

/// The absolute path, through any symbolic link, with its parent folder made.
fn resolve(destination: &Path) -> io::Result<PathBuf> {
    if destination.exists() {
        return destination.canonicalize();
    }
    let destination = std::path::absolute(destination)?;
    destination.parent().map_or(Ok(()), fs::create_dir_all)?;
    Ok(destination)
}

pub(super) fn stays_inside(name: &str) -> bool {
    Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
}

/// The run at a destination, or None if there is nothing or an empty folder.
fn previous_run(destination: &Path) -> Result<Option<Manifest>> {
    if !destination.exists() {
        return Ok(None);
    }
    ensure!(destination.is_dir(), "it is a file");
    if fs::read_dir(destination)?.next().is_none() {
        return Ok(None);
    }
    ensure!(destination.join(manifest::FILE).is_file(), "the folder is not empty and is not a run");
    Manifest::read(destination).map(Some)
}

/// Removes the drafts of writers that were killed, first restoring an old run that one had moved aside.
fn clear_abandoned(parent: &Path, prefix: &str, destination: &Path) {
    let entries = fs::read_dir(parent).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix)) {
        let draft = entry.path();
        if File::open(draft.join(LOCK_FILE)).is_ok_and(|lock| lock.try_lock().is_ok()) {
            if !destination.exists() {
                fs::rename(draft.join("old"), destination).ok();
            }
            fs::remove_dir_all(draft).ok();
        }
    }
}

/// Gives the new run each file of the old one that is not that run's `own`.
fn copy_additions(old: &Path, new: &Path, own: &BTreeSet<&Path>, within: &Path) -> Result<()> {
    for entry in fs::read_dir(old.join(within))? {
        let entry = entry?;
        let name = within.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            copy_additions(old, new, own, &name)?;
        } else if !own.contains(name.as_path()) {
            let copy = new.join(&name);
            ensure!(!copy.exists(), "the run would overwrite your file {}", name.display());
            fs::create_dir_all(new.join(within))?;
            fs::hard_link(entry.path(), &copy)
                .or_else(|_| fs::copy(entry.path(), &copy).map(drop))?;
        }
    }
    Ok(())
}

/// Exchanges two folders at once where the system can, and otherwise by way of `aside`.
fn swap(new: &Path, destination: &Path, aside: &Path) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if renameat_with(CWD, new, CWD, destination, RenameFlags::EXCHANGE).is_ok() {
            return Ok(());
        }
    }
    fs::rename(destination, aside)?;
    fs::rename(new, destination).inspect_err(|_| {
        fs::rename(aside, destination).ok();
    })
}
