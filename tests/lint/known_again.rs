//! Which faults `compare` takes for new ones.

use std::fs;

use tempfile::tempdir;

use crate::scenes::{NO_OBJECTIVE, reported, run, with, with_box};
use crate::support::{HALL, Row, built_in, rows};

/// The checks of the faults that `head` has and `base` lacks.
fn new_faults(base: &str, head: &str) -> Vec<String> {
    let folder = tempdir().unwrap();
    for (side, text) in [("base", base), ("head", head)] {
        fs::write(folder.path().join("map.scene.toml"), text).unwrap();
        run(&folder, &format!("walk map.scene.toml --class recon --out {side}")).exits(0);
    }
    let ran = run(&folder, "compare base head --format csv");
    assert!(ran.code < 2, "{ran:?}");
    let is_new = |row: &&Row| row["base"] == "absent";
    rows(&ran.stdout).iter().filter(is_new).map(|row| row["head"].clone()).collect()
}

#[test]
fn a_barrier_is_the_same_after_a_split_a_nudge_and_new_ids() {
    let base = reported("barrier-inside-area");
    let halves =
        "{ id = 7, min = [0, -32], max = [200, 32] }, { id = 8, min = [200, -32], max = [320, 31]";
    let head = with(
        &base,
        &[
            ("{ id = 2, min = [0, -32], max = [320, 32]", halves),
            (r#""1<>2", "2<>3""#, "'1<>7', '7<>8', '8<>3'"),
        ],
    );
    assert!(new_faults(&base, &head).is_empty());
    assert!(new_faults(&head, &base).is_empty());
}

#[test]
fn a_barrier_is_new_when_it_is_built_or_when_a_link_or_a_merge_sends_bots_into_it() {
    let walled =
        with(&reported("barrier-inside-area"), &[("objectives = [{ at = [400, 0, 0] }]", "")]);
    let open = with(&walled, &[("\"door\"", "'open-door'")]);
    let dead_end = with(&walled, &[(r#", "2<>3""#, "")]);
    let halves = "{ id = 7, min = [0, -32], max = [92, 32] }, { id = 2, min = [92, -32]";
    let parted = with(&walled, &[("{ id = 2, min = [0, -32]", halves), ("1<>2", "1<>7")]);
    for base in [open, dead_end, parted] {
        assert_eq!(new_faults(&base, &walled), ["barrier-in-area"]);
    }
}

#[test]
fn a_fault_is_new_when_it_takes_in_another_class_or_more_floor() {
    let pit = |depth| with(&reported("pit-with-unjumpable-exit"), &[("-96", depth)]);
    assert_eq!(new_faults(&pit("-44"), &pit("-48")), ["trap"]);
    assert!(new_faults(&pit("-48"), &pit("-44")).is_empty());
    let ledge = |height| with(&reported("objective-above-jump"), &[("52", height)]);
    assert_eq!(new_faults(&ledge("44"), &ledge("48")), ["objective-unreachable"]);
    assert!(new_faults(&ledge("48"), &ledge("44")).is_empty());
    let hall = |links| with(HALL, &[NO_OBJECTIVE, (r#""2<>3", "3<>4""#, links)]);
    assert_eq!(new_faults(&hall("'2<>3', '3>4'"), &hall("'2>3', '3<>4'")), ["trap"]);
}

#[test]
fn a_split_that_tips_which_part_is_the_body_makes_no_new_trap() {
    let base = r#"
        boxes = [{ min = [-200, -64, -16], max = [200, 64, 0] }, { min = [-200, -64, 0], max = [0, 64, 100] }]
        areas = [{ id = 1, min = [-200, -64], max = [0, 64], z = 100 }, { id = 2, min = [0, -64], max = [200, 64] }]
        links = ["1>2"]"#;
    let halves =
        "{ id = 3, min = [-200, -64], max = [-100, 64], z = 100 }, { id = 1, min = [-100, -64]";
    let head = with(base, &[("{ id = 1, min = [-200, -64]", halves), ("\"1>2\"", "'1>2', '1<>3'")]);
    assert!(new_faults(base, &head).is_empty());
}

#[test]
fn a_hazard_is_the_same_after_a_split_and_new_where_the_trigger_grows() {
    let hazard = |text: &str, to| {
        with_box(text, &format!("{{ min = [150, -80, 0], max = [{to}, 80, 40], kind = 'hurt' }}"))
    };
    let halves = "{ id = 5, min = [128, -64], max = [180, 64] }, { id = 2, min = [180, -64]";
    let split =
        with(HALL, &[("{ id = 2, min = [128, -64]", halves), ("\"1<>2\"", "'1<>5', '5<>2'")]);
    assert!(new_faults(&hazard(HALL, 200), &hazard(&split, 200)).is_empty());
    assert_eq!(new_faults(&hazard(HALL, 200), &hazard(HALL, 380)), ["hazard"]);
}

#[test]
fn putting_the_right_mesh_in_place_of_a_wrong_one_adds_no_fault() {
    let right = built_in("lintel_60");
    let wrong = with(&right, &[("z = 0", "z = 900")]);
    assert!(new_faults(&wrong, &right).is_empty());
    assert_eq!(new_faults(&right, &wrong), ["wrong-mesh"]);
}
