use tempfile::tempdir;

use crate::edits::{self, BLOCKED, EAST};
use crate::forge::put;
use crate::scenes::{HALL, assert_says, built_in, case, run, with};
use crate::support::{Ran, key, linkwalk, rows};
use linkwalk::unstable::formats::nav::NavFile;

fn faults(ran: &Ran) -> Vec<String> {
    assert_eq!(ran.code, i32::from(ran.stdout.lines().count() > 1), "{ran:?}");
    rows(&ran.stdout).iter().map(|row| key(row, &["check", "subject"])).collect()
}

fn of_scene(text: &str) -> Vec<String> {
    let folder = tempdir().unwrap();
    put(folder.path().join("a.scene.toml"), text);
    faults(&run(&folder, "lint a.scene.toml --format csv"))
}

/// Of a case's mesh, edited and with no .bsp.
fn of_mesh(name: &str, change: impl FnOnce(&mut NavFile)) -> Vec<String> {
    let folder = tempdir().unwrap();
    edits::edit(case(&format!("{name}.nav")), folder.path().join("a.nav"), change);
    faults(&run(&folder, "lint a.nav --format csv"))
}

#[test]
fn the_beam_of_lintel_60_is_found_with_its_height_and_brush() {
    let ran = linkwalk(".", ["lint", &case("lintel_60.bsp"), "--format", "csv"]).exits(1);
    assert_eq!(faults(&ran), ["unmarked-crouch,1", "unmarked-crouch,2"]);
    for row in rows(&ran.stdout) {
        assert!(row["x"].parse::<f32>().unwrap().abs() <= 20.0);
        assert_says(&row["message"], "60 units of headroom under brush 3");
    }
}

#[test]
fn a_thin_beam_is_found_in_the_middle_of_a_large_area_unless_all_can_stand_or_none_can_duck() {
    let yard = |underside: u32| {
        of_scene(&format!(
            "boxes = [{{ min = [0, 0, -16], max = [2000, 2000, 0] }}, \
             {{ min = [701, 903, {underside}], max = [702, 904, 90] }}]
             areas = [{{ min = [0, 0], max = [2000, 2000] }}]"
        ))
    };
    for (underside, count) in [(47, 0), (49, 1), (69, 1), (71, 0)] {
        assert_eq!(yard(underside).len(), count, "{underside}");
    }
}

#[test]
fn a_marked_duct_has_no_fault() {
    assert_says(
        &linkwalk(".", ["lint", &case("duct_62.nav")]).exits(0).stdout,
        "No faults in 1 map",
    );
}

#[test]
fn each_way_of_breaking_a_ladder_has_its_check() {
    let ladder = |change: fn(&mut NavFile)| of_mesh("ladder_plain", change);
    assert_eq!(ladder(|_| {}), ["ladder-dead-end,L1"]);
    let with_a_way_on = |mesh: &mut NavFile| edits::area(mesh, 2).links[3].push(1);
    assert!(ladder(with_a_way_on).is_empty());
    assert!(ladder(|mesh| mesh.ladders[0].bottom_area = 0).contains(&"ladder-no-foot,L1".into()));
    let only_behind = |mesh: &mut NavFile| {
        (mesh.ladders[0].top_forward, mesh.ladders[0].top_behind) = (0, 2);
    };
    assert_eq!(ladder(only_behind), ["ladder-no-exit,L1"]);
    let mismatch = "ladder-mismatch,L1".to_owned();
    assert!(ladder(|mesh| edits::area(mesh, 1).ladders_up.clear()).contains(&mismatch));
    assert!(ladder(|mesh| edits::area(mesh, 1).ladders_down.push(1)).contains(&mismatch));
}

#[test]
fn a_climbable_brush_needs_a_ladder_of_the_mesh() {
    let meshed = r#"ladder = { faces = "west", bottom = 1, forward = 2 }"#;
    let scene = with(&built_in("ladder_plain"), meshed, r#"kind = "ladder""#);
    assert_eq!(of_scene(&scene), ["ladder-unmeshed,brush 2"]);
}

#[test]
fn links_to_nothing_and_saved_blockers_are_found() {
    assert_eq!(of_mesh("duct_62", |m| edits::area(m, 4).links[EAST].push(99)), ["dangling-link,4"]);
    assert_eq!(
        of_mesh("duct_62", |m| edits::area(m, 3).attributes |= BLOCKED),
        ["saved-blocker,3"]
    );
}

#[test]
fn a_trap_can_be_entered_and_not_left() {
    assert_eq!(of_scene(&with(HALL, "3<>4", "3>4")), ["trap,4"]);
    assert_eq!(of_scene(&with(HALL, "2<>3", "2>3")), ["trap,3"]);
    assert!(of_scene(&built_in("ledge")).is_empty());
    // A ledge that only leads down, and an island, hold nobody against their will.
    assert!(of_scene(&with(HALL, "3<>4", "4>3")).is_empty());
    assert!(of_scene(&with(HALL, r#", "3<>4""#, "")).is_empty());
}

#[test]
fn an_unreadable_mesh_is_named_and_the_others_are_still_checked() {
    let folder = tempdir().unwrap();
    put(folder.path().join("bad.nav"), "not a mesh");
    put(folder.path().join("lintel.scene.toml"), built_in("lintel_60"));
    let ran = run(&folder, "lint .").exits(2);
    assert_says(&ran.stderr, "bad.nav");
    assert_says(&ran.stdout, "lintel: unmarked-crouch: area 1");
}
