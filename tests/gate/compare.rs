//! Two rule sets on the same maps, and the runs that cannot be compared.

use std::fs;

use tempfile::{TempDir, tempdir};

use crate::forge::{CORRIDOR_MESH, Prop, corridor, pipe, put};
use crate::scenes::{changes, one_way_hall, two_runs, with};
use crate::support::{HALL, assert_says, linkwalk, read, repo, rows, run};

/// A folder with the run `r` of one built-in map.
pub fn walked(map: &str, rules: &str) -> TempDir {
    let folder = tempdir().unwrap();
    run(&folder, &format!("walk --map {map} --rules stock,{rules} --out r")).exits(0);
    folder
}

#[test]
fn small_block_test_sends_support_into_a_duct_that_it_does_not_fit() {
    let folder = walked("duct_47", "small-block-test");
    let ran = run(&folder, "compare r:stock r:small-block-test --format csv").exits(1);
    assert!(ran.stdout.starts_with("map,link,class,change,base,head,x,y,z"));
    assert!(changes(&ran, "harm").contains(&"2>3,support,refused,failed".into()));
    assert!(changes(&ran, "mended").contains(&"2>3,recon,crossed-anyway,crossed".into()));
    insta::assert_snapshot!(run(&folder, "compare r:stock r:small-block-test").exits(1).stdout);
}

#[test]
fn drop_column_mends_the_roof_hatch() {
    let folder = walked("roof_hatch", "drop-column");
    let ran = run(&folder, "compare r:stock r:drop-column --format csv").exits(0);
    assert_eq!(changes(&ran, "mended").len(), 4);
    run(&folder, "compare r:drop-column r:stock").exits(1);
}

#[test]
fn refusing_a_failing_link_mends_and_refusing_a_crossed_one_harms() {
    let ran = run(walked("crouch_gap_57", "crouch-gap"), "compare r:stock r:crouch-gap").exits(0);
    let row = |name: &str| -> Vec<&str> {
        let line = ran.stdout.lines().find(|line| line.contains(name)).unwrap();
        line.split('|').skip(2).take(4).map(str::trim).collect()
    };
    assert_eq!(row("Refused, and had failed"), ["0", "0", "2", "2"]);
    assert_eq!(row("Planning changes"), ["none", "none", "2", "2"]);
    let folder = walked("lipped_gap", "crouch-gap-centre");
    let ran = run(folder, "compare r:stock r:crouch-gap-centre --format csv").exits(1);
    assert!(changes(&ran, "harm").contains(&"1>2,support,crossed,crossed-anyway".into()));
}

#[test]
fn a_rule_that_never_acted_and_the_kinds_left_out_are_named() {
    let folder = tempdir().unwrap();
    run(&folder, "walk --map ledge --kind drop --rules stock,crawl-exit --out r").exits(0);
    let ran = run(&folder, "compare r:stock r:crawl-exit").exits(0);
    assert_says(&ran.stdout, "the rule crawl-exit acted in no trial");
    assert_says(&ran.stdout, "not walked: crouch, ladder, climb, walk");
}

#[test]
fn a_side_must_name_one_rule_set_of_a_run_that_exists() {
    let folder = walked("ledge", "drop-column");
    assert_says(&run(&folder, "compare r r").exits(2).stderr, "it has stock, drop-column");
    assert_says(&run(&folder, "compare r:stock r:drop-colum").exits(2).stderr, "did you mean");
    assert_says(&run(&folder, "compare r:stock gone").exits(2).stderr, "gone: not a run");
}

#[test]
fn runs_are_compared_wherever_they_are_moved_with_their_maps_gone() {
    let folder = two_runs(HALL, &one_way_hall(), "");
    fs::remove_dir_all(folder.path().join("maps")).unwrap();
    let name = if cfg!(windows) { "déjà vu" } else { "déjà vu 03:00" };
    fs::rename(folder.path().join("base"), folder.path().join(name)).unwrap();
    linkwalk(&folder, ["compare", name, "head:stock"]).exits(1);
    linkwalk(&folder, ["compare", &format!(".\\{name}:stock"), "head/run.json"]).exits(1);
}

#[test]
fn a_class_or_kind_that_only_one_side_holds_is_refused() {
    let folder = two_runs(HALL, HALL, "");
    run(&folder, "walk maps --class recon --out few").exits(0);
    assert_says(
        &run(&folder, "compare base few").exits(2).stderr,
        "only the base was walked with the class assault",
    );
    run(&folder, "walk maps --kind all --out more").exits(0);
    assert_says(
        &run(&folder, "compare base more").exits(2).stderr,
        "only the head was walked with the kind climb",
    );
}

#[test]
fn a_map_that_one_side_could_not_read_is_never_passed() {
    let folder = two_runs(HALL, HALL, "");
    put(folder.path().join("maps/other.scene.toml"), HALL);
    put(folder.path().join("maps/map.scene.toml"), "areas = 3");
    run(&folder, "walk maps --out head").exits(2);
    let ran = run(&folder, "compare base head --allow-removed").exits(2);
    assert_says(&ran.stdout, "the head could not read");
    run(&folder, "compare head base").exits(2);
}

#[test]
fn a_side_that_lost_its_models_mends_nothing() {
    let folder = tempdir().unwrap();
    let map = corridor().prop(Prop::at("models/pipe.mdl", [0.0, 0.0, 57.0]));
    CORRIDOR_MESH.put_with(&map, folder.path().join("maps"), "pipe");
    pipe().put(folder.path().join("collision/models/pipe"));
    run(&folder, "walk maps --game collision --out base").exits(0);
    run(&folder, "walk maps --out head").exits(0);
    let ran = run(&folder, "compare base head --format csv").exits(2);
    assert_says(&ran.stderr, "only the head is missing the models models/pipe.mdl");
    assert!(changes(&ran, "mended").is_empty());
    run(&folder, "compare head base").exits(2);
    run(&folder, "compare head head").exits(0);
}

#[test]
fn a_damaged_or_newer_run_is_an_error_that_names_the_file() {
    let folder = two_runs(HALL, HALL, "--kind all --routes 3");
    let damaged = |file: &str, change: &dyn Fn(&str) -> String, cause: &str| {
        let path = folder.path().join("head").join(file);
        let whole = read(&path);
        put(&path, change(&whole));
        let error = run(&folder, "compare base head").exits(2).stderr;
        assert_says(&error, file.rsplit('/').next().unwrap());
        assert_says(&error, cause);
        put(&path, whole);
    };
    damaged("links.csv", &|text| text.split_inclusive('\n').take(5).collect(), "it has 4 rows");
    damaged("links.csv", &|text| with(text, ",3,3,3,", ",3,9,3,"), "line 2");
    damaged("links.csv", &|text| with(text, "3>4", "3>9"), "no link 3>9");
    damaged("links.csv", &|text| with(text, ",recon,", ",vip,"), "for vip");
    damaged("routes.csv", &|text| text.split_inclusive('\n').take(3).collect(), "it has 2 rows");
    damaged("routes.csv", &|text| with(text, "1 2 3 4", "1 2 7 4"), "no area 7");
    damaged("meshes/map.json", &|text| text[..40].to_owned(), "not a mesh record");
    damaged("meshes/map.json", &|text| with(text, "\"format\":1", "\"format\":2"), "newer");
}

#[test]
fn a_long_report_keeps_its_harm_and_says_what_was_cut() {
    let folder = tempdir().unwrap();
    run(&folder, "walk --rules stock,all --out r").exits(0);
    let whole = run(&folder, "compare r:stock r:all").exits(1).stdout;
    let cut = run(&folder, "compare r:stock r:all --max-bytes 4096").exits(1).stdout;
    assert!(cut.len() <= 4096 && whole.len() > 4096 && !whole.contains("Cut to fit"));
    assert_says(&cut, &whole[..whole.find("### To accept").unwrap()]);
    assert_says(&cut, "**Cut to fit:**");
}

#[test]
fn the_size_holds_for_any_number_of_rule_sets() {
    let sets: String =
        (0..30).map(|n| format!("[sets.s{n}]\nheadroom-duck.reach = {}\n", 40 + n)).collect();
    let names: Vec<String> = (0..30).map(|n| format!("s{n}")).collect();
    let folder = tempdir().unwrap();
    put(folder.path().join("w.toml"), format!("maps = ['.']\nrules = {names:?}\n{sets}"));
    put(folder.path().join("hall.scene.toml"), HALL);
    run(&folder, "nightly w.toml --routes 0").exits(0);
    put(folder.path().join("hall.scene.toml"), one_way_hall());
    let cut = run(&folder, "nightly w.toml --routes 0 --max-bytes 4096").exits(1).stdout;
    assert!(cut.len() <= 4096, "{cut}");
    assert_says(&cut, "28 more rule sets, 28 with harm");
}

#[test]
fn ladder_totals_blocked_areas_and_the_trials_in_which_a_rule_acted_are_given() {
    let squeezed = |folder, head: &str| {
        let ran = run(folder, &format!("compare r:stock r:{head}"));
        ran.stdout.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let text = squeezed(walked("ladder_plain", "ladder-rework"), "ladder-rework");
    assert_says(&text, "Up ladders: 0 of 12 → 0 of 12. Down ladders: ");
    assert_says(&text, "| ladder-rework | – | 12 |");
    let text = squeezed(walked("duct_47", "small-block-test"), "small-block-test");
    assert_says(&text, "| duct_47 | 2 → 0 | 2 3 | | |");
}

/// These files were written by the first release. They must never be regenerated.
#[test]
fn the_stored_run_and_waiver_file_of_format_1_still_open() {
    let stored = repo("tests/data/stored");
    let ran = run(&stored, "compare run-1:stock run-1:small-block-test --format csv").exits(1);
    assert_eq!(changes(&ran, "harm").len(), 6);
    let ran = run(&stored, "compare run-1:stock run-1:small-block-test --waivers waivers-1.csv");
    assert_says(&ran.exits(0).stdout, "6 waived");

    let folder = tempdir().unwrap();
    run(&folder, "walk --map duct_47 --map ladder_plain --map lintel_60 --out now").exits(0);
    let ran = linkwalk(&folder, ["compare", &format!("{stored}/run-1:stock"), "now"]).exits(0);
    assert_says(&ran.stdout, "on 3 maps.");
}

/// Nor must these, which were written by version 0.2.0.
#[test]
fn the_stored_run_with_routes_still_opens_and_replays() {
    let (stored, folder) = (repo("tests/data/stored/run-1-routes"), tempdir().unwrap());
    let flags = "--map lintel_52 --map ladder_plain --routes 6 --class support --class recon";
    run(&folder, &format!("audit {flags} --out now")).exits(0);
    let ran = linkwalk(&folder, ["compare", &stored, "now", "--format", "csv"]).exits(0);
    assert_eq!(rows(&ran.stdout), []);
    let ran = linkwalk(&folder, ["replay", &format!("{stored}/routes.csv")]).exits(0);
    assert_says(&ran.stderr, "clean or not: 24 of 24");
}
