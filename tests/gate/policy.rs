//! What counts as harm in a whole change: routes, pruning, and faults by their severity.

use std::fs;

use tempfile::tempdir;

use crate::edits;
use crate::forge::put;
use crate::repo::{DUCT_MESH, Repo};
use crate::scenes::{changes, cut_hall, two_runs, with};
use crate::support::{HALL, Ran, assert_says, built_in, linkwalk, read, repo, rows, run};

/// The base and the head of one of the stored edits.
fn stored(name: &str) -> [String; 2] {
    ["base", "head"].map(|side| read(repo(&format!("tests/data/edits/{name}/{side}.scene.toml"))))
}

fn checked(base: &str, head: &str, flags: &str) -> Ran {
    Repo::of_edit(base, head).premerge(&format!("main --format csv {flags}"))
}

/// The sorts of change, such as `route` or `fault`, that have one effect.
fn sorts(ran: &Ran, effect: &str) -> Vec<String> {
    let chosen = rows(&ran.stdout).into_iter().filter(|row| row["change"] == effect);
    let mut sorts: Vec<String> = chosen.map(|row| row["what"].clone()).collect();
    sorts.sort();
    sorts.dedup();
    sorts
}

#[test]
fn each_harmful_edit_fails_for_its_own_reason() {
    for (name, sort) in [
        ("mesh-of-another-place", "floor"),
        ("spawn-room-deleted", "reach"),
        ("spawn-moved-to-an-island", "route"),
        ("objective-moved-off-the-mesh", "fault"),
        ("merged-over-a-wall", "fault"),
        ("wall-built-inside-an-area", "route"),
        ("link-through-a-wall", "link"),
        ("long-detour", "route"),
        ("all-marked-crouch", "route"),
    ] {
        let [base, head] = stored(name);
        let ran = checked(&base, &head, "--routes 30").exits(1);
        assert!(sorts(&ran, "harm").contains(&sort.into()), "{name}: {}", ran.stdout);
    }
}

#[test]
fn each_harmless_edit_passes() {
    for name in ["nook-pruned", "shortcut-added", "bad-link-cut"] {
        let [base, head] = stored(name);
        let ran = checked(&base, &head, "").exits(0);
        let pruned = changes(&ran, "pruned");
        assert_eq!(pruned == ["9,,reachable,deleted"], name == "nook-pruned", "{pruned:?}");
    }
}

#[test]
fn an_empty_mesh_and_another_maps_mesh_are_harm() {
    let repo = Repo::new();
    repo.edit_duct(|mesh| mesh.areas.clear());
    assert!(repo.harms().iter().any(|harm| harm.ends_with("wrong-mesh")));
    repo.copy("roof_hatch.nav", DUCT_MESH);
    repo.premerge("main").exits(1);
}

//   S ─ 1 ─ 2 ─ G      the link between 1 and 2 is cut, and the way round is by 3
//       └ 3 ┘
fn yard(depth: i32, links: &str) -> String {
    format!(
        r#"boxes = [{{ min = [-1100, -100, -16], max = [1100, 3000, 0] }}]
areas = [
  {{ id = 1, min = [-1000, -32], max = [0, 32] }},
  {{ id = 2, min = [0, -32], max = [1000, 32] }},
  {{ id = 3, min = [-128, 32], max = [-64, {depth}] }},
  {{ id = 4, min = [-128, {depth}], max = [128, {far}] }},
  {{ id = 5, min = [64, 32], max = [128, {depth}] }},
]
links = [{links}"1<>3", "3<>4", "4<>5", "5<>2"]
spawns = [{{ at = [-950, 0, 0] }}]
objectives = [{{ at = [950, 0, 0] }}]"#,
        far = depth + 64
    )
}

#[test]
fn a_way_round_is_harm_only_if_it_takes_a_fifth_longer() {
    let cut = |depth| checked(&yard(depth, r#""1<>2", "#), &yard(depth, ""), "");
    cut(96).exits(0);
    let ran = cut(600).exits(1);
    assert_eq!(sorts(&ran, "harm"), ["route"]);
    assert_says(&ran.stdout, ",0.000,0.000,0.031,route,");
}

#[test]
fn routes_alone_see_a_wall_round_a_spawn_or_an_objective() {
    for x in [104, 404] {
        let wall = format!("boxes = [{{ min = [{x}, -80, 0], max = [{}, 80, 200] }}, ", x + 2);
        let ran = checked(
            HALL,
            &with(HALL, "boxes = [", &wall),
            "--no-report --kind drop --class support --routes 40",
        )
        .exits(1);
        assert!(sorts(&ran, "harm").contains(&"stuck".into()), "{}", ran.stdout);
        assert!(changes(&ran, "harm").contains(&",support,arrives,stuck".into()), "{}", ran.stdout);
    }
}

#[test]
fn a_map_that_loses_its_spawns_or_objectives_is_harmed() {
    for key in ["spawns", "objectives"] {
        let ran = checked(HALL, &with(HALL, &format!("{key} = ["), "# "), "").exits(1);
        assert!(sorts(&ran, "harm").contains(&"landmark".into()));
    }
    checked(HALL, &with(HALL, "[480, 0, 0]", "[300, 20, 0]"), "").exits(0);
}

#[test]
fn deleting_is_pruning_unless_it_takes_a_landmark_a_way_or_a_tenth_of_the_floor() {
    // A nook of some depth beside area 2, and behind it a closet.
    let hall = |nook: Option<i32>, closet: bool, extra: &str| {
        let mut areas = String::from("areas = [");
        let mut links = String::from("links = [");
        if let Some(depth) = nook {
            areas += &format!("{{ id = 8, min = [160, 64], max = [224, {}] }},", 64 + depth);
            links += if closet { r#""2<>8", "8<>9", "# } else { r#""2<>8", "# };
        }
        areas += if closet { "{ id = 9, min = [160, 128], max = [224, 160] }," } else { "" };
        let text = with(&with(HALL, "areas = [", &areas), "links = [", &links);
        with(
            &with(&text, "[528, 80, 0]", "[528, 400, 0]"),
            "spawns = [",
            &format!("spawns = [{extra}"),
        )
    };
    let ran = checked(&hall(Some(64), false, ""), &hall(None, false, ""), "").exits(0);
    assert_eq!(changes(&ran, "pruned"), ["8,,reachable,deleted"]);
    let ran = checked(&hall(Some(128), false, ""), &hall(None, false, ""), "").exits(1);
    assert_eq!(sorts(&ran, "harm"), ["floor"]);
    let ran = checked(&hall(Some(64), true, ""), &hall(None, true, ""), "").exits(1);
    assert_eq!((sorts(&ran, "harm"), sorts(&ran, "pruned")), (vec!["reach".into()], vec![]));
    let ran =
        checked(&hall(Some(64), false, "{ at = [192, 100, 0] }, "), &hall(None, false, ""), "");
    assert_says(&ran.exits(1).stdout, "1 area deleted; holds info_player");
}

#[test]
fn cutting_the_way_into_a_trap_is_no_harm() {
    let pit = "areas = [{ id = 9, min = [128, 80], max = [384, 336], z = -200 },";
    let floor = "boxes = [{ min = [128, 80, -216], max = [384, 336, -200] }, ";
    let head = with(&with(HALL, "areas = [", pit), "boxes = [", floor);
    let ran = checked(&with(&head, "links = [", r#"links = ["2>9 south", "#), &head, "").exits(0);
    assert_says(&ran.stdout, "it was a trap");
}

#[test]
fn a_new_note_passes_and_an_added_map_with_an_error_does_not() {
    let repo = Repo::new();
    repo.edit_duct(|mesh| edits::area(mesh, 1).attributes |= edits::BLOCKED);
    let ran = repo.premerge("main --format csv").exits(0);
    assert_eq!(changes(&ran, "note"), ["1,,absent,saved-blocker"]);
    repo.put("new/island.scene.toml", cut_hall());
    assert!(repo.harms().iter().any(|harm| harm.ends_with("objective-unreachable")));
}

#[test]
fn a_check_that_only_one_side_ran_finds_nothing_new() {
    let island = with(HALL, "[32, 0, 0] }", "[32, 0, 0] }, { at = [32, 900, 0] }");
    let folder = two_runs(HALL, &island, "");
    run(&folder, "compare base head").exits(1);
    let path = folder.path().join("base/meshes/map.json");
    let mut record: serde_json::Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    record.as_object_mut().unwrap().remove("checks");
    put(&path, record.to_string());
    run(&folder, "compare base head").exits(0);
}

#[test]
fn drop_column_lowers_stuck_events_and_a_rule_set_against_itself_gives_one() {
    let landmarks = "\nspawns = [{ at = [-120, 0, 128] }]\nobjectives = [{ at = [120, 0, 0] }]\n";
    let folder = tempdir().unwrap();
    put(folder.path().join("hatch.scene.toml"), built_in("roof_hatch") + landmarks);
    run(&folder, "walk hatch.scene.toml --routes 40 --rules stock,drop-column --out r").exits(0);
    let ratios = |head: &str| -> Vec<String> {
        let ran = linkwalk(&folder, ["compare", "r:stock", head]).exits(0);
        let all = ran.stdout.lines().filter(|line| line.starts_with("| All "));
        all.map(|line| line.split('|').nth(5).unwrap().trim().to_owned()).collect()
    };
    assert_eq!(ratios("r:stock"), ["1.00 (1.00 to 1.00)"; 3]);
    let stuck = &ratios("r:drop-column")[0];
    let upper: f32 = stuck.rsplit(' ').next().unwrap().trim_end_matches(')').parse().unwrap();
    assert!(upper < 1.0, "{stuck}");
    let ran = run(&folder, "compare r:drop-column r:stock --format csv").exits(1);
    assert!(sorts(&ran, "harm").contains(&"stuck".into()));
}
