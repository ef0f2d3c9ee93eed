//! Triggers, and what map logic has done when bots set off.

use super::entities::{is_solid, with_cube};
use super::forge::SOLID;
use super::*;
use crate::load::{Effect, Hurt, scene_from_text};

fn at_start(bsp: Bsp, outputs: &str) -> Bsp {
    bsp.entity(&format!("classname=logic_auto; {outputs}"))
}

#[test]
fn what_logic_auto_has_done_when_the_freeze_ends_is_so() {
    let (door, brush) = ("func_door; wait=-1", "func_brush");
    for (class, outputs, is_in_the_way) in [
        (door, "OnMapSpawn=it,Open,,0,-1", false),
        (door, "OnNewGame=it,Open,,14,-1", false),
        (door, "OnMultiNewRound=it,Open,,16,-1", true),
        (door, "OnLoadGame=it,Open", true),
        (door, "OnMapSpawn=it,Close,,2; OnMapSpawn=it,Open,,1", true),
        (door, "OnMultiNewMap=it,Toggle; OnMultiNewRound=it,Toggle", false),
        (door, "OnMapSpawn=it,Lock; OnMapSpawn=it,Open,,1", true),
        ("func_door; wait=4", "OnMapSpawn=it,Open", true),
        ("func_door; wait=4; spawnflags=32", "OnMapSpawn=it,Open", false),
        ("func_door; spawnflags=1024", "OnMapSpawn=it,Lock", true),
        ("func_door; spawnflags=3072", "OnMapSpawn=it,Unlock", false),
        ("func_door_rotating; spawnpos=1", "OnMapSpawn=it,Close", true),
        (brush, "OnMapSpawn=I*,Disable", false),
        (brush, "OnMapSpawn=func_brush,Kill", false),
        (brush, "OnMapSpawn=carrier,Kill", false),
        (brush, "OnMapSpawn=relay,Trigger,,9", false),
        (brush, "OnMapSpawn=relay,Trigger,,11", true),
        (brush, "OnMapSpawn=relay,Disable; OnMapSpawn=relay,Trigger,,1", true),
        (brush, "OnMapSpawn=relay,Trigger; OnMapSpawn=relay,CancelPending,,1", true),
        (brush, "OnMapSpawn=ring,Trigger", true),
        ("func_brush; StartDisabled=1", "OnMapSpawn=it,Enable", true),
        ("func_brush; Solidity=2", "OnMapSpawn=it,Disable", true),
        ("func_wall_toggle", "OnMapSpawn=it,Toggle", false),
        ("func_breakable; spawnflags=1", "OnMapSpawn=it,Break", false),
        ("func_wall", "OnMapSpawn=it,Break", true),
    ] {
        let bsp = with_cube(&format!("targetname=it; parentname=carrier; classname={class}"))
            .entity("classname=info_target; targetname=carrier")
            .entity("classname=logic_relay; targetname=relay; OnTrigger=it,Disable,,5")
            .entity("classname=logic_relay; targetname=ring; OnTrigger=ring,Trigger; OnTrigger=ring,Trigger");
        assert_eq!(is_solid(&at_start(bsp, outputs)), is_in_the_way, "{class}: {outputs}");
    }
}

#[test]
fn a_trigger_is_a_hazard_if_it_fires_for_every_bot_and_a_doubt_if_for_some() {
    for (keys, outputs, hazards, doubts) in [
        ("spawnflags=1", "", 1, 0),
        ("spawnflags=64", "", 1, 0),
        ("spawnflags=512", "", 1, 0),
        ("spawnflags=2", "", 0, 0),
        ("spawnflags=33", "", 0, 0),
        ("spawnflags=4097", "", 0, 0),
        ("spawnflags=1; damage=-5", "", 0, 0),
        ("spawnflags=1", "OnMapSpawn=it,Disable,,3", 0, 0),
        ("spawnflags=1; StartDisabled=1", "", 0, 0),
        ("spawnflags=1; StartDisabled=1", "OnMapSpawn=it,Enable", 1, 0),
        ("spawnflags=1; filtername=players", "", 1, 0),
        ("spawnflags=1; filtername=named", "", 0, 0),
        ("spawnflags=1; filtername=team", "", 0, 1),
    ] {
        let bsp = with_cube(&format!("classname=trigger_hurt; targetname=it; damage=9; {keys}"))
            .entity("classname=filter_activator_class; targetname=players; filterclass=player")
            .entity("classname=filter_activator_name; targetname=named; filtername=ball")
            .entity("classname=filter_activator_team; targetname=team; filterteam=2");
        let features = &load(&at_start(bsp, outputs)).level.features;
        assert_eq!((features.hazards.len(), features.moving.len()), (hazards, doubts), "{keys}");
    }
}

#[test]
fn a_hazard_has_its_own_shape_and_effect() {
    let bsp =
        with_cube("classname=trigger_push; spawnflags=1; pushdir=-90 0 0; speed=40; angles=0 45 0")
            .brush_entity(
                CUBE,
                SOLID,
                "classname=trigger_teleport; spawnflags=1; target=b; landmark=a",
            )
            .brush_entity(CUBE, SOLID, "classname=trigger_teleport; spawnflags=1; target=nothing")
            .entity("classname=info_target; targetname=a; origin=1 0 0")
            .entity("classname=info_target; targetname=b; origin=0 500 0");
    let level = load(&bsp).level;
    let [push, teleport] = &level.features.hazards[..] else { panic!() };
    assert_eq!(push.effect, Effect::Push(Vec3::Z * 40.0));
    let touches = |x, y| push.volume.touches(Hull::column(1.0, 0.0, 1.0).at(Vec3::new(x, y, 0.0)));
    assert_eq!([touches(22.0, 0.0), touches(15.0, 15.0), touches(24.0, 0.0)], [true, false, false]);
    let Effect::Teleport(teleport) = teleport.effect else { panic!() };
    assert_eq!(teleport.destination(Vec3::new(3.0, 0.0, 4.0)), Vec3::new(2.0, 500.0, 4.0));

    let hits = |cap| [0, 1, 2, 3, 400].map(|earlier| Hurt { damage: 10.0, cap }.hit(earlier));
    assert_eq!([hits(None), hits(Some(50.0))], [[5.0; 5], [5.0, 10.0, 20.0, 25.0, 25.0]]);
}

#[test]
fn a_scene_can_hold_each_hazard() {
    let with = |keys: &str| {
        let text = format!(
            "areas = [{{ min = [0, 0], max = [9, 9] }}]
             boxes = [{{ min = [0, 0, 0], max = [9, 9, 9], {keys} }}]"
        );
        scene_from_text("a", &text)
    };
    let map = with("kind = 'hurt', damage = 20, name = 'acid'").unwrap();
    let hazard = &map.level.features.hazards[0];
    assert_eq!(hazard.source.to_string(), "trigger_hurt acid");
    assert_eq!(hazard.effect, Effect::Hurt(Hurt { damage: 20.0, cap: None }));
    assert!(body_at(&map, [1.0; 3]).is_none());
    assert!(with("kind = 'push', velocity = [0, 0, 300]").is_ok());
    assert_says(with("kind = 'teleport'"), "a teleport needs to = [x, y, z]");
    assert_says(with("damage = 5"), "only a hurt has damage");
}
