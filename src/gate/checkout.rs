//! The files of the base, laid out in a scratch folder as they were in the repository.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::files::settled;
use super::git::{Repository, Revision};

const LONGEST_CHAIN_OF_LINKS: usize = 8;

/// A repository, a commit, and the files that differ between that and the working tree.
pub struct History {
    pub repository: Repository,
    pub base: Revision,
    pub changed: BTreeSet<PathBuf>,
}

impl History {
    /// A path as git names it, if it is inside the repository.
    pub fn relative(&self, path: &Path) -> Option<PathBuf> {
        settled(path).strip_prefix(&self.repository.root).ok().map(Path::to_owned)
    }

    /// Whether a file of the working tree differs from the base's, or is a link to one that does.
    pub fn has_changed(&self, path: &Path) -> bool {
        let names = [path.to_owned()].into_iter().chain(path.canonicalize());
        names.filter_map(|name| self.relative(&name)).any(|name| self.changed.contains(&name))
    }

    /// Whether the base has this file, or any within this folder.
    pub fn base_holds(&self, name: &Path) -> bool {
        let next = self.base.files.range(name.to_owned()..).next();
        next.is_some_and(|(first, _)| first.starts_with(name))
    }

    /// Puts a file at `destination` as it was at the base, if it was there. One that has not
    /// changed, or that git ignores, is taken from the working tree.
    pub fn restore(&self, name: &Path, destination: &Path) -> Result<()> {
        let mut name = name.to_owned();
        for _ in 0..LONGEST_CHAIN_OF_LINKS {
            let present = self.repository.root.join(&name);
            match self.base.files.get(&name) {
                Some(entry) if entry.is_link() => {
                    let target = present.with_file_name(self.repository.link_target(entry)?);
                    match self.relative(&target) {
                        Some(inside) => name = inside,
                        None => return borrow(&target, destination),
                    }
                }
                _ if !self.changed.contains(&name) => return borrow(&present, destination),
                Some(entry) => {
                    make_folder_for(destination)?;
                    return self.repository.extract(&name, entry, destination);
                }
                None => return Ok(()),
            }
        }
        bail!("{}: a chain of symbolic links does not end", name.display())
    }
}

/// A hard link would change the original's status, and git would have to look at it again.
fn borrow(original: &Path, destination: &Path) -> Result<()> {
    if !original.is_file() {
        return Ok(());
    }
    make_folder_for(destination)?;
    #[cfg(unix)]
    let linked = std::os::unix::fs::symlink(original, destination);
    #[cfg(windows)]
    let linked = std::os::windows::fs::symlink_file(original, destination);
    let placed = linked.or_else(|_| fs::copy(original, destination).map(drop));
    placed.with_context(|| original.display().to_string())
}

fn make_folder_for(file: &Path) -> Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all).with_context(|| file.display().to_string())
}
