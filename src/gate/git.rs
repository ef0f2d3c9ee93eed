//! Asks git about a repository. Only commands that never write to the index or the working tree are used.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

use crate::run::mend;

const SYMBOLIC_LINK_MODE: &str = "120000";
const SUBMODULE_MODE: &str = "160000";
/// So many paths fit on any system's command line.
const PATHS_A_CALL: usize = 25;
const SHORT_ID_LENGTH: usize = 10;
/// How `git ls-files -v` marks a file that git compares with the index as usual.
const WATCHED_TAG: &[u8] = b"H ";
/// A Git LFS pointer is smaller than this.
const LFS_POINTER_BYTES: u64 = 1024;
const LFS_POINTER_MARK: &str = "\noid sha256:";

pub struct Repository {
    /// With no symbolic link in it. Every other path here is relative to it.
    pub root: PathBuf,
}

/// A commit, and what it holds.
pub struct Revision {
    id: String,
    /// False if the history is too shallow to show where HEAD parted from the ref.
    pub is_fork_point: bool,
    pub files: BTreeMap<PathBuf, Entry>,
}

pub struct Entry {
    mode: String,
    id: String,
}

/// How the working tree differs from a revision.
#[derive(Default)]
pub struct Changes {
    /// Staged or not, tracked or not. Ignored files are not among them.
    pub changed: BTreeSet<PathBuf>,
    /// Tracked files, changed or not, that a sparse checkout leaves out.
    pub not_checked_out: BTreeSet<PathBuf>,
}

impl Entry {
    pub fn is_link(&self) -> bool {
        self.mode == SYMBOLIC_LINK_MODE
    }

    pub fn is_submodule(&self) -> bool {
        self.mode == SUBMODULE_MODE
    }
}

impl Revision {
    pub fn short_id(&self) -> &str {
        self.id.get(..SHORT_ID_LENGTH).unwrap_or(&self.id)
    }
}

impl Repository {
    /// The one that the current folder is in.
    pub fn here() -> Result<Self> {
        let top = Self { root: ".".into() }.run(["rev-parse", "--show-toplevel"], Stdio::piped());
        let top =
            path(top.context("premerge must be run inside a git repository")?.trim_ascii_end());
        Ok(Self { root: top.canonicalize().with_context(|| top.display().to_string())? })
    }

    /// The commit at which HEAD parted from a ref, so that what others did since does not count.
    /// Where the history is too shallow to tell, it is the ref's own.
    pub fn base(&self, reference: &str) -> Result<Revision> {
        let name = format!("{reference}^{{commit}}");
        let Ok(tip) = self.text(["rev-parse", "--verify", "--quiet", "--end-of-options", &name])
        else {
            let is_shallow = self.text(["rev-parse", "--is-shallow-repository"])? == "true";
            let hint = if is_shallow { "; this clone is shallow, so fetch it first" } else { "" };
            bail!("{reference}: git knows no such commit{hint}");
        };
        let fork = self.text(["merge-base", &tip, "HEAD"]).ok();
        let (is_fork_point, id) = (fork.is_some(), fork.unwrap_or(tip));
        let entry = |line: &Vec<u8>| {
            let (facts, name) = line.split_at(line.iter().position(|&byte| byte == b'\t')?);
            let facts: Vec<&str> = str::from_utf8(facts).ok()?.split(' ').collect();
            let [mode, _, id] = facts[..] else { return None };
            Some((path(&name[1..]), Entry { mode: mode.to_owned(), id: id.to_owned() }))
        };
        let files = self.list(["ls-tree", "-r", "-z", &id])?.iter().filter_map(entry).collect();
        Ok(Revision { id, is_fork_point, files })
    }

    pub fn changes(&self, base: &Revision) -> Result<Changes> {
        // `git diff` would refresh the index. This lists files that were only touched, too.
        let mut changed =
            self.paths(["diff-index", "--name-only", "--no-renames", "-z", &base.id, "--"])?;
        // What `mend` has written is no part of a change until it is put in place or added.
        let untracked = self.paths(["ls-files", "--others", "--exclude-standard", "-z"])?;
        let is_own = |name: &&PathBuf| !untracked.contains(&name.with_file_name(mend::TABLE));
        changed.extend(untracked.iter().filter(is_own).cloned());
        // Git does not look at a file that is marked assume-unchanged or skip-worktree.
        let tagged = self.list(["ls-files", "-v", "-z"])?;
        let unwatched = tagged.iter().filter(|line| !line.starts_with(WATCHED_TAG));
        let (present, not_checked_out): (BTreeSet<_>, _) = unwatched
            .filter_map(|line| line.get(WATCHED_TAG.len()..).map(path))
            .partition(|name| self.root.join(name).symlink_metadata().is_ok());
        changed.extend(present);
        for name in self.same_as_in(base, &changed)? {
            changed.remove(&name);
        }
        Ok(Changes { changed, not_checked_out })
    }

    /// Those of some files whose contents in the working tree are the revision's.
    fn same_as_in(&self, base: &Revision, names: &BTreeSet<PathBuf>) -> Result<Vec<PathBuf>> {
        let (mut same, mut files) = (Vec::new(), Vec::new());
        for (name, entry) in names.iter().filter_map(|name| base.files.get_key_value(name)) {
            let present = self.root.join(name);
            match fs::read_link(&present).ok().filter(|_| entry.is_link()) {
                Some(target) if target == self.link_target(entry)? => same.push(name.clone()),
                None if present.is_file() => files.push(name),
                _ => {}
            }
        }
        for names in files.chunks(PATHS_A_CALL) {
            let command = ["hash-object", "--"].map(OsStr::new).into_iter();
            let ids = self.text(command.chain(names.iter().map(|name| name.as_os_str())))?;
            let alike =
                names.iter().zip(ids.lines()).filter(|(name, id)| base.files[**name].id == *id);
            same.extend(alike.map(|(&name, _)| name.clone()));
        }
        Ok(same)
    }

    pub fn ignored(&self) -> Result<BTreeSet<PathBuf>> {
        self.paths(["ls-files", "--others", "--ignored", "--exclude-standard", "-z"])
    }

    /// Writes out a file as a checkout would, so Git LFS gives the file and not its pointer.
    pub fn extract(&self, name: &Path, entry: &Entry, destination: &Path) -> Result<()> {
        let file = File::create(destination).with_context(|| destination.display().to_string())?;
        let mut named = OsString::from("--path=");
        named.push(name);
        let arguments: [&OsStr; 4] =
            ["cat-file".as_ref(), "--filters".as_ref(), &named, entry.id.as_ref()];
        self.run(arguments, file.into())?;
        // A pointer would pass for a damaged file, and the change for its repair.
        let is_pointer = destination.metadata()?.len() < LFS_POINTER_BYTES
            && fs::read_to_string(destination).is_ok_and(|text| text.contains(LFS_POINTER_MARK));
        ensure!(!is_pointer, "git gives only a Git LFS pointer; install Git LFS");
        Ok(())
    }

    /// Where a symbolic link led.
    pub fn link_target(&self, entry: &Entry) -> Result<PathBuf> {
        Ok(path(&self.run(["cat-file", "blob", &entry.id], Stdio::piped())?))
    }

    fn paths<const N: usize>(&self, arguments: [&str; N]) -> Result<BTreeSet<PathBuf>> {
        Ok(self.list(arguments)?.iter().map(|name| path(name)).collect())
    }

    fn list<const N: usize>(&self, arguments: [&str; N]) -> Result<Vec<Vec<u8>>> {
        let output = self.run(arguments, Stdio::piped())?;
        Ok(output.split(|&byte| byte == 0).filter(|item| !item.is_empty()).map(Vec::from).collect())
    }

    fn text(&self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<String> {
        Ok(String::from_utf8_lossy(self.run(arguments, Stdio::piped())?.trim_ascii_end()).into())
    }

    fn run(&self, arguments: impl IntoIterator<Item: AsRef<OsStr>>, to: Stdio) -> Result<Vec<u8>> {
        let mut command = Command::new("git");
        command.args(arguments).current_dir(&self.root).env("GIT_OPTIONAL_LOCKS", "0");
        command.env_remove("GIT_LFS_SKIP_SMUDGE");
        let output = command.stdout(to).output().context("cannot run git")?;
        ensure!(output.status.success(), "git: {}", String::from_utf8_lossy(&output.stderr).trim());
        Ok(output.stdout)
    }
}

/// Git gives a name's own bytes.
#[cfg(unix)]
fn path(bytes: &[u8]) -> PathBuf {
    <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into()
}

/// On Windows, git gives every name in UTF-8.
#[cfg(not(unix))]
fn path(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}
