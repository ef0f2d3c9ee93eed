//! Whole routes as a user asks for them: which are walked, their files, and what the terminal says.

mod support;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use support::{Row, key, linkwalk, read, repo, rows, shared};
use tempfile::tempdir;

const INPUTS: [&str; 13] = [
    "route",
    "class",
    "start_x",
    "start_y",
    "start_z",
    "start_yaw",
    "think_phase",
    "entity",
    "clock",
    "route_type",
    "goal_x",
    "goal_y",
    "goal_z",
];

//   A →   ghost   ← D     a hall, with a team at each end
const HALL: &str = r#"
boxes = [{ min = [-400, -100, -16], max = [400, 100, 0] }]
spawns = [
  { at = [-350, 0, 8], class = "info_player_attacker" },
  { at = [350, 0, 8], class = "info_player_defender" },
  { at = [0, 5000, 0], class = "info_player_start" },
]
objectives = [{ at = [0, 0, 30] }]
"#;
const IN_TWO: &str = r#"
areas = [{ id = 1, min = [-384, -80], max = [0, 80] }, { id = 2, min = [0, -80], max = [384, 80] }]
links = ["1<>2"]
"#;
const IN_THREE: &str = r#"
areas = [
  { id = 9, min = [100, -80], max = [384, 80] },
  { id = 4, min = [-150, -80], max = [100, 80] },
  { id = 7, min = [-384, -80], max = [-150, 80] },
]
links = ["7<>4", "4<>9"]
"#;

/// The rows of `routes.csv` from a walk of one scene.
fn routes(scene: &str, flags: &[&str]) -> Vec<Row> {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("hall.scene.toml"), scene).unwrap();
    let walk = ["walk", "hall.scene.toml", "--out", "run", "--no-report", "--routes", "20"];
    linkwalk(&folder, [&walk, flags].concat()).exits(0);
    rows(&read(folder.path().join("run/routes.csv")))
}

fn values(rows: &[Row], columns: &[&str]) -> Vec<String> {
    rows.iter().map(|row| key(row, columns)).collect()
}

/// `roof_hatch`, with a spawn above and an objective below.
fn write_hatch(folder: &Path) {
    let landmarks = "spawns = [{ at = [-120, 0, 128] }]\nobjectives = [{ at = [150, 0, 0] }]\n";
    let scene = read(repo("maps/roof_hatch.scene.toml")) + landmarks;
    fs::write(folder.join("hatch.scene.toml"), scene).unwrap();
}

#[test]
fn routes_go_between_spawns_and_objectives_and_to_far_spots() {
    let routes = routes(&[HALL, IN_TWO].concat(), &["--class", "assault"]);
    assert_eq!(values(&routes, &["outcome"]), ["clean"; 20]);
    let trips = BTreeSet::from_iter(values(&routes, &["start_x", "goal_x"]));
    for trip in [
        "-350.000,0.000",
        "350.000,0.000",
        "-350.000,350.000",
        "350.000,-350.000",
        "0.000,-350.000",
    ] {
        assert!(trips.contains(trip), "{trip}: {trips:?}");
    }
    let is_roaming = |row: &&Row| row["start_y"] != "0.000";
    assert_eq!(routes.iter().filter(is_roaming).count(), 4);
}

#[test]
fn the_routes_depend_on_the_seed_and_not_on_ids_areas_rules_or_other_classes() {
    let inputs = |mesh, flags: &[&str]| {
        let mut routes = routes(&[HALL, mesh].concat(), flags);
        routes.retain(|row| row["class"] == "support");
        values(&routes, &INPUTS)
    };
    let usual = inputs(IN_TWO, &["--class", "support"]);
    assert_eq!(usual, inputs(IN_THREE, &["--rules", "all"]));
    assert_ne!(usual, inputs(IN_TWO, &["--class", "support", "--seed", "1"]));
}

#[test]
fn the_juggernaut_walks_only_on_his_maps_or_when_he_is_named() {
    let starts = |scene: &str, flags: &[&str]| {
        let mut routes = routes(scene, flags);
        routes.retain(|row| row["class"] == "juggernaut" && row["route_type"] == "fastest");
        BTreeSet::from_iter(values(&routes, &["start_x"])).into_iter().collect::<Vec<_>>()
    };
    let hall = [HALL, IN_TWO].concat();
    assert!(starts(&hall, &[]).is_empty());
    assert_eq!(starts(&hall, &["--class", "juggernaut"]), ["-350.000", "350.000"]);
    let his = hall.replace("[0, 0, 30]", "[40, 0, 30], class = 'neo_juggernautspawnpoint'");
    assert_eq!(starts(&his, &[]), ["40.000"]);
}

fn check_sameness(folder: &Path, walk: &[&str]) {
    let tables = |flags: &[&str], names: &[&str]| {
        linkwalk(folder, [&["walk", "--out", "run"], walk, flags].concat()).exits(0);
        Vec::from_iter(names.iter().map(|name| read(folder.join("run").join(name))))
    };
    let names = ["links.csv", "trials.csv", "routes.csv", "stuck.csv", "sites.csv"];
    let alone = tables(&["--routes", "10", "--jobs", "1"], &names);
    assert!(alone == tables(&["--routes", "10", "--jobs", "3", "--no-reuse"], &names));
    assert!(rows(&alone[3]).len() > 5);
    assert!(alone[..2] == tables(&[], &names[..2]));
    assert!(!folder.join("run/routes.csv").exists());
}

#[test]
fn threads_change_no_byte_and_routes_change_no_link() {
    let folder = tempdir().unwrap();
    write_hatch(folder.path());
    check_sameness(folder.path(), &["hatch.scene.toml", "--rules", "stock,drop-column"]);
}

#[test]
#[ignore = "needs the reference data"]
fn on_real_maps_threads_change_no_byte_and_routes_change_no_link() {
    let walk = [&shared("corpus/maps"), "--map", "cs_*", "--rules", "stock,latest"];
    check_sameness(tempdir().unwrap().path(), &walk);
}

#[test]
fn a_route_is_replayed_and_explained_as_the_run_walked_it() {
    let folder = tempdir().unwrap();
    write_hatch(folder.path());
    linkwalk(&folder, ["walk", "hatch.scene.toml", "--out", "run", "--routes", "5"]).exits(0);
    let replayed = linkwalk(&folder, ["replay", "run/routes.csv"]).exits(0).stdout;
    assert_eq!(replayed, read(folder.path().join("run/routes.csv")));
    let event = &rows(&read(folder.path().join("run/stuck.csv")))[0];
    let explain = ["explain", "run", "hatch", &event["route"], "--class", &event["class"]];
    let ran = linkwalk(&folder, explain).exits(0);
    let (stuck, site) =
        (format!("Stuck at tick {}", event["tick"]), format!("site {}", event["site"]));
    for words in ["by the areas 1 2", &stuck, &site, "is stuck, so it jumps"] {
        assert!(ran.stdout.contains(words), "{words}:\n{}", ran.stdout);
    }
    assert_eq!(ran.stderr, "");
    assert!(
        linkwalk(&folder, ["explain", "run", "hatch", "5"]).exits(2).stderr.contains("no route 5")
    );
}

#[test]
fn too_many_routes_are_refused_at_once() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("many.toml"), "routes = 20001").unwrap();
    for args in [&["walk", "--routes", "20001"][..], &["walk", "many.toml"]] {
        assert!(linkwalk(&folder, args).exits(2).stderr.contains("20000"));
    }
}

#[test]
fn audit_has_a_mappers_defaults_and_only_a_plain_walk_speaks_of_its_older_bot() {
    let folder = tempdir().unwrap();
    let ran = |args: &[&str]| {
        let ledge = [&repo("maps/ledge.scene.toml"), "--class", "recon", "--out", "run"];
        linkwalk(&folder, [args, &ledge].concat()).exits(0).stdout
    };
    assert_eq!(ran(&["walk"]).matches("--rules latest").count(), 1);
    assert!(!ran(&["walk", "--rules", "stock"]).contains("August"));
    assert!(!ran(&["audit"]).contains("August"));
    let manifest: serde_json::Value =
        serde_json::from_str(&read(folder.path().join("run/run.json"))).unwrap();
    let settings = &manifest["settings"];
    assert_eq!(
        (&settings["routes"], &settings["rule_sets"][0]["name"]),
        (&200.into(), &"latest".into())
    );
    assert_eq!(settings["kinds"].as_array().unwrap().len(), 5);
    assert_eq!(rows(&read(folder.path().join("run/routes.csv"))).len(), 200);
}
