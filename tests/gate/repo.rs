//! A map repository to make changes in.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use linkwalk::unstable::formats::nav::NavFile;
use tempfile::{TempDir, tempdir};

use crate::edits;
use crate::forge::put;
use crate::scenes::{ROOF, changes};
use crate::support::{HALL, Ran, case, run};

pub const DUCT_MAP: &str = "mes cartes/maps/duct é.bsp";
pub const DUCT_MESH: &str = "mes cartes/maps/nav/duct é.nav";
pub const HALL_SCENE: &str = "scenes/hall.scene.toml";

pub struct Repo(pub TempDir);

impl Repo {
    /// Its branch `main` has no commit yet.
    pub fn empty() -> Self {
        let repo = Self(tempdir().unwrap());
        repo.git("init --initial-branch main");
        repo
    }

    /// Its branch `main` has a compiled duct, a hall and a roof.
    pub fn new() -> Self {
        let repo = Self::empty();
        repo.copy("duct_62.bsp", DUCT_MAP);
        repo.copy("duct_62.nav", DUCT_MESH);
        repo.put(HALL_SCENE, HALL);
        repo.put("scenes/roof.scene.toml", ROOF);
        repo.commit();
        repo
    }

    /// One whose only map is a scene that has been changed from `base` to `head`.
    pub fn of_edit(base: &str, head: &str) -> Self {
        let repo = Self::empty();
        repo.put("map.scene.toml", base);
        repo.commit();
        repo.put("map.scene.toml", head);
        repo
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn git(&self, line: &str) {
        let settings =
            ["user.name=test", "user.email=test@example.invalid", "commit.gpgsign=false"];
        let mut git = Command::new("git");
        git.args(settings.iter().flat_map(|setting| ["-c", setting])).args(line.split(' '));
        let output = git.current_dir(&self.0).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }

    pub fn commit(&self) {
        self.git("add --all");
        self.git("commit --message edit");
    }

    pub fn put(&self, name: &str, contents: impl AsRef<[u8]>) {
        put(self.path(name), contents);
    }

    pub fn copy(&self, case_file: &str, name: &str) {
        self.put(name, fs::read(case(case_file)).unwrap());
    }

    pub fn edit_duct(&self, change: impl FnOnce(&mut NavFile)) {
        edits::edit(self.path(DUCT_MESH), self.path(DUCT_MESH), change);
    }

    /// Runs `premerge`, and asserts that it leaves every file as it was, git's own included.
    pub fn premerge(&self, arguments: &str) -> Ran {
        let before = contents(self.0.path());
        let ran = run(&self.0, &format!("premerge {arguments}"));
        assert!(contents(self.0.path()) == before, "premerge wrote to the repository");
        ran
    }

    pub fn harms(&self) -> Vec<String> {
        changes(&self.premerge("main --format csv").exits(1), "harm")
    }
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, (Vec<u8>, SystemTime)> {
    let mut files = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            files.extend(contents(&path));
        } else {
            let modified = path.metadata().unwrap().modified().unwrap();
            files.insert(path.clone(), (fs::read(path).unwrap(), modified));
        }
    }
    files
}
