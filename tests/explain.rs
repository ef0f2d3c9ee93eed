//! `explain`: how it finds a run's map, and what it tells of a link.

mod support;

use std::fs;

use support::{built_in, linkwalk};
use tempfile::tempdir;

#[test]
fn a_failure_is_told_with_its_plan_keys_blocker_and_ending() {
    let folder = tempdir().unwrap();
    linkwalk(&folder, ["walk", "--out", "run", "--map", "crouch_gap_57"]).exits(0);
    let explain = ["explain", "run", "crouch_gap_57", "1-2", "--class", "support"];
    let told = linkwalk(&folder, explain).exits(0).stdout;
    let parts =
        ["Support under stock: failed", "plans nodes", "forward+duck", "the hull hits brush"];
    for words in parts.into_iter().chain(["is stuck", "Time runs out", "Trial 2"]) {
        assert!(told.contains(words), "{words}:\n{told}");
    }
    assert!(!told.contains("Recon"));
}

#[test]
fn a_rule_that_the_run_lacks_can_be_tried_and_is_seen_to_step_in() {
    let folder = tempdir().unwrap();
    linkwalk(&folder, ["walk", "--out", "run", "--map", "roof_hatch"]).exits(0);
    let explain = ["explain", "run", "roof_hatch", "1>2", "--rules", "drop-column"];
    let told = linkwalk(&folder, explain).exits(0).stdout;
    assert!(told.contains("drop-column steps in") && told.contains("It is in area 2"), "{told}");
}

#[test]
fn a_map_is_found_where_it_has_moved_and_refused_once_it_has_changed() {
    let folder = tempdir().unwrap();
    let (old, new) = (folder.path().join("old"), folder.path().join("new"));
    let scene = built_in("ledge");
    fs::create_dir(&old).unwrap();
    fs::write(old.join("ledge.scene.toml"), &scene).unwrap();
    linkwalk(&folder, ["walk", "old", "--out", "run"]).exits(0);
    fs::rename(old, &new).unwrap();
    assert!(
        linkwalk(&folder, ["explain", "run", "ledge", "1-2"]).exits(2).stderr.contains("--maps")
    );
    linkwalk(&folder, ["explain", "run", "ledge", "1-2", "--maps", "new"]).exits(0);
    linkwalk(&folder, ["explain", "run", "new/ledge.scene.toml", "1-2"]).exits(0);
    fs::write(new.join("ledge.scene.toml"), scene + "\n# changed\n").unwrap();
    let ran = linkwalk(&folder, ["explain", "run", "ledge", "1-2", "--maps", "new"]).exits(2);
    assert!(ran.stderr.contains("hash is not the run's"), "{}", ran.stderr);
}

#[test]
fn a_mistyped_map_or_link_is_named() {
    let folder = tempdir().unwrap();
    linkwalk(&folder, ["walk", "--out", "run", "--map", "ledge"]).exits(0);
    let error = |map, link| linkwalk(&folder, ["explain", "run", map, link]).exits(2).stderr;
    assert!(error("legde", "1-2").contains("did you mean \"ledge\""));
    assert!(error("ledge", "1-9").contains("no link 1>9"));
}
