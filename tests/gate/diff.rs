//! `diff`, and its check of two meshes alone.

use serde_json::Value;
use tempfile::tempdir;

use crate::edits;
use crate::forge::put;
use crate::scenes::{cut_hall, one_way_hall, waiver_lines};
use crate::support::{HALL, assert_says, case, linkwalk, run};
use linkwalk::unstable::formats::nav::{NavFile, Visible};
use linkwalk::unstable::{AreaId, Vec3, edit};

fn of_edit(name: &str, change: impl FnOnce(&mut NavFile)) -> Value {
    let (folder, old) = (tempdir().unwrap(), case(&format!("{name}.nav")));
    edits::edit(&old, folder.path().join("new"), change);
    serde_json::from_str(&linkwalk(&folder, ["diff", &old, "new", "--format=json"]).exits(0).stdout)
        .unwrap()
}

/// Kept, added and removed.
pub fn counts(part: &Value) -> [u64; 3] {
    ["kept", "added", "removed"].map(|name| part[name].as_u64().unwrap())
}

#[test]
fn ids_and_order_are_no_change() {
    let diff = of_edit("ladder_plain", edits::renumber);
    assert_eq!(
        ["areas", "links", "ladders"].map(|p| counts(&diff[p])),
        [[2, 0, 0], [2, 0, 0], [1, 0, 0]]
    );
    assert_eq!(diff["ladders"]["changed"], 0);
}

#[test]
fn links_match_within_32_flat_and_18_in_height() {
    let kept = |x, y, z| {
        counts(&of_edit("lintel_60", |mesh| edits::shift(mesh, Vec3::new(x, y, z)))["links"])[0]
    };
    assert_eq!([kept(32.0, 0.0, 0.0), kept(0.0, 0.0, 17.9), kept(0.0, 160.0, 0.0)], [2; 3]);
    assert_eq!([kept(33.0, 0.0, 0.0), kept(0.0, 0.0, 19.0), kept(25.0, 153.0, 0.0)], [0; 3]);
}

#[test]
fn a_link_matches_one_of_another_kind_and_the_flag_is_told() {
    let diff = of_edit("duct_62", |mesh| edits::area(mesh, 2).attributes = 0);
    assert_eq!((counts(&diff["links"]), &diff["links"]["changed"]), ([6, 0, 0], &2.into()));
    let flag = &diff["flags"][0];
    assert_eq!([&flag["change"], &flag["id"], &flag["detail"]], ["cleared", "2", "CROUCH"]);
}

#[test]
fn a_split_keeps_every_link_and_every_place() {
    let diff = of_edit("duct_62", |mesh| {
        let at = edits::area(mesh, 1).north_west.x + 64.0;
        *mesh =
            edit::apply(mesh, &[edit::MeshEdit::Split { area: AreaId(1), axis: 0, at }]).unwrap();
    });
    assert_eq!((counts(&diff["areas"]), counts(&diff["links"])), ([3, 2, 1], [6, 2, 0]));
    assert_eq!(diff["unreachable"], Value::Array(Vec::new()));
}

#[test]
fn a_turned_ladder_is_told() {
    let diff = of_edit("ladder_plain", |mesh| mesh.ladders[0].direction = 1);
    assert_says(
        diff["ladders"]["changes"][0]["detail"].as_str().unwrap(),
        "faces west, 1 exit → 200 high, faces east",
    );
}

#[test]
fn a_cut_link_shows_what_became_unreachable() {
    let folder = tempdir().unwrap();
    put(folder.path().join("old.scene.toml"), HALL);
    put(folder.path().join("new.scene.toml"), one_way_hall());
    insta::assert_snapshot!(run(&folder, "diff old.scene.toml new.scene.toml").exits(0).stdout);
}

#[test]
fn a_file_that_is_no_mesh_is_named() {
    let folder = tempdir().unwrap();
    put(folder.path().join("a.nav"), "version https://git-lfs.github.com/spec/v1\n");
    assert_says(
        &run(&folder, "diff a.nav a.nav").exits(2).stderr,
        "a.nav: it is only a Git LFS pointer",
    );
}

#[test]
fn the_check_fails_a_cut_until_it_is_waived_and_passes_its_undoing() {
    let folder = tempdir().unwrap();
    put(folder.path().join("old/hall.scene.toml"), HALL);
    put(folder.path().join("hall.scene.toml"), cut_hall());
    let line = "diff --check old/hall.scene.toml hall.scene.toml";
    put(folder.path().join("w.csv"), waiver_lines(&run(&folder, line).exits(1)));
    run(&folder, &format!("{line} --waivers w.csv")).exits(0);
    assert_says(&run(&folder, &format!("{line} --format json")).exits(1).stdout, r#""harm""#);
    run(&folder, "diff --check hall.scene.toml old/hall.scene.toml").exits(0);
}

#[test]
fn lost_visibility_is_told_and_fails_the_check() {
    let folder = tempdir().unwrap();
    edits::edit(case("duct_62.nav"), folder.path().join("old.nav"), |mesh| {
        let all =
            mesh.areas.iter().map(|area| Visible { id: area.id, value: 1 }).collect::<Vec<_>>();
        mesh.areas.iter_mut().for_each(|area| area.visible = all.iter().copied().collect());
        mesh.analysed = true;
    });
    edits::edit(
        folder.path().join("old.nav"),
        folder.path().join("new.nav"),
        edits::erase_visibility,
    );
    assert_says(&run(&folder, "diff old.nav new.nav").exits(0).stdout, "bots are blind: 0 → 4");
    assert_says(&run(&folder, "diff --check old.nav new.nav").exits(1).stdout, "no-visibility");
    run(&folder, "diff --check new.nav old.nav").exits(0);
}
