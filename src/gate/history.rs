//! What each file of the working tree was at the base, through any symbolic link.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};

use super::git::{Changes, Repository, Revision};
use crate::load::{self, MapSource};

/// A longer chain is taken to be a circle, which leads nowhere.
const MOST_LINKS_FOLLOWED: usize = 16;

/// A repository, a commit, and how the working tree differs from it. A *name* is a path from the
/// repository's root, which may lead through symbolic links.
pub struct History {
    pub repository: Repository,
    pub base: Revision,
    /// The names of the changed files, and of the links that lead to one.
    pub changed: BTreeSet<PathBuf>,
    pub not_checked_out: BTreeSet<PathBuf>,
    /// The base's symbolic links, and their targets as written.
    links: BTreeMap<PathBuf, PathBuf>,
}

impl History {
    pub fn since(repository: Repository, reference: &str) -> Result<Self> {
        let base = repository.base(reference)?;
        let Changes { changed, not_checked_out } = repository.changes(&base)?;
        let mut links = BTreeMap::new();
        for (name, entry) in base.files.iter().filter(|(_, entry)| entry.is_link()) {
            let present = fs::read_link(repository.root.join(name)).ok();
            let target = present.filter(|_| !changed.contains(name));
            links.insert(name.clone(), target.map_or_else(|| repository.link_target(entry), Ok)?);
        }
        let mut history = Self { repository, base, changed, not_checked_out, links };
        let stale = history.links.keys().filter(|name| history.has_changed(name));
        let stale: Vec<PathBuf> = stale.cloned().collect();
        history.changed.extend(stale);
        Ok(history)
    }

    /// The name of a path, if it is inside the repository. It need not exist.
    pub fn name_of(&self, path: &Path) -> Option<PathBuf> {
        let whole = std::path::absolute(Path::new(".").join(load::local_path(path))).ok()?;
        let mut plain = PathBuf::new();
        for part in whole.components() {
            if part == Component::ParentDir {
                plain = plain.canonicalize().unwrap_or(plain);
                plain.pop();
            } else {
                plain.push(part);
            }
        }
        let from = |folder: &Path| {
            let inside =
                folder.canonicalize().ok()?.strip_prefix(&self.repository.root).ok()?.to_owned();
            Some(inside.components().chain(plain.strip_prefix(folder).ok()?.components()).collect())
        };
        plain.ancestors().collect::<Vec<_>>().into_iter().rev().find_map(from)
    }

    /// The names of the files of a map in the working tree, the .bsp or scene first.
    pub fn files_of(&self, map: &MapSource) -> Vec<PathBuf> {
        map.paths().into_iter().filter_map(|path| self.name_of(path)).collect()
    }

    /// The name of the file that a name leads to in the working tree, if that is in the repository.
    pub fn real_name(&self, name: &Path) -> Option<PathBuf> {
        let real = self.repository.root.join(name).canonicalize().ok()?;
        Some(real.strip_prefix(&self.repository.root).ok()?.to_owned())
    }

    /// The links that a name led through at the base, and last the file. One outside the repository
    /// is a whole path.
    fn way_at_base(&self, name: &Path) -> Vec<PathBuf> {
        let (mut way, mut name) = (Vec::new(), name.to_owned());
        while way.len() < MOST_LINKS_FOLLOWED
            && let Some((link, target)) = name.ancestors().find_map(|a| self.links.get_key_value(a))
        {
            let rest = name.strip_prefix(link).unwrap_or(&name).components();
            let target = self.repository.root.join(link).with_file_name(target);
            let target: PathBuf = target.components().chain(rest).collect();
            way.push(link.clone());
            name = self.name_of(&target).unwrap_or(target);
        }
        way.push(name);
        way
    }

    /// The name of the file that a name led to at the base.
    pub fn name_at_base(&self, name: &Path) -> PathBuf {
        self.way_at_base(name).pop().unwrap_or_default()
    }

    /// Whether what a name leads to may not be what it led to at the base.
    pub fn has_changed(&self, name: &Path) -> bool {
        let mut way = self.way_at_base(name).into_iter().chain(self.real_name(name));
        way.any(|step| self.is_under_a_change(&step))
    }

    fn is_under_a_change(&self, name: &Path) -> bool {
        name.ancestors().any(|part| self.changed.contains(part))
    }

    /// The files that the base had at or under a name, each named by way of that name.
    fn base_files_in(&self, name: &Path) -> impl Iterator<Item = PathBuf> {
        let real = self.name_at_base(name);
        let from = self.base.files.range(real.clone()..).map(|(file, _)| file);
        from.map_while(move |file| {
            Some(name.components().chain(file.strip_prefix(&real).ok()?.components()).collect())
        })
    }

    /// Whether the base has this file, or any within this folder.
    pub fn base_holds(&self, name: &Path) -> bool {
        self.base_files_in(name).next().is_some()
    }

    /// Every file of the base, under its own name and under those that links to folders give it.
    pub fn base_names(&self) -> BTreeSet<PathBuf> {
        let aliases = self.links.keys().flat_map(|link| self.base_files_in(link));
        self.base.files.keys().cloned().chain(aliases).collect()
    }

    /// Whether a name is a symbolic link to a folder, or was one at the base.
    pub fn is_link_to_folder(&self, name: &Path) -> bool {
        let present = self.repository.root.join(name);
        (present.is_symlink() && present.is_dir())
            || (self.links.contains_key(name) && self.base_files_in(name).any(|file| file != name))
    }

    /// Puts a file at `destination` as it was at the base, if it was there. One that has not
    /// changed, or that git ignores, is taken from the working tree.
    pub fn restore(&self, name: &Path, destination: &Path) -> Result<()> {
        let name = self.name_at_base(name);
        if !self.is_under_a_change(&name) {
            return borrow(&self.repository.root.join(name), destination);
        }
        let Some(entry) = self.base.files.get(&name).filter(|entry| !entry.is_link()) else {
            return Ok(());
        };
        make_folder_for(destination)?;
        self.repository.extract(&name, entry, destination)
    }
}

/// Makes a symbolic link to a file, or a copy where links are not allowed.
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
