//! Asks git about a repository. Only commands that never write to the index or the working tree are used.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

const SYMBOLIC_LINK_MODE: &str = "120000";
const SUBMODULE_MODE: &str = "160000";
/// So many paths fit on any system's command line.
const PATHS_A_CALL: usize = 25;
const SHORT_ID_LENGTH: usize = 10;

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
        let top = Self { root: ".".into() }.text(["rev-parse", "--show-toplevel"]);
        let top = top.context("premerge must be run inside a git repository")?;
        Ok(Self { root: Path::new(&top).canonicalize().with_context(|| top.clone())? })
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
        let entry = |line: &String| {
            let (facts, path) = line.split_once('\t')?;
            let [mode, _, id] = facts.split(' ').collect::<Vec<_>>()[..] else { return None };
            Some((path.into(), Entry { mode: mode.to_owned(), id: id.to_owned() }))
        };
        let files = self.list(["ls-tree", "-r", "-z", &id])?.iter().filter_map(entry).collect();
        Ok(Revision { id, is_fork_point, files })
    }

    /// The wanted paths whose contents in the working tree are not the revision's, staged or not,
    /// tracked or not. Ignored files are not among them.
    pub fn changed(
        &self,
        base: &Revision,
        is_wanted: impl Fn(&Path) -> bool,
    ) -> Result<BTreeSet<PathBuf>> {
        // `git diff` would refresh the index. This lists files that were only touched, too.
        let mut listed =
            self.list(["diff-index", "--name-only", "--no-renames", "-z", &base.id, "--"])?;
        listed.extend(self.list(["ls-files", "--others", "--exclude-standard", "-z"])?);
        listed.retain(|name| is_wanted(Path::new(name)));
        let mut changed: BTreeSet<PathBuf> = listed.iter().map(PathBuf::from).collect();
        listed.retain(|name| {
            base.files.contains_key(Path::new(name)) && self.root.join(name).is_file()
        });
        for names in listed.chunks(PATHS_A_CALL) {
            let arguments =
                ["hash-object", "--"].into_iter().chain(names.iter().map(String::as_str));
            for (name, id) in names.iter().map(Path::new).zip(self.text(arguments)?.lines()) {
                if base.files[name].id == id {
                    changed.remove(name);
                }
            }
        }
        Ok(changed)
    }

    pub fn ignored(&self) -> Result<Vec<PathBuf>> {
        let names = self.list(["ls-files", "--others", "--ignored", "--exclude-standard", "-z"])?;
        Ok(names.into_iter().map(PathBuf::from).collect())
    }

    /// Writes out a file as a checkout would, so Git LFS gives the file and not its pointer.
    pub fn extract(&self, path: &Path, entry: &Entry, destination: &Path) -> Result<()> {
        let file = File::create(destination).with_context(|| destination.display().to_string())?;
        let path = format!("--path={}", path.display());
        self.run(["cat-file", "--filters", &path, &entry.id], file.into()).map(drop)
    }

    /// Where a symbolic link led.
    pub fn link_target(&self, entry: &Entry) -> Result<PathBuf> {
        self.text(["cat-file", "blob", &entry.id]).map(PathBuf::from)
    }

    fn list<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> Result<Vec<String>> {
        Ok(self.run(arguments, Stdio::piped())?.split_terminator('\0').map(str::to_owned).collect())
    }

    fn text<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> Result<String> {
        Ok(self.run(arguments, Stdio::piped())?.trim_end_matches(['\r', '\n']).to_owned())
    }

    fn run<'a>(&self, arguments: impl IntoIterator<Item = &'a str>, to: Stdio) -> Result<String> {
        let mut command = Command::new("git");
        command.args(arguments).current_dir(&self.root).env("GIT_OPTIONAL_LOCKS", "0");
        let output = command.stdout(to).output().context("cannot run git")?;
        ensure!(output.status.success(), "git: {}", String::from_utf8_lossy(&output.stderr).trim());
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}
