//! The checks that need a map. Each scene is tried at every turn.

use std::fs;

use crate::scenes::{
    CORRIDOR_DOOR, NO_OBJECTIVE, assert_all, assert_faults, assert_says, at_every_turn, lint,
    reported, run, two_sizes, with, with_box,
};
use crate::support::{HALL, built_in, read, repo};

const TWO_TEAMS: (&str, &str) = (
    "[{ at = [32, 0, 0] }]",
    "[{ at = [32, 0, 0], class = 'info_player_attacker' }, { at = [480, 0, 0], class = 'info_player_defender' }]",
);
/// Keeps bots from crossing where a test cuts the link 2<>3.
const WALL: &str = "{ min = [254, -80, 0], max = [258, 80, 128] }";

#[test]
fn a_sound_map_has_no_fault() {
    assert_faults(&[HALL.to_owned(), with(HALL, &[TWO_TEAMS]), built_in("ledge")], &[]);
}

#[test]
fn a_mesh_with_no_floor_under_it_has_that_fault_alone() {
    let lifted = with(HALL, &[("-16], max = [528, 80, 0]", "-216], max = [528, 80, -200]")]);
    let beside = with(HALL, &[("[528, 80, 0]", "[100, 80, 0]")]);
    assert_faults(&[lifted, beside], &["wrong-mesh,error"]);
}

#[test]
fn a_spawn_needs_an_area_within_50_of_where_its_bot_lands() {
    let scenes = two_sizes("spawn-off-mesh", &[("[-400, 0, 0]", "[-52, 0, 90]")]);
    assert_faults(&scenes, &["spawn-off-mesh,error"]);
    let spawn_at = |at| with(&reported("spawn-off-mesh"), &[("[-400, 0, 0]", at)]);
    let leftover = "[20, 0, 0], class = 'info_player_deathmatch' }, { at = [-400, 0, 0]";
    assert_faults(&["[-45, 0, 0]", "[20, 0, 400]", leftover].map(spawn_at), &[]);
}

#[test]
fn an_objective_needs_an_area_within_200() {
    let scenes = two_sizes("objective-off-mesh", &[("[-400, 0, 0]", "[-205, 0, 0]")]);
    assert_faults(&scenes, &["objective-off-mesh,error"]);
    assert_faults(&[with(&scenes[0], &[("[-400, 0, 0]", "[-195, 0, 0]")])], &[]);
}

#[test]
fn an_objective_on_an_island_is_unreachable_for_every_class() {
    let scenes = two_sizes("objective-on-island", &[("min = [12,", "min = [40,")]);
    let faults = assert_faults(&scenes, &["objective-unreachable,error", "missing-link,note"]);
    assert_all(&faults, "objective-unreachable", "message", "for Recon, Assault and Support from");
}

#[test]
fn an_objective_above_a_jump_names_the_classes_that_are_refused_it() {
    for (height, classes) in [("52", "for Assault and Support from"), ("43", "for Support from")] {
        let scene = with(&reported("objective-above-jump"), &[("52", height)]);
        let faults = assert_faults(&[scene], &["objective-unreachable,warning"]);
        assert_all(&faults, "objective-unreachable", "message", classes);
    }
    assert_faults(&[with(&reported("objective-above-jump"), &[("52", "38")])], &[]);
}

#[test]
fn two_spawns_on_one_spot_are_no_error_while_some_class_has_a_plan() {
    let twice = ("{ at = [-120, 0, 0] }", "{ at = [-120, 0, 0] }, { at = [-120, 0, 0] }");
    let scene = with(&reported("objective-above-jump"), &[twice]);
    assert_faults(&[scene], &["objective-unreachable,warning"]);
}

#[test]
fn the_juggernaut_counts_only_on_a_map_that_has_one_and_sets_off_from_there() {
    let juggernaut = "objectives = [{ at = [-60, 0, 0], class = 'neo_juggernautspawnpoint' }, ";
    let scene =
        with(&reported("objective-above-jump"), &[("52", "60"), ("objectives = [", juggernaut)]);
    let faults = assert_faults(&[scene], &["objective-unreachable,warning"]);
    assert_all(&faults, "objective-unreachable", "message", "Support and Juggernaut");
}

#[test]
fn teams_that_cannot_meet_are_an_error_and_a_spawn_room_with_no_way_in_a_warning() {
    let parted = with_box(&with(HALL, &[TWO_TEAMS, NO_OBJECTIVE, (r#""2<>3", "#, "")]), WALL);
    assert_faults(&[parted], &["objective-unreachable,error"; 2]);
    let one_way = with(HALL, &[TWO_TEAMS, NO_OBJECTIVE, ("1<>2", "1>2")]);
    let faults = assert_faults(&[one_way], &["objective-unreachable,warning"]);
    assert_all(&faults, "objective-unreachable", "message", "the teams can meet");
}

#[test]
fn with_no_teams_a_spawn_must_meet_the_others() {
    let spawns = (TWO_TEAMS.0, "[{ at = [32, 0, 0] }, { at = [300, 0, 0] }, { at = [480, 0, 0] }]");
    let parted = with_box(&with(HALL, &[spawns, NO_OBJECTIVE, (r#""2<>3", "#, "")]), WALL);
    assert_faults(&[parted], &["objective-unreachable,error"]);
    assert_faults(&[with(HALL, &[spawns, NO_OBJECTIVE, ("1<>2", "1>2")])], &[]);
}

#[test]
fn a_pit_is_a_trap_for_the_classes_that_are_refused_the_way_out() {
    let pit = |depth| with(&reported("pit-with-unjumpable-exit"), &[("-96", depth)]);
    let faults = assert_faults(&[pit("-96"), pit("-66")], &["trap,warning"]);
    assert_all(&faults, "trap", "subject", "3");
    assert_all(
        &faults,
        "trap",
        "message",
        "Recon, Assault and Support can enter this area, by 2>3",
    );
    let faults = assert_faults(&[pit("-44")], &["trap,warning"]);
    assert!(faults[0]["message"].starts_with("Support can enter"));
    assert_all(&faults, "trap", "message", "the lowest way out, 3>2, is 44 high");
    assert_faults(&[pit("-36")], &[]);
}

#[test]
fn a_trap_can_be_entered_and_not_left() {
    let hall = |link, one_way| with(HALL, &[NO_OBJECTIVE, (link, one_way)]);
    assert_all(&assert_faults(&[hall("3<>4", "3>4")], &["trap,warning"]), "trap", "subject", "4");
    assert_all(&assert_faults(&[hall("2<>3", "2>3")], &["trap,warning"]), "trap", "subject", "3");
    // A ledge that only leads down, and a spawn room that cannot be entered again, hold nobody.
    assert_faults(&[hall("3<>4", "4>3"), hall("1<>2", "1>2")], &[]);
}

#[test]
fn a_barrier_inside_an_area_is_named() {
    let long =
        [("440", "2440"), ("320", "2320"), ("400", "2400"), ("[90,", "[1900,"), ("[94,", "[1930,")];
    let faults =
        assert_faults(&two_sizes("barrier-inside-area", &long), &["barrier-in-area,warning"]);
    assert_all(&faults, "barrier-in-area", "subject", "2");
    assert_all(&faults, "barrier-in-area", "message", "func_door stops Recon, Assault and Support");
}

#[test]
fn what_a_bot_gets_past_is_no_barrier() {
    let corridor = |thing| with(&reported("barrier-inside-area"), &[(CORRIDOR_DOOR, thing)]);
    let passed = [
        "{ min = [90, -32, 0], max = [94, 32, 120], kind = 'open-door' }",
        "{ min = [90, -32, 0], max = [94, 32, 120], kind = 'breakable' }",
        "{ min = [90, -32, 0], max = [130, 32, 24] }",
        "{ min = [90, 14, 0], max = [110, 32, 120] }",
    ];
    assert_faults(&passed.map(corridor), &[]);
}

#[test]
fn a_beam_inside_a_crouch_area_is_a_barrier_to_support_alone() {
    let beam = (CORRIDOR_DOOR, "{ min = [90, -32, 55], max = [94, 32, 120] }");
    let scene = with(
        &reported("barrier-inside-area"),
        &[beam, ("[320, 32], z = 0", "[320, 32], flags = ['crouch']")],
    );
    let faults = assert_faults(&[scene], &["barrier-in-area,warning"]);
    assert_all(&faults, "barrier-in-area", "message", "brush 1 stops Support on");
}

#[test]
fn a_grille_in_a_blocked_area_is_a_barrier_and_the_refusal_is_not_questioned() {
    let scenes = two_sizes(
        "split-a-rightly-blocked-area",
        &[("50,", "70,"), ("2, ", "6, "), ("id = 6", "id = 2")],
    );
    let faults =
        assert_faults(&scenes, &["objective-unreachable,error", "barrier-in-area,warning"]);
    assert_all(&faults, "barrier-in-area", "subject", "2");
    let (folder, names) = at_every_turn(&scenes);
    run(&folder, "walk . --kind all --out run").exits(0);
    for name in names {
        let list = read(folder.path().join(format!("run/maps/{name}.md")));
        assert!(list.contains("barrier-in-area") && !list.contains("though crossable"), "{list}");
    }
}

#[test]
fn an_area_over_a_void_has_a_hole() {
    let dry = [("-100", "-160"), ("100]", "160]"), ("\"water\"", "'npc-clip'")];
    let faults = assert_faults(&two_sizes("area-over-void", &dry), &["hole-in-area,warning"]);
    assert_all(&faults, "hole-in-area", "subject", "2");
    let floored =
        with_box(&reported("area-over-void"), "{ min = [-100, 20, -8], max = [-20, 100, 0] }");
    assert_faults(&[floored], &[]);
}

#[test]
fn an_area_in_a_trigger_that_kills_or_teleports_is_a_hazard() {
    let trigger = |z: i32, kind: &str| {
        with_box(HALL, &format!("{{ min = [150, -80, {z}], max = [200, 80, {}], {kind} }}", z + 40))
    };
    let (hurt, teleport) = ("kind = 'hurt'", "kind = 'teleport', to = [32, 0, 0]");
    let faults = assert_faults(
        &[trigger(0, hurt), trigger(50, hurt), trigger(-30, teleport)],
        &["hazard,warning"],
    );
    assert_all(&faults, "hazard", "subject", "2");
    assert_all(&faults, "hazard", "message", "this area, which the planner enters by");
    assert_faults(
        &[trigger(-60, hurt), trigger(100, hurt), trigger(0, "kind = 'hurt', damage = 5")],
        &[],
    );
}

#[test]
fn an_opening_with_no_link_and_a_long_way_round_is_a_note() {
    let smaller =
        [("1400", "600"), ("1490", "690"), ("32,", "22,"), ("[-8,", "[-20,"), ("[8,", "[20,")];
    let faults = assert_faults(&two_sizes("unlinked-opening", &smaller), &["missing-link,note"]);
    for fault in faults {
        assert!(["x", "y"].iter().all(|&axis| fault[axis].parse::<f32>().unwrap().abs() <= 20.0));
    }
}

#[test]
fn no_link_is_missing_where_a_class_cannot_cross_or_the_way_round_is_short() {
    let scene = |edits| with(&reported("unlinked-opening"), edits);
    let (narrow, short) = (scene(&[("32,", "14,")]), scene(&[("1400", "150"), ("1490", "240")]));
    let glazed =
        with_box(&scene(&[]), "{ min = [0, -32, 0], max = [1, 32, 100], kind = 'breakable' }");
    assert_faults(&[narrow, short, glazed, scene(&[("-32, 100]", "-32, 40]")])], &[]);
}

#[test]
fn a_ladder_that_faces_its_wall_is_backwards() {
    let taller =
        [("320", "420"), ("158", "258"), ("170", "270"), ("190], l", "290], l"), ("[-2,", "[-6,")];
    let scenes = two_sizes("ladder-backwards", &taller);
    assert_faults(&scenes, &["ladder-backwards,warning"]);
    let flipped = [("\"east\"", "'west'"), ("left", "right")];
    assert_faults(&scenes.map(|scene| with(&scene, &flipped)), &[]);
}

#[test]
fn a_backwards_ladder_is_not_said_to_lack_the_exit_that_a_flip_gives_it() {
    let scenes = two_sizes("ladder-backwards-no-exit", &[(" 150", " 260")]);
    assert_faults(&scenes, &["trap,warning", "ladder-backwards,warning"]);
}

#[test]
fn a_ladder_and_its_climbable_brush_need_each_other() {
    let flipped = with(&reported("ladder-backwards"), &[("\"east\"", "'west'"), ("left", "right")]);
    let bare = with(&flipped, &[("ladder = {", "kind = 'solid', ladder = {")]);
    let faults = assert_faults(&[bare], &["ladder-misplaced,warning"]);
    assert_all(&faults, "ladder-misplaced", "message", "nothing to climb");
    let meshed = r#"ladder = { faces = "west", bottom = 1, forward = 2 }"#;
    let unmeshed = with(&built_in("ladder_plain"), &[(meshed, "kind = 'ladder'")]);
    assert_all(
        &assert_faults(&[unmeshed], &["ladder-unmeshed,note"]),
        "ladder-unmeshed",
        "subject",
        "brush 2",
    );
}

#[test]
fn the_beam_of_lintel_60_is_found_with_its_height_and_brush() {
    let faults = lint(repo("tests/data/cases"), "lintel_60.bsp --check unmarked-crouch");
    assert_eq!(faults.iter().map(|fault| &fault["subject"]).collect::<Vec<_>>(), ["1", "2"]);
    assert!(faults.iter().all(|fault| fault["x"].parse::<f32>().unwrap().abs() <= 20.0));
    assert_all(&faults, "unmarked-crouch", "message", "60 units of headroom under brush 3");
}

#[test]
fn a_thin_beam_is_found_in_the_middle_of_a_large_area_unless_all_can_stand_or_none_can_duck() {
    let yard = |underside: u32| {
        format!(
            "boxes = [{{ min = [0, 0, -16], max = [2000, 2000, 0] }}, \
             {{ min = [701, 903, {underside}], max = [702, 904, 90] }}]
             areas = [{{ min = [0, 0], max = [2000, 2000] }}]"
        )
    };
    assert_faults(&[49, 69].map(yard), &["unmarked-crouch,warning"]);
    assert_faults(&[47, 71].map(yard), &[]);
}

#[test]
fn an_unreadable_mesh_is_named_and_the_others_are_still_checked() {
    let (folder, _) = at_every_turn(&[built_in("lintel_60")]);
    fs::write(folder.path().join("bad.nav"), "not a mesh").unwrap();
    let ran = run(&folder, "lint .").exits(2);
    assert_says(&ran.stderr, "bad.nav");
    assert_says(&ran.stdout, "s0-t0: unmarked-crouch: area 1");
    assert_says(&ran.stdout, "8 faults in 4 maps: 8 warnings.");
}
