//! Small maps to edit, and shorthand for walking and comparing them.

use std::path::Path;

use tempfile::{TempDir, tempdir};

use crate::forge::put;
use crate::support::{Ran, key, linkwalk, read, repo, rows};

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

//   1 ─ 3 ▓▓▓▓ roof, at 128
//       2 ──── the floor under 3, with no way down to it
pub const ROOF: &str = r#"
boxes = [
  { min = [-256, -160, -16], max = [256, 160, 0] },
  { min = [-256, -160, 112], max = [256, 160, 128] },
]
areas = [
  { id = 1, min = [-160, -128], max = [0, 128], z = 128 },
  { id = 2, min = [0, -128], max = [192, 128], z = 0 },
  { id = 3, min = [0, -128], max = [192, 128], z = 128 },
]
links = ["1<>3"]
"#;

pub fn built_in(name: &str) -> String {
    read(repo(&format!("maps/{name}.scene.toml")))
}

/// The path of a compiled case's file.
pub fn case(file: &str) -> String {
    repo(&format!("tests/data/cases/{file}"))
}

/// Some text with a part of it replaced, which must be there.
#[track_caller]
pub fn with(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "no {old:?} in {text}");
    text.replace(old, new)
}

/// Runs the program with arguments that hold no space.
pub fn run(folder: impl AsRef<Path>, line: &str) -> Ran {
    linkwalk(folder, line.split_whitespace())
}

/// A folder with the runs `base` and `head` of two versions of a scene named `map`.
pub fn two_runs(base: &str, head: &str, flags: &str) -> TempDir {
    let folder = tempdir().unwrap();
    for (side, text) in [("base", base), ("head", head)] {
        put(folder.path().join("maps/map.scene.toml"), text);
        run(&folder, &format!("walk maps --out {side} {flags}")).exits(0);
    }
    folder
}

/// The rows of a comparison's CSV with one effect, as `link,class,base,head`.
pub fn changes(ran: &Ran, effect: &str) -> Vec<String> {
    let all = rows(&ran.stdout);
    let chosen = all.iter().filter(|row| row["change"] == effect);
    chosen.map(|row| key(row, &["link", "class", "base", "head"])).collect()
}

#[track_caller]
pub fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "no {words:?} in:\n{text}");
}

/// The lines that a failing check tells the user to add, with a reason on each.
pub fn waiver_lines(ran: &Ran) -> String {
    with(ran.stdout.split("```\n").nth(1).unwrap(), "YOUR REASON HERE", "known")
}
