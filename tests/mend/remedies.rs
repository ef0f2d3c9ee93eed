//! What `mend` makes of each situation, at every turn and at a second size.

use std::collections::BTreeSet;

use crate::scenes::{at_every_turn, reported, two_sizes, with};
use crate::support::{Row, built_in, read, repo};
use crate::{folder_with, is_failing, run, table, unclean, walked};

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

/// For each scene at each turn: the kinds of edit that were made, and the mended map's results.
fn mended(scenes: &[String], rules: &str) -> Vec<(String, Vec<Row>)> {
    let (folder, names) = at_every_turn(scenes);
    run(&folder, &format!("mend . --rules {rules} --routes 10 --out mended")).exits(0);
    let (edits, report) =
        (table(&folder, "mended/mends.csv"), read(folder.path().join("mended/mends.md")));
    assert!(!edits.is_empty(), "{report}");
    let results = walked(&folder, "mended", rules);
    let each = |name: &String| {
        let kinds: BTreeSet<&str> =
            edits.iter().filter(|row| row["map"] == *name).map(|row| &*row["edit"]).collect();
        assert!(!kinds.is_empty(), "{name} has no edit:\n{report}");
        let results = results.iter().filter(|row| row["map"] == *name).cloned().collect();
        (Vec::from_iter(kinds).join(" "), results)
    };
    names.iter().map(each).collect()
}

#[track_caller]
fn assert_crossed(results: &[Row], is_meant: fn(&Row) -> bool) {
    let meant: Vec<&Row> = results.iter().filter(|row| is_meant(row)).collect();
    assert!(!meant.is_empty() && meant.iter().all(|row| row["verdict"] == "crossed"), "{meant:#?}");
}

#[track_caller]
fn assert_left_alone(scenes: &[String], flags: &str) -> String {
    let (folder, _) = at_every_turn(scenes);
    run(&folder, &format!("mend . {flags} --routes 10 --out mended")).exits(0);
    let report = read(folder.path().join("mended/mends.md"));
    assert!(table(&folder, "mended/mends.csv").is_empty(), "{report}");
    assert!(crate::support::files(folder.path().join("mended"), ".toml").is_empty());
    report
}

fn scene(name: &str) -> String {
    read(repo(&format!("tests/data/scenes/{name}.scene.toml")))
}

#[test]
fn a_low_beam_gets_a_crouch_mark_that_begins_soon_enough() {
    let lintel = built_in("lintel_60");
    let long = with(&lintel, &[("-144", "-544"), ("-128", "-528"), ("-64, 60]", "-64, 63]")]);
    let scenes = [
        &[lintel, long][..],
        &two_sizes("crouch-from-16", &[("-64, 61]", "-64, 60]"), ("240", "420")]),
        &two_sizes(
            "raised-vent-mouth",
            &[("28, 16]", "28, 14]"), ("z = 16", "z = 14"), ("79]", "78]")],
        ),
    ];
    for (edits, results) in mended(&scenes.concat(), "stock") {
        assert_eq!(edits, "mark-crouch");
        assert_crossed(&results, |row| row["class"] != "juggernaut");
    }
}

#[test]
fn only_a_strip_of_a_large_area_is_marked() {
    let folder = folder_with(&built_in("lintel_60"));
    run(&folder, "mend a.scene.toml --rules stock --out mended").exits(0);
    let results = walked(&folder, "mended", "stock");
    let mut crouching = results.iter().filter(|row| row["kinds"] == "crouch");
    assert!(crouching.all(|row| row["x"].parse::<f32>().unwrap().abs() <= 80.0), "{results:#?}");
    assert_eq!(read(folder.path().join("mended/a.scene.toml")).matches("crouch\"]").count(), 2);
}

#[test]
fn a_drop_is_linked_only_where_the_hatch_is() {
    let hatch = built_in("roof_hatch");
    let moved =
        with(&hatch, &[("[64, 64, 128]", "[64, -110, 128]"), ("[0, 128, 112]", "[0, -50, 112]")]);
    for (edits, results) in mended(&[hatch, moved], "stock") {
        assert_eq!(edits, "split");
        assert_crossed(&results, |row| row["kinds"] == "drop");
        assert!(!results.iter().any(is_failing));
    }
}

#[test]
fn a_gap_that_one_class_passes_keeps_its_link() {
    let report = assert_left_alone(&[built_in("crouch_gap_57")], "--rules stock");
    assert!(report.contains("a cut would take 1>2 from Recon"), "{report}");
    assert!(
        report.contains("raise the ceiling") && report.contains("the rule crouch-gap"),
        "{report}"
    );
}

#[test]
fn a_class_that_is_not_walked_keeps_its_links_too() {
    assert_left_alone(
        &[built_in("crouch_gap_57"), LEDGE.to_owned()],
        "--rules stock --class support",
    );
}

#[test]
fn a_class_that_does_not_play_earns_no_edit() {
    let beam = with(&built_in("lintel_60"), &[("-64, 60]", "-64, 80]")]);
    let report = assert_left_alone(std::slice::from_ref(&beam), "--rules stock");
    assert!(report.contains("no class that plays the map fails there"), "{report}");
    for (edits, results) in mended(&[beam], "stock --class juggernaut") {
        assert_eq!(edits, "mark-crouch");
        assert_crossed(&results, |_| true);
    }
}

#[test]
fn a_gap_too_wide_for_anyone_is_cut() {
    let scenes = two_sizes("gap-too-wide", &[("[220,", "[300,"), ("[380,", "[460,")]);
    for (edits, results) in mended(&scenes, "stock") {
        assert_eq!((edits.as_str(), results.len()), ("cut", 0));
    }
}

#[test]
fn a_cut_takes_one_direction_and_needs_a_way_round() {
    for (edits, results) in mended(&[CLIFF_WITH_RAMP.to_owned()], "stock") {
        assert_eq!(edits, "cut");
        let has = |link: &str| results.iter().any(|row| row["link"] == link);
        assert!(has("1>2") && !has("2>1"));
    }
    // Without the ramp the cut would leave bots at the foot with no plan at all.
    let no_ramp = [
        (r#"{ min = [0, 100, 0], max = [240, 260, 90], rises = "west" },"#, ""),
        ("{ id = 3, min = [0, 120], max = [240, 240], z = [90, 0, 0, 90] },", ""),
        (r#""4<>3", "3<>5", "#, ""),
    ];
    let report = assert_left_alone(&[with(CLIFF_WITH_RAMP, &no_ramp)], "--rules stock");
    assert!(report.contains("no way round 2>1"), "{report}");
}

#[test]
fn a_railing_gets_an_area_on_top_before_it_gets_a_cut() {
    for (edits, results) in mended(&[scene("railing")], "stock") {
        assert_eq!(edits, "add-area");
        assert!(!results.iter().any(|row| is_failing(row) && row["class"] != "juggernaut"));
    }
}

#[test]
fn no_link_leads_into_a_pit() {
    let scenes = two_sizes("pit-with-unjumpable-exit", &[("-96", "-140"), ("-112", "-156")]);
    for (edits, results) in mended(&scenes, "stock") {
        assert_eq!(edits, "cut");
        assert!(results.iter().all(|row| !row["link"].ends_with(">3")));
        assert_crossed(&results, |row| row["link"] != "3>2");
    }
}

#[test]
fn a_pit_with_an_objective_stays_open() {
    assert_left_alone(
        &[reported("pit-with-unjumpable-exit") + "objectives = [{ at = [60, 0, -96] }]"],
        "--rules stock",
    );
}

#[test]
fn a_rightly_blocked_area_is_unchanged() {
    assert_left_alone(
        &two_sizes("split-a-rightly-blocked-area", &[("50,", "70,")]),
        "--rules stock",
    );
}

#[test]
fn an_opening_is_linked_both_ways() {
    let scenes = two_sizes("unlinked-opening", &[("-32,", "280,"), (" 32,", " 330,")]);
    for (edits, results) in mended(&scenes, "stock") {
        assert_eq!(edits, "link");
        assert_crossed(&results, |_| true);
        let is_through_wall = |row: &&Row| {
            let [x, y] = ["x", "y"].map(|axis| row[axis].parse::<f32>().unwrap().abs());
            row["class"] == "recon" && (x == 8.0 || y == 8.0) && x.max(y) < 400.0
        };
        assert_eq!(results.iter().filter(is_through_wall).count(), 2);
    }
}

#[test]
fn a_backwards_ladder_is_flipped() {
    let scenes = [
        two_sizes("ladder-backwards", &[("170", "140"), ("158", "128"), ("190]", "160]")]),
        two_sizes("ladder-backwards-no-exit", &[("150]", "120]"), ("z = 150", "z = 120")]),
    ];
    for (edits, results) in mended(&scenes.concat(), "stock") {
        assert_eq!(edits, "flip-ladder");
        let by_ladder: Vec<&Row> = results.iter().filter(|row| row["kinds"] == "ladder").collect();
        assert_eq!(by_ladder.len(), 8, "up and down, for each class");
        assert!(by_ladder.iter().map(|row| unclean(row)).sum::<u32>() <= 6, "{by_ladder:#?}");
    }
}

#[test]
fn routes_that_had_no_plan_do_not_count_against_a_flip() {
    let folder = folder_with(&reported("ladder-backwards-no-exit"));
    run(&folder, "mend a.scene.toml --rules stock --routes 100 --out mended").exits(0);
    assert_eq!(table(&folder, "mended/mends.csv")[0]["edit"], "flip-ladder");
}

#[test]
fn top_areas_are_fitted_to_the_rim() {
    let scenes = two_sizes("ladder-hole-rim", &[("-56]", "-60]"), ("[-62, 52]", "[-62, 58]")]);
    for (edits, results) in mended(&scenes, "stock") {
        assert!(edits.contains("fit-rim") && !edits.contains("cut"), "{edits}");
        let descents = results.iter().filter(|row| row["link"].ends_with(">L1>1"));
        assert!(descents.clone().count() == 8 && descents.map(unclean).sum::<u32>() <= 8);
    }
}

#[test]
fn with_several_rule_sets_an_edit_holds_under_each() {
    for (_, results) in mended(&[built_in("lintel_60"), built_in("roof_hatch")], "stock,all") {
        assert!(!results.iter().any(|row| is_failing(row) && row["class"] != "juggernaut"));
    }
    // The rule gets every class down by the whole link, so one lane must serve them under it too.
    assert_left_alone(&[built_in("roof_hatch")], "--rules drop-column");
}
