//! `linkwalk mend`, the edits behind it, and the advice that lists give.

#[path = "../forge/mutate.rs"]
#[allow(dead_code)]
mod mutate;
#[path = "../lint/scenes.rs"]
#[allow(dead_code)]
mod scenes;
#[path = "../support/mod.rs"]
mod support;

mod advice;
mod command;
mod corpus;
mod edits;
mod remedies;

use std::fs;
use std::path::Path;

use support::{Row, read, rows, run};
use tempfile::TempDir;

//   spawn  1 ──┐ 52 high; the mesh takes it for 36, so only a Recon gets up
//              └── 2
const LEDGE: &str = include_str!("../data/scenes/pit.scene.toml");

//   1 ──┐  the way up is 90 high and the mesh takes it for 40
//       └── 2      the way round is by 5, the ramp 3, 4 and 6
const CLIFF_WITH_RAMP: &str = r#"
boxes = [
  { min = [-160, -80, -16], max = [400, 260, 0] },
  { min = [-160, -80, 0], max = [0, 260, 90] },
  { min = [0, 100, 0], max = [240, 260, 90], rises = "west" },
]
areas = [
  { id = 1, min = [-128, -64], max = [0, 64], z = [90, 40, 40, 90] },
  { id = 2, min = [0, -64], max = [240, 64] },
  { id = 3, min = [0, 120], max = [240, 240], z = [90, 0, 0, 90] },
  { id = 4, min = [-128, 120], max = [0, 240], z = 90 },
  { id = 5, min = [240, -64], max = [380, 240] },
  { id = 6, min = [-160, -64], max = [-128, 240], z = 90 },
]
links = ["2>1", "4<>3", "3<>5", "5<>2", "1<>6", "6<>4", "1>2"]
"#;

/// A folder that holds a scene as the map `a`.
fn folder_with(scene: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.scene.toml"), scene).unwrap();
    folder
}

fn table(folder: impl AsRef<Path>, file: &str) -> Vec<Row> {
    rows(&read(folder.as_ref().join(file)))
}

/// The rows of `links.csv` for some maps, on a seed that `mend` did not use.
fn walked(folder: impl AsRef<Path>, input: &str, rules: &str) -> Vec<Row> {
    let flags = "--kind all --trials 12 --seed 77 --no-report --out walked";
    run(&folder, &format!("walk {input} --rules {rules} {flags}")).exits(0);
    table(folder, "walked/links.csv")
}

fn is_failing(row: &Row) -> bool {
    ["flaky", "failed"].contains(&row["verdict"].as_str())
}

fn unclean(row: &Row) -> u32 {
    row["trials"].parse::<u32>().unwrap() - row["clean"].parse::<u32>().unwrap()
}
