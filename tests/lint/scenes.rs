//! Scenes at several sizes and turns, and shorthand for linting them.

use std::fs;
use std::path::Path;

use linkwalk::unstable::formats::nav::{self, NavArea, NavFile};
use tempfile::{TempDir, tempdir};
use toml::{Table, Value};

use crate::support::{Ran, Row, key, linkwalk, read, repo, rows};

/// Text to replace, and what with.
pub type Edits<'a> = &'a [(&'a str, &'a str)];

/// The edit that takes the ghost out of `HALL`.
pub const NO_OBJECTIVE: (&str, &str) = ("objectives = [{ at = [480, 0, 0] }]", "");
/// The door in the scene `barrier-inside-area`.
pub const CORRIDOR_DOOR: &str = r#"{ min = [90, -32, 0], max = [94, 32, 120], kind = "door" }"#;

/// A scene rebuilt from a bug report.
pub fn reported(name: &str) -> String {
    read(repo(&format!("tests/data/faults/{name}.scene.toml")))
}

#[track_caller]
pub fn with(text: &str, edits: Edits) -> String {
    edits.iter().fold(text.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "no {old:?} in {text}");
        text.replace(old, new)
    })
}

/// The scene with one more box.
pub fn with_box(text: &str, added: &str) -> String {
    let mut scene: Table = text.parse().unwrap();
    scene["boxes"].as_array_mut().unwrap().push(added.parse().unwrap());
    scene.to_string()
}

/// The scene after a quarter turn from east to south, with its areas in the reverse order.
fn turned(text: &str) -> String {
    fn turn(value: &mut Value) {
        const COMPASS: [&str; 5] = ["north", "east", "south", "west", "north"];
        let Some(table) = value.as_table_mut() else {
            return value.as_array_mut().into_iter().flatten().for_each(turn);
        };
        for (key, value) in table.iter_mut() {
            match (key.as_str(), value) {
                ("min" | "max" | "at" | "to" | "velocity", Value::Array(point)) => {
                    let y = point[1].as_float().or(point[1].as_integer().map(|y| y as f64));
                    point[1] = std::mem::replace(&mut point[0], (-y.unwrap()).into());
                }
                ("z", Value::Array(corners)) => corners.rotate_right(1),
                ("faces" | "rises", Value::String(way)) => {
                    *way = COMPASS[COMPASS.iter().position(|w| w == way).unwrap() + 1].to_owned();
                }
                (_, value) => turn(value),
            }
        }
        if let (Some(min), Some(max)) = (table.get("min").cloned(), table.get("max").cloned()) {
            (table["min"][0], table["max"][0]) = (max[0].clone(), min[0].clone());
        }
    }
    let mut scene = Value::Table(text.parse().unwrap());
    turn(&mut scene);
    scene["areas"].as_array_mut().unwrap().reverse();
    scene.as_table().unwrap().to_string()
}

/// A folder with each scene at each of four turns, named as in `s0-t3`.
pub fn at_every_turn(scenes: &[String]) -> (TempDir, Vec<String>) {
    let (folder, mut names) = (tempdir().unwrap(), Vec::new());
    for (number, scene) in scenes.iter().enumerate() {
        let mut text = scene.clone();
        for turns in 0..4 {
            let name = format!("s{number}-t{turns}");
            fs::write(folder.path().join(format!("{name}.scene.toml")), &text).unwrap();
            names.push(name);
            text = turned(&text);
        }
    }
    (folder, names)
}

/// A reported scene as it is, and at a second size.
#[track_caller]
pub fn two_sizes(name: &str, resize: Edits) -> [String; 2] {
    [reported(name), with(&reported(name), resize)]
}

/// The rows of `lint`, whose exit status must follow from their severities.
#[track_caller]
pub fn lint(folder: impl AsRef<Path>, input: &str) -> Vec<Row> {
    let ran = run(folder, &format!("lint {input} --format csv"));
    let faults = rows(&ran.stdout);
    ran.exits(i32::from(faults.iter().any(|fault| fault["severity"] != "note")));
    faults
}

/// Asserts every scene's `check,severity` pairs at every turn, and returns all the rows.
#[track_caller]
pub fn assert_faults(scenes: &[String], wanted: &[&str]) -> Vec<Row> {
    let (folder, names) = at_every_turn(scenes);
    let faults = lint(&folder, ".");
    for name in names {
        let own: Vec<_> = faults.iter().filter(|fault| fault["map"] == name).collect();
        let found: Vec<_> = own.iter().map(|fault| key(fault, &["check", "severity"])).collect();
        assert_eq!(found, wanted, "{name}: {own:#?}");
    }
    faults
}

/// Asserts that each of a check's faults has some words in a column.
#[track_caller]
pub fn assert_all(faults: &[Row], check: &str, column: &str, words: &str) {
    let own: Vec<_> = faults.iter().filter(|fault| fault["check"] == check).collect();
    assert!(!own.is_empty(), "no {check}");
    own.iter().for_each(|fault| assert_says(&fault[column], words));
}

/// Writes a mesh of the tests' data, edited, as `a.nav` with no map.
pub fn edited_mesh(path: &str, change: impl FnOnce(&mut NavFile)) -> TempDir {
    let mut mesh = nav::read(&fs::read(repo(&format!("tests/data/{path}.nav"))).unwrap()).unwrap();
    change(&mut mesh);
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("a.nav"), nav::write(&mesh)).unwrap();
    folder
}

pub fn area(mesh: &mut NavFile, id: u32) -> &mut NavArea {
    mesh.areas.iter_mut().find(|area| area.id == id).unwrap()
}

/// Runs the program with arguments that hold no space.
pub fn run(folder: impl AsRef<Path>, line: &str) -> Ran {
    linkwalk(folder, line.split_whitespace())
}

#[track_caller]
pub fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "no {words:?} in:\n{text}");
}
