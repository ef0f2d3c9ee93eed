//! Small maps to edit, and shorthand for walking and comparing them.

use tempfile::{TempDir, tempdir};

use crate::forge::put;
use crate::support::{HALL, Ran, key, rows, run};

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

/// Some text with a part of it replaced, which must be there.
#[track_caller]
pub fn with(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "no {old:?} in {text}");
    text.replace(old, new)
}

/// The hall with no link either way between its halves.
pub fn cut_hall() -> String {
    with(HALL, r#""2<>3", "#, "")
}

/// The hall with no way into its room, but a way out.
pub fn one_way_hall() -> String {
    with(HALL, "2<>3", "3>2")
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

/// The lines that a failing check tells the user to add, with a reason on each.
pub fn waiver_lines(ran: &Ran) -> String {
    with(ran.stdout.split("```\n").nth(1).unwrap(), "YOUR REASON HERE", "known")
}
