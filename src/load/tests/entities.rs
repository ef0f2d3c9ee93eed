//! What each brush entity is when a round starts.

use super::forge::{SOLID, WATER};
use super::*;
use crate::geometry::Bounds;
use crate::world::{Contents, Traits};

pub fn with_cube(keys: &str) -> Bsp {
    Bsp::new(&[FLOOR]).brush_entity(CUBE, SOLID, keys)
}

pub fn is_solid(bsp: &Bsp) -> bool {
    body_at(&load(bsp), [0.0; 3]).is_some()
}

#[test]
fn brushes_and_displacements_load_alike_packed_or_not() {
    for is_compressed in [false, true] {
        let mut bsp = Bsp::new(&[FLOOR]);
        (bsp.has_mound, bsp.is_compressed) = (true, is_compressed);
        let map = load(&bsp);
        assert_eq!(
            [32.0, 40.0, 56.0, 99.0].map(|x| height(&map, x, 32.0)),
            [16.0, 8.0, 0.0, -64.0]
        );
        let floor = body_at(&map, [0.0, 0.0, -70.0]).unwrap();
        assert_eq!(floor.source.to_string(), "brush 0 (concrete/floor01)");
    }
}

#[test]
fn class_and_flags_decide_what_is_solid() {
    let plain = Some(Traits::empty());
    for (keys, expected) in [
        ("classname=func_wall", plain),
        ("ClassName=Func_Brush", Some(Traits::TOGGLED)),
        ("classname=func_brush; StartDisabled=1", None),
        ("classname=func_brush; StartDisabled=1; Solidity=2", plain),
        ("classname=func_brush; Solidity=1", None),
        ("classname=func_wall_toggle; spawnflags=1", None),
        ("classname=func_rotating; spawnflags=64", None),
        ("classname=func_movelinear; spawnflags=1", plain),
        ("classname=func_breakable; health=5", Some(Traits::BREAKABLE)),
        ("classname=func_breakable; health=0", plain),
        ("classname=func_breakable; health=5; spawnflags=1", plain),
        ("classname=func_breakable; health=5; material=7", plain),
        ("classname=func_breakable; health=5; minhealthdmg=10", Some(Traits::BREAKABLE)),
        ("classname=func_breakable; health=5; minhealthdmg=500", plain),
        ("classname=func_breakable_surf; health=0", Some(Traits::BREAKABLE)),
        ("classname=neo_ghost_boundary", None),
        ("classname=neo_trigger_weapon", None),
        ("classname=func_physbox", Some(Traits::MOVABLE)),
        ("classname=func_physbox; spawnflags=16384", None),
        ("classname=func_door; spawnflags=260", Some(Traits::DOOR)),
        ("classname=func_door; spawnflags=8", None),
        ("classname=trigger_hurt", None),
        ("classname=func_illusionary", None),
    ] {
        let map = load(&with_cube(keys));
        let traits = body_at(&map, [0.0; 3]).map(|body| body.traits);
        assert_eq!(traits, expected.map(|traits| traits | Traits::ENTITY), "{keys}");
        assert_eq!(map.warnings, [""; 0], "{keys}");
    }
}

#[test]
fn an_unknown_class_is_not_solid_and_is_named() {
    let map = load(&with_cube("classname=func_forcefield"));
    assert!(body_at(&map, [0.0; 3]).is_none());
    assert_eq!(
        map.warnings,
        ["entities of unknown classes are taken as not solid: func_forcefield"]
    );
}

#[test]
fn moving_water_is_still_water() {
    let map = load(&Bsp::new(&[FLOOR]).brush_entity(CUBE, WATER, "classname=func_water_analog"));
    assert_eq!(Tracer::new(&map.level.world).contents_at(Vec3::ZERO), Contents::WATER);
}

#[test]
fn a_brush_entity_is_turned_and_then_moved() {
    let arm = [[0.0, -4.0, 0.0], [100.0, 4.0, 8.0]];
    let keys = "classname=func_breakable; health=7; origin=200 0 0; angles=0 45 0";
    let map = load(&Bsp::new(&[FLOOR]).brush_entity(arm, SOLID, keys));
    assert_eq!([height(&map, 260.0, 60.0), height(&map, 260.0, 0.0)], [8.0, -64.0]);
    let body = body_at(&map, [260.0, 60.0, 4.0]).unwrap();
    assert_eq!((body.centre.round(), body.health), (Vec3::new(235.0, 35.0, 4.0), 7.0));
}

#[test]
fn a_breakables_health_follows_its_type_and_its_filter() {
    let health = |keys: &str, filter: &str| {
        let bsp = with_cube(&format!("classname=func_breakable; health=5; damagefilter=f; {keys}"))
            .entity(&format!("targetname=f; classname={filter}"))
            .entity("targetname=blast; classname=filter_damage_type; damagetype=64")
            .entity("targetname=shot; classname=filter_damage_type; damagetype=2")
            .pack(
                "scripts/propdata.txt",
                b"P { Wooden.Small { health 20 } Metal.Large { health 0 } }",
            );
        let body = body_at(&load(&bsp), [0.0; 3]).cloned().unwrap();
        body.traits.contains(Traits::BREAKABLE).then_some(body.health)
    };
    assert_eq!(health("propdata=2", "info_target"), Some(20.0));
    assert_eq!(health("propdata=8", "info_target"), None);
    assert_eq!(health("propdata=99", "info_target"), Some(5.0));
    for (filter, breaks) in [
        ("filter_damage_type; damagetype=64", false),
        ("filter_damage_type; damagetype=64; Negated=1", true),
        ("filter_damage_type; damagetype=2", true),
        ("filter_activator_name; filtername=tank", false),
        ("filter_multi; Filter01=blast; Filter02=shot", false),
        ("filter_multi; Filter01=blast; Filter02=shot; filtertype=1", true),
        ("filter_multi; Filter01=f; Filter02=f", true),
    ] {
        assert_eq!(health("", filter).is_some(), breaks, "{filter}");
    }
}

#[test]
fn a_door_that_opens_by_touch_is_left_out_but_remembered() {
    let map = load(&with_cube("classname=func_door; spawnflags=1024"));
    assert!(body_at(&map, [0.0; 3]).is_none());
    assert_eq!(map.level.features.moving, [Bounds::between(CUBE[0].into(), CUBE[1].into())]);
    assert!(is_solid(&with_cube("classname=func_door; spawnflags=3072")), "it is locked");
}

#[test]
fn a_door_opens_for_a_trigger_but_not_for_a_button() {
    let trigger = "classname=trigger_multiple; spawnflags=1";
    for (flags, opener, opens) in [
        (0, format!("{trigger}; OnStartTouch=GATE_1,Open,,0,-1"), true),
        (0, format!("{trigger}; OnTrigger=gate*\x1bOpen\x1b\x1b0\x1b-1"), true),
        (0, format!("{trigger}; OnTrigger=relay,Trigger,,0,-1"), true),
        (0, format!("{trigger}; OnTrigger=gate,Open,,0,-1"), false),
        (0, format!("{trigger}; OnTrigger=gate_1,Close,,0,-1"), false),
        (0, format!("{trigger}; StartDisabled=1; OnTrigger=gate_1,Open,,0,-1"), false),
        (0, "classname=trigger_once; spawnflags=2; OnTrigger=gate_1,Open,,0,-1".into(), false),
        (0, "classname=func_button; OnPressed=gate_1,Open,,0,-1".into(), false),
        (2048, format!("{trigger}; OnTrigger=gate_1,Open,,0,-1"), false),
        (2048, format!("{trigger}; OnTrigger=gate_1,Unlock; OnTrigger=gate_1,Open"), true),
    ] {
        let bsp = with_cube(&format!("classname=func_door; targetname=gate_1; spawnflags={flags}"))
            .entity("classname=logic_relay; targetname=relay; OnTrigger=relay,Trigger; OnTrigger=gate_1,Open")
            .entity(&opener);
        assert_eq!(!is_solid(&bsp), opens, "{opener}");
    }
}

#[test]
fn a_sliding_door_that_starts_open_is_solid_where_it_has_slid_to() {
    let map = load(&with_cube("classname=func_door; spawnpos=1; movedir=-90 0 0; lip=4"));
    assert_eq!(height(&map, 0.0, 0.0), 16.0 + 32.0 - 4.0);
    assert!(body_at(&map, [0.0; 3]).is_none());
}

#[test]
fn a_pane_fastened_to_an_open_door_goes_with_it() {
    let with_door = |flags: u32| {
        let keys = format!("classname=func_door; targetname=d; origin=99 0 0; spawnflags={flags}");
        with_cube("classname=func_brush; parentname=d").brush_entity(CUBE, SOLID, &keys)
    };
    assert!(is_solid(&with_door(256)));
    assert!(!is_solid(&with_door(1024)));
    assert!(is_solid(&with_cube("classname=func_brush; targetname=me; parentname=me")));
}

#[test]
fn blockers_ladders_and_landmarks_are_listed() {
    let bsp = with_cube("classname=func_nav_blocker; origin=100 0 0")
        .brush_entity(CUBE, SOLID, "classname=func_nav_blocker; StartDisabled=1")
        .entity("classname=func_useableladder; point0=1 2 3; point1=1 2 90")
        .entity("classname=info_player_attacker; origin=5 6 7")
        .entity("classname=neo_ghostspawnpoint; origin=8 9 10");
    let features = load(&bsp).level.features.clone();
    let blockers: Vec<Vec3> = features.nav_blockers.iter().map(|bounds| bounds.centre()).collect();
    assert_eq!(blockers, [Vec3::X * 100.0]);
    assert_eq!(features.useable_ladders, [[Vec3::new(1.0, 2.0, 3.0), Vec3::new(1.0, 2.0, 90.0)]]);
    assert_eq!(features.spawns[0].position, Vec3::new(5.0, 6.0, 7.0));
    assert_eq!(features.objectives[0].class, "neo_ghostspawnpoint");
    assert!(!features.has_juggernaut());
}

#[test]
fn spawns_keep_their_teams_and_land_on_the_floor() {
    let bsp = Bsp::new(&[FLOOR])
        .entity("classname=info_player_start")
        .entity("classname=info_player_teamspawn; TeamNum=3; origin=0 0 300")
        .entity("classname=info_player_attacker; origin=0 0 -70")
        .entity("classname=info_player_deathmatch; origin=900 0 5")
        .entity("classname=neo_juggernaut");
    let level = load(&bsp).level;
    let spawns = level.features.spawns_in_use();
    let spawns = spawns.map(|s| (s.team.map(|team| team.0), level.landing(s.position).z.round()));
    assert_eq!(Vec::from_iter(spawns), [(Some(3), -64.0), (Some(2), -64.0), (None, 5.0)]);
    assert!(level.features.has_juggernaut());
}
