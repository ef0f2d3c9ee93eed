//! What doors, props and other entities do to a link's verdict, and to the confidence in it.

mod forge;
#[path = "forge/remake.rs"]
mod remake;
mod support;

use std::path::Path;

use forge::{Bsp, CLIFF_MESH, CORRIDOR_MESH, DOORWAY, Mesh, Prop, SOLID, cliff, corridor, put};
use remake::Remake;
use support::{Row, files, key, linkwalk, read, repo, rows, shared};
use tempfile::tempdir;

/// The rows of links.csv for Assault on some maps, and the warnings.
fn walk(maps: impl AsRef<Path>, flags: &[&str]) -> (Vec<Row>, String) {
    let folder = tempdir().unwrap();
    let args = ["walk", maps.as_ref().to_str().unwrap(), "--class", "assault", "--out", "run"];
    let ran = linkwalk(&folder, [&args, flags].concat()).exits(0);
    (rows(&read(folder.path().join("run/links.csv"))), ran.stderr)
}

/// Verdict, refusal and confidence of the first link, and the warnings.
fn first_link(maps: impl AsRef<Path>) -> (String, String) {
    let (links, warnings) = walk(maps, &[]);
    (key(&links[0], &["verdict", "refusal", "confidence"]), warnings)
}

fn result(bsp: &Bsp, mesh: Mesh) -> (String, String) {
    let maps = tempdir().unwrap();
    mesh.put_with(bsp, &maps, "a");
    first_link(&maps)
}

fn through_corridor(bsp: Bsp) -> String {
    result(&bsp, CORRIDOR_MESH).0
}

fn door(keys: &str) -> Bsp {
    corridor().brush_entity(DOORWAY, SOLID, &format!("classname=func_door; targetname=d; {keys}"))
}

#[test]
fn each_entity_across_a_corridor_gives_its_verdict_at_any_size_and_turn() {
    let home = repo("tests/data/entities");
    let expected = rows(&read(format!("{home}/expected.csv")));
    let columns = ["map", "link", "class", "verdict"];
    for (stretch, quarter_turns) in [([1.0; 3], 0), ([1.5; 3], 1), ([1.25, 2.0, 1.1], 3)] {
        let (folder, remake) = (tempdir().unwrap(), Remake { stretch, quarter_turns });
        let maps = files(format!("{home}/maps"), ".bsp");
        maps.iter().for_each(|bsp| remake.put(bsp, &folder.path().join("maps")));
        let flags = ["--kind", "all", "--class", "support", "--link", "1-2", "--no-report"];
        let args = ["walk", "maps", "--game", &home, "--strict", "--out", "run"];
        assert_eq!(linkwalk(&folder, [&args[..], &flags].concat()).exits(0).stderr, "");
        let links = rows(&read(folder.path().join("run/links.csv")));
        let found: Vec<String> = links.iter().map(|row| key(row, &columns)).collect();
        let wanted = expected.iter().map(|row| key(row, &columns));
        assert_eq!(
            Vec::from_iter(wanted.filter(|row| !found.contains(row))),
            [""; 0],
            "{remake:?}"
        );
        assert_eq!(expected.len(), maps.len());
    }
}

#[test]
fn a_wall_is_climbed_if_its_material_says_so_and_is_a_doubt_if_that_cannot_be_told() {
    let with = |material, files: &[(&str, &str)]| {
        let mut bsp = cliff();
        bsp.west_material = material;
        let pack = |bsp: Bsp, (name, text): &(&str, &str)| {
            bsp.pack(&format!("materials/{name}.vmt"), text.as_bytes())
        };
        result(&files.iter().fold(bsp, pack), CLIFF_MESH).0
    };
    let rungs = ("metal/rungs", "LightmappedGeneric { $basetexture a $SurfaceProp Ladder }");
    let patch =
        ("metal/rusty", "patch { include materials/Metal/Rungs.vmt replace { $envmap b } }");
    assert_eq!(with("METAL/Rungs", &[rungs]), "crossed,,full");
    assert_eq!(with("metal/rusty", &[patch, rungs]), "crossed,,full");
    assert_eq!(
        with("metal/ladder1", &[("metal/ladder1", "a { $surfaceprop metal }")]),
        "failed,,full"
    );
    assert_eq!(with("metal/ladder1", &[]), "failed,,unmodelled-ladder");
}

#[test]
fn a_door_lets_a_bot_by_unless_it_needs_the_use_key_and_either_way_is_a_doubt() {
    assert_eq!(through_corridor(corridor()), "crossed,,full");
    assert_eq!(through_corridor(door("spawnflags=1024")), "crossed,,moving-entity");
    assert_eq!(through_corridor(door("spawnflags=256")), "failed,,moving-entity");
    let trigger = "classname=trigger_multiple; spawnflags=1; OnStartTouch=d,Open,,0,-1";
    let triggered = door("spawnflags=256").brush_entity(DOORWAY, SOLID, trigger);
    assert_eq!(through_corridor(triggered), "crossed,,moving-entity");
}

#[test]
fn neither_a_wall_nor_a_door_elsewhere_is_a_doubt() {
    let wall = corridor().brush_entity(DOORWAY, SOLID, "classname=func_wall");
    assert_eq!(through_corridor(wall), "failed,,full");
    assert_eq!(through_corridor(door("spawnflags=256; origin=0 80 0")), "crossed,,full");
}

#[test]
fn a_nav_blocker_that_is_on_makes_the_planner_refuse_but_stops_no_bot() {
    let blocker = |keys| corridor().brush_entity(DOORWAY, SOLID, keys);
    assert_eq!(
        through_corridor(blocker("classname=func_nav_blocker")),
        "crossed-anyway,blocked-area,full"
    );
    assert_eq!(
        through_corridor(blocker("classname=func_nav_blocker; StartDisabled=1")),
        "crossed,,full"
    );
}

#[test]
fn a_missing_model_is_a_doubt_within_128_of_the_link_or_of_a_trial() {
    let at = |origin| through_corridor(corridor().prop(Prop::at("models/gone.mdl", origin)));
    assert_eq!(at([0.0, 120.0, 0.0]), "crossed,,missing-model");
    assert_eq!(at([0.0, 0.0, 260.0]), "crossed,,full");
    assert_eq!(at([-140.0, 0.0, 0.0]), "crossed,,missing-model", "it is near the starts");
    assert_eq!(at([-240.0, 0.0, 0.0]), "crossed,,full");
    let both = door("spawnflags=1024").prop(Prop::at("models/gone.mdl", [0.0; 3]));
    assert_eq!(through_corridor(both), "crossed,,missing-model+moving-entity");
}

#[test]
fn a_mesh_is_stale_only_for_a_map_of_another_size_that_lacks_the_floor() {
    const WARNING: &str = "warning: a: its mesh was saved for a .bsp of another size\n";
    let half_a_floor = Bsp::new(&[[[-112.0, -48.0, -16.0], [0.0, 48.0, 0.0]]]);
    for (bsp, growth, confidence, warning) in [
        (corridor(), 4, ",full", WARNING),
        (half_a_floor.clone(), 0, ",full", ""),
        (half_a_floor, 4, ",stale-mesh", WARNING),
    ] {
        let (maps, bytes) = (tempdir().unwrap(), bsp.bytes());
        put(maps.path().join("a.nav"), CORRIDOR_MESH.saved_for(bytes.len() - growth));
        put(maps.path().join("a.bsp"), bytes);
        let (link, warnings) = first_link(&maps);
        assert!(link.ends_with(confidence), "{link}");
        assert_eq!(warnings, warning);
    }
}

#[test]
fn a_useable_ladder_is_never_a_silent_failure() {
    let at = |y: i32| {
        let keys = format!("classname=func_useableladder; point0=-20 {y} 4; point1=-20 {y} 204");
        result(&cliff().entity(&keys), CLIFF_MESH)
    };
    let (link, warnings) = at(0);
    assert_eq!(link, "failed,,unmodelled-ladder");
    assert!(warnings.contains("a ladder there is not modelled"), "{warnings}");
    assert_eq!(at(200), ("failed,,full".to_owned(), String::new()));
}

#[test]
#[ignore = "needs the corpus"]
fn on_a_real_map_bots_stand_on_packed_props_and_are_stopped_by_them() {
    let path = shared("corpus/maps/fy_mario_quick.bsp");
    let (links, warnings) = walk(&path, &["--kind", "all", "--strict"]);
    assert!(!warnings.contains("model"), "{warnings}");
    assert!(links.iter().all(|row| !row["confidence"].contains("missing-model")));
    assert!(links.iter().any(|row| row["blocker"].contains(".mdl")));

    // The same map with an empty pakfile lacks every prop.
    let (bare, mut bytes) = (tempdir().unwrap(), std::fs::read(&path).unwrap());
    bytes[forge::lump_entry(forge::PAKFILE)..][..8].fill(0);
    put(bare.path().join("a.bsp"), bytes);
    std::fs::copy(path.replace(".bsp", ".nav"), bare.path().join("a.nav")).unwrap();
    let (bare_links, _) = walk(&bare, &["--kind", "all"]);
    let changes = |with: &str, without: &str| {
        let pairs = links.iter().zip(&bare_links);
        pairs.filter(|(a, b)| a["verdict"] == with && b["verdict"] == without).count()
    };
    assert!(changes("crossed", "no-start") > 10, "props are floor");
    assert!(changes("failed", "crossed") + changes("flaky", "crossed") > 0, "props are in the way");
}

#[test]
#[ignore = "needs the corpus"]
fn on_a_real_map_missing_models_are_named_and_the_links_near_them_marked() {
    let folder = tempdir().unwrap();
    let path = shared("corpus/maps/cs_crackhouse.bsp");
    linkwalk(&folder, ["walk", &path, "--strict", "--class", "assault", "--out", "run"]).exits(2);
    let file = |name: &str| read(folder.path().join("run").join(name));
    let manifest: serde_json::Value = serde_json::from_str(&file("run.json")).unwrap();
    let missing = manifest["maps"][0]["missing_models"].as_array().unwrap();
    assert!(missing.len() > 5 && missing.iter().all(|name| name.to_string().contains(".mdl")));
    let links = rows(&file("links.csv"));
    let marked = links.iter().filter(|row| row["confidence"].contains("missing-model")).count();
    assert!(0 < marked && marked < links.len(), "{marked} of {}", links.len());
}
