//! `replay` on a run's own files.

use std::fs;

use tempfile::{TempDir, tempdir};

use crate::support::{linkwalk, read, repo, rows};

/// A run with routes, of a map of this name on which bots stick and draw random numbers.
fn run_of(name: &str) -> TempDir {
    let (folder, file) = (tempdir().unwrap(), format!("{name}.scene.toml"));
    let ends = "spawns = [{ at = [-100, -60, 128] }]\nobjectives = [{ at = [150, 0, 0] }]\n";
    fs::write(folder.path().join(&file), read(repo("maps/roof_hatch.scene.toml")) + ends).unwrap();
    let flags =
        ["--routes", "6", "--seed", "7", "--rules", "stock,latest", "--no-report", "--out", "run"];
    linkwalk(&folder, ["walk", &file].into_iter().chain(flags)).exits(0);
    folder
}

#[test]
fn a_runs_rows_replay_to_themselves_even_if_the_map_is_named_like_a_comment() {
    let folder = run_of("#1");
    assert!(!rows(&read(folder.path().join("run/stuck.csv"))).is_empty());
    for file in ["run/trials.csv", "run/routes.csv"] {
        assert_eq!(
            linkwalk(&folder, ["replay", file]).exits(0).stdout,
            read(folder.path().join(file))
        );
    }
}

#[test]
fn a_route_that_was_recorded_otherwise_is_named() {
    let folder = run_of("hatch");
    let path = folder.path().join("run/routes.csv");
    fs::write(&path, read(&path).replacen(",1 2,", ",2 1,", 1)).unwrap();
    let notes = linkwalk(&folder, ["replay", "run/routes.csv"]).exits(1).stderr;
    assert_eq!(notes.matches("another plan").count(), 1, "{notes}");
}

#[test]
fn a_newer_or_damaged_run_is_refused_but_another_programs_is_passed_over() {
    let folder = run_of("hatch");
    let path = folder.path().join("run/run.json");
    let (whole, replay) = (read(&path), ["replay", "run/trials.csv", "--maps", ".", "--seed", "7"]);
    fs::write(&path, whole.replacen("\"format\": 1", "\"format\": 99", 1)).unwrap();
    assert!(linkwalk(&folder, replay).exits(2).stderr.contains("newer"));
    fs::write(&path, &whole[..whole.len() / 2]).unwrap();
    assert!(linkwalk(&folder, replay).exits(2).stderr.contains("run.json"));
    fs::write(&path, "{ \"job\": 1 }").unwrap();
    linkwalk(&folder, replay).exits(0);
}
