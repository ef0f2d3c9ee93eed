//! What the tests of the program share: running it, finding data, and reading its CSV files.

// Each test file uses some of these.
#![allow(dead_code)]

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

//   spawn  1 ─ 2 ─ 3 ─ 4  ghost        the room is 3 and 4
pub const HALL: &str = r#"
boxes = [{ min = [-16, -80, -16], max = [528, 80, 0] }]
areas = [
  { id = 1, min = [0, -64], max = [128, 64] },
  { id = 2, min = [128, -64], max = [256, 64] },
  { id = 3, min = [256, -64], max = [384, 64] },
  { id = 4, min = [384, -64], max = [512, 64] },
]
links = ["1<>2", "2<>3", "3<>4"]
spawns = [{ at = [32, 0, 0] }]
objectives = [{ at = [480, 0, 0] }]
"#;

pub type Row = BTreeMap<String, String>;

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    /// Asserts the exit status.
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }
}

/// The program, to be run in `folder`.
pub fn command(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_linkwalk"));
    command.current_dir(folder);
    command
}

/// Runs the program in `folder`.
pub fn linkwalk<S: AsRef<OsStr>>(
    folder: impl AsRef<Path>,
    args: impl IntoIterator<Item = S>,
) -> Ran {
    let output = command(folder.as_ref()).args(args).output().unwrap();
    Ran {
        code: output.status.code().expect("the program was killed"),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// A path in this repository, as text.
pub fn repo(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// The text of a built-in scene.
pub fn built_in(name: &str) -> String {
    read(repo(&format!("maps/{name}.scene.toml")))
}

/// The path of a compiled case's file.
pub fn case(file: &str) -> String {
    repo(&format!("tests/data/cases/{file}"))
}

/// Runs the program with arguments that hold no space.
pub fn run(folder: impl AsRef<Path>, line: &str) -> Ran {
    linkwalk(folder, line.split_whitespace())
}

#[track_caller]
pub fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "no {words:?} in:\n{text}");
}

/// A path in the reference data, which is not part of the repository. Tests that use it are ignored by default.
pub fn shared(path: &str) -> String {
    let root = std::env::var("LINKWALK_SHARED").unwrap_or_else(|_| repo("../shared"));
    assert!(Path::new(&root).is_dir(), "set LINKWALK_SHARED to the folder of reference data");
    format!("{root}/{path}")
}

/// A folder's files with one ending, sorted.
pub fn files(folder: impl AsRef<Path>, ending: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.filter(|path| path.to_string_lossy().ends_with(ending)).collect();
    paths.sort();
    paths
}

pub fn read(path: impl AsRef<Path>) -> String {
    let path = path.as_ref();
    std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// The rows of CSV text, each by column name.
pub fn rows(text: &str) -> Vec<Row> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

/// Some columns of a row, joined by commas.
pub fn key(row: &Row, columns: &[&str]) -> String {
    columns.iter().map(|&column| row[column].as_str()).collect::<Vec<_>>().join(",")
}
