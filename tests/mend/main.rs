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
