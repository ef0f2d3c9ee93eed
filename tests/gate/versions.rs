//! One bot on two versions of a mesh or a map.

use std::fs;

use tempfile::tempdir;

use crate::edits;
use crate::forge::put;
use crate::scenes::{ROOF, changes, one_way_hall, two_runs, with};
use crate::support::{HALL, Ran, assert_says, built_in, case, files, rows, run};
use linkwalk::unstable::Vec3;
use linkwalk::unstable::formats::nav::NavFile;

/// The comparison as CSV, for Support.
fn compared(base: &str, head: &str, flags: &str) -> Ran {
    run(two_runs(base, head, &format!("--class support {flags}")), "compare base head --format csv")
}

/// The same for every compiled case, with its mesh edited.
fn of_cases(change: impl Fn(&mut NavFile)) -> Ran {
    let folder = tempdir().unwrap();
    let unchanged: &dyn Fn(&mut NavFile) = &|_| {};
    for (side, change) in [("base", unchanged), ("head", &change)] {
        for path in files(case(""), ".nav") {
            let copy = folder.path().join("maps").join(path.file_name().unwrap());
            edits::edit(&path, &copy, change);
            put(copy.with_extension("bsp"), fs::read(path.with_extension("bsp")).unwrap());
        }
        run(&folder, &format!("walk maps --kind all --out {side}")).exits(0);
    }
    run(&folder, "compare base head --format csv")
}

#[test]
fn renumbering_and_reordering_is_no_change_at_all() {
    assert!(rows(&of_cases(edits::renumber).exits(0).stdout).is_empty());
}

#[test]
fn a_nudge_is_no_harm() {
    of_cases(|mesh| edits::shift(mesh, Vec3::new(0.5, -0.5, 0.0))).exits(0);
}

#[test]
fn a_nudge_does_not_hide_a_real_edit() {
    let head = with(&with(ROOF, r#""1<>3""#, r#""1<>3", "1>2 east""#), "-128]", "-127.5]");
    assert_eq!(
        changes(&compared(ROOF, &head, "--kind all").exits(1), "harm")[0].split(',').next(),
        Some("1>2")
    );
}

#[test]
fn a_failure_that_a_split_only_brings_to_light_is_unsure() {
    let halves =
        "  { id = 1, min = [-128, -64], max = [0, 64], z = 0 },\n  { id = 2, min = [0, -64]";
    let split = built_in("lintel_60");
    let whole =
        with(&with(&split, halves, "  { id = 2, min = [-128, -64]"), "links = [\"1<>2\"]", "");
    let ran = compared(&whole, &split, "--kind all").exits(0);
    assert_eq!(changes(&ran, "unsure"), ["1>2,support,absent,failed", "2>1,support,absent,failed"]);
    // With the lintel new, the same links are harm.
    let ran = compared(&with(&whole, "60]", "100]"), &split, "--kind all").exits(1);
    assert!(changes(&ran, "harm").contains(&"1>2,support,absent,failed".into()));
}

#[test]
fn a_new_failing_link_is_harm_unless_it_replaces_one_that_failed() {
    // Strips of floor under the roof, with a drop onto solid roof above each.
    let roof = |middles: &[i32]| {
        let strip = |y: &i32| {
            format!("  {{ id = {}, min = [0, {}], max = [96, {}] }},\n", 200 + y, y - 8, y + 8)
        };
        let strips: String = middles.iter().map(strip).collect();
        let links: String = middles.iter().map(|y| format!("\"1>{} east\", ", 200 + y)).collect();
        let floor = "  { id = 2, min = [0, -128], max = [192, 128], z = 0 },\n";
        with(&with(ROOF, floor, &strips), "links = [", &format!("links = [{links}"))
    };
    let links = |ran: &Ran, effect| {
        changes(ran, effect).into_iter().filter(|row| row.contains('>')).collect::<Vec<_>>()
    };
    let ran = compared(&roof(&[0]), &roof(&[0, 60, -70]), "");
    assert_eq!(links(&ran, "harm"), ["1>130,support,absent,failed", "1>260,support,absent,failed"]);
    let ran = compared(&roof(&[0]), &roof(&[60, -70]), "");
    assert_eq!(links(&ran, "harm"), ["1>130,support,absent,failed"]);
    assert_eq!(links(&ran, "unsure"), ["1>260,support,absent,failed"]);
    let ran = compared(&roof(&[0, 20]), &roof(&[0]), "");
    assert_eq!(links(&ran, "mended"), ["1>220,support,failed,absent"]);
}

#[test]
fn a_lost_place_is_seen_though_its_link_was_not_walked() {
    let ran = compared(HALL, &one_way_hall(), "").exits(1);
    assert!(changes(&ran, "harm").contains(&"3,support,reachable,unreachable".into()));
    assert_says(&ran.stdout, "the way in was 2>3; holds neo_ghostspawnpoint");
    let blocker = r#"boxes = [{ min = [400, -8, 0], max = [416, 8, 8], kind = "nav-blocker" }, "#;
    let ran = compared(HALL, &with(HALL, "boxes = [", blocker), "").exits(1);
    assert_eq!(changes(&ran, "harm"), ["4,support,reachable,unreachable"]);
}

#[test]
fn a_cut_between_two_spawns_is_seen_though_each_keeps_its_half() {
    let base = with(HALL, "[32, 0, 0] }", "[32, 0, 0] }, { at = [480, 0, 0] }");
    let ran = compared(&base, &with(&base, r#""2<>3", "#, ""), "").exits(1);
    let harms = changes(&ran, "harm");
    assert_eq!(harms.iter().filter(|harm| harm.ends_with("reachable,unreachable")).count(), 2);
}

#[test]
fn a_cut_is_seen_on_a_map_whose_spawns_are_shut_in() {
    let base = with(HALL, r#""1<>2", "#, "");
    let ran = compared(&base, &with(&base, r#", "3<>4""#, ""), "").exits(1);
    assert!(changes(&ran, "harm").contains(&"4,support,reachable,unreachable".into()));
}

#[test]
fn a_deleted_room_is_lost_but_one_that_nobody_could_reach_is_not() {
    let without_4 = with(HALL, "  { id = 4, min = [384, -64], max = [512, 64] },\n", "");
    let without_4 = with(&without_4, r#", "3<>4""#, "");
    assert_says(&compared(HALL, &without_4, "").exits(1).stdout, "1 area deleted");
    compared(&with(HALL, "3<>4", "4>3"), &without_4, "").exits(0);
}

#[test]
fn cutting_a_link_that_has_a_way_round_is_no_harm() {
    let beside = "areas = [{ id = 5, min = [128, 64], max = [384, 80] },";
    let base = with(&with(HALL, "areas = [", beside), "links = [", r#"links = ["2<>5", "3<>5", "#);
    assert!(rows(&compared(&base, &with(&base, r#""2<>3", "#, ""), "").exits(0).stdout).is_empty());
}

#[test]
fn a_lost_crouch_mark_is_harm_even_beside_an_old_fault() {
    let duct = built_in("duct_62");
    let base = with(&duct, r#"[0, 32], z = 0, flags = ["crouch"]"#, "[0, 32]");
    let ran = compared(&base, &with(&duct, r#", flags = ["crouch"]"#, ""), "").exits(1);
    assert_eq!(changes(&ran, "harm"), ["3,,absent,unmarked-crouch"]);
    let ran = compared(&base, &duct, "").exits(0);
    assert!(changes(&ran, "mended").contains(&"2,,unmarked-crouch,absent".into()));
}

#[test]
fn marking_crouch_is_no_harm_though_it_brings_failing_links_into_the_walk() {
    let base = built_in("lintel_60");
    let folder = two_runs(&base, &with(&base, "z = 0 }", r#"flags = ["crouch"] }"#), "");
    let ran = run(folder, "compare base head --format csv").exits(0);
    assert!(changes(&ran, "unsure").contains(&"1>2,juggernaut,not-walked,failed".into()));
}

#[test]
fn without_lint_faults_are_neither_new_nor_mended() {
    let folder = two_runs(&built_in("lintel_60"), &built_in("lintel_60"), "");
    run(&folder, "walk maps --no-report --out bare").exits(0);
    for sides in ["base bare", "bare base"] {
        let ran = run(&folder, &format!("compare {sides}")).exits(0);
        assert_says(&ran.stdout, "No change.");
        assert_says(&ran.stdout, "mesh faults are not compared");
    }
}

#[test]
fn an_added_map_is_listed_and_passes_and_a_removed_one_needs_the_flag() {
    let folder = two_runs(HALL, HALL, "");
    put(folder.path().join("maps/hatch.scene.toml"), built_in("roof_hatch"));
    run(&folder, "walk maps --out head").exits(0);
    let ran = run(&folder, "compare base head").exits(0);
    assert_says(&ran.stdout, "hatch, with 4 failures");
    assert_says(&ran.stdout, "drop link 1>2");
    assert_says(&run(&folder, "compare head base").exits(2).stderr, "--allow-removed");
    run(&folder, "compare head base --allow-removed").exits(0);
}
