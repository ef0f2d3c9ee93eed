//! The checks that a .nav alone is enough for.

use linkwalk::unstable::formats::nav::{NavFile, Visible};
use linkwalk::unstable::{AreaFlags, Direction};

use crate::scenes::{area, assert_says, edited_mesh, lint, run};
use crate::support::key;

const EAST: usize = Direction::East as usize;
const WEST: usize = Direction::West as usize;
const BLOCKED: u32 = AreaFlags::BLOCKED.bits();

/// Makes every area see every other.
fn analyse(mesh: &mut NavFile) {
    let ids: Vec<u32> = mesh.areas.iter().map(|area| area.id).collect();
    for area in &mut mesh.areas {
        area.visible = ids.iter().map(|&id| Visible { id, value: 1 }).collect();
    }
    mesh.analysed = true;
}

/// Of a compiled case's mesh, analysed and then edited, as `check,subject,severity`.
fn faults(case: &str, change: impl FnOnce(&mut NavFile)) -> Vec<String> {
    let folder = edited_mesh(&format!("cases/{case}"), |mesh| {
        analyse(mesh);
        change(mesh);
    });
    lint(&folder, "a.nav").iter().map(|row| key(row, &["check", "subject", "severity"])).collect()
}

/// Of `ladder_plain`, with a way on from its top.
fn ladder_faults(change: fn(&mut NavFile)) -> Vec<String> {
    faults("ladder_plain", |mesh| {
        area(mesh, 2).links[WEST].push(1);
        change(mesh);
    })
}

#[test]
fn a_sound_mesh_has_no_fault_and_is_told_what_did_not_run() {
    let ran = run(edited_mesh("cases/duct_62", analyse), "lint a.nav").exits(0);
    assert_says(&ran.stdout, "No faults in 1 map");
    assert_says(&ran.stderr, "no .bsp was found for 1 map, so spawn-off-mesh,");
}

#[test]
fn a_mesh_with_no_areas_is_the_wrong_one_and_its_ladders_are_not_checked() {
    assert_eq!(faults("ladder_plain", |mesh| mesh.areas.clear()), ["wrong-mesh,mesh,error"]);
}

#[test]
fn a_reference_to_nothing_is_an_error_where_the_game_crashes_on_it() {
    for id in [0, 99] {
        assert_eq!(
            faults("duct_62", |m| area(m, 4).links[EAST].push(id)),
            ["dangling-link,4,error"]
        );
        assert_eq!(
            faults("duct_62", |m| area(m, 4).ladders_up.push(id)),
            ["dangling-link,4,error"]
        );
    }
    assert_eq!(ladder_faults(|mesh| mesh.ladders[0].top_left = 99), ["dangling-link,L1,warning"]);
}

#[test]
fn areas_that_see_nothing_are_an_error_unless_they_inherit_a_list() {
    let blind = |mesh: &mut NavFile| area(mesh, 3).visible = Default::default();
    assert_eq!(faults("duct_62", blind), ["no-visibility,3,error"]);
    let inheriting = |mesh: &mut NavFile| {
        blind(mesh);
        area(mesh, 3).inherits_from = 2;
    };
    assert!(faults("duct_62", inheriting).is_empty());
    let erased =
        |mesh: &mut NavFile| mesh.areas.iter_mut().for_each(|a| a.visible = Default::default());
    assert_eq!(faults("duct_62", erased), ["no-visibility,mesh,error"]);
}

#[test]
fn a_tiny_mesh_that_was_never_analysed_gets_only_a_note() {
    let ran = run(edited_mesh("cases/duct_62", |_| {}), "lint a.nav").exits(0);
    assert_says(&ran.stdout, "1 fault in 1 map: 1 note.");
}

#[test]
fn a_saved_blocker_is_a_note() {
    assert_eq!(faults("duct_62", |m| area(m, 3).attributes |= BLOCKED), ["saved-blocker,3,note"]);
}

#[test]
fn a_way_out_that_is_too_high_makes_a_trap() {
    let sink = |depth: f32| {
        faults("duct_62", |mesh| {
            let pit = area(mesh, 4);
            (pit.north_west.z, pit.south_east.z) = (-depth, -depth);
            (pit.north_east_z, pit.south_west_z) = (-depth, -depth);
        })
    };
    assert_eq!(sink(100.0), ["trap,4,warning"]);
    assert!(sink(30.0).is_empty());
}

#[test]
fn each_way_of_breaking_a_ladder_has_its_check() {
    assert!(ladder_faults(|_| {}).is_empty());
    assert_eq!(faults("ladder_plain", |_| {}), ["ladder-dead-end,L1,warning"]);
    let no_foot = ladder_faults(|mesh| mesh.ladders[0].bottom_area = 0);
    assert_eq!(no_foot, ["ladder-no-foot,L1,warning", "ladder-mismatch,L1,note"]);
    let only_behind = |mesh: &mut NavFile| {
        (mesh.ladders[0].top_forward, mesh.ladders[0].top_behind) = (0, 2);
    };
    assert_eq!(ladder_faults(only_behind), ["ladder-no-exit,L1,warning"]);
    assert_eq!(ladder_faults(|mesh| area(mesh, 1).ladders_up.clear()), ["ladder-mismatch,L1,note"]);
    assert_eq!(
        ladder_faults(|mesh| area(mesh, 1).ladders_down.push(1)),
        ["ladder-mismatch,L1,note"]
    );
}

#[test]
fn a_ladder_of_an_absurd_size_or_far_from_its_areas_is_misplaced() {
    let changes: [fn(&mut NavFile); 5] = [
        |mesh| mesh.ladders[0].width = 1976.0,
        |mesh| mesh.ladders[0].length = 5000.0,
        |mesh| mesh.ladders[0].bottom.z = mesh.ladders[0].top.z + 10.0,
        |mesh| mesh.ladders[0].bottom.x += 400.0,
        |mesh| mesh.ladders[0].top.y += 600.0,
    ];
    for change in changes {
        assert_eq!(ladder_faults(change), ["ladder-misplaced,L1,warning"]);
    }
}
