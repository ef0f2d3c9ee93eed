//! The causes on maps rebuilt from bug reports, each at two sizes and every turn.

use crate::scenes::{
    CORRIDOR_DOOR, assert_says, at_every_turn, reported, run, two_sizes, with, with_box,
};
use crate::support::{HALL, Row, built_in, key, read, rows};

/// The failing results of some scenes at every turn, and the list of each.
fn walk(scenes: &[String], flags: &str) -> Vec<(Vec<Row>, String)> {
    let (folder, names) = at_every_turn(scenes);
    run(&folder, &format!("walk . --kind all --out run {flags}")).exits(0);
    let results = rows(&read(folder.path().join("run/links.csv")));
    let of_map = |name: &String| {
        let failing = results.iter().filter(|row| row["map"] == *name && !row["cause"].is_empty());
        (failing.cloned().collect(), read(folder.path().join(format!("run/maps/{name}.md"))))
    };
    names.iter().map(of_map).collect()
}

/// Asserts that some results fail, and that each has these values in some columns.
#[track_caller]
fn assert_each(failing: &[Row], columns: &[&str], wanted: &str) {
    assert!(!failing.is_empty());
    failing.iter().for_each(|row| assert_eq!(key(row, columns), wanted, "{row:?}"));
}

#[test]
fn a_gap_beyond_the_jump_is_too_wide() {
    for width in ["220", "300"] {
        for (failing, _) in walk(
            &[with(&reported("gap-too-wide"), &[("220", width)])],
            "--class assault,support,juggernaut",
        ) {
            assert_eq!(failing.len(), 6);
            assert_each(&failing, &["cause"], "gap-too-wide");
            for row in failing {
                let size = |text: &str| text.parse::<f32>().unwrap();
                assert!((size(&row["have"]) - size(width)).abs() <= 2.0, "{row:?}");
                assert!(size(&row["need"]) < size(width), "{row:?}");
            }
        }
    }
}

#[test]
fn a_gap_that_only_a_perfect_jump_clears_is_too_wide_for_the_jump_that_the_bot_makes() {
    for (failing, _) in walk(&[with(&reported("gap-too-wide"), &[("220", "200")])], "--class recon")
    {
        assert_each(&failing, &["cause"], "gap-too-wide");
    }
}

#[test]
fn a_destination_that_hangs_in_the_air_has_no_floor() {
    let scene = with(HALL, &[("max = [384, 64] }", "max = [384, 64], z = 37 }")]);
    for (failing, list) in walk(&[scene], "--link 2-3 --class assault") {
        assert_each(&failing, &["cause"], "missed-landing");
        assert_says(&list, "has no floor");
    }
}

#[test]
fn a_stuck_route_that_no_link_explains_has_its_cause() {
    let beam = "{ min = [90, -32, 60], max = [94, 32, 120] }";
    let wall = "{ min = [90, -32, 0], max = [94, 32, 120] }";
    for (thing, why) in [
        (CORRIDOR_DOOR, "door,func_door"),
        (beam, "not-ducking,brush 1"),
        (wall, "obstacle,brush 1"),
    ] {
        let (folder, _) =
            at_every_turn(&[with(&reported("barrier-inside-area"), &[(CORRIDOR_DOOR, thing)])]);
        run(&folder, "walk . --kind all --routes 3 --class assault --out run").exits(0);
        assert_each(&rows(&read(folder.path().join("run/sites.csv"))), &["cause", "blocker"], why);
    }
}

#[test]
fn rules_are_tried_on_the_runs_own_baseline() {
    let list = &walk(&[built_in("roof_hatch")], "--rules latest --class assault")[0].1;
    assert_says(list, "the rule drop-column makes every trial clean for Assault");
}

#[test]
fn a_step_under_a_low_ceiling_is_not_ducking() {
    let scenes = [reported("raised-vent-mouth")];
    for (failing, _) in walk(&scenes, "--class assault,support") {
        assert_each(&failing, &["link", "cause", "blocker", "have"], "1>2,not-ducking,brush 3,63");
    }
    let lower = with(&scenes[0], &[("79]", "71]"), ("28, 16]", "28, 10]"), ("z = 16", "z = 10")]);
    for (failing, _) in walk(std::slice::from_ref(&lower), "--class assault") {
        assert_each(&failing, &["link", "cause", "blocker", "have"], "1>2,not-ducking,brush 3,61");
    }
    // A step lifts the hull by 18, so here Support is stopped even ducked.
    for (failing, _) in walk(&[lower], "--class support --link 1-2") {
        assert_each(&failing, &["cause", "have", "need"], "too-low,53,59");
    }
}

#[test]
fn crouch_that_begins_too_near_the_beam_is_not_ducking() {
    let scenes = two_sizes(
        "crouch-from-16",
        &[("40,", "70,"), ("56,", "86,"), ("-270,", "-240,"), ("61]", "62]")],
    );
    for (failing, _) in walk(&scenes, "--class assault,support") {
        assert_each(&failing, &["cause", "blocker"], "not-ducking,brush 1");
    }
}

#[test]
fn a_backwards_ladder_fails_because_it_faces_the_wrong_way() {
    let taller = [("320", "420"), ("158", "258"), ("170", "270"), ("190], l", "290], l")];
    for (failing, list) in walk(&two_sizes("ladder-backwards", &taller), "") {
        assert_each(&failing, &["cause"], "ladder-mount");
        assert_says(&list, "faces the wrong way");
        assert!(!list.contains("clear the shaft"), "{list}");
    }
}

#[test]
fn a_top_area_that_stands_back_from_the_rim_is_said_to() {
    let deeper = [("144", "204"), ("160", "220"), ("212", "272"), ("330", "390")];
    for (failing, list) in walk(&two_sizes("ladder-hole-rim", &deeper), "--trials 12") {
        assert!(failing.iter().any(|row| row["cause"] == "ladder-mount"), "{failing:?}");
        assert_says(&list, "short of the rim");
    }
}

#[test]
fn a_trigger_that_kills_or_teleports_is_the_cause_and_the_blocker() {
    for (kind, name) in
        [("'hurt'", "trigger_hurt"), ("'teleport', to = [0, 0, 0]", "trigger_teleport")]
    {
        let trigger =
            |depth| format!("{{ min = [250, -80, 0], max = [{depth}, 80, 90], kind = {kind} }}");
        for (failing, _) in walk(
            &[262, 290].map(|depth| with_box(HALL, &trigger(depth))),
            "--link 2-3 --class assault",
        ) {
            assert_each(&failing, &["cause", "blocker"], &format!("hazard,{name}"));
        }
    }
}
