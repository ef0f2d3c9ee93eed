//! Puts a finished draft in its run's place, and finishes the work of a writer that was killed at it.
//!
//! A draft beside its destination is swapped with it. One inside it is moved in file by file, with
//! `run.json` taken out first and put in last, so that a mixture never passes for a run.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::Path;

use anyhow::{Result, ensure};

use super::draft::stays_inside;
use super::manifest::{self, Manifest};

/// The new run, within the draft's folder.
pub const NEW: &str = "new";
/// The old run, for the moment between two renames on a system that cannot swap in one step.
const OLD: &str = "old";
/// Lists the old run's files that the new one lacks. It exists while files are being moved in.
const OUTGOING: &str = "outgoing.json";
/// All that a draft's folder can hold but its lock.
pub const PARTS: [&str; 3] = [NEW, OLD, OUTGOING];

/// `previous` is the run that the destination holds, if any. Other files there are kept.
pub fn place(
    draft: &Path,
    destination: &Path,
    previous: Option<&Manifest>,
    next: &Manifest,
) -> Result<()> {
    let old_files = previous.iter().flat_map(|run| &run.files).map(String::as_str);
    let own: BTreeSet<&str> = old_files.filter(|name| stays_inside(name)).collect();
    for name in next.files.iter().filter(|name| !own.contains(name.as_str())) {
        ensure!(!destination.join(name).exists(), "the run would overwrite your file {name}");
    }
    let new = draft.join(NEW);
    if draft.starts_with(destination) {
        let outgoing: Vec<_> = own.iter().filter(|name| !new.join(name).exists()).collect();
        fs::write(draft.join(OUTGOING), serde_json::to_vec(&outgoing)?)?;
        move_in(draft, destination)
    } else if destination.exists() {
        let own = own.into_iter().chain([manifest::FILE]).map(Path::new).collect();
        copy_additions(destination, &new, &own, Path::new(""))?;
        Ok(swap(&new, destination, &draft.join(OLD))?)
    } else {
        Ok(fs::rename(new, destination)?)
    }
}

/// Whether the destination is not whole without what the draft holds.
pub fn is_half_done(draft: &Path, destination: &Path) -> bool {
    let has_run = destination.join(manifest::FILE).exists();
    !has_run && [OUTGOING, OLD].iter().any(|part| draft.join(part).exists())
}

/// Makes a destination whole again, with the old run or the new.
pub fn recover(draft: &Path, destination: &Path) -> Result<()> {
    if !is_half_done(draft, destination) {
        Ok(())
    } else if draft.join(OUTGOING).exists() && draft.starts_with(destination) {
        move_in(draft, destination)
    } else {
        Ok(fs::rename(draft.join(OLD), destination)?)
    }
}

/// Moves a draft's files into its destination. It can be begun again after a stop at any point.
fn move_in(draft: &Path, destination: &Path) -> Result<()> {
    let (new, next) = (draft.join(NEW), Manifest::read(&draft.join(NEW))?);
    let outgoing: Vec<String> = serde_json::from_slice(&fs::read(draft.join(OUTGOING))?)?;
    for name in [manifest::FILE].into_iter().chain(outgoing.iter().map(String::as_str)) {
        if stays_inside(name) && destination.join(name).is_file() {
            fs::remove_file(destination.join(name))?;
        }
    }
    let incoming = next.files.iter().map(String::as_str).chain([manifest::FILE]);
    for name in incoming.filter(|name| stays_inside(name) && new.join(name).exists()) {
        let path = destination.join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::rename(new.join(name), path)?;
    }
    Ok(())
}

/// Gives the new run all that the old one's folder holds but that run's `own` files.
fn copy_additions(old: &Path, new: &Path, own: &BTreeSet<&Path>, within: &Path) -> io::Result<()> {
    if !own.iter().any(|file| file.starts_with(within)) {
        fs::create_dir_all(new.join(within))?;
    }
    for entry in fs::read_dir(old.join(within))? {
        let entry = entry?;
        let name = within.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            copy_additions(old, new, own, &name)?;
        } else if !own.contains(name.as_path()) {
            let copy = new.join(&name);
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
