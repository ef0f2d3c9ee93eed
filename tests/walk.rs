//! `walk` and `links` as scripts use them: files, exit codes, and sameness from run to run.

mod support;

use std::fs;
use std::path::Path;

use support::{
    HALL, assert_says, built_in, case, files, key, linkwalk, read, repo, rows, run, shared,
};
use tempfile::tempdir;

const EVERY_SET: &str = "stock,crouch-gap,drop-column,small-block-test,headroom-duck,\
    ladder-rework,crawl-exit,break-cover,all";

/// The two CSV files of a walk.
fn tables(args: &[&str]) -> [String; 2] {
    let folder = tempdir().unwrap();
    linkwalk(&folder, [&["walk", "--out", "run"], args].concat()).exits(0);
    ["links.csv", "trials.csv"].map(|name| read(folder.path().join("run").join(name)))
}

fn copy_case(name: &str, folder: &Path) {
    fs::create_dir_all(folder).unwrap();
    for file in [format!("{name}.bsp"), format!("{name}.nav")] {
        fs::copy(case(&file), folder.join(file)).unwrap();
    }
}

#[test]
fn with_no_input_the_built_in_maps_are_walked_into_a_whole_run() {
    let folder = tempdir().unwrap();
    let ran = linkwalk(&folder, ["walk"]).exits(0);
    assert!(ran.stdout.contains("crossed-anyway") && ran.stdout.contains("juggernaut"));
    let out = folder.path().join("out/built-in");
    let manifest: serde_json::Value = serde_json::from_str(&read(out.join("run.json"))).unwrap();
    assert_eq!(manifest["format"], 1);
    assert_eq!(manifest["trials"], rows(&read(out.join("trials.csv"))).len());
    assert_eq!(manifest["maps"].as_array().unwrap().len(), files(repo("maps"), ".toml").len());
    for name in manifest["files"].as_array().unwrap() {
        assert!(out.join(name.as_str().unwrap()).is_file(), "{name}");
    }
}

#[test]
fn failing_links_are_an_exit_status_only_on_request() {
    let folder = tempdir().unwrap();
    linkwalk(&folder, ["walk", "--map", "roof_hatch", "--fail-on", "failing"]).exits(1);
    linkwalk(&folder, ["walk", "--map", "LEDGE", "--fail-on", "failing"]).exits(0);
}

#[test]
fn the_number_of_threads_changes_no_byte() {
    let on = |jobs| tables(&["--rules", "stock,all", "--trials", "5", "--jobs", jobs]);
    assert!(on("1") == on("3"));
}

#[test]
fn sharing_trials_between_rule_sets_changes_no_byte() {
    let args = ["--rules", EVERY_SET, "--trials", "4", "--no-report"];
    assert!(tables(&args) == tables(&[&args[..], &["--no-reuse"]].concat()));
}

#[test]
#[ignore = "needs the reference data"]
fn on_real_maps_neither_threads_nor_sharing_change_a_byte() {
    let maps = shared("corpus/maps");
    let args = [&maps, "--rules", EVERY_SET, "--no-report"];
    let with = |flags: &[&str]| tables(&[&args, flags].concat());
    assert!(with(&["--jobs", "1"]) == with(&["--jobs", "2", "--no-reuse"]));
}

#[test]
fn a_trial_does_not_depend_on_what_else_is_walked() {
    let [_, everything] = tables(&["--rules", "stock,all", "--trials", "6", "--no-report"]);
    let few = ["--map", "ladder_*", "--class", "support", "--kind", "ladder", "--rules", "all"];
    let [_, some] = tables(&[&few[..], &["--trials", "5", "--no-report"]].concat());
    assert!(some.lines().count() > 20);
    assert!(some.lines().all(|line| everything.lines().any(|other| other == line)));
}

#[test]
fn the_seed_moves_only_the_starts_after_the_third() {
    let starts = |seed, is_early: bool| {
        let [_, trials] = tables(&["--map", "ledge", "--trials", "6", "--seed", seed]);
        let chosen =
            rows(&trials).into_iter().filter(|row| (row["trial"].as_str() < "3") == is_early);
        chosen.map(|row| key(&row, &["start_x", "start_y"])).collect::<Vec<_>>()
    };
    assert_eq!(starts("1", true), starts("2", true));
    assert_ne!(starts("1", false), starts("2", false));
}

#[test]
fn a_runs_own_trials_replay_to_the_same_rows() {
    let folder = tempdir().unwrap();
    let walk = ["walk", &repo("walks/headroom-duck.toml"), "--trials", "4", "--seed", "9"];
    linkwalk(&folder, walk).exits(0);
    let trials = "out/headroom-duck/trials.csv";
    let ran = linkwalk(&folder, ["replay", trials]).exits(0);
    assert!(ran.stdout == read(folder.path().join(trials)));
}

#[test]
fn replay_exits_1_when_a_recorded_outcome_differs() {
    let folder = tempdir().unwrap();
    let [_, trials] = tables(&["--map", "ledge"]);
    fs::write(folder.path().join("trials.csv"), trials.replacen("crossed", "stuck", 1)).unwrap();
    let ran = linkwalk(&folder, ["replay", "trials.csv"]).exits(1);
    assert!(ran.stderr.contains("line 2: ledge 1>2 recon: crossed, recorded as stuck"));
}

#[test]
fn a_bad_map_is_named_in_one_line_and_the_others_are_still_walked() {
    let whole = fs::read(case("duct_52.bsp")).unwrap();
    let damages: [(&str, &[u8]); 4] = [
        ("duct_52.bsp", &whole[..whole.len() / 2]),
        ("duct_52.bsp", b""),
        ("duct_52.bsp", b"<!DOCTYPE html><title>404</title>"),
        ("duct_52.nav", &whole),
    ];
    for (name, bytes) in damages {
        let folder = tempdir().unwrap();
        let maps = folder.path().join("mes cartes é");
        ["duct_52", "ledge"].iter().for_each(|name| copy_case(name, &maps));
        fs::write(maps.join(name), bytes).unwrap();
        let ran = linkwalk(&folder, ["walk", "mes cartes é", "--out", "run"]).exits(2);
        assert_eq!(ran.stderr.lines().count(), 1, "{}", ran.stderr);
        assert!(ran.stderr.contains(name), "{}", ran.stderr);
        let results = rows(&read(folder.path().join("run/links.csv")));
        assert!(!results.is_empty() && results.iter().all(|row| row["map"] == "ledge"));
    }
}

#[test]
fn a_selection_of_nothing_or_an_unknown_name_is_refused() {
    let folder = tempdir().unwrap();
    for (flag, value, words) in [
        ("--map", "nowhere_*", "no map matches"),
        ("--link", "98-99", "98-99"),
        ("--rules", "crouch-gab", "did you mean \"crouch-gap\""),
        ("--class", "suport", "did you mean \"support\""),
    ] {
        let ran = linkwalk(&folder, ["walk", flag, value]).exits(2);
        assert!(ran.stderr.contains(words), "{}", ran.stderr);
    }
    assert!(!folder.path().join("out/built-in").exists());
}

#[test]
fn links_needs_only_a_mesh() {
    let mesh = case("ladder_plain.nav");
    let listed = rows(&linkwalk(repo(""), ["links", &mesh]).exits(0).stdout);
    let listed: Vec<_> = listed.iter().map(|row| key(row, &["link", "kinds"])).collect();
    assert_eq!(listed, ["1>L1>2,ladder", "2>L1>1,ladder"]);
}

#[test]
fn every_walk_file_runs_on_the_built_in_maps() {
    let folder = tempdir().unwrap();
    for path in files(repo("walks"), ".toml") {
        let (path, maps) = (path.to_str().unwrap(), repo("maps"));
        let ran = linkwalk(
            &folder,
            ["walk", path, &maps, "--trials", "1", "--routes", "1", "--no-report"],
        )
        .exits(0);
        let is_for_maps = ["lists", "nightly", "premerge"]
            .iter()
            .any(|name| path.ends_with(&format!("{name}.toml")));
        let rules = if is_for_maps { "Rules: latest" } else { "Rules: stock" };
        assert!(ran.stdout.contains(rules), "{path}");
    }
}

#[test]
fn an_error_comes_first_and_is_an_exit_status_on_request_even_with_no_report() {
    let folder = tempdir().unwrap();
    let island = repo("tests/data/faults/objective-on-island.scene.toml");
    let ran = linkwalk(&folder, ["walk", &island]).exits(0);
    assert!(ran.stdout.starts_with("objective-on-island has 1 error"), "{}", ran.stdout);
    linkwalk(&folder, ["walk", &island, "--fail-on", "failing"]).exits(0);
    linkwalk(&folder, ["walk", &island, "--fail-on", "error", "--no-report"]).exits(1);
    linkwalk(&folder, ["walk", "--map", "roof_hatch", "--fail-on", "error"]).exits(0);
}

#[test]
fn a_mesh_that_has_no_floor_under_it_is_failing() {
    let folder = tempdir().unwrap();
    let scene = "boxes = [{ min = [0, 0, -16], max = [256, 128, 0] }]
        areas = [{ id = 1, min = [0, 0], max = [128, 128], z = 500 }, { id = 2, min = [128, 0], max = [256, 128], z = 500 }]
        links = ['1<>2']";
    fs::write(folder.path().join("aloft.scene.toml"), scene).unwrap();
    let ran = linkwalk(&folder, ["walk", "aloft.scene.toml", "--fail-on", "failing"]).exits(1);
    assert!(ran.stdout.contains("wrong-mesh"), "{}", ran.stdout);
}

#[test]
fn links_and_lint_choose_maps_as_walk_does() {
    let folder = tempdir().unwrap();
    ["duct_52", "ledge"].iter().for_each(|name| copy_case(name, &folder.path().join("maps")));
    fs::write(folder.path().join("a.toml"), "maps = 'maps'\nonly = 'duct_*'").unwrap();
    fs::write(folder.path().join("b.toml"), "maps = 'maps'").unwrap();
    let listed = linkwalk(&folder, ["links", "a.toml", "--map", "ledge", "--kind", "all"]).exits(0);
    assert_eq!(rows(&listed.stdout)[0]["map"], "ledge");
    for command in ["walk", "links", "lint"] {
        let ran = linkwalk(&folder, [command, "a.toml", "b.toml"]).exits(2);
        assert!(ran.stderr.contains("b.toml: only one walk file"), "{}", ran.stderr);
    }
}

#[test]
fn the_mend_command_of_a_walk_of_one_link_keeps_its_routes() {
    let folder = tempdir().unwrap();
    run(&folder, "audit --map roof_hatch --link 1-2 --class recon --routes 200 --out r").exits(0);
    let command = "linkwalk mend --class recon --link 1-2 --routes 200 --map roof_hatch --site 1";
    assert_says(&read(folder.path().join("r/maps/roof_hatch.md")), command);
}

#[test]
fn a_log_with_no_report_is_refused_before_it_is_read() {
    let ran = run(tempdir().unwrap(), "walk --no-report --stuck-log missing.log").exits(2);
    assert_says(&ran.stderr, "--stuck-log is for the reports");
}

#[test]
fn mend_removes_its_stale_mesh_of_a_map_named_like_a_formula() {
    let folder = tempdir().unwrap();
    for (scene, is_mended) in [(built_in("roof_hatch"), true), (HALL.to_owned(), false)] {
        fs::write(folder.path().join("=a.scene.toml"), scene).unwrap();
        run(&folder, "mend =a.scene.toml --routes 0").exits(0);
        assert_eq!(folder.path().join("out/mended/=a.scene.toml").exists(), is_mended);
    }
}
