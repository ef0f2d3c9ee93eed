//! A run while it is being written. It lies in a hidden folder and takes its place only when it is
//! whole, so an interruption or a full disk leaves the previous run as it was.

use std::collections::BTreeSet;
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::interrupt::Uninterrupted;
use super::manifest::{self, Manifest};
use super::placing::{self, NEW};

/// Held locked inside a draft for as long as its writer lives.
const LOCK_FILE: &str = ".writing";
/// A draft's folder is named `.RUN.draft-` and then so many random characters.
const DRAFT_MARK: &str = ".draft-";
const RANDOM_CHARACTERS: usize = 6;
/// A file system keeps this folder at its root, so a new volume is empty though it has one.
const LOST_AND_FOUND: &str = "lost+found";

pub struct Draft {
    destination: PathBuf,
    /// Beside the destination or, where that cannot be replaced as a whole, inside it.
    folder: PathBuf,
    lock: Option<File>,
    files: BTreeSet<String>,
}

impl Draft {
    /// Refuses a destination that holds anything but a run, or that another run is being written to.
    pub fn begin(destination: &Path) -> Result<Self> {
        Self::claim(destination)
            .with_context(|| format!("{}: cannot write a run here", destination.display()))
    }

    fn claim(destination: &Path) -> Result<Self> {
        let mut held = Uninterrupted::begin();
        let destination = resolve(destination)?;
        let (Some(parent), Some(name)) = (destination.parent(), destination.file_name()) else {
            bail!("a run needs a folder of its own");
        };
        let name = name.to_string_lossy();
        for (draft, run) in drafts_in(parent) {
            // Another run's draft that is still empty may be about to take its lock.
            if run == name || draft.join(NEW).exists() {
                clear_if_dead(&draft, &parent.join(run));
            }
        }
        drafts_in(&destination).for_each(|(draft, _)| clear_if_dead(&draft, &destination));
        ensure!(!destination.is_file(), "it is a file");

        let folder = make_folder(&destination, parent, &format!(".{name}{DRAFT_MARK}"))?;
        held.remove_on_interrupt(&folder);
        let lock = lock(&folder);
        let is_rival = |(draft, run): (PathBuf, String)| {
            draft != folder && run == name && matches!(self::lock(&draft), Ok(None))
        };
        let is_contested = drafts_in(parent).chain(drafts_in(&destination)).any(is_rival);
        // From here on, an error drops the draft and so removes its folder.
        let mut draft =
            Self { destination: destination.clone(), folder, lock: None, files: BTreeSet::new() };
        drop(held);
        draft.lock = lock?.filter(|_| !is_contested);
        ensure!(draft.lock.is_some(), "another linkwalk is writing to it");
        // A folder that is not a run is refused now, before any work is done.
        previous_run(&destination)?;
        fs::create_dir(draft.folder.join(NEW))?;
        Ok(draft)
    }

    /// Adds to the end of a file of the run. `name` is relative, with forward slashes.
    pub fn append(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let shown = || self.destination.join(name).display().to_string();
        ensure!(stays_inside(name), "{}: not a name inside the run", shown());
        let path = self.folder.join(NEW).join(name);
        let write = || {
            let _held = Uninterrupted::begin();
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            OpenOptions::new().create(true).append(true).open(&path)?.write_all(bytes)
        };
        write().with_context(shown)?;
        self.files.insert(name.to_owned());
        Ok(())
    }

    /// Writes `run.json` and puts the run in place. Files that the user added to the old one stay.
    pub fn commit(mut self, manifest: &mut Manifest) -> Result<()> {
        manifest.files = self.files.iter().cloned().collect();
        self.append(manifest::FILE, (serde_json::to_string_pretty(manifest)? + "\n").as_bytes())?;
        let place = || {
            let mut held = Uninterrupted::begin();
            let previous = previous_run(&self.destination)?;
            let placed =
                placing::place(&self.folder, &self.destination, previous.as_ref(), manifest);
            if placing::is_half_done(&self.folder, &self.destination) {
                held.keep(&self.folder);
            }
            placed
        };
        place()
            .with_context(|| format!("{}: cannot put the run in place", self.destination.display()))
    }
}

impl Drop for Draft {
    /// A draft that is half in place holds the only copy of some files. The next run finishes it.
    fn drop(&mut self) {
        let _held = Uninterrupted::begin();
        // Windows cannot remove a folder with an open file in it.
        self.lock = None;
        if !placing::is_half_done(&self.folder, &self.destination) {
            fs::remove_dir_all(&self.folder).ok();
        }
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

/// Whether a relative name, which may come from an edited `run.json`, cannot lead out of its folder.
pub(super) fn stays_inside(name: &str) -> bool {
    Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
}

/// A draft is made inside its destination and then moved out beside it. That move fails just where
/// the destination could not be swapped: at a mount point, or under a folder that is read-only.
fn make_folder(destination: &Path, parent: &Path, prefix: &str) -> io::Result<PathBuf> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(prefix).rand_bytes(RANDOM_CHARACTERS);
    if !destination.exists() {
        return Ok(builder.tempdir_in(parent)?.keep());
    }
    let inside = builder.tempdir_in(destination)?.keep();
    let beside = parent.join(inside.file_name().unwrap_or_default());
    // Swapping the current folder would leave the user's shell in one that is deleted.
    let is_current = std::env::current_dir().is_ok_and(|here| here.starts_with(destination));
    Ok(if !is_current && fs::rename(&inside, &beside).is_ok() { beside } else { inside })
}

/// The lock of a draft, or None if a living writer has it. On a file system without locks, every
/// draft counts as unlocked.
fn lock(draft: &Path) -> io::Result<Option<File>> {
    let file = OpenOptions::new().create(true).append(true).open(draft.join(LOCK_FILE))?;
    Ok((!matches!(file.try_lock(), Err(TryLockError::WouldBlock))).then_some(file))
}

/// The name of the run that a folder is the draft of, if it is a draft.
fn run_of_draft(folder: &Path) -> Option<String> {
    let name = folder.file_name()?.to_string_lossy();
    let (run, random) = name.strip_prefix('.')?.rsplit_once(DRAFT_MARK)?;
    let is_random = random.len() == RANDOM_CHARACTERS && random.chars().all(char::is_alphanumeric);
    let is_ours = |entry: fs::DirEntry| {
        placing::PARTS.iter().chain([&LOCK_FILE]).any(|part| entry.file_name() == *part)
    };
    (is_random && fs::read_dir(folder).ok()?.flatten().all(is_ours)).then(|| run.to_owned())
}

/// Each draft in a folder, with the name of its run.
fn drafts_in(folder: &Path) -> impl Iterator<Item = (PathBuf, String)> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter_map(|path| run_of_draft(&path).map(|run| (path, run)))
}

/// Removes the draft of a writer that was killed, first making its destination whole.
fn clear_if_dead(draft: &Path, destination: &Path) {
    if let Ok(Some(lock)) = lock(draft)
        && placing::recover(draft, destination).is_ok()
    {
        drop(lock);
        fs::remove_dir_all(draft).ok();
    }
}

/// The run at a destination, or None if there is nothing or an empty folder.
fn previous_run(destination: &Path) -> Result<Option<Manifest>> {
    if !destination.exists() {
        return Ok(None);
    }
    if destination.join(manifest::FILE).is_file() {
        return Manifest::read(destination).map(Some);
    }
    for entry in fs::read_dir(destination)? {
        let path = entry?.path();
        let is_no_content = path.ends_with(LOST_AND_FOUND) || run_of_draft(&path).is_some();
        ensure!(is_no_content, "the folder is not empty and is not a run");
    }
    Ok(None)
}
